package export

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"ccctl/internal/arn"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
	"ccctl/internal/spec"
)

// target is a way to get a text from a resource: Ref, or else an attribute.
type target struct {
	item      *item
	attribute string
	// prefix is the start of an ARN that ends in that value.
	prefix string
}

// targets finds the resource that a text stands for.
type targets struct {
	// unique holds the ARNs and generated ids, which mean their resource wherever they are.
	unique map[string]target
	// lengths are those of the keys of unique, longest first.
	lengths []int
	// names holds the texts that someone chose, which may be anywhere by chance.
	names map[string][]target
}

func findTargets(items []*item, place Place) *targets {
	ts := &targets{unique: map[string]target{}, names: map[string][]target{}}
	builtARN := func(it *item) []claim { return it.builtARN(place) }
	// The first to claim a text keeps it, so the surer claims come first.
	kinds := []func(*item) []claim{(*item).refClaim, (*item).identityClaims, (*item).otherClaims, builtARN}
	for _, claims := range kinds {
		for _, it := range items {
			for _, c := range claims(it) {
				ts.add(c)
			}
		}
	}
	lengths := map[int]bool{}
	for text := range ts.unique {
		lengths[len(text)] = true
	}
	ts.lengths = slices.Sorted(maps.Keys(lengths))
	slices.Reverse(ts.lengths)
	return ts
}

// claim is a text with the target that gives it.
type claim struct {
	text string
	target
}

// add takes a text that the resource was given as a name at most: the identifier of a bucket's policy is the bucket's.
func (ts *targets) add(c claim) {
	holdsText := func(f document.Field) bool { return f.Value.Text == c.text }
	given := slices.ContainsFunc(c.item.properties.Fields, holdsText)
	_, taken := ts.unique[c.text]
	switch {
	case c.text == "" || taken:
	case !given && looksUnique(c.text):
		ts.unique[c.text] = c.target
	case !slices.ContainsFunc(ts.names[c.text], func(t target) bool { return t.item == c.item }):
		ts.names[c.text] = append(ts.names[c.text], c.target)
	}
}

func looksUnique(text string) bool {
	const shortest = 8
	isAddress := arn.Is(text) || strings.Contains(text, ".amazonaws.")
	return isAddress ||
		len(text) >= shortest && strings.ContainsAny(text, "0123456789") && strings.ContainsFunc(text, unicode.IsLetter)
}

// ref is the value of Ref, or "" where CloudFormation's is not known.
func (it *item) ref() string {
	ref := quirks.RefOf(it.Type, it.properties)
	if ref.Certainty != quirks.Confirmed {
		return ""
	}
	text, _ := ref.Value(it.Identifier, it.Read)
	return text
}

func (it *item) refClaim() []claim { return []claim{{it.ref(), target{item: it}}} }

// identityClaims are for the attributes that hold the resource's own ARN, id or name.
func (it *item) identityClaims() []claim {
	noun := strings.ToLower(it.Type.Noun())
	return it.attributeClaims(func(p document.Path) bool {
		name := strings.ToLower(p[0])
		for _, suffix := range []string{"arn", "id", "name"} {
			if stem, ok := strings.CutSuffix(name, suffix); ok && len(p) == 1 && strings.HasSuffix(noun, stem) {
				return true
			}
		}
		return schema.PathSet(it.Type.Identifier).Has(p) && it.Type.ReadOnly.Has(p)
	})
}

func (it *item) otherClaims() []claim {
	claims := it.attributeClaims(func(p document.Path) bool {
		name := p[len(p)-1]
		return slices.ContainsFunc(rules().OwnAttributes, func(own rule) bool { return matches(own.Names, name) })
	})
	return slices.DeleteFunc(claims, func(c claim) bool { return !looksUnique(c.text) })
}

// attributeClaims picks from the texts that GetAtt gives in CloudFormation too.
func (it *item) attributeClaims(pick func(document.Path) bool) []claim {
	var claims []claim
	facts := spec.For(it.Type.Name)
	it.Read.Walk(func(p document.Path, n *document.Node) bool {
		if n.Is(document.String) && pick(p) && it.Type.Root().At(p) != nil {
			attribute := strings.Join(p, ".")
			if _, known := facts.Attribute(attribute); known || it.Type.ReadOnly.Has(p) {
				claims = append(claims, claim{n.Text, target{item: it, attribute: attribute}})
			}
		}
		return n.Is(document.Object)
	})
	slices.SortFunc(claims, func(a, b claim) int { return strings.Compare(a.attribute, b.attribute) })
	return claims
}

// builtARN is for an ARN that ends in the resource's name, where no attribute has it in just that form.
func (it *item) builtARN(place Place) []claim {
	here := strings.NewReplacer("${Partition}", place.Partition, "${Region}", place.Region, "${Account}", place.Account)
	form := here.Replace(spec.For(it.Type.Name).ARNTemplate())
	prefix, variable, _ := strings.Cut(form, "${")
	name := it.ref()
	if strings.Index(variable, "}") != len(variable)-1 || variable == "" || name == "" || name != it.ownName() {
		return nil
	}
	if strings.HasPrefix(name, "/") {
		prefix = strings.TrimSuffix(prefix, "/")
	}
	return []claim{{prefix + name, target{item: it, prefix: prefix}}}
}

// uniqueAt finds the longest ARN or id that is at text[start:], and is not just the start of another.
func (ts *targets) uniqueAt(text string, start int) (target, int) {
	for _, length := range ts.lengths {
		end := start + length
		if end > len(text) {
			continue
		}
		found, ok := ts.unique[text[start:end]]
		if !ok {
			continue
		}
		if end == len(text) {
			return found, length
		}
		nameGoesOn := arn.Is(text[start:]) && strings.ContainsRune("-_.", rune(text[end]))
		if !nameGoesOn && !isAlphanumeric(text[end]) {
			return found, length
		}
	}
	return target{}, 0
}

func isAlphanumeric(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}
