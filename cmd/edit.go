package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/manifest"
	"ccctl/internal/plan"
	"ccctl/internal/render"
	"ccctl/internal/schema"
	"ccctl/internal/shell"
)

type editOptions struct {
	planFlags
	writeFlags
}

func newEdit(e *env) *cobra.Command {
	var opts editOptions
	c := &cobra.Command{
		Use:   "edit TYPE ID",
		Short: "Change a resource in your editor",
		Long: `Open the live resource in $VISUAL or $EDITOR, then show the plan and ask. A line
that you delete is removed from the resource. The editor opens again if the file
has a mistake. Nothing is sent if the resource changed in the meantime, and
after any failure your edit is kept in a private file.`,
		Example: `  ccctl edit logs/loggroup audit
  EDITOR='code --wait' ccctl edit iam/role worker`,
		Args: takes(2, 2),
		RunE: func(_ *cobra.Command, args []string) error { return runEdit(e, opts, args[0], args[1]) },
	}
	e.noValidateFlag(c)
	opts.addAll(c)
	e.yesFlag(c)
	e.serviceFlags(c)
	return c
}

func runEdit(e *env, opts editOptions, typeArg, id string) error {
	editor, err := e.findEditor()
	if err != nil {
		return err
	}
	in, err := updateInput(e, updateOptions{typeArg: typeArg, planFlags: opts.planFlags})
	if err != nil {
		return err
	}
	client, state, err := e.readLive(in, id)
	if err != nil {
		return err
	}
	exported := plan.Export(in.Schema, state.Live)
	state.Previous = exported.Properties
	d, err := newDraft(editText(state, exported))
	if err != nil {
		return err
	}
	err = e.editAndSend(client, editor, d, state, &opts)
	if !d.edited() || err == nil && !opts.dryRun && !opts.noWait {
		d.discard()
		return err
	}
	e.out.Report(err)
	// --prune removes the deleted lines, and asks first, since the file may now undo someone else's change.
	retry := strings.Replace(e.commandLine(client, "update", in.Schema.Name, state.Identifier), "update", "update --prune -f "+shell.Quote(d.path), 1)
	e.out.Message(render.EscapeLines(fmt.Sprintf("your edit is kept in %s; to see its plan and send it:\n  %s\n", d.path, retry)))
	return fail.Reported(fail.KindOf(err))
}

func editText(state plan.Input, exported plan.Exported) string {
	head := fmt.Sprintf("%s %s\nA line that you delete is removed from the resource. An empty file cancels the edit.", state.Type.Name, render.Escape(state.Identifier))
	if resettable := slices.DeleteFunc(slices.Clone(exported.WriteOnly), state.Type.CreateOnly.Covers); len(resettable) > 0 {
		head += "\nWrite-only, so not shown; AWS may reset those that you do not add: " + document.JoinPaths(resettable, ", ")
	}
	const width = 78
	text := render.Wrap(head, "# ", width)
	if len(exported.Properties.Fields) > 0 {
		text += render.PlainYAML(exported.Properties)
	}
	return text
}

// editAndSend opens the editor until the file is sound or the user gives up, and then sends the plan.
func (e *env) editAndSend(client *cloud.Client, editor []string, d *draft, state plan.Input, opts *editOptions) error {
	const mostTriesUnattended = 5
	var fault error
	for try := 1; ; try++ {
		text, changed, err := e.runEditor(editor, d)
		switch {
		case err != nil:
			return err
		case fault != nil && !changed:
			return fault
		case !d.edited():
			e.out.Notef("edit cancelled; nothing was sent")
			return nil
		}
		var u update
		if u, fault = e.planEdit(client, d.path, text, state, opts); fault == nil {
			if err := e.refuseIfDrifted(state, "while the editor was open"); err != nil {
				return err
			}
			return e.carryOut(client, u, &opts.writeFlags)
		}
		if try == mostTriesUnattended && !isTerminal(e.stdin) {
			return fault
		}
		if err := d.annotate(fault); err != nil {
			return err
		}
	}
}

// planEdit reads the edited file. Its error is something that the user can mend there.
func (e *env) planEdit(client *cloud.Client, path, text string, state plan.Input, opts *editOptions) (update, error) {
	t := state.Type
	in, findings := e.readEdit(t, path, text)
	if findings.Err() != nil {
		return update{}, e.hideSecretsIn(findings, t)
	}
	desired, findings := e.checkOver(in, state.Live, &opts.planFlags)
	if err := e.events().Report(findings); err != nil {
		return update{}, err
	}
	state.Desired, state.Changed = desired, t.WriteOnly.In(desired)
	p := e.compute(client, &state)
	return update{state, p, true}, refusalOf(t, p)
}

func (e *env) readEdit(t *schema.Type, path, text string) (input, diag.List) {
	docs, findings := document.Parse(path, []byte(text))
	if findings != nil {
		return input{}, findings
	}
	m, findings := manifest.Read(docs[0], t)
	if findings.Err() != nil {
		return input{}, findings
	}
	if len(docs) > 1 || len(m.Resources) != 1 {
		return input{}, diag.List{diag.Errorf(docs[len(docs)-1].At, "the file must hold the properties of one resource")}
	}
	return input{m.Resources[0], t}, nil
}

// faultLines words a fault for the head of the file. The new head takes the place
// of one with oldLines lines, which moves the lines that it points at.
func faultLines(fault error, oldLines int) []string {
	findings, ok := errors.AsType[diag.List](fault)
	if !ok {
		return strings.Split(fault.Error(), "\n")
	}
	var lines []string
	for _, f := range findings {
		if f.Severity != diag.Error {
			continue
		}
		line := f.Message
		if f.At.Line > 0 {
			line = fmt.Sprintf("line %d: %s", int(f.At.Line)+findings.Count(diag.Error)-oldLines, line)
		}
		if f.Hint != "" {
			line += "; " + f.Hint
		}
		lines = append(lines, line)
	}
	return lines
}
