package locate

import (
	"cmp"
	"slices"
	"strings"

	"ccctl/internal/quirks"
	"ccctl/internal/spec"
)

// candidate is a type that an ARN may belong to.
type candidate struct {
	name string
	// fit is how well the ARN fits the type's template, and noun how well it names the type.
	fit, noun likeness
	// home means that the type's service is called as the ARN's is. Neptune's ARNs, for one, are those of RDS.
	home bool
}

func (c candidate) likely() bool { return c.fit > unlike || c.noun > unlike }

// candidates lists the types of an ARN's service, the likeliest first. Where a
// template fits exactly, the types that nothing points to are left out.
func candidates(a ARN, typeNames []string) []candidate {
	sharing := map[string]bool{} // the services of which some template names the ARN's
	for _, t := range spec.ARNTemplates() {
		if templateField(t.Template, serviceField) == a.Service {
			sharing[serviceOf(t.Type)] = true
		}
	}
	var found []candidate
	for _, name := range typeNames {
		service := serviceOf(name)
		home := strings.TrimSuffix(squash(service), "v2") == strings.TrimSuffix(squash(a.Service), "v2")
		if home || sharing[service] || quirks.UsesARNService(name, a.Service) {
			fit, _ := a.fit(templateOf(name))
			noun := a.names(name[strings.LastIndex(name, ":")+1:])
			found = append(found, candidate{name: name, fit: fit, noun: noun, home: home})
		}
	}
	if slices.ContainsFunc(found, func(c candidate) bool { return c.fit == exactly }) {
		found = slices.DeleteFunc(found, func(c candidate) bool { return !c.likely() })
	}
	slices.SortStableFunc(found, func(x, y candidate) int {
		return cmp.Or(before(x.fit == exactly, y.fit == exactly), before(x.home, y.home),
			cmp.Compare(y.noun, x.noun), cmp.Compare(y.fit, x.fit))
	})
	return found
}

// before orders what has a quality before what does not.
func before(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return -1
	}
	return 1
}

// serviceOf gives S3 for AWS::S3::Bucket. The types of other organisations keep theirs in front.
func serviceOf(typeName string) string {
	return strings.TrimPrefix(typeName[:max(strings.LastIndex(typeName, "::"), 0)], "AWS::")
}

func templateOf(typeName string) string { return spec.For(typeName).ARNTemplate() }

// The places of two fields in an ARN or a template.
const (
	serviceField = 2
	regionField  = 3
)

func templateField(template string, place int) string {
	if fields := strings.SplitN(template, ":", 6); place < len(fields) {
		return fields[place]
	}
	return ""
}

// IsGlobal reports whether one identifier of a type means the same resource in
// every region. A type with no ARN template goes by the others of its service.
func IsGlobal(typeName string) bool {
	if global, known := quirks.IsGlobal(typeName); known {
		return global
	}
	var ofService []string
	for _, t := range spec.ARNTemplates() {
		if t.Type == typeName {
			return !hasRegion(t.Template)
		}
		if serviceOf(t.Type) == serviceOf(typeName) {
			ofService = append(ofService, t.Template)
		}
	}
	return len(ofService) > 0 && !slices.ContainsFunc(ofService, hasRegion)
}

func hasRegion(template string) bool { return templateField(template, regionField) != "" }
