package batch

import (
	"fmt"

	"ccctl/internal/event"
)

// tally tells how far a batch has come. It is nil when there is too little to count.
type tally struct {
	events              event.Sink
	task                *event.Task
	done, failed, total int
}

func (b *Batch) startTally() *tally {
	t := &tally{events: b.Events, task: &event.Task{Action: b.Title}}
	for _, item := range b.Items {
		if !item.Uncounted {
			t.total++
		}
	}
	if b.Title == "" || t.total < 2 {
		return nil
	}
	t.events(event.Started{Task: t.task})
	t.report()
	return t
}

func (t *tally) count(item Item, err error) {
	if t == nil || item.Uncounted {
		return
	}
	if err == nil {
		t.done++
	} else {
		t.failed++
	}
	t.report()
}

func (t *tally) report() {
	text := fmt.Sprintf("%s: %d of %d done", t.task.Action, t.done, t.total)
	if t.failed > 0 {
		text += fmt.Sprintf(", %d failed", t.failed)
	}
	t.events(event.Count{Task: t.task, Text: text})
}

func (t *tally) end() {
	if t != nil {
		t.events(event.Ended{Task: t.task})
	}
}
