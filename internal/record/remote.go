package record

import (
	"os"
	"regexp"
	"sync"

	"ccctl/internal/fail"
)

// Remote returns the store at a URL, and makes no call.
type Remote func(url string) (Store, error)

var urlScheme = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+://|^[Ss]3:`)
})

// IsURL tells the address of a remote record from a path.
func IsURL(pathOrURL string) bool { return urlScheme().MatchString(pathOrURL) }

// storeAt returns the store at a path or a URL. remote may be nil where only files are to be used.
func storeAt(pathOrURL string, remote Remote) (Store, error) {
	switch {
	case !IsURL(pathOrURL):
		return localStore(pathOrURL)
	case remote == nil:
		return nil, fail.Invalidf("the record must be a file here, and %s is a URL", pathOrURL)
	}
	return remote(pathOrURL)
}

// ReadAt reads the record at a path or a URL, with no lock. If there is none, the error has the kind NotFound.
func ReadAt(pathOrURL string, remote Remote) (*Record, error) {
	store, err := storeAt(pathOrURL, remote)
	if err != nil {
		return nil, err
	}
	r, err := Read(store)
	if err == nil && !r.Found {
		return nil, fail.Errorf(fail.NotFound, "no record found at %s", pathOrURL)
	}
	return r, err
}

// SameAs reports whether two records were read from one place, however its path was spelt.
func (r *Record) SameAs(other *Record) bool {
	if r.Location() == other.Location() {
		return true
	}
	one, _ := os.Stat(r.Location())
	two, _ := os.Stat(other.Location())
	return os.SameFile(one, two) // false if either is no file
}

// Rescue keeps a local copy of a remote record that could not be saved after a
// write. It returns saveErr, with where the copy is and how to go on.
func (r *Record) Rescue(saveErr error) error {
	store, ok := r.store.(RemoteStore)
	if !ok {
		return saveErr
	}
	r.mu.Lock()
	data, err := r.contents.encode()
	r.mu.Unlock()
	if err != nil {
		return saveErr
	}
	return store.Rescue(data, saveErr)
}
