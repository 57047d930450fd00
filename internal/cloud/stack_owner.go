package cloud

import (
	"context"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
)

// OwningStack is the name of the CloudFormation stack that holds a resource, or "".
func (c *Client) OwningStack(ctx context.Context, typeName, physicalID string) (string, error) {
	spec := callSpec{name: "DescribeStackResources", verb: "find the stack of", subject: physicalID}
	spec.policy = optionalPolicy
	spec.policy.maxAttempts[throttled] = readPolicy.maxAttempts[throttled]
	in := &cloudformation.DescribeStackResourcesInput{PhysicalResourceId: &physicalID}
	out, e := invoke(ctx, c, spec, c.registry().DescribeStackResources, in)
	if e != nil && e.Code == "ValidationError" && strings.Contains(e.Message, "does not exist") {
		return "", nil
	}
	if e != nil {
		return "", e
	}
	// The answer is the whole stack, up to this many. A resource of another type may have the same name.
	const mostDescribed = 100
	for _, r := range out.StackResources {
		same := aws.ToString(r.PhysicalResourceId) == physicalID && aws.ToString(r.ResourceType) == typeName
		if same || len(out.StackResources) >= mostDescribed {
			return aws.ToString(r.StackName), nil
		}
	}
	return "", nil
}
