package cmd

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/document"
	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/render"
)

type exportOptions struct {
	engine.Export
	out, name, state oneValue
}

func newExport(e *env) *cobra.Command {
	var opts exportOptions
	c := &cobra.Command{
		Use:   "export TYPE... | -f FILE",
		Short: "Write live resources as a template",
		Long: `Read the resources that list would select, or take those in a file that
list --details printed, and write them as a CloudFormation template. A value
that names another of them becomes Ref, GetAtt or Sub, and each is retained.
Nothing is changed in AWS.

With --out the template gets a record, so that diff and apply manage the same
resources from then on. Applied without that record, it makes a copy.`,
		Example: `  ccctl export logs/loggroup
  ccctl export 'AWS::EC2::*' iam/role --tag app=shop --out shop.yaml
  ccctl list sqs/queue --details -o jsonl | grep orders | ccctl export -f -`,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				opts.Selection.Types = args
			}
			return runExport(e, opts)
		},
	}
	f := c.Flags()
	selectionFlags(c, &opts.Selection)
	f.StringArrayVarP(&opts.Files, "file", "f", nil, "`file` that list --details printed, or - for standard input")
	f.Var(&opts.out, "out", "write the template to this new `FILE`, with a record")
	f.Var(&opts.name, "name", "`NAME` of the deployment, and AWS::StackName (default: the file's)")
	f.Var(&opts.state, "state", "`FILE` or s3:// URL of the record (default: beside the template)")
	f.BoolVar(&opts.IncludeManaged, "include-managed", false,
		"also export what a CloudFormation stack or AWS itself owns")
	e.serviceFlags(c)
	return c
}

func (opts exportOptions) check(output render.Options) error {
	format := output.Format
	switch {
	case len(opts.Files)+len(opts.Selection.Types) == 0 || slices.Contains(opts.Files, ""):
		return fail.Invalidf("export needs a TYPE, or -f with a file").WithHint("usage: ccctl export TYPE... | -f FILE")
	case len(opts.Files) > 0 && !reflect.ValueOf(opts.Selection).IsZero():
		return fail.Invalidf("-f gives the resources, so it cannot go with a TYPE or a flag that selects")
	case opts.out == "" && opts.state != "":
		return fail.Invalidf("--state needs --out, as only that writes a record")
	case opts.out == "-":
		return fail.Invalidf("--out needs a file").WithHint("leave it out to print the template")
	case !slices.Contains([]render.Format{render.Default, render.YAML, render.JSON}, format) && output.Query == "":
		return fail.Invalidf("a template is written as yaml or json, not %s", format)
	case opts.out != "" && output.Query != "":
		return fail.Invalidf("--out writes the whole template, so it cannot go with --query")
	}
	return nil
}

func runExport(e *env, opts exportOptions) error {
	if err := opts.check(e.flags.output); err != nil {
		return err
	}
	eng, err := e.selectingEngine(opts.Selection)
	if err != nil {
		return err
	}
	opts.Out = e.location(string(opts.out), opts.name, opts.state)
	if opts.out != "" {
		return eng.ExportFile(e.ctx, opts.Export, templateEncoder(opts.Out.File, e.out.Format()))
	}
	template, err := eng.ExportTemplate(e.ctx, opts.Export)
	if template == nil {
		return err
	}
	return cmp.Or(e.out.Template(template), err)
}

func templateEncoder(path string, format render.Format) func(*document.Node) string {
	if format == render.JSON || strings.EqualFold(filepath.Ext(path), ".json") {
		return render.TemplateJSON
	}
	return render.TemplateYAML
}
