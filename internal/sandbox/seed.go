package sandbox

import (
	"fmt"
	"maps"
	"slices"

	"ccctl/internal/document"
)

// Resource is a resource as the sandbox holds it.
type Resource struct {
	Type       string
	Identifier string
	Properties *document.Node
}

// Seed puts resources straight into a region, as if someone else had made or
// changed them: nothing is validated, no request is recorded, and one that
// exists is replaced. A resource with an Identifier is stored as given, less its
// write-only values. One without gets generated values as in a create.
func (s *Server) Seed(region string, resources ...Resource) error {
	if err := s.CheckRegion(region); err != nil {
		return err
	}
	return s.transact(region, func(st *state) error {
		byType := map[string]map[string]*storedResource{}
		for _, r := range resources {
			t, err := s.lookUp(r.Type)
			if err != nil {
				return err
			}
			if !r.Properties.Is(document.Object) {
				return fmt.Errorf("the properties of a seeded %s must be an object", r.Type)
			}
			id := r.Identifier
			properties := r.Properties.Clone()
			if id == "" {
				id, properties = st.generateValues(t, properties)
				st.claimARN(t.generator.ARN(properties), t.Name, id)
			}
			if !isValidIdentifier(id) {
				return fmt.Errorf("the identifier of a seeded %s must be one line of 1 to %d characters",
					r.Type, maxIdentifier)
			}
			if byType[t.Name] == nil {
				byType[t.Name] = map[string]*storedResource{}
			}
			byType[t.Name][id] = t.toStore(id, properties, st.resource(t.Name, id))
		}
		for name, byID := range byType {
			for _, id := range slices.Sorted(maps.Keys(byID)) { // a B-tree fills fastest in order
				st.putResource(name, id, byID[id])
			}
		}
		return nil
	})
}

// Resources returns what a region holds of one type, by identifier. It is not a
// call: it is not counted, and no fault or hook applies.
func (s *Server) Resources(region, typeName string) (all []Resource, err error) {
	if err := s.CheckRegion(region); err != nil {
		return nil, err
	}
	err = s.transact(region, func(st *state) error {
		st.eachResource(typeName, "", func(id string, r *storedResource) bool {
			all = append(all, Resource{typeName, id, r.Properties})
			return true
		})
		return nil
	})
	return all, err
}
