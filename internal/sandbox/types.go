package sandbox

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ccctl/internal/document"
	"ccctl/internal/sandbox/facts"
	"ccctl/internal/sandbox/invent"
	"ccctl/internal/schema"
)

// resourceType is a schema with what the sandbox derives from it.
type resourceType struct {
	*schema.Type
	generator *invent.Generator
	facts     func() *facts.Facts // read only when a fault needs them
}

// lookUp finds a type by its exact name.
func (s *Server) lookUp(name string) (*resourceType, *apiError) {
	known, ok := s.types.Load(name)
	if !ok {
		t, err := s.opts.Schemas(name)
		if err != nil || t == nil || t.Name != name {
			return nil, exception("TypeNotFoundException", "The type '%s' cannot be found.", name)
		}
		if !t.HandlersKnown() && facts.Of(name).Unsupported != nil {
			t = new(*t)
			t.Origin = schema.Described // so its lack of handlers is AWS's own word
		}
		known, _ = s.types.LoadOrStore(name, &resourceType{
			Type:      t,
			generator: invent.New(t),
			facts:     sync.OnceValue(func() *facts.Facts { return facts.Of(name) }),
		})
	}
	return known.(*resourceType), nil
}

// lookUpFor is lookUp, but also refuses a type that has no handler for op.
func (s *Server) lookUpFor(name string, op schema.Operation) (*resourceType, error) {
	t, err := s.lookUp(name)
	switch {
	case err != nil:
		return nil, err
	case t.Unsupported():
		return nil, exception("UnsupportedActionException",
			"The resource %s is not yet supported via Cloud Control API", name)
	case t.Lacks(op):
		return nil, exception("UnsupportedActionException",
			"Resource type %s does not support %s action", name, strings.ToUpper(string(op)))
	}
	return t, nil
}

// toStore drops the write-only values from properties, in place. Of those by
// which the type is listed it keeps a digest, so that listing can still filter.
// previous is what the result will replace, or nil.
func (t *resourceType) toStore(id string, properties *document.Node, previous *storedResource) *storedResource {
	r := &storedResource{Properties: properties, Versions: versionsAfter(t.Name, previous, properties)}
	for _, key := range t.ListModel().Names() {
		if value := properties.Get(key); value.IsScalar() && t.WriteOnly.Has(document.Path{key}) {
			if r.Parents == nil {
				r.Parents = map[string]string{}
			}
			r.Parents[key] = digest(id, value.Text)
		}
	}
	t.hideWriteOnly(properties)
	return r
}

func (t *resourceType) hideWriteOnly(properties *document.Node) {
	removeAll(properties, t.WriteOnly.In(properties))
}

// dropReadOnly removes the values that only the service may set, in place.
func (t *resourceType) dropReadOnly(properties *document.Node) {
	removeAll(properties, slices.DeleteFunc(t.ReadOnly.In(properties), t.IsInput))
}

// removeAll takes paths in document order, and works backwards to keep the indexes right.
func removeAll(doc *document.Node, paths []document.Path) {
	for _, p := range slices.Backward(paths) {
		parent, last := doc.Find(p[:len(p)-1]), p[len(p)-1]
		if i, err := strconv.Atoi(last); err == nil && parent.Is(document.List) {
			parent.Items = slices.Delete(parent.Items, i, i+1)
		} else {
			parent.Delete(last)
		}
	}
}

// systemTags gives the tags whose keys start with aws:, as one text that is the same for the same set.
func (t *resourceType) systemTags(properties *document.Node) string {
	if t.TagPath() == nil {
		return ""
	}
	var tags []string
	note := func(key string, value *document.Node) {
		if strings.HasPrefix(strings.ToLower(key), "aws:") {
			tags = append(tags, key+"="+value.Scalar())
		}
	}
	for _, p := range (schema.PathSet{t.TagPath()}).In(properties) {
		properties.Find(p).Walk(func(_ document.Path, n *document.Node) bool {
			note(n.Get("Key").Scalar(), n.Get("Value"))
			for _, f := range n.Members() {
				note(f.Key, f.Value)
			}
			return true
		})
	}
	slices.Sort(tags)
	return strings.Join(tags, "\n")
}

// digest hashes text that may hold a secret. The salt gives equal texts different digests.
func digest(salt string, parts ...string) string {
	sum := sha256.Sum256([]byte(salt + "\x00" + strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
}
