package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/template"
)

// ReadImports reads the records of --import, with no lock.
func ReadImports(locations []string, remote record.Remote) ([]*record.Record, error) {
	const hint = "apply that deployment first, and give its record, such as network.yaml.ccctl.json"
	var records []*record.Record
	for _, location := range diag.Distinct(locations) {
		imported, err := record.ReadAt(location, remote)
		if fail.KindOf(err) == fail.NotFound {
			return nil, fail.Invalidf("--import: no record found at %s", location).WithHint(hint)
		}
		if errors.Is(err, record.ErrDamaged) { // its own hint is for the record's owner
			return nil, fail.Invalidf("--import: %s is not a record, or is damaged", location).WithHint(hint)
		}
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(records, imported.SameAs) {
			records = append(records, imported)
		}
	}
	return records, nil
}

// Import is an output that was taken from an imported record.
type Import struct {
	Record *record.Record
	Output string
}

// Imported lists those that have been taken so far, by the output's name.
func (r *run) Imported() []Import {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Keys(r.imported), func(a, b Import) int { return cmp.Compare(a.Output, b.Output) })
}

func (r *run) export(ctx context.Context, q template.Query) (template.Answer, error) {
	var names []string
	var holders []*record.Record
	for _, imported := range r.Imports {
		exports := imported.LastApply().Exports
		names = slices.AppendSeq(names, maps.Keys(exports))
		if exports[q.Name] != "" {
			holders = append(holders, imported)
		}
	}
	if len(holders) > 0 {
		return r.fromRecords(q, holders), nil
	}
	exports, err := r.exports.do(struct{}{}, func() (map[string]string, error) { return r.Cloud.Exports(ctx) })
	if value, found := exports[q.Name]; found || err != nil {
		return template.Answer{Value: value}, err
	}
	answer := template.Answer{
		Fault: fmt.Sprintf("no imported record and no stack in %s exports %q", r.Place.Region, q.Name),
		Hint:  "if ccctl applied the template that exports it, add --import RECORD",
	}
	hasNone := func(imported *record.Record) bool { return len(imported.LastApply().Exports) == 0 }
	if i := slices.IndexFunc(r.Imports, hasNone); i >= 0 {
		answer.Hint = r.Imports[i].Location() + " has no exports; they are recorded when an apply finishes"
	}
	return withNearest(answer, q.Name, slices.AppendSeq(names, maps.Keys(exports))), nil
}

func withNearest(answer template.Answer, name string, names []string) template.Answer {
	slices.Sort(names)
	if near, ok := diag.Nearest(name, names); ok {
		answer.Hint = fmt.Sprintf("did you mean %q?", near)
	}
	return answer
}

// stack is where a query looks for a CloudFormation stack.
type stack struct{ name, region, roleARN string }

func (r *run) stackOutput(ctx context.Context, q template.Query) (template.Answer, error) {
	holders := slices.DeleteFunc(slices.Clone(r.Imports), func(imported *record.Record) bool {
		return imported.Place().Name != q.Name
	})
	if len(holders) > 0 {
		return r.fromRecords(q, holders), nil
	}
	s := stack{q.Name, cmp.Or(q.Region, r.Place.Region), q.RoleARN}
	outputs, err := r.stacks.do(s, func() (map[string]string, error) {
		return r.Cloud.InRegion(s.region).StackOutputs(ctx, s.name, s.roleARN)
	})
	if cloud.IsNotFound(err) {
		return template.Answer{
			Fault: fmt.Sprintf("no imported record and no stack in %s is called %q", s.region, s.name),
			Hint:  "if ccctl applied it, add --import RECORD",
		}, nil
	}
	if value, found := outputs[q.Key]; found || err != nil {
		return template.Answer{Value: value}, err
	}
	answer := template.Answer{Fault: fmt.Sprintf("the stack %s has no output %q", s.name, q.Key)}
	return withNearest(answer, q.Key, slices.Collect(maps.Keys(outputs))), nil
}

// fromRecords answers from the one of the holders that is in the place which the query means.
func (r *run) fromRecords(q template.Query, holders []*record.Record) template.Answer {
	var found []*record.Record
	for _, holder := range holders {
		if r.whyElsewhere(q, holder.Place()) == "" {
			found = append(found, holder)
		}
	}
	switch len(found) {
	case 0:
		why := r.whyElsewhere(q, holders[0].Place())
		return template.Answer{
			Fault: fmt.Sprintf("%s is in the record %s, which %s", q, holders[0].Location(), why),
			Hint:  "import the right record, or name that place with the Region or RoleArn of Fn::GetStackOutput",
		}
	case 1:
		return r.fromRecord(q, found[0])
	}
	return template.Answer{
		Fault: fmt.Sprintf("%s is in both %s and %s", q, found[0].Location(), found[1].Location()),
		Hint:  "import only one of them",
	}
}

// whyElsewhere is "" for a place that the query can read from. A rehearsal in the sandbox may use a real record.
func (r *run) whyElsewhere(q template.Query, place record.Place) string {
	account := r.Place.Account
	if parts := strings.Split(q.RoleARN, ":"); len(parts) > 4 {
		account = parts[4]
	}
	region := cmp.Or(q.Region, r.Place.Region)
	switch {
	case place.Region != region:
		return "is for " + place.Region + ", not " + region
	case r.Place.Endpoint == cloud.SandboxEndpoint:
		return ""
	case place.Endpoint != r.Place.Endpoint:
		return "is for the endpoint " + cmp.Or(place.Endpoint, "AWS") + ", not " + cmp.Or(r.Place.Endpoint, "AWS")
	case place.Account != "" && account != "" && place.Account != account:
		return "is for the account " + place.Account + ", not " + account
	}
	return ""
}

func (r *run) fromRecord(q template.Query, holder *record.Record) template.Answer {
	last := holder.LastApply()
	output := q.Key
	if q.Kind == template.Export {
		output = last.Exports[q.Name]
	}
	value := last.Outputs.Get(output)
	switch {
	case value == nil:
		answer := template.Answer{
			Fault: fmt.Sprintf("the record %s has no output %q", holder.Location(), output),
			Hint:  "outputs are recorded when an apply finishes",
		}
		return withNearest(answer, output, last.Outputs.Keys())
	case !value.IsScalar():
		return template.Answer{
			Fault: fmt.Sprintf("%s is not text in the record %s", q, holder.Location()),
			Hint:  "give the output a value that is text, with Fn::Join if it is a list",
		}
	case value.Is(document.String) && value.Text == diag.Mask:
		return template.Answer{
			Fault: fmt.Sprintf("%s is a secret, which the record %s does not hold", q, holder.Location()),
			Hint:  "keep it in Secrets Manager, and read it with a dynamic reference",
		}
	case last.Unfinished:
		r.Events.Warnf("the last run of %s did not finish, so %s may be out of date", holder.Location(), q)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.imported[Import{holder, output}] = true
	return template.Answer{Value: value.Text}
}
