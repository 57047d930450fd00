package quirks

import (
	"strings"
	"testing"

	"ccctl/internal/testenv"
)

func TestFactsAboutStacksNameWhatExists(t *testing.T) {
	for _, entry := range stacks().Alternatives {
		others := Substitutes(testenv.Type(t, "AWS::"+entry.Type).Name)
		if entry.Why == "" || others == nil {
			t.Errorf("%s lacks its reason or its alternatives", entry.Type)
		}
		for _, name := range others {
			if _, readable := testenv.Type(t, name).Handlers["read"]; !readable {
				t.Errorf("%s needs a stack too", name)
			}
		}
	}
	for _, entry := range stacks().PartOf {
		for short, properties := range entry.At {
			typ := testenv.Type(t, "AWS::"+short)
			if got := strings.Join(PartOf(typ.Name), " "); entry.Why == "" || got != properties {
				t.Errorf("%s lacks its reason, or gives %q", short, got)
			}
			for _, name := range PartOf(typ.Name) {
				if typ.Root().Declared(name) == nil {
					t.Errorf("%s has no %s", short, name)
				}
			}
		}
	}
}
