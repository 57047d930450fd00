package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/source"
)

// byNameFlag adds the flag of the commands that call find.
func (e *env) byNameFlag(c *cobra.Command) {
	c.Flags().BoolVar(&e.flags.byName, "by-name", false, "take ID as the resource's name or its Name tag")
}

// takesNamed checks for TYPE ID or an ARN, and then for as many more arguments. Below 0 is no limit.
func takesNamed(more int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		least := 2
		if len(args) > 0 && engine.SplitNamed(args).Type == "" {
			least = 1
		}
		if more < 0 {
			return takes(least, -1)(c, args)
		}
		return takes(least, least+more)(c, args)
	}
}

// find gives the resources that TYPE ID... or ARN... stand for.
func (e *env) find(args []string, purpose locate.Purpose) ([]engine.Target, error) {
	if len(args) > 0 && args[0] == "" {
		return nil, fail.Invalidf("TYPE is empty")
	}
	eng, err := e.engine("")
	if err != nil {
		return nil, err
	}
	e.named = engine.SplitNamed(args)
	e.named.Purpose = purpose
	e.named.ByName = e.flags.byName
	e.named.FixedRegion = e.flags.region != ""
	e.named.IDs, err = eng.Identifiers(e.ctx, e.named.IDs)
	if err != nil {
		return nil, err
	}
	e.defaultRegion = e.named.DefaultRegion()
	return eng.Find(e.ctx, e.named)
}

// findOne is find for [TYPE [ID]] or an ARN. The command then works in the resource's region.
func (e *env) findOne(args []string, purpose locate.Purpose) (typeArg, id string, err error) {
	named := engine.SplitNamed(args)
	switch {
	case slices.Contains(args, ""): // an unset variable must not let a file pick the resource
		return "", "", fail.Invalidf("TYPE or ID is empty")
	case len(named.IDs) == 0 && e.flags.byName:
		return "", "", fail.Invalidf("--by-name needs a TYPE and a name")
	case len(named.IDs) == 0:
		return named.Type, "", nil
	}
	targets, err := e.find(args, purpose)
	if err != nil {
		return "", "", err
	}
	if len(targets) != 1 {
		return "", "", fail.Invalidf("this command works on one resource, and %d are named", len(targets))
	}
	if targets[0].Err != nil {
		return "", "", targets[0].Err
	}
	return targets[0].Type, targets[0].Identifier, e.moveTo(targets[0].Region)
}

// namesMany reports whether the arguments could name more than one resource.
func namesMany(args []string) bool {
	ids := engine.SplitNamed(args).IDs
	return len(ids) > 1 || slices.Contains(ids, source.Stdin)
}

// moveTo makes another region the command's own, with the same credentials. "" changes nothing.
func (e *env) moveTo(region string) error {
	if region == "" {
		return nil
	}
	client, err := e.client()
	if err == nil {
		e.useClient(func() (*cloud.Client, error) { return client.InRegion(region), nil })
	}
	return err
}

// pointToByName adds a hint to a command's not-found error, if its ID may have been a name.
func (e *env) pointToByName(err error) error {
	hint := e.named.ByNameHint()
	switch {
	case hint == "" || fail.KindOf(err) != fail.NotFound:
		return err
	case err.Error() == "": // the errors have been shown
		e.out.Notef("%s", hint)
		return err
	}
	return fail.Errorf(fail.NotFound, "%w", err).WithHint("%s", strings.TrimSpace(fail.HintOf(err)+"\n"+hint))
}
