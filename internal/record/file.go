package record

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"ccctl/internal/fail"
)

const journalSuffix = ".journal"

// File returns the store of a record in a local file.
func File(path string) Store { return &fileStore{path: path} }

// fileStore locks with a second file. The system drops the lock when the
// process ends, so a lock file that a killed run left behind means nothing.
type fileStore struct {
	path string
	// target is path with its links followed, once it is locked.
	target string
	lock   *flock.Flock
}

func (s *fileStore) Location() string { return s.path }

func (s *fileStore) Load() ([]byte, error) { return os.ReadFile(s.path) }

func (s *fileStore) followLinks() string {
	if target, err := filepath.EvalSymlinks(s.path); err == nil {
		return target
	}
	return s.path
}

func (s *fileStore) Lock() error {
	s.target = s.followLinks()
	for {
		s.lock = flock.New(s.target + ".lock")
		locked, err := s.lock.TryLock()
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		switch {
		case err != nil:
			return fail.Invalidf("cannot keep the record at %s: %v", s.path, err).
				WithHint("name a file in a folder that you can write to with --state")
		case !locked:
			return fail.Invalidf("the record %s is locked by another run of ccctl", s.path).
				WithHint("wait for that run to end")
		case s.lockFileIsCurrent():
			return nil
		}
		s.lock.Close()
	}
}

// lockFileIsCurrent is false if the run before removed the lock file between our opening and locking it.
func (s *fileStore) lockFileIsCurrent() bool {
	held, _ := s.lock.Stat()
	if held == nil {
		return true
	}
	named, err := os.Stat(s.lock.Path())
	return err == nil && os.SameFile(held, named)
}

func (s *fileStore) Unlock() {
	if runtime.GOOS == "windows" { // where an open file cannot be removed, so the order is safe
		s.lock.Close()
		os.Remove(s.lock.Path())
		return
	}
	os.Remove(s.lock.Path())
	s.lock.Close()
}

// Save uses a fixed temporary name, so that killed runs do not pile files up.
func (s *fileStore) Save(data []byte) error {
	temporary := s.target + ".tmp"
	err := s.create(temporary, data)
	if err == nil {
		err = atomic.ReplaceFile(temporary, s.target)
	}
	if err != nil {
		os.Remove(temporary)
		return err
	}
	if folder, err := os.Open(filepath.Dir(s.target)); err == nil {
		_ = folder.Sync() // not every file system can sync a folder
		folder.Close()
	}
	return nil
}

// create writes a new file that has the record's mode.
func (s *fileStore) create(path string, data []byte) error {
	os.Remove(path)
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if old, err := os.Stat(s.target); err == nil {
		_ = f.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	return writeAndClose(f, data)
}

func writeAndClose(f *os.File, data []byte) error {
	_, err := f.Write(data)
	return errors.Join(err, f.Sync(), f.Close())
}

func (s *fileStore) RewriteLimit() int { return 32 << 10 }

func (s *fileStore) JournalLocation(string) string { return s.followLinks() + journalSuffix }

// LoadJournal ignores the ID, so that a journal is noticed even beside a record that does not name it.
func (s *fileStore) LoadJournal(id string) ([]byte, error) { return os.ReadFile(s.JournalLocation(id)) }

// StartJournal leaves it to the Save that follows to sync the folder.
func (s *fileStore) StartJournal(id string, line []byte) error {
	return s.create(s.JournalLocation(id), line)
}

func (s *fileStore) AppendJournal(_ string, line []byte) error {
	f, err := os.OpenFile(s.target+journalSuffix, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return writeAndClose(f, line)
}

func (s *fileStore) RemoveJournal(id string) error {
	err := os.Remove(s.JournalLocation(id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
