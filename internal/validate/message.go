package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// explain turns violations into findings. A member that is missing only
// because it was misspelt or misplaced is reported once, where it was written.
func (s *subject) explain(violations []Violation) {
	if extra := len(violations) - diag.MaxFindings; extra > 0 {
		first := violations[diag.MaxFindings]
		violations = violations[:diag.MaxFindings]
		defer s.report(first.Path, diag.Errorf(first.Value.At, "%d more faults from here on are not shown", extra).
			WithHint("fix those above first"))
	}
	guesses := s.guessAll(violations)
	supplied := map[string]bool{}
	for _, g := range guesses {
		supplied[g.path.Pointer()] = true
	}
	for i, v := range violations {
		isSupplied := func(name string) bool { return supplied[v.Path.Key(name).Pointer()] }
		switch {
		case v.Keyword == "additionalProperties":
			s.report(v.Path, s.unknownKey(v, guesses[i]))
		case v.Key != "" && isSupplied(v.Key), slices.ContainsFunc(slices.Concat(v.choices...), isSupplied):
			// It is reported as the unknown key that was meant for it.
		case strings.HasSuffix(v.Value.Raw, ","):
			s.report(v.Path, s.finding(v).WithHint("remove the trailing comma, which YAML takes as part of the value"))
		default:
			s.report(v.Path, s.finding(v))
		}
	}
}

func (s *subject) finding(v Violation) diag.Finding {
	name, at := s.name(v.Path), v.Value.At
	switch v.Keyword {
	case notChecked:
		return diag.Warningf(at, "%s was not checked: %s", name, v.reason).WithHint("the service will check it")
	case "format":
		return s.badFormat(v)
	case "required":
		f := diag.Errorf(s.parentAt(v), "%s needs the property %q", name, v.Key)
		f.Suggestion = v.Key
		return f.WithHint("add %s%s", v.Key, describe(s.shape.At(v.Path.Key(v.Key))))
	case "dependencies":
		f := diag.Errorf(s.parentAt(v), "%s needs the property %q when it has %q", name, v.Key, v.names[0])
		f.Suggestion = v.Key
		return f.WithHint("add %s, or remove %s", v.Key, v.names[0])
	case "type":
		return s.wrongType(v)
	case "enum", "const":
		return s.notAllowed(v)
	case "pattern":
		return s.noMatch(v)
	case "uniqueItems":
		return s.duplicate(v)
	case "oneOf", "anyOf":
		return s.noAlternative(v)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return diag.Errorf(at, "%s must be %s%s", name, numberRange(v.place), s.instead(v)).
			WithHint("use a number in that range")
	case "multipleOf":
		return diag.Errorf(at, "%s must be a multiple of %s%s", name, bound(v.place, v.Keyword), s.instead(v)).
			WithHint("round it to one")
	case "minLength", "maxLength":
		return s.wrongSize(v, "Length", "character", utf8.RuneCountInString(v.Value.Text))
	case "minItems", "maxItems":
		return s.wrongSize(v, "Items", "item", len(v.Value.Items))
	case "minProperties", "maxProperties":
		return s.wrongSize(v, "Properties", "key", len(v.Value.Fields))
	case "contains":
		return diag.Errorf(at, "%s lacks an item that it must have: %s", name, shorten(v.place.Get("contains").JSON())).
			WithHint("add one")
	}
	if names := v.place.Get("not").Get("required").Texts(); len(names) > 0 {
		return diag.Errorf(s.parentAt(v), "%s cannot have %s here", name, diag.Join(names, "together with")).
			WithHint("remove %s", diag.Join(names, "or"))
	}
	return diag.Errorf(at, "%s has a value that the schema rules out", name).
		WithHint("see: %s", s.t.Command("schema show"))
}

// name is how a message refers to the value at p.
func (s *subject) name(p document.Path) string {
	if len(p) == 0 {
		return s.t.Name
	}
	return p.String()
}

// parentAt is where to point for a problem with a whole object: at its key, if it has one.
func (s *subject) parentAt(v Violation) diag.Range {
	switch {
	case v.field != nil:
		return v.field.At
	case len(v.Path) == 0 && s.opts.At != diag.Range{}:
		return s.opts.At
	}
	return v.Value.At
}

func (s *subject) isSecret(p document.Path) bool {
	return !s.opts.ShowSecrets && s.t.WriteOnly.Covers(p)
}

