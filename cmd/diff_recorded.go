package cmd

import (
	"errors"

	"ccctl/internal/apply"
	"ccctl/internal/diag"
	"ccctl/internal/plan"
)

// diffRecorded returns the comparison of a file that goes by apply's record, and nil for any other.
func (e *env) diffRecorded(opts diffOptions, path string, file inputFile) (comparison, error) {
	r := deploymentRequest{deploymentFlags: opts.deployment, planFlags: opts.planFlags, path: path, file: file}
	r.options = apply.Options{Preview: true, AllowDelete: true}
	if opts.id != "" && opts.deployment.given() {
		return nil, usagef("an ID names the resource, so the flags about templates and records do not apply").withHint("leave the ID out")
	}
	if opts.id != "" {
		return nil, nil
	}
	if recorded, err := e.hasRecord(r); err != nil || !recorded {
		return nil, err
	}
	return func() ([]*plan.Plan, diag.List, error) {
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
