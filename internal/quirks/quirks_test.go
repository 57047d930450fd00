package quirks

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/jsonata"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func TestEntriesAreWellFormed(t *testing.T) {
	for _, e := range All() {
		var valid, naming bool
		switch e.Rule {
		case Set, Ordered, Padded:
			valid = e.With == nil
		case Moves, Verbatim, Droppable, OrderedName, NeutralName, Rank, PairKey, PairValue, SetItem,
			Choice, OpenChoice, Host, Principal, SetName, KeyName, RequiredKey, OptionalKey, StrictKey:
			naming = true
			valid = len(e.Words()) > 0
		case Key, OwnedTags:
			valid = len(e.Words()) > 0
		case Alternatives:
			valid = len(e.Words()) != 1
		case Excluded:
			valid = len(e.Exclusion().Members) > 0 && len(e.Exclusion().Values) > 0
		case Duplicate, Synonyms:
			valid = len(e.Words()) == 2
		case Added, Defaults:
			valid = e.With.Is(document.Object)
		case Omitted:
			valid = e.With != nil
		case Spelling:
			valid = slices.Contains([]string{AnyCase, TrailingDot, Trimmed, Network, Version, Typed}, e.With.Scalar())
		case Transform:
			valid = e.With.Is(document.String)
			for text := range strings.SplitSeq(e.With.Text, "$OR") {
				_, err := jsonata.Compile(text)
				valid = valid && (err == nil || text == "")
			}
		}
		if !valid || e.IsNaming() != naming {
			t.Errorf("%s at %s %s: bad rule or argument", e.Rule, e.Type, e.Path)
		}
	}
}

// shapesOf visits each place of a type. A shape is entered only a few times, since some hold themselves.
func shapesOf(s *schema.Shape, at document.Path, seen map[*schema.Shape]int, visit func(document.Path, *schema.Shape)) {
	visit(at, s)
	const mostVisits = 3
	seen[s]++
	if s == nil || seen[s] > mostVisits || len(at) > 12 {
		return
	}
	for _, name := range s.Names() {
		shapesOf(s.Declared(name), at.Key(name), seen, visit)
	}
	if item := cmp.Or(s.Item(), s.MapValue()); item != nil {
		shapesOf(item, at.Key("*"), seen, visit)
	}
}

func TestEveryEntryNamesAPlaceInAWSSchemas(t *testing.T) {
	entries := All()
	used := make([]bool, len(entries))
	for name, typ := range testenv.AWSTypes(t) {
		var own []int
		for i, e := range entries {
			if !used[i] && e.AppliesTo(name) {
				own = append(own, i)
			}
		}
		shapesOf(typ.Root(), nil, map[*schema.Shape]int{}, func(at document.Path, s *schema.Shape) {
			for _, i := range own {
				if entries[i].AppliesAt(at) && suits(entries[i], s) {
					used[i] = true
				}
			}
		})
	}
	for i, e := range entries {
		if !used[i] && !e.IsNaming() {
			t.Errorf("%s: %s has no fitting %s", e.Rule, e.Type, e.Path)
		}
	}
}

func suits(e Entry, s *schema.Shape) bool {
	declares := func(s *schema.Shape, names []string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return s.Declared(name) == nil })
	}
	switch e.Rule {
	case Set, Ordered, Padded:
		return s.Wants("array")
	case Key:
		return declares(s.Item(), e.Words())
	case Added:
		return declares(s.Item(), e.With.Keys())
	case Excluded:
		rule := e.Exclusion()
		return declares(s, rule.Members) && (rule.FromRoot || s.At(rule.Setting) != nil)
	case Alternatives, Duplicate, Synonyms:
		return len(s.Names()) > 1 && declares(s, e.Words())
	case Spelling:
		return s.Wants("string") || s.IsFreeForm()
	}
	return true
}

func TestOnlyAWSTypesHaveQuirks(t *testing.T) {
	subnets := All().At(document.Path{"VpcConfig", "SubnetIds"})
	if len(subnets.For("AWS::Lambda::Function")) == 0 || len(subnets.For("Acme::Lambda::Function")) > 0 {
		t.Error("a general entry is for AWS's types, and no others")
	}
}

func TestMovesOnUpdate(t *testing.T) {
	for pointer, want := range map[string]bool{
		"/LatestVersionNumber": true,
		"/RevisionId":          true,
		"/ETag":                true,
		"/Status/LastModified": true,
		"/UpdatedAt":           true,
		"/Arn":                 false,
		"/Version/Arn":         false,
		"/version":             false,
		"":                     false,
	} {
		p, _ := document.ParsePointer(pointer)
		for _, typeName := range []string{"AWS::EC2::LaunchTemplate", "Acme::Shop::Cart"} {
			if got := MovesOnUpdate(typeName, p); got != want {
				t.Errorf("%s %s: got %t, want %t", typeName, pointer, got, want)
			}
		}
	}
}
