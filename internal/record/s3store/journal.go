package s3store

import (
	"bytes"
	"fmt"
	"io/fs"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
)

// An object cannot be appended to, so each line of a journal is an object of its own.

var manyAtOnce = batch.Order{Limit: 16}

func (s *Store) journalPrefix(id string) string { return s.key + ".journal/" + id + "/" }

func (s *Store) lineKey(id string, n int) string {
	return fmt.Sprintf("%s%09d", s.journalPrefix(id), n)
}

// RewriteLimit is high, as a call's time depends little on its size.
func (s *Store) RewriteLimit() int { return 256 << 10 }

// JournalLocation is the URL that the journal's objects start with.
func (s *Store) JournalLocation(id string) string { return s.bucket.URL(s.journalPrefix(id)) }

// LoadJournal takes a journal that lacks a line for missing.
func (s *Store) LoadJournal(id string) ([]byte, error) {
	if id == "" {
		return nil, fs.ErrNotExist
	}
	objects, err := s.bucket.List(s.ctx, s.journalPrefix(id))
	if err != nil {
		return nil, s.explain(err)
	}
	lines := make([][]byte, len(objects))
	err = batch.Each(s.ctx, len(lines), manyAtOnce, func(n int) error {
		line, err := s.bucket.Get(s.ctx, s.lineKey(id, n))
		lines[n] = line.Data
		return err
	})
	switch {
	case len(lines) == 0 || isMissing(err):
		return nil, fs.ErrNotExist
	case err != nil:
		return nil, s.explain(err)
	}
	return bytes.Join(lines, nil), nil
}

// StartJournal writes a journal's first line.
func (s *Store) StartJournal(id string, line []byte) error {
	s.journalLines = 0
	return s.AppendJournal(id, line)
}

// AppendJournal checks the lock after it writes: if that is still this run's, every later holder will see the line.
func (s *Store) AppendJournal(id string, line []byte) error {
	if s.lost != nil {
		return s.lost
	}
	_, err := s.put(s.uninterrupted(), cloud.Object{Key: s.lineKey(id, s.journalLines), Data: line})
	if err != nil {
		return s.explain(err)
	}
	s.journalLines++
	return s.checkLock()
}

// RemoveJournal only warns of a failure, since nothing reads a journal that the record does not name.
func (s *Store) RemoveJournal(id string) error {
	ctx := s.uninterrupted()
	objects, err := s.bucket.List(ctx, s.journalPrefix(id))
	if err == nil {
		err = batch.Each(ctx, len(objects), manyAtOnce, func(n int) error { return s.bucket.Delete(ctx, objects[n]) })
	}
	if err != nil {
		s.client.Events.Warnf("the objects under %s are no longer needed, and could not be deleted: %v",
			s.JournalLocation(id), err)
	}
	return nil
}
