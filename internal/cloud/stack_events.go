package cloud

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// StackFailure is why a resource in a CloudFormation stack, or the stack itself, failed.
type StackFailure struct{ Resource, Status, Reason string }

type stackEvent struct {
	ID         string `xml:"EventId"`
	LogicalID  string `xml:"LogicalResourceId"`
	PhysicalID string `xml:"PhysicalResourceId"`
	Status     string `xml:"ResourceStatus"`
	Reason     string `xml:"ResourceStatusReason"`
}

// StackFailures lists the failures of a stack's latest operation, oldest first.
func (c *Client) StackFailures(ctx context.Context, stackID string) ([]StackFailure, error) {
	spec := callSpec{name: "DescribeStackEvents", verb: "read the events of", subject: stackID, policy: readPolicy}
	idOf := func(event stackEvent) string { return event.ID }
	pages := paginate(spec, idOf, func(token *string) ([]stackEvent, *string, *Error) {
		var out struct {
			StackEvents []stackEvent `xml:"DescribeStackEventsResult>StackEvents>member"`
			NextToken   *string      `xml:"DescribeStackEventsResult>NextToken"`
		}
		params := url.Values{"StackName": {stackID}, "NextToken": {aws.ToString(token)}}
		if e := c.callCloudFormation(ctx, spec, params, &out); e != nil {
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
			status, reason := event.Status, event.Reason
			if event.PhysicalID == stackID && beginsOperation(status) {
				return failures, nil
			}
			failed := strings.HasSuffix(status, "_FAILED") || strings.HasSuffix(status, "ROLLBACK_IN_PROGRESS")
			if failed && reason != "" && !strings.HasSuffix(reason, " cancelled") {
				failure := StackFailure{event.LogicalID, status, reason}
				failures = slices.Insert(failures, 0, failure)
			}
		}
	}
	return failures, nil
}

func beginsOperation(status string) bool {
	return status == "CREATE_IN_PROGRESS" || status == "UPDATE_IN_PROGRESS" || status == "DELETE_IN_PROGRESS"
}
