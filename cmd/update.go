package cmd

import (
	"cmp"

	"github.com/spf13/cobra"

	"ccctl/internal/assign"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/schema"
)

type updateOptions struct {
	typeArg, id, file, patch string
	resend                   bool
	sets                     setFlags
	planFlags
	writeFlags
}

func newUpdate(e *env) *cobra.Command {
	var opts updateOptions
	c := &cobra.Command{
		Use:   "update [TYPE [ID]]",
		Short: "Change a resource from a file or with --set",
		Long: `Merge a file, or single values, over the live resource, show the changes, send
them and print the resource as AWS reads it back. What is not mentioned is left
alone. A change that needs a replacement is refused, and nothing is sent.

Write-only values cannot be read, so they are not compared: they go with any
other change, or alone with --resend. AWS may reset one that is left out, so an
update without -f asks first.`,
		Example: `  ccctl update logs/loggroup audit --set RetentionInDays=30 --unset Tags.temp
  ccctl update -f app.yaml --dry-run
  ccctl update rds/dbinstance ledger --set-file MasterUserPassword=password.txt
  ccctl update s3/bucket my-data --set 'LifecycleConfiguration.Rules[Id=logs].Status=Disabled'`,
		Args: takes(0, 2),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if opts.typeArg, opts.id, err = typeAndID(args); err != nil {
				return err
			}
			if err := opts.checkFlags(); err != nil {
				return err
			}
			if opts.patch != "" {
				return runPatch(e, opts)
			}
			return runUpdate(e, opts)
		},
	}
	c.Flags().VarP((*oneValue)(&opts.file), "file", "f", "YAML or JSON `file`, or - for standard input")
	opts.sets.add(c)
	c.Flags().Var((*oneValue)(&opts.patch), "patch", "send the JSON Patch in this `file` as it is")
	c.Flags().BoolVar(&opts.resend, "resend", false, "send the write-only values even when nothing else differs")
	opts.addPlanFlags(c)
	e.noValidateFlag(c)
	opts.addAll(c)
	e.yesFlag(c)
	e.serviceFlags(c)
	return c
}

func (o *updateOptions) checkFlags() error {
	sets := len(o.sets.given) > 0
	switch {
	case o.patch != "" && (o.file != "" || sets || o.prune || o.resend || len(o.ignore) > 0):
		return fail.Invalidf("--patch is sent as it is, so it cannot go with -f, --set, --set-file, --unset, --prune, --ignore or --resend")
	case o.file == "" && o.prune:
		return fail.Invalidf("--prune needs -f: it removes what the file does not mention")
	case o.file == "" && o.patch == "" && !sets:
		return fail.Invalidf("update needs -f, --set, --set-file, --unset or --patch").WithHint("to change it in an editor, use ccctl edit")
	case o.file == "" && o.id == "":
		return fail.Invalidf("update needs TYPE and ID, or -f with a file that names the resource").WithHint("see ccctl update --help")
	}
	return nil
}

func runUpdate(e *env, opts updateOptions) error {
	edits, err := opts.sets.edits(e)
	if err != nil {
		return err
	}
	in, err := updateInput(e, opts)
	if err != nil {
		return err
	}
	ignore, err := opts.ignored(e, in.Schema)
	if err != nil {
		return err
	}
	if err := checkEdits(in.Schema, edits, e.flags.noValidate); err != nil {
		return err
	}
	// Some edits only make sense on the live resource, but the rest can be judged before it is read.
	early := in
	if edited, err := assign.Apply(in.Schema, in.Properties, document.NewObject(), edits); err == nil {
		early.Properties = edited.Document
	}
	faults := e.checkQuietly(early, opts.partial(e)).Findings
	id := opts.id
	if id == "" {
		if id, err = e.recordedIdentifier(deploymentFlags{}, opts.file, in); err != nil {
			return faultsFirst(faults, err)
		}
	}
	id = cmp.Or(id, identifierIn(in))
	if faults.Err() != nil && (id == "" || !cameFromGet(in) && len(edits) == 0) {
		return faults
	}
	if id == "" {
		return fail.Invalidf("%s does not say which %s it is", opts.file, in.Schema.Name).
			WithHint("give it after the type: ccctl update %s ID -f %s", in.Schema.Name, opts.file)
	}
	client, state, err := e.readLive(in, id)
	if err != nil {
		return faultsFirst(faults, err)
	}
	edited, err := assign.Apply(in.Schema, in.Properties, plan.Readable(in.Schema, state.Live), edits)
	if err != nil {
		return err
	}
	in.Properties = edited.Document
	desired, findings := e.checkOver(in, state.Live, &opts.planFlags)
	if err := e.events().Report(findings); err != nil {
		return err
	}
	state.Desired, state.Previous, state.Changed = desired, edited.Copied, edited.Written
	state.Prune, state.Resend, state.Ignore = opts.prune, opts.resend, ignore
	p := e.compute(client, &state)
	p.Targeted = opts.file == ""
	return e.carryOut(client, update{state, p, opts.prune || opts.file == "" && len(p.MayReset) > 0}, &opts.writeFlags)
}

func updateInput(e *env, opts updateOptions) (input, error) {
	in, err := e.oneInput("update", opts.typeArg, opts.file, e.flags.noValidate)
	if err != nil {
		return in, err
	}
	in.Schema.HideSecrets(in.Properties)
	return in, e.events().Report(in.Schema.MissingHandlers(in.TypeAt, schema.Read))
}

// cameFromGet reports whether a file looks like a read, whose faults may be AWS's own.
func cameFromGet(in input) bool {
	return in.Identifier != "" || len(in.Schema.ReadOnly.In(in.Properties)) > 0
}

// checkEdits refuses the edits that the planner would pass over without a word.
func checkEdits(t *schema.Type, edits []assign.Edit, noValidate bool) error {
	for _, edit := range edits {
		path, err := assign.Check(t, edit.Selector)
		if err != nil && edit.Removes() && !noValidate {
			return fail.Invalidf("%s: %w", edit.Label, err)
		}
		if err == nil && t.ReadOnly.Covers(path) && !t.CreateOnly.Covers(path) {
			return fail.Invalidf("%s: %s is read-only, so it cannot be updated", edit.Label, path)
		}
	}
	return nil
}

func runPatch(e *env, opts updateOptions) error {
	docs, err := e.files.Documents(e.ctx, opts.patch)
	if err != nil {
		return e.hideUnparsed(err, opts.typeArg)
	}
	if len(docs) > 1 {
		return fail.Invalidf("%s holds %d documents, and a patch is one list", opts.patch, len(docs))
	}
	in, err := updateInput(e, opts)
	if err != nil {
		return err
	}
	ops, findings := plan.ParsePatch(in.Schema, docs[0])
	if err := e.events().Report(findings); err != nil {
		return err
	}
	client, state, err := e.readLive(in, opts.id)
	if err != nil {
		return err
	}
	p, patched := plan.Raw(state, ops)
	if in.Properties = patched; patched != nil && p.Err() == nil {
		desired, findings := e.checkOver(in, state.Live, &opts.planFlags)
		if err := e.events().Report(findings); err != nil {
			return err
		}
		state.Desired, state.Previous = desired, state.Live
	}
	return e.carryOut(client, update{state, p, len(p.MayReset) > 0}, &opts.writeFlags)
}
