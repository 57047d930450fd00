package cmd

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/render"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// writeFlags are the flags that writes share.
type writeFlags struct {
	dryRun, noWait bool
	timeout        positiveDuration
	clientToken    tokenValue
}

// add adds the flags that every write has.
func (f *writeFlags) add(c *cobra.Command) {
	c.Flags().BoolVar(&f.dryRun, "dry-run", false, "show the plan and send nothing")
	timeoutFlag(c, &f.timeout)
}

// addAll is add for a command whose writes do not depend on each other.
func (f *writeFlags) addAll(c *cobra.Command) {
	f.add(c)
	c.Flags().BoolVar(&f.noWait, "no-wait", false, "print the request as soon as it is accepted")
	c.Flags().Var(&f.clientToken, "client-token", "make the same command safe to run again for 36 hours")
}

func (f *writeFlags) options() resource.WriteOptions {
	return resource.WriteOptions{ClientToken: string(f.clientToken), NoWait: f.noWait, Timeout: time.Duration(f.timeout)}
}

// write describes one write under these flags. id is empty for a create, and
// body, the desired state or the patch as JSON, is empty for a delete.
func (f *writeFlags) write(op cloud.Operation, t *schema.Type, id, body string) cloud.Write {
	return cloud.Write{
		Operation: op, Type: t.Name, Identifier: id, Body: body,
		ClientToken: string(f.clientToken), NoWait: f.noWait,
		Timeout: cmp.Or(time.Duration(f.timeout), t.Timeout(schema.Operation(op.Verb()))),
	}
}

// runWrite takes a create or update to its end and prints the outcome: the
// resource read back, or the request under --no-wait and when a script needs it
// after a failure. It returns the properties, or nil if they were not read.
func (e *env) runWrite(client *cloud.Client, t *schema.Type, w cloud.Write) (*document.Node, error) {
	r, err := e.send(client, t, "", w)
	if err != nil {
		if r.RequestToken != "" && e.wantsData() {
			e.out.Report(e.out.Print(r, render.View{}))
		}
		return nil, err
	}
	if w.NoWait {
		e.out.Notef("follow it with: %s", e.waitCommand(client, r.RequestToken))
		return nil, e.out.Print(r, render.View{IDField: "RequestToken"})
	}
	one, read := e.readBack(client, r)
	if err := e.out.Print(one, render.View{}); err != nil || !read {
		return nil, err
	}
	return one.Properties, nil
}

// wantsData reports whether the output is in a form that can hold a Request
// without its being taken for the result.
func (e *env) wantsData() bool {
	format := e.out.Format()
	return format == render.JSON || format == render.JSONL || format == render.YAML
}

// send runs one write with a progress line, which starts with label if there is
// one. The request comes back with secrets masked, and an error is ready for
// report: it says what is left, and how to resume. Nothing goes to standard output.
func (e *env) send(client *cloud.Client, t *schema.Type, label string, w cloud.Write) (cloud.Request, error) {
	body, _ := document.ParseJSON(w.Body) // a delete has none
	e.hideSecrets(t, w.Operation, body)
	if label != "" {
		label += ": "
	}
	expected := cloud.Request{Operation: w.Operation, Type: w.Type, Identifier: w.Identifier}
	if w.Operation == cloud.Create {
		w.Expected, _ = t.IdentifierOf(body)
		expected.Identifier = w.Expected
		w.Made = func(live cloud.Resource) error { return e.madeBy(client, t, body, live) }
	}
	line := e.out.Activity(label + expected.Action())
	defer line.Clear()
	progress := w.Progress
	w.Progress = func(r cloud.Request) {
		if e.showProgress(line, label, r); progress != nil {
			progress(r)
		}
	}
	w.Note = func(note string) { e.out.Notef("%s%s", label, note) }

	r, err := client.Do(e.ctx, w)
	if err == nil && r.Status == cloud.StatusSuccess {
		r.Identifier = cmp.Or(r.Identifier, expected.Identifier)
		e.succeeded(line, label, r)
	}
	if w.Operation != cloud.Create {
		err = resource.ExplainIdentifier(err, t, w.Identifier)
	}
	return e.redacted(r), e.explainRequest(client, err)
}

// madeBy fails unless a resource holds all of a create's body and nothing more.
// A value that AWS filled in cannot be told from one that another create gave,
// so only the schema's own defaults pass.
func (e *env) madeBy(client *cloud.Client, t *schema.Type, body *document.Node, live cloud.Resource) error {
	one, err := resource.Parse(live)
	if err != nil {
		return err
	}
	p := e.compute(client, &plan.Input{Type: t, Identifier: live.Identifier, Live: one.Properties, Desired: body, Region: client.Region()})
	more := slices.DeleteFunc(p.Kept, func(kept plan.Place) bool {
		value := one.Properties.Find(kept.Path)
		return value.Is(document.List) && len(value.Items) == 0 || t.IsDefault(kept.Path, value)
	})
	switch {
	case len(p.Changes) > 0:
		return fmt.Errorf("%s differs in %s", live.Identifier, p.Changes[0].Label)
	case len(more) > 0:
		return fmt.Errorf("%s has %s, which this create does not give", live.Identifier, someOf(plan.Labels(more)))
	case len(p.NotCompared) > 0:
		return fmt.Errorf("write-only values cannot be compared (%s)", someOf(plan.Labels(p.NotCompared)))
	}
	return nil
}

// hideSecrets keeps the write-only values of a request out of messages, and
// shows the rest of it under --debug.
func (e *env) hideSecrets(t *schema.Type, op cloud.Operation, body *document.Node) {
	shown := body.Clone()
	switch op {
	case cloud.Delete:
		return
	case cloud.Create:
		t.MarkWriteOnly(shown, nil)
	case cloud.Update:
		for _, change := range shown.Elements() {
			at, err := document.ParsePointer(change.Get("path").Scalar())
			value := change.Get("value")
			if err != nil || value == nil {
				continue
			}
			t.MarkWriteOnly(value, at)
		}
	}
	e.out.Hide(shown.Secrets()...)
	shown = shown.Masked()
	if e.out.ShowSecrets() {
		shown = body
	}
	if e.flags.debug && shown != nil {
		e.out.Debug(op.Verb() + " " + t.Name + " with " + shown.JSON())
	}
}

// readBack reads what a successful write made. If that fails the write still
// counts: it warns, and gives the resource with no properties.
func (e *env) readBack(client *cloud.Client, r cloud.Request) (one resource.Resource, read bool) {
	line := e.out.Activity("read " + r.Type + " " + r.Identifier)
	defer line.Clear()
	live, err := client.ReadBack(e.ctx, r.Type, r.Identifier)
	if err == nil {
		if one, err = resource.Parse(live); err == nil {
			return one, true
		}
	}
	e.out.Warnf("%s, but could not read it back\n%s", doneText(r), e.out.Redact(err.Error()))
	return resource.Resource{Type: r.Type, Identifier: r.Identifier, Properties: document.NewObject()}, false
}
