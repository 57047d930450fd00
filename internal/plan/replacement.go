package plan

// AsReplacement returns the plan with the same changes, made by way of a new resource. It has nothing to send.
func (p *Plan) AsReplacement() *Plan {
	replacement := *p
	replacement.Action = ActionReplace
	replacement.Patch = []Operation{}
	replacement.Resent = []Place{}
	replacement.NotSent, replacement.MayReset = nil, nil
	replacement.body, replacement.refusals = "", nil
	if p.Action == ActionUpdate {
		replacement.Warnings = nil // which are about the patch
	}
	return &replacement
}
