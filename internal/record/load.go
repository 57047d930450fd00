package record

import (
	"bytes"
	"errors"
	"io/fs"

	"ccctl/internal/fail"
)

// ErrDamaged is in the error for a file that cannot be read as a record.
var ErrDamaged = errors.New("is damaged")

// maxLoads bounds the attempts to read a record that another run keeps changing.
const maxLoads = 5

// load reads the document and its journal. Without the lock, another run may end
// between the two reads, so a fault counts only if the document has stayed the same.
func (r *Record) load() error {
	var previous []byte
	var journalErr error
	for attempt := range maxLoads {
		data, err := r.loadDocument()
		if err != nil {
			return err
		}
		if attempt > 0 && bytes.Equal(data, previous) {
			break
		}
		journalErr = r.loadJournal()
		if journalErr == nil {
			break
		}
		previous = data
	}
	return journalErr
}

func (r *Record) loadDocument() ([]byte, error) {
	data, err := r.store.Load()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, unreadable(err)
	}
	r.contents, err = decode(data)
	switch {
	case errors.Is(err, errNewer):
		return nil, fail.Invalidf("the record %s %v", r.Location(), err).WithHint("upgrade ccctl")
	case err != nil:
		return nil, fail.Invalidf("the record %s %w: %v", r.Location(), ErrDamaged, err).
			WithHint("restore it from a copy, or move it away and take its resources over with --adopt NAME=ID")
	}
	r.Found = true
	r.storedSize = len(data)
	return data, nil
}

// unreadable keeps the kind of an error that has one, such as a denial.
func unreadable(err error) error {
	kind := fail.Invalid
	if classified, ok := errors.AsType[*fail.Error](err); ok {
		kind = classified.Kind
	}
	return fail.Errorf(kind, "cannot read the record: %w", err)
}

// loadJournal adds the changes of a run that is still going on, or was killed.
func (r *Record) loadJournal() error {
	id := r.contents.Journal
	r.contents.Journal = ""
	store, ok := r.store.(JournalStore)
	if !ok {
		return nil
	}
	data, err := store.LoadJournal(id)
	switch {
	case errors.Is(err, fs.ErrNotExist) && id == "":
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return r.incomplete(store.JournalLocation(id) + " is missing")
	case err != nil:
		return unreadable(err)
	}
	location := store.JournalLocation(id)
	changes, err := decodeJournal(data)
	switch {
	case id == "" && (err != nil || !changes.isIn(r.contents.Resources)):
		return fail.Invalidf("%s holds changes of a killed run, and the record %s is not the one that they belong to",
			location, r.Location()).
			WithHint("restore the record as that run left it; or move the journal away, " +
				"and take over the resources that it names with --adopt NAME=ID")
	case id == "": // the run was killed just before the record named it, or just after it ceased to
		r.journal = &openJournal{store: store}
		return nil
	case err != nil:
		return r.incomplete(location + " is damaged: " + err.Error())
	case changes.Journal != id:
		return r.incomplete(location + " belongs to another run")
	}
	changes.applyTo(r.contents.Resources)
	if err := r.contents.check(); err != nil {
		return r.incomplete(location + " is damaged: " + err.Error())
	}
	r.journal = &openJournal{store: store, id: id}
	return nil
}

func (r *Record) incomplete(why string) error {
	return fail.Invalidf("the record %s is incomplete: a run that did not end kept its changes in a journal, and %s",
		r.Location(), why).
		WithHint("restore the journal; if it is lost, the record may lack resources that the run made\n" +
			`to go on without it, delete the record's "Journal" line, and take those over with --adopt NAME=ID`)
}
