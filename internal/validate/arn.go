package validate

import (
	"slices"
	"strings"

	"ccctl/internal/arn"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/spec"
)

// serviceOf gives the service in an ARN or an ARN template, or "".
func serviceOf(text string) string {
	a, _ := arn.Parse(text)
	return a.Service
}

// warnWrongService looks for an ARN of another service than the property refers to.
func (s *subject) warnWrongService(p document.Path, n *document.Node) {
	given := serviceOf(n.Text)
	if given == "" || n.IsSensitive() || strings.ContainsAny(given, "*$") {
		return
	}
	if s.shape.At(p) == nil || quirks.IsUsualService(ownName(p), given) { // so the spec need not be opened
		return
	}
	targets := spec.For(s.t.Name).Relationships(p)
	isGiven := func(target spec.Relationship) bool { return strings.EqualFold(serviceName(target.Type), given) }
	if slices.ContainsFunc(targets, isGiven) || !namesItsTargets(p, targets) {
		return
	}
	var wanted, types []string
	for _, target := range targets {
		services := arnServices(target.Type)
		fits := func(service string) bool { return service == given || quirks.StandsIn(given, service) }
		if len(services) == 0 || slices.ContainsFunc(services, fits) {
			return
		}
		wanted = append(wanted, services...)
		types = append(types, target.Type)
	}
	if s.isSecret(p) {
		given = "another service"
	}
	warning := diag.Warningf(n.At, "%s should be an ARN of %s, not of %s",
		p, diag.Join(diag.Distinct(wanted), "or"), shorten(given))
	s.report(p, warning.WithHint("it refers to an %s", diag.Join(diag.Distinct(types), "or")))
}

// serviceName is the middle part of a type's name.
func serviceName(typeName string) string { return strings.Split(typeName, "::")[1] }

// namesItsTargets reports whether a property can be taken to refer to nothing else. The spec leaves
// many targets out, so it takes a name that says the same, such as RoleArn or KmsKeyId.
func namesItsTargets(p document.Path, targets []spec.Relationship) bool {
	names := lastNames(p, 2)
	text := strings.Join(names, " ")
	return slices.ContainsFunc(targets, func(target spec.Relationship) bool {
		service := serviceName(target.Type)
		noun := target.Type[strings.LastIndex(target.Type, ":")+1:]
		titled := service[:1] + strings.ToLower(service[1:])
		mentioned := func(word string) bool { return strings.Contains(text, word) }
		return slices.ContainsFunc([]string{noun, service, titled}, mentioned) ||
			slices.ContainsFunc(names, quirks.TakesOnlyKnownTargets)
	})
}

// arnServices lists the services in the ARNs of a type and of its siblings, as many types have no ARN template.
func arnServices(typeName string) []string {
	if service := quirks.ARNService(serviceName(typeName)); service != "" {
		return []string{service}
	}
	prefix := typeName[:strings.LastIndex(typeName, ":")+1]
	var services []string
	for _, t := range spec.ARNTemplates() {
		if strings.HasPrefix(t.Type, prefix) {
			services = append(services, serviceOf(t.Template))
		}
	}
	return diag.Distinct(services)
}
