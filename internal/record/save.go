package record

import (
	"crypto/rand"
	"fmt"
	"maps"
)

// unsaved is what has changed since the last snapshot.
type unsaved struct {
	names  []string
	header bool
}

// openJournal is a journal that is in the store.
type openJournal struct {
	store JournalStore
	// id is "" for a leftover that the record does not name.
	id string
	// broken means that an append failed, so nothing more may follow it.
	broken bool
}

// Save returns once every change made before it is in the store. Callers that
// arrive together share one write, or its failure. A small record is rewritten, and
// the changes of a large one go to a journal until Flush or Close.
func (r *Record) Save() error {
	r.mu.Lock()
	wanted := r.changes
	r.mu.Unlock()
	earlierFailure := r.failure.Load()

	r.saving.Lock()
	defer r.saving.Unlock()
	if !r.locked || r.saved >= wanted {
		return nil
	}
	if failure := r.failure.Load(); failure != earlierFailure {
		return *failure // or each waiting caller would sit through the store's retries in turn
	}
	err := r.saveChanges()
	if err != nil {
		r.failure.Store(&err)
	}
	return err
}

func (r *Record) saveChanges() error {
	store, hasJournal := r.store.(JournalStore)
	switch {
	case r.journal != nil:
		return r.continueJournal()
	case hasJournal && r.storedSize > store.RewriteLimit():
		return r.startJournal(store)
	}
	return r.saveDocument(r.snapshot())
}

// Flush is the last Save of a run, which leaves the record as one document.
func (r *Record) Flush() error {
	r.saving.Lock()
	defer r.saving.Unlock()
	if !r.locked {
		return nil
	}
	r.updateDigests()
	if r.journal != nil {
		return r.closeJournal()
	}
	if now := r.snapshot(); now.changes > r.saved {
		return r.saveDocument(now)
	}
	return nil
}

// snapshot is the record at one moment.
type snapshot struct {
	// contents is left out of a snapshot for the journal alone.
	contents contents
	changes  int
	// line has the entries that changed since the snapshot before.
	line journalLine
}

func (r *Record) snapshot() snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := r.takeUnsaved()
	now.contents = r.contents
	now.contents.Resources = maps.Clone(r.contents.Resources)
	return now
}

// entriesSnapshot takes time only for what has changed. ok is false if that is more than entries.
func (r *Record) entriesSnapshot() (now snapshot, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsaved.header {
		return snapshot{}, false
	}
	return r.takeUnsaved(), true
}

func (r *Record) takeUnsaved() snapshot {
	line := journalLine{Resources: map[string]*Entry{}}
	for _, name := range r.unsaved.names {
		line.add(name, r.contents.Resources)
	}
	r.unsaved = unsaved{}
	return snapshot{changes: r.changes, line: line}
}

func (r *Record) saveDocument(now snapshot) error {
	data, err := now.contents.encode()
	if err == nil {
		err = r.store.Save(data)
	}
	if err != nil {
		return r.cannotSave(err)
	}
	r.saved = now.changes
	r.storedSize = len(data)
	return nil
}

func (r *Record) cannotSave(err error) error {
	return fmt.Errorf("cannot save the record %s: %w", r.Location(), err)
}

// startJournal makes the journal before the record names it, so that a missing one always means a loss.
func (r *Record) startJournal(store JournalStore) error {
	id := rand.Text()
	first, _ := journalLine{Journal: id}.encode()
	if err := store.StartJournal(id, first); err != nil {
		return r.cannotSave(err)
	}
	now := r.snapshot()
	now.contents.Journal = id
	err := r.saveDocument(now)
	r.journal = &openJournal{store: store, id: id, broken: err != nil}
	return err
}

func (r *Record) continueJournal() error {
	if r.journal.broken {
		return r.closeJournal()
	}
	now, ok := r.entriesSnapshot()
	if !ok {
		return r.closeJournal()
	}
	if err := r.journal.append(now.line); err != nil {
		return r.closeJournal() // the whole record may still be saved
	}
	r.saved = now.changes
	return nil
}

// closeJournal saves the whole record, and removes the journal if there is one.
func (r *Record) closeJournal() error {
	j := r.journal
	if j == nil {
		return nil
	}
	if j.id != "" {
		now := r.snapshot()
		_ = j.append(now.line) // so that a journal that outlives the save agrees with it
		if err := r.saveDocument(now); err != nil {
			j.broken = true
			return err
		}
	}
	r.journal = nil
	if err := j.store.RemoveJournal(j.id); err != nil {
		return r.cannotSave(err)
	}
	return nil
}

func (j *openJournal) append(line journalLine) error {
	if j.broken || len(line.Resources) == 0 {
		return nil
	}
	data, err := line.encode()
	if err == nil {
		err = j.store.AppendJournal(j.id, data)
	}
	j.broken = err != nil
	return err
}
