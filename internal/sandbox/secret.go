package sandbox

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"ccctl/internal/document"
)

const secretType = "AWS::SecretsManager::Secret"

// maxVersions is as many as SSM keeps. Older ones are emptied, so that the others keep their numbers.
const maxVersions = 100

// versionsAfter is the Versions of a resource once properties have been written over previous, which may be nil.
func versionsAfter(typeName string, previous *storedResource, properties *document.Node) [][]byte {
	var versions [][]byte
	if previous != nil {
		versions = previous.Versions
	}
	switch {
	case typeName == parameterType:
		return withVersion(withVersion(versions, previous.properties().Get("Value")), properties.Get("Value"))
	case typeName != secretType:
		return nil
	case len(versions) == 0 && properties.Get("GenerateSecretString") != nil:
		return withVersion(nil, generateSecret(properties.Get("GenerateSecretString")))
	}
	return withVersion(versions, properties.Get("SecretString"))
}

// withVersion adds a value, unless it is absent or the latest already.
func withVersion(versions [][]byte, value *document.Node) [][]byte {
	if !value.IsScalar() || (len(versions) > 0 && string(versions[len(versions)-1]) == value.Text) {
		return versions
	}
	versions = append(slices.Clone(versions), []byte(value.Text))
	if len(versions) > maxVersions {
		versions[len(versions)-maxVersions-1] = nil
	}
	return versions
}

// generateSecret follows a GenerateSecretString, with letters and digits only.
func generateSecret(rules *document.Node) *document.Node {
	alphabet := ""
	for _, set := range []struct{ rule, characters string }{
		{"ExcludeLowercase", "abcdefghijklmnopqrstuvwxyz"},
		{"ExcludeUppercase", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
		{"ExcludeNumbers", "0123456789"},
	} {
		if rules.Get(set.rule).Scalar() != "true" {
			alphabet += set.characters
		}
	}
	excluded := rules.Get("ExcludeCharacters").Scalar()
	allowed := slices.DeleteFunc([]rune(alphabet), func(r rune) bool { return strings.ContainsRune(excluded, r) })
	if len(allowed) == 0 {
		allowed = []rune("-_")
	}
	length, _ := strconv.Atoi(rules.Get("PasswordLength").Scalar())
	password := make([]rune, min(cmp.Or(max(length, 0), 32), 4096))
	for i := range password {
		n, _ := rand.Int(rand.Reader, big.NewInt(int64(len(allowed)))) // the system's source cannot fail
		password[i] = allowed[n.Int64()]
	}
	secret := document.NewString(string(password))
	object, err := document.ParseJSON(rules.Get("SecretStringTemplate").Scalar())
	if err != nil || !object.Is(document.Object) {
		return secret
	}
	object.Set(rules.Get("GenerateStringKey").Scalar(), secret)
	return document.NewString(object.JSON())
}

type secretValue struct {
	ARN, Name, SecretString string
	VersionID               string `json:"VersionId"`
}

// getSecretValue is Secrets Manager's.
func getSecretValue(st *state, c *Call) (any, error) {
	var in struct{ SecretID, VersionStage, VersionID string }
	if err := c.decodeBody(&in); err != nil {
		return nil, err
	}
	arn, r := st.findSecret(in.SecretID)
	if r == nil {
		return nil, exception("ResourceNotFoundException", "Secrets Manager can't find the specified secret.")
	}
	stages := map[string]int{"AWSCURRENT": len(r.Versions), "AWSPREVIOUS": len(r.Versions) - 1}
	for i, value := range slices.Backward(r.Versions) {
		id := fmt.Sprintf("00000000-0000-4000-8000-%012d", i+1)
		stageFits := stages[cmp.Or(in.VersionStage, "AWSCURRENT")] == i+1
		matches := stageFits
		if in.VersionID != "" {
			matches = in.VersionID == id && (in.VersionStage == "" || stageFits)
		}
		if matches {
			return secretValue{arn, r.Properties.Get("Name").Scalar(), st.withConnection(arn, string(value)), id}, nil
		}
	}
	return nil, exception("ResourceNotFoundException", "Secrets Manager can't find the specified secret value.")
}

// findSecret takes a name, an ARN, or an ARN without its six random characters.
func (st *state) findSecret(id string) (arn string, found *storedResource) {
	if r := st.resource(secretType, id); r != nil {
		return id, r
	}
	if r := st.managedSecret(id); r != nil && id != "" {
		return id, r
	}
	st.eachResource(secretType, "", func(key string, r *storedResource) bool {
		isPartialARN := strings.HasPrefix(key, id+"-") && len(key) == len(id)+len("-AbCdEf")
		if isPartialARN || r.Properties.Get("Name").Scalar() == id {
			arn, found = key, r
		}
		return found == nil
	})
	return arn, found
}
