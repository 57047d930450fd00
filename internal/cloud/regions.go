package cloud

import (
	"context"
	"slices"
	"strings"

	"ccctl/internal/fail"
)

// HomeRegion is a region that every account of a partition has, or "" for an unknown partition.
func HomeRegion(partition string) string {
	return map[string]string{"aws": "us-east-1", "aws-cn": "cn-north-1", "aws-us-gov": "us-gov-west-1"}[partition]
}

// EnabledRegions lists the regions that the account can use, sorted.
func (c *Client) EnabledRegions(ctx context.Context) ([]string, error) {
	spec := callSpec{name: "DescribeRegions", verb: "list the account's regions", policy: readPolicy}
	var regions struct {
		Names []string `xml:"regionInfo>item>regionName"`
	}
	if e := c.callEC2(ctx, spec, nil, &regions); e != nil {
		return nil, lookupError(e, "ec2:DescribeRegions")
	}
	malformed := func(name string) bool { return CheckRegion(name) != nil }
	if len(regions.Names) == 0 || slices.ContainsFunc(regions.Names, malformed) {
		return nil, &Error{Kind: fail.Failed, Action: spec.action(), Message: "the answer is no list of regions"}
	}
	slices.Sort(regions.Names)
	return regions.Names, nil
}

// PartitionOf is the partition that a region's name belongs to.
func PartitionOf(region string) string {
	partitions := map[string]string{
		"cn-": "aws-cn", "us-gov-": "aws-us-gov", "eusc-": "aws-eusc",
		"us-iso-": "aws-iso", "us-isob-": "aws-iso-b", "eu-isoe-": "aws-iso-e", "us-isof-": "aws-iso-f",
	}
	for prefix, partition := range partitions {
		if strings.HasPrefix(region, prefix) {
			return partition
		}
	}
	return "aws"
}
