package simulation

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"ccctl/internal/simulation/model"
)

// randomStory takes a deployment through some troubled steps, and then has it applied and torn down in peace.
func (w *world) randomStory() {
	const steps = 6
	w.edit(3)
	if w.oneIn(2) {
		w.settle(allowingAll()) // so that the trouble goes to changes, and not to the first creates
		w.edit(2)
	}
	next := allowingAll()
	for range steps {
		if w.violation != nil {
			return
		}
		run := w.run
		next = w.vary(next)
		if !next.Teardown && w.oneIn(20) {
			run = w.review
		}
		last := run(next)
		if last.succeeded() && !last.Teardown && last.mishap != overtaken && w.oneIn(4) {
			w.checkDrift()
		}
		next = allowingAll()
		if !last.succeeded() && len(w.processes) == 1 && w.oneIn(2) {
			w.follow(last, &next)
		}
		if last.succeeded() || w.oneIn(2) {
			w.edit(1 + w.random.IntN(3))
		}
		if w.oneIn(4) {
			w.changeOutside()
		}
		if w.oneIn(4) {
			w.letTimePass()
		}
	}
	w.settle(allowingAll())
	if w.violation == nil {
		w.wantDiff(model.Key{})
	}
	if w.oneIn(2) {
		teardown := allowingAll()
		teardown.Teardown = true
		w.settle(teardown)
	}
}

func (w *world) oneIn(n int) bool { return w.random.IntN(n) == 0 }

func (w *world) edit(times int) {
	for range times {
		w.logf("%s", w.author.Edit())
	}
}

// vary gives a command random flags and trouble.
func (w *world) vary(c command) command {
	c.concurrency = model.Pick(w.random, []int{1, 2, manyAtOnce})
	c.trouble = w.randomTrouble()
	if w.oneIn(12) {
		c.Flags = model.Flags{Teardown: true}
		return c
	}
	c.AllowDelete, c.AllowReplace, c.AllowDataLoss = !w.oneIn(8), !w.oneIn(8), !w.oneIn(8)
	if resources := w.author.Template.Resources; len(resources) > 0 && w.oneIn(8) {
		c.Replace = []string{model.Pick(w.random, resources).Name}
	}
	if recorded := w.truth().Record; len(recorded) > 0 && w.oneIn(25) {
		// To forget a create in doubt is to say that it made nothing, which the user does only after looking.
		if name := model.Pick(w.random, recorded.Names()); recorded[name].Identifier != "" {
			c.forget(name)
		}
	}
	w.adoptRenamed(&c)
	return c
}

func (w *world) randomTrouble() (t trouble) {
	if w.oneIn(3) {
		t.faultEvery = model.Pick(w.random, []int{12, 30})
	}
	mishaps := slices.Concat(kills, kills, []mishap{interrupted, diskFills, overtaken, overtaken, rivalStarts})
	if w.place.name != "memory" {
		mishaps = append(mishaps, rivalStarts, lockStolen, lockStolen)
	}
	if !w.oneIn(3) {
		t.mishap = model.Pick(w.random, mishaps)
		t.atCall = 2 + w.random.IntN(1+w.random.IntN(20))
	}
	return t
}

// review saves a plan, perhaps lets something move, and applies it.
func (w *world) review(c command) *process {
	w.service.pass(5 * time.Minute)
	diff := w.run(command{Flags: c.Flags, diff: true, savesPlan: true, concurrency: c.concurrency})
	if !diff.succeeded() {
		return diff
	}
	w.judged("the saved plan", model.CheckNoSecret(string(diff.savedPlan)))
	moves := w.oneIn(2)
	if moves {
		model.Pick(w.random, []func(){w.changeOutside, func() { w.edit(1) }})()
	}
	c.reviewed = diff
	apply := w.run(c)
	if errors.Is(apply.err, errPlanMoved) && !moves && c.faultEvery == 0 {
		w.judged("apply --plan", errors.New("it refused a plan that still holds"))
	}
	return apply
}

// checkDrift follows an apply that succeeded. diff --drift must show nothing, or just what is then changed by hand.
func (w *world) checkDrift() {
	var changed model.Key
	if truth := w.truth(); len(truth.Record) > 0 && w.oneIn(3) {
		key := truth.KeyOf(model.Pick(w.random, truth.Record.Names()))
		wasReadBack := truth.Record[truth.NameOf(key)].Pending == nil // or diff warns that it cannot tell
		if wasReadBack && w.drift(key, truth.Account[key]) {
			changed = key
		}
	}
	w.wantDiff(changed)
}

func (w *world) wantDiff(changed model.Key) {
	diff := w.run(command{diff: true, drift: true, concurrency: manyAtOnce})
	w.judged("the diff after an apply", cmp.Or(diff.err, w.judge.CheckDiff(diff.plans, changed, w.truth())))
}
