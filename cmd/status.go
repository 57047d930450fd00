package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/deploy"
	"ccctl/internal/fail"
)

func newStatus(e *env) *cobra.Command {
	var file string
	var name, state oneValue
	c := &cobra.Command{
		Use:   "status [-f FILE]",
		Short: "Show what a deployment holds, from its record",
		Long: `Print a deployment's resources and outputs as the last apply left them, and any
work that it did not finish. It reads only the record, so it needs no parameters
and makes no Cloud Control call. With --name alone, it looks in this folder.`,
		Example: `  ccctl status -f stack.yaml
  ccctl status --name prod --query Outputs.RoleArn -o text
  ccctl status --state s3://acme-records/shop/prod.json -o json`,
		Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if file == "" && name == "" && state == "" {
				return fail.Invalidf("status needs -f, --state or --name").WithHint("see ccctl status --help")
			}
			deployed, err := deploy.ReadDeployed(e.location(file, name, state))
			if err != nil {
				return err
			}
			return e.out.Status(deployed)
		},
	}
	fileFlag(c, &file, "`file` of the template or resource that was applied")
	c.Flags().Var(&name, "name", "`NAME` of the deployment")
	c.Flags().Var(&state, "state", "`FILE` or s3:// address of the record")
	return c
}
