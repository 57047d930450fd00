package plan

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	jsonata "github.com/blues/jsonata-go"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// transform is one alternative of a propertyTransform.
type transform struct {
	compiled func() (*jsonata.Expr, error)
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
			compiled: sync.OnceValues(func() (*jsonata.Expr, error) { return jsonata.Compile(escapeLineBreaks(text)) }),
			fromRoot: len(s.pattern) > 1 && !slices.Contains(s.pattern, "*") && strings.Contains(text, s.pattern[0]+"."),
			pattern:  buildsPattern(text),
			account:  strings.Contains(text, "$account"),
		})
	}
	return all
}

// escapeLineBreaks mends the regular expressions that hold a raw line break, which the library refuses.
func escapeLineBreaks(expression string) string {
	return strings.ReplaceAll(strings.TrimSpace(expression), "/\n", `/\n`)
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
	const exactDigits = 15 // of a float64, which is all that JSONata has
	if desired.Is(document.Number) && len(desired.Text) > exactDigits {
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
		} else if members, ok := scope.(map[string]any); ok {
			// The value itself takes nothing from the live one. A transform of each item names the list.
			members[holder.step] = overlay(desired, nil)
		}
		account := ""
		if t.account {
			account = w.in.account()
		}
		value := t.evaluate(scope, map[string]any{"account": account, "region": w.in.Region})
		if inner := value.Get(at.name()); inner != nil && desired.Get(at.name()) == nil {
			value = inner // it gave the whole object that holds the value
		}
		if value != nil && !value.Is(document.Null) {
			results = append(results, result{value, t.pattern})
		}
	}
	return results
}

// evaluating is held during any evaluation: the library keeps state in its shared built-in functions.
var evaluating sync.Mutex

func (t *transform) evaluate(scope any, variables map[string]any) (n *document.Node) {
	evaluating.Lock()
	defer evaluating.Unlock()
	defer func() {
		if recover() != nil { // the library panics on some expressions
			n = nil
		}
	}()
	expression, err := t.compiled()
	if err != nil || expression.RegisterVars(variables) != nil {
		return nil
	}
	value, err := expression.Eval(scope)
	if err != nil {
		return nil
	}
	n, _ = document.FromValue(value)
	return n
}

// overlay gives desired over live in the library's form, so that a partial file still has its siblings.
func overlay(desired, live *document.Node) any {
	if desired == nil {
		desired, live = live, nil
	}
	switch {
	case desired.Is(document.Number):
		number, _ := strconv.ParseFloat(desired.Text, 64)
		return number
	case desired.Is(document.List):
		items := make([]any, len(desired.Items))
		for i, item := range desired.Items {
			items[i] = overlay(item, nil)
		}
		return items
	case desired.Is(document.Object):
		members := map[string]any{}
		for _, key := range slices.Concat(desired.Keys(), live.Keys()) {
			if _, done := members[key]; !done {
				if value := overlay(desired.Get(key), live.Get(key)); value != nil {
					members[key] = value
				}
			}
		}
		return members
	}
	return desired.Value()
}
