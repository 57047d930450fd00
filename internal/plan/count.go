package plan

// CountActions says how many of the plans have each action.
func CountActions(plans []*Plan) map[Action]int {
	counts := map[Action]int{}
	for _, p := range plans {
		counts[p.Action]++
	}
	return counts
}

// Differs reports whether diff has anything to show for the plan.
func (p *Plan) Differs() bool { return p.Action != ActionNone || p.ChangedOutside() }

// ChangedOutside reports whether the plan shows someone else's changes, which it leaves as they are.
func (p *Plan) ChangedOutside() bool { return len(p.Drift)+len(p.AddedOutside) > 0 }

// WhyNotCompared says in a clause what kind of values NotCompared has.
func (p *Plan) WhyNotCompared() string {
	if len(p.Unproved) > 0 {
		return "some values cannot be compared"
	}
	return "write-only values cannot be compared"
}
