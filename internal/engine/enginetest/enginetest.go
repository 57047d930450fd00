// Package enginetest runs the engine against a sandbox, in the test's own process.
package enginetest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/deploy"
	"ccctl/internal/document"
	"ccctl/internal/engine"
	"ccctl/internal/event"
	"ccctl/internal/render"
	"ccctl/internal/resource"
	"ccctl/internal/sandbox"
	"ccctl/internal/source"
	"ccctl/internal/testenv"
)

// Region is where a World's calls go.
const Region = sandbox.DefaultRegion

// World is a sandbox, and a folder with one file and its record.
type World struct {
	testing.TB
	Server *sandbox.Server
	Cloud  *cloud.Client
	Dir    string
	// Args are the flags of the next runs.
	Args engine.Apply

	mu     sync.Mutex
	said   strings.Builder
	writes []string
}

// New makes a world that knows the Thing type and the embedded snapshot.
func New(tb testing.TB, opts sandbox.Options) *World {
	tb.Helper()
	w := &World{TB: tb, Dir: tb.TempDir()}
	w.Args.Location.File = filepath.Join(w.Dir, "stack.yaml")
	w.AddSchema("test-shop-thing.json", thingSchema)
	if opts.Schemas == nil {
		opts.Schemas = w.catalog().Load
	}
	onCall := opts.OnCall
	opts.OnCall = func(c sandbox.Call) {
		w.noteCall(c)
		if onCall != nil {
			onCall(c)
		}
	}
	w.Server = sandbox.New(opts)
	var err error
	w.Cloud, err = cloud.Connect(context.Background(), cloud.Options{Region: Region, Transport: w.Server.Transport()})
	w.Must(err)
	return w
}

// OnFakeClock runs a test in a world where waiting takes no time.
func OnFakeClock(t *testing.T, opts sandbox.Options, test func(*World)) {
	synctest.Test(t, func(t *testing.T) { test(New(t, opts)) })
}

// Must ends the test on an error.
func (w *World) Must(err error) {
	w.Helper()
	if err != nil {
		w.Fatalf("%v\n%s", err, w.Said())
	}
}

// AddSchema puts a schema where the engine looks first.
func (w *World) AddSchema(fileName, text string) {
	w.Must(os.MkdirAll(filepath.Join(w.Dir, "schemas"), 0o700))
	w.File(filepath.Join("schemas", fileName), text)
}

// File writes a file in the world's folder, and returns its path.
func (w *World) File(name, text string) string {
	path := filepath.Join(w.Dir, name)
	w.Must(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (w *World) catalog() *catalog.Catalog {
	types, err := catalog.Open(catalog.Options{
		SchemaDir: filepath.Join(w.Dir, "schemas"), Sandbox: true, Events: func(event.Event) {},
		Registry: catalog.CloudRegistry{Connect: func() (*cloud.Client, error) { return w.Cloud, nil }, Uncached: true},
	})
	w.Must(err)
	return types
}

func (w *World) noteCall(c sandbox.Call) {
	if c.ClientToken == "" {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writes = append(w.writes, c.Operation+" "+cmp.Or(c.DesiredState, c.PatchDocument, c.Identifier))
}

// Write adds to what was said.
func (w *World) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.said.Write(text)
}

// Said is all that the last command printed.
func (w *World) Said() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.said.String()
}

// Writes lists the last command's writes, each as its operation and body.
func (w *World) Writes() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.writes
}

// Command starts afresh, as a new process does. typeName is the command line's TYPE, or "".
func (w *World) Command(typeName string) (engine.Engine, *render.Printer) {
	w.mu.Lock()
	w.said.Reset()
	w.writes = nil
	w.mu.Unlock()

	const concurrency = 100
	out, err := render.New(w, w, render.Options{})
	w.Must(err)
	client := &resource.Client{Cloud: w.Cloud, Events: out.Handle, Concurrency: concurrency}
	return engine.Engine{
		Loader: source.Loader{
			Files: &source.Files{}, Types: w.catalog(), Events: out.Handle,
			TypeName: typeName, Freshness: catalog.Current, Concurrency: concurrency,
		},
		Connect: func() (*resource.Client, error) { return client, nil },
	}, out
}

