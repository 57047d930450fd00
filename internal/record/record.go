package record

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"ccctl/internal/fail"
)

// Record is one deployment's record. It is safe for concurrent use.
type Record struct {
	// Path is "" for a record that is kept nowhere.
	Path string
	// Found reports whether the file was there.
	Found bool

	lock   *lock // nil unless the record may be written
	hasher *hasher

	mu       sync.Mutex
	contents contents
	changes  int

	saving sync.Mutex
	saved  int // how many changes are on disk
}

const (
	suffix        = ".ccctl.json"
	sandboxSuffix = ".ccctl-sandbox.json"
)

// FileName is the record beside a template. name is "" for the default deployment.
func FileName(template, name string, sandbox bool) string {
	if name != "" {
		template += "." + name
	}
	if sandbox {
		return template + sandboxSuffix
	}
	return template + suffix
}

// IsFileName reports whether FileName could have given path.
func IsFileName(path string) bool {
	return strings.HasSuffix(path, suffix) || strings.HasSuffix(path, sandboxSuffix)
}

// New returns an empty record that is kept nowhere.
func New() *Record {
	return &Record{hasher: newHasher(), contents: contents{header{Version: Version, Hashing: newHashing()}, map[string]Entry{}}}
}

// Read returns the record at path, or an empty one if there is none. It takes
// no lock, and Save leaves the file alone.
func Read(path string) (*Record, error) {
	r := New()
	r.Path = path
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err != nil {
		return nil, fail.Invalidf("cannot read the record: %v", err)
	}
	r.contents, err = decode(data)
	switch {
	case errors.Is(err, errNewer):
		return nil, fail.Invalidf("the record %s %v", path, err).WithHint("upgrade ccctl")
	case err != nil:
		return nil, fail.Invalidf("the record %s is damaged: %v", path, err).
			WithHint("restore it from a copy, or move it away and take its resources over with --adopt NAME=ID")
	}
	r.Found = true
	return r, nil
}

// Open is Read for a run that writes. It locks out any other until Close.
func Open(path string) (*Record, error) {
	l, err := acquire(path)
	if err != nil {
		return nil, err
	}
	r, err := Read(path)
	if err != nil {
		l.release()
		return nil, err
	}
	r.lock = l
	return r, nil
}

// Close gives up the lock. It saves nothing.
func (r *Record) Close() {
	if r.lock != nil {
		r.lock.release()
	}
}

// Name is the name of the deployment, or "" for a new record.
func (r *Record) Name() string { return r.contents.Name }

// Account is "" for a new record, and for one whose endpoint did not tell.
func (r *Record) Account() string { return r.contents.Account }

// Bind ties the record to a place, and refuses any other once it holds a resource.
func (r *Record) Bind(p Place) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	p.Endpoint = strings.TrimRight(p.Endpoint, "/")
	was := r.contents.Place
	for _, part := range [][3]string{
		{"endpoint", cmp.Or(was.Endpoint, "AWS"), cmp.Or(p.Endpoint, "AWS")},
		{"account", cmp.Or(was.Account, p.Account), p.Account},
		{"region", was.Region, p.Region},
		{"name", was.Name, p.Name},
	} {
		sandboxOverReal := part[0] == "endpoint" && r.Found && p.Endpoint == "sandbox"
		if part[1] != part[2] && (len(r.contents.Resources) > 0 || sandboxOverReal) {
			return fail.Invalidf("the record %s belongs to the %s %s, and this run is for %s", r.Path, part[0], part[1], part[2]).
				WithHint("run with the same settings as before, or keep another deployment apart with --name or --state")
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

// Change edits a resource's entry in memory. One that is left with neither an
// identifier nor a pending write is removed. edit must not call the record.
func (r *Record) Change(name string, edit func(*Entry)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before, had := r.contents.Resources[name]
	e := before
	edit(&e)
	switch keep := e.Identifier != "" || e.Pending != nil; {
	case keep && !reflect.DeepEqual(e, before):
		r.contents.Resources[name] = e
		r.changes++
	case !keep && had:
		delete(r.contents.Resources, name)
		r.changes++
	}
}

// Save returns once every change made before it is on disk. Callers that
// arrive together share one write.
func (r *Record) Save() error {
	r.mu.Lock()
	wanted := r.changes
	r.mu.Unlock()

	r.saving.Lock()
	defer r.saving.Unlock()
	if r.lock == nil || r.saved >= wanted {
		return nil
	}
	r.mu.Lock()
	snapshot, changes := contents{r.contents.header, maps.Clone(r.contents.Resources)}, r.changes
	r.mu.Unlock()

	data, err := json.MarshalIndent(snapshot, "", "  ")
	if err == nil {
		err = r.lock.replace(append(data, '\n'))
	}
	if err != nil {
		return fmt.Errorf("cannot save the record %s: %w", r.Path, err)
	}
	r.saved = changes
	return nil
}
