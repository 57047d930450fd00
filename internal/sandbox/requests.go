package sandbox

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	defaultRequestPageSize = 20
	maxCancelTime          = 500 * time.Millisecond
	listedRetryAfter       = time.Second
)

type progressEvent struct {
	TypeName          string
	Identifier        string `json:",omitempty"`
	RequestToken      string
	HooksRequestToken string `json:",omitempty"`
	Operation         string
	OperationStatus   string
	EventTime         float64
	ResourceModel     string  `json:",omitempty"`
	StatusMessage     string  `json:",omitempty"`
	ErrorCode         string  `json:",omitempty"`
	RetryAfter        float64 `json:",omitempty"`
}

type hookEvent struct {
	HookTypeName, HookTypeArn                                   string
	HookTypeVersionID                                           string `json:"HookTypeVersionId"`
	InvocationPoint, HookStatus, HookStatusMessage, FailureMode string
	HookEventTime                                               float64
}

type progress struct {
	ProgressEvent      progressEvent
	HooksProgressEvent []hookEvent `json:",omitempty"`
}

func epoch(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

func (r *request) event(now time.Time) progressEvent {
	e := progressEvent{
		TypeName:        r.Type,
		RequestToken:    r.Token,
		Operation:       r.Operation,
		OperationStatus: r.Status,
		EventTime:       epoch(r.Started),
	}
	if !r.Unnamed {
		e.Identifier = r.Identifier
	}
	if r.Hook != "" {
		e.HooksRequestToken = r.Token
	}
	if !r.running() {
		e.EventTime = epoch(r.Due)
		e.ErrorCode, e.StatusMessage = r.ErrorCode, r.Message
	} else if r.RetryAfter > 0 {
		e.RetryAfter = epoch(now.Add(r.RetryAfter))
	}
	return e
}

// onRequest runs change on the request that the call names, and answers with its progress.
func (s *Server) onRequest(c *Call, change func(*state, *request, *progress) error) (out progress, err error) {
	err = s.transact(c.Region, func(st *state) error {
		r := st.request(c.RequestToken)
		if r == nil {
			return exception("RequestTokenNotFoundException", "Request with token %s was not found", c.RequestToken)
		}
		err := change(st, r, &out)
		out.ProgressEvent = r.event(st.now)
		return err
	})
	return out, err
}

func (s *Server) status(c *Call) (progress, error) {
	return s.onRequest(c, func(_ *state, r *request, out *progress) error {
		if r.Hook == "" || r.running() {
			return nil
		}
		resource := "type/hook/" + strings.ReplaceAll(r.Hook, "::", "-")
		out.HooksProgressEvent = []hookEvent{{
			HookTypeName:      r.Hook,
			HookTypeArn:       cloudFormationARN(c.Region, DefaultAccount, resource),
			HookTypeVersionID: "00000001",
			HookEventTime:     epoch(r.Due),
			InvocationPoint:   "PRE_PROVISION",
			FailureMode:       "FAIL",
			HookStatus:        "HOOK_COMPLETE_FAILED",
			HookStatusMessage: "Hook failed with message: the sandbox was told to reject this request",
		}}
		return nil
	})
}

// cancel undoes nothing: a request whose handler has started still takes effect.
func (s *Server) cancel(c *Call) (progress, error) {
	return s.onRequest(c, func(st *state, r *request, _ *progress) error {
		switch r.Status {
		case success, failed:
			return invalid("Request %s is already in status %s", r.Token, r.Status)
		case pending, inProgress:
			soon := st.now.Add(maxCancelTime)
			if r.Status == pending {
				r.Due = st.now
			} else if soon.Before(r.Due) {
				r.Due = soon
			}
			r.Status = cancelInProgress
			st.put(requestsTable, r.Token, r)
			st.schedule(r.Due, r.Token, "finish")
		}
		return nil
	})
}

type listRequestsOutput struct {
	ResourceRequestStatusSummaries []progressEvent
	NextToken                      string `json:",omitempty"`
}

// listRequests gives the newest first.
func (s *Server) listRequests(c *Call) (listRequestsOutput, error) {
	page := listRequestsOutput{ResourceRequestStatusSummaries: []progressEvent{}}
	from, err := readPageToken(c)
	if err != nil {
		return page, err
	}
	size := defaultRequestPageSize
	if c.MaxResults != nil {
		size = *c.MaxResults
	}
	if s.faults.fire(EmptyPage, c) != nil {
		page.NextToken = from.afterEmptyPage().token()
		return page, nil
	}
	err = s.transact(c.Region, func(st *state) error {
		st.tx.Scan(newestTable, from.key, func(key string, token []byte) bool {
			r := st.request(string(token))
			if r == nil || !allows(c.Filter.Operations, r.Operation) || !allows(c.Filter.OperationStatuses, r.Status) {
				return true
			}
			if len(page.ResourceRequestStatusSummaries) == size {
				page.NextToken = cursor{scope: from.scope, key: key}.token()
				return false
			}
			if r.RetryAfter == 0 {
				r.RetryAfter = listedRetryAfter // AWS gives one here even when the status has none
			}
			page.ResourceRequestStatusSummaries = append(page.ResourceRequestStatusSummaries, r.event(st.now))
			return true
		})
		return nil
	})
	page.NextToken = s.maybeRepeat(c, page.NextToken)
	return page, err
}

func allows(filter []string, value string) bool {
	return len(filter) == 0 || slices.Contains(filter, value)
}

// cursor is a place in a listing. It holds a key, not an offset, so that a
// delete between two pages makes nothing go missing.
type cursor struct {
	scope      string // the listing that it belongs to
	emptyPages int    // counts those sent in a row, so that each has its own token
	key        string
}

func (c cursor) afterEmptyPage() cursor { return cursor{c.scope, c.emptyPages + 1, c.key} }

func (c cursor) token() string {
	return base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%s %d\n%s", c.scope, c.emptyPages, c.key))
}

func readPageToken(c *Call) (cursor, error) {
	start := cursor{scope: c.Operation + "/" + c.Region + "/" + c.TypeName}
	if c.NextToken == "" {
		return start, nil
	}
	data, _ := base64.StdEncoding.DecodeString(c.NextToken) // a bad one fails the comparison
	head, key, _ := strings.Cut(string(data), "\n")
	at := cursor{key: key}
	_, err := fmt.Sscan(head, &at.scope, &at.emptyPages)
	if err != nil || at.scope != start.scope || at.token() != c.NextToken {
		return start, invalid("The NextToken is not valid for this request")
	}
	return at, nil
}

// maybeRepeat gives back the caller's own token when a fault asks for that.
func (s *Server) maybeRepeat(c *Call, next string) string {
	if c.NextToken != "" && s.faults.fire(RepeatToken, c) != nil {
		return c.NextToken
	}
	return next
}
