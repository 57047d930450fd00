package plan

import (
	"ccctl/internal/diag"
	"ccctl/internal/schema"
)

// chooseAction makes a plan that has something to send an update or a replacement.
func (p *Plan) chooseAction(t *schema.Type) {
	noHandler := t.Lacks(schema.Update)
	var conditional []string
	for i, c := range p.Changes {
		p.Changes[i].Forces = c.Forces || noHandler
		if c.Conditional {
			conditional = append(conditional, c.Label)
		}
	}
	forcing := p.ForcingLabels()
	if len(conditional) > 0 && len(forcing) == 0 {
		p.warn("the service may refuse to change " + diag.Join(conditional, "and") +
			" in place (conditionally create-only)")
	}

	p.Action = ActionUpdate
	if len(forcing) == 0 && !noHandler {
		return
	}
	if t.Origin != schema.Snapshot {
		p.Action = ActionReplace
		return
	}
	reason := diag.Join(forcing, "and") + " cannot be changed in place and needs a replacement"
	if noHandler {
		reason = t.Name + " has no update handler, so a change needs a replacement"
	}
	p.warn("the embedded schema says that " + reason + "; it may be out of date, so the service decides")
}

// assumeInPlace turns a replacement into an update that the service may refuse.
func (p *Plan) assumeInPlace() {
	p.Action = ActionUpdate
	for i, c := range p.Changes {
		p.Changes[i].Conditional = c.Conditional || c.Forces
		p.Changes[i].Forces = false
	}
}
