package deploy

import (
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/record"
)

// Status is what is known of whether a resource exists.
type Status int

const (
	// Absent means that it is not in the record, and was not found.
	Absent Status = iota
	// Exists means that it was read.
	Exists
	// Tainted means that it was read, and is what a failed create left.
	Tainted
	// Gone means that it is in the record, and AWS no longer has it.
	Gone
	// OutcomeUnknown means that an earlier run may have created it, under an identifier that is not known.
	OutcomeUnknown
)

// State is one resource in AWS and in the record.
type State struct {
	// Identifier is "" while there is no resource to name.
	Identifier string
	// Live is the last read, with its sensitive values marked.
	Live  *document.Node
	Entry record.Entry
}

// Status sums the state up.
func (s State) Status() Status {
	switch {
	case s.Live != nil && s.Entry.Failure != nil:
		return Tainted
	case s.Live != nil:
		return Exists
	case s.Entry.Identifier != "":
		return Gone
	case s.Entry.Pending != nil:
		return OutcomeUnknown
	}
	return Absent
}

func (s State) exists() bool { return s.Status() == Exists || s.Status() == Tainted }

// Refreshed is the state of each recorded resource, by name.
type Refreshed map[string]State

// ChangeSet is all that a run would do, as plain data. It is what is shown, what
// is printed as JSON and what is sent, and nothing changes it after Plan.
type ChangeSet struct {
	// Operations are those of the file's resources in its order, then the deletes.
	Operations []Operation
	// Forget names the entries that leave the record with no write.
	Forget []string
	// Retained has, by name, the resources that leave the record and stay in AWS.
	Retained map[string]State
	// StaleOutputs names the outputs whose value or export in the record may change.
	StaleOutputs []string
	// Refusals are the reasons why it must not be run.
	Refusals []*fail.Error
}

// Operation is one node of the graph: a create, an update, a delete, or a resource that is kept as it is.
type Operation struct {
	// Name is the resource's key in the record.
	Name string
	Plan *plan.Plan
	// Prior is the state that Plan starts from. Its entry is as the record is to
	// hold it before any write, so an adopted resource already has one.
	Prior State

	// Properties are the file's, with their functions worked out as far as they
	// could be, and Request is the form in which they are sent.
	Properties, Request *document.Node
	// Needs, Retain and Snapshot are for the record to remember.
	Needs            []string
	Retain, Snapshot bool
	// Respellings are those of the record that Plan relies on.
	Respellings []record.Respelling

	// Replacement is set on both the create and the delete that make one up.
	Replacement *Replacement

	// After holds the indexes of the operations that must be done first.
	After []int
	// Cleanup puts a delete after all other writes, which may be what lets go of the resource.
	Cleanup bool
}

// Replacement is a new resource in the place of an old one.
type Replacement struct {
	// Plan is what is shown of it, in place of the plans of its create and its delete.
	Plan *plan.Plan
	// OldName is the old resource's key in the record while both exist.
	OldName     string
	DeleteFirst bool
	// Forced means that --replace asked for it.
	Forced bool
}

// Plans lists what is shown: one plan for each resource.
func (c *ChangeSet) Plans() []*plan.Plan {
	plans := []*plan.Plan{}
	for _, op := range c.Operations {
		switch {
		case op.Replacement == nil:
			plans = append(plans, op.Plan)
		case op.Plan.Action == plan.ActionCreate:
			plans = append(plans, op.Replacement.Plan)
		}
	}
	return plans
}

// Describe words the writes for a question, as in "create 2 resources, delete 1 resource". It is "" if there are none.
func (c *ChangeSet) Describe() string {
	counts := plan.CountActions(c.Plans())
	var parts []string
	for _, action := range []plan.Action{plan.ActionCreate, plan.ActionUpdate, plan.ActionReplace, plan.ActionDelete} {
		if counts[action] > 0 {
			parts = append(parts, string(action)+" "+diag.Count(counts[action], "resource"))
		}
	}
	return strings.Join(parts, ", ")
}
