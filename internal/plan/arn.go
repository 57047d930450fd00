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

// hasName also takes the shorter forms that can mean only this resource.
func (a arn) hasName(name string) bool {
	const secretSuffix = len("-AbCdEf")
	switch {
	case a.name() == name || name == a.account+":"+a.resource:
		return true
	case a.service == "secretsmanager":
		suffix, found := strings.CutPrefix(a.name(), name)
		return found && len(suffix) == secretSuffix && suffix[0] == '-' && !strings.Contains(suffix, "/")
	}
	return lastSegment(a.resource) == name && isGeneratedID(name) // which is unique by itself
}

func lastSegment(text string) string { return text[strings.LastIndex(text, "/")+1:] }

// isGeneratedID reports whether text ends in a hyphen and twelve or more hexadecimal digits, as a UUID does.
func isGeneratedID(text string) bool {
	i := strings.LastIndex(text, "-")
	digits := text[i+1:]
	return i > 0 && len(digits) >= 12 && strings.Trim(digits, "0123456789abcdef") == ""
}

// accountIfRoot gives the account of a root principal's ARN, and any other text as it is.
func accountIfRoot(text string) string {
	if a, ok := parseARN(text); ok && a.service == "iam" && a.resource == "root" {
		return a.account
	}
	return text
}

// mayBeAliasOf reports whether desired is a KMS alias, and live a key's ARN or id.
func mayBeAliasOf(desired, live string) bool {
	if a, ok := parseARN(desired); ok && a.service == "kms" {
		desired = a.resource
	}
	if !strings.HasPrefix(desired, "alias/") {
		return false
	}
	if a, ok := parseARN(live); ok {
		return a.service == "kms" && strings.HasPrefix(a.resource, "key/")
	}
	return isGeneratedID(live) && !strings.Contains(live, "/")
}

// isNameInARN reports whether name is the whole name in an ARN of the caller's account and region.
func (pl *planner) isNameInARN(name, text string) bool {
	a, ok := parseARN(text)
	inRegion := a.region == "" || a.region == pl.in.Region
	if !ok || !inRegion || name == "" || !a.hasName(name) {
		return false
	}
	if a.account == "" {
		return a.service == "s3" && !strings.Contains(name, "/") // a bucket's name is unique in all accounts
	}
	return a.account == pl.in.account()
}
