package export

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/validate"
)

// conform makes the properties fit the schema, which a read need not: it leaves
// out what breaks it, and puts a parameter for each required value that no read shows.
func (it *item) conform() {
	for it.mendOne() {
	}
	for _, supplied := range rules().Supplied.of(it.Type) {
		at := document.Path{supplied.At}
		if object := it.properties.Find(at); object != nil && isEmpty(object) && supplied.holdsFor(it.Read) {
			for member := range strings.FieldsSeq(supplied.Members) {
				it.supply(at.Key(member))
			}
		}
	}
	it.properties.Walk(func(p document.Path, n *document.Node) bool {
		if n.Is(document.Unknown) {
			it.parameters = append(it.parameters, slices.Clone(p))
		} else if it.Type.WriteOnly.Covers(p) && !schema.PathSet(it.partial).Covers(p) {
			it.partial = append(it.partial, slices.Clone(p))
		}
		return true
	})
	it.credentials = slices.DeleteFunc(it.credentials, schema.PathSet(it.parameters).Has)
}

// faults are the errors that validate would give. Those of an old snapshot's making are only warnings.
func (it *item) faults() diag.List {
	findings := validate.Properties(it.Type, it.properties, validate.Options{QuietReadOnly: true}).Findings
	return slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Severity != diag.Error })
}

func (it *item) violations() []validate.Violation {
	typed, _ := it.Type.Root().Conform(it.properties, nil)
	return validate.Violations(it.Type, typed)
}

// mendOne reports whether it changed anything. What it removes it never puts back, so the changes come to an end.
func (it *item) mendOne() bool {
	faults := it.faults()
	if len(faults) == 0 {
		return false
	}
	for _, v := range it.violations() {
		isFault := slices.ContainsFunc(faults, func(f diag.Finding) bool {
			at, _ := document.ParsePointer(f.Path)
			return at.Overlaps(v.Path)
		})
		if isFault && it.mend(v) {
			return true
		}
	}
	return false
}

func (it *item) mend(v validate.Violation) bool {
	switch v.Keyword {
	case "required", "dependencies":
		if missing := v.Path.Key(v.Key); it.canSupply(missing) {
			return it.supply(missing)
		}
		return it.removeOneMember(v.Path) || it.refuse(v.Path)
	case "oneOf", "anyOf", "not", "maxProperties":
		return it.removeOneMember(v.Path) || it.supplyAlternative(v.Path)
	}
	return it.refuse(v.Path)
}

// supplyAlternative completes the first of an object's alternatives that lacks only what no read shows.
func (it *item) supplyAlternative(p document.Path) bool {
	isThere := func(member string) bool { return it.properties.Find(p.Key(member)) != nil }
	for _, required := range it.Type.Root().At(p).Alternatives() {
		missing := slices.DeleteFunc(slices.Clone(required), isThere)
		if len(missing) == 0 {
			return false
		}
		if !slices.ContainsFunc(missing, func(member string) bool { return !it.canSupply(p.Key(member)) }) {
			return it.supply(p.Key(missing[0]))
		}
	}
	return false
}

// canSupply reports whether the value at p is missing only because it cannot be exported.
func (it *item) canSupply(p document.Path) bool {
	unreadable := it.Type.WriteOnly.Overlaps(p) || schema.PathSet(it.credentials).Has(p)
	return unreadable && it.properties.Find(p) == nil && !schema.PathSet(it.refused).Covers(p)
}

// supply puts an Unknown at p, or else the object or list whose own required members will get one.
func (it *item) supply(p document.Path) bool {
	parent := it.properties.Find(p[:len(p)-1])
	if !parent.Is(document.Object) {
		return false
	}
	value := &document.Node{Kind: document.Unknown}
	switch shape := it.Type.Root().At(p); {
	case len(shape.Names()) > 0:
		value = document.NewObject()
	case len(shape.Item().Names()) > 0:
		value = document.NewList(document.NewObject())
	}
	parent.Set(p[len(p)-1], value)
	return true
}

// removeOneMember looks for the last member of the object at p without which that object has fewer faults.
func (it *item) removeOneMember(p document.Path) bool {
	count := func() int {
		elsewhere := func(v validate.Violation) bool { return !slices.Equal(v.Path, p) }
		return len(slices.DeleteFunc(it.violations(), elsewhere))
	}
	object := it.properties.Find(p)
	before := count()
	members := object.Members()
	for i, f := range slices.Backward(members) {
		object.Fields = slices.Delete(slices.Clone(members), i, i+1)
		if count() < before {
			it.refused = append(it.refused, p.Key(f.Key))
			return true
		}
		object.Fields = members
	}
	return false
}

// refuse leaves out the value at p, if it is an optional member. A list without one of its items would be another list.
func (it *item) refuse(p document.Path) bool {
	if len(p) == 0 {
		return false
	}
	above, member := p[:len(p)-1], p[len(p)-1]
	parent := it.properties.Find(above)
	if parent.Get(member) == nil || it.Type.Root().At(above).Requires(member) {
		return false
	}
	parent.Delete(member)
	it.refused = append(it.refused, p)
	return true
}
