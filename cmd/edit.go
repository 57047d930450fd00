package cmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/document"
	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/render"
	"ccctl/internal/resource"
	"ccctl/internal/shell"
)

func newEdit(e *env) *cobra.Command {
	var opts writeFlags
	c := &cobra.Command{
		Use:   "edit TYPE ID",
		Short: "Change a resource in your editor",
		Long: `Open the live resource in $VISUAL or $EDITOR, then show the plan and ask. A line
that you delete is removed from the resource. The editor opens again if the file
has a mistake. Nothing is sent if the resource changed in the meantime, and
after any failure your edit is kept in a private file. ID may be an ARN, which
needs no TYPE.`,
		Example: `  ccctl edit logs/loggroup audit
  EDITOR='code --wait' ccctl edit iam/role worker`,
		Args: takesNamed(0),
		RunE: func(_ *cobra.Command, args []string) error { return runEdit(e, opts, args) },
	}
	e.noValidateFlag(c)
	opts.addAll(c)
	e.yesFlag(c)
	e.byNameFlag(c)
	e.serviceFlags(c)
	return c
}

func runEdit(e *env, opts writeFlags, args []string) error {
	editor, err := findEditor(e)
	if err != nil {
		return err
	}
	typeArg, id, err := e.findOne(args, locate.ToWrite)
	if err != nil {
		return err
	}
	eng, err := e.engine(typeArg)
	if err != nil {
		return err
	}
	original, err := eng.ReadEditable(e.ctx, id)
	if err != nil {
		return err
	}
	d, err := newDraft(editText(original))
	if err != nil {
		return err
	}
	change, err := editUntilValid(e, editor, d, func(text string) (engine.Change, error) {
		return eng.PlanEdit(e.ctx, original, d.path, text)
	})
	if err == nil && change.Plan != nil {
		err = eng.CheckUnchanged(e.ctx, change, resource.DuringEdit)
		if err == nil {
			err = reviewAndSend(e, eng, change, opts)
		}
	}
	done := err == nil && !opts.dryRun && !opts.noWait
	if done || !d.edited() {
		d.discard()
		return err
	}
	e.out.Report(err)
	offerDraft(e, d, original.Live)
	return fail.Reported(fail.KindOf(err))
}

func editText(original engine.Editable) string {
	const width = 78
	head := original.Live.Type + " " + render.Escape(original.Live.Identifier) +
		"\nA line that you delete is removed from the resource. An empty file cancels the edit."
	if len(original.Resettable) > 0 {
		head += "\nWrite-only, so not shown; AWS may reset those that you do not add: " +
			document.JoinPaths(original.Resettable, ", ")
	}
	text := render.Wrap(head, "# ", width)
	if len(original.Properties.Fields) > 0 {
		text += render.PlainYAML(original.Properties)
	}
	return text
}

// editUntilValid opens the editor until the file can be planned or the user gives up. A cancelled edit has no plan.
func editUntilValid(e *env, editor []string, d *draft,
	plan func(text string) (engine.Change, error),
) (engine.Change, error) {
	const mostTriesUnattended = 5
	var fault error
	for try := 1; ; try++ {
		text, changed, err := runEditor(e, editor, d)
		switch {
		case err != nil:
			return engine.Change{}, err
		case fault != nil && !changed:
			return engine.Change{}, fault
		case !d.edited():
			e.out.Notef("edit cancelled; nothing was sent")
			return engine.Change{}, nil
		}
		change, err := plan(text)
		outOfTries := try == mostTriesUnattended && !isTerminal(e.stdin)
		if err == nil || outOfTries {
			return change, err
		}
		fault = err
		if err := d.annotate(fault); err != nil {
			return engine.Change{}, err
		}
	}
}

// offerDraft says how to send an edit that was kept. --prune removes the deleted
// lines, and asks first, since the file may now undo someone else's change.
func offerDraft(e *env, d *draft, live resource.Resource) {
	client, _ := e.resources() // it has read the resource
	update := client.Target.Command("update", live.Type, live.Identifier)
	retry := strings.Replace(update, "update", "update --prune -f "+shell.Quote(d.path), 1)
	message := fmt.Sprintf("your edit is kept in %s; to see its plan and send it:\n  %s\n", d.path, retry)
	e.out.Message(render.EscapeLines(message))
}
