package s3store

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/user"
	"strings"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/shell"
)

// maxLockAttempts bounds the tries at a lock that is taken, and gone again by the time that it is read.
const maxLockAttempts = 5

// lockContents is the JSON of a lock object.
type lockContents struct {
	// ID tells apart the locks of one holder.
	ID string
	// Holder is USER@HOST, and Caller the ARN of the credentials, if that is known.
	Holder  string
	Process int
	Caller  string `json:",omitempty"`
	Since   time.Time
}

// Lock is a lock object that was found.
type Lock struct{ object cloud.Object }

// String says who has held the lock since when.
func (l Lock) String() string {
	var c lockContents
	if err := json.Unmarshal(l.object.Data, &c); err != nil || c.Holder == "" {
		return "an unknown holder"
	}
	holder := fmt.Sprintf("%s (process %d)", c.Holder, c.Process)
	if c.Caller != "" {
		holder = fmt.Sprintf("%s (process %d, %s)", c.Holder, c.Process, c.Caller)
	}
	oneLine := strings.Join(strings.Fields(holder), " ")
	return oneLine + " since " + c.Since.UTC().Format(time.RFC3339)
}

func (s *Store) lockKey() string { return s.key + ".lock" }

func (s *Store) unlockCommand() string {
	place := s.client.Target.Without("--role-arn", "--type-version-id")
	return append(shell.Target{"--state", s.Location()}, place...).Command("unlock")
}

func (s *Store) newLock() ([]byte, error) {
	identity, err := s.client.Cloud.Identity(s.ctx)
	if cloud.IsFatal(err) {
		return nil, err
	}
	name := "unknown"
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	host, _ := os.Hostname() // the rest still names the holder
	return json.MarshalIndent(lockContents{
		ID: rand.Text(), Holder: name + "@" + host, Process: os.Getpid(), Caller: identity.ARN,
		Since: time.Now().UTC().Truncate(time.Second),
	}, "", "  ")
}

// Lock takes the lock, which never expires. It does not wait for another holder.
func (s *Store) Lock() (err error) {
	if err := s.open(); err != nil {
		return err
	}
	s.lock, err = s.newLock()
	if err != nil {
		return err
	}
	for range maxLockAttempts {
		// A signal must not leave a lock behind that this run does not know of.
		_, err := s.put(s.uninterrupted(), cloud.Object{Key: s.lockKey(), Data: s.lock})
		conflict, taken := errors.AsType[*conflictError](err)
		switch {
		case err == nil:
			return nil
		case !taken:
			return s.cannotLock(err)
		case conflict.found.ETag != "":
			return s.lockedBy(Lock{conflict.found}.String())
		}
	}
	return s.lockedBy("one run after another")
}

func (s *Store) cannotLock(err error) error {
	kind := fail.KindOf(err)
	if cloud.CodeOf(err) == cloud.CodeNoSuchBucket {
		kind = fail.Invalid
	}
	return fail.Errorf(kind, "cannot lock the record: %w", s.explain(err))
}

func (s *Store) lockedBy(holder string) error {
	return fail.Invalidf("the record %s is locked by %s", s.Location(), holder).
		WithHint("wait for that run to end; if it was killed, remove its lock with: %s", s.unlockCommand())
}

// checkLock fails, now and from then on, if the lock is no longer this run's.
func (s *Store) checkLock() error {
	if s.lost != nil {
		return s.lost
	}
	found, err := s.bucket.Get(s.uninterrupted(), s.lockKey())
	switch {
	case isMissing(err):
		return s.lose("this run has lost its lock, which was removed")
	case err != nil:
		return s.explain(err)
	case !bytes.Equal(found.Data, s.lock):
		return s.lose("this run has lost its lock to " + Lock{found}.String())
	}
	return nil
}

func (s *Store) lose(why string) error {
	s.lost = fail.Errorf(fail.Failed, "%s", why)
	return s.lost
}

// Unlock removes the lock if it is still this run's, and warns if it cannot.
func (s *Store) Unlock() {
	_, err := s.removeLock(s.uninterrupted(), s.lock)
	if err != nil {
		s.client.Events.Warnf("the record may still be locked: %v\nremove the lock with: %s", err, s.unlockCommand())
	}
}

// removeLock leaves alone a lock with other contents. It reads first, as not every server heeds a delete's condition.
func (s *Store) removeLock(ctx context.Context, contents []byte) (otherHolder *Lock, err error) {
	found, err := s.bucket.Get(ctx, s.lockKey())
	switch {
	case isMissing(err):
		return nil, nil
	case err != nil:
		return nil, s.explain(err)
	case !bytes.Equal(found.Data, contents):
		return &Lock{found}, nil
	}
	err = s.bucket.Delete(ctx, found)
	switch {
	case cloud.CodeOf(err) == cloud.CodePreconditionFailed:
		return &Lock{}, nil
	case err != nil:
		return nil, s.explain(err)
	}
	return nil, nil
}

// FindLock returns the record's lock, or nil if it has none.
func (s *Store) FindLock() (*Lock, error) {
	if err := s.open(); err != nil {
		return nil, err
	}
	found, err := s.bucket.Get(s.ctx, s.lockKey())
	switch {
	case isMissing(err):
		return nil, nil
	case err != nil:
		return nil, s.explain(err)
	}
	return &Lock{found}, nil
}

// Break removes the lock that FindLock gave, and no later one.
func (s *Store) Break(lock *Lock) error {
	other, err := s.removeLock(s.ctx, lock.object.Data)
	if other != nil {
		return fail.Invalidf("the lock was not removed, as it has since been taken by %s", other).
			WithHint("wait for that run to end")
	}
	return err
}
