package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/resource"
)

type updateOptions struct {
	file, patch string
	resend      bool
	sets        setFlags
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
update without -f asks first.

An ID of - reads identifiers from standard input, one a line. All are planned
before any is written, and there is one question for them all.`,
		Example: `  ccctl update logs/loggroup audit --set RetentionInDays=30 --unset Tags.temp
  ccctl update -f app.yaml --dry-run
  ccctl list logs/loggroup -o id | ccctl update logs/loggroup - --set RetentionInDays=30
  ccctl update rds/dbinstance ledger --set-file MasterUserPassword=password.txt
  ccctl update s3/bucket my-data --set 'LifecycleConfiguration.Rules[Id=logs].Status=Disabled'`,
		Args: takes(0, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := opts.checkFlags(engine.SplitNamed(args)); err != nil {
				return err
			}
			if namesMany(args) {
				return runUpdateMany(e, opts, args)
			}
			return runUpdate(e, opts, args)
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
		return fail.Invalidf("--patch is sent as it is, so it cannot go with " +
			"-f, --set, --set-file, --unset, --prune, --ignore or --resend")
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

func (o *updateOptions) update(e *env) (engine.Update, error) {
	edits, err := o.sets.edits(e)
	return engine.Update{
		Path: o.file, Edits: edits, Patch: o.patch,
		PlanOptions: resource.PlanOptions{Prune: o.prune, Resend: o.resend}, IgnorePaths: o.ignore,
	}, err
}

func runUpdate(e *env, opts updateOptions, args []string) error {
	typeArg, id, err := e.findOne(args, locate.ToWrite)
	if err != nil {
		return err
	}
	update, err := opts.update(e)
	if err != nil {
		return err
	}
	update.Identifier = id
	eng, err := e.engine(typeArg)
	if err != nil {
		return err
	}
	change, err := eng.PlanUpdate(e.ctx, update)
	if err != nil {
		return err
	}
	return reviewAndSend(e, eng, change, opts.writeFlags)
}

// runUpdateMany plans the same update for each resource that standard input names, and asks once.
func runUpdateMany(e *env, opts updateOptions, args []string) error {
	update, err := opts.update(e)
	if err != nil {
		return err
	}
	targets, err := e.find(args, locate.ToWrite)
	if err != nil {
		return err
	}
	eng, err := e.engine("")
	if err != nil {
		return err
	}
	changes, err := eng.PlanUpdates(e.ctx, targets, update)
	if err != nil {
		return err
	}
	if err := approveAll(e, eng, changes, opts.writeFlags); err != nil || opts.dryRun {
		return err
	}
	return sendAll(e, eng, changes, opts.writeFlags)
}
