package explain

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Starter writes a resource file with the required properties, and with all
// the rest commented out when asked. Each value to fill in is left blank,
// which validation names and which can never be sent by mistake.
func Starter(t *schema.Type, all bool) string {
	w := starterWriter{t: t, all: all, listed: map[string]document.Path{}}
	lines := []string{"# Fill in each blank value; ccctl validate -f FILE names those that are left."}
	if all {
		lines = append(lines, "# Optional properties are commented out.")
	} else {
		lines = append(lines, "# ccctl init "+t.Name+" --all adds the optional properties.")
	}
	if page := documentationURL(t); page != "" {
		lines = append(lines, comment(page))
	}
	inline, members := w.object(t.Root(), nil, inRequired)
	var notes []string
	if inline != "" {
		notes = []string{"nothing is required; remove the {} when you add a property"}
	}
	if sets := t.Root().Alternatives(); len(sets) > 1 {
		notes = append(notes, "give "+Choice(sets))
	}
	lines = append(lines, "Type: "+t.Name, entry("Properties:", inline, notes))
	return strings.Join(append(lines, prefixed("  ", members)...), "\n") + "\n"
}

// Skeleton is the starter with every property written out, for formats that have no comments.
func Skeleton(t *schema.Type) string {
	w := starterWriter{t: t, all: true, listed: map[string]document.Path{}}
	inline, members := w.object(t.Root(), nil, inOptional)
	lines := []string{"Type: " + t.Name, entry("Properties:", inline, nil)}
	return strings.Join(append(lines, prefixed("  ", members)...), "\n")
}

type starterWriter struct {
	t      *schema.Type
	all    bool
	listed map[string]document.Path // as in describer, for the commented parts
}

// section says which part of the file is being written.
type section int

const (
	inRequired section = iota // the part that is not commented out; an optional member gets a "# "
	inOptional                // inside an optional member, where every member is written plainly
)

// object returns "{}" if no member is required, and the members' lines.
func (w *starterWriter) object(s *schema.Shape, p document.Path, in section) (inline string, lines []string) {
	required := w.required(s, p)
	var optional []string
	for _, name := range sortedMembers(w.t, s, p) {
		switch at := p.Key(name); {
		case slices.Contains(required, name):
			lines = append(lines, w.member(chosenMember(s, name), at, in)...)
		case !w.all || !w.t.IsInput(at) || w.t.Deprecated.Has(at):
		case in == inOptional:
			optional = append(optional, w.member(s.Member(name), at, inOptional)...)
		default:
			optional = append(optional, prefixed("# ", w.member(s.Member(name), at, inOptional))...)
		}
	}
	if len(lines) == 0 && (in == inRequired || len(optional) == 0) {
		inline = "{}"
	}
	return inline, append(lines, optional...)
}

// firstChoice lists a shape with the branches that apply when the first of any alternatives is taken.
func firstChoice(s *schema.Shape) []*schema.Shape {
	chosen := []*schema.Shape{s}
	for i := 0; i < len(chosen); i++ {
		c := chosen[i]
		for _, branch := range slices.Concat(c.AllOf, c.OneOf[:min(1, len(c.OneOf))], c.AnyOf[:min(1, len(c.AnyOf))]) {
			if !slices.Contains(chosen, branch) {
				chosen = append(chosen, branch)
			}
		}
	}
	return chosen
}

// chosenMember is a member's shape under firstChoice, where several branches may each add to it.
func chosenMember(s *schema.Shape, name string) *schema.Shape {
	var parts []*schema.Shape
	for _, branch := range firstChoice(s) {
		i := slices.IndexFunc(branch.Properties, func(p schema.Property) bool { return p.Name == name })
		if i >= 0 {
			parts = append(parts, branch.Properties[i].Shape)
		}
	}
	if len(parts) < 2 {
		return s.Member(name)
	}
	return &schema.Shape{AllOf: parts, Description: parts[0].Description}
}

