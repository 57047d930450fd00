package cmd

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/render"
	"ccctl/internal/resource"
)

type diffOptions struct {
	typeArg, id   string
	files         []string
	resend, drift bool
	out           oneValue
	planFlags
	deployment deploymentFlags
}

func newDiff(e *env) *cobra.Command {
	var opts diffOptions
	c := &cobra.Command{
		Use:   "diff [TYPE [ID]] -f FILE",
		Short: "Show what update or apply would change",
		Long: `Compare a file with the live resource and show what would change. Nothing is
written. What the file does not mention is left alone, unless --prune is given,
and a resource that does not exist is shown as a create. -f takes a file, a
folder of files, or - for standard input, and may be repeated. A template, or a
file that apply has a record of, is planned as apply would plan it.

The exit code is 0 when nothing differs and 3 when something does.`,
		Example: `  ccctl diff logs/loggroup audit -f logs.yaml
  ccctl diff -f stack.yaml --name prod --param Environment=prod
  ccctl diff -f stack.yaml --out plan.json -o markdown
  ccctl diff -f resources/ --ignore Tags.deployed-at
  ccctl diff -f app.yaml -o json --query '[].Changes[].Path'`,
		Annotations: map[string]string{extraFormat: string(render.Markdown)},
		Args:        takes(0, 2),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if len(opts.files) == 0 || slices.Contains(opts.files, "") {
				return fail.Invalidf("diff needs -f with a file or a folder").
					WithHint("to preview --set, use ccctl update --dry-run")
			}
			opts.typeArg, opts.id, err = e.findOne(args, locate.ToRead)
			if err != nil {
				return err
			}
			return runDiff(e, opts)
		},
	}
	filesFlag(c, &opts.files)
	opts.addPlanFlags(c)
	e.s3BucketFlag(c)
	e.noValidateFlag(c)
	opts.deployment.add(c)
	opts.deployment.addApplyFlags(c)
	c.Flags().BoolVar(&opts.resend, "resend", false, "plan to send write-only values even if they have not changed")
	c.Flags().BoolVar(&opts.drift, "drift", false, "also show what has changed since the last apply, mentioned or not")
	c.Flags().Var(&opts.out, "out", "save the plan in `FILE`, for apply --plan")
	e.byNameFlag(c)
	e.serviceFlags(c)
	return c
}

func runDiff(e *env, opts diffOptions) error {
	needsRecord := opts.deployment.given() || opts.drift || opts.out != ""
	if opts.id != "" && needsRecord {
		return fail.Invalidf("an ID names the resource, so the flags about templates and records do not apply").
			WithHint("leave the ID out")
	}
	if err := checkPlanFile(e, "--out", string(opts.out)); err != nil {
		return err
	}
	options, err := opts.deployment.options(e)
	if err != nil {
		return err
	}
	args := engine.Diff{Paths: opts.files, Identifier: opts.id, Out: string(opts.out)}
	args.Options = options
	args.PlanOptions = resource.PlanOptions{Prune: opts.prune, Resend: opts.resend}
	args.Drift = opts.drift
	args.IgnorePaths = opts.ignore
	eng, err := e.engine(opts.typeArg)
	if err != nil {
		return err
	}
	plans, err := eng.Diff(e.ctx, args)
	if err == nil || len(plans) > 0 {
		return cmp.Or(e.out.Plans(plans), err)
	}
	return err
}
