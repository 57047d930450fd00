package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/render"
)

// showProgress puts a running request's state on its line. Off a terminal the
// line is all that a log has after kill -9, so there it holds the token.
func (e *env) showProgress(line *render.Line, label string, r cloud.Request) {
	if r.Status.Final() {
		return
	}
	text := label + r.Action()
	if !isTerminal(e.stderr) {
		text += fmt.Sprintf(": %s (request %s)", r.Status, r.RequestToken)
	} else if r.Status != cloud.StatusInProgress {
		text += ": " + string(r.Status)
	}
	line.Set(text)
}

// succeeded ends a request's line, and passes on what hooks that only warn objected to.
func (e *env) succeeded(line *render.Line, label string, r cloud.Request) {
	line.Done(label + doneText(r))
	for _, h := range e.redacted(r).Hooks {
		if h.Failed() {
			e.out.Warnf("%s%s", label, hookText(h))
		}
	}
}

func hookText(h cloud.Hook) string {
	return strings.TrimSuffix(fmt.Sprintf("hook %s: %s (failure mode %s): %s", h.Name, h.Status, cmp.Or(h.FailureMode, "unknown"), h.Message), ": ")
}

// doneText is a successful request in the past tense.
func doneText(r cloud.Request) string {
	if r.Operation == "" || r.Type == "" {
		return r.Action() + " succeeded"
	}
	return strings.Replace(r.Action(), r.Operation.Verb(), r.Operation.Verb()+"d", 1)
}

// redacted is r with write-only values masked in what the service said.
func (e *env) redacted(r cloud.Request) cloud.Request {
	r.Message, r.Hooks = e.out.Redact(r.Message), slices.Clone(r.Hooks)
	for i := range r.Hooks {
		r.Hooks[i].Message = e.out.Redact(r.Hooks[i].Message)
	}
	return r
}

// runningRequest returns the request that err left running, if it did.
func runningRequest(err error) (cloud.Request, bool) {
	if ce, ok := errors.AsType[*cloud.Error](err); ok && ce.Request != nil && !ce.Request.Status.Final() {
		return *ce.Request, true
	}
	return cloud.Request{}, false
}

// explainRequest adds to the error of an accepted request its token, what hooks
// said, what it left behind, and the command that goes on from there.
func (e *env) explainRequest(client *cloud.Client, err error) error {
	ce, ok := errors.AsType[*cloud.Error](err)
	if !ok || ce.Request == nil {
		return err
	}
	r := *ce.Request
	var lines, hints []string
	if ce.Hint != "" {
		hints = append(hints, ce.Hint)
	}
	for _, h := range r.Hooks {
		lines = append(lines, hookText(h))
	}
	command := func(verb string) string { return e.commandLine(client, verb, r.Type, r.Identifier) }
	switch {
	case !r.Status.Final():
		lines = append(lines, "request "+r.RequestToken+" is still running")
		hints = append(hints, "resume with: "+e.waitCommand(client, r.RequestToken))
	case r.ErrorCode == cloud.CodeAlreadyExists && r.Identifier != "":
		lines = append(lines, r.Identifier+" was already there; this request did not make it")
		hints = append(hints, "choose another name, or look at it with: "+command("get"))
	case ce.Leftover == cloud.Left:
		lines = append(lines, "the resource "+r.Identifier+" exists, and may be half made")
		hints = append(hints, "look at it with: "+command("get"), "if this create made it, remove it with: "+command("delete"))
	case ce.Leftover == cloud.MaybeLeft:
		lines = append(lines, "the create may have left the resource "+r.Identifier)
		hints = append(hints, "look for it with: "+command("get"))
	}
	if r.Status.Final() {
		lines = append(lines, fmt.Sprintf("request %s ended as %s", r.RequestToken, r.Status))
	}
	return fail.Errorf(fail.KindOf(err), "%w\n%s", err, strings.Join(lines, "\n")).WithHint("%s", strings.Join(hints, "\n"))
}

// waitCommand is the command that follows requests.
func (e *env) waitCommand(client *cloud.Client, tokens ...string) string {
	return e.commandLine(client, "wait", tokens...)
}

// commandLine writes a command that reaches the same place as this one did,
// even when it is pasted into another shell.
func (e *env) commandLine(client *cloud.Client, name string, args ...string) string {
	return e.target(client).Command(name, args...)
}
