package record

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A digest is one slow hash of many secrets together with their own hashes. If it
// still matches, so does each of those. It tests a guess at all of its secrets at
// once and at the usual price, so it helps nobody who is guessing.
const (
	// digestGroups is how many digests a record has. A changed secret costs the hashes of its group.
	digestGroups = 8
	// fewHashes is the most that are quick enough to work out one by one.
	fewHashes = 2 * digestGroups
)

// secrets maps hashes to the texts that they stand for.
type secrets map[string]string

// groups sorts secrets by their hashes, which unlike names and places stay the same while the secrets do.
func (s secrets) groups() []secrets {
	groups := make([]secrets, digestGroups)
	for i := range groups {
		groups[i] = secrets{}
	}
	for hash, text := range s {
		groups[hash[0]%digestGroups][hash] = text
	}
	return slices.DeleteFunc(groups, func(group secrets) bool { return len(group) == 0 })
}

func (r *Record) digests(groups []secrets) []string {
	digests := make([]string, len(groups))
	var running sync.WaitGroup
	for i, group := range groups {
		var text strings.Builder
		text.WriteString("digest") // as no other hashed text begins
		for _, hash := range slices.Sorted(maps.Keys(group)) {
			text.WriteString(strconv.Quote(hash) + strconv.Quote(group[hash]))
		}
		running.Go(func() { digests[i] = r.Hash(text.String()) })
	}
	running.Wait()
	return digests
}

// HasDigests reports whether Recall can be of use.
func (r *Record) HasDigests() bool { return len(r.contents.Digests) > 0 }

// Recall takes a guess at the text of each of the entries' hashes. For the guesses
// that a digest proves right, Hash then answers at once.
func (r *Record) Recall(guesses map[string]string) {
	groups := secrets(guesses).groups()
	for i, digest := range r.digests(groups) {
		if !slices.Contains(r.contents.Digests, digest) {
			continue
		}
		for hash, text := range groups[i] {
			r.hasher.hashes.Store(text, func() string { return hash })
			r.hasher.secrets.Store(hash, text)
		}
	}
}

// updateDigests covers the entries' hashes whose texts this run knows.
func (r *Record) updateDigests() {
	known := secrets{}
	for _, name := range r.Names() {
		for _, hash := range r.Entry(name).Sent.Hashes {
			if text, ok := r.hasher.secrets.Load(hash); ok {
				known[hash] = text.(string)
			}
		}
	}
	var digests []string
	if len(known) > fewHashes {
		digests = r.digests(known.groups())
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(digests, r.contents.Digests) {
		r.contents.Digests = digests
		r.headerChanged()
	}
}
