package record

import "slices"

type resourceKey struct{ typeName, identifier string }

// index lists the names under which the record holds each resource.
type index map[resourceKey][]string

func (x index) add(name string, e Entry) {
	if e.Identifier != "" {
		key := resourceKey{e.Type, e.Identifier}
		x[key] = append(x[key], name)
	}
}

func (x index) remove(name string, e Entry) {
	key := resourceKey{e.Type, e.Identifier}
	x[key] = slices.DeleteFunc(x[key], func(other string) bool { return other == name })
}

// NamesOf lists the entries that hold a resource, in alphabetical order. It does not search the whole record.
func (r *Record) NamesOf(typeName, identifier string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(slices.Values(r.index[resourceKey{typeName, identifier}]))
}
