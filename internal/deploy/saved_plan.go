package deploy

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/record"
)

// savedPlanVersion is the newest format of a saved plan that this build reads, and the one it writes.
const savedPlanVersion = 1

// SavedPlan is what was shown of a ChangeSet, for a later apply to be held to. It has no secret in it.
type SavedPlan struct {
	Version int
	record.Place
	// Plans is the documented JSON of diff.
	Plans *document.Node
	// Forget names what leaves the record with no write.
	Forget []string `json:",omitempty"`
	// Unshown is a slow, salted hash of what is sent and not shown: secrets, and how unknown values are made.
	Unshown record.SaltedHash
}

// Save gives the text of a ChangeSet's saved plan.
func (d *Deployment) Save(changes *ChangeSet) ([]byte, error) {
	plans, err := shownPlans(changes)
	if err != nil {
		return nil, err
	}
	unshown := record.NewSaltedHash(d.unshown(changes))
	saved := SavedPlan{savedPlanVersion, d.record.Place(), plans, changes.Forget, unshown}
	data, err := json.MarshalIndent(saved, "", "  ")
	return append(data, '\n'), err
}

func shownPlans(changes *ChangeSet) (*document.Node, error) {
	list := document.NewList()
	for _, p := range changes.Plans() {
		n, err := document.FromValue(p)
		if err != nil {
			return nil, err
		}
		list.Items = append(list.Items, n)
	}
	return list, nil
}

func (d *Deployment) unshown(changes *ChangeSet) string {
	var lines []string
	for _, op := range changes.Operations {
		sum := sha256.New()
		fmt.Fprintln(sum, op.Retain, op.Snapshot)
		if op.Plan.Action != plan.ActionNone {
			fmt.Fprintln(sum, op.Request.Canonical())
		}
		if op.Request.HasUnknown() {
			fmt.Fprintln(sum, d.desired.Definition(op.Name))
		}
		lines = append(lines, fmt.Sprintf("%s %x", op.Name, sum.Sum(nil)))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// ParseSavedPlan reads what Save wrote. name is the file's.
func ParseSavedPlan(name string, doc *document.Node) (*SavedPlan, error) {
	var saved SavedPlan
	err := json.Unmarshal([]byte(doc.JSON()), &saved)
	switch {
	case saved.Version > savedPlanVersion:
		return nil, fail.Invalidf("the plan %s was saved by a newer ccctl", name).WithHint("upgrade ccctl")
	case err != nil || saved.Version < 1 || !saved.Plans.Is(document.List) || !saved.Unshown.Valid():
		return nil, fail.Invalidf("%s is not a saved plan, or is damaged", name).
			WithHint("save one with: ccctl diff -f FILE --out PLAN")
	}
	return &saved, nil
}

// CheckSaved refuses a plan that is not the one that was saved, and says what has moved.
func (s Set) CheckSaved(saved *SavedPlan) error {
	if len(s.Members) > 1 {
		return fail.Invalidf("--plan is the plan of one file, and there are %d", len(s.Members))
	}
	d, changes := s.Members[0].Deployment, s.Changes
	plans, err := shownPlans(changes)
	if err != nil {
		return err
	}
	moved := plansMoved(saved.Plans, plans)
	if place := d.record.Place(); place != saved.Place {
		moved = []string{"it is for " + describePlace(saved.Place) + ", and this run is for " + describePlace(place)}
	}
	if !slices.Equal(changes.Forget, saved.Forget) {
		moved = append(moved, fmt.Sprintf("what leaves the record is now %v, and was %v", changes.Forget, saved.Forget))
	}
	if len(moved) == 0 && !saved.Unshown.Matches(d.unshown(changes)) {
		moved = []string{"the template or a parameter has changed in something that the plan does not show: " +
			"a secret, a policy, or a value that is not known yet"}
	}
	if len(moved) == 0 {
		return nil
	}
	return fail.Invalidf("the saved plan no longer holds, so nothing was sent\n%s", strings.Join(moved, "\n")).
		WithHint("give apply the flags that diff had; or save a new plan with diff --out, and have it reviewed")
}

func describePlace(p record.Place) string {
	return fmt.Sprintf("%s in account %s, %s, at %s",
		p.Name, cmp.Or(p.Account, "unknown"), p.Region, cmp.Or(p.Endpoint, "AWS"))
}

func plansMoved(saved, now *document.Node) []string {
	before, after := plansByName(saved), plansByName(now)
	var moved []string
	names := slices.Concat(slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
	for _, name := range diag.Distinct(names) {
		if why := planMoved(before[name], after[name]); why != "" {
			moved = append(moved, name+": "+why)
		}
	}
	return moved
}

func plansByName(plans *document.Node) map[string]*document.Node {
	byName := map[string]*document.Node{}
	for _, p := range plans.Items {
		byName[cmp.Or(p.Get("Name").Scalar(), "the resource")] = p
	}
	return byName
}

// planMoved says how one resource's plan differs from the saved one, or gives "".
func planMoved(saved, now *document.Node) string {
	heading := func(p *document.Node) string {
		if p == nil {
			return "not in the plan"
		}
		action := strings.Replace(p.Get("Action").Scalar(), string(plan.ActionNone), "no change to", 1)
		return strings.TrimSpace(action + " " + p.Get("Type").Scalar() + " " + p.Get("Identifier").Scalar())
	}
	if heading(saved) != heading(now) {
		return "was " + heading(saved) + ", and is now " + heading(now)
	}
	before, after := changesByValue(saved), changesByValue(now)
	var paths []string
	for signature, path := range before {
		if after[signature] == "" {
			paths = append(paths, path)
		}
	}
	for signature, path := range after {
		if before[signature] == "" {
			paths = append(paths, path)
		}
	}
	if len(paths) > 0 {
		slices.Sort(paths)
		return "the live or the wanted value has moved at " + strings.Join(slices.Compact(paths), ", ")
	}
	for _, key := range []string{"Notes", "MayReset", "Resent"} {
		if !document.Equal(saved.Get(key), now.Get(key)) {
			return "its " + key + " are now " + cmp.Or(now.Get(key), document.NewList()).JSON()
		}
	}
	return ""
}

// changesByValue maps a text for each change to its path. Two reads of an
// unordered list differ in order, so the text has neither order nor indexes.
func changesByValue(p *document.Node) map[string]string {
	changes := map[string]string{}
	for _, c := range p.Get("Changes").Elements() {
		path, _ := document.ParsePointer(c.Get("Path").Scalar())
		label := slices.DeleteFunc(path, document.IsInteger).String()
		changes[label+" "+unordered(c.Get("Before"))+" "+unordered(c.Get("After"))] = label
	}
	return changes
}

func unordered(n *document.Node) string {
	var parts []string
	for _, item := range n.Elements() {
		parts = append(parts, unordered(item))
	}
	for _, f := range n.Members() {
		parts = append(parts, fmt.Sprintf("%q:%s", f.Key, unordered(f.Value)))
	}
	if len(parts) == 0 {
		return n.Canonical()
	}
	slices.Sort(parts)
	return n.Kind.String() + "(" + strings.Join(parts, ",") + ")"
}
