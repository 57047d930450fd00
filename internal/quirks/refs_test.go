package quirks

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/testenv"
)

func TestEveryRefHasItsReasonAndItsProperties(t *testing.T) {
	types := testenv.AWSTypes(t)
	for _, entry := range refEntries() {
		names := slices.Concat(entry.Whole, slices.Collect(maps.Keys(entry.Gives)))
		if entry.Why == "" || len(names) == 0 {
			t.Errorf("%+v lacks its reason or its types", entry)
		}
		for _, name := range names {
			typ := types["AWS::"+name]
			if typ == nil {
				t.Fatalf("there is no %s", name)
			}
			for property := range strings.FieldsSeq(entry.Gives[name] + " " + entry.Without) {
				if typ.Root().Declared(property) == nil {
					t.Errorf("%s has no %s", name, property)
				}
			}
		}
	}
}
