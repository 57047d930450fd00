package deploy

import (
	"slices"
	"sync"

	"ccctl/internal/document"
	"ccctl/internal/lastapplied"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/record"
	"ccctl/internal/source"
)

// SetItems is what the files of one command add to the shared lists of each other's resources.
// Each file is planned by itself, so this goes by the files and their records, and by no read.
type SetItems struct {
	files    []source.File
	location record.Location
	once     sync.Once
	byParent map[resourceKey][]setItem
}

// setItem is one resource's part in a shared list.
type setItem struct {
	file, list string
	// record is nil for what the file itself says.
	record     *record.Record
	siblings   []plan.Sibling
	properties *document.Node
}

// NewSetItems gives nil for a single file. location is that of any of the files.
func NewSetItems(files []source.File, location record.Location) *SetItems {
	if len(files) < 2 {
		return nil
	}
	return &SetItems{files: files, location: location, byParent: map[resourceKey][]setItem{}}
}

// load has to be called before any of the records is written.
func (s *SetItems) load() {
	if s == nil {
		return
	}
	s.once.Do(func() {
		for _, file := range s.files {
			for _, r := range file.Resources {
				s.add(setItem{file: file.Path, properties: r.Properties}, r.Type.Name, nil)
			}
			s.addRecord(file.Path)
		}
	})
}

func (s *SetItems) addRecord(file string) {
	at := s.location
	at.File = file
	rec, err := readRecord(at)
	if err != nil {
		return // opening that file reports it
	}
	for _, name := range rec.Names() {
		entry := rec.Entry(name)
		sent := entry.Sent.Properties
		if entry.Holds != "" {
			sent = unwrap(sent)
		}
		item := setItem{file: file, record: rec, properties: lastapplied.Unmask(sent)}
		s.add(item, keyOfEntry(entry).String(), entry.Read)
	}
}

func (s *SetItems) add(item setItem, typeName string, read *document.Node) {
	for shared, rule := range quirks.SiblingRules(typeName) {
		item.list = shared.List
		item.siblings = nil
		for _, added := range rule.Items(item.properties, read) {
			item.siblings = append(item.siblings, plan.Sibling{Name: item.file, Item: added, Wanted: item.record == nil})
		}
		for _, parent := range rule.Parents(item.properties) {
			key := resourceKey{shared.Type, parent}
			s.byParent[key] = append(s.byParent[key], item)
		}
	}
}

// itemsOfOtherFiles lists what the command's other files add to r.
func (r *instance) itemsOfOtherFiles() []setItem {
	set := r.d.opts.SetItems
	if set == nil || len(quirks.SharedListsOf(r.schema.Name)) == 0 {
		return nil
	}
	var items []setItem
	for _, key := range r.parentKeys() {
		items = append(items, set.byParent[key]...)
	}
	return slices.DeleteFunc(items, func(item setItem) bool {
		return item.file == r.d.file() || (item.record != nil && !item.record.SharesAccount(r.d.record))
	})
}

// secretsOfOtherFiles places those items in r's lists, with their marks. r's read shows their secrets too.
func (r *instance) secretsOfOtherFiles() []*document.Node {
	var placed []*document.Node
	for _, item := range r.itemsOfOtherFiles() {
		if item.properties.HasMark() {
			list := document.Field{Key: item.list, Value: document.NewList(item.properties)}
			placed = append(placed, document.NewObject(list))
		}
	}
	return placed
}
