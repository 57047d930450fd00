package validate

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"ccctl/internal/document"
)

// Marks that no parsed text can hold, since they are not UTF-8.
const (
	unknownMark = "\xfe" // with a serial number, stands for a value that is not known yet
	emptyKey    = "\xff" // the library leaves "" out of its locations
)

func realKey(key string) string { return strings.TrimPrefix(key, emptyKey) }

// run is one check of one value. It reads the library's tree of errors back
// as violations, leaving out those that the missing or unknown parts of the
// value could still put right.
type run struct {
	checker *checker
	root    *document.Node
	partial bool
	nodes   int
	notes   []Violation // what is worth a warning but decides nothing
	members map[*document.Node]map[string]*document.Field
}

// check returns the faults of value against a place in the schema, and notes about it, each in document order.
func (c *checker) check(place, value *document.Node, partial bool) (faults, notes []Violation) {
	r := run{checker: c, root: value, partial: partial}
	if at, found := hugeNumber(value); found {
		return []Violation{r.violation(at, "maximum", nil)}, nil
	}
	instance := r.instance(value)

	c.mu.Lock()
	defer c.mu.Unlock()
	// Branches that each recurse can take exponential time. No real schema comes near this.
	c.steps, c.slow = 10_000+100*r.nodes, map[string]bool{}
	err := c.link(place).Validate(instance)
	failure, judged := err.(*jsonschema.ValidationError) //nolint:errorlint // the library never wraps it
	switch {
	case c.steps < 0:
		r.skip(nil, "the schema has too many alternatives to try")
	case judged:
		faults = r.read(failure)
	case err != nil:
		r.skip(nil, "the schema refers to itself in a loop")
	}
	return r.ordered(faults), r.ordered(r.notes)
}

// instance converts a node for the library.
func (r *run) instance(n *document.Node) any {
	r.nodes++
	switch n.Kind {
	case document.Unknown:
		return unknownMark + strconv.Itoa(r.nodes)
	case document.List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = r.instance(item)
		}
		return items
	case document.Object:
		members := make(map[string]any, len(n.Fields))
		for _, f := range n.Fields {
			if f.Key == "" {
				f.Key = emptyKey
			}
			members[f.Key] = r.instance(f.Value)
		}
		return members
	}
	return n.Value()
}

func (r *run) skip(at document.Path, reason string) {
	v := r.violation(at, notChecked, nil)
	v.reason = reason
	r.notes = append(r.notes, v)
}

func (r *run) violation(p document.Path, keyword string, place *document.Node) Violation {
	v := Violation{Path: p, Keyword: keyword, Value: r.root, place: place}
	for _, step := range p {
		if v.parent = v.Value; v.parent.Is(document.List) {
			v.Value, v.field = v.parent.Find(document.Path{step}), nil
		} else {
			v.field = r.member(v.parent, step)
			v.Value = v.field.Value
		}
	}
	return v
}

// member is Node.Field with an index, for a large object in which everything is wrong.
func (r *run) member(object *document.Node, key string) *document.Field {
	if r.members[object] == nil {
		index := make(map[string]*document.Field, len(object.Fields))
		for i, f := range object.Fields {
			index[f.Key] = &object.Fields[i]
		}
		if r.members == nil {
			r.members = map[*document.Node]map[string]*document.Field{}
		}
		r.members[object] = index
	}
	return r.members[object][key]
}

// locate reads where an error is, in the value and in the schema.
func (r *run) locate(e *jsonschema.ValidationError) (v Violation, detail string) {
	index, keywords, _ := strings.Cut(e.AbsoluteKeywordLocation, "/")
	keyword, detail, _ := strings.Cut(keywords, "/")
	place, _ := strconv.Atoi(index)
	return r.violation(parseLocation(e.InstanceLocation), keyword, r.checker.places[place]), detail
}

// parseLocation reads a pointer that the library wrote, and so cannot fail.
func parseLocation(location string) document.Path {
	pointer, _ := url.PathUnescape(location)
	p, _ := document.ParsePointer(pointer)
	for i := range p {
		p[i] = realKey(p[i])
	}
	return p
}

func (r *run) readAll(causes []*jsonschema.ValidationError) []Violation {
	var all []Violation
	for _, cause := range causes {
		all = append(all, r.read(cause)...)
	}
	return all
}

func (r *run) read(e *jsonschema.ValidationError) []Violation {
	if len(e.Causes) > 0 && !strings.Contains(e.AbsoluteKeywordLocation, "/") {
		return r.readAll(e.Causes)
	}
	v, detail := r.locate(e)
	if v.Keyword == "additionalProperties" {
		v.Key = v.Path[len(v.Path)-1]
		return []Violation{v}
	}
	if r.excuses(v) {
		return nil
	}
	switch v.Keyword {
	case notChecked:
		r.skip(v.Path, e.Message)
		return nil
	case "format":
		r.notes = append(r.notes, v)
		return nil
	case "allOf", "then", "else":
		return r.readAll(e.Causes)
	case "oneOf", "anyOf":
		return r.alternatives(v, e)
	case "required":
		return missing(v)
	case "dependencies":
		return dependency(v, parseLocation("/"+detail))
	case "type":
		v.Expected = typeNames(v.place)
	case "pattern":
		v.patterns = []string{v.place.Get("pattern").Text}
	case "enum":
		v.allowed = v.place.Get("enum").Items
	case "const":
		v.allowed = []*document.Node{v.place.Get("const")}
	case "":
		v.Keyword = "not" // the schema false
	}
	return []Violation{v}
}

// excuses reports whether what is not known, or not given, could mend a fault.
// An unknown member or item may turn out to be absent.
func (r *run) excuses(v Violation) bool {
	switch v.Keyword {
	case "required", "dependencies", "minProperties":
		return r.partial
	case "not", "contains", "then", "else":
		return r.partial && !v.Value.IsScalar() || v.Value.HasUnknown()
	case "enum", "const":
		return v.Value.HasUnknown() && (v.Value.Is(document.Unknown) || !allScalars(v.place))
	case "maxItems", "maxProperties":
		limit, _ := strconv.Atoi(v.place.Get(v.Keyword).Text)
		return knownChildren(v.Value) <= limit
	}
	return v.Value.Is(document.Unknown)
}

func allScalars(place *document.Node) bool {
	for _, value := range place.Get("enum").Elements() {
		if !value.IsScalar() {
			return false
		}
	}
	return place.Get("const") == nil || place.Get("const").IsScalar()
}

func knownChildren(n *document.Node) int {
	count := 0
	n.Walk(func(p document.Path, child *document.Node) bool {
		if len(p) == 1 && !child.Is(document.Unknown) {
			count++
		}
		return len(p) == 0
	})
	return count
}

func typeNames(place *document.Node) []string {
	if names := place.Get("type"); !names.IsScalar() {
		return names.Texts()
	}
	return []string{place.Get("type").Text}
}

func missing(v Violation) []Violation {
	var all []Violation
	for _, v.Key = range v.place.Get("required").Texts() {
		if v.Value.Get(v.Key) == nil {
			all = append(all, v)
		}
	}
	return all
}

// dependency reads a fault under dependencies, where at is the member that is present and an index.
func dependency(v Violation, at document.Path) []Violation {
	if v.Value.Get(at[0]).Is(document.Unknown) {
		return nil
	}
	v.Key, v.names = v.place.Get("dependencies").Find(at).Scalar(), at[:1]
	return []Violation{v}
}
