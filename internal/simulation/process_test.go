package simulation

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/deploy"
	"ccctl/internal/document"
	"ccctl/internal/engine"
	"ccctl/internal/event"
	"ccctl/internal/guard"
	"ccctl/internal/record"
	"ccctl/internal/render"
	"ccctl/internal/resource"
	"ccctl/internal/sandbox"
	"ccctl/internal/simulation/model"
	"ccctl/internal/source"
)

// schemas is shared by all seeds, so that each type is parsed once.
var schemas = sync.OnceValue(func() *catalog.Catalog {
	ctx := context.Background()
	registry := must(cloud.Connect(ctx, cloud.Options{Transport: sandbox.New(sandbox.Options{}).Transport()}))
	connect := func() (*cloud.Client, error) { return registry, nil }
	types := must(catalog.Open(catalog.Options{
		Sandbox: true, Events: func(event.Event) {},
		Registry: catalog.CloudRegistry{Connect: connect, Uncached: true},
	}))
	for _, kind := range model.Kinds {
		must(types.Get(ctx, kind.Type, catalog.Current))
	}
	must(types.Get(ctx, stackType, catalog.Current))
	return types
})

var (
	errKilled    = errors.New("the process was killed")
	errRefused   = errors.New("the plan was refused")
	errPlanMoved = errors.New("--plan has stopped the run")
)

// command is what the user runs, and what befalls it.
type command struct {
	model.Flags
	// diff stops after the plan. drift and savesPlan are its --drift and --out.
	diff, drift, savesPlan bool
	// reviewed is the diff that saved the plan for --plan.
	reviewed    *process
	concurrency int
	trouble
}

// process is one run of ccctl. The world's mutex guards what changes.
type process struct {
	command
	world     *world
	run       *model.Run
	interrupt context.CancelFunc

	said      strings.Builder
	plans     []model.Plan
	savedPlan []byte
	err       error
	// calls counts those that have passed the gate, and writes those of them that write.
	calls, writes int

	// recordAtLoss is the record as it was when the run lost its lock.
	recordAtLoss model.Record

	lostLock, diskFull          bool
	diesAtNextSave, dead, ended bool
}

// start runs a command on the template as it is now.
func (w *world) start(c command) *process {
	ctx, cancel := context.WithCancel(context.Background())
	template := w.author.Template.Clone()
	p := &process{command: c, world: w, interrupt: cancel, run: &model.Run{Flags: c.Flags, Template: template}}
	path := filepath.Join(w.dir, "stack.yaml")
	if text := template.String(); text != w.fileText {
		check(os.WriteFile(path, []byte(text), 0o600))
		w.fileText = text
	}
	w.processes = append(w.processes, p)
	go func() {
		defer cancel()
		out := must(render.New(p, p, render.Options{}))
		err := guard.Run(func() error { return p.execute(ctx, p.engine(ctx, out), out, path) })
		out.Report(err)
		w.mu.Lock()
		defer w.mu.Unlock()
		p.err, p.ended = err, true
		w.wake()
	}()
	return p
}

func (p *process) engine(ctx context.Context, out *render.Printer) engine.Engine {
	api := must(cloud.Connect(ctx, cloud.Options{Region: sandbox.DefaultRegion, Transport: p, NoJitter: true}))
	client := &resource.Client{Cloud: api, Events: out.Handle, Concurrency: p.concurrency}
	return engine.Engine{
		Loader: source.Loader{
			Files: &source.Files{}, Types: schemas(), Events: out.Handle,
			Freshness: catalog.Current, Concurrency: p.concurrency,
		},
		Connect: func() (*resource.Client, error) { return client, nil },
	}
}

func (p *process) arguments(path string) (args engine.Apply) {
	args.Location = record.Location{File: path, State: "record://stack", Remote: func(string) (record.Store, error) {
		return watchedStore{p.world.place.open(), p}, nil
	}}
	args.Parameters.Values = []string{"Secret=" + p.run.Template.Secret}
	args.AllowDelete, args.AllowReplace, args.AllowDataLoss = p.AllowDelete, p.AllowReplace, p.AllowDataLoss
	args.AllowStacks = true
	args.Adopt, args.Forget, args.Replace = p.Adopt, p.Forget, p.Replace
	args.Preview, args.Drift = p.diff, p.drift
	if p.Teardown {
		args.Goal = source.Deleted
	}
	return args
}

// execute does what cmd does for apply, diff and delete -f.
func (p *process) execute(ctx context.Context, eng engine.Engine, out *render.Printer, path string) error {
	planned, err := eng.PlanApply(ctx, []string{path}, p.arguments(path))
	if err != nil {
		return err
	}
	defer planned.Close()
	out.Preview(planned.Changes.Plans())
	shown := must(json.Marshal(planned.Changes.Plans()))
	check(json.Unmarshal(shown, &p.plans))
	if p.savesPlan {
		p.savedPlan = must(planned.Members[0].Save(planned.Members[0].Changes))
	}
	if p.reviewed != nil {
		p.plans = p.reviewed.plans // which are all that the user has seen
		saved := must(deploy.ParseSavedPlan("plan.json", must(document.ParseJSON(string(p.reviewed.savedPlan)))))
		if err := planned.CheckSaved(saved); err != nil {
			return errors.Join(errPlanMoved, err)
		}
	}
	for _, refusal := range planned.Changes.Refusals {
		out.Report(refusal)
		err = errRefused
	}
	if err != nil || p.diff {
		return err
	}
	if p.mishap == overtaken {
		if err := p.pause(ctx, opAsk); err != nil {
			return err
		}
		if err := planned.CheckUnchanged(ctx); err != nil {
			return err
		}
	}
	if err := p.pause(ctx, opApprove); err != nil {
		return err
	}
	result, err := planned.Run(ctx)
	if err != nil || p.Teardown {
		return err
	}
	return out.Applied(result.Deployed)
}

func (p *process) pause(ctx context.Context, moment string) error {
	c := &call{process: p, Write: model.Write{Operation: moment}}
	_, err := p.world.wait(ctx, c) //nolint:bodyclose // a pause has no response
	return err
}

// Write takes what the process prints.
func (p *process) Write(text []byte) (int, error) {
	p.world.mu.Lock()
	defer p.world.mu.Unlock()
	if !p.dead {
		p.said.Write(text)
	}
	return len(text), nil
}

// RoundTrip holds a call at the gate.
func (p *process) RoundTrip(request *http.Request) (*http.Response, error) {
	c := &call{process: p, request: request.WithContext(context.Background())}
	c.body = must(io.ReadAll(request.Body))
	c.Operation = sandbox.OpIdentity
	if operation, ok := strings.CutPrefix(request.Header.Get("X-Amz-Target"), "CloudApiService."); ok {
		c.Operation = operation
		check(json.Unmarshal(c.body, c))
		c.TypeName = heldType(c.TypeName)
	}
	return p.world.wait(request.Context(), c)
}

// kill is kill -9. The goroutines run on to their end, but nothing that they do has any effect.
func (p *process) kill() {
	p.dead = true
	p.interrupt()
}

func (p *process) succeeded() bool { return p.err == nil && !p.dead }

// actions is the plan in short, as in "A:create B:none".
func (p *process) actions() string {
	var actions []string
	for _, plan := range p.plans {
		actions = append(actions, plan.Name+":"+plan.Action)
	}
	return strings.Join(actions, " ")
}
