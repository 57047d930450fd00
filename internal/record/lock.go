package record

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"ccctl/internal/fail"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

// lock is the right to write one record. The system drops it when the process
// ends, so a lock file that a killed run left behind means nothing.
type lock struct {
	record string
	file   *flock.Flock
}

func acquire(path string) (*lock, error) {
	l := &lock{record: path}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		l.record = target
	}
	for {
		l.file = flock.New(l.record + ".lock")
		locked, err := l.file.TryLock()
		if err != nil {
			if cause, ok := errors.AsType[*fs.PathError](err); ok {
				err = cause.Err
			}
			return nil, fail.Invalidf("cannot keep the record at %s: %v", path, err).
				WithHint("name a file in a folder that you can write to with --state")
		}
		if !locked {
			return nil, fail.Invalidf("the record %s is locked by another run of ccctl", path).
				WithHint("wait for that run to end")
		}
		// The run before may have removed the file between our opening and locking it.
		held, _ := l.file.Stat()
		if named, _ := os.Stat(l.file.Path()); held == nil || named != nil && os.SameFile(held, named) {
			return l, nil
		}
		l.file.Close()
	}
}

func (l *lock) release() {
	if runtime.GOOS == "windows" { // where an open file cannot be removed, so the order is safe
		l.file.Close()
		os.Remove(l.file.Path())
		return
	}
	os.Remove(l.file.Path())
	l.file.Close()
}

// replace writes the record whole or not at all. The temporary name is fixed,
// so that killed runs do not pile files up.
func (l *lock) replace(data []byte) error {
	temporary := l.record + ".tmp"
	os.Remove(temporary)
	f, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if old, err := os.Stat(l.record); err == nil {
		_ = f.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = atomic.ReplaceFile(temporary, l.record)
	}
	if err != nil {
		os.Remove(temporary)
		return err
	}
	if folder, err := os.Open(filepath.Dir(l.record)); err == nil {
		_ = folder.Sync() // nor can every one sync a folder
		folder.Close()
	}
	return nil
}
