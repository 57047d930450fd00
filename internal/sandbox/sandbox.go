// Package sandbox is a local Cloud Control endpoint. It speaks the real wire
// protocol for every type, driven by the type's schema alone. It checks input
// strictly, converts nothing and shares no code with the planner, so it cannot
// hide a client's mistakes.
package sandbox

import (
	"fmt"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"ccctl/internal/document"
	"ccctl/internal/sandbox/store"
	"ccctl/internal/schema"
	"ccctl/schemas"
)

// The sandbox's one account, and what it uses unless it is told otherwise.
const (
	DefaultAccount  = "123456789012"
	DefaultRegion   = "us-east-1"
	DefaultPageSize = 100
)

// Options set up a sandbox. The zero value is a fast, faultless one in memory.
type Options struct {
	// Dir holds the state. Empty means memory only.
	Dir string
	// Schemas finds a type by name; any error means that there is no such type.
	// Nil means the embedded snapshot.
	Schemas func(name string) (*schema.Type, error)

	Delay     time.Duration // how long a create, update or delete runs
	Latency   time.Duration // added to every call
	RateLimit float64       // Cloud Control calls a second in each region; 0 is no limit
	PageSize  int           // of ListResources
	Faults    []Fault

	// Now is the clock for requests and tokens. Nil means time.Now.
	Now func() time.Time
	// Read, if set, changes what the service sees when it reads a resource: in
	// GetResource, and before it applies a patch. It gets a copy of the stored
	// properties and must not call the sandbox.
	Read func(typeName, identifier string, stored *document.Node) *document.Node
	// OnCall, if set, is told of every call as it arrives, from any goroutine.
	OnCall func(Call)
}

// Server is a sandbox. It is an http.Handler, and safe for concurrent use.
type Server struct {
	opts   Options
	store  store.Store
	faults faultSet
	types  sync.Map // of *resourceType, by name

	mu       sync.Mutex
	calls    map[string]int
	limiters map[string]*rate.Limiter
}

// New returns a sandbox. It touches no file until the first call.
func New(opts Options) *Server {
	if opts.PageSize <= 0 {
		opts.PageSize = DefaultPageSize
	}
	if opts.Schemas == nil {
		opts.Schemas = snapshotType
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	s := &Server{opts: opts, store: store.InMemory(), calls: map[string]int{}, limiters: map[string]*rate.Limiter{}}
	if opts.Dir != "" {
		s.store = store.OnDisk(opts.Dir)
	}
	s.SetFaults(opts.Faults...)
	return s
}

// Reset removes the state that the sandbox in dir holds for the given regions, or for
// every region, and returns the regions that had any.
func Reset(dir string, regions ...string) ([]string, error) { return store.Reset(dir, regions...) }

// Calls counts the calls that have arrived, refused ones included, by operation.
func (s *Server) Calls() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.calls)
}

// admit counts a call and reports whether the rate limit lets it in. The limit
// allows a burst of one second's calls.
func (s *Server) admit(c *Call) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls[c.Operation]++
	if s.opts.RateLimit <= 0 || !isCloudControl(c.Operation) {
		return true
	}
	if s.limiters[c.Region] == nil {
		s.limiters[c.Region] = rate.NewLimiter(rate.Limit(s.opts.RateLimit), max(1, int(min(s.opts.RateLimit, 1e9))))
	}
	return s.limiters[c.Region].AllowN(s.opts.Now(), 1)
}

func snapshotType(name string) (*schema.Type, error) {
	snapshot, err := schemas.Snapshot()
	if err != nil {
		return nil, err
	}
	entry, ok := snapshot.Find(name)
	if !ok {
		return nil, fmt.Errorf("unknown type %s", name)
	}
	text, err := snapshot.Read(entry)
	if err != nil {
		return nil, err
	}
	return schema.Parse(text, schema.Snapshot)
}
