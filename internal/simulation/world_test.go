package simulation

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/dlclark/regexp2/v2"

	"ccctl/internal/simulation/model"
)

// world is one seed's account, template, record and runs.
type world struct {
	random  *rand.Rand
	service *service
	author  *model.Author
	judge   *model.Judge

	dir, fileText string
	place         place
	// rewriteLimit is the size above which the record gets a journal.
	rewriteLimit int

	mu sync.Mutex
	// processes are those of the present step, and waiting their calls at the gate.
	processes []*process
	waiting   []*call
	news      chan struct{}
	// document and journal are the record as it was last saved.
	document []byte
	journal  [][]byte

	// steps tells the story for a failure, and calls has every call for a comparison of two replays.
	steps, calls []string
	violation    error
}

// inWorld runs a story on a fake clock, and fails the test with its steps if the model objects.
func inWorld(t *testing.T, seed uint64, recordIn func(*testing.T) place, story func(*world)) *world {
	schemas()
	w := &world{
		random: rand.New(rand.NewPCG(seed, 0)), judge: model.NewJudge(),
		dir: t.TempDir(), place: recordIn(t), document: []byte(emptyRecord),
	}
	w.author = model.NewAuthor(w.random)
	w.rewriteLimit = model.Pick(w.random, []int{0, 1 << 20})
	synctest.Test(t, func(*testing.T) {
		defer regexp2.StopTimeoutClock() // its goroutine would outlive the bubble
		w.news = make(chan struct{}, 1)
		w.service = newService()
		w.logf("the record is in %s", w.place.name)
		story(w)
	})
	told := strings.Join(w.steps, "\n")
	switch {
	case w.violation != nil:
		t.Errorf("seed %d: %v\n%s\nthe template: %s\nthe record: %s", seed, w.violation, told, w.fileText, w.document)
	case *tell:
		t.Log(told)
	}
	return w
}

func (w *world) logf(format string, args ...any) {
	w.steps = append(w.steps, fmt.Sprintf(format, args...))
}

func (w *world) trace(c *call) {
	w.calls = append(w.calls, w.describe(c))
	if c.isWrite() {
		w.logf("    %.200s", w.describe(c))
	}
	if c.Operation == opApprove {
		c.process.approvedAt = c.process.calls
	}
}

// judged keeps the first violation, which ends the story.
func (w *world) judged(doing string, err error) {
	if err != nil && w.violation == nil {
		w.violation = fmt.Errorf("%s: %w", doing, err)
	}
}

func (w *world) truth() model.World {
	w.service.catchUp()
	return model.World{
		Account:  w.service.account(),
		Record:   must(model.ReadRecord(w.document, w.journal)),
		MadeBy:   w.service.madeBy,
		HalfMade: w.service.halfMade,
		LastSent: w.service.lastSent,
	}
}

// run takes a command to its end, with any rival that its trouble starts, and has the model judge the result.
func (w *world) run(c command) *process {
	w.logf("%s", c)
	w.processes = nil
	first := w.start(c)
	w.drive()

	var runs []*model.Run
	said := ""
	for _, p := range w.processes {
		runs = append(runs, p.run)
		said += p.said.String()
		w.logf("  | %s", strings.ReplaceAll(strings.TrimSpace(p.said.String()), "\n", "\n  | "))
	}
	if strings.Contains(said, "internal error") {
		w.judged("the output", errors.New("ccctl panicked"))
	}
	truth := w.truth()
	w.judged("after the run", w.judge.CheckEnd(runs, said, truth))
	for _, p := range w.processes {
		if p.succeeded() && !p.diff && p.mishap != overtaken {
			w.judged("after a run that succeeded", w.judge.CheckApplied(p.run, truth))
		}
	}
	if len(w.processes) > 1 && !first.lostLock && w.processes[1].calls > 0 {
		w.judged("the second run", errors.New("it was not locked out"))
	}
	if first.dead {
		w.logf("  the run was killed")
	}
	if first.dead && w.place.breakLock != nil {
		w.place.breakLock()
	}
	return first
}

func (c command) String() string {
	words := []string{"ccctl apply"}
	switch {
	case c.diff:
		words[0] = "ccctl diff"
	case c.Teardown:
		words[0] = "ccctl delete"
	}
	add := func(given bool, flag string) {
		if given {
			words = append(words, flag)
		}
	}
	add(c.drift, "--drift")
	add(c.savesPlan, "--out plan.json")
	add(c.reviewed != nil, "--plan plan.json")
	add(c.AllowDelete, "--allow-delete")
	add(c.AllowReplace, "--allow-replace")
	add(c.AllowDataLoss, "--allow-data-loss")
	add(len(c.Replace) > 0, fmt.Sprint("--replace ", c.Replace))
	add(len(c.Forget) > 0, fmt.Sprint("--forget ", c.Forget))
	add(len(c.Adopt) > 0, fmt.Sprint("--adopt ", c.Adopt))
	return fmt.Sprintf("%s --concurrency %d%s", strings.Join(words, " "), c.concurrency, c.trouble)
}
