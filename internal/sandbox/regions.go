package sandbox

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/fail"
)

// Regions lists AWS's public regions, all of which the sandbox has. The SDK keeps its own list private.
func Regions() []string {
	return strings.Fields(`af-south-1 ap-east-1 ap-east-2 ap-northeast-1 ap-northeast-2 ap-northeast-3
		ap-south-1 ap-south-2 ap-southeast-1 ap-southeast-2 ap-southeast-3 ap-southeast-4 ap-southeast-5
		ap-southeast-6 ap-southeast-7 ca-central-1 ca-west-1 cn-north-1 cn-northwest-1 eu-central-1 eu-central-2
		eu-north-1 eu-south-1 eu-south-2 eu-west-1 eu-west-2 eu-west-3 il-central-1 me-central-1 me-south-1
		mx-central-1 sa-east-1 us-east-1 us-east-2 us-gov-east-1 us-gov-west-1 us-west-1 us-west-2`)
}

// isRegion also keeps a region safe to use as a file name.
func isRegion(name string) bool { return slices.Contains(Regions(), name) }

// CheckRegion refuses a region that the sandbox does not have, where a slip would look like an empty account.
func CheckRegion(name string) error {
	if isRegion(name) {
		return nil
	}
	err := fail.Invalidf("%q is not a region", name)
	if near, ok := diag.Nearest(name, Regions()); ok {
		return err.WithHint("did you mean %q?", near)
	}
	return err
}

// describeRegions has every region of the caller's partition enabled.
func describeRegions(_ *state, c *Call) (any, error) {
	type region struct {
		Name     string `xml:"regionName"`
		Endpoint string `xml:"regionEndpoint"`
	}
	var out struct {
		Regions []region `xml:"regionInfo>item"`
	}
	for _, name := range Regions() {
		if partition(name) == partition(c.Region) {
			out.Regions = append(out.Regions, region{name, "ec2." + name + ".amazonaws.com"})
		}
	}
	return out, nil
}
