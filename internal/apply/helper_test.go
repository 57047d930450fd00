package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/manifest"
	"ccctl/internal/record"
	"ccctl/internal/sandbox"
	"ccctl/internal/schema"
	"ccctl/internal/template"
	"ccctl/internal/testenv"
)

const region = sandbox.DefaultRegion

func TestMain(m *testing.M) { testenv.RunOffline(m) }

// thing is a type whose identifier AWS invents.
const thing = `{
  "typeName": "Test::Shop::Thing",
  "properties": {
    "Id": {"type": "string"}, "LatestVersion": {"type": "string"}, "Parent": {"type": "string"},
    "Note": {"type": "string", "maxLength": 60}, "Size": {"type": "integer"},
    "Password": {"type": "string"}, "Seed": {"type": "string"},
    "Settings": {"type": "array", "items": {"type": "object", "properties": {"Name": {"type": "string"}, "Value": {"type": "string"}}}}
  },
  "additionalProperties": false,
  "primaryIdentifier": ["/properties/Id"],
  "readOnlyProperties": ["/properties/Id", "/properties/LatestVersion"],
  "createOnlyProperties": ["/properties/Parent", "/properties/Seed"],
  "writeOnlyProperties": ["/properties/Password", "/properties/Seed"],
  "handlers": {"create": {}, "read": {}, "update": {}, "delete": {}, "list": {}}
}`

// world is a sandbox and one deployment's record.
type world struct {
	testing.TB
	server *sandbox.Server
	client *cloud.Client
	record string
	types  func(string) (*schema.Type, error)
	opts   Options
	params map[string]string

	mu     sync.Mutex
	said   []string
	writes []string
}

func newWorld(tb testing.TB, opts sandbox.Options) *world {
	tb.Helper()
	t := testenv.Schema(tb, thing, schema.Folder)
	w := &world{TB: tb, record: filepath.Join(tb.TempDir(), "record.json"), opts: Options{Concurrency: 16}}
	w.types = func(name string) (*schema.Type, error) {
		if name == t.Name {
			return t, nil
		}
		return testenv.Type(tb, name), nil
	}
	if opts.Schemas == nil {
		opts.Schemas = w.types
	}
	opts.OnCall = func(c sandbox.Call) {
		if c.ClientToken != "" {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.writes = append(w.writes, c.Operation+" "+cmp.Or(c.DesiredState, c.PatchDocument, c.Identifier))
		}
	}
	w.server = sandbox.New(opts)
	var err error
	if w.client, err = cloud.Connect(context.Background(), cloud.Options{Region: region, Transport: w.server.Transport()}); err != nil {
		tb.Fatal(err)
	}
	return w
}

func (w *world) Notef(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.said = append(w.said, fmt.Sprintf(format, args...))
}

func (w *world) Warnf(format string, args ...any) { w.Notef(format, args...) }
func (w *world) Findings(findings diag.List)      { w.Notef("%s", findings.Error()) }
func (w *world) Hide(...string)                   {}

func (w *world) desired(text string) Desired {
	w.Helper()
	doc := testenv.Doc(w, text)
	if m, _ := manifest.Read(doc, nil); m.Shape == manifest.ResourceDocument {
		t, _ := w.types(m.Resources[0].Type)
		return FromResource(m.Resources[0], t)
	}
	t, findings := template.Read(doc, func(name string, _ diag.Range) (*schema.Type, diag.List) {
		t, _ := w.types(name)
		return t, nil
	})
	bound, more := t.Bind(template.Inputs{Parameters: w.params, StackName: "test", Account: sandbox.DefaultAccount, Region: region, Partition: "aws"})
	if err := append(findings, more...).Err(); err != nil {
		w.Fatal(err)
	}
	return FromTemplate(bound)
}

