package cmd

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/fail"
	"ccctl/internal/render"
	"ccctl/internal/source"
)

type validateOptions struct {
	paths  []string
	strict bool
}

func newValidate(e *env) *cobra.Command {
	var opts validateOptions
	c := &cobra.Command{
		Use:   "validate [TYPE] -f PATH...",
		Short: "Check files against their schemas, offline",
		Long: `Check YAML or JSON files against their types' schemas, with no network and no
credentials. A file holds bare properties (give TYPE), resources with Type and
Properties, or a CloudFormation template. A folder stands for the .yaml, .yml,
.json and .template files under it, and - for standard input.

The exit code is 2 if there is an error, or with --strict a warning.
-o github prints annotations for GitHub Actions, and -o sarif a log for code
scanning.`,
		Example: `  ccctl validate AWS::KinesisAnalyticsV2::Application -f examples/app.yaml
  ccctl validate -f infra/ --strict -o github
  ccctl validate -f stacks/*.yaml -o json`,
		Annotations: map[string]string{extraFormat: string(render.GitHub + " " + render.SARIF)},
		RunE:        func(_ *cobra.Command, args []string) error { return runValidate(e, args, opts) },
	}
	c.Flags().StringArrayVarP(&opts.paths, "file", "f", nil,
		"file or folder to check, or - for standard input; more `paths` may follow")
	c.Flags().BoolVar(&opts.strict, "strict", false, "fail on warnings too")
	return c
}

func runValidate(e *env, args []string, opts validateOptions) error {
	typeArg, more, err := typeAndPaths(e, args)
	if err != nil {
		return err
	}
	paths := slices.Concat(opts.paths, more)
	switch {
	case len(paths) == 0:
		return fail.Invalidf("validate needs a file or a folder").WithHint("usage: ccctl validate [TYPE] -f PATH...")
	case e.out.ReportsToCI() && e.flags.output.Query != "":
		return fail.Invalidf("--query does not apply to -o %s", e.out.Format())
	}
	loader, err := e.offlineLoader(typeArg)
	if err != nil {
		return err
	}
	byFile, err := loader.Validate(e.ctx, paths)
	if err != nil {
		return err
	}
	findings := slices.Concat(byFile...)
	if err := e.out.PrintFindings(findings, currentVersion()); err != nil {
		return err
	}
	e.out.FindingsSummary(findings, len(byFile))
	warningsFail := opts.strict && len(findings) > 0
	if findings.Err() != nil || warningsFail {
		return fail.Reported(fail.Invalid)
	}
	return nil
}

// typeAndPaths tells a TYPE from the paths that a shell glob leaves after -f.
func typeAndPaths(e *env, args []string) (typeArg string, paths []string, err error) {
	if len(args) == 0 || args[0] == source.Stdin {
		return "", args, nil
	}
	_, err = e.schema(args[0])
	_, unknown := errors.AsType[*catalog.UnknownError](err)
	if unknown && (source.HasExtension(args[0]) || exists(source.LocalPath(args[0]))) {
		return "", args, nil
	}
	return args[0], args[1:], err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
