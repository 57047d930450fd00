package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"
)

// Version is the format that this package reads and writes.
const Version = 1

const (
	suffix     = ".sandbox"
	lockName   = "sandbox.lock"
	metaTable  = "meta"
	versionKey = "version"
)

// ErrDamaged marks a state file that cannot be read.
var ErrDamaged = errors.New("the sandbox's state is damaged")

// OnDisk returns the store kept in dir, which is made on first use. Each region
// is one bbolt file, open only during a transaction, so that any number of
// processes take turns and none holds a copy of the state.
func OnDisk(dir string) Store { return &disk{dir: dir} }

type disk struct {
	dir string
	mu  sync.Mutex // goroutines queue here, not in a system call
}

func (d *disk) Update(region string, change func(Tx) error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := os.MkdirAll(d.dir, 0o700); err != nil {
		return fmt.Errorf("cannot keep the sandbox's state: %w", err)
	}
	return withLock(d.dir, func() error {
		path := filepath.Join(d.dir, region+suffix)
		if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			if err := create(path); err != nil {
				return fmt.Errorf("cannot keep the sandbox's state: %w", err)
			}
		} else if err == nil && info.Size() == 0 { // bbolt would take it for a new file
			return fmt.Errorf("%w: %s is empty", ErrDamaged, path)
		}
		return update(path, change)
	})
}

func (d *disk) Regions() []string {
	regions, _ := regionsIn(d.dir) // Update says what is wrong with the folder
	return regions
}

func regionsIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var regions []string
	for _, entry := range entries {
		if region, isState := strings.CutSuffix(entry.Name(), suffix); isState && !entry.IsDir() {
			regions = append(regions, region)
		}
	}
	return regions, err
}

// withLock waits for the folder's lock. bbolt has its own, but polls for it.
func withLock(dir string, run func() error) error {
	lock := flock.New(filepath.Join(dir, lockName))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("cannot lock the sandbox's state: %w", err)
	}
	defer lock.Close()
	return run()
}

// open does not sync: the order of bbolt's writes is enough to survive a killed process.
func open(path string) (*bolt.DB, error) {
	return bolt.Open(path, 0o600, &bolt.Options{NoSync: true, NoGrowSync: true, PageSize: 4096, Timeout: time.Second})
}

// create builds the file under another name, so that a half-made one is never seen.
func create(path string) error {
	temp := path + ".new"
	if err := os.Remove(temp); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	db, err := open(temp)
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bolt.Tx) error {
		t := diskTx{tx: tx}
		t.Put(metaTable, versionKey, []byte(strconv.Itoa(Version)))
		return t.err
	})
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

func update(path string, change func(Tx) error) (err error) {
	// bbolt maps the file, and panics or faults on pages that are cut off or overwritten.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %s: %v", ErrDamaged, path, cause)
		}
	}()
	db, err := open(path)
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("cannot open the sandbox's state: %w", err)
	} else if err != nil {
		return fmt.Errorf("%w: %s: %w", ErrDamaged, path, err)
	}
	defer db.Close()
	const writable = true
	tx, err := db.Begin(writable)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only fails after a commit
	t := &diskTx{tx: tx}
	if err := checkVersion(path, string(t.Get(metaTable, versionKey))); err != nil {
		return err
	}
	err = change(t)
	if err := errors.Join(err, t.err); err != nil || !t.changed {
		return err
	}
	return tx.Commit()
}

func checkVersion(path, text string) error {
	switch version, err := strconv.Atoi(text); {
	case err != nil || version < 1:
		return fmt.Errorf("%w: %s has no format version", ErrDamaged, path)
	case version > Version:
		return fmt.Errorf("%s is in format %d, from a newer ccctl; this one reads format %d", path, version, Version)
	}
	return nil
}

// Reset removes the state of the given regions, or of all, and names the
// regions that had any. It touches no other file in dir.
func Reset(dir string, regions ...string) (removed []string, err error) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	err = withLock(dir, func() error {
		stored, err := regionsIn(dir)
		if err != nil {
			return err
		}
		for _, region := range stored {
			if len(regions) > 0 && !slices.Contains(regions, region) {
				continue
			}
			if err := os.Remove(filepath.Join(dir, region+suffix)); err != nil {
				return err
			}
			removed = append(removed, region)
		}
		return nil
	})
	return removed, err
}

// diskTx remembers its first error, which then keeps it from being committed.
type diskTx struct {
	tx      *bolt.Tx
	changed bool
	err     error
}

func (t *diskTx) Get(table, key string) []byte {
	if b := t.tx.Bucket([]byte(table)); b != nil {
		return b.Get([]byte(key))
	}
	return nil
}

func (t *diskTx) Tables() (names []string) {
	cursor := t.tx.Cursor()
	for name, _ := cursor.First(); name != nil; name, _ = cursor.Next() {
		names = append(names, string(name))
	}
	return names
}

func (t *diskTx) Put(table, key string, value []byte) {
	t.write(table, func(b *bolt.Bucket) error { return b.Put([]byte(key), value) })
}

func (t *diskTx) Delete(table, key string) {
	t.write(table, func(b *bolt.Bucket) error { return b.Delete([]byte(key)) })
}

func (t *diskTx) write(table string, change func(*bolt.Bucket) error) {
	if t.err != nil {
		return
	}
	var b *bolt.Bucket
	b, t.err = t.tx.CreateBucketIfNotExists([]byte(table))
	if t.err == nil {
		t.changed = true
		t.err = change(b)
	}
}

func (t *diskTx) Scan(table, from string, visit func(string, []byte) bool) {
	b := t.tx.Bucket([]byte(table))
	if b == nil {
		return
	}
	cursor := b.Cursor()
	for key, value := cursor.Seek([]byte(from)); key != nil; key, value = cursor.Next() {
		if !visit(string(key), value) {
			return
		}
	}
}
