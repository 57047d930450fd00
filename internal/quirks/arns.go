package quirks

import (
	_ "embed"
	"sync"

	"go.yaml.in/yaml/v4"
)

//go:embed arns.yaml
var arnData []byte

type arnFile struct {
	Services    []struct{ Why, Service, Types string }
	Identifiers []struct{ Why, Types, Form string }
	Borrowed    []struct{ Why, Types string }
	Scopes      []struct {
		Why, Types string
		Global     bool
	}
}

// arnFacts is parsed on first use. A test keeps the file valid.
var arnFacts = sync.OnceValue(func() arnFile {
	var file arnFile
	if err := yaml.Unmarshal(arnData, &file); err != nil {
		panic(err)
	}
	return file
})

// UsesARNService reports whether a type's ARNs name a service that is called otherwise.
func UsesARNService(typeName, service string) bool {
	for _, entry := range arnFacts().Services {
		if entry.Service == service && ListsType(entry.Types, typeName) {
			return true
		}
	}
	return false
}

// IdentifierForm is how a type's identifier is built from the {region}, {account} and {resource} of its ARN, or "".
func IdentifierForm(typeName string) string {
	for _, entry := range arnFacts().Identifiers {
		if ListsType(entry.Types, typeName) {
			return entry.Form
		}
	}
	return ""
}

// IsGlobal says whether a type is the same in every region, for the types whose ARN template does not.
func IsGlobal(typeName string) (global, known bool) {
	for _, entry := range arnFacts().Scopes {
		if ListsType(entry.Types, typeName) {
			return entry.Global, true
		}
	}
	return false, false
}

// MayNameAnotherAccount reports whether the ARN that identifies one's own resource of a type may be another account's.
func MayNameAnotherAccount(typeName string) bool {
	for _, entry := range arnFacts().Borrowed {
		if ListsType(entry.Types, typeName) {
			return true
		}
	}
	return false
}
