package inventory

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// newType makes a Test::Farm type from the names of its identifier's parts and
// of the keys that listing it requires.
func newType(tb testing.TB, noun, identifier, required string) *schema.Type {
	tb.Helper()
	properties := map[string]any{"Tags": map[string]any{}, "Arn": map[string]any{}}
	var pointers []string
	for _, name := range strings.Fields(identifier) {
		properties[name] = map[string]string{"type": "string"}
		pointers = append(pointers, "/properties/"+name)
	}
	text, _ := json.Marshal(map[string]any{
		"typeName": "Test::Farm::" + noun, "properties": properties, "primaryIdentifier": pointers,
		"handlers": map[string]any{"list": map[string]any{"handlerSchema": map[string]any{"required": strings.Fields(required)}}},
	})
	return testenv.Schema(tb, string(text), schema.Folder)
}

// account is an API that answers from tables, in pages of two.
type account struct {
	lists  map[string][]string // "Noun" or "Noun{model}", and the identifiers
	reads  map[string]string   // an identifier, and its properties
	errors map[string]error    // a key of either
	delay  func(id string) time.Duration

	mu                   sync.Mutex
	pages, gets          int
	inFlight, mostAtOnce int
}

func (a *account) Region() string { return "us-east-1" }

func (a *account) List(_ context.Context, typeName, model string) iter.Seq2[[]cloud.Resource, error] {
	return func(yield func([]cloud.Resource, error) bool) {
		key := strings.TrimPrefix(typeName, "Test::Farm::") + model
		for ids := range slices.Chunk(a.lists[key], 2) {
			a.count(func() { a.pages++ })
			var page []cloud.Resource
			for _, id := range ids {
				page = append(page, cloud.Resource{Type: typeName, Identifier: id, Properties: "{}"})
			}
			if !yield(page, nil) {
				return
			}
		}
		if err := a.errors[key]; err != nil {
			yield(nil, err)
		}
	}
}

func (a *account) Get(_ context.Context, typeName, id string) (cloud.Resource, error) {
	a.count(func() { a.gets++; a.inFlight++; a.mostAtOnce = max(a.mostAtOnce, a.inFlight) })
	defer a.count(func() { a.inFlight-- })
	if a.delay != nil {
		time.Sleep(a.delay(id))
	}
	properties, ok := a.reads[id]
	if !ok {
		properties = `{"Read":true}`
	}
	return cloud.Resource{Type: typeName, Identifier: id, Properties: properties}, a.errors[id]
}

func (a *account) count(change func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change()
}

// list runs q over the types and returns the identifiers.
func (a *account) list(t *testing.T, q Query, types ...*schema.Type) ([]string, Report, error) {
	t.Helper()
	for _, typ := range types {
		q.Sources = append(q.Sources, Source{API: a, Type: typ})
	}
	if q.Siblings == nil {
		q.Siblings = siblingsOf()
	}
	q.Concurrency = 4
	var ids []string
	report, err := Run(t.Context(), q, func(item Item) error {
		ids = append(ids, item.Identifier)
		return nil
	})
	return ids, report, err
}

func wantIDs(t *testing.T, got []string, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.Fields(want), got); diff != "" {
		t.Errorf("identifiers (-want +got):\n%s", diff)
	}
}

func numbered(n int) (ids []string) {
	for i := range n {
		ids = append(ids, fmt.Sprint("r", i))
	}
	return ids
}

var (
	errGone   = &cloud.Error{Kind: fail.NotFound}
	errDenied = &cloud.Error{Kind: fail.Denied, Code: "AccessDenied"}
)

func TestDetailsKeepTheOrderAndTheBound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ids := numbered(100)
		a := &account{
			lists: map[string][]string{"Plot": ids},
			delay: func(id string) time.Duration { return time.Duration(100-slices.Index(ids, id)) * time.Millisecond },
		}
		got, _, _ := a.list(t, Query{Details: true}, newType(t, "Plot", "Id", ""))
		wantIDs(t, got, strings.Join(ids, " "))
		if a.mostAtOnce != 4 {
			t.Errorf("%d reads at once, want 4", a.mostAtOnce)
		}
	})
}

