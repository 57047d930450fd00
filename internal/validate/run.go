package validate

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"ccctl/internal/document"
)

// Placeholders that no parsed text can hold, since they are not UTF-8.
const (
	unknownPrefix = "\xfe" // with a serial number, stands for a value that is not known yet
	emptyKey      = "\xff" // the library leaves "" out of its locations
)

func unescapeKey(key string) string { return strings.TrimPrefix(key, emptyKey) }

// run is one check of one value. It converts the library's tree of errors
// to violations, leaving out those that the missing or unknown parts of the
// value could still fix.
type run struct {
	checker  *checker
	root     *document.Node
	partial  bool        // root is merged over live state, so members may be missing
	nodes    int         // in root
	warnings []Violation // which do not make the value invalid
	members  map[*document.Node]map[string]*document.Field
}

// The values of check's partial argument.
const (
	wholeValue   = false
	partialValue = true
)

// check returns the violations of value against a subschema, and warnings about it, each in document order.
func (c *checker) check(sub, value *document.Node, partial bool) (violations, warnings []Violation) {
	r := run{checker: c, root: value, partial: partial}
	if at, found := findHugeNumber(value); found {
		return []Violation{r.violation(at, "maximum", nil)}, nil
	}
	instance := r.instance(value)

	c.mu.Lock()
	defer c.mu.Unlock()
	// Branches that each recurse can take exponential time. No real schema comes near this.
	c.stepsLeft = 10_000 + 100*r.nodes
	c.timedOut = map[string]bool{}
	err := c.link(sub).Validate(instance)
	failure, isValidationError := err.(*jsonschema.ValidationError) //nolint:errorlint // the library never wraps it
	switch {
	case c.stepsLeft < 0:
		r.warnNotChecked(nil, "the schema has too many alternatives to try")
	case isValidationError:
		violations = r.convert(failure)
	case err != nil:
		r.warnNotChecked(nil, "the schema refers to itself in a loop")
	}
	return r.ordered(violations), r.ordered(r.warnings)
}

// instance converts a node for the library.
func (r *run) instance(n *document.Node) any {
	r.nodes++
	switch n.Kind {
	case document.Unknown:
		return unknownPrefix + strconv.Itoa(r.nodes)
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

func (r *run) warnNotChecked(at document.Path, reason string) {
	v := r.violation(at, notChecked, nil)
	v.reason = reason
	r.warnings = append(r.warnings, v)
}

func (r *run) violation(p document.Path, keyword string, sub *document.Node) Violation {
	v := Violation{Path: p, Keyword: keyword, Value: r.root, place: sub}
	for _, step := range p {
		v.parent = v.Value
		if v.parent.Is(document.List) {
			v.field = nil
			v.Value = v.parent.Find(document.Path{step})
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
	i, _ := strconv.Atoi(index)
	return r.violation(parseLocation(e.InstanceLocation), keyword, r.checker.subschemas[i]), detail
}

// parseLocation reads a pointer that the library wrote, and so cannot fail.
func parseLocation(location string) document.Path {
	pointer, _ := url.PathUnescape(location)
	p, _ := document.ParsePointer(pointer)
	for i := range p {
		p[i] = unescapeKey(p[i])
	}
	return p
}

func (r *run) convertAll(causes []*jsonschema.ValidationError) []Violation {
	var all []Violation
	for _, cause := range causes {
		all = append(all, r.convert(cause)...)
	}
	return all
}

func (r *run) convert(e *jsonschema.ValidationError) []Violation {
	if len(e.Causes) > 0 && !strings.Contains(e.AbsoluteKeywordLocation, "/") {
		return r.convertAll(e.Causes)
	}
	v, detail := r.locate(e)
	if v.Keyword == "additionalProperties" {
		v.Key = v.Path[len(v.Path)-1]
		return []Violation{v}
	}
	if r.isUndecided(v) {
		return nil
	}
	switch v.Keyword {
	case notChecked:
		r.warnNotChecked(v.Path, e.Message)
		return nil
	case "format":
		r.warnings = append(r.warnings, v)
		return nil
	case "allOf", "then", "else":
		return r.convertAll(e.Causes)
	case "oneOf", "anyOf":
		return r.alternatives(v, e)
	case "required":
		return missingMembers(v)
	case "dependencies":
		return missingDependency(v, parseLocation("/"+detail))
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

// isUndecided reports whether what is not known, or not given, could fix a violation.
// An unknown member or item may turn out to be absent.
func (r *run) isUndecided(v Violation) bool {
	switch v.Keyword {
	case "required", "dependencies", "minProperties":
		return r.partial
	case "not", "contains", "then", "else":
		mayGainMembers := r.partial && !v.Value.IsScalar()
		return mayGainMembers || v.Value.HasUnknown()
	case "enum", "const":
		return v.Value.HasUnknown() && (v.Value.Is(document.Unknown) || !allScalars(v.place))
	case "maxItems", "maxProperties":
		limit, _ := strconv.Atoi(v.place.Get(v.Keyword).Text)
		return knownChildren(v.Value) <= limit
	}
	return v.Value.Is(document.Unknown)
}

func allScalars(sub *document.Node) bool {
	for _, value := range sub.Get("enum").Elements() {
		if !value.IsScalar() {
			return false
		}
	}
	return sub.Get("const") == nil || sub.Get("const").IsScalar()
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

func typeNames(sub *document.Node) []string {
	if names := sub.Get("type"); !names.IsScalar() {
		return names.Texts()
	}
	return []string{sub.Get("type").Text}
}

func missingMembers(v Violation) []Violation {
	var all []Violation
	for _, key := range v.place.Get("required").Texts() {
		if v.Value.Get(key) == nil {
			v.Key = key
			all = append(all, v)
		}
	}
	return all
}

// missingDependency converts an error under dependencies, where at is the member that is present and an index.
func missingDependency(v Violation, at document.Path) []Violation {
	if v.Value.Get(at[0]).Is(document.Unknown) {
		return nil
	}
	v.Key = v.place.Get("dependencies").Find(at).Scalar()
	v.names = at[:1]
	return []Violation{v}
}
