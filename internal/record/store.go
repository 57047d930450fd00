package record

// Store keeps the bytes of one record, and locks other runs out of it.
type Store interface {
	// Location names the record in messages.
	Location() string
	// Load gives fs.ErrNotExist when there is certainly no record.
	Load() ([]byte, error)
	Lock() error
	Unlock()
	// Save replaces the record whole or not at all. It needs the lock.
	Save(data []byte) error
}

// JournalStore is a Store that can keep a run's changes beside the record, so that
// a large one is not rewritten for each. The methods that write need the lock.
type JournalStore interface {
	Store
	// RewriteLimit is the size in bytes up to which a record is simply rewritten.
	RewriteLimit() int
	// JournalLocation names a journal in messages.
	JournalLocation(id string) string
	// LoadJournal gives fs.ErrNotExist when there is certainly no journal. id is "" if the record names none.
	LoadJournal(id string) ([]byte, error)
	StartJournal(id string, line []byte) error
	// AppendJournal returns once the line would outlive a crash.
	AppendJournal(id string, line []byte) error
	RemoveJournal(id string) error
}

// RemoteStore is a Store that a run can lose touch with.
type RemoteStore interface {
	Store
	// Rescue keeps data on this computer, and returns saveErr with the way to go on.
	Rescue(data []byte, saveErr error) error
}
