package plan

import "strings"

// arn is the parts of an ARN that say whose it is.
type arn struct{ service, region, account, resource string }

func parseARN(text string) (arn, bool) {
	if !strings.HasPrefix(text, "arn:") {
		return arn{}, false
	}
	parts := strings.SplitN(text, ":", 6)
	if len(parts) < 6 {
		return arn{}, false
	}
	return arn{service: parts[2], region: parts[3], account: parts[4], resource: parts[5]}, true
}

// name is all that follows the kind of resource, with any path, version or alias.
func (a arn) name() string {
	separator := strings.IndexAny(a.resource, ":/")
	isKeyAlias := a.service == "kms" && strings.HasPrefix(a.resource, "alias/")
	switch {
	case separator < 0 || a.account == "" || a.service == "sns" || isKeyAlias:
		return a.resource
	case a.service == "logs":
		return strings.TrimSuffix(a.resource[separator+1:], ":*")
	}
	return a.resource[separator+1:]
}

// isNameInARN reports whether name is the whole name in an ARN of the caller's account and region.
func (pl *planner) isNameInARN(name, text string) bool {
	a, ok := parseARN(text)
	inRegion := a.region == "" || a.region == pl.in.Region
	if !ok || !inRegion || name == "" || a.name() != name {
		return false
	}
	if a.account == "" {
		return a.service == "s3" && !strings.Contains(name, "/") // a bucket's name is unique in all accounts
	}
	return a.account == pl.in.account()
}