func TestDetailsSkipTheDeletedAndKeepTheUnreadable(t *testing.T) {
	a := &account{lists: map[string][]string{"Plot": numbered(4)}, errors: map[string]error{"r1": errGone, "r2": errDenied}}
	got, report, _ := a.list(t, Query{Details: true}, newType(t, "Plot", "Id", ""))
	wantIDs(t, got, "r0 r2 r3")
	if o := report.Outcomes[0]; o.Failures != 1 || !errors.Is(o.Errors[0], errDenied) {
		t.Errorf("failures: %v", o.Errors)
	}
}

func TestLimitAsksForNoMoreThanItNeeds(t *testing.T) {
	plot := newType(t, "Plot", "Id", "")
	a := &account{lists: map[string][]string{"Plot": numbered(100)}, errors: map[string]error{"r1": errGone}}
	got, report, err := a.list(t, Query{Limit: 4}, plot)
	wantIDs(t, got, "r0 r1 r2 r3")
	if a.pages != 2 || !report.Limited || err != nil {
		t.Errorf("%d pages, limited %v, error %v", a.pages, report.Limited, err)
	}
	got, _, _ = a.list(t, Query{Limit: 3, Details: true}, plot)
	wantIDs(t, got, "r0 r2 r3")
	if a.gets != 4 {
		t.Errorf("%d reads, want 4", a.gets)
	}
}

func TestTagsInEveryForm(t *testing.T) {
	a := &account{lists: map[string][]string{"Plot": numbered(7)}, errors: map[string]error{"r6": errDenied}, reads: map[string]string{
		"r0": `{"Tags":[{"Key":"env","Value":"prod"}]}`,
		"r1": `{"Tags":{"env":"prod","team":"a"}}`,
		"r2": `{"Tags":[{"TagKey":"env","TagValue":"prod"}]}`,
		"r3": `{"Tags":{"Items":[{"Key":"env","Value":"prod"}]}}`,
		"r4": `{"Tags":[{"Key":"env","Value":"Prod"}]}`,
	}}
	plot := newType(t, "Plot", "Id", "")
	got, report, _ := a.list(t, Query{Tags: []Tag{{Key: "env", Values: []string{"prod"}}}}, plot)
	wantIDs(t, got, "r0 r1 r2 r3")
	if report.Outcomes[0].Failures != 1 {
		t.Error("the resource that could not be read is not reported")
	}
	got, _, _ = a.list(t, Query{Tags: []Tag{{Key: "env"}}}, plot)
	wantIDs(t, got, "r0 r1 r2 r3 r4")
	got, _, _ = a.list(t, Query{Tags: []Tag{{Key: "env", Values: []string{"prod"}}, {Key: "team", Values: []string{"a"}}}}, plot)
	wantIDs(t, got, "r1")
}

func TestAFailingTypeIsToldFromAnEmptyOne(t *testing.T) {
	a := &account{lists: map[string][]string{"Gate": {"g"}, "Pump": {"p"}}, errors: map[string]error{"Plot": errDenied}}
	types := []*schema.Type{newType(t, "Gate", "Id", ""), newType(t, "Plot", "Id", ""), newType(t, "Well", "Id", ""), newType(t, "Pump", "Id", "")}
	got, report, err := a.list(t, Query{}, types...)
	wantIDs(t, got, "g p")
	if denied, empty := report.Outcomes[1], report.Outcomes[2]; err != nil || denied.Failures != 1 || empty.Failures != 0 || !empty.Done {
		t.Errorf("error %v, denied %+v, empty %+v", err, denied, empty)
	}

	a.errors["Plot"] = &cloud.Error{Kind: fail.Denied, Code: cloud.CodeNoCredentials}
	if _, _, err = a.list(t, Query{}, types...); !cloud.IsFatal(err) {
		t.Errorf("missing credentials gave %v", err)
	}
}

