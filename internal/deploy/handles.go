package deploy

import (
	"slices"
	"strings"
	"unicode"

	"ccctl/internal/arn"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
)

// handle is a text by which other resources refer to one.
type handle struct {
	text string
	// generated means that AWS made it up, so it cannot be in a value by chance.
	generated bool
	// address means that another resource may report it too, as an instance does its Elastic IP.
	address bool
}

// handles lists the resource's identifier, its name, and its own ARN, id, URL and addresses.
func (r *instance) handles() []handle {
	t := r.schema
	generated := slices.ContainsFunc(t.Identifier, t.ReadOnly.Has) || arn.Is(r.Identifier)
	handles := []handle{{text: r.Identifier, generated: generated}}
	for _, f := range r.Live.Members() {
		switch {
		case !f.Value.Is(document.String):
		case quirks.IsOwnName(t, f.Key):
			handles = append(handles, handle{text: f.Value.Text})
		case t.ReadOnly.Has(document.Path{f.Key}) && isOwnAttribute(t.Noun(), f.Key):
			handles = append(handles, handle{text: f.Value.Text, generated: true})
		}
	}
	listed := quirks.Handles(t.Name)
	r.Live.Walk(func(p document.Path, n *document.Node) bool {
		if n.Is(document.String) && n.Text != "" && t.ReadOnly.Covers(p) && listed.Match(p.String()) {
			handles = append(handles, handle{text: n.Text, generated: true, address: true})
		}
		return !n.Is(document.List)
	})
	return handles
}

// isOwnAttribute tells a role's Arn or RoleId from an attribute such as a subnet's OwnerId.
func isOwnAttribute(noun, attribute string) bool {
	for _, suffix := range []string{"arn", "id", "url", "uri"} {
		if stem, ok := strings.CutSuffix(strings.ToLower(attribute), suffix); ok {
			return strings.HasSuffix(strings.ToLower(noun), stem)
		}
	}
	return false
}

func (v heldValue) refersTo(target *instance, h handle) bool {
	switch {
	case h.generated && strings.ContainsAny(h.text, ":/"):
		return containsWhole(v.text, h.text, isNameChar)
	case h.generated: // an id may be the start of a host name
		return containsWhole(v.text, h.text, isWordChar)
	}
	// A name such as "app" may be anything, so the place or the record must speak for it too.
	property := v.property()
	ownName := len(v.path) == 1 && quirks.IsOwnName(v.holder.schema, property)
	if ownName || v.holder.schema.IsTags(v.path[:1]) {
		return false
	}
	needed := v.holder.d == target.d && slices.Contains(v.holder.Entry.Needs, target.templateName())
	if v.text == h.text {
		return needed || strings.Contains(strings.ToLower(property), strings.ToLower(target.schema.Noun()))
	}
	// A resource that is still in the file may have stopped needing target since it was recorded.
	builtFromName := needed && v.holder.request == nil && !strings.HasSuffix(property, "Description")
	return isAddressOf(v.text, target.schema, h.text) || (builtFromName && containsWhole(v.text, h.text, isWordChar))
}

// property is the last name in the value's path.
func (v heldValue) property() string {
	for _, step := range slices.Backward(v.path) {
		if !document.IsInteger(step) {
			return step
		}
	}
	return ""
}

// serviceOf gives "s3" for AWS::S3::Bucket.
func serviceOf(t *schema.Type) string { return strings.ToLower(strings.Split(t.Name, "::")[1]) }

// isAddressOf recognises a name beside that of its service, as in s3://NAME/key and NAME.s3.amazonaws.com.
func isAddressOf(text string, t *schema.Type, name string) bool {
	service := serviceOf(t)
	startsHost := strings.HasPrefix(text, name+"."+service+".") || strings.Contains(text, "//"+name+"."+service+".")
	return startsHost || containsWhole(text, service+"://"+name, isNameChar)
}

// isARNOf recognises the ARN that a resource of that name will have, once it exists.
func isARNOf(text string, t *schema.Type, name string) bool {
	a, ok := arn.Parse(text)
	return ok && a.Service == serviceOf(t) && containsWhole(a.Resource, name, isNameChar)
}

func isWordChar(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-' || c == '_'
}

func isNameChar(c rune) bool { return isWordChar(c) || c == '.' }

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return !isWordChar(c) })
}

// containsWhole reports whether part is in text with no neighbour that joins it to a longer name.
func containsWhole(text, part string, joins func(rune) bool) bool {
	for from := 0; ; {
		i := strings.Index(text[from:], part)
		if i < 0 {
			return false
		}
		start := from + i
		end := start + len(part)
		startsWord := start == 0 || !joins(rune(text[start-1]))
		endsWord := end == len(text) || !joins(rune(text[end]))
		if startsWord && endsWord {
			return true
		}
		from = start + 1
	}
}
