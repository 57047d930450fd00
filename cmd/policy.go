package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/iampolicy"
	"ccctl/internal/schema"
)

type policyOptions struct {
	files, operations []string
}

func newPolicy(e *env) *cobra.Command {
	var opts policyOptions
	c := &cobra.Command{
		Use:   "policy [TYPE...]",
		Short: "Print the IAM policy that operations on types need",
		Long: `Print an IAM policy document with the permissions that the types' handlers
declare and Cloud Control's own actions. TYPE may be a glob. It narrows actions,
not resources: every statement has "Resource": "*". With --role-arn, the role
needs the handlers' statements and the caller needs iam:PassRole on it. No
network is used.`,
		Example: `  ccctl policy logs/loggroup --ops read,list
  ccctl policy -f examples/flink-stack.yaml > policy.json`,
		RunE: func(_ *cobra.Command, args []string) error { return runPolicy(e, opts, args) },
	}
	c.Flags().StringArrayVarP(&opts.files, "file", "f", nil, "take the types from this `file` or folder")
	c.Flags().StringSliceVar(&opts.operations, "ops", nil,
		"`operations` among create, read, update, delete and list (default all)")
	return c
}

func runPolicy(e *env, opts policyOptions, typeArgs []string) error {
	if len(typeArgs)+len(opts.files) == 0 {
		return fail.Invalidf("policy needs a TYPE or -f FILE")
	}
	operations, err := parseOperations(opts.operations)
	if err != nil {
		return err
	}
	types, err := policyTypes(e, typeArgs)
	if err != nil {
		return err
	}
	inFiles, err := typesInFiles(e, opts.files, types)
	if err != nil {
		return err
	}
	types = append(types, inFiles...)
	if err := e.events().Report(iampolicy.Gaps(types, operations)); err != nil {
		return err
	}
	if operations == nil {
		operations = schema.AllOperations()
	}
	doc, err := document.FromValue(iampolicy.For(types, operations))
	if err != nil {
		return err
	}
	if err := e.printJSON(doc); err != nil {
		return err
	}
	if size := len(doc.JSON()); size > iampolicy.MaxManagedSize {
		e.out.Warnf("the policy has %d characters, and a managed policy takes %d; split it by statement",
			size, iampolicy.MaxManagedSize)
	}
	fromSnapshot := func(t *schema.Type) bool { return t.Origin == schema.Snapshot && t.HandlersKnown() }
	if slices.ContainsFunc(types, fromSnapshot) {
		e.out.Notef("handlers may need more than the snapshot says; ccctl schema update brings today's permissions")
	}
	e.out.Notef(`this narrows actions, not resources: replace "Resource": "*" where you can`)
	return nil
}

// parseOperations gives nil when --ops was left out.
func parseOperations(names []string) ([]schema.Operation, error) {
	if names != nil && len(names) == 0 {
		return nil, fail.Invalidf("--ops is empty")
	}
	var operations []schema.Operation
	for _, name := range names {
		op := schema.Operation(strings.ToLower(strings.TrimSpace(name)))
		if op == "get" {
			op = schema.Read
		}
		if !slices.Contains(schema.AllOperations(), op) {
			return nil, fail.Invalidf("--ops takes create, read, update, delete and list, not %q", name)
		}
		operations = append(operations, op)
	}
	return operations, nil
}

// policyTypes loads each TYPE, and every supported type that a glob covers.
func policyTypes(e *env, args []string) ([]*schema.Type, error) {
	cached, err := e.catalog()
	if err != nil {
		return nil, err
	}
	var types []*schema.Type
	for _, arg := range args {
		if !catalog.IsGlob(arg) {
			t, err := e.schema(arg, catalog.Cached)
			if err != nil {
				return nil, err
			}
			types = append(types, t)
			continue
		}
		matches, err := cached.Matching(arg)
		if err != nil {
			return nil, err
		}
		if len(matches) == 0 {
			return nil, fail.Invalidf("no type matches %q", arg)
		}
		types = append(types, slices.DeleteFunc(matches, (*schema.Type).Unsupported)...)
	}
	return types, nil
}

// typesInFiles loads the types that files use. One TYPE on the command line also covers bare properties.
func typesInFiles(e *env, paths []string, given []*schema.Type) ([]*schema.Type, error) {
	loader, err := e.offlineLoader("")
	if err != nil {
		return nil, err
	}
	var bare *schema.Type
	folders := loader
	if len(given) == 1 {
		bare = given[0]
		folders.TypeName = bare.Name
	}
	files, err := folders.ExpandFolders(e.ctx, paths)
	if err != nil {
		return nil, err
	}
	return loader.TypesUsed(e.ctx, files, bare)
}
