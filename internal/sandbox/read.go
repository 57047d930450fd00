package sandbox

import (
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

type description struct{ Identifier, Properties string }

type getOutput struct {
	TypeName            string
	ResourceDescription description
}

type listOutput struct {
	TypeName             string
	ResourceDescriptions []description
	NextToken            string `json:",omitempty"`
}

func (s *Server) get(c *Call) (getOutput, error) {
	out := getOutput{TypeName: c.TypeName}
	t, err := s.lookUpFor(c.TypeName, schema.Read)
	if err != nil {
		return out, err
	}
	err = s.transact(c.Region, func(st *state) error {
		id, err := t.resolveIdentifier(st, c.Identifier)
		if err != nil {
			return err
		}
		r := st.resource(t.Name, id)
		if r == nil {
			return resourceNotFound(t.Name, id)
		}
		if r.Lag > 0 {
			r.Lag--
			st.putResource(t.Name, id, r)
			return resourceNotFound(t.Name, id)
		}
		read, _ := s.readProperties(st, c, t, Resource{t.Name, id, r.Properties})
		out.ResourceDescription = description{id, read.JSON()}
		return nil
	})
	return out, err
}

// readProperties is what the type's read handler returns for a stored resource, with the siblings that show in it.
func (s *Server) readProperties(st *state, c *Call, t *resourceType, r Resource) (*document.Node, []sibling) {
	properties := r.Properties.Clone()
	siblings := s.siblingsOf(st, c, t, r)
	showSiblings(properties, siblings)
	if s.opts.Read != nil {
		if other := s.opts.Read(t.Name, r.Identifier, properties); other != nil {
			properties = other.Clone()
		}
	}
	if f := s.faults.fire(Shuffle, c); f != nil {
		properties.Walk(func(p document.Path, n *document.Node) bool {
			if len(n.Items) > 1 && (t.Root().At(p).IsUnordered() || slices.Equal(p, t.TagPath())) {
				shift := f.fired % len(n.Items) // so that two reads in a row never agree
				n.Items = slices.Concat(n.Items[shift:], n.Items[:shift])
			}
			return true
		})
	}
	return properties, siblings
}

// list ignores MaxResults, as AWS does.
func (s *Server) list(c *Call) (listOutput, error) {
	out := listOutput{TypeName: c.TypeName, ResourceDescriptions: []description{}}
	t, err := s.lookUpFor(c.TypeName, schema.List)
	if err != nil {
		return out, err
	}
	model, err := t.checkListModel(c.ResourceModel)
	if err != nil {
		return out, err
	}
	from, err := readPageToken(c)
	if err != nil {
		return out, err
	}
	if s.faults.fire(EmptyPage, c) != nil {
		out.NextToken = from.afterEmptyPage().token()
		return out, nil
	}
	err = s.transact(c.Region, func(st *state) error {
		st.eachResource(t.Name, from.key, func(id string, r *storedResource) bool {
			if !t.matchesListModel(model, id, r) {
				return true
			}
			if len(out.ResourceDescriptions) == s.opts.PageSize {
				out.NextToken = cursor{scope: from.scope, key: id}.token()
				return false
			}
			listed := description{id, t.identifierProperties(r.Properties).JSON()}
			out.ResourceDescriptions = append(out.ResourceDescriptions, listed)
			return true
		})
		return nil
	})
	out.NextToken = s.maybeRepeat(c, out.NextToken)
	return out, err
}

// matchesListModel filters by the keys that the list handler's schema names. A key
// for which the resource has no value matches.
func (t *resourceType) matchesListModel(model *document.Node, id string, r *storedResource) bool {
	for _, f := range model.Members() {
		if t.ListModel().Declared(f.Key) == nil && !t.ListModel().Requires(f.Key) {
			continue
		}
		if hashed, ok := r.Parents[f.Key]; ok && hashed != digest(id, f.Value.Scalar()) {
			return false
		}
		if have := r.Properties.Get(f.Key); have != nil && !document.Equal(have, f.Value) {
			return false
		}
	}
	return true
}

// identifierProperties keeps only the identifier's parts, which is all that a listing promises.
func (t *resourceType) identifierProperties(properties *document.Node) *document.Node {
	out := document.NewObject()
	for _, p := range t.Identifier {
		if value := properties.Find(p); value != nil {
			out.SetAt(p, value)
		}
	}
	return out
}
