package deploy

import (
	"cmp"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/source"
)

// Deployed is the documented Applied value, as a record has it.
type Deployed struct {
	Resources []resource.Resource
	Outputs   *document.Node
	// Unfinished lists what a run has left to do.
	Unfinished []Unfinished `json:",omitempty"`
	// Incomplete means that the last run did not get to its end, so Outputs may be older than Resources.
	Incomplete bool `json:",omitempty"`
	// OutputsUnknown means that the record is from before ccctl kept them.
	OutputsUnknown bool `json:"-"`
}

// Unfinished is one resource whose last operation has not been seen to succeed.
type Unfinished struct {
	Name, Type, Identifier string
	// State is creating, updating, deleting, failed or replaced.
	State        string
	RequestToken string `json:",omitempty"`
}

// ReadDeployed reads what a deployment holds from its record alone. at needs only one of its File, State and Name.
func ReadDeployed(at record.Location) (Deployed, error) {
	rec, err := findRecord(at)
	if err != nil {
		return Deployed{}, err
	}
	last := rec.LastApply()
	deployed := Deployed{Outputs: cmp.Or(last.Outputs, document.NewObject()), Incomplete: last.Unfinished}
	deployed.OutputsUnknown = lacksLastApply(rec)
	for _, name := range diag.Distinct(slices.Concat(last.Order, rec.Names())) {
		entry := rec.Entry(name)
		label := name
		if name == source.SingleName && len(last.Order) == 0 {
			label = ""
		}
		if state, token := unfinishedState(entry); state != "" {
			unfinished := Unfinished{name, keyOfEntry(entry).String(), entry.Identifier, state, token}
			deployed.Unfinished = append(deployed.Unfinished, unfinished)
		}
		if entry.Identifier != "" && entry.Replaced == nil {
			sent := entry.Sent.Properties
			if entry.Holds != "" {
				sent = unwrap(sent)
			}
			properties := cmp.Or(entry.Read, sent, document.NewObject())
			deployed.Resources = append(deployed.Resources, resource.Resource{
				Name: label, Type: keyOfEntry(entry).String(), Identifier: entry.Identifier, Properties: properties,
				InStack: entry.Holds != "",
			})
		}
	}
	return deployed, nil
}

// lacksLastApply reports whether a record is a template's of version 1, which kept no parameters and no outputs.
func lacksLastApply(rec *record.Record) bool {
	return rec.StoredVersion() == 1 && slices.ContainsFunc(rec.Names(), func(name string) bool {
		return name != source.SingleName
	})
}

func findRecord(at record.Location) (*record.Record, error) {
	if at.File == "" && at.State == "" {
		return at.FindByName()
	}
	if source.IsFolder(at.File) {
		return nil, fail.Invalidf("%s is a folder, and each file has its own record", at.File).
			WithHint("give -f one file")
	}
	rec, err := readRecord(at)
	switch {
	case err != nil:
		return nil, err
	case !rec.Found:
		return nil, fail.Errorf(fail.NotFound, "no record found at %s", cmp.Or(rec.Location(), at.File)).
			WithHint("give the --name, --state or --sandbox that apply was given")
	case at.Name != "" && at.Name != rec.Place().Name:
		return nil, fail.Invalidf("the record %s belongs to the name %s, not %s",
			rec.Location(), rec.Place().Name, at.Name)
	}
	return rec, nil
}

func unfinishedState(entry record.Entry) (state, requestToken string) {
	switch {
	case entry.Pending != nil:
		return strings.TrimSuffix(strings.ToLower(entry.Pending.Operation), "e") + "ing", entry.Pending.RequestToken
	case entry.Replaced != nil:
		return "replaced", ""
	case entry.Failure != nil:
		return "failed", entry.Failure.RequestToken
	}
	return "", ""
}

// beginRecord notes in the record what the run was given, and that it has begun.
func (d *Deployment) beginRecord(changes *ChangeSet) {
	last := d.record.LastApply()
	if !d.tearsDown() {
		last.Parameters, last.SecretParameters = d.desired.GivenParameters()
		last.Tags = d.opts.Tags
		last.Zones = d.lookups.KnownZones()
		last.Order = nil
		if !d.IsLone() {
			last.Order = d.desired.Names()
		}
	}
	last.Unfinished = last.Unfinished || changes.Describe() != ""
	d.record.SetLastApply(last)
}

// finishRecord notes the outputs of a run that succeeded.
func (r *run) finishRecord(outputs *document.Node) {
	r.recordOutputs(outputs)
	last := r.d.record.LastApply()
	last.Unfinished = false
	last.Outside = r.d.outsideValues()
	r.d.record.SetLastApply(last)
}

func (r *run) recordOutputs(outputs *document.Node) {
	last := r.d.record.LastApply()
	last.Exports = r.d.desired.Exports()
	last.Outputs = nil
	if len(outputs.Fields) > 0 {
		last.Outputs = r.withoutCredentials(outputs)
	}
	r.d.record.SetLastApply(last)
}

func (r *run) withoutCredentials(outputs *document.Node) *document.Node {
	var credentials []string
	for _, w := range r.workers {
		held := w.held()
		read := held.Live.Clone()
		markCredentials(held.schema, read)
		credentials = append(credentials, read.SensitiveTexts()...)
	}
	const shortest = 12 // a shorter text may be there by chance, and a NoEcho value has its own mark
	outputs = outputs.Clone()
	outputs.Walk(func(_ document.Path, n *document.Node) bool {
		isHeld := func(text string) bool { return len(text) >= shortest && strings.Contains(n.Text, text) }
		if slices.ContainsFunc(credentials, isHeld) {
			n.MarkSensitive()
		}
		return true
	})
	return outputs.Masked()
}
