package cloud

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"ccctl/internal/fail"

	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
)

const (
	// DefaultTimeout is the limit of a handler whose schema states none.
	DefaultTimeout = 120 * time.Minute
	// MaxDocument is the most characters in a desired state, patch or list model.
	MaxDocument = 262144
)

// Write is one logical write. Only Operation and Type, with Identifier or Body
// as the operation needs, are required. The callbacks run on Do's goroutine.
type Write struct {
	Operation Operation
	Type      string
	// Identifier is the resource to update or delete.
	Identifier string
	// Body is JSON text: the desired state of a create, or the patch of an update.
	Body string
	// Expected is the identifier that a create's Body determines, if it does. It
	// lets a token conflict over another resource be refused without waiting.
	Expected string
	// VerifyCreated, for a create whose ClientToken belongs to a request with another body,
	// gets that request's resource, and says why Body may not be what made it.
	// Without it such a request is never resumed, except under Replay.
	VerifyCreated func(Resource) error

	// ClientToken makes the write safe to repeat. A random one is the default.
	ClientToken string
	// Replay says that ClientToken was made for exactly this write, as when both
	// come from a record, so whatever request holds the token is this write's.
	Replay bool

	// NoWait returns as soon as the write is accepted.
	NoWait bool
	// Timeout bounds the whole write. Zero is DefaultTimeout.
	Timeout time.Duration

	// WaitsFor, if set, gets the code and message of a failure. For one that passes
	// by itself it says what is waited for, and the write is repeated for a minute or so.
	WaitsFor func(code, message string) string

	// BeforeSend gets each client token before it is first sent. An error stops
	// the write, and is returned as it is.
	BeforeSend func(clientToken string) error
	// OnTokenConflict is called, before Accepted, when ClientToken led to an earlier request with another body.
	OnTokenConflict func()
	// Accepted gets each request as soon as its token is known.
	Accepted func(Request)
	// Progress gets each state of the request, the first included.
	Progress func(Request)
	// Note gets a sentence whenever the write is delayed, resumed or sent again.
	Note func(string)
	// Waiting is told what a write that failed is waiting for, before each pause.
	Waiting func(string)
}

// target is the identifier of the resource, or "" for a create that does not determine it.
func (w *Write) target() string { return cmp.Or(w.Identifier, w.Expected) }

func (w *Write) action() string { return joinWords(w.Operation.Verb(), w.Type, w.target()) }

func (w *Write) note(format string, args ...any) {
	if w.Note != nil {
		w.Note(fmt.Sprintf(format, args...))
	}
}

// Check refuses a write that must not be sent. Do calls it.
func (w *Write) Check() error {
	if w.ClientToken != "" {
		if err := CheckToken(w.ClientToken); err != nil {
			return err
		}
	}
	if n := utf8.RuneCountInString(w.Body); n > MaxDocument {
		return invalid("the request has %d characters, and the service's limit is 262,144", n)
	}
	if w.Operation == Update && strings.Join(strings.Fields(w.Body), "") == "[]" {
		return invalid("the patch is empty, and the service would leave it pending for good")
	}
	if w.Operation != Create {
		return CheckIdentifier(w.Identifier)
	}
	return nil
}

// Do sends a write and waits for its end. A lost reply is asked for again with
// the same client token; a request that FAILED for a passing reason is sent
// again with a token derived from the first. The last state of the request is
// returned even with an error, and its RequestToken is empty if none is known.
func (c *Client) Do(ctx context.Context, w Write) (Request, error) {
	if err := w.Check(); err != nil {
		return Request{}, err
	}
	if w.ClientToken == "" {
		w.ClientToken = NewToken()
		w.Replay = true
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(w.Timeout, DefaultTimeout))
	defer cancel()

	token, retries := w.ClientToken, retrier{write: &w}
	for n := 1; ; n++ {
		if w.BeforeSend != nil {
			if err := w.BeforeSend(token); err != nil {
				return Request{}, err
			}
		}
		r, e := c.submitAndWait(ctx, &w, token)
		if e == nil {
			return r, nil
		}
		refused := r.RequestToken == "" && e.ClientToken == ""
		if !r.Status.Final() && !refused {
			return r, e
		}
		if n > 1 && w.Operation == Delete && r.Status.Final() && e.Kind == fail.NotFound {
			r.Status = StatusSuccess // an earlier submission did it
			r.ErrorCode, r.Message = "", ""
			return r, nil
		}
		e.Leftover = c.findLeftover(ctx, r, w.Body)
		if e.Leftover != NothingLeft || !retries.pause(ctx, n, r, e) {
			return r, e
		}
		token = DeriveToken(w.ClientToken, fmt.Sprintf("attempt-%d", n+1))
	}
}

