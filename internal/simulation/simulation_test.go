package simulation

import (
	"flag"
	"fmt"
	"runtime/debug"
	"slices"
	"testing"

	"ccctl/internal/simulation/model"
	"ccctl/internal/testenv"
)

var (
	seeds = flag.Uint64("seeds", 200, "how many seeds to run")
	first = flag.Uint64("first", 1, "the first seed")
	tell  = flag.Bool("tell", false, "log the steps of seeds that pass too")
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // the heap is small, and collecting it would take a fifth of the time
	testenv.RunOffline(m)
}

func TestSeeds(t *testing.T) {
	for seed := *first; seed < *first+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { simulate(t, seed) })
	}
}

func TestASeedReplaysExactly(t *testing.T) {
	for seed := *first; seed < *first+*seeds/20; seed++ {
		if !slices.Equal(simulate(t, seed), simulate(t, seed)) {
			t.Errorf("seed %d made other calls the second time", seed)
		}
	}
}

func simulate(t *testing.T, seed uint64) (calls []string) {
	recordIn := inMemory
	switch seed % 20 {
	case 0:
		recordIn = inS3
	case 10:
		recordIn = inFile
	}
	return inWorld(t, seed, recordIn, (*world).randomStory)
}

// randomStory takes a deployment through some troubled steps, and then has it applied and torn down in peace.
func (w *world) randomStory() {
	const steps = 7
	w.edit(3)
	next := allowingAll()
	for range steps {
		if w.violation != nil {
			return
		}
		last := w.run(w.vary(next))
		next = allowingAll()
		if !last.succeeded() && len(w.processes) == 1 && w.oneIn(2) {
			w.follow(last, &next)
		}
		if last.succeeded() || w.oneIn(2) {
			w.edit(1 + w.random.IntN(2))
		}
		if w.oneIn(4) {
			w.changeOutside()
		}
		if w.oneIn(4) {
			w.letTimePass()
		}
	}
	if w.settle(false); w.violation == nil {
		w.wantEmptyDiff()
	}
	if w.oneIn(2) {
		w.settle(true)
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
	c.asks = w.oneIn(4)
	c.trouble = w.randomTrouble()
	if w.oneIn(12) {
		c.Flags = model.Flags{Teardown: true}
		return c
	}
	c.AllowDelete, c.AllowReplace, c.AllowDataLoss = !w.oneIn(8), !w.oneIn(8), !w.oneIn(8)
	if resources := w.author.Template.Resources; len(resources) > 0 && w.oneIn(8) {
		c.Replace = []string{model.Pick(w.random, resources).Name}
	}
	w.adoptRenamed(&c)
	return c
}

func (w *world) randomTrouble() (t trouble) {
	if w.oneIn(3) {
		t.faultEvery = model.Pick(w.random, []int{12, 30})
	}
	mishaps := slices.Concat(kills, kills, []mishap{interrupted, diskFills, rivalStarts})
	if w.place.name != "memory" {
		mishaps = append(mishaps, rivalStarts, lockStolen, lockStolen)
	}
	if !w.oneIn(3) {
		t.mishap = model.Pick(w.random, mishaps)
		t.atCall = 2 + w.random.IntN(1+w.random.IntN(30))
	}
	return t
}
