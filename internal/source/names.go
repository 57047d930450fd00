package source

import (
	"slices"
	"strconv"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/record"
	"ccctl/internal/schema"
)

// NamedBy gives each resource of a file that is no template its name in the record. A
// resource keeps its entry wherever it moves in the file, so position plays no part.
// An entry whose resource has been given a new Name takes that name in rec.
func (d Desired) NamedBy(rec *record.Record) (Desired, error) {
	if d.IsTemplate() {
		return d, nil
	}
	d.resources = slices.Clone(d.resources)
	wasAlone := !slices.ContainsFunc(rec.Names(), func(name string) bool {
		return name != SingleName && rec.Entry(name).Replaced == nil
	})
	if len(d.resources) == 1 && wasAlone {
		d.resources[0].Name = SingleName
	} else if err := nameResources(d.resources, rec).Err(); err != nil {
		return Desired{}, err
	}
	d.indexByName = map[string]int{}
	for i, r := range d.resources {
		d.indexByName[r.Name] = i
	}
	return d, nil
}

// candidate is a resource of the file, or an entry of the record, that is not yet matched.
type candidate struct {
	name       *string
	identifier string
	properties *document.Node
	at         diag.Range
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

func nameResources(resources []Resource, rec *record.Record) diag.List {
	var findings diag.List
	taken := map[string]bool{}
	// Both are by type. newlyNamed have a Name that the record does not.
	unnamed, newlyNamed := map[string][]candidate{}, map[string][]candidate{}
	var types []*schema.Type
	for i, r := range resources {
		typed, _ := r.Type.Root().Conform(r.Properties, nil)
		c := candidate{&resources[i].Name, r.NamedIdentifier(), typed, r.TypeAt}
		switch {
		case r.Name == "":
			unnamed[r.Type.Name] = append(unnamed[r.Type.Name], c)
		case strings.Trim(r.Name, nameCharacters) != "": // flags such as --adopt take it
			findings = append(findings, diag.Errorf(r.TypeAt, "the Name %q may hold only letters, digits, - and _", r.Name))
		case taken[r.Name]:
			findings = append(findings, diag.Errorf(r.TypeAt, "two resources have the Name %s", r.Name))
		case rec.Entry(r.Name).Type == "":
			newlyNamed[r.Type.Name] = append(newlyNamed[r.Type.Name], c)
		}
		types = append(types, r.Type)
		taken[r.Name] = true
	}
	keepName := func(r, entry candidate) { *r.name = *entry.name }
	giveName := func(r, entry candidate) { rec.Rename(*entry.name, *r.name) }
	for _, t := range diag.DistinctBy(types, func(t *schema.Type) string { return t.Name }) {
		left, entries := matchByValues(t, unnamed[t.Name], entriesOf(t, rec, taken), keepName)
		_, entries = matchByValues(t, newlyNamed[t.Name], entries, giveName)
		left, entries = pair(left, entries, func(candidate) string { return t.Name }, interchangeable, keepName)
		findings = append(findings, checkClear(t, left, entries)...)
	}
	for _, name := range rec.Names() {
		taken[name] = true
	}
	counts := map[string]int{}
	for i, r := range resources {
		if r.Name == "" {
			resources[i].Name = freeName(r.Type.Noun(), taken, counts)
		}
	}
	return findings
}

func entriesOf(t *schema.Type, rec *record.Record, taken map[string]bool) []candidate {
	var entries []candidate
	for _, name := range rec.Names() {
		entry := rec.Entry(name)
		if entry.Type != t.Name || entry.Replaced != nil || taken[name] {
			continue
		}
		c := candidate{name: &name, identifier: entry.Identifier, properties: entry.Sent.Properties}
		if entry.Identifier == "" && entry.Pending != nil {
			c.properties = entry.Pending.Sent.Properties
			c.identifier, _ = t.IdentifierOf(c.properties)
		}
		entries = append(entries, c)
	}
	return entries
}

// link is told of each resource that is matched with an entry.
type link func(resource, entry candidate)

// matchByValues matches the resources of one type with entries, by the strongest evidence first.
// It returns those that may yet be matched.
func matchByValues(t *schema.Type, resources, entries []candidate, found link) (_, _ []candidate) {
	identifier := func(c candidate) string { return c.identifier }
	properties := func(c candidate) string { return t.Masked(c.properties, nil).Canonical() }
	nameTag := func(c candidate) string { return TagsIn(t, c.properties)["Name"] }
	createOnly := func(c candidate) string { return createOnlyValues(t, c.properties) }

	resources, entries = pair(resources, entries, identifier, anyCount, found)
	// One that says which resource it is can be no other.
	resources = slices.DeleteFunc(resources, func(c candidate) bool { return c.identifier != "" })
	resources, entries = pair(resources, entries, properties, anyCount, found)
	resources, entries = pair(resources, entries, nameTag, interchangeable, found)
	return pair(resources, entries, createOnly, interchangeable, found)
}

// checkClear refuses to guess, when both resources and entries of a type are left over.
func checkClear(t *schema.Type, resources, entries []candidate) diag.List {
	if len(resources) == 0 || len(entries) == 0 {
		return nil
	}
	var choices []string
	for _, entry := range entries {
		choices = append(choices, *entry.name+" ("+entry.identifier+")")
	}
	const most = 10
	const message = "cannot tell which recorded %s this is: %s"
	return diag.List{diag.Errorf(resources[0].at, message, t.Name, diag.Some(choices, most)).
		WithHint("beside its Type, write Name: with one of those names, or with a new name for a new resource")}
}

func anyCount(_, _ []candidate) bool { return true }

// interchangeable is true when it cannot matter which resource gets which entry.
func interchangeable(resources, entries []candidate) bool {
	differs := func(c candidate) bool { return !document.Equal(c.properties, resources[0].properties) }
	return len(resources) == len(entries) && !slices.ContainsFunc(resources, differs)
}

// pair matches each resource with an entry of the same key, where sure allows it, and returns those that are left.
func pair(
	resources, entries []candidate, key func(candidate) string, sure func(_, _ []candidate) bool, found link,
) (_, _ []candidate) {
	entriesByKey := groupBy(entries, key)
	matched := map[*string]bool{}
	for k, same := range groupBy(resources, key) {
		if k == "" || !sure(same, entriesByKey[k]) {
			continue
		}
		for i := range min(len(same), len(entriesByKey[k])) {
			r, entry := same[i], entriesByKey[k][i]
			found(r, entry)
			matched[r.name], matched[entry.name] = true, true
		}
	}
	isMatched := func(c candidate) bool { return matched[c.name] }
	return slices.DeleteFunc(resources, isMatched), slices.DeleteFunc(entries, isMatched)
}

func groupBy(candidates []candidate, key func(candidate) string) map[string][]candidate {
	groups := map[string][]candidate{}
	for _, c := range candidates {
		k := key(c)
		groups[k] = append(groups[k], c)
	}
	return groups
}

func createOnlyValues(t *schema.Type, properties *document.Node) string {
	masked := t.Masked(properties, nil)
	values := document.NewObject()
	for _, p := range t.CreateOnly.In(masked) {
		values.Set(p.Pointer(), masked.Find(p))
	}
	if len(values.Fields) == 0 {
		return ""
	}
	return values.Canonical()
}

// freeName takes the first of VPC, VPC2, VPC3 and so on that is not taken. counts remembers how far it came.
func freeName(noun string, taken map[string]bool, counts map[string]int) string {
	for {
		counts[noun]++
		name := noun
		if counts[noun] > 1 {
			name += strconv.Itoa(counts[noun])
		}
		if !taken[name] {
			taken[name] = true
			return name
		}
	}
}
