package cloud

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"ccctl/internal/fail"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
)

// Operation is a kind of write.
type Operation string

// The three writes.
const (
	Create Operation = "CREATE"
	Update Operation = "UPDATE"
	Delete Operation = "DELETE"
)

// Verb is the operation in lower case.
func (o Operation) Verb() string { return strings.ToLower(string(o)) }

// Status is how far a request has come.
type Status string

// The statuses; the last three are final.
const (
	StatusPending    Status = "PENDING"
	StatusInProgress Status = "IN_PROGRESS"
	StatusCancelling Status = "CANCEL_IN_PROGRESS"
	StatusSuccess    Status = "SUCCESS"
	StatusFailed     Status = "FAILED"
	StatusCancelled  Status = "CANCEL_COMPLETE"
)

// Final reports whether the request has ended. A status that is new to us has not.
func (s Status) Final() bool { return s == StatusSuccess || s == StatusFailed || s == StatusCancelled }

// Request is the state of one write. Its JSON form is a released interface.
type Request struct {
	RequestToken string
	Operation    Operation
	Status       Status
	Type         string
	Identifier   string
	// Region is set by a caller that works in several.
	Region    string `json:",omitempty"`
	ErrorCode string
	// Message is the handler's own text, and may quote a write-only value.
	Message string
	Hooks   []Hook `json:",omitempty"`

	// Ignored is set by a caller for whom the failure is none, as under --ignore-not-found.
	Ignored bool `json:"-"`
	// Time is when the service says that the event happened.
	Time       time.Time `json:"-"`
	retryAfter time.Time
}

// Hook is the result of a hook that the account runs before writes.
type Hook struct {
	Name   string
	Status string
	// FailureMode is FAIL if the hook's failure stops the request, else WARN.
	FailureMode string
	Message     string
}

// Failed reports whether the hook objected or could not run.
func (h Hook) Failed() bool { return h.Status == "HOOK_COMPLETE_FAILED" || h.Status == "HOOK_FAILED" }

func newRequest(e *types.ProgressEvent) Request {
	if e == nil {
		return Request{}
	}
	return Request{
		RequestToken: aws.ToString(e.RequestToken),
		Operation:    Operation(e.Operation),
		Status:       Status(e.OperationStatus),
		Type:         aws.ToString(e.TypeName),
		Identifier:   aws.ToString(e.Identifier),
		ErrorCode:    string(e.ErrorCode),
		Message:      aws.ToString(e.StatusMessage),
		Time:         aws.ToTime(e.EventTime),
		retryAfter:   aws.ToTime(e.RetryAfter),
	}
}

// withDefaults fills in what an event leaves out from what was known before it.
func (r Request) withDefaults(old Request) Request {
	r.RequestToken = cmp.Or(r.RequestToken, old.RequestToken)
	r.Operation = cmp.Or(r.Operation, old.Operation)
	r.Type = cmp.Or(r.Type, old.Type)
	r.Identifier = cmp.Or(r.Identifier, old.Identifier)
	return r
}

// Action names the request for people, as in "create AWS::S3::Bucket logs".
func (r Request) Action() string {
	if r.Type == "" {
		return "request " + r.RequestToken
	}
	return joinWords(r.Operation.Verb(), r.Type, r.Identifier)
}

// failure is the error for a request that failed or was cancelled, else nil.
func (r Request) failure() *Error {
	e := &Error{Kind: fail.Failed, Action: r.Action(), Request: &r}
	switch r.Status {
	case StatusCancelled:
		e.Message = "the request was cancelled; what it had already done is not undone"
	case StatusFailed:
		e.Kind = kindOfCode(r.ErrorCode)
		e.Code = r.ErrorCode
		e.Message = cmp.Or(r.Message, "the request failed")
		if e.Kind == fail.Denied {
			e.Hint = deniedHint(e, r.Operation.Verb(), r.Type)
		}
	default:
		return nil
	}
	return e
}

// Status reads the state of a request. A FAILED request is not an error here.
func (c *Client) Status(ctx context.Context, token string) (Request, error) {
	if err := CheckToken(token); err != nil {
		return Request{}, err
	}
	r, e := c.status(ctx, token)
	return r, orNil(e)
}

