package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/plan"
)

// Plans prints plans as the result of a command, in the chosen format, and their warnings as messages.
func (p *Printer) Plans(plans []*plan.Plan) error {
	if p.opts.Format == Markdown {
		defer p.PlanWarnings(plans)
		return p.Data(plansMarkdown(plans))
	}
	err := p.Print(plans, View{
		Human: func() error { return p.Data(PlansText(plans, p.Out, p.Width())) },
		Table: func() Table { return planTable(plans) },
	})
	p.PlanWarnings(plans)
	return err
}

// Preview shows plans on the message stream, for a command that is about to ask or to send.
func (p *Printer) Preview(plans []*plan.Plan) {
	width, _ := p.stderr.size()
	p.Message(PlansText(plans, p.Err, width))
	p.PlanWarnings(plans)
}

// PlanWarnings prints what a user should know before the plans are sent.
func (p *Printer) PlanWarnings(plans []*plan.Plan) {
	for _, one := range plans {
		var subject string
		if len(plans) > 1 {
			subject = cmp.Or(one.Name, one.Identifier) + ": "
		}
		for _, text := range planWarnings(one) {
			p.Warnf("%s%s", subject, text)
		}
	}
}

func planWarnings(p *plan.Plan) []string {
	if len(p.MayReset) == 0 {
		return p.Warnings
	}
	names := strings.Join(plan.Labels(p.MayReset), ", ")
	return append(slices.Clone(p.Warnings), "AWS may reset write-only values that this update does not supply: "+names)
}

// PlansText writes plans for people. A width of 0 means that lines may be any length.
func PlansText(plans []*plan.Plan, palette Palette, width int) string {
	w := planWriter{palette: palette, width: width}
	for i, one := range plans {
		// Only unchanged resources follow each other with no blank line.
		if i > 0 && (plans[i-1].Differs() || one.Differs()) {
			w.WriteByte('\n')
		}
		w.plan(one)
	}
	if len(plans) > 1 {
		w.WriteString("\n" + palette.Bold(planSummary(plans)) + "\n")
	}
	return w.String()
}

type planWriter struct {
	strings.Builder
	palette Palette
	width   int
}

func (w *planWriter) plan(p *plan.Plan) {
	subject := p.Type
	if p.Name != "" {
		subject = p.Name + " (" + p.Type + ")"
	}
	subject = Escape(strings.TrimSpace(subject + " " + p.Identifier))
	if p.Region != "" {
		subject += " in " + Escape(p.Region)
	}
	if p.Action == plan.ActionNone {
		w.WriteString(w.palette.Faint("= no changes") + " " + subject + "\n")
	} else {
		sign, paint := w.actionStyle(p.Action)
		w.WriteString(paint(sign+" "+string(p.Action)) + " " + w.palette.Bold(subject) + "\n")
	}
	for _, c := range shownChanges(p) {
		w.change(c)
	}
	resent := plan.Labels(p.Resent)
	notSent := plan.Labels(p.NotSent)
	unproved := plan.Labels(p.Unproved)
	notCompared := slices.DeleteFunc(plan.Labels(p.NotCompared), func(label string) bool {
		return slices.Contains(resent, label) || slices.Contains(notSent, label) || slices.Contains(unproved, label)
	})
	w.labelNote("not compared (write-only)", notCompared)
	w.labelNote("not compared (AWS returns another form, which may or may not be the same)", unproved)
	w.labelNote("not compared, but sent again (write-only)", resent)
	w.labelNote("not compared and not sent (write-only and create-only)", notSent)
	switch {
	case p.Targeted:
	case p.Action == plan.ActionReplace:
		w.labelNote("not mentioned, so not carried over to a new resource", abbreviate(plan.Labels(p.Kept)))
	default:
		w.labelNote("kept (not mentioned)", abbreviate(plan.Labels(p.Kept)))
	}
	if len(p.AddedOutside) > 0 {
		w.WriteString("  " + w.palette.Warning("added outside ccctl, and kept unless --prune is given:") + "\n")
	}
	for _, item := range p.AddedOutside {
		w.change(plan.Change{Label: item.Label, After: item.Value})
	}
	if len(p.Drift) > 0 {
		w.WriteString("  " + w.palette.Warning("changed outside ccctl since the last apply:") + "\n")
	}
	for _, c := range p.Drift {
		w.change(c)
	}
	for _, note := range p.Notes {
		w.note(note)
	}
}

// shownChanges gives a create one change for each property, although the plan splits
// those that hold an unknown value.
func shownChanges(p *plan.Plan) []plan.Change {
	if p.Action != plan.ActionCreate {
		return p.Changes
	}
	whole := document.NewObject()
	for _, c := range p.Changes {
		whole.SetAt(c.Path, c.After)
	}
	changes := make([]plan.Change, len(whole.Fields))
	for i, f := range whole.Fields {
		changes[i] = plan.Change{Label: document.Path{f.Key}.String(), After: f.Value}
	}
	return changes
}

func (w *planWriter) actionStyle(action plan.Action) (sign string, paint Paint) {
	switch action {
	case plan.ActionCreate:
		return "+", w.palette.Added
	case plan.ActionDelete:
		return "-", w.palette.Removed
	case plan.ActionReplace:
		return "!", w.palette.Error
	}
	return "~", w.palette.Changed
}

// abbreviate replaces the end of a long list with a count.
func abbreviate(labels []string) []string {
	const limit = 8
	if len(labels) <= limit+1 {
		return labels
	}
	return append(labels[:limit:limit], fmt.Sprintf("and %d more (-o json lists all)", len(labels)-limit))
}

func (w *planWriter) labelNote(title string, labels []string) {
	if len(labels) > 0 {
		w.note(title + ": " + strings.Join(labels, ", "))
	}
}

func (w *planWriter) note(text string) {
	text = "    " + Escape(text) + "\n"
	if w.width > 0 {
		text = Wrap(text, "    ", w.width)
	}
	w.WriteString(paintLines(w.palette.Faint, text))
}

func planSummary(plans []*plan.Plan) string {
	counts := plan.CountActions(plans)
	var parts []string
	for _, action := range []plan.Action{plan.ActionCreate, plan.ActionUpdate, plan.ActionReplace, plan.ActionDelete} {
		if counts[action] > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s", counts[action], action))
		}
	}
	if counts[plan.ActionNone] > 0 {
		parts = append(parts, fmt.Sprintf("%d unchanged", counts[plan.ActionNone]))
	}
	drifted := slices.DeleteFunc(slices.Clone(plans), func(p *plan.Plan) bool { return !p.ChangedOutside() })
	if len(drifted) > 0 {
		parts = append(parts, fmt.Sprintf("%d changed outside ccctl", len(drifted)))
	}
	return strings.Join(parts, ", ")
}

func planTable(plans []*plan.Plan) Table {
	t := Table{Headers: []string{"ACTION", "TYPE", "IDENTIFIER", "CHANGES"}, Whole: []int{2}}
	named := slices.ContainsFunc(plans, func(p *plan.Plan) bool { return p.Name != "" })
	if named {
		t.Headers = slices.Insert(t.Headers, 1, "NAME")
		t.Whole = []int{1, 3}
	}
	for _, p := range plans {
		labels := make([]string, len(p.Changes))
		for i, c := range p.Changes {
			labels[i] = c.Label
		}
		row := []string{string(p.Action), p.Type, p.Identifier, strings.Join(labels, ", ")}
		if named {
			row = slices.Insert(row, 1, p.Name)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
