package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ccctl/internal/document"
	"ccctl/internal/jsonata"
	"ccctl/internal/quirks"
)

// transform is one alternative of a propertyTransform: an expression for what AWS returns for a value.
type transform struct {
	compile      func() (*jsonata.Expression, error) // on first use, and only once
	fromRoot     bool                                // its names start at the root, not among the value's siblings
	buildsRegexp bool
	readsAccount bool
}

func (p *property) findTransforms() []*transform {
	var source string
	for _, t := range p.typ.Transforms {
		if slices.Equal(t.Path, p.pattern) {
			source = t.Expression
		}
	}
	for _, e := range p.quirks.Of(quirks.Transform) {
		source = e.With.Scalar()
	}
	if source == "" {
		return nil
	}
	nestedMember := len(p.pattern) > 1 && !slices.Contains(p.pattern, "*")
	var transforms []*transform
	for text := range strings.SplitSeq(source, "$OR") {
		transforms = append(transforms, &transform{
			compile:      sync.OnceValues(func() (*jsonata.Expression, error) { return jsonata.Compile(text) }),
			fromRoot:     nestedMember && strings.Contains(text, p.pattern[0]+"."),
			buildsRegexp: buildsRegexp(text),
			readsAccount: strings.Contains(text, "$account"),
		})
	}
	return transforms
}

// buildsRegexp reports whether a string literal of the expression has the syntax of a regular expression.
func buildsRegexp(expression string) bool {
	var quote rune
	for _, r := range expression {
		switch {
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case r == quote:
			quote = 0
		case quote != 0 && strings.ContainsRune(`[*+^$?|`, r):
			return true
		}
	}
	return false
}

// transformResult is what a transform says that AWS returns: a value, or a regular expression for it.
type transformResult struct {
	value    *document.Node
	isRegexp bool
}

// describes reports whether live is the result, or the whole of it fits the regular expression.
func (r transformResult) describes(desired, live *document.Node) bool {
	if sameScalar(r.value, live) {
		return true
	}
	if !r.isRegexp || !r.value.Is(document.String) || !live.IsScalar() {
		return false
	}
	source := r.value.Text
	if text := desired.Scalar(); text != "" {
		source = strings.ReplaceAll(source, text, regexp.QuoteMeta(text)) // a dot in the user's value is a dot
	}
	compiled, err := regexp.Compile(`^(?:` + source + `)$`)
	return err == nil && compiled.MatchString(live.Text)
}

// transformed evaluates the property's transforms for a desired value. One that fails gives nothing.
func (pl *planner) transformed(at *cursor, desired *document.Node) []transformResult {
	if len(at.transforms) == 0 || desired.HasUnknown() {
		return nil
	}
	if desired.Is(document.Number) && len(desired.Text) > jsonata.ExactDigits {
		return nil
	}
	var results []transformResult
	for _, t := range at.transforms {
		variables := map[string]string{"account": "", "region": pl.in.Region}
		if t.readsAccount {
			variables["account"] = pl.in.account()
		}
		expression, err := t.compile()
		if err != nil {
			continue
		}
		value, err := expression.Evaluate(pl.transformInput(t, at, desired), variables)
		if err != nil {
			continue
		}
		if inner := value.Get(at.name()); inner != nil && desired.Get(at.name()) == nil {
			value = inner // it gave the whole object that holds the value
		}
		if !isNull(value) {
			results = append(results, transformResult{value, t.buildsRegexp})
		}
	}
	return results
}

// transformInput gives the object whose members a transform names.
func (pl *planner) transformInput(t *transform, at *cursor, desired *document.Node) *document.Node {
	if t.fromRoot {
		return overlay(pl.in.Desired, pl.in.Live)
	}
	// A transform of each item names the list.
	member := at
	for member.desiredObject == nil && member.parent != nil {
		member = member.parent
	}
	input := overlay(member.desiredObject, member.liveObject)
	if isObject(input) {
		input.Set(member.liveStep, desired) // the value itself takes nothing from the live one
	}
	return input
}

// overlay gives desired over live, so that a value in a partial file still has its siblings.
// Where desired is an object, the result is a new one.
func overlay(desired, live *document.Node) *document.Node {
	if !isObject(desired) {
		return cmp.Or(desired, live)
	}
	out := withoutChildren(desired)
	out.Fields = make([]document.Field, len(desired.Fields), len(desired.Fields)+len(live.Members()))
	copy(out.Fields, desired.Fields)
	for _, f := range live.Members() {
		if own := desired.Get(f.Key); own == nil || isObject(own) {
			out.Set(f.Key, overlay(own, f.Value))
		}
	}
	return out
}
