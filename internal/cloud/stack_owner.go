package cloud

import (
	"context"
	"net/url"
	"strings"
)

// OwningStack is the name of the CloudFormation stack that holds a resource, or "".
func (c *Client) OwningStack(ctx context.Context, typeName, physicalID string) (string, error) {
	spec := callSpec{name: "DescribeStackResources", verb: "find the stack of", subject: physicalID}
	spec.policy = optionalPolicy
	spec.policy.maxAttempts[throttled] = readPolicy.maxAttempts[throttled]
	type stackResource struct {
		StackName, ResourceType string
		PhysicalID              string `xml:"PhysicalResourceId"`
	}
	var out struct {
		StackResources []stackResource `xml:"DescribeStackResourcesResult>StackResources>member"`
	}
	e := c.callCloudFormation(ctx, spec, url.Values{"PhysicalResourceId": {physicalID}}, &out)
	if e != nil && e.Code == "ValidationError" && strings.Contains(e.Message, "does not exist") {
		return "", nil
	}
	if e != nil {
		return "", e
	}
	// The answer is the whole stack, up to this many. A resource of another type may have the same name.
	const mostDescribed = 100
	for _, r := range out.StackResources {
		same := r.PhysicalID == physicalID && r.ResourceType == typeName
		if same || len(out.StackResources) >= mostDescribed {
			return r.StackName, nil
		}
	}
	return "", nil
}
