package sandbox

import (
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

// FaultKind names a kind of injected failure, as --fault spells it.
type FaultKind string

// The kinds of fault. Each says which calls it applies to when a Fault names no operations.
const (
	Exception   FaultKind = "error"        // any call: refuse it with Code
	Hang        FaultKind = "hang"         // any call: never answer, and do nothing
	LostReply   FaultKind = "lost-reply"   // writes: do it, then drop the connection
	Failed      FaultKind = "failed"       // new requests: end FAILED with Code
	Pending     FaultKind = "pending"      // new requests: stay PENDING until cancelled
	Slow        FaultKind = "slow"         // new requests: run for For, not for Options.Delay
	RetryAfter  FaultKind = "retry-after"  // new requests: ask for each poll to wait For
	ReadLag     FaultKind = "read-lag"     // new creates: the first Reads reads do not find the resource
	EmptyPage   FaultKind = "empty-page"   // listings: give no items, and a token
	RepeatToken FaultKind = "repeat-token" // listings after their first page: give the caller's token back
	Shuffle     FaultKind = "shuffle"      // reads and updates: see unordered lists in another order

	// These imitate the services behind the types, from the data in package facts.
	InUse     FaultKind = "in-use"     // writes: fail on what another resource holds, or on a busy parent
	RoleLag   FaultKind = "role-lag"   // creates and updates: fail while a role that they use is new
	NameTaken FaultKind = "name-taken" // creates: fail while another resource has the name, or just had it
	Siblings  FaultKind = "siblings"   // reads and updates: see, and can remove, what other resources add to a list
	Respell   FaultKind = "respell"    // creates and updates: add defaults and rewrite values

	Realistic FaultKind = "realistic" // stands for each of realisticKinds
)

func realisticKinds() []FaultKind {
	return []FaultKind{InUse, RoleLag, NameTaken, Siblings, Respell, Shuffle, ReadLag}
}

// operations gives the operations that a kind applies to by default, and those that it can.
func (k FaultKind) operations() (defaults, possible []string) {
	writes := []string{OpCreate, OpUpdate, OpDelete}
	all := slices.Concat(cloudControlOperations(), []string{OpDescribeType, OpIdentity}, lookupOperations())
	switch k {
	case Exception, Hang:
		return all, all
	case LostReply:
		return writes, all
	case Failed, Pending, Slow, RetryAfter, InUse:
		return writes, writes
	case RoleLag, Respell:
		return []string{OpCreate, OpUpdate}, []string{OpCreate, OpUpdate}
	case NameTaken:
		return []string{OpCreate}, []string{OpCreate}
	case ReadLag:
		return []string{OpCreate}, []string{OpCreate, OpUpdate}
	case EmptyPage, RepeatToken:
		return []string{OpList}, []string{OpList, OpRequests}
	case Shuffle, Siblings:
		return []string{OpGet, OpUpdate}, []string{OpGet, OpUpdate}
	}
	return nil, nil
}

// Fault is a failure that comes at chosen calls, the same ones on every run.
// Each fault counts the calls that it matches. Of those it passes Skip, then
// hits every Every'th (each one, if 0) until it has hit Count (for ever, if 0).
type Fault struct {
	Kind FaultKind

	Operations         []string // such as OpCreate
	Type               string   // may hold *; calls about a request token have no type
	Identifier, Region string
	Skip, Every, Count int

	Code    string        // of Exception, such as AccessDenied, or of Failed, such as NotStabilized
	Message string        // in place of the usual one
	Status  int           // the HTTP status of an Exception, in place of the usual one
	Leave   bool          // a Failed request takes effect all the same
	Hook    string        // the name of a hook to blame for a Failed request
	For     time.Duration // of Slow, RetryAfter and RoleLag
	Reads   int           // of ReadLag; 1 if not set

	seen, fired int
}

// SetFaults replaces the sandbox's faults, and starts their counts again.
func (s *Server) SetFaults(faults ...Fault) {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	s.faults.all = slices.Clone(faults)
	for _, f := range faults {
		if f.Kind != Realistic {
			continue
		}
		for _, kind := range realisticKinds() { // last, so that a fault that was asked for by name wins
			f.Kind = kind
			s.faults.all = append(s.faults.all, f)
		}
	}
}

type faultSet struct {
	mu  sync.Mutex
	all []Fault
}

// find returns a copy of the first fault of a kind, whichever calls it chooses.
func (set *faultSet) find(kind FaultKind) *Fault {
	set.mu.Lock()
	defer set.mu.Unlock()
	if i := slices.IndexFunc(set.all, func(f Fault) bool { return f.Kind == kind }); i >= 0 {
		return new(set.all[i])
	}
	return nil
}

// selects reports whether a fault of this kind matches a call, without counting it.
func (set *faultSet) selects(kind FaultKind, c *Call) bool {
	set.mu.Lock()
	defer set.mu.Unlock()
	return slices.ContainsFunc(set.all, func(f Fault) bool { return f.Kind == kind && f.matches(c) })
}

// fire counts a call against the faults of one kind, and returns a copy of the first that hits it.
func (set *faultSet) fire(kind FaultKind, c *Call) *Fault {
	return set.fireIf(func(f *Fault) bool { return f.Kind == kind && f.matches(c) })
}

// fireWithin fires the Failed faults that choose a resource in a stack, but not the stack, which has its own turn.
func (set *faultSet) fireWithin(outerType string, inner *Call) *Fault {
	outer := *inner
	outer.TypeName = outerType
	return set.fireIf(func(f *Fault) bool { return f.Kind == Failed && f.matches(inner) && !f.matches(&outer) })
}

func (set *faultSet) fireIf(matches func(*Fault) bool) (hit *Fault) {
	set.mu.Lock()
	defer set.mu.Unlock()
	for i := range set.all {
		f := &set.all[i]
		if !matches(f) {
			continue
		}
		f.seen++
		due := f.seen > f.Skip && (f.seen-f.Skip)%max(f.Every, 1) == 0
		exhausted := f.Count != 0 && f.fired >= f.Count
		if due && !exhausted && hit == nil {
			f.fired++
			hit = new(*f)
		}
	}
	return hit
}

func (f *Fault) matches(c *Call) bool {
	operations := f.Operations
	if len(operations) == 0 {
		operations, _ = f.Kind.operations()
	}
	ofType, _ := path.Match(strings.ToLower(f.Type), strings.ToLower(c.TypeName)) // a bad pattern matches nothing
	return slices.Contains(operations, c.Operation) &&
		(f.Type == "" || ofType) &&
		(f.Identifier == "" || f.Identifier == c.Identifier) &&
		(f.Region == "" || f.Region == c.Region)
}
