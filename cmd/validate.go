package cmd

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"ccctl/internal/apply"
	"ccctl/internal/catalog"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
	"ccctl/internal/manifest"
	"ccctl/internal/render"
	"ccctl/internal/schema"
	"ccctl/internal/template"
	"ccctl/internal/validate"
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
-o github prints annotations for GitHub Actions.`,
		Example: `  ccctl validate AWS::KinesisAnalyticsV2::Application -f examples/app.yaml
  ccctl validate -f infra/ --strict -o github
  ccctl validate -f stacks/*.yaml -o json`,
		Annotations: map[string]string{extraFormat: string(render.GitHub)},
		RunE:        func(_ *cobra.Command, args []string) error { return runValidate(e, args, opts) },
	}
	c.Flags().StringArrayVarP(&opts.paths, "file", "f", nil, "file or folder to check, or - for standard input; more `paths` may follow")
	c.Flags().BoolVar(&opts.strict, "strict", false, "fail on warnings too")
	return c
}

func runValidate(e *env, args []string, opts validateOptions) error {
	given, more, err := e.typeAndPaths(args)
	if err != nil {
		return err
	}
	files, err := expandFolders(slices.Concat(opts.paths, more))
	switch {
	case err != nil:
		return err
	case len(files) == 0:
		return fail.Invalidf("validate needs a file or a folder").WithHint("usage: ccctl validate [TYPE] -f PATH...")
	case e.out.Format() == render.GitHub && e.flags.output.Query != "":
		return fail.Invalidf("--query does not apply to -o github")
	}
	files = diag.DistinctBy(files, filepath.Clean)
	findings, err := e.validateFiles(files, given)
	if err != nil {
		return err
	}
	if err := e.out.PrintFindings(findings); err != nil {
		return err
	}
	e.out.FindingsSummary(findings, len(files))
	if findings.Err() != nil || opts.strict && len(findings) > 0 {
		return fail.Reported(fail.Invalid)
	}
	return nil
}

// typeAndPaths tells a TYPE from the paths that a shell glob leaves after -f.
func (e *env) typeAndPaths(args []string) (*schema.Type, []string, error) {
	if len(args) == 0 || args[0] == "-" {
		return nil, args, nil
	}
	t, err := e.schema(args[0], catalog.Cached)
	looksLikeFile := slices.Contains(inputExtensions(), strings.TrimPrefix(filepath.Ext(args[0]), "."))
	if _, unknown := errors.AsType[*catalog.UnknownError](err); unknown && (looksLikeFile || exists(args[0])) {
		return nil, args, nil
	}
	return t, args[1:], err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// validateFiles checks files in parallel, and returns their findings in the order of files.
func (e *env) validateFiles(files []string, given *schema.Type) (diag.List, error) {
	if _, err := e.catalog(); err != nil {
		return nil, err
	}
	results := make([]diag.List, len(files))
	group, ctx := errgroup.WithContext(e.ctx)
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	for i, path := range files {
		if ctx.Err() != nil {
			break
		}
		group.Go(guard.Func(func() (err error) {
			results[i], err = e.validateFile(path, given)
			return err
		}))
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(results...), e.ctx.Err()
}

func (e *env) validateFile(path string, given *schema.Type) (diag.List, error) {
	name, data, err := e.readFile(path)
	if e.ctx.Err() != nil {
		return nil, e.ctx.Err()
	}
	if err != nil {
		return diag.List{diag.Errorf(diag.Range{Source: &diag.Source{Name: name}}, "%v", err)}, nil
	}
	docs, findings := document.Parse(name, data)
	findings = e.hideSecretsIn(findings, given)
	for _, doc := range docs {
		findings = append(findings, e.validateDocument(doc, given)...)
	}
	findings.Sort()
	return findings, nil
}

func (e *env) validateDocument(doc *document.Node, given *schema.Type) diag.List {
	m, findings := manifest.Read(doc, given)
	findings = e.hideSecretsIn(findings, given)
	if m.Shape == manifest.Template {
		return append(findings, e.validateTemplate(doc)...)
	}
	for _, r := range m.Resources {
		t, problems := e.typeInFile(r.Type, r.TypeAt)
		if findings = append(findings, problems...); t != nil {
			findings = append(findings, t.MissingHandlers(r.TypeAt)...)
			findings = append(findings, e.checkQuietly(input{r, t}, validate.Options{Offline: true}).Findings...)
		}
	}
	return findings
}

func (e *env) validateTemplate(doc *document.Node) diag.List {
	resources, findings := template.Check(doc, e.typeInFile)
	for _, r := range resources {
		in := input{manifest.Resource{Properties: r.Properties, At: r.At}, r.Type}
		findings = append(findings, e.checkQuietly(in, validate.Options{Offline: true}).Findings...)
		for _, f := range apply.SecretIdentifier(r) {
			f.Severity = diag.Warning // the file may be for CloudFormation
			findings = append(findings, f)
		}
	}
	return template.Tidy(findings)
}

// typeInFile finds, offline, a type that a file names. It is nil if there is no schema to check with.
func (e *env) typeInFile(name string, at diag.Range) (*schema.Type, diag.List) {
	t, err := e.schema(name, catalog.Cached)
	if unknown, ok := errors.AsType[*catalog.UnknownError](err); ok {
		return nil, diag.List{unknown.Finding(at)}
	}
	if err != nil {
		return nil, diag.List{diag.Errorf(at, "%v", err)}
	}
	return t, nil
}
