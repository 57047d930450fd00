package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/resource"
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
			if err := opts.checkFlags(engine.SplitNamed(args)); err != nil {
				return err
			}
			opts.typeArg, opts.id, err = e.findOne(args)
			if err != nil {
				return err
			}
			return runUpdate(e, opts)
		},
	}
	fileFlag(c, &opts.file, "YAML or JSON `file`, or - for standard input")
	opts.sets.add(c)
	c.Flags().Var((*oneValue)(&opts.patch), "patch", "send the JSON Patch in this `file` as it is")
	c.Flags().BoolVar(&opts.resend, "resend", false, "send the write-only values even when nothing else differs")
	opts.addPlanFlags(c)
	e.noValidateFlag(c)
	opts.addAll(c)
	e.yesFlag(c)
	e.byNameFlag(c)
	e.serviceFlags(c)
	return c
}

func (o *updateOptions) checkFlags(named engine.Named) error {
	sets := len(o.sets.given) > 0
	switch {
	case o.patch != "" && (o.file != "" || sets || o.prune || o.resend || len(o.ignore) > 0):
		return fail.Invalidf("--patch is sent as it is, so it cannot go with -f, --set, --set-file, --unset, --prune, --ignore or --resend")
	case o.file == "" && o.prune:
		return fail.Invalidf("--prune needs -f: it removes what the file does not mention")
	case o.file == "" && o.patch == "" && !sets:
		return fail.Invalidf("update needs -f, --set, --set-file, --unset or --patch").
			WithHint("to change it in an editor, use ccctl edit")
	case o.file == "" && len(named.IDs) == 0:
		return fail.Invalidf("update needs TYPE and ID, or -f with a file that names the resource").
			WithHint("see ccctl update --help")
	}
	return nil
}

func runUpdate(e *env, opts updateOptions) error {
	edits, err := opts.sets.edits(e)
	if err != nil {
		return err
	}
	eng, err := e.engine(opts.typeArg)
	if err != nil {
		return err
	}
	var change engine.Change
	if opts.patch != "" {
		change, err = eng.PlanPatch(e.ctx, opts.id, opts.patch)
	} else {
		change, err = eng.PlanUpdate(e.ctx, engine.Update{
			Identifier: opts.id, Path: opts.file, Edits: edits,
			PlanOptions: resource.PlanOptions{Prune: opts.prune, Resend: opts.resend}, IgnorePaths: opts.ignore,
		})
	}
	if err != nil {
		return err
	}
	return reviewAndSend(e, eng, change, opts.writeFlags)
}
