package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Flags are those of one command.
type Flags struct {
	// Teardown is delete -f.
	Teardown                                 bool
	AllowDelete, AllowReplace, AllowDataLoss bool
	Replace, Forget                          []string
	Adopt                                    map[string]string
}

// Plan is the documented JSON of one resource's plan.
type Plan struct {
	Name, Type, Identifier, Action string
	Changes, Drift                 []Change
	AddedOutside                   []struct{ Path string }
	Resent                         []string
}

// Change is one line of a Plan.
type Change struct {
	Path    string
	After   json.RawMessage
	Unknown bool
}

func (p Plan) key() Key { return Key{p.Type, p.Identifier} }

// Run is one command.
type Run struct {
	Flags    Flags
	Template *Template
	// Approved are the plans that the user said yes to.
	Approved []Plan
	// record is as it was at that time.
	record Record
}

// Judge remembers what the user has asked for over all runs, and finds what goes against it.
type Judge struct {
	// retained has the names that were last applied with DeletionPolicy: Retain.
	retained map[string]bool
	// mayRetain has the labels that have ever been approved with either policy as Retain.
	mayRetain map[string]bool
	// replaced has the UpdateReplacePolicy under which the replacement of each name's resource was approved.
	replaced map[Key]string
	// released has the resources that have left the deployment with the user's consent.
	released map[Key]bool
	// adopted has those that the user has said are the deployment's.
	adopted map[Key]bool
	// letGo has the client tokens of creates that left the record before their end was seen.
	letGo map[string]string
	// addedByHand has the shared lists in which someone has put an item.
	addedByHand map[Key]Property
	// present has the resources that existed at the last look, and deleted those that a judged delete has named.
	present, deleted map[Key]bool
}

// NewJudge starts with no deployment.
func NewJudge() *Judge {
	return &Judge{
		retained: map[string]bool{}, mayRetain: map[string]bool{}, replaced: map[Key]string{},
		released: map[Key]bool{}, letGo: map[string]string{}, present: map[Key]bool{}, deleted: map[Key]bool{},
		adopted: map[Key]bool{}, addedByHand: map[Key]Property{},
	}
}

// Approve checks that a plan which ccctl is willing to run destroys only what the user asked it to.
func (j *Judge) Approve(run *Run, plans []Plan, w World) error {
	run.Approved = plans
	run.record = w.Record
	for _, p := range plans {
		if _, adopts := run.Flags.Adopt[p.Name]; adopts {
			j.adopted[p.key()] = true
		}
		if w.Account[p.key()][RolledBack] != nil || w.Account[w.KeyOf(p.Name)][RolledBack] != nil {
			continue // there is nothing to lose
		}
		var err error
		switch p.Action {
		case "delete":
			err = j.checkDelete(run, p, w)
		case "replace":
			err = j.checkReplace(run, p, w)
		case "create":
			err = checkCreate(run, p, w)
		}
		if err != nil {
			return fmt.Errorf("the plan would %s %s, %w", p.Action, p.Name, err)
		}
	}
	j.notePolicies(run, w)
	return nil
}

func (j *Judge) notePolicies(run *Run, w World) {
	for _, r := range run.Template.Resources {
		j.mayRetain[r.Label] = j.mayRetain[r.Label] || r.DeletionPolicy == Retain || r.UpdateReplacePolicy == Retain
		if !run.Flags.Teardown {
			j.retained[r.Name] = r.DeletionPolicy == Retain
		} else if r.DeletionPolicy == Delete {
			j.retained[r.Name] = false
		}
		// A policy is the name's, whatever had the name before.
		for name, e := range w.Record {
			if name == r.Name || (e.Replaced != nil && e.Replaced.Name == r.Name) {
				label := w.Account.Label(w.KeyOf(name))
				j.mayRetain[label] = j.mayRetain[label] || j.mayRetain[r.Label]
			}
		}
	}
}

