package simulation

import (
	"fmt"
	"io"
	"net/http"
	"time"

	"ccctl/internal/sandbox"
	"ccctl/internal/simulation/model"
)

// slowWriteTime is the longest that a write runs.
const slowWriteTime = 5 * time.Second

// mishap is something that befalls a run at one of its calls.
type mishap string

const (
	killedBefore    mishap = "killed before the call arrives"
	killedAfter     mishap = "killed before the answer arrives"
	killedAfterSave mishap = "killed after its next save"
	interrupted     mishap = "interrupted"
	diskFills       mishap = "its disk fills up"
	overtaken       mishap = "something is changed by hand while the question is open"
	rivalStarts     mishap = "another run starts"
	lockStolen      mishap = "its lock is removed, and another run starts"
)

var kills = []mishap{killedBefore, killedAfter, killedAfterSave}

// trouble is what befalls one run.
type trouble struct {
	mishap mishap
	// atCall counts from 1, which is the approval. Before that, a run has nothing to lose.
	atCall int
	// faultEvery is how many calls there are to one fault, on average, or 0 for no faults.
	faultEvery int

	approvedAt int
}

func (t trouble) String() string {
	text := ""
	if t.mishap == overtaken {
		text += "; " + string(overtaken)
	} else if t.mishap != "" {
		text += fmt.Sprintf("; at call %d, %s", t.atCall, t.mishap)
	}
	if t.faultEvery > 0 {
		text += fmt.Sprintf("; one call in %d has a fault", t.faultEvery)
	}
	return text
}

func (p *process) meets(m mishap) bool {
	return p.mishap == m && p.approvedAt > 0 && p.calls == p.approvedAt+p.atCall-1
}

func (w *world) troubleBefore(p *process) {
	switch {
	case p.meets(killedBefore):
		p.kill()
	case p.meets(interrupted):
		p.interrupt()
	case p.meets(diskFills) && p.writes > 0:
		p.diskFull = true
	case p.meets(rivalStarts):
		w.startRival(p)
	case p.meets(lockStolen) && p.writes > 0 && w.place.breakLock != nil:
		w.place.breakLock()
		p.lostLock, p.recordAtLoss = true, w.truth().Record
		w.startRival(p)
	}
}

// startRival runs the same command, as a second CI job for the same commit does.
func (w *world) startRival(p *process) {
	rival := command{concurrency: p.concurrency}
	rival.Teardown = p.Teardown
	rival.AllowDelete, rival.AllowReplace, rival.AllowDataLoss = p.AllowDelete, p.AllowReplace, p.AllowDataLoss
	w.start(rival)
}

func (p *process) troubleAfter() {
	switch {
	case p.meets(killedAfter):
		p.kill()
	case p.meets(killedAfterSave):
		p.diesAtNextSave = true
	case p.diesAtNextSave:
		p.kill() // no save came before its next call
	}
}

var (
	anyCallFaults = []sandbox.Fault{
		{Kind: sandbox.Exception, Code: "Throttling"},
		{Kind: sandbox.Exception, Code: "ServiceInternalError"},
		{Kind: sandbox.Exception, Code: "AccessDenied"},
		{Kind: sandbox.LostReply},
	}
	readFaults  = []sandbox.Fault{{Kind: sandbox.Exception, Code: "ResourceNotFound"}}
	writeFaults = []sandbox.Fault{
		{Kind: sandbox.LostReply},
		{Kind: sandbox.Slow, For: slowWriteTime},
		{Kind: sandbox.Failed, Code: "GeneralServiceException"},
		{Kind: sandbox.Failed, Code: "ServiceInternalError"},
		{Kind: sandbox.Failed, Code: "ServiceInternalError", Leave: true},
		{Kind: sandbox.Failed, Code: "NotStabilized", Leave: true},
	}
)

// serve answers a call, now and then with a fault. Writes are few, so they get more than their share.
func (w *world) serve(c *call) (*http.Response, error) {
	every, faults := c.process.faultEvery, anyCallFaults
	switch {
	case every == 0, c.Operation == sandbox.OpIdentity:
		return w.service.serve(c)
	case c.isWrite() && w.random.IntN(4) > 0:
		every, faults = max(every/8, 1), writeFaults
	case c.Operation == sandbox.OpGet && w.random.IntN(2) > 0:
		faults = readFaults
	}
	if w.random.IntN(every) > 0 {
		return w.service.serve(c)
	}
	fault := model.Pick(w.random, faults)
	w.logf("    fault: %s %s, at %s", fault.Kind, fault.Code, w.describe(c))
	if fault.Kind == sandbox.LostReply {
		_, _ = w.service.serve(c) // the simulation must still learn of the request
		return nil, io.ErrUnexpectedEOF
	}
	if fault.Kind == sandbox.Failed {
		fault.Message = "the handler could not use " + c.DesiredState + c.PatchDocument // secrets and all
	}
	return w.service.serve(c, fault)
}
