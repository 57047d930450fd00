package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/deploy"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/source"
)

// deploymentFlags are what apply, diff and delete -f share: which deployment of a file is meant.
type deploymentFlags struct {
	params, paramFiles, adopt, forget []string
	name, state                       oneValue
}

func (f *deploymentFlags) add(c *cobra.Command) {
	flags := c.Flags()
	flags.StringArrayVar(&f.params, "param", nil, "give a template's parameter, as `KEY=VALUE`")
	flags.StringArrayVar(&f.paramFiles, "param-file", nil, "read a template's parameter from a file, as `KEY=FILE`")
	flags.Var(&f.name, "name", "`NAME` of the deployment, and AWS::StackName (default: the file's)")
	flags.Var(&f.state, "state", "`FILE` of the record (default: beside the template)")
	flags.StringArrayVar(&f.adopt, "adopt", nil, "take over a resource that exists, as `NAME[=ID]`")
	flags.StringArrayVar(&f.forget, "forget", nil, "drop the resource `NAME` from the record, and leave it in AWS")
}

func (f *deploymentFlags) given() bool {
	return len(f.params)+len(f.paramFiles)+len(f.adopt)+len(f.forget)+len(f.name)+len(f.state) > 0
}

// options are the flags for the deployment of the file at path.
func (f *deploymentFlags) options(e *env, path string) (deploy.Options, error) {
	adopt, err := adoptions(f.adopt)
	return deploy.Options{
		Location:   record.Location{File: path, Name: string(f.name), State: string(f.state), Sandbox: e.flags.sandbox},
		Parameters: source.Parameters{Values: f.params, Files: f.paramFiles},
		Adopt:      adopt,
		Forget:     f.forget,
	}, err
}

func adoptions(args []string) (map[string]string, error) {
	adopt := map[string]string{}
	for _, arg := range args {
		name, id, hasID := strings.Cut(arg, "=")
		if earlier, repeated := adopt[name]; repeated && earlier != id {
			return nil, fail.Invalidf("--adopt names %s twice", name)
		}
		if hasID {
			if err := cloud.CheckIdentifier(id); err != nil {
				return nil, fail.Invalidf("--adopt %s: %w", name, err)
			}
		}
		adopt[name] = id
	}
	return adopt, nil
}
