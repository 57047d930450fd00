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
		return p.Data(p.plansMarkdown(plans))
	}
	err := p.Print(plans, View{
		Human: func() error { return p.Data(PlanStyle{p.Out, p.Width(), p.opts.Verbose}.Text(plans)) },
		Table: func() Table { return planTable(plans) },
	})
	p.PlanWarnings(plans)
	return err
}

// Preview shows plans on the message stream, for a command that is about to ask or to send.
func (p *Printer) Preview(plans []*plan.Plan) {
	width, _ := p.stderr.size()
	p.Message(PlanStyle{p.Err, width, p.opts.Verbose}.Text(plans))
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

type planWriter struct {
	strings.Builder
	PlanStyle
}

// heading names the action and the resource. A type or identifier that does not fit starts a new line, to stay whole.
func (w *planWriter) heading(p *plan.Plan) {
	action, paintSubject := w.Palette.Faint("= no changes"), Paint(plain)
	switch {
	case p.Action != plan.ActionNone:
		sign, paint := w.actionStyle(p.Action)
		action, paintSubject = paint(sign+" "+string(p.Action)), w.Palette.Bold
	case p.ChangedOutside():
		action, paintSubject = w.Palette.Warning("* drifted"), w.Palette.Bold
	}
	place := p.Identifier
	if p.Region != "" {
		place += " in " + p.Region
	}
	parts := []string{p.Type, place}
	if p.Name != "" {
		parts = []string{p.Name, "(" + p.Type + ")", place}
	}
	line := action
	for i, part := range parts {
		if part == "" {
			continue
		}
		part = paintSubject(Escape(strings.TrimSpace(part)))
		if i > 0 && w.Width > 0 && !w.fits(line+" "+part) {
			w.WriteString(line + "\n")
			line = " "
		}
		line += " " + part
	}
	w.WriteString(line + "\n")
}

func (w *planWriter) plan(p *plan.Plan) {
	w.heading(p)
	w.details(p)
}

func (w *planWriter) details(p *plan.Plan) {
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
	case w.Verbose:
		w.labelNote("kept (not mentioned)", abbreviate(plan.Labels(p.Kept)))
	}
	if len(p.AddedOutside) > 0 {
		w.WriteString("  " + w.Palette.Warning("added outside ccctl, and kept unless --prune is given:") + "\n")
	}
	for _, item := range p.AddedOutside {
		w.change(plan.Change{Label: item.Label, After: item.Value})
	}
	if len(p.Drift) > 0 {
		w.WriteString("  " + w.Palette.Warning("changed outside ccctl since the last apply:") + "\n")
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
		return "+", w.Palette.Added
	case plan.ActionDelete:
		return "-", w.Palette.Error
	case plan.ActionReplace:
		return "!", w.Palette.Error
	}
	return "~", w.Palette.Changed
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
	if w.Width > 0 {
		text = Wrap(text, "    ", w.Width)
	}
	w.WriteString(paintLines(w.Palette.Faint, text))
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
