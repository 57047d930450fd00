package record

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Folders remembers the records of each folder, so that a command with many files reads them once.
type Folders struct {
	mu      sync.Mutex
	records map[string][]*Record
}

// InFolder reads the records that lie beside templates in a folder. It passes over any that cannot be read.
func (l Location) InFolder(folder string) []*Record {
	if l.Folders == nil {
		return l.readFolder(folder)
	}
	l.Folders.mu.Lock()
	defer l.Folders.mu.Unlock()
	if l.Folders.records == nil {
		l.Folders.records = map[string][]*Record{}
	}
	records, read := l.Folders.records[folder]
	if !read {
		records = l.readFolder(folder)
		l.Folders.records[folder] = records
	}
	return slices.Clone(records)
}

func (l Location) readFolder(folder string) []*Record {
	entries, _ := os.ReadDir(folder) // a folder that cannot be read shows none
	var records []*Record
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), l.suffix()) {
			continue
		}
		if r, err := Read(File(filepath.Join(folder, entry.Name()))); err == nil {
			records = append(records, r)
		}
	}
	return records
}
