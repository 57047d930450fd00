package catalog

import (
	"slices"
	"time"

	"ccctl/internal/schema"
)

// Source is one place that schemas come from.
type Source struct {
	Origin schema.Origin
	From   string
	Date   string `json:",omitempty"` // of the schemas, as YYYY-MM-DD
	Types  int

	fetched time.Time
}

// Sources lists the places that hold schemas, the one that wins first.
func (c *Catalog) Sources() []Source {
	var sources []Source
	if names := c.cache().names(); len(names) > 0 {
		s := Source{Origin: schema.Described, From: c.cache().dir, Types: len(names)}
		for _, name := range names {
			for _, entry := range c.cache().find(name) {
				if entry.fetched.After(s.fetched) {
					s.fetched = entry.fetched
					s.Date = entry.fetched.UTC().Format(time.DateOnly)
				}
			}
		}
		sources = append(sources, s)
	}
	for _, p := range []*packed{c.download(), c.snapshot} {
		if p != nil {
			sources = append(sources, Source{p.origin, p.Source, p.Date, len(p.Entries), p.fetched})
		}
	}
	slices.SortStableFunc(sources, func(a, b Source) int { return b.fetched.Compare(a.fetched) })
	if c.folder != nil {
		own := Source{Origin: schema.Folder, From: c.folder.dir, Types: len(c.folder.names())}
		sources = slices.Insert(sources, 0, own)
	}
	return sources
}
