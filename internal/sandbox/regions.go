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

// hasRegion also keeps a region safe to use as a file name. Earlier releases took any name,
// so one that is not AWS's works for as long as the state holds something in it.
func (s *Server) hasRegion(name string) bool {
	return slices.Contains(Regions(), name) || slices.Contains(s.store.Regions(), name) && s.holdsAnything(name)
}

// holdsAnything looks inside a region's state, since a mere read under a misspelt name left a file too.
func (s *Server) holdsAnything(region string) bool {
	found := false
	err := s.transact(region, func(st *state) error {
		for _, table := range st.tx.Tables() {
			if table == requestsTable || strings.HasPrefix(table, resourcesPrefix) {
				st.tx.Scan(table, "", func(string, []byte) bool {
					found = true
					return false
				})
			}
		}
		return nil
	})
	return found || err != nil // the call itself will say that the state is damaged
}

// CheckRegion refuses a region that the sandbox does not have, where a slip would look like an empty account.
func (s *Server) CheckRegion(name string) error {
	if s.hasRegion(name) {
		return nil
	}
	err := fail.Invalidf("%q is not a region", name)
	if near, ok := diag.Nearest(name, Regions()); ok {
		return err.WithHint("did you mean %q?", near)
	}
	return err
}

// describeRegions has every region of the caller's partition enabled.
func (s *Server) describeRegions(c *Call) any {
	type region struct {
		Name     string `xml:"regionName"`
		Endpoint string `xml:"regionEndpoint"`
	}
	var out struct {
		Regions []region `xml:"regionInfo>item"`
	}
	for _, name := range diag.Distinct(append(Regions(), s.store.Regions()...)) {
		if partition(name) == partition(c.Region) && s.hasRegion(name) {
			out.Regions = append(out.Regions, region{name, "ec2." + name + ".amazonaws.com"})
		}
	}
	return out
}
