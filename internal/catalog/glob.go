package catalog

import (
	"slices"

	"ccctl/internal/schema"
)

// Matching loads the cached types that a glob covers, in name order.
func (c *Catalog) Matching(glob string) ([]*schema.Type, error) {
	var types []*schema.Type
	for _, name := range slices.Sorted(slices.Values(c.Names())) {
		if !Match(glob, name) {
			continue
		}
		t, err := c.Load(name)
		if err != nil {
			return nil, err
		}
		types = append(types, t)
	}
	return types, nil
}
