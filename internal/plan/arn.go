package plan

import (
	"strings"

	"ccctl/internal/arn"
)

// arnName is all that follows the kind of resource, with any path, version or alias.
func arnName(a arn.ARN) string {
	separator := strings.IndexAny(a.Resource, ":/")
	isKeyAlias := a.Service == "kms" && strings.HasPrefix(a.Resource, "alias/")
	switch {
	case separator < 0 || a.Account == "" || a.Service == "sns" || isKeyAlias:
		return a.Resource
	case a.Service == "logs":
		return strings.TrimSuffix(a.Resource[separator+1:], ":*")
	}
	return a.Resource[separator+1:]
}

// arnHasName also takes the shorter forms that can mean only this resource.
func arnHasName(a arn.ARN, name string) bool {
	const secretSuffix = len("-AbCdEf")
	switch {
	case arnName(a) == name || name == a.Account+":"+a.Resource:
		return true
	case a.Service == "secretsmanager":
		suffix, found := strings.CutPrefix(arnName(a), name)
		return found && len(suffix) == secretSuffix && suffix[0] == '-' && !strings.Contains(suffix, "/")
	}
	return lastSegment(a.Resource) == name && isGeneratedID(name) // which is unique by itself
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
	if a, ok := arn.Parse(text); ok && a.Service == "iam" && a.Resource == "root" {
		return a.Account
	}
	return text
}

// mayBeAliasOf reports whether desired is a KMS alias, and live a key's ARN or id.
func mayBeAliasOf(desired, live string) bool {
	if a, ok := arn.Parse(desired); ok && a.Service == "kms" {
		desired = a.Resource
	}
	if !strings.HasPrefix(desired, "alias/") {
		return false
	}
	if a, ok := arn.Parse(live); ok {
		return a.Service == "kms" && strings.HasPrefix(a.Resource, "key/")
	}
	return isGeneratedID(live) && !strings.Contains(live, "/")
}

// isNameInARN reports whether name is the whole name in an ARN of the caller's account and region.
func (pl *planner) isNameInARN(name, text string) bool {
	a, ok := arn.Parse(text)
	inRegion := a.Region == "" || a.Region == pl.in.Region
	if !ok || !inRegion || name == "" || !arnHasName(a, name) {
		return false
	}
	if a.Account == "" {
		return a.Service == "s3" && !strings.Contains(name, "/") // a bucket's name is unique in all accounts
	}
	return a.Account == pl.in.account()
}
