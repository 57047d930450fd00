package sandbox

import (
	"fmt"
	"slices"
	"time"
)

// maxStackEvents is how many a stack keeps, which is one page of AWS's.
const maxStackEvents = 100

// stackEvent is one event of a stack, as it is stored and as DescribeStackEvents gives it.
type stackEvent struct {
	ID         string `xml:"EventId"`
	LogicalID  string `xml:"LogicalResourceId"`
	PhysicalID string `xml:"PhysicalResourceId,omitempty"`
	Type       string `xml:"ResourceType"`
	Status     string `xml:"ResourceStatus"`
	Reason     string `xml:"ResourceStatusReason,omitempty"`
	Timestamp  time.Time
}

// addEvents takes events in the order in which they happened. A stack keeps the newest first.
func (r *storedResource) addEvents(at time.Time, events []stackEvent) {
	for i := range events {
		events[i].ID = fmt.Sprintf("%s-%s-%d", events[i].LogicalID, events[i].Status, at.UnixNano())
		events[i].Timestamp = at
	}
	slices.Reverse(events)
	events = append(events, r.Events...)
	r.Events = events[:min(len(events), maxStackEvents)]
}

func describeStackEvents(st *state, c *Call) (any, error) {
	var out struct {
		Events []stackEvent `xml:"StackEvents>member"`
	}
	wanted, found := c.form.Get("StackName"), false
	st.eachResource(stackType, "", func(id string, r *storedResource) bool {
		found = wanted == id || wanted == r.Properties.Get("StackName").Scalar()
		out.Events = r.Events
		return !found
	})
	if !found {
		return nil, exception("ValidationError", "Stack [%s] does not exist", wanted)
	}
	return out, nil
}
