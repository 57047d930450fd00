package cmd

import (
	"errors"

	"ccctl/internal/apply"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/schema"
	"ccctl/internal/template"
)

// diffRecorded returns the comparison of a file that goes by apply's record, and nil for any other.
func (e *env) diffRecorded(opts diffOptions, path string, file inputFile, ignore *[]document.Selector) (comparison, error) {
	r := deploymentRequest{deploymentFlags: opts.deployment, planFlags: opts.planFlags, path: path, file: file}
	r.options = apply.Options{Preview: true, AllowDelete: true}
	if opts.id != "" && opts.deployment.given() {
		return nil, fail.Invalidf("an ID names the resource, so the flags about templates and records do not apply").WithHint("leave the ID out")
	}
	if opts.id != "" {
		return nil, nil
	}
	if recorded, err := e.hasRecord(r); err != nil || !recorded {
		return nil, err
	}
	return func() ([]*plan.Plan, diag.List, error) {
		r.ignore, r.options.Ignore = nil, *ignore // checked against the types of all the files
		d, err := e.prepareDeployment(r)
		if findings, invalid := errors.AsType[diag.List](err); invalid {
			return nil, findings, nil
		} else if err != nil {
			return nil, nil, err
		}
		for _, refusal := range d.Refusals() {
			e.out.Warnf("apply would refuse: %v", refusal)
		}
		return d.Plans(), nil, nil
	}, nil
}

// typesIn lists the schemas of a file's resources. A template's unknown types are reported when it is planned.
func (e *env) typesIn(file inputFile, skipChecks bool) []*schema.Type {
	var types []*schema.Type
	for _, in := range file.Resources {
		types = append(types, in.Schema)
	}
	if file.Template == nil {
		return types
	}
	lookup, err := e.templateTypes(file.Template, skipChecks)
	if err != nil {
		return nil
	}
	for _, use := range template.Types(file.Template) {
		if t, _ := lookup(use.Name, use.At); t != nil {
			types = append(types, t)
		}
	}
	return types
}