// submitAndWait takes one submission of w to its end.
func (c *Client) submitAndWait(ctx context.Context, w *Write, token string) (Request, *Error) {
	r, e := c.submitWhenFree(ctx, w, token)
	if e != nil {
		return Request{}, e
	}
	r = r.withDefaults(Request{Operation: w.Operation, Type: w.Type, Identifier: w.Identifier})
	for _, notify := range []func(Request){w.Accepted, w.Progress} {
		if notify != nil {
			notify(r)
		}
	}
	if w.NoWait {
		return r, r.failure()
	}
	if r.Status == StatusFailed { // only a status call tells what the hooks said
		if full, e := c.status(ctx, r.RequestToken); e == nil {
			r.Hooks = full.Hooks
		}
	}
	return c.poll(ctx, r, w.Progress)
}

// submitWhenFree submits w, waiting while another write holds the resource.
func (c *Client) submitWhenFree(ctx context.Context, w *Write, token string) (Request, *Error) {
	start := time.Now()
	maybeDelivered := false
	for waiting := false; ; waiting = true {
		r, e := c.submit(ctx, w, token)
		if e == nil {
			return r, nil
		}
		maybeDelivered = maybeDelivered || e.maybeDelivered
		if e.Code == CodeTokenConflict {
			return c.resolveConflict(ctx, w, e)
		}
		if e.Code == CodeConcurrent {
			if !waiting {
				w.note("%s is waiting for another operation on the resource to end", w.action())
			}
			if Sleep(ctx, 2*minPollInterval+pollInterval(time.Since(start), time.Time{})/2) {
				continue
			}
			e = contextError(ctx)
			e.Action = w.action()
			e.Message += " while waiting for another operation on the resource"
			e.Hint = "see what is running with: " + c.Target().Command("requests --status running")
		}
		rejected := e.class == notRetryable && (e.Kind == fail.Failed || e.Kind == fail.NotFound)
		if maybeDelivered && !rejected {
			markUnknown(e, w)
		}
		return Request{}, e
	}
}

// markUnknown turns e into the error of a write that may have been accepted.
func markUnknown(e *Error, w *Write) {
	if e.Kind != fail.Interrupted {
		e.Kind = fail.OutcomeUnknown
	}
	e.ClientToken = w.ClientToken
	e.Action = w.action()
	e.Message += "; the outcome is unknown, as the write may have been accepted"
	e.Hint = "to find out without writing twice, repeat this write with: --client-token " + w.ClientToken
}

func (c *Client) submit(ctx context.Context, w *Write, token string) (Request, *Error) {
	verb := w.Operation.Verb()
	spec := callSpec{
		name:     strings.ToUpper(verb[:1]) + verb[1:] + "Resource",
		verb:     verb,
		typeName: w.Type,
		subject:  w.target(),
		detail:   "with client token " + token,
		policy:   writePolicy,
	}
	var event *types.ProgressEvent
	e := c.call(ctx, spec, func(ctx context.Context) (err error) {
		event, err = c.send(ctx, w, &token)
		return err
	})
	if e != nil {
		return Request{}, e
	}
	r := newRequest(event)
	if r.RequestToken == "" {
		return r, &Error{
			Kind: fail.Failed, Message: "the answer holds no request token", class: transient, maybeDelivered: true,
		}
	}
	r.Status = cmp.Or(r.Status, StatusPending)
	return r, nil
}

func (c *Client) send(ctx context.Context, w *Write, token *string) (*types.ProgressEvent, error) {
	role, version := optional(c.opts.RoleARN), optional(c.opts.TypeVersion)
	switch w.Operation {
	case Create:
		out, err := c.api.CreateResource(ctx, &cloudcontrol.CreateResourceInput{
			TypeName: &w.Type, DesiredState: &w.Body, ClientToken: token, RoleArn: role, TypeVersionId: version,
		})
		if err != nil {
			return nil, err
		}
		return out.ProgressEvent, nil
	case Update:
		out, err := c.api.UpdateResource(ctx, &cloudcontrol.UpdateResourceInput{
			TypeName: &w.Type, Identifier: &w.Identifier, PatchDocument: &w.Body,
			ClientToken: token, RoleArn: role, TypeVersionId: version,
		})
		if err != nil {
			return nil, err
		}
		return out.ProgressEvent, nil
	default:
		out, err := c.api.DeleteResource(ctx, &cloudcontrol.DeleteResourceInput{
			TypeName: &w.Type, Identifier: &w.Identifier, ClientToken: token, RoleArn: role, TypeVersionId: version,
		})
		if err != nil {
			return nil, err
		}
		return out.ProgressEvent, nil
	}
}