// run does what the command does, and returns the actions that were planned, as in "A:create B:none".
func (w *world) run(desired Desired, prepare func(context.Context, Desired, Options) (*Deployment, error)) (string, error) {
	w.Helper()
	w.said, w.writes = nil, nil
	rec, err := record.Open(record.File(w.record))
	if err != nil {
		w.Fatal(err)
	}
	defer rec.Close()
	if err := rec.Bind(record.Place{Name: "test", Account: sandbox.DefaultAccount, Region: region}); err != nil {
		w.Fatal(err)
	}
	ctx, opts := context.Background(), w.opts
	opts.Client, opts.Record, opts.Report, opts.Type, opts.Account = w.client, rec, w, w.types, cmp.Or(opts.Account, sandbox.DefaultAccount)
	opts.Command = func(name string, args ...string) string { return name + " " + strings.Join(args, " ") }
	opts.Send = func(_ string, _ *schema.Type, write cloud.Write) (cloud.Request, error) {
		return w.client.Do(ctx, write)
	}
	d, err := prepare(ctx, desired, opts)
	if err != nil {
		return "", err
	}
	var actions []string
	for _, p := range d.Plans() {
		actions = append(actions, p.Name+":"+string(p.Action))
		for _, c := range p.Changes {
			w.Notef("%s.%s %s -> %s", p.Name, c.Label, canonical(c.Before), canonical(c.After))
		}
	}
	for _, refusal := range d.Refusals() {
		err = errors.Join(err, refusal)
	}
	if err == nil {
		saveErr := d.Run(ctx, func(_ *Step, failure error) { err = errors.Join(err, failure) })
		err = errors.Join(err, saveErr)
	}
	return strings.Join(actions, " "), err
}

// apply wants those actions, and success.
func (w *world) apply(text, want string) {
	w.Helper()
	if got, err := w.run(w.desired(text), Prepare); err != nil || got != want {
		w.Fatalf("planned %q with the error %v, want %q\n%s", got, err, want, strings.Join(w.said, "\n"))
	}
}

// fail wants an error that holds want.
func (w *world) fail(text, want string) {
	w.Helper()
	if got, err := w.run(w.desired(text), Prepare); err == nil || !strings.Contains(err.Error(), want) {
		w.Fatalf("planned %q with the error %v, want %q", got, err, want)
	}
}

func (w *world) wantSaid(text string, want bool) {
	w.Helper()
	if said := strings.Join(w.said, "\n"); strings.Contains(said, text) != want {
		w.Fatalf("%q said is %v in:\n%s", text, !want, said)
	}
}

func (w *world) wantWrites(parts ...string) {
	w.Helper()
	ok := len(w.writes) == len(parts)
	for i := 0; ok && i < len(parts); i++ {
		ok = strings.Contains(w.writes[i], parts[i])
	}
	if !ok {
		w.Fatalf("the writes were %q, want %q", w.writes, parts)
	}
}

func (w *world) things() []sandbox.Resource {
	w.Helper()
	all, err := w.server.Resources(region, "Test::Shop::Thing")
	if err != nil {
		w.Fatal(err)
	}
	return all
}

// drift changes the first thing from outside.
func (w *world) drift(key string, value *document.Node) {
	w.Helper()
	r := w.things()[0]
	r.Properties.Set(key, value)
	if err := w.server.Seed(region, r); err != nil {
		w.Fatal(err)
	}
}

func (w *world) recordText() string {
	w.Helper()
	return testenv.File(w, w.record)
}

// things writes a template of things, each given as "Name: {properties}".
func things(resources ...string) string {
	text := "Parameters: {Secret: {Type: String, NoEcho: true, Default: unset-secret}}\nResources:\n"
	for _, r := range resources {
		name, properties, _ := strings.Cut(r, ": ")
		text += fmt.Sprintf("  %s: {Type: Test::Shop::Thing, Properties: %s}\n", name, properties)
	}
	if len(resources) == 0 {
		text += "  {}"
	}
	return text
}
