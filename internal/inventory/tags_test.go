package inventory

import (
	"fmt"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func TestParseSelector(t *testing.T) {
	for text, want := range map[string]string{
		"env=prod, team != web":       "[{env [prod] false} {team [web] true}]",
		"env==prod,!temp,cost centre": "[{env [prod] false} {temp [] true} {cost centre [] false}]",
		"a in (x, y),b notin (z)":     "[{a [x y] false} {b [z] true}]",
		"aws:cloudformation:id=a/b=c": "[{aws:cloudformation:id [a/b=c] false}]",
	} {
		if got, err := ParseSelector(text); fmt.Sprint(got) != want {
			t.Errorf("%q gives %v and %v, want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", " ", "a,", ",a", "=x", "!", "!a=b", "a=!b", "a in (x", "a in ()", "a>1"} {
		if got, err := ParseSelector(text); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestTagsThatCannotBeReadAreNotTakenAsMissing(t *testing.T) {
	const text = `{"typeName": "Acme::Farm::Silo", "properties": {"Tags": {}}, "writeOnlyProperties": [%s]}`
	for writeOnly, want := range map[string]bool{``: true, `"/properties/Tags"`: false} {
		typ := testenv.Schema(t, fmt.Sprintf(text, writeOnly), schema.Folder)
		if hasTags(typ, document.NewObject(), []Tag{{Key: "keep", Not: true}}) != want {
			t.Errorf("with the write-only properties [%s], want %t", writeOnly, want)
		}
	}
}
