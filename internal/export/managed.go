package export

import (
	"cmp"
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// choose sorts the resources, and leaves out those that are someone else's to manage.
func (result *Result) choose(resources []Resource, opts Options) []Resource {
	resources = sorted(resources)
	if opts.IncludeManaged {
		return resources
	}
	var chosen []Resource
	var reasons []string
	skipped := map[string][]Resource{}
	for _, r := range resources {
		reason := r.WhyManaged()
		if reason == "" {
			chosen = append(chosen, r)
			continue
		}
		reasons = append(reasons, reason)
		skipped[reason] = append(skipped[reason], r)
	}
	for _, reason := range diag.Distinct(reasons) {
		result.notef("skipped without --include-managed, as %s: %s", reason, describe(skipped[reason]))
	}
	return chosen
}

// WhyManaged says who else manages the resource, or gives "".
func (r Resource) WhyManaged() string {
	if stack := cmp.Or(r.Stack, r.tag("aws:cloudformation:stack-name")); stack != "" {
		return "owned by the CloudFormation stack " + stack
	}
	if slices.ContainsFunc(rules().MadeByAWS.of(r.Type), func(made rule) bool { return made.holdsFor(r.Read) }) {
		return "made by AWS itself"
	}
	return ""
}

// tag is the value of one of the resource's tags, or "".
func (r Resource) tag(key string) string {
	value := ""
	r.Read.Walk(func(p document.Path, n *document.Node) bool {
		if len(p) == 0 || n.IsScalar() || !r.Type.IsTags(p) {
			return value == ""
		}
		keyMember, valueMember := r.Type.Root().At(p).TagMembers()
		value = cmp.Or(value, n.Get(key).Scalar())
		for _, tag := range n.Items {
			if tag.Get(keyMember).Scalar() == key {
				value = cmp.Or(value, tag.Get(valueMember).Scalar())
			}
		}
		return false
	})
	return value
}

// PhysicalID is what a stack would know the resource by.
func (r Resource) PhysicalID() string {
	text, _ := quirks.RefOf(r.Type, r.Read).Value(r.Identifier, r.Read)
	return cmp.Or(text, r.Identifier)
}
