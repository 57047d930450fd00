package catalog

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/schema"
)

// Info is the documented Type value. Operations is nil when they are not known.
type Info struct {
	Type       string
	Operations []schema.Operation
}

// Types lists every type at hand, by name, each as Load would give it.
func (c *Catalog) Types() []Info {
	all := map[string]Info{}
	packs := []*packed{c.snapshot, c.download()}
	if packs[1] != nil && packs[1].taken.Before(c.snapshot.taken) {
		slices.Reverse(packs)
	}
	for _, p := range packs {
		for _, info := range p.types() {
			all[strings.ToLower(info.Type)] = info
		}
	}
	for _, name := range slices.Concat(c.cache().names(), c.folder.names()) {
		if t, err := c.Load(name); err == nil {
			all[strings.ToLower(name)] = Info{t.Name, t.Operations()}
		}
	}
	infos := make([]Info, 0, len(all))
	for _, key := range slices.Sorted(maps.Keys(all)) {
		infos = append(infos, all[key])
	}
	return infos
}

// Names lists the name of every type at hand, reading as few schemas as it can.
func (c *Catalog) Names() []string {
	names := make([]string, len(c.snapshot.Entries))
	for i, e := range c.snapshot.Entries {
		names[i] = e.Name
	}
	others := slices.Concat(c.cache().names(), c.folder.names())
	for _, info := range c.download().types() {
		if c.snapshot.find(info.Type) == nil {
			names = append(names, info.Type)
		}
	}
	for _, other := range others {
		if c.snapshot.find(other) == nil && c.download().find(other) == nil {
			if t, _ := c.newest(other); t != nil && !slices.Contains(names, t.Name) {
				names = append(names, t.Name)
			}
		}
	}
	return names
}

// IsGlob reports whether a TYPE argument stands for many types.
func IsGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }

// Match reports whether a glob, written as loosely as a type name may be, covers a type.
func Match(pattern, typeName string) bool {
	pattern = strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(pattern, "/", "::"), ".", "::"))
	typeName = strings.ToLower(typeName)
	whole, _ := path.Match(pattern, typeName) // a malformed pattern matches nothing
	short, _ := path.Match("aws::"+pattern, typeName)
	return whole || short
}

// UnknownError says that no source has a type.
type UnknownError struct {
	Name       string // as the user wrote it
	Suggestion string // the nearest type, or ""
	// Asked is set when the account's registry has said so too.
	Asked bool
}

func (e *UnknownError) Error() string { return fmt.Sprintf("unknown type %q", e.Name) }

// Finding words the error for the place where the name was written.
func (e *UnknownError) Finding(at diag.Range) diag.Finding {
	f := diag.Errorf(at, "%s", e.Error())
	hints := []string{"find it with ccctl types PATTERN"}
	if e.Suggestion != "" {
		f = f.WithSuggestion(e.Suggestion)
		hints[0] = f.Hint
	}
	if !e.Asked && schema.IsTypeName(Normalize(e.Name)) {
		hints = append(hints, "it may be newer than the snapshot: ccctl schema update fetches today's types, and --no-validate skips local checks")
	}
	return f.WithHint("%s", strings.Join(hints, "\n"))
}

func (c *Catalog) unknown(name string) *UnknownError {
	return &UnknownError{Name: name, Suggestion: suggest(Normalize(name), c.Names())}
}

// suggest compares the service and the resource apart, so that a long shared
// prefix does not make two unrelated types look close.
func suggest(name string, names []string) string {
	parts := strings.Split(name, "::")
	resource, service := parts[len(parts)-1], ""
	if len(parts) > 1 {
		service = parts[len(parts)-2]
	}
	// aws_s3_bucket and AWS:S3:Bucket come from other tools and from slips.
	squashed := strings.TrimPrefix(strings.NewReplacer(":", "", "-", "", "_", "").Replace(strings.ToLower(name)), "aws")
	var near, sameResource []string
	for _, other := range names {
		otherParts := strings.Split(other, "::")
		if len(otherParts) != 3 {
			continue // from a damaged index
		}
		if strings.EqualFold(otherParts[1]+otherParts[2], squashed) {
			return other
		}
		if strings.EqualFold(resource, otherParts[2]) {
			sameResource = append(sameResource, other)
		}
		if isNear(service, otherParts[1]) && isNear(resource, otherParts[2]) {
			near = append(near, other)
		}
	}
	if best, ok := diag.Nearest(name, near); ok {
		return best
	}
	if len(sameResource) == 1 {
		return sameResource[0]
	}
	return ""
}

func isNear(a, b string) bool {
	_, ok := diag.Nearest(a, []string{b})
	return ok
}
