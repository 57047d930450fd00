package inventory

import (
	"regexp"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/schema"
)

// Tag is a condition on a resource's tags.
type Tag struct {
	Key string
	// Values are those that the tag may have. With none, it need only be there.
	Values []string
	// Not turns the condition around, so that a resource without the tag meets it.
	Not bool
}

func (c Tag) holds(tags map[string]string) bool {
	value, present := tags[c.Key]
	matches := present && (c.Values == nil || slices.Contains(c.Values, value))
	return matches != c.Not
}

// ParseTags reads the words of --tag.
func ParseTags(words []string) ([]Tag, error) {
	var tags []Tag
	for _, word := range words {
		key, value, hasValue := strings.Cut(word, "=")
		if key == "" {
			return nil, fail.Invalidf("--tag takes KEY=VALUE or KEY, not %q", word)
		}
		tag := Tag{Key: key}
		if hasValue {
			tag.Values = []string{value}
		}
		tags = append(tags, tag)
	}
	return tags, nil
}

// LooksLikeSelector reports whether a word of --tag would mean something else to -l.
func LooksLikeSelector(word string) bool {
	tags, err := ParseSelector(word)
	if err != nil {
		return false
	}
	return len(tags) > 1 || tags[0].Not || strings.Contains(word, tags[0].Key+"==") || strings.HasSuffix(word, ")")
}

// ParseSelector reads one of kubectl's label selectors, such as env=prod,team!=web,tier in (a,b),!temp.
// Keys and values may hold what AWS allows in a tag and Kubernetes does not, such as colons and spaces.
func ParseSelector(text string) ([]Tag, error) {
	const key, value = `([^=!,()<>]+?)`, `([^!,()]*?)`
	requirement := regexp.MustCompile(`^\s*(?:` +
		key + `\s*(==|!=|=)\s*` + value + `|` +
		key + `\s+(in|notin)\s*\(([^()]+)\)|` +
		`(!?)\s*` + key + `)\s*(,|$)`)
	var tags []Tag
	for rest := text; ; {
		match := requirement.FindStringSubmatch(rest)
		if match == nil || strings.TrimSpace(match[1]+match[4]+match[8]) == "" {
			return nil, fail.Invalidf("-l: %q is not a selector", text).
				WithHint("join these with commas: KEY=VALUE, KEY!=VALUE, KEY, !KEY, KEY in (A,B), KEY notin (A,B)")
		}
		switch {
		case match[1] != "":
			tags = append(tags, Tag{Key: match[1], Values: []string{match[3]}, Not: match[2] == "!="})
		case match[4] != "":
			tags = append(tags, Tag{Key: match[4], Values: splitValues(match[6]), Not: match[5] == "notin"})
		default:
			tags = append(tags, Tag{Key: match[8], Not: match[7] == "!"})
		}
		if match[9] == "" {
			return tags, nil
		}
		rest = rest[len(match[0]):]
	}
}

func splitValues(text string) []string {
	values := strings.Split(text, ",")
	for i, value := range values {
		values[i] = strings.TrimSpace(value)
	}
	return values
}

// HidesTags reports whether a type takes tags that a read does not give back.
func HidesTags(t *schema.Type) bool { return t.WriteOnly.Covers(tagPath(t)) }

func hasTags(t *schema.Type, properties *document.Node, wanted []Tag) bool {
	if len(wanted) == 0 {
		return true
	}
	tags := tagsAt(tagPath(t), properties)
	if len(tags) == 0 && HidesTags(t) { // or !keep would pick what is tagged keep
		return false
	}
	return !slices.ContainsFunc(wanted, func(c Tag) bool { return !c.holds(tags) })
}

func tagPath(t *schema.Type) document.Path {
	if path := t.TagPath(); path != nil {
		return path
	}
	return document.Path{"Tags"} // the schema may be older than the type's tags
}

func tagsAt(path document.Path, properties *document.Node) map[string]string {
	tags := map[string]string{}
	for _, at := range (schema.PathSet{path}).In(properties) {
		collectTags(properties.Find(at), tags)
	}
	return tags
}

// collectTags reads a map of tags, a list of pairs, or an object around such a list.
func collectTags(n *document.Node, tags map[string]string) {
	for _, f := range n.Members() {
		if f.Value.Is(document.List) {
			collectTags(f.Value, tags)
		} else {
			tags[f.Key] = f.Value.Scalar()
		}
	}
	for _, pair := range n.Elements() {
		var key, value string
		for _, f := range pair.Members() {
			switch strings.TrimPrefix(strings.ToLower(f.Key), "tag") {
			case "key":
				key = f.Value.Scalar()
			case "value":
				value = f.Value.Scalar()
			}
		}
		tags[key] = value
	}
}