// Run applies a file as the command does, and calls review, if it is not nil,
// between the plan and the run. It returns the planned actions, as in "A:create B:none".
func (w *World) Run(text string, review func(deploy.Planned)) (string, error) {
	w.File(filepath.Base(w.Args.Location.File), text)
	eng, out := w.Command("")
	actions, err := run(eng, out, w.Args, review)
	out.Report(err)
	return actions, err
}

func run(eng engine.Engine, out *render.Printer, args engine.Apply, review func(deploy.Planned)) (string, error) {
	ctx := context.Background()
	set, err := eng.PlanApply(ctx, []string{args.Location.File}, args)
	if err != nil {
		return "", err
	}
	defer set.Close()
	planned := set.Members[0]
	out.Preview(planned.Changes.Plans())
	var actions []string
	for _, p := range planned.Changes.Plans() {
		actions = append(actions, p.Name+":"+string(p.Action))
	}
	if review != nil {
		review(planned)
	}
	for _, refusal := range planned.Changes.Refusals {
		err = errors.Join(err, refusal)
	}
	if err == nil && !args.Preview {
		_, err = deploy.Join(planned).Run(ctx) // with whatever review has changed
	}
	return strings.Join(actions, " "), err
}

// Apply wants those actions, and success.
func (w *World) Apply(text, want string) {
	w.Helper()
	if got, err := w.Run(text, nil); err != nil || got != want {
		w.Fatalf("planned %q with the error %v, want %q\n%s", got, err, want, w.Said())
	}
}

// Delete is Apply for delete -f.
func (w *World) Delete(text, want string) {
	w.Helper()
	w.Args.Goal = source.Deleted
	w.Apply(text, want)
	w.Args.Goal = source.Present
}

// Fails wants an apply to fail, and to say why with that text.
func (w *World) Fails(text, want string) {
	w.Helper()
	if got, err := w.Run(text, nil); err == nil || !strings.Contains(w.Said(), want) {
		w.Fatalf("planned %q with the error %v, want %q in:\n%s", got, err, want, w.Said())
	}
}

// WantSaid wants the last command to have printed a text.
func (w *World) WantSaid(text string) {
	w.Helper()
	if !strings.Contains(w.Said(), text) {
		w.Fatalf("no %q in:\n%s", text, w.Said())
	}
}

// WantNotSaid is the opposite of WantSaid.
func (w *World) WantNotSaid(text string) {
	w.Helper()
	if strings.Contains(w.Said(), text) {
		w.Fatalf("%q is in:\n%s", text, w.Said())
	}
}

// WantWrites wants the last command to have made one write for each part, and each to hold its part.
func (w *World) WantWrites(parts ...string) {
	w.Helper()
	writes := w.Writes()
	ok := len(writes) == len(parts)
	for i := 0; ok && i < len(parts); i++ {
		ok = strings.Contains(writes[i], parts[i])
	}
	if !ok {
		w.Fatalf("the writes were %q, want %q", writes, parts)
	}
}

// Resources lists what the sandbox holds of a type.
func (w *World) Resources(typeName string) []sandbox.Resource {
	w.Helper()
	all, err := w.Server.Resources(Region, typeName)
	w.Must(err)
	return all
}

// Drift changes the first Thing from outside.
func (w *World) Drift(key string, value *document.Node) {
	w.Helper()
	r := w.Resources(Thing)[0]
	r.Properties.Set(key, value)
	w.Must(w.Server.Seed(Region, r))
}

// DeleteOutside deletes a resource as someone else might.
func (w *World) DeleteOutside(typeName, id string) {
	w.Helper()
	_, err := w.Cloud.Do(context.Background(), cloud.Write{Operation: cloud.Delete, Type: typeName, Identifier: id})
	w.Must(err)
}

// RecordText is the record as it is on disk.
func (w *World) RecordText() string {
	w.Helper()
	store, err := w.Args.Location.Store()
	w.Must(err)
	return testenv.File(w, store.Location())
}

// RewriteAnswers lets a test change the body of each answer, for what the sandbox would never say.
func (w *World) RewriteAnswers(rewrite func(answer string) string) {
	var err error
	transport := rewriter{w.Server.Transport(), rewrite}
	w.Cloud, err = cloud.Connect(context.Background(), cloud.Options{Region: Region, Transport: transport})
	w.Must(err)
}

type rewriter struct {
	next    http.RoundTripper
	rewrite func(string) string
}

func (r rewriter) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := r.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(strings.NewReader(r.rewrite(string(body))))
	return response, err
}