func (c *Client) status(ctx context.Context, token string) (Request, *Error) {
	in := &cloudcontrol.GetResourceRequestStatusInput{RequestToken: &token}
	spec := callSpec{name: "GetResourceRequestStatus", verb: "check request", subject: token, policy: statusPolicy}
	out, e := invoke(ctx, c, spec, c.api.GetResourceRequestStatus, in)
	if e != nil {
		return Request{}, e
	}
	r := newRequest(out.ProgressEvent).withDefaults(Request{RequestToken: token})
	if r.Status == "" {
		return Request{}, &Error{
			Kind: fail.Failed, Action: spec.action(), Message: "the answer holds no status", class: transient,
		}
	}
	for _, h := range out.HooksProgressEvent {
		r.Hooks = append(r.Hooks, Hook{
			Name: aws.ToString(h.HookTypeName), Status: aws.ToString(h.HookStatus),
			FailureMode: aws.ToString(h.FailureMode), Message: aws.ToString(h.HookStatusMessage),
		})
	}
	return r, nil
}

// Cancel asks the service to stop a request. That undoes nothing.
func (c *Client) Cancel(ctx context.Context, token string) (Request, error) {
	if err := CheckToken(token); err != nil {
		return Request{}, err
	}
	in := &cloudcontrol.CancelResourceRequestInput{RequestToken: &token}
	spec := callSpec{name: "CancelResourceRequest", verb: "cancel request", subject: token, policy: statusPolicy}
	out, e := invoke(ctx, c, spec, c.api.CancelResourceRequest, in)
	if e != nil {
		return Request{}, e
	}
	return newRequest(out.ProgressEvent).withDefaults(Request{RequestToken: token}), nil
}

// RequestFilter narrows ListRequests. An empty list allows everything.
type RequestFilter struct {
	Operations []Operation
	Statuses   []Status
}

// Running is the filter for requests that have not ended.
func Running() RequestFilter {
	return RequestFilter{Statuses: []Status{StatusPending, StatusInProgress, StatusCancelling}}
}

// Allows reports whether r passes, for a server that ignores the filter.
func (f RequestFilter) Allows(r Request) bool {
	// The service leaves the operation out of some FAILED entries.
	operationOK := len(f.Operations) == 0 || r.Operation == "" || slices.Contains(f.Operations, r.Operation)
	statusOK := len(f.Statuses) == 0 || slices.Contains(f.Statuses, r.Status)
	return operationOK && statusOK
}

// ListRequests yields the account's requests of the last seven days in this
// region, a page at a time. It ends as List does.
func (c *Client) ListRequests(ctx context.Context, filter RequestFilter) iter.Seq2[[]Request, error] {
	spec := callSpec{name: "ListResourceRequests", verb: "list requests", policy: readPolicy}
	key := func(r Request) string { return r.RequestToken }
	return paginate(spec, key, func(token *string) ([]Request, *string, *Error) {
		out, e := invoke(ctx, c, spec, c.api.ListResourceRequests, &cloudcontrol.ListResourceRequestsInput{
			MaxResults: aws.Int32(100), ResourceRequestStatusFilter: filter.toSDK(), NextToken: token,
		})
		if e != nil {
			return nil, nil, e
		}
		page := make([]Request, len(out.ResourceRequestStatusSummaries))
		for i := range page {
			page[i] = newRequest(&out.ResourceRequestStatusSummaries[i])
		}
		return page, out.NextToken, nil
	})
}

func (f RequestFilter) toSDK() *types.ResourceRequestStatusFilter {
	if len(f.Operations)+len(f.Statuses) == 0 {
		return nil
	}
	filter := &types.ResourceRequestStatusFilter{}
	for _, o := range f.Operations {
		filter.Operations = append(filter.Operations, types.Operation(o))
	}
	for _, s := range f.Statuses {
		filter.OperationStatuses = append(filter.OperationStatuses, types.OperationStatus(s))
	}
	return filter
}
