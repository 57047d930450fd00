package export

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ccctl/internal/arn"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
)

// mostNamed is how many things one message lists.
const mostNamed = 20

// generatedID is the form of the ids of EC2 and its neighbours, such as vpc-0a1b2c3d.
var generatedID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[a-z]+(-[a-z]+)*-([0-9a-f]{8}|[0-9a-f]{17})$`)
})

// explain says each way in which the template is less than the resources.
func (result *Result) explain(items []*item, opts Options) {
	list := func(say func(string, ...any), message string, pathsOf func(*item) []document.Path) {
		var places []string
		for _, it := range items {
			for _, p := range pathsOf(it) {
				places = append(places, it.name+"."+p.String())
			}
		}
		if len(places) > 0 {
			say("%s: %s", message, diag.Some(diag.Distinct(places), mostNamed))
		}
	}
	if names := result.Template.Get("Parameters").Keys(); len(names) > 0 {
		result.warnf("required values that cannot be exported are NoEcho parameters, which diff and apply need: %s",
			strings.Join(names, ", "))
	}
	list(result.warnf, "no read shows what these hold, so complete them before an update or a copy",
		func(it *item) []document.Path { return it.partial })
	list(result.warnf, "left out, as they look like credentials (--show-secrets keeps those that AWS shows)",
		func(it *item) []document.Path { return it.credentials })
	if !opts.KeepCredentials {
		list(result.warnf, "these may be credentials, and are in the template as plain text", (*item).secretVariables)
	}
	list(result.warnf, "left out, as AWS returns them but its schema refuses them",
		func(it *item) []document.Path { return it.refused })
	list(result.warnf, "left as text to avoid a cycle, so a copy would point at the original",
		func(it *item) []document.Path { return it.unlinked })
	list(result.warnf, "these hold {{resolve:...}}, which a template reads as a dynamic reference",
		(*item).dynamicReferences)
	list(result.warnf, "these do not read back as they are written, so diff will show them", (*item).unsettled)
	list(result.notef, "these name resources that are not in the template", (*item).outsideIDs)
	result.noteWriteOnly(items)
	result.warnOfUnread(items)
	for _, it := range items {
		for _, fault := range it.faults() {
			result.warnf("%s needs an edit before it can be applied: %s", it.name, fault.Message)
		}
	}
	if opts.Name == "" && slices.ContainsFunc(items, func(it *item) bool { return it.accountWideName() != "" }) {
		result.notef("a copy in this account cannot have the same IAM names; with --name or --out, it gets its own")
	}
}

// textsWhere lists the places of the texts that pick accepts.
func (it *item) textsWhere(pick func(*document.Node) bool) []document.Path {
	var paths []document.Path
	it.properties.Walk(func(p document.Path, n *document.Node) bool {
		if n.Is(document.String) && pick(n) {
			paths = append(paths, slices.Clone(p))
		}
		return true
	})
	return paths
}

func (it *item) dynamicReferences() []document.Path {
	return it.textsWhere(func(n *document.Node) bool { return strings.Contains(n.Text, "{{resolve:") })
}

// secretVariables are such values as DB_PASSWORD in an environment, which a copy could not do without.
func (it *item) secretVariables() []document.Path {
	names := quirks.Credentials(it.Type.Name)
	paths := it.textsWhere(func(n *document.Node) bool { return n.Text != "" && it.texts[n] == nil && !arn.Is(n.Text) })
	return slices.DeleteFunc(paths, func(p document.Path) bool {
		return !names.Match(pascalCase(strings.ToLower(it.keyAt(p))))
	})
}

func (it *item) outsideIDs() []document.Path {
	paths := it.textsWhere(func(n *document.Node) bool {
		return it.texts[n] == nil && n.Text != it.ownName() && generatedID().MatchString(n.Text)
	})
	return slices.DeleteFunc(paths, schema.PathSet(it.unlinked).Has)
}

func (it *item) unsettled() []document.Path {
	var paths []document.Path
	for _, change := range it.changes() {
		if !schema.PathSet(it.parameters).Overlaps(change.Path) {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

func (result *Result) noteWriteOnly(items []*item) {
	byType := map[string][]string{}
	for _, it := range items {
		for _, p := range it.writeOnly {
			if !schema.PathSet(it.parameters).Overlaps(p) {
				byType[it.Type.Name] = append(byType[it.Type.Name], p.String())
			}
		}
	}
	if len(byType) == 0 {
		return
	}
	note := "write-only values cannot be read, so any of these that were set are missing"
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		note += "\n" + name + ": " + strings.Join(diag.Distinct(byType[name]), ", ")
	}
	result.notef("%s", note)
}

func (result *Result) warnOfUnread(items []*item) {
	var names []string
	for _, it := range items {
		if it.holdsOnlyIdentifier() {
			names = append(names, it.name)
		}
	}
	if len(names) > 0 {
		result.warnf("only the identifier of these is known, as from a listing without --details: %s",
			diag.Some(names, mostNamed))
	}
}

// holdsOnlyIdentifier reports whether there is nothing else in a read that should have had more.
func (r Resource) holdsOnlyIdentifier() bool {
	isOther := func(name string) bool {
		p := document.Path{name}
		return !schema.PathSet(r.Type.Identifier).Overlaps(p) && !r.Type.WriteOnly.Covers(p)
	}
	isExpected := func(name string) bool {
		return isOther(name) && (r.Type.Root().Requires(name) || r.Type.ReadOnly.Has(document.Path{name}))
	}
	return !slices.ContainsFunc(r.Read.Keys(), isOther) && slices.ContainsFunc(r.Type.Root().Names(), isExpected)
}