func checkCreate(run *Run, p Plan, w World) error {
	e := w.Record[p.Name]
	if e != nil && e.Identifier != "" && w.Exists(p.Name) && !slices.Contains(run.Flags.Forget, p.Name) {
		return fmt.Errorf("which exists as %s", e.Identifier)
	}
	return nil
}

func (j *Judge) checkDelete(run *Run, p Plan, w World) error {
	name := p.Name
	if p.Identifier != "" {
		name = w.NameOf(p.key())
	}
	e, key := w.Record[name], w.KeyOf(name)
	if e == nil || slices.Contains(run.Flags.Forget, name) {
		return fmt.Errorf("which is not in the record")
	}
	if e.Replaced != nil {
		name = e.Replaced.Name
	}
	r := run.Template.Named(name)
	stays := r != nil && !run.Flags.Teardown
	hasSuccessor := w.Exists(name) && w.Record[name].Identifier != "" && w.Record[name].Failure == nil
	_, successorIsAdopted := run.Flags.Adopt[name]
	if e.Replaced != nil && (stays || hasSuccessor || successorIsAdopted) {
		return j.checkOldMayGo(r, key)
	}
	switch {
	case stays:
		return fmt.Errorf("which the template has")
	case !run.Flags.AllowDelete && !run.Flags.Teardown:
		return fmt.Errorf("with no --allow-delete")
	case r != nil && r.DeletionPolicy == Retain, j.retained[name] && (r == nil || r.DeletionPolicy != Delete):
		return fmt.Errorf("whose DeletionPolicy is Retain")
	}
	return nil
}

// checkOldMayGo judges the delete that ends an earlier run's replacement. successor is nil if the template lacks it.
func (j *Judge) checkOldMayGo(successor *Resource, old Key) error {
	policy, approved := j.replaced[old]
	switch {
	case !approved && old.Identifier != "":
		return fmt.Errorf("whose replacement was never approved")
	case policy == Retain, successor != nil && successor.UpdateReplacePolicy == Retain:
		return fmt.Errorf("whose UpdateReplacePolicy is Retain")
	}
	return nil
}

func (j *Judge) checkReplace(run *Run, p Plan, w World) error {
	r := run.Template.Named(p.Name)
	old := p.key()
	if old.Identifier == "" {
		old = w.KeyOf(p.Name)
	}
	forced := slices.Contains(run.Flags.Replace, p.Name)
	switch {
	case !forced && !run.Flags.AllowReplace:
		return fmt.Errorf("with no --allow-replace")
	case KindOf(p.Type).Stateful && r.UpdateReplacePolicy != Retain && !run.Flags.AllowDataLoss:
		return fmt.Errorf("with no --allow-data-loss")
	case !forced && p.Type == r.Kind.Type && !run.changesCreateOnly(r, w.Account[old], w):
		return fmt.Errorf("though no create-only value changes")
	}
	j.replaced[old] = r.UpdateReplacePolicy
	return nil
}

func (run *Run) changesCreateOnly(r *Resource, live Properties, w World) bool {
	return slices.ContainsFunc(r.given(), func(p Property) bool {
		if !p.CreateOnly && !p.Parent {
			return false
		}
		if p.Use != Link {
			return !coversJSON(live[p.Name], p.JSON(r.Values[p.Name]))
		}
		target, _ := run.planOf(r.Values[p.Name])
		isNew := target.Action == "create" || target.Action == "replace"
		return isNew || (p.CreateOnly && !coversJSON(live[p.Name], p.JSON(w.Account.handle(p, target.key()))))
	})
}

func (run *Run) planOf(name string) (Plan, bool) {
	i := slices.IndexFunc(run.Approved, func(p Plan) bool { return p.Name == name })
	if i < 0 {
		return Plan{}, false
	}
	return run.Approved[i], true
}

func topProperty(pointer string) string { return strings.Split(pointer+"/", "/")[1] }