// required lists the members of the smallest valid object.
func (w *starterWriter) required(s *schema.Shape, p document.Path) []string {
	var names []string
	for _, branch := range firstChoice(s) {
		names = append(names, branch.Required...)
	}
	for _, name := range names {
		for _, other := range s.Node.Get("dependencies").Get(name).Elements() {
			names = append(names, other.Text)
		}
	}
	minCount, _ := strconv.Atoi(s.Node.Get("minProperties").Scalar())
	if len(s.OneOf) > 1 {
		minCount = max(minCount, 1) // an empty object would fit every branch
	}
	for _, name := range s.Names() {
		if len(names) < minCount && !slices.Contains(names, name) && w.t.IsInput(p.Key(name)) {
			names = append(names, name)
		}
	}
	return names
}

func (w *starterWriter) member(s *schema.Shape, p document.Path, in section) []string {
	const maxValues = 8
	f := summarise(w.t, s, p)
	marks := slices.DeleteFunc(f.Marks, func(mark string) bool {
		return mark == "unordered" || (mark == "required" && in == inRequired)
	})
	limits := slices.DeleteFunc(f.Limits, func(limit string) bool { return strings.Contains(limit, "pattern ") })
	notes := slices.Concat([]string{f.DataType}, marks, limits)
	if len(f.Enum) > 1 {
		notes = append(notes, "one of "+f.Values(maxValues))
	}
	if len(f.RefersTo) > 0 {
		notes = append(notes, "refers to "+f.Targets())
	}
	if f.Default != nil {
		notes = append(notes, "default "+f.Default.JSON())
	}
	if len(f.Alternatives) > 1 {
		notes = append(notes, "give "+Choice(f.Alternatives))
	}
	var inline string
	var below []string
	elem, _ := element(s, p)
	first, seen := w.listed[elem.Identity()]
	if seen && in == inOptional && len(elem.Names()) > 0 {
		notes = append(notes, "as in "+first.String())
	} else {
		if !seen && w.all {
			w.listed[elem.Identity()] = p
		}
		inline, below = w.value(s, p, in)
	}
	if inline == "{}" && len(below) > 0 {
		notes = append(notes, "remove the {} when you add a member")
	}
	var lines []string
	if summary := f.Summary(); summary != "" {
		lines = append(lines, comment(summary))
	}
	lines = append(lines, entry(yamlKey(f.Name)+":", inline, notes))
	return append(lines, prefixed("  ", below)...)
}

// value returns what follows a key on its line, and the lines below. Nothing at all is a placeholder.
func (w *starterWriter) value(s *schema.Shape, p document.Path, in section) (inline string, below []string) {
	const maxDepth = 40 // a schema can require itself
	const maxItems = 8
	switch {
	case s == nil || len(p) > maxDepth:
	case s.Item() != nil && !s.Wants("string"):
		inline, lines := w.value(s.Item(), p.Key("*"), in)
		item := prefixed("  ", lines)
		if inline != "" || len(lines) == 0 || strings.HasPrefix(lines[0], "#") {
			item = append([]string{entry("-", inline, nil)}, item...)
		} else {
			item[0] = "- " + lines[0]
		}
		minCount, _ := strconv.Atoi(s.Node.Get("minItems").Scalar())
		if minCount > maxItems || (minCount > 1 && inline != "") {
			return "", nil
		}
		return "", slices.Repeat(item, max(minCount, 1))
	case len(s.Names()) > 0, s.Closed && !s.IsMap() && s.Wants("object"):
		return w.object(s, p, in)
	case len(s.Enum()) == 1:
		return s.Enum()[0].JSON(), nil
	}
	return "", nil
}

func entry(head, inline string, notes []string) string {
	if inline != "" {
		head += " " + inline
	}
	if len(notes) == 0 {
		return head
	}
	return head + "  " + comment(strings.Join(notes, "; "))
}

// comment keeps a schema's text on one line, whatever it holds.
func comment(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return "# " + strings.Join(words, " ")
}

func yamlKey(name string) string {
	needsQuotes := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if name == "" || strings.ContainsFunc(name, needsQuotes) {
		return strconv.QuoteToASCII(name)
	}
	return name
}

func prefixed(prefix string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = prefix + line
	}
	return out
}
