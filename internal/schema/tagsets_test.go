package schema_test

import (
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/spec"
	"ccctl/internal/testenv"
)

func TestTagsAreWhereTheSpecHasThem(t *testing.T) {
	for name, fromAWS := range testenv.AWSTypes(t) {
		tags := spec.For(name).Tags().Property
		for _, typ := range []*schema.Type{fromAWS, testenv.Type(t, name)} {
			path := document.Path{tags}
			if typ.Root().Declared(tags) != nil && !typ.TagPath().HasPrefix(path) {
				t.Errorf("%s has its tags in %s, not in %q", name, tags, typ.TagPath())
			}
		}
	}
}
