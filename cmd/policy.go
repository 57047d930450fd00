package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/document"
	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/iampolicy"
	"ccctl/internal/schema"
)

type policyOptions struct {
	files, operations, imports []string
	state, s3Bucket            oneValue
	cascade                    bool
}

func newPolicy(e *env) *cobra.Command {
	var opts policyOptions
	c := &cobra.Command{
		Use:   "policy [TYPE...]",
		Short: "Print the IAM policy that operations on types need",
		Long: `Print an IAM policy document for every call that ccctl makes for some types:
Cloud Control's own actions, those that the handlers declare, and a template's
look-ups. TYPE may be a glob. A write also reads and lists, and a listing also
reads and lists the type's parents. For diff, give --ops read,list.

It narrows actions, not resources: apart from those for S3, every statement has
"Resource": "*". With --role-arn, the role needs the handlers' statements and
the caller needs iam:PassRole on it. No network is used.`,
		Example: `  ccctl policy logs/loggroup --ops read,list
  ccctl policy -f examples/flink-stack.yaml > policy.json
  ccctl policy -f stack.yaml --state s3://my-bucket/web/prod.json`,
		RunE: func(_ *cobra.Command, args []string) error { return runPolicy(e, opts, args) },
	}
	c.Flags().StringArrayVarP(&opts.files, "file", "f", nil, "take the types from this `file` or folder")
	c.Flags().StringSliceVar(&opts.operations, "ops", nil,
		"`operations` among create, read, update, delete and list (default all)")
	c.Flags().Var(&opts.state, "state", "also allow the use of the record at this s3:// `URL`")
	c.Flags().StringArrayVar(&opts.imports, "import", nil, "also allow the reading of the record at this s3:// `URL`")
	c.Flags().Var(&opts.s3Bucket, "s3-bucket", "also allow uploads to `BUCKET[/PREFIX]`")
	c.Flags().BoolVar(&opts.cascade, "cascade", false, "also cover the types that delete --cascade takes along")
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
	loader, err := e.offlineLoader("")
	if err != nil {
		return err
	}
	policy, err := engine.Engine{Loader: loader}.Policy(e.ctx, engine.Policy{
		Types: typeArgs, Paths: opts.files, Operations: operations,
		State: string(opts.state), S3Bucket: string(opts.s3Bucket), Imports: opts.imports, Cascade: opts.cascade,
	})
	if err != nil {
		return err
	}
	doc, err := document.FromValue(policy)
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
