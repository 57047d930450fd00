package batch

// Turns says for each of n items in which round it would start, if all took equally long and there were no limit.
func Turns(n int, order Order) []int {
	turns := make([]int, n)
	q := newQueue(n, order)
	for turn := 0; ; turn++ {
		q.breakCycle()
		round := q.ready
		if len(round) == 0 {
			return turns
		}
		q.ready = nil
		for _, i := range round {
			turns[i] = turn
			q.done(i)
		}
	}
}