// shown is the value as a message may quote it.
func (s *subject) shown(v Violation) string {
	switch {
	case !v.Value.IsScalar():
		return kindOf(v.Value)
	case s.isSecret(v.Path):
		return diag.Mask
	}
	return quote(v.Value)
}

func (s *subject) instead(v Violation) string { return ", not " + s.shown(v) }

func (s *subject) explainCommand(p document.Path) string {
	names := slices.DeleteFunc(slices.Clone(p), document.IsInteger)
	if len(names) == 0 {
		return s.t.Command("explain")
	}
	return s.t.Command("explain", names.String())
}

// mayBeNewer adds the way out for what AWS may have added since the schema was saved.
func (s *subject) mayBeNewer(f diag.Finding) diag.Finding {
	saved := "the cached schemas"
	switch {
	case s.t.Origin == schema.Folder, s.t.Origin == schema.Described && !s.opts.Offline:
		return f
	case s.t.Origin == schema.Snapshot:
		saved = "the built-in schemas"
	}
	f.SharedHint = "if it is newer than " + saved + ", run ccctl schema update, or send it with --no-validate"
	return f
}

func (s *subject) wrongType(v Violation) diag.Finding {
	wanted := make([]string, len(v.Expected))
	for i, name := range v.Expected {
		wanted[i] = typeInWords(name)
	}
	found := kindOf(v.Value)
	if s.t.WriteOnly.Below(v.Path) {
		v.Value.Hide() // in the wrong shape, its secrets are not where the schema says
	} else if v.Value.IsScalar() && !s.isSecret(v.Path) {
		found = "the " + v.Value.Kind.String() + " " + quote(v.Value)
	}
	f := diag.Errorf(v.Value.At, "%s must be %s, not %s", s.name(v.Path), diag.Join(wanted, "or"), found)
	wants := func(name string) bool { return slices.Contains(v.Expected, name) }
	shape := s.shape.At(v.Path)
	switch {
	case v.Value.Is(document.Null):
		return f.WithHint("give it a value, or remove it")
	case wants("array") && v.Value.Is(document.Object) && isPairs(shape.Item(), v.Value):
		return f.WithHint("write each entry as an item: - {Key: name, Value: text}")
	case wants("array"):
		return f.WithHint(`put it in [ ], or start each item with "- "`)
	case wants("object") && v.Value.Is(document.List) && shape.IsMap():
		return f.WithHint("write each entry as name: value, with no dash")
	case v.Value.Is(document.List) && (wants("object") || len(v.Value.Items) < 2):
		return f.WithHint("give one value, with no dash or [ ]")
	case wants("object") && len(shape.Names()) > 0:
		return f.WithHint("it takes %s", some(shape.Names()))
	case wants("string"):
		return f.WithHint("give one piece of text; put it in quotes if it is JSON or holds a colon")
	case wants("boolean"):
		return f.WithHint("write true or false")
	case wants("integer") || wants("number"):
		return f.WithHint("write it in digits, with no unit or separator")
	}
	return f.WithHint("see: %s", s.explainCommand(v.Path))
}

// isPairs reports whether value is a map written where a list of Key and Value is wanted.
func isPairs(item *schema.Shape, value *document.Node) bool {
	return item.Declared("Key") != nil && item.Declared("Value") != nil && value.Get("Key") == nil
}

func (s *subject) notAllowed(v Violation) diag.Finding {
	var quoted []string
	for _, value := range v.allowed {
		if text := quote(value); !slices.Contains(quoted, text) {
			quoted = append(quoted, text)
		}
	}
	wanted := "one of " + some(quoted)
	if len(quoted) <= 2 {
		wanted = diag.Join(quoted, "or")
	}
	f := diag.Errorf(v.Value.At, "%s must be %s%s", s.name(v.Path), wanted, s.instead(v))
	near, ok := nearestValue(v.Value, scalars(v.allowed))
	if !ok {
		return s.mayBeNewer(f.WithHint("see the values with: %s", s.explainCommand(v.Path)))
	}
	f = f.WithSuggestion(near)
	if diag.Distance(v.Value.Text, near) == 0 {
		return f
	}
	return s.mayBeNewer(f)
}

