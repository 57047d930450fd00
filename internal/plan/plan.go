// Package plan works out what a desired state means for a live resource. One
// pure merge gives the changes that are shown and the patch that is sent.
//
// Start at merge.go. A planner walks three states side by side: desired (the
// file), live (the read) and previous (the file as it was last sent). Its
// cursor points at a property, which holds what the schema and the data file
// say about that path. The result is the merged state, and the patch is the
// way from live to merged.
package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Action is what a plan does to its resource.
type Action string

// The actions.
const (
	ActionNone    Action = "none"
	ActionCreate  Action = "create"
	ActionUpdate  Action = "update"
	ActionReplace Action = "replace"
	ActionDelete  Action = "delete"
)

// Input is all that a plan depends on. No document in it is changed.
type Input struct {
	Type       *schema.Type
	Name       string // in a template
	Identifier string

	Live    *document.Node // nil when the resource does not exist
	Desired *document.Node // typed by the schema; it may hold nulls and Unknown nodes
	// Previous is the desired state that was last sent. What it has and Desired
	// lacks is removed. An Unknown node or the mask stands for a value not kept.
	Previous *document.Node

	// Shared is nil when Desired says which items every list has.
	Shared SharedLists

	// Region and Account are the caller's. Without them a name never equals an ARN.
	// Finding the account takes a call, so it is asked for only when it decides something.
	Region  string
	Account func() string

	Prune  bool
	Resend bool // send the write-only values even when nothing else differs
	Ignore []document.Selector
	// AssumeInPlace plans an update even where a change seems to need a replacement.
	// It is for values that are not known yet, and may well turn out as they are now.
	AssumeInPlace bool

	// Changed lists the paths in Desired whose write-only values are known to be new.
	Changed []document.Path
	// Tracked says that Previous is from a record, and that every other write-only value is as it was.
	Tracked bool
	// Accept, if set, says whether a difference is only AWS's known way to write a value.
	Accept func(Respelling) bool

	// ShowSecrets leaves write-only and marked values unmasked.
	ShowSecrets bool

	// beforeWrite is set when Live is what a write left. It is empty for a create.
	beforeWrite *document.Node
}

func (in Input) account() string {
	if in.Account == nil {
		return ""
	}
	return in.Account()
}

// Plan is what a write would do to one resource, in the form that -o json prints.
// Its exported fields are masked, so they are safe to print.
type Plan struct {
	Name       string `json:",omitempty"`
	Type       string
	Identifier string
	// Region is set by a caller that works in several.
	Region string `json:",omitempty"`
	Action Action
	// InStack means that a CloudFormation stack holds the resource. Identifier and Patch are then the stack's.
	InStack bool `json:",omitempty"`
	Changes []Change
	Patch   []Operation

	NotCompared []Place // write-only values of the desired state, and those of Unproved
	Resent      []Place // those of them that the patch carries
	Kept        []Place // live values that the desired state does not mention

	// Drift is for a caller to set: what has changed outside since the last apply, from Before to After.
	Drift []Change `json:",omitempty"`

	AddedOutside []Addition `json:",omitempty"` // kept, and a difference all the same

	NotSent  []Place  `json:",omitempty"` // write-only values that an update cannot carry
	MayReset []Place  `json:",omitempty"` // write-only properties that the update lacks
	Warnings []string `json:",omitempty"`
	Notes    []string `json:",omitempty"` // for callers to add to

	// Unproved has the readable values that may be the live ones, such as an alias beside a key's ARN.
	Unproved []Place `json:"-"`
	// Targeted is for a caller to set when the user named single values, so that Kept is no news.
	Targeted bool `json:"-"`
	// Turn is for a caller to set: a plan with a lower one runs earlier.
	Turn int `json:"-"`

	body     string   // what Body returns
	refusals []string // what Err returns
}

// Place is a path with its name for people, such as Rules[Id=logs].Status. In JSON it is a pointer.
type Place struct {
	Path  document.Path
	Label string
}

// MarshalJSON writes the pointer.
func (p Place) MarshalJSON() ([]byte, error) { return json.Marshal(p.Path.Pointer()) }

// Labels lists the names of places.
func Labels(places []Place) []string {
	labels := make([]string, len(places))
	for i, p := range places {
		labels[i] = p.Label
	}
	return labels
}

// Operation is one step of a JSON Patch.
type Operation struct {
	Op    string         `json:"op"`
	From  string         `json:"from,omitempty"`
	Path  string         `json:"path"`
	Value *document.Node `json:"value,omitempty"`
}

// Compute plans the way from in.Live to in.Desired.
func Compute(in Input) *Plan {
	if in.Live == nil {
		return Create(in)
	}
	return newPlanner(in, rootOf(in.Type)).plan()
}

// Create plans a new resource, from Input's Type, Name, Identifier, Desired and secrets.
func Create(in Input) *Plan {
	p := newPlan(in, ActionCreate)
	var add func(at document.Path, n *document.Node)
	add = func(at document.Path, n *document.Node) {
		for _, f := range n.Members() {
			path := at.Key(f.Key)
			unknown := f.Value.HasUnknown()
			if unknown && isObject(f.Value) && !in.Type.WriteOnly.Covers(path) {
				add(path, f.Value)
			} else if !isNull(f.Value) {
				change := Change{Path: path, Label: path.String(), After: f.Value, Unknown: unknown}
				p.Changes = append(p.Changes, change)
			}
		}
	}
	add(nil, in.Desired)
	p.body = in.Desired.JSON()
	return p.finalize(in)
}

// Delete plans the removal of a resource.
func Delete(t *schema.Type, identifier string) *Plan {
	return newPlan(Input{Type: t, Identifier: identifier}, ActionDelete)
}

func newPlan(in Input, action Action) *Plan {
	return &Plan{
		Name: in.Name, Type: in.Type.Name, Identifier: in.Identifier, Action: action,
		Changes: []Change{}, Patch: []Operation{}, NotCompared: []Place{}, Resent: []Place{}, Kept: []Place{},
	}
}

// finalize fixes what is sent, and then masks what is shown.
func (p *Plan) finalize(in Input) *Plan {
	if len(p.Patch) > 0 {
		p.body = patchText(p.Patch)
	}
	if size := utf8.RuneCountInString(p.body); size > document.MaxRequest {
		p.refuse(fmt.Sprintf("the request has %d characters, over the service's limit of 262,144", size))
	}
	p.Patch = slices.DeleteFunc(p.Patch, func(op Operation) bool { return op.Value.HasUnknown() })
	for i := range p.Changes {
		p.Changes[i].unmaskedAfter = p.Changes[i].After
	}
	if !in.ShowSecrets {
		p.mask(in)
	}
	return p
}

// Body is the text to send, with its secrets: the patch of an update, or the desired state of a create.
func (p *Plan) Body() string { return p.body }

// Err says why the plan must not be sent, apart from its needing a replacement.
func (p *Plan) Err() error {
	if len(p.refusals) == 0 {
		return nil
	}
	return errors.New(strings.Join(p.refusals, "\n"))
}

// ForcingLabels names the changes that cannot be made in place.
func (p *Plan) ForcingLabels() []string {
	var labels []string
	for _, c := range p.Changes {
		if c.Forces {
			labels = append(labels, c.Label)
		}
	}
	return labels
}

func (p *Plan) refuse(reason string) { p.refusals = append(p.refusals, reason) }

func (p *Plan) warn(text string) {
	if !slices.Contains(p.Warnings, text) {
		p.Warnings = append(p.Warnings, text)
	}
}
