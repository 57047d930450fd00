package record

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ccctl/internal/fail"
)

// Record is one deployment's record. It is safe for concurrent use.
type Record struct {
	// Found reports whether the store had it.
	Found bool

	store  Store // nil for a record that is kept nowhere
	locked bool
	hasher *hasher

	mu       sync.Mutex
	contents contents
	index    index
	// changes counts the edits of contents, and unsaved says what they touched.
	changes int
	unsaved unsaved

	saving sync.Mutex
	saved  int // how many changes are in the store
	// failure is the error of the last Save that failed.
	failure atomic.Pointer[error]
	// storedSize is the length of the document in the store.
	storedSize int
	journal    *openJournal // nil when that document is the whole record
}

// Read returns the store's record, or an empty one if there is none or store is
// nil. It takes no lock, and Save leaves the store alone.
func Read(store Store) (*Record, error) {
	r := &Record{store: store, hasher: newHasher(), contents: newContents(), index: index{}}
	if store == nil {
		return r, nil
	}
	if err := r.load(); err != nil {
		return nil, err
	}
	for name, e := range r.contents.Resources {
		r.index.add(name, e)
	}
	return r, nil
}

// Open is Read for a run that writes. It locks out any other until Close.
func Open(store Store) (*Record, error) {
	if err := store.Lock(); err != nil {
		return nil, err
	}
	r, err := Read(store)
	if err == nil {
		err = r.closeJournal() // of a killed run
	}
	if err != nil {
		store.Unlock()
		return nil, err
	}
	r.locked = true
	return r, nil
}

// Close leaves the record as one document, and gives up the lock.
func (r *Record) Close() {
	if !r.locked {
		return
	}
	r.saving.Lock()
	defer r.saving.Unlock()
	_ = r.closeJournal() // a journal that stays is still read
	r.store.Unlock()
	r.locked = false
}

// Location is "" for a record that is kept nowhere.
func (r *Record) Location() string {
	if r.store == nil {
		return ""
	}
	return r.store.Location()
}

// Account is "" for a new record, and for one whose endpoint did not tell.
func (r *Record) Account() string { return r.contents.Account }

// Bind ties the record to a place, and refuses any other once it holds a resource.
func (r *Record) Bind(p Place) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	p.Endpoint = strings.TrimRight(p.Endpoint, "/")
	recorded := r.contents.Place
	sandboxOverReal := r.Found && p.Endpoint == "sandbox" && recorded.Endpoint != p.Endpoint
	mustMatch := len(r.contents.Resources) > 0 || sandboxOverReal
	for _, part := range []struct{ name, recorded, current string }{
		{"endpoint", cmp.Or(recorded.Endpoint, "AWS"), cmp.Or(p.Endpoint, "AWS")},
		{"account", cmp.Or(recorded.Account, p.Account), p.Account},
		{"region", recorded.Region, p.Region},
		{"name", recorded.Name, p.Name},
	} {
		if mustMatch && part.recorded != part.current {
			return fail.Invalidf("the record %s belongs to the %s %s, and this run is for %s",
				r.Location(), part.name, part.recorded, part.current).
				WithHint("run with the same settings as before, " +
					"or keep another deployment apart with --name or --state")
		}
	}
	r.contents.Place = p
	return nil
}

// Names lists the recorded resources in alphabetical order.
func (r *Record) Names() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(maps.Keys(r.contents.Resources))
}

// Entry returns a resource's entry, which has no Type if there is none.
func (r *Record) Entry(name string) Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.contents.Resources[name]
}

// Put sets a resource's entry in memory. One with neither an identifier nor a pending write is removed.
func (r *Record) Put(name string, e Entry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before, exists := r.contents.Resources[name]
	keep := e.Identifier != "" || e.Pending != nil
	switch {
	case keep && !reflect.DeepEqual(e, before):
		r.contents.Resources[name] = e
	case !keep && exists:
		delete(r.contents.Resources, name)
	default:
		return
	}
	r.index.remove(name, before)
	r.index.add(name, e)
	r.changes++
	r.unsaved.names = append(r.unsaved.names, name)
}

// headerChanged makes the next Save store a change outside the entries. It needs mu.
func (r *Record) headerChanged() {
	r.changes++
	r.unsaved.header = true
}

// Remove takes a resource out of the record in memory.
func (r *Record) Remove(name string) { r.Put(name, Entry{}) }

// Rename moves an entry to a name that has none, in memory. What it is replacing stays its own.
func (r *Record) Rename(from, to string) {
	r.Put(to, r.Entry(from))
	r.Remove(from)
	for _, name := range r.Names() {
		if e := r.Entry(name); e.Replaced != nil && e.Replaced.Name == from {
			e.Replaced = &Replaced{Name: to, Retain: e.Replaced.Retain}
			r.Put(name, e)
		}
	}
}
