package locate

import (
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/schema"
)

const placeHint = "give the --region and --profile with which it was read"

// CheckSamePlace refuses a resource that has the identifier of one that was described, but is in another region or account.
func CheckSamePlace(t *schema.Type, identifier string, described, live *document.Node) error {
	for _, p := range ownARNPaths(t) {
		meant, isMeant := AsARN(described.Find(p).Scalar())
		found, isFound := AsARN(live.Find(p).Scalar())
		if isMeant && isFound && (meant.Region != found.Region || meant.Account != found.Account) {
			const message = "the input describes %s, but the %s %s that this command reaches is %s"
			return fail.Invalidf(message, meant, t.Name, identifier, found).
				WithHint(placeHint)
		}
	}
	return nil
}

// CheckRegion is as much of CheckSamePlace as can be done without a read.
func CheckRegion(t *schema.Type, described *document.Node, region string) error {
	for _, text := range ownARNs(t, described) {
		if a, _ := AsARN(text); a.Region != "" && a.Region != region && !IsGlobal(t.Name) {
			return fail.Invalidf("the input describes %s, but this command works in %s", text, region).WithHint(placeHint)
		}
	}
	return nil
}