func TestListingUnderParents(t *testing.T) {
	farm, barn, stall := newType(t, "Farm", "Id", ""), newType(t, "Barn", "FarmId BarnId", "FarmId"), newType(t, "Stall", "Id", "FarmId BarnId")
	a := &account{
		lists: map[string][]string{
			"Farm": {"f1", "f2", "f3"}, `Barn{"FarmId":"f1"}`: {"f1|a", "f1|b", "f1|c"}, `Barn{"FarmId":"f3"}`: {"f3|a"},
			`Stall{"FarmId":"f1","BarnId":"a"}`: {"s1", "s2", "s3"}, `Stall{"FarmId":"f3","BarnId":"a"}`: {"s3", "s4"},
		},
		errors: map[string]error{
			`Barn{"FarmId":"f2"}`: errGone, `Stall{"FarmId":"f1","BarnId":"b"}`: errGone, `Stall{"FarmId":"f1","BarnId":"c"}`: errDenied,
		},
	}
	var said string
	got, report, _ := a.list(t, Query{
		Siblings: siblingsOf(farm, barn, stall),
		Under:    func(_ Source, parent *schema.Type, n int) { said = fmt.Sprint(n, " ", parent.Name) },
	}, stall)
	wantIDs(t, got, "s1 s2 s3 s4")
	if o := report.Outcomes[0]; said != "4 Test::Farm::Barn" || o.Failures != 1 || a.gets != 0 {
		t.Errorf("listed under %q with %d reads and failures %v", said, a.gets, o.Errors)
	}

	a.errors = nil
	got, _, _ = a.list(t, Query{Siblings: siblingsOf(farm, barn), Sources: []Source{{API: a, Type: stall, Model: testenv.Doc(t, "FarmId: f3")}}})
	wantIDs(t, got, "s3 s4")
}

func TestAParentIsReadForAKeyThatItsListingLacks(t *testing.T) {
	farm, silo := newType(t, "Farm", "Id", ""), newType(t, "Silo", "Id", "FarmArn")
	a := &account{
		lists: map[string][]string{"Farm": {"f1"}, `Silo{"FarmArn":"arn:f1"}`: {"s1"}},
		reads: map[string]string{"f1": `{"Arn":"arn:f1"}`},
	}
	got, _, _ := a.list(t, Query{Siblings: siblingsOf(farm, silo)}, silo)
	wantIDs(t, got, "s1")
}

func TestKeysThatOnlyTheServiceDemands(t *testing.T) {
	farm, silo := newType(t, "Farm", "FarmId", ""), newType(t, "Silo", "Id", "")
	a := &account{
		lists: map[string][]string{"Farm": {"f1"}, `Silo{"FarmId":"f1"}`: {"s1"}},
		errors: map[string]error{"Silo": &cloud.Error{
			Kind: fail.Failed, Code: "InvalidRequest", Message: "Required property: (#: required key [FarmId] not found)",
		}},
	}
	got, _, _ := a.list(t, Query{Siblings: siblingsOf(farm, silo)}, silo)
	wantIDs(t, got, "s1")
}

func TestAReaderThatStopsEndsEverything(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // which fails if a goroutine is left behind
		a := &account{lists: map[string][]string{"Plot": numbered(1000), "Gate": numbered(1000)}}
		closed := errors.New("closed")
		q := Query{Details: true, Concurrency: 2, Sources: []Source{{API: a, Type: newType(t, "Plot", "Id", "")}, {API: a, Type: newType(t, "Gate", "Id", "")}}}
		if _, err := Run(t.Context(), q, func(Item) error { return closed }); !errors.Is(err, closed) || a.gets > 2*lookAhead+1 {
			t.Errorf("error %v after %d reads", err, a.gets)
		}
	})
}

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	a := &account{lists: map[string][]string{"Barn": numbered(50)}, delay: func(string) time.Duration { panic("boom") }}
	err := guard.Run(func() error {
		_, _, err := a.list(t, Query{Details: true}, newType(t, "Barn", "Name", ""), newType(t, "Silo", "Name", ""))
		return err
	})
	if panicked, ok := errors.AsType[*guard.Panic](err); !ok || !strings.Contains(panicked.Stack, "(*account).Get") {
		t.Errorf("got %v", err)
	}
}

// A stranded reader is a deadlock, which synctest reports as a failure.
func TestAnInterruptionNeverStrandsTheReader(t *testing.T) {
	for range 100 { // a select picks at random between room in the queue and the end
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			cancel()
			for range flatMapSlice(ctx, 4, numbered(3), func(_ context.Context, id string, emit func(string) bool) { emit(id) }) {
			}
		})
	}
}
