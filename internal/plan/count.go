package plan

// CountActions says how many of the plans have each action.
func CountActions(plans []*Plan) map[Action]int {
	counts := map[Action]int{}
	for _, p := range plans {
		counts[p.Action]++
	}
	return counts
}
