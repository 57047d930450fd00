package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/schema"
)

// Info is the documented Type value. Operations is nil when they are not known.
type Info struct {
	Type       string
	Operations []schema.Operation
}

// Types lists every locally known type, by name, each as Load would give it.
func (c *Catalog) Types() []Info {
	all := map[string]Info{}
	packs := []*packed{c.snapshot, c.download()}
	if packs[1] != nil && packs[1].fetched.Before(c.snapshot.fetched) {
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

// Names lists the name of every locally known type, reading as few schemas as it can.
func (c *Catalog) Names() []string {
	names := make([]string, len(c.snapshot.Entries))
	for i, e := range c.snapshot.Entries {
		names[i] = e.Name
	}
	for _, info := range c.download().types() {
		if c.snapshot.find(info.Type) == nil {
			names = append(names, info.Type)
		}
	}
	for _, other := range slices.Concat(c.cache().names(), c.folder.names()) {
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
	pattern = strings.ToLower(withColons(cmp.Or(expandShort(pattern), pattern)))
	typeName = strings.ToLower(typeName)
	whole, _ := path.Match(pattern, typeName) // a malformed pattern matches nothing
	short, _ := path.Match("aws::"+pattern, typeName)
	return whole || short
}

// UnknownError says that no source has a type.
type UnknownError struct {
	Name       string // as the user wrote it
	Suggestion string // the nearest type, or ""
	// Settled is set when no newer schemas would know it: the account's registry
	// has said so too, or it is a typo of a known type.
	Settled bool
	// Skippable is set when --no-validate would leave the type to the service.
	Skippable bool
}

func (e *UnknownError) Error() string { return fmt.Sprintf("unknown type %q", e.Name) }

// As lets e be reported as any other failure.
func (e *UnknownError) As(target any) bool {
	failure, ok := target.(**fail.Error)
	if ok {
		*failure = &fail.Error{Kind: fail.Invalid, Message: e.Error(), Hint: e.Finding(diag.Range{}).Hints()}
	}
	return ok
}

func (e *UnknownError) asSettled() *UnknownError {
	settled := *e
	settled.Settled = true
	return &settled
}

// Finding words the error for the place where the name was written.
func (e *UnknownError) Finding(at diag.Range) diag.Finding {
	f := diag.Errorf(at, "%s", e.Error()).WithHint("find it with ccctl types PATTERN")
	if isFileName(e.Name) {
		return f.WithHint("give a file with -f")
	}
	full := Normalize(e.Name)
	if e.Suggestion != "" {
		f = f.WithSuggestion(e.Suggestion)
	}
	if !schema.IsTypeName(full) {
		return f
	}
	switch {
	case e.isTypo(), isAWS(full) && isCapitalised(full):
	case !isCapitalised(full):
		return f.WithHint("%s\nwrite a private or brand-new type in its exact letter case, like Acme::Shop::Widget", f.Hint)
	case e.Settled:
		return f.WithHint("%s\na private or third-party type must be registered or activated "+
			"in this account and region", f.Hint)
	default:
		return f.WithHint("%s\nfor a private or third-party type, give its schema with --schema-dir, "+
			"or use it once in its account", f.Hint)
	}
	if !e.Settled {
		f.SharedHint = "if it is newer than the built-in schemas, run ccctl schema update"
		if e.Skippable {
			f.SharedHint += ", or send it with --no-validate"
		}
	}
	return f
}

func (e *UnknownError) isTypo() bool {
	return e.Suggestion != "" && diag.Distance(Normalize(e.Name), e.Suggestion) <= 2
}

func isFileName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name))
}

func isAWS(name string) bool { return strings.HasPrefix(strings.ToUpper(name), "AWS::") }

// isCapitalised reports whether each part starts as those of AWS's own types do.
func isCapitalised(name string) bool {
	return !slices.ContainsFunc(strings.Split(name, "::"), func(part string) bool { return part[0] >= 'a' })
}

// registryName is the best spelling of a type that no local source has, since the
// registry is not known to forgive letter case. It is "" for a name that is not
// worth asking about: one that is no type's, or a loosely written typo.
func (c *Catalog) registryName(unknown *UnknownError) string {
	full := Normalize(unknown.Name)
	switch {
	case !schema.IsTypeName(full):
		return ""
	case !isAWS(full):
		return full
	case unknown.isTypo() && !isCapitalised(full):
		return ""
	}
	parts := strings.Split(full, "::")
	service := "AWS::" + capitalised(parts[1]) + "::"
	for _, name := range c.Names() {
		if len(name) > len(service) && strings.EqualFold(name[:len(service)], service) {
			service = name[:len(service)]
			break
		}
	}
	return service + capitalised(parts[2])
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func (c *Catalog) unknown(name string) *UnknownError {
	return &UnknownError{Skippable: c.opts.Skippable, Name: name, Suggestion: suggest(Normalize(name), c.Names())}
}

// suggest compares the service and the resource apart, so that a long shared
// prefix does not make two unrelated types look close.
func suggest(name string, names []string) string {
	parts := strings.Split(name, "::")
	resource := parts[len(parts)-1]
	var service string
	if len(parts) > 1 {
		service = parts[len(parts)-2]
	}
	// aws_s3_bucket and AWS:S3:Bucket come from other tools and from typos.
	squashed := strings.NewReplacer(":", "", "-", "", "_", "").Replace(strings.ToLower(name))
	squashed = strings.TrimPrefix(squashed, "aws")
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
	if short, ok := diag.Nearest(name, ShortNames()); ok {
		return expandShort(short)
	}
	return ""
}

func isNear(a, b string) bool {
	_, ok := diag.Nearest(a, []string{b})
	return ok
}
