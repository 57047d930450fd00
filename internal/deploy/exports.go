package deploy

import (
	"maps"
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/template"
)

// staleOutputs lists the outputs of which the run may record another value or export than the record has.
func (p *planner) staleOutputs(changes *ChangeSet) []string {
	if p.d.tearsDown() || !p.d.record.Found || lacksLastApply(p.d.record) {
		return nil
	}
	last := p.d.record.LastApply()
	expected := func(name string) template.State { return p.byName[name].expected() }
	outputs, _, _ := p.d.desired.Outputs(expected, p.d.lookups.Known) // the run reports the findings
	outputs = outputs.Masked()
	writes := changes.Describe() != ""
	names := diag.Distinct(slices.Concat(outputs.Keys(), last.Outputs.Keys()))
	stale := slices.DeleteFunc(names, func(name string) bool {
		before, after := last.Outputs.Get(name), outputs.Get(name)
		switch {
		case before == nil || after == nil:
			return false
		case after.Is(document.Null): // not known yet
			return !writes
		}
		return before.Scalar() == diag.Mask || document.Equal(before, after)
	})
	exports := p.d.desired.Exports()
	added, removed := outputsOnlyIn(exports, last.Exports), outputsOnlyIn(last.Exports, exports)
	return diag.Distinct(slices.Concat(stale, added, removed))
}

// outputsOnlyIn lists the outputs that exports has under a name, and others does not.
func outputsOnlyIn(exports, others map[string]string) []string {
	var outputs []string
	for _, name := range slices.Sorted(maps.Keys(exports)) {
		if others[name] != exports[name] {
			outputs = append(outputs, exports[name])
		}
	}
	return outputs
}

// warnOfStaleOutputs keeps a plan of no changes from hiding that importers still need an apply.
func (d *Deployment) warnOfStaleOutputs(changes *ChangeSet) {
	const mostNamed = 5
	if d.opts.Preview && len(changes.StaleOutputs) > 0 && changes.Describe() == "" {
		d.events.Warnf("no resource of %s changes, but it takes an apply to record these outputs or their exports: %s",
			d.file(), diag.Some(changes.StaleOutputs, mostNamed))
	}
}

// refuseStaleImports stops a file from being given an output that another file of the same run is about to change.
func (s Set) refuseStaleImports() {
	for _, importer := range s.Members {
		for _, use := range importer.lookups.Imported() {
			i := slices.IndexFunc(s.Members, func(m Planned) bool { return m.record.SameAs(use.Record) })
			if i < 0 || s.Members[i].Deployment == importer.Deployment {
				continue
			}
			if exporter := s.Members[i]; slices.Contains(exporter.Changes.StaleOutputs, use.Output) {
				const message = "%s imports the output %s of %s, which this run may change"
				s.refuse(fail.Invalidf(message, importer.file(), use.Output, exporter.file()).
					WithHint("apply %s on its own first", exporter.file()))
			}
		}
	}
}