func nearestValue(value *document.Node, allowed []string) (string, bool) {
	if !value.Is(document.String) {
		return "", false // 15 is not a typo for 150
	}
	if near, ok := diag.Nearest(value.Text, allowed); ok || len(allowed) != 1 {
		return near, ok
	}
	return allowed[0], true
}

func (s *subject) noMatch(v Violation) diag.Finding {
	// Some schemas pair each value of an enum with a pattern that takes it in any letter case.
	v.allowed = s.shape.At(v.Path).Enum()
	if len(v.patterns) > 1 && len(v.allowed) == len(v.patterns) {
		return s.notAllowed(v)
	}
	f := diag.Errorf(v.Value.At, "%s must match the pattern %s, and %s does not",
		s.name(v.Path), diag.Join(v.patterns, "or"), s.shown(v))
	if near, ok := diag.Nearest(v.Value.Text, scalars(v.allowed)); ok && near != v.Value.Text {
		return f.WithSuggestion(near)
	}
	if v.Value.Text != strings.TrimSpace(v.Value.Text) && !s.isSecret(v.Path) {
		return f.WithHint("look at the space or line break at its start or end")
	}
	return f.WithHint("change it to fit; if the pattern itself is wrong, send it with --no-validate")
}

func (s *subject) badFormat(v Violation) diag.Finding {
	format := v.place.Get("format").Text
	f := diag.Warningf(v.Value.At, "%s should be a %s%s", s.name(v.Path), format, s.instead(v))
	if format == "date-time" {
		return f.WithHint("the service may refuse it: write it with a zone, as in 2030-01-31T12:00:00Z")
	}
	return f.WithHint("the service may refuse it")
}

func (s *subject) duplicate(v Violation) diag.Finding {
	seen := map[string]int{}
	for i, item := range v.Value.Items {
		text := item.Canonical()
		if first, ok := seen[text]; ok && !item.HasUnknown() {
			return diag.Errorf(item.At, "%s has a duplicate: item [%d] is the same as item [%d]",
				s.name(v.Path), i, first).WithHint("remove one of the two")
		}
		seen[text] = i
	}
	return diag.Errorf(v.Value.At, "%s has a duplicate item", s.name(v.Path)).WithHint("remove it")
}

func (s *subject) noAlternative(v Violation) diag.Finding {
	name, at := s.name(v.Path), s.parentAt(v)
	switch {
	case v.names != nil:
		return diag.Errorf(at, "%s cannot have %s together", name, diag.Join(v.names, "and")).
			WithHint("they belong to alternatives: keep only one")
	case v.choices != nil:
		choices := make([]string, len(v.choices))
		for i, names := range v.choices {
			choices[i] = diag.Join(names, "and")
			if len(names) > 1 {
				choices[i] = "(" + choices[i] + ")"
			}
		}
		return diag.Errorf(at, "%s needs one of %s", name, some(choices)).
			WithHint("add one; see: %s", s.explainCommand(v.Path))
	}
	return diag.Errorf(at, "%s fits more than one of its alternatives, and must fit exactly one", name).
		WithHint("see: %s; if the schema itself is wrong, send it with --no-validate", s.explainCommand(v.Path))
}

func (s *subject) wrongSize(v Violation, suffix, unit string, size int) diag.Finding {
	low, high := bound(v.place, "min"+suffix), bound(v.place, "max"+suffix)
	if low == "0" {
		low = ""
	}
	wanted := between(low, high) + " " + unit
	if !strings.HasSuffix(wanted, " 1 "+unit) {
		wanted += "s"
	}
	found := ", not " + strconv.Itoa(size)
	if s.isSecret(v.Path) && v.Value.IsScalar() {
		found = ""
	}
	f := diag.Errorf(v.Value.At, "%s must have %s%s", s.name(v.Path), wanted, found)
	switch {
	case strings.HasPrefix(v.Keyword, "max"):
		return f.WithHint("make it shorter")
	case size == 0:
		return f.WithHint("fill it in, or leave it out if it is optional")
	}
	return f.WithHint("make it longer")
}

// describe says what a missing member should hold, as the end of a sentence.
func describe(shape *schema.Shape) string {
	if values := shape.Enum(); len(values) > 0 {
		return fmt.Sprintf(" (%s)", some(scalars(values)))
	}
	if names := shape.TypeNames(); len(names) > 0 {
		return fmt.Sprintf(" (%s)", typeInWords(names[0]))
	}
	return ""
}
