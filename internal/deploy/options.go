package deploy

import (
	"slices"
	"time"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/source"
)

// Options are the flags that say which deployment of a file is meant, and what may be done to it.
type Options struct {
	Location   record.Location
	Parameters source.Parameters
	Goal       source.Goal
	// OneOfSeveral means that the command has other files too, so messages must say which is meant.
	OneOfSeveral bool
	// SetItems is shared by those files, and is otherwise nil.
	SetItems *SetItems

	// Adopt maps names to identifiers, or to "" for the one that the file determines.
	Adopt  map[string]string
	Forget []string
	// Replace names the resources to replace, whatever their plan is.
	Replace []string

	// KeepParameters reuses those of the last apply, where none is given.
	KeepParameters bool
	// Imports are the paths or URLs of the records that give exports and outputs.
	Imports []string
	// Tags go on every resource that can be tagged.
	Tags map[string]string
	// AllowStacks lets a stack hold each resource that Cloud Control cannot provision.
	AllowStacks bool
	// Capabilities go to each nested stack.
	Capabilities []string

	resource.PlanOptions
	IgnoreByName map[string][]document.Selector
	// Drift adds to each plan what has changed since the last apply.
	Drift                                    bool
	AllowDelete, AllowReplace, AllowDataLoss bool
	// Preview means that the plan will not be run, so the record is neither
	// locked nor written, and no earlier request is waited for.
	Preview bool
	// Timeout bounds each write. Zero is the handler's own limit.
	Timeout time.Duration
}

func (d *Deployment) tearsDown() bool { return d.opts.Goal == source.Deleted }

// checkNames refuses an --adopt, --forget or --replace that names nothing.
func (d *Deployment) checkNames() error {
	inFile := d.desired.Names()
	inRecord := d.record.Names()
	for name := range d.opts.Adopt {
		if d.record.Entry(name).Pending != nil {
			continue // a create whose outcome is unknown can be adopted even after the file drops it
		}
		if err := d.checkName("--adopt", name, "file", inFile); err != nil {
			return err
		}
	}
	for _, name := range d.opts.Replace {
		if err := d.checkName("--replace", name, "file", inFile); err != nil {
			return err
		}
	}
	for _, name := range d.opts.Forget {
		if err := d.checkName("--forget", name, "record", inRecord); err != nil {
			return err
		}
	}
	return nil
}

func (d *Deployment) checkName(flag, name, place string, known []string) error {
	if slices.Contains(known, name) {
		return nil
	}
	err := fail.Invalidf("%s %s: the %s has no such resource", flag, name, place)
	if near, ok := diag.Nearest(name, known); ok {
		return err.WithHint("did you mean %q?", near)
	}
	if d.IsLone() {
		return err.WithHint("a single resource is called %s", source.SingleName)
	}
	return err
}
