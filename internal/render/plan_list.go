package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/plan"
)

// PlanStyle says how plans are written for people.
type PlanStyle struct {
	Palette Palette
	// Width is 0 when lines may be any length.
	Width int
	// Verbose lists the resources and values that stay as they are, which are otherwise only counted.
	Verbose bool
}

// Text writes what changes, with replacements and deletes last, and then a summary.
func (s PlanStyle) Text(plans []*plan.Plan) string {
	w := planWriter{PlanStyle: s}
	if len(plans) == 1 {
		w.plan(plans[0])
		if kept := s.keptSummary(plans); kept != "" {
			w.note(kept)
		}
		return w.String()
	}
	harmless, destructive := s.shown(plans)
	w.plans(harmless)
	if len(destructive) > 0 {
		w.startParagraph()
		w.WriteString(s.Palette.Error(destructiveHeading(destructive)) + "\n")
		w.plans(destructive)
	}
	if len(plans) > 0 {
		w.startParagraph()
		w.summary(plans)
	}
	return w.String()
}

// shown picks the plans to show. Those that destroy a resource come in the order in which they will run.
func (s PlanStyle) shown(plans []*plan.Plan) (harmless, destructive []*plan.Plan) {
	for _, p := range plans {
		switch {
		case p.Action == plan.ActionReplace, p.Action == plan.ActionDelete:
			destructive = append(destructive, p)
		case s.Verbose, p.Differs(), len(p.Notes)+len(p.NotCompared)+len(p.Warnings) > 0:
			harmless = append(harmless, p)
		}
	}
	slices.SortStableFunc(destructive, func(a, b *plan.Plan) int { return cmp.Compare(a.Turn, b.Turn) })
	return harmless, destructive
}

func destructiveHeading(plans []*plan.Plan) string {
	counts := plan.CountActions(plans)
	heading := "To be replaced or deleted"
	if counts[plan.ActionReplace] == 0 {
		heading = "To be deleted"
	} else if counts[plan.ActionDelete] == 0 {
		heading = "To be replaced"
	}
	if len(plans) > 1 {
		return heading + ", in this order:"
	}
	return heading + ":"
}

// plans writes a blank line around each plan that has more than its heading.
func (w *planWriter) plans(plans []*plan.Plan) {
	wasLong := false
	for i, p := range plans {
		details := planWriter{PlanStyle: w.PlanStyle}
		details.details(p)
		isLong := details.Len() > 0
		if i > 0 && (wasLong || isLong) {
			w.WriteByte('\n')
		}
		w.heading(p)
		w.WriteString(details.String())
		wasLong = isLong
	}
}

func (w *planWriter) startParagraph() {
	if w.Len() > 0 {
		w.WriteByte('\n')
	}
}

func (w *planWriter) summary(plans []*plan.Plan) {
	text := w.Palette.Bold(planSummary(plans))
	kept := w.keptSummary(plans)
	if kept != "" {
		text += "\n" + w.Palette.Faint(kept)
	}
	w.WriteString(text + "\n")
}

// keptSummary counts the live values that the files do not mention, where they are not listed.
func (s PlanStyle) keptSummary(plans []*plan.Plan) string {
	kept := 0
	for _, p := range plans {
		if !p.Targeted && p.Action != plan.ActionReplace {
			kept += len(p.Kept)
		}
	}
	if kept == 0 || s.Verbose {
		return ""
	}
	return diag.Count(kept, "value") + " kept (not mentioned); see --verbose"
}

func planSummary(plans []*plan.Plan) string {
	counts := plan.CountActions(plans)
	var parts []string
	for _, action := range []plan.Action{plan.ActionCreate, plan.ActionUpdate, plan.ActionReplace, plan.ActionDelete} {
		if counts[action] > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s", counts[action], action))
		}
	}
	unchanged := count(plans, func(p *plan.Plan) bool { return !p.Differs() })
	if unchanged > 0 {
		parts = append(parts, fmt.Sprintf("%d unchanged", unchanged))
	}
	if drifted := count(plans, (*plan.Plan).ChangedOutside); drifted > 0 {
		parts = append(parts, fmt.Sprintf("%d changed outside ccctl", drifted))
	}
	if unchanged == len(plans) {
		return "no changes: " + parts[0]
	}
	return strings.Join(parts, ", ")
}

func count(plans []*plan.Plan, matches func(*plan.Plan) bool) int {
	n := 0
	for _, p := range plans {
		if matches(p) {
			n++
		}
	}
	return n
}
