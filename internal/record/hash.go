package record

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	hashMethod = "pbkdf2-sha256"
	// hashIterations is below what a password store would use, as each run hashes
	// every write-only value of the template. A record keeps the count that it began with.
	hashIterations = 100_000
	// maxIterations keeps a damaged record from hanging a run.
	maxIterations = 20_000_000
)

type hashing struct {
	Method     string
	Iterations int
	Salt       string
}

func newHashing() hashing { return hashing{hashMethod, hashIterations, rand.Text()} }

func (h hashing) valid() bool {
	return h.Method == hashMethod && h.Iterations > 0 && h.Iterations <= maxIterations && len(h.Salt) >= 16
}

func (h hashing) of(secret string) string {
	// The only errors are for a short salt or key, which valid rules out.
	key, _ := pbkdf2.Key(sha256.New, secret, []byte(h.Salt), h.Iterations, 24)
	return base64.RawURLEncoding.EncodeToString(key)
}

// SaltedHash is a slow hash with a salt of its own, for keeping outside a record.
type SaltedHash struct {
	Hashing hashing
	Hash    string
}

// NewSaltedHash hashes a secret.
func NewSaltedHash(secret string) SaltedHash {
	h := newHashing()
	return SaltedHash{h, h.of(secret)}
}

// Valid reports whether one that was read can be used.
func (s SaltedHash) Valid() bool { return s.Hashing.valid() }

// Matches reports whether it is the hash of that secret.
func (s SaltedHash) Matches(secret string) bool { return s.Hashing.of(secret) == s.Hash }

// hasher computes each hash once, and only as many at a time as there are
// processors, so that polls and writes are not starved.
type hasher struct {
	hashes sync.Map // text to func() string
	// secrets maps the same hashes back to their texts.
	secrets  sync.Map
	slots    chan struct{}
	computed atomic.Int64
}

func newHasher() *hasher { return &hasher{slots: make(chan struct{}, runtime.GOMAXPROCS(0))} }

// Hash is the record's salted, slow hash of a secret.
func (r *Record) Hash(secret string) string {
	h := r.contents.Hashing
	hash, _ := r.hasher.hashes.LoadOrStore(secret, sync.OnceValue(func() string {
		r.hasher.slots <- struct{}{}
		defer func() { <-r.hasher.slots }()
		hash := h.of(secret)
		r.hasher.secrets.Store(hash, secret)
		r.hasher.computed.Add(1)
		return hash
	}))
	return hash.(func() string)()
}

// HashesComputed counts the slow hashes that this run has had to work out.
func (r *Record) HashesComputed() int { return int(r.hasher.computed.Load()) }
