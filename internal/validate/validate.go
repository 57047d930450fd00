// Package validate checks properties against their type's schema, with
// jsonschema, and says what is wrong in the user's terms.
package validate

import (
	"slices"
	"strconv"
	"unicode/utf8"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Options says what kind of document is checked. The zero value is for a whole desired state.
type Options struct {
	// Partial is for a document that is merged over live state: no member is
	// required, and a null, which means "remove", stays in the result.
	Partial bool
	// SkipChecks still types scalars and applies the limits, but does not consult the schema's constraints.
	SkipChecks bool
	// QuietReadOnly leaves read-only values out without a warning.
	QuietReadOnly bool
	// ShowSecrets lets messages quote write-only values.
	ShowSecrets bool
	// Offline says that AWS was not asked about the schema, so even a registry's copy may be old.
	Offline bool
	// InTemplate says that CloudFormation may read the document too.
	InTemplate bool
	// CheckOnly says that no request follows, so the verdict is on the document as it is written.
	CheckOnly bool
	// At is where a finding about the whole document points, such as its Properties key.
	At diag.Range
}

// Checked is a user's document, typed by its schema, with its write-only values marked.
type Checked struct {
	// Request is what to send. If Findings holds an error, it may hold Unknown nodes.
	Request *document.Node
	// Typed still has the read-only values and nulls, so it may give the identifier.
	Typed    *document.Node
	Findings diag.List // in file order
}

// Properties types and checks a desired state, which it does not change. Nil
// is an empty one. Unknown nodes pass every check.
func Properties(t *schema.Type, properties *document.Node, opts Options) Checked {
	t.HideSecrets(properties)
	s := subject{t: t, shape: t.Root(), opts: opts}
	return s.check(properties)
}

// subject is one document on its way through typing, checking and wording.
type subject struct {
	t     *schema.Type
	shape *schema.Shape
	opts  Options

	root     *document.Node // what is checked against the schema
	findings diag.List
}

func (s *subject) report(p document.Path, f diag.Finding) {
	s.findings = append(s.findings, f.WithPath(p.Pointer()))
}

func (s *subject) check(given *document.Node) Checked {
	given = orEmpty(given)
	if s.opts.At == (diag.Range{}) {
		s.opts.At = given.At
	}
	if nodes := countNodes(given); nodes > document.MaxRequest {
		s.tooLarge(nodes, "values") // each takes a character at least, so there is no need to type them
		return Checked{Request: given, Typed: given, Findings: s.findings}
	}
	var typed *document.Node
	typed, s.findings = s.shape.Conform(given, nil)
	s.findings = s.findings[:min(len(s.findings), diag.MaxFindings)]
	s.t.MarkWriteOnly(typed, nil)
	request := typed.Clone()
	s.dropReadOnly(request, make(document.Path, 0, 16))
	s.root = request
	if s.opts.Partial { // the request keeps its nulls
		s.root = request.Clone()
	}
	s.dropNulls(s.shape, s.root)
	if s.withinLimits() && !s.opts.SkipChecks {
		violations, notes := checkerOf(s.t).check(s.t.Document, s.root, s.opts.Partial)
		checkedFrom := len(s.findings)
		s.explain(append(violations, notes...))
		if s.t.IsStub() {
			copy(s.findings[checkedFrom:], s.findings[checkedFrom:].AsWarnings())
		}
		s.warnDeprecated()
		s.warnNearMisses(s.shape, s.root, make(document.Path, 0, 16))
		s.warnLikelyMistakes()
	}
	s.dropReservedTags(request)
	s.findings.Sort()
	return Checked{Request: request, Typed: typed, Findings: s.findings}
}

// withinLimits reports a root that is not an object or is too large, and is then false.
func (s *subject) withinLimits() bool {
	if !s.root.Is(document.Object) && !s.root.Is(document.Unknown) {
		f := diag.Errorf(s.root.At, "the properties of %s must be an object, not %s", s.t.Name, kindOf(s.root))
		s.report(nil, f.WithHint("write one Name: value on each line, with a space after the colon"))
		return false
	}
	if size := utf8.RuneCountInString(s.root.JSON()); size > document.MaxRequest {
		s.tooLarge(size, "characters")
		return false
	}
	return true
}

func (s *subject) tooLarge(size int, unit string) {
	f := diag.Errorf(s.opts.At, "the request has %d %s, over the service's limit of 262,144 characters", size, unit).
		WithHint("bring it down to %d by moving large values out, to S3 if the type allows", document.MaxRequest)
	s.report(nil, f)
}

func countNodes(n *document.Node) int {
	count := 1
	for _, item := range n.Items {
		count += countNodes(item)
	}
	for _, f := range n.Fields {
		count += countNodes(f.Value)
	}
	return count
}

func (s *subject) dropReadOnly(n *document.Node, p document.Path) {
	if !s.t.ReadOnly.Below(p) {
		return
	}
	for i, item := range n.Items {
		s.dropReadOnly(item, append(p, strconv.Itoa(i)))
	}
	n.Fields = slices.DeleteFunc(n.Fields, func(f document.Field) bool {
		at := append(p, f.Key)
		if s.t.IsInput(at) {
			s.dropReadOnly(f.Value, at)
			return false
		}
		if !s.opts.QuietReadOnly && !f.Value.Is(document.Null) {
			s.report(at, diag.Warningf(f.At, "%s is read-only, so it is left out of the request", at).
				WithHint("remove it: AWS sets this value"))
		}
		return true
	})
}

// dropNulls removes the members that are null, except inside free-form JSON,
// where null is data. A null under an unknown key stays to be reported, unless
// checks are skipped.
func (s *subject) dropNulls(shape *schema.Shape, n *document.Node) {
	if len(n.Items)+len(n.Fields) == 0 || shape == nil {
		return
	}
	if n.Is(document.Object) && shape.IsFreeForm() {
		return
	}
	item := shape.Item()
	for _, value := range n.Items {
		s.dropNulls(item, value)
	}
	n.Fields = slices.DeleteFunc(n.Fields, func(f document.Field) bool {
		if f.Value.IsScalar() {
			return false
		}
		member := shape.Member(f.Key)
		s.dropNulls(member, f.Value)
		toReport := member == nil && !s.opts.SkipChecks
		return f.Value.Is(document.Null) && !toReport && !member.Wants("null")
	})
}
