// Package store keeps the sandbox's state: for each region, named tables of
// ordered keys, in memory or in files that many processes share.
package store

import (
	"maps"
	"slices"
	"sync"
)

// Store runs one transaction at a time.
type Store interface {
	// Update runs change on a region's tables. An error from change is returned,
	// and what it had written is then undefined in memory and dropped on disk.
	Update(region string, change func(Tx) error) error
	// Regions lists, in order, the regions that have had a transaction.
	Regions() []string
}

// Tx is a region's tables for the length of one transaction.
type Tx interface {
	// Get returns nil for a missing key. The bytes last as long as the transaction.
	Get(table, key string) []byte
	Put(table, key string, value []byte)
	Delete(table, key string)
	// Scan visits the keys from the given one upwards until visit returns
	// false. The table must not be changed meanwhile.
	Scan(table, from string, visit func(key string, value []byte) bool)
	// Tables lists the tables in order. Some may be empty.
	Tables() []string
}

// InMemory returns an empty store that lasts as long as the process.
func InMemory() Store { return &memory{regions: map[string]tables{}} }

type memory struct {
	mu      sync.Mutex
	regions map[string]tables
}

func (m *memory) Update(region string, change func(Tx) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.regions[region] == nil {
		m.regions[region] = tables{}
	}
	return change(m.regions[region])
}

func (m *memory) Regions() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Sorted(maps.Keys(m.regions))
}

type tables map[string]*table

// table keeps its keys in order only from its first scan on, so that filling it is cheap.
type table struct {
	values  map[string][]byte
	keys    []string
	ordered bool
}

func (all tables) open(name string) *table {
	if all[name] == nil {
		all[name] = &table{values: map[string][]byte{}}
	}
	return all[name]
}

func (all tables) Tables() []string { return slices.Sorted(maps.Keys(all)) }

func (all tables) Get(name, key string) []byte { return all.open(name).values[key] }

func (all tables) Put(name, key string, value []byte) {
	t := all.open(name)
	t.values[key] = value
	if i, found := slices.BinarySearch(t.keys, key); t.ordered && !found {
		t.keys = slices.Insert(t.keys, i, key)
	}
}

func (all tables) Delete(name, key string) {
	t := all.open(name)
	delete(t.values, key)
	if i, found := slices.BinarySearch(t.keys, key); found {
		t.keys = slices.Delete(t.keys, i, i+1)
	}
}

func (all tables) Scan(name, from string, visit func(string, []byte) bool) {
	t := all.open(name)
	if !t.ordered {
		t.keys = slices.Sorted(maps.Keys(t.values))
		t.ordered = true
	}
	start, _ := slices.BinarySearch(t.keys, from)
	for _, key := range t.keys[start:] {
		if !visit(key, t.values[key]) {
			return
		}
	}
}
