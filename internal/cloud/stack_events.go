package cloud

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	cfntypes "github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// StackFailure is why a resource in a CloudFormation stack, or the stack itself, failed.
type StackFailure struct{ Resource, Status, Reason string }

// StackFailures lists the failures of a stack's latest operation, oldest first.
func (c *Client) StackFailures(ctx context.Context, stackID string) ([]StackFailure, error) {
	spec := callSpec{name: "DescribeStackEvents", verb: "read the events of", subject: stackID, policy: readPolicy}
	idOf := func(event cfntypes.StackEvent) string { return aws.ToString(event.EventId) }
	pages := paginate(spec, idOf, func(token *string) ([]cfntypes.StackEvent, *string, *Error) {
		in := &cloudformation.DescribeStackEventsInput{StackName: &stackID, NextToken: token}
		out, e := invoke(ctx, c, spec, c.registry().DescribeStackEvents, in)
		if e != nil {
			return nil, nil, withPermissionHint(e, "cloudformation:DescribeStackEvents")
		}
		return out.StackEvents, out.NextToken, nil
	})
	var failures []StackFailure
	for page, err := range pages {
		if err != nil {
			return nil, err
		}
		for _, event := range page { // newest first
			status, reason := string(event.ResourceStatus), aws.ToString(event.ResourceStatusReason)
			if aws.ToString(event.PhysicalResourceId) == stackID && beginsOperation(status) {
				return failures, nil
			}
			failed := strings.HasSuffix(status, "_FAILED") || strings.HasSuffix(status, "ROLLBACK_IN_PROGRESS")
			if failed && reason != "" && !strings.HasSuffix(reason, " cancelled") {
				failure := StackFailure{aws.ToString(event.LogicalResourceId), status, reason}
				failures = slices.Insert(failures, 0, failure)
			}
		}
	}
	return failures, nil
}

func beginsOperation(status string) bool {
	return status == "CREATE_IN_PROGRESS" || status == "UPDATE_IN_PROGRESS" || status == "DELETE_IN_PROGRESS"
}
