package quirks

import (
	"cmp"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/testenv"
)

func TestEverySharedListHasItsReasonAndNamesRealProperties(t *testing.T) {
	types := testenv.AWSTypes(t)
	for _, shared := range SharedLists() {
		list := types[shared.Type].Root().Declared(shared.List)
		if shared.Why == "" || !list.Wants("array") {
			t.Errorf("%s %s: it needs a reason, and must be a list", shared.Type, shared.List)
		}
		for _, text := range shared.Defaults {
			if _, err := document.ParseJSON(text); err != nil {
				t.Errorf("%s %s: %v", shared.Type, shared.List, err)
			}
		}
		for _, sibling := range shared.Siblings {
			from := types[sibling.From].Root()
			if from.Declared(sibling.Parent) == nil || (sibling.Value == "") == (sibling.Key == nil) {
				t.Errorf("%s: it needs a parent, and a value or a key", sibling.From)
			}
			if from.Declared(cmp.Or(sibling.Value, sibling.Parent)) == nil {
				t.Errorf("%s has no %s", sibling.From, sibling.Value)
			}
			for _, name := range sibling.Key {
				if from.Declared(name) == nil || list.Item().Declared(name) == nil {
					t.Errorf("%s and the items of %s do not both have %s", sibling.From, shared.List, name)
				}
			}
		}
	}
}
