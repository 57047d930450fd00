package deploy

import (
	"cmp"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/quirks"
	"ccctl/internal/record"
	"ccctl/internal/schema"
	"ccctl/internal/source"
)

// resourceKey tells a resource from all others: by its identifier, or by its quirks.NameKey.
type resourceKey struct{ typeName, id string }

// wantedKeys are those that the file gives the resource.
func (r *instance) wantedKeys() []resourceKey {
	return keysOf(r.desired.Type, r.named, r.desired.Properties)
}

// heldKeys are those that the resource has, or may have, in AWS.
func (r *instance) heldKeys() []resourceKey {
	switch {
	case r.exists():
		return keysOf(r.schema, r.Identifier, r.Live, r.Entry.Sent.Properties)
	case r.Status() == OutcomeUnknown:
		return keysOf(r.schema, r.pendingName(), r.Entry.Pending.Sent.Properties)
	}
	return nil
}

func keysOf(t *schema.Type, identifier string, states ...*document.Node) []resourceKey {
	var keys []resourceKey
	if identifier != "" {
		keys = append(keys, resourceKey{t.Name, identifier})
	}
	if t.Holds != nil {
		for _, properties := range states {
			keys = append(keys, heldKey(t.Holds, properties)...)
		}
		return keys
	}
	if !slices.ContainsFunc(t.Identifier, func(p document.Path) bool { return !t.IsInput(p) }) {
		return keys // the identifier holds the name already
	}
	for _, properties := range states {
		if name := quirks.NameKey(t, properties); name != "" && !strings.Contains(name, diag.Mask) {
			keys = append(keys, resourceKey{t.Name, name})
		}
	}
	return keys
}

// duplicates finds two names for one resource, which would undo each other's writes.
func (p *planner) duplicates() diag.List {
	var findings diag.List
	seen := map[resourceKey]*draft{}
	for _, r := range p.inFile {
		keys := keysOf(r.schema, r.Identifier)
		if !p.d.tearsDown() && r.desired.Held == nil { // two held resources may well be alike
			keys = append(keys, r.wantedKeys()...)
		}
		for _, key := range keys {
			if first := seen[key]; first != nil && first != r {
				findings = append(findings, duplicateFinding(first, r))
				break
			}
			seen[key] = r
		}
	}
	return findings
}

func duplicateFinding(first, second *draft) diag.Finding {
	t := second.desired.Type
	name := cmp.Or(second.Identifier, second.named)
	if unique := quirks.UniqueName(t); name == "" && unique != nil {
		name = second.desired.Properties.Masked().Get(unique[0]).Scalar()
	}
	return diag.Errorf(second.desired.At, "%s and %s are the same resource, %s %s", first, second, t.Name, name).
		WithHint("give one of them another name")
}

// checkFileMatchesRecord stops a teardown whose file has come to describe other resources than were recorded.
func (d *Deployment) checkFileMatchesRecord() error {
	for _, name := range d.record.Names() {
		_, adopting := d.opts.Adopt[name]
		inFile := d.desired.Declares(name) || !d.IsTemplate()
		if !inFile || adopting || slices.Contains(d.opts.Forget, name) {
			continue
		}
		desired, _ := d.desired.Resolve(name, nil) // what refers to other resources is then unknown
		if entry := d.record.Entry(name); !d.IsTemplate() && desired.Type == nil && entry.Replaced == nil {
			return fail.Invalidf("the record %s has %s %s, which the file no longer has; nothing was deleted",
				d.record.Location(), entry.Type, entry.Identifier).
				WithHint("to delete it, put it back in the file\nto leave it, add --forget %s", name)
		}
		if err := checkNamesRecorded(d.record, name, desired); err != nil {
			return err
		}
	}
	return nil
}

// checkNamesRecorded refuses a resource that the file gives another type or name than its entry has.
func checkNamesRecorded(rec *record.Record, name string, r source.Resource) error {
	entry := rec.Entry(name)
	says := ""
	switch {
	case entry.Identifier == "" || r.Type == nil:
	case keyOfEntry(entry).String() != keyOfType(r.Type).String():
		says = "the type " + keyOfType(r.Type).String()
	default:
		says = otherName(entry, r)
	}
	if says == "" {
		return nil
	}
	return fail.Invalidf("the file gives %s %s, but the record %s has %s %s; nothing was deleted",
		name, says, rec.Location(), keyOfEntry(entry), entry.Identifier).
		WithHint("to delete the recorded one, put the file back as it was applied\nto leave it, add --forget %s", name)
}

// otherName words the first naming property whose value is not the entry's, or gives "".
func otherName(entry record.Entry, r source.Resource) string {
	paths := slices.Clone(r.Type.Identifier)
	if unique := quirks.UniqueName(r.Type); unique != nil {
		paths = append(paths, document.Path{unique[0]})
	}
	typed, _ := r.Type.Root().Conform(r.Properties, nil)
	for _, p := range paths {
		value, sent := typed.Find(p), entry.Sent.Properties.Find(p)
		if !value.IsScalar() || value.IsSensitive() || !r.Type.IsInput(p) {
			continue
		}
		asSent := sent.Scalar() == value.Text || sent.Scalar() == diag.Mask
		parts := strings.FieldsFunc(entry.Identifier, func(c rune) bool { return strings.ContainsRune("|:/", c) })
		asNamed := entry.Identifier == value.Text || sent == nil && slices.Contains(parts, value.Text)
		if !asSent && !asNamed {
			return "the " + p.String() + " " + value.Text
		}
	}
	return ""
}
