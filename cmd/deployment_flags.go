package cmd

import (
	"cmp"
	"slices"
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
	paramSets, tags, imports                 []string
	capabilities                             []string
	allowStacks                              bool
	keepParams                               bool
	replace                                  []string
	allowDelete, allowReplace, allowDataLoss bool
	name, state                              oneValue
}

func (f *deploymentFlags) add(c *cobra.Command) {
	flags := c.Flags()
	flags.StringArrayVar(&f.params, "param", nil, "give a template's parameter, as `KEY=VALUE`")
	flags.StringArrayVar(&f.paramFiles, "param-file", nil, "read a template's parameter from a file, as `KEY=FILE`")
	flags.StringArrayVar(&f.paramSets, "params", nil, "read parameters from a `FILE`: a map, or a form of the AWS CLI's")
	flags.BoolVar(&f.keepParams, "keep-params", false, "reuse the last apply's parameters where none is given")
	flags.StringArrayVar(&f.imports, "import", nil,
		"read exports and outputs from another `RECORD`, a file or s3:// URL")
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
	flags.BoolVar(&f.allowStacks, "allow-stacks", false,
		"put each resource that Cloud Control cannot provision in a stack of its own")
	flags.StringArrayVar(&f.capabilities, "capabilities", nil, "give nested stacks a `CAPABILITY`, such as CAPABILITY_IAM")
	flags.StringArrayVar(&f.tags, "tag", nil, "tag every resource that can be tagged, as `KEY=VALUE`")
	flags.StringArrayVar(&f.replace, "replace", nil, "replace the resource `NAME`, whatever has changed")
}

func (f *deploymentFlags) given() bool {
	lists := slices.Concat(f.params, f.paramFiles, f.paramSets, f.tags, f.imports, f.adopt, f.forget, f.replace)
	return len(lists) > 0 || f.name != "" || f.state != "" || f.keepParams
}

// options leaves the file to the engine.
func (f *deploymentFlags) options(e *env) (deploy.Options, error) {
	adopt, adoptErr := adoptions(f.adopt)
	tags, tagsErr := source.ParseTags(f.tags)
	capabilities, capabilitiesErr := source.ParseCapabilities(f.capabilities)
	return deploy.Options{
		Location:       e.location("", f.name, f.state),
		Parameters:     source.Parameters{Values: f.params, Files: f.paramFiles, Sets: f.paramSets},
		KeepParameters: f.keepParams,
		Imports:        f.imports,
		Tags:           tags,
		AllowStacks:    f.allowStacks,
		Capabilities:   capabilities,
		Adopt:          adopt,
		Forget:         f.forget,
		Replace:        f.replace,

		AllowDelete: f.allowDelete, AllowReplace: f.allowReplace, AllowDataLoss: f.allowDataLoss,
	}, cmp.Or(adoptErr, tagsErr, capabilitiesErr)
}

func (e *env) location(path string, name, state oneValue) record.Location {
	return record.Location{
		File: path, Name: string(name), State: string(state), Sandbox: e.flags.sandbox, Remote: e.remoteRecord,
	}
}

// checkPlanFile refuses --show-secrets beside a saved plan, which is made and compared with its secrets masked.
func checkPlanFile(e *env, flag, path string) error {
	if path != "" && e.out.ShowSecrets() {
		return fail.Invalidf("%s cannot go with --show-secrets, as a saved plan holds no secret", flag)
	}
	return nil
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
