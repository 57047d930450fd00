package catalog

import (
	"slices"
	"strings"

	"ccctl/internal/schema"
	"ccctl/internal/spec"
)

// Mentioning lists the types whose descriptions have a word that starts with text.
func (c *Catalog) Mentioning(text string) []Info {
	inSpec := spec.Mentioning(text)
	mentions := func(info Info) bool {
		if slices.Contains(inSpec, info.Type) {
			return true
		}
		if c.snapshot.find(info.Type) != nil { // so the spec has had its say
			return false
		}
		t, err := c.Load(info.Type)
		return err == nil && spec.Mentions(t.Description, text)
	}
	return slices.DeleteFunc(c.Types(), func(info Info) bool { return !mentions(info) })
}

// CutPath splits s3/bucket.Tags.Key into a type and a path. A dot may also stand for "::", so the
// type is the shortest start that names one. An unknown type ends where its separator changes to a dot.
func (c *Catalog) CutPath(arg string) (typeName, path string) {
	for i, r := range arg + "." {
		// A short name comes last, since it may also be the start of a longer one, as in lambda.alias.
		if r != '.' || expandShort(arg[:i]) != "" {
			continue
		}
		if t, _ := c.newest(Normalize(arg[:i])); t != nil { // Load reports a damaged file
			return arg[:i], strings.TrimPrefix(arg[i:], ".")
		}
	}
	typeName, path, _ = strings.Cut(arg, ".")
	if schema.IsTypeName(Normalize(typeName)) && !isFileName(arg) {
		return typeName, path
	}
	return arg, ""
}
