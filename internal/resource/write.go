package resource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/schema"
)

// WriteOptions are the flags that writes share.
type WriteOptions struct {
	ClientToken string
	NoWait      bool
	// Timeout is zero for the handler's own limit.
	Timeout time.Duration
}

// Write describes one write under these flags. id is empty for a create, and
// body, the desired state or the patch as JSON, is empty for a delete.
func (o WriteOptions) Write(op cloud.Operation, id, body string) cloud.Write {
	return cloud.Write{
		Operation:   op,
		Identifier:  id,
		Body:        body,
		ClientToken: o.ClientToken,
		NoWait:      o.NoWait,
		Timeout:     o.Timeout,
	}
}

// HandlerTimeout is the longest that a write to the type may run.
func HandlerTimeout(t *schema.Type, op cloud.Operation) time.Duration {
	return t.Timeout(schema.Operation(op.Verb()))
}

// Write sends w and follows it. name is the resource's in its template, or "".
// An error says what the request left behind, and how to go on.
func (c *Client) Write(ctx context.Context, t *schema.Type, name string, w cloud.Write) (cloud.Request, error) {
	w.Type = t.Name
	w.Timeout = cmp.Or(w.Timeout, HandlerTimeout(t, w.Operation))
	w.WaitsFor = waitsFor(w)
	body := markedBody(t, w)
	if body != nil {
		c.Events(event.Sending{Action: w.Operation.Verb() + " " + t.Name, Body: body})
	}
	if w.Operation == cloud.Create {
		w.Expected, _ = t.IdentifierOf(body)
		w.VerifyCreated = func(described cloud.Resource) error {
			live, err := Parse(described)
			if err != nil {
				return err
			}
			return c.checkMadeBy(ctx, t, body, live)
		}
	}
	expected := cloud.Request{Operation: w.Operation, Type: w.Type, Identifier: cmp.Or(w.Identifier, w.Expected)}
	task := &event.Task{Name: name}
	if t.Holds != nil {
		task.Holds = t.Holds.Name
	}
	task.Action = task.Shown(expected).Action()
	defer c.Events.Start(task)()
	w.Progress = func(r cloud.Request) { c.Events(event.Progress{Task: task, Request: r}) }
	w.Waiting = func(awaited string) {
		c.Events(event.Count{Task: task, Text: cmp.Or(name, task.Action) + ": waiting for " + awaited})
	}
	w.Note = func(note string) { c.Events.Notef("%s%s", event.Prefix(name), note) }

	r, err := c.Cloud.Do(ctx, w)
	if err == nil && r.Status == cloud.StatusSuccess {
		r.Identifier = cmp.Or(r.Identifier, expected.Identifier)
		c.succeeded(task, r)
	}
	r = c.addStackReasons(ctx, r, err)
	if w.Operation != cloud.Create {
		err = ExplainIdentifier(err, t, w.Identifier)
	}
	return r, c.Explain(err)
}

// markedBody is a write's desired state or patch with its write-only values marked, and nil for a delete.
func markedBody(t *schema.Type, w cloud.Write) *document.Node {
	body, _ := document.ParseJSON(w.Body)
	if w.Operation == cloud.Create {
		t.MarkWriteOnly(body, nil)
	}
	for _, operation := range body.Elements() {
		if at, err := document.ParsePointer(operation.Get("path").Scalar()); err == nil {
			t.MarkWriteOnly(operation.Get("value"), at)
		}
	}
	return body
}

// succeeded reports a request's end, and passes on what hooks that only warn objected to.
func (c *Client) succeeded(task *event.Task, r cloud.Request) {
	c.Events(event.Succeeded{Task: task, Request: r})
	for _, hook := range r.Hooks {
		if hook.Failed() {
			c.Events.Warnf("%s%s", event.Prefix(task.Name), hookText(hook))
		}
	}
}

func hookText(h cloud.Hook) string {
	text := fmt.Sprintf("hook %s: %s (failure mode %s): %s", h.Name, h.Status, cmp.Or(h.FailureMode, "unknown"), h.Message)
	return strings.TrimSuffix(text, ": ")
}

// DoneText is a successful request in the past tense.
func DoneText(r cloud.Request) string {
	if r.Operation == "" || r.Type == "" {
		return r.Action() + " succeeded"
	}
	return strings.Replace(r.Action(), r.Operation.Verb(), r.Operation.Verb()+"d", 1)
}

// Explain adds to the error of an accepted request its token, what hooks said,
// what it left behind, and the command that goes on from there.
func (c *Client) Explain(err error) error {
	service, ok := errors.AsType[*cloud.Error](err)
	if !ok || service.Request == nil {
		return err
	}
	r := *service.Request
	var lines, hints []string
	if service.Hint != "" {
		hints = append(hints, service.Hint)
	}
	for _, hook := range r.Hooks {
		lines = append(lines, hookText(hook))
	}
	get := c.Target.Command("get", r.Type, r.Identifier)
	switch {
	case !r.Status.Final():
		lines = append(lines, "request "+r.RequestToken+" is still running")
		hints = append(hints, "resume with: "+c.Target.Command("wait", r.RequestToken))
	case r.ErrorCode == cloud.CodeAlreadyExists && r.Identifier != "":
		hints = append(hints, "choose another name, or look at it with: "+get)
	case service.Leftover == cloud.Left:
		lines = append(lines, "the resource exists, and may be half made")
		hints = append(hints, "look at it with: "+get,
			"if this create made it, remove it with: "+c.Target.Command("delete", r.Type, r.Identifier))
	case service.Leftover == cloud.MaybeLeft:
		lines = append(lines, "the create may have left the resource "+r.Identifier)
		hints = append(hints, "look for it with: "+get)
	}
	if r.Status.Final() {
		lines = append(lines, fmt.Sprintf("request %s ended as %s", r.RequestToken, r.Status))
	}
	return fail.Errorf(service.Kind, "%w\n%s", err, strings.Join(lines, "\n")).WithHint("%s", strings.Join(hints, "\n"))
}
