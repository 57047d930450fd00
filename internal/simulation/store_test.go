package simulation

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ccctl/internal/cloud"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/record/s3store"
	"ccctl/internal/record/s3store/s3test"
	"ccctl/internal/resource"
	"ccctl/internal/sandbox"
	"ccctl/internal/simulation/model"
)

// emptyRecord has a quick hash, since a record keeps the count of rounds that it began with.
const emptyRecord = `{"Version": 2, "Name": "stack", "Region": "us-east-1", "Endpoint": "sandbox", "Resources": {},
	"Hashing": {"Method": "pbkdf2-sha256", "Iterations": 1, "Salt": "0123456789abcdef"}}`

// place is where a record is kept.
type place struct {
	name string
	// open gives a process its store.
	open func() record.JournalStore
	// breakLock is ccctl unlock. It is nil where a lock ends with its process.
	breakLock func()
}

func inFile(t *testing.T) place {
	path := filepath.Join(t.TempDir(), "stack.yaml.ccctl.json")
	check(os.WriteFile(path, []byte(emptyRecord), 0o600))
	return place{name: "a file", open: func() record.JournalStore { return record.File(path).(record.JournalStore) }}
}

// inS3 must be called outside the bubble, as its server waits on a real socket.
func inS3(t *testing.T) place {
	const key = "stack.json"
	server := s3test.New(t)
	server.Put(key, emptyRecord)
	identity := sandbox.New(sandbox.Options{})
	server.Intercept(func(w http.ResponseWriter, r *http.Request, bucket http.Handler) {
		if r.Method == http.MethodPost {
			bucket = identity
		}
		answer := httptest.NewRecorder()
		bucket.ServeHTTP(answer, r)
		for name, values := range answer.Header() {
			w.Header()[name] = values
		}
		w.Header().Set("Connection", "close") // an idle connection would keep the fake clock from moving
		w.Header()["Date"] = nil
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w)
	})
	endpoint := strings.Replace(server.URL, "localhost", "127.0.0.1", 1) // the resolver cannot be shared by bubbles
	open := func() *s3store.Store {
		ctx := context.Background()
		return must(s3store.New(ctx, "s3://"+s3test.Bucket+"/"+key, func() (*resource.Client, error) {
			client, err := cloud.Connect(ctx, cloud.Options{Endpoint: endpoint, Region: sandbox.DefaultRegion})
			return &resource.Client{Cloud: client, Events: func(event.Event) {}}, err
		}))
	}
	return place{
		name: "S3",
		open: func() record.JournalStore { return open() },
		breakLock: func() {
			store := open()
			if lock := must(store.FindLock()); lock != nil {
				check(store.Break(lock))
			}
		},
	}
}

// inMemory is for most seeds, as syncing a file takes longer than all the rest.
func inMemory(*testing.T) place {
	store := &memoryStore{document: []byte(emptyRecord)}
	return place{name: "memory", open: func() record.JournalStore { return store }}
}

type memoryStore struct {
	lock              sync.Mutex
	document, journal []byte
}

func (s *memoryStore) Location() string              { return "memory" }
func (s *memoryStore) JournalLocation(string) string { return "memory" }
func (s *memoryStore) RewriteLimit() int             { return 0 }
func (s *memoryStore) Load() ([]byte, error)         { return s.document, nil }
func (s *memoryStore) Unlock()                       { s.lock.Unlock() }

func (s *memoryStore) Lock() error {
	if !s.lock.TryLock() {
		return fail.Invalidf("the record is locked by another run")
	}
	return nil
}

func (s *memoryStore) Save(data []byte) error {
	s.document = data
	return nil
}

func (s *memoryStore) LoadJournal(string) ([]byte, error) {
	if s.journal == nil {
		return nil, fs.ErrNotExist
	}
	return s.journal, nil
}

func (s *memoryStore) StartJournal(_ string, line []byte) error {
	s.journal = slices.Clone(line)
	return nil
}

func (s *memoryStore) AppendJournal(_ string, line []byte) error {
	s.journal = append(s.journal, line...)
	return nil
}

func (s *memoryStore) RemoveJournal(string) error {
	s.journal = nil
	return nil
}

// watchedStore is one process's store. It shows the model what is saved, and does nothing once the process is dead.
type watchedStore struct {
	record.JournalStore
	process *process
}

var errDiskFull = errors.New("no space left on device")

func (s watchedStore) RewriteLimit() int { return s.process.world.rewriteLimit }

// write makes one change to the store, and if that succeeds calls note.
func (s watchedStore) write(data []byte, change func() error, note func()) error {
	p, w := s.process, s.process.world
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case p.dead:
		return errKilled
	case p.diskFull:
		return errDiskFull
	}
	if p.diesAtNextSave {
		defer p.kill()
	}
	if err := change(); err != nil {
		return err
	}
	w.judged("saving the record", model.CheckNoSecret(string(data)))
	if p.lostLock && data != nil {
		w.judged("saving the record", errors.New("the run has lost its lock"))
	}
	note()
	return nil
}

func (s watchedStore) Save(data []byte) error {
	w := s.process.world
	return s.write(data, func() error { return s.JournalStore.Save(data) }, func() { w.document = data })
}

func (s watchedStore) StartJournal(id string, line []byte) error {
	w := s.process.world
	return s.write(line, func() error { return s.JournalStore.StartJournal(id, line) }, func() { w.journal = nil })
}

func (s watchedStore) AppendJournal(id string, line []byte) error {
	w := s.process.world
	return s.write(line,
		func() error { return s.JournalStore.AppendJournal(id, line) },
		func() { w.journal = append(w.journal, line) })
}

func (s watchedStore) RemoveJournal(id string) error {
	return s.write(nil, func() error { return s.JournalStore.RemoveJournal(id) }, func() {})
}

func (s watchedStore) Unlock() {
	outlivesProcess := s.process.world.place.breakLock != nil
	if !s.process.dead || !outlivesProcess {
		s.JournalStore.Unlock()
	}
}
