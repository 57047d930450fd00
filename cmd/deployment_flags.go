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
	params, paramFiles, adopt, forget        []string
	replace                                  []string
	allowDelete, allowReplace, allowDataLoss bool
	name, state                              oneValue
}

func (f *deploymentFlags) add(c *cobra.Command) {
	flags := c.Flags()
	flags.StringArrayVar(&f.params, "param", nil, "give a template's parameter, as `KEY=VALUE`")
	flags.StringArrayVar(&f.paramFiles, "param-file", nil, "read a template's parameter from a file, as `KEY=FILE`")
	flags.Var(&f.name, "name", "`NAME` of the deployment, and AWS::StackName (default: the file's)")
	flags.Var(&f.state, "state", "`FILE` or s3:// URL of the record (default: beside the template)")
	flags.StringArrayVar(&f.adopt, "adopt", nil, "take over a resource that exists, as `NAME[=ID]`")
	flags.StringArrayVar(&f.forget, "forget", nil, "drop the resource `NAME` from the record, and leave it in AWS")
	flags.BoolVar(&f.allowDataLoss, "allow-data-loss", false,
		"replace a resource that holds data, or delete one whose policy is Snapshot")
}

// addApplyFlags adds the flags that apply and diff have beyond those of delete -f.
func (f *deploymentFlags) addApplyFlags(c *cobra.Command) {
	flags := c.Flags()
	flags.BoolVar(&f.allowDelete, "allow-delete", false, "delete the resources that were dropped from the template")
	flags.BoolVar(&f.allowReplace, "allow-replace", false, "replace the resources whose edit cannot be made in place")
	flags.StringArrayVar(&f.replace, "replace", nil, "replace the resource `NAME`, whatever has changed")
}

func (f *deploymentFlags) given() bool {
	return len(f.params)+len(f.paramFiles)+len(f.adopt)+len(f.forget)+len(f.replace)+len(f.name)+len(f.state) > 0
}

// options are the flags for the deployment of the file at path.
func (f *deploymentFlags) options(e *env, path string) (deploy.Options, error) {
	adopt, err := adoptions(f.adopt)
	return deploy.Options{
		Location: record.Location{
			File: path, Name: string(f.name), State: string(f.state), Sandbox: e.flags.sandbox, Remote: e.remoteRecord,
		},
		Parameters: source.Parameters{Values: f.params, Files: f.paramFiles},
		Adopt:      adopt,
		Forget:     f.forget,
		Replace:    f.replace,

		AllowDelete: f.allowDelete, AllowReplace: f.allowReplace, AllowDataLoss: f.allowDataLoss,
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
