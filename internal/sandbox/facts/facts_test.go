package facts_test

import (
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/sandbox/facts"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
	"ccctl/internal/validate"
)

func TestEveryFactHasTypesAndAReason(t *testing.T) {
	for section, entries := range reflect.ValueOf(*facts.All()).Fields() {
		if entries.Len() == 0 {
			t.Errorf("there are no %s", section.Name)
		}
		for i, entry := range entries.Seq2() {
			e := entry.FieldByName("Entry").Interface().(facts.Entry)
			if e.Why == "" || len(e.Types) == 0 {
				t.Errorf("%s %v lacks its reason or its types", section.Name, i)
			}
			for _, pattern := range e.Types {
				if _, err := path.Match(pattern, ""); err != nil {
					t.Errorf("%s: %v", pattern, err)
				} else if !strings.HasSuffix(pattern, "*") {
					testenv.Type(t, pattern)
				}
			}
		}
	}
	if unknown := facts.Of("Test::Any::Type"); len(unknown.InUse) == 0 || len(unknown.RoleChecks) == 0 {
		t.Error("every type needs a failure for in-use and for role-lag")
	}
}

// wantDeclared wants the entry's types to have these properties or pointers, and a read to return them.
func wantDeclared(t *testing.T, types []string, places ...string) {
	t.Helper()
	for _, name := range slices.DeleteFunc(slices.Clone(types), func(name string) bool { return strings.Contains(name, "*") }) {
		typ := testenv.Type(t, name)
		for _, place := range slices.DeleteFunc(slices.Clone(places), func(place string) bool { return place == "" }) {
			p, err := document.ParsePointer("/" + strings.TrimPrefix(place, "/"))
			if err != nil || typ.Root().At(p) == nil || typ.WriteOnly.Covers(p) {
				t.Errorf("%s has no readable %s", name, place)
			}
		}
	}
}

func TestFactsNamePropertiesThatExist(t *testing.T) {
	all := facts.All()
	for _, f := range all.Aliases {
		wantDeclared(t, f.Types, f.Attributes...)
	}
	for _, f := range all.Indirect {
		wantDeclared(t, f.Types, f.When, f.From)
		wantDeclared(t, f.Through)
	}
	for _, f := range all.Lingering {
		wantDeclared(t, f.Types, f.Property)
	}
	for _, f := range all.BusyParents {
		wantDeclared(t, f.Types, f.Property)
	}
	for _, f := range all.Names {
		if f.Types[0] != "AWS::CloudFormation::Stack" { // the snapshot knows it only as a nested stack, which has no name
			wantDeclared(t, f.Types, f.Properties...)
		}
	}
	for _, f := range all.Siblings {
		members := slices.Concat(f.Key, f.Others)
		wantDeclared(t, []string{f.From}, append(members, f.Parent, f.Value)...)
		wantDeclared(t, f.Types, f.List)
		for _, member := range members {
			wantDeclared(t, f.Types, f.List+"/*/"+member)
		}
	}
	for _, f := range all.Padding {
		wantDeclared(t, f.Types, f.List+"/*/Key")
	}
	forms := []facts.Form{
		facts.AsLower, facts.AsUpper, facts.AsListed, facts.AsARN, facts.AsName,
		facts.AsSuffixed, facts.AsText, facts.AsObject, facts.AsIndented, facts.AsPolicy,
	}
	for _, f := range all.Rewrites {
		wantDeclared(t, f.Types, f.At...)
		if !slices.Contains(forms, f.As) || len(f.At) == 0 {
			t.Errorf("%v: %q at %v is no rewrite", f.Types, f.As, f.At)
		}
	}
}

// An update validates the whole resource, so a default that broke its schema would block every one.
func TestDefaultsFitTheirSchemas(t *testing.T) {
	for _, f := range facts.All().Defaults {
		places := f.At
		if places == nil {
			places = []string{""}
		}
		for _, place := range places {
			for _, key := range f.Add.Keys() {
				wantDeclared(t, f.Types, place+"/"+key)
			}
			for _, name := range f.Types {
				wantFit(t, testenv.Type(t, name), place, f.Add)
			}
		}
	}
}

func wantFit(t *testing.T, typ *schema.Type, pointer string, members *document.Node) {
	t.Helper()
	at, _ := document.ParsePointer(pointer)
	doc := testenv.Doc(t, strings.ReplaceAll(members.JSON(), "{region}", "us-east-1"))
	for _, key := range slices.Backward(at) {
		if key == "*" {
			doc = document.NewList(doc)
		} else {
			doc = document.NewObject(document.Field{Key: key, Value: doc})
		}
	}
	for _, v := range validate.Violations(typ, doc) {
		if len(v.Path) > len(at) {
			t.Errorf("%s: the default at %s breaks %s", typ.Name, v.Path, v.Keyword)
		}
	}
}
