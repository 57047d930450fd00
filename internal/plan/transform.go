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

// transform is one alternative of a propertyTransform.
type transform struct {
	compiled func() (*jsonata.Expression, error)
	fromRoot bool // its names start at the root, not among the value's siblings
	pattern  bool // it builds a regular expression
	account  bool // it reads $account
}

func (s *site) findTransforms() []*transform {
	var source string
	for _, t := range s.t.Transforms {
		if slices.Equal(t.Path, s.pattern) {
			source = t.Expression
		}
	}
	for _, e := range s.facts.Of(quirks.Transform) {
		source = e.With.Scalar()
	}
	if source == "" {
		return nil
	}
	var all []*transform
	for text := range strings.SplitSeq(source, "$OR") {
		all = append(all, &transform{
			compiled: sync.OnceValues(func() (*jsonata.Expression, error) { return jsonata.Compile(text) }),
			fromRoot: len(s.pattern) > 1 && !slices.Contains(s.pattern, "*") && strings.Contains(text, s.pattern[0]+"."),
			pattern:  buildsPattern(text),
			account:  strings.Contains(text, "$account"),
		})
	}
	return all
}

// buildsPattern reports whether a string literal of the expression has the syntax of a regular expression.
func buildsPattern(expression string) bool {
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

// result is what a transform says that AWS returns.
type result struct {
	value   *document.Node
	pattern bool
}

// matches reports whether live is the result, or the whole of it fits the result as a pattern.
func (r result) matches(desired, live *document.Node) bool {
	if sameScalar(r.value, live) {
		return true
	}
	if !r.pattern || !r.value.Is(document.String) || !live.IsScalar() {
		return false
	}
	text := r.value.Text
	if own := desired.Scalar(); own != "" {
		text = strings.ReplaceAll(text, own, regexp.QuoteMeta(own)) // a dot in the user's value is a dot
	}
	pattern, err := regexp.Compile(`^(?:` + text + `)$`)
	return err == nil && pattern.MatchString(live.Text)
}

// transformed evaluates the site's transforms for a desired value. One that fails gives nothing.
func (w *walker) transformed(at *cursor, desired *document.Node) []result {
	if len(at.transforms) == 0 || desired.HasUnknown() {
		return nil
	}
	if desired.Is(document.Number) && len(desired.Text) > jsonata.ExactDigits {
		return nil
	}
	holder := at
	for holder.desired == nil && holder.parent != nil {
		holder = holder.parent
	}
	var results []result
	for _, t := range at.transforms {
		scope := overlay(holder.desired, holder.live)
		if t.fromRoot {
			scope = overlay(w.in.Desired, w.in.Live)
		} else if scope.Is(document.Object) {
			// The value itself takes nothing from the live one. A transform of each item names the list.
			scope.Set(holder.step, desired)
		}
		account := ""
		if t.account {
			account = w.in.account()
		}
		expression, err := t.compiled()
		if err != nil {
			continue
		}
		value, err := expression.Evaluate(scope, map[string]string{"account": account, "region": w.in.Region})
		if err != nil {
			continue
		}
		if inner := value.Get(at.name()); inner != nil && desired.Get(at.name()) == nil {
			value = inner // it gave the whole object that holds the value
		}
		if !value.Is(document.Null) {
			results = append(results, result{value, t.pattern})
		}
	}
	return results
}

// overlay gives desired over live, so that a value in a partial file still has its siblings.
// Where desired is an object, the result is a new one.
func overlay(desired, live *document.Node) *document.Node {
	if !desired.Is(document.Object) {
		return cmp.Or(desired, live)
	}
	out := document.NewObject(slices.Clone(desired.Fields)...)
	for _, f := range live.Members() {
		out.Set(f.Key, overlay(desired.Get(f.Key), f.Value))
	}
	return out
}
