package cmd

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/diag"
	"ccctl/internal/fail"
)

// extraFormat is the annotation by which a command takes one more -o value.
const extraFormat = "format"

// Root returns the tree of commands, for generating documents from it.
func Root() *cobra.Command {
	return newRoot(newEnv(context.Background(), os.Stdin, os.Stdout, os.Stderr))
}

func newRoot(e *env) *cobra.Command {
	root := group("ccctl", "Manage any AWS resource through the Cloud Control API")
	root.Long = `ccctl manages any AWS resource through the Cloud Control API. It checks your
YAML or JSON against the type's schema, shows what would change, and follows
each request to its end. Add --sandbox to try it with no AWS account.`
	root.Example = `  ccctl init logs/loggroup > logs.yaml
  ccctl create AWS::Logs::LogGroup --set LogGroupName=audit --sandbox
  ccctl list logs/loggroup --sandbox`
	root.Version = currentVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.CompletionOptions.DisableDefaultCmd = true
	root.PersistentPreRunE = func(c *cobra.Command, _ []string) error { return e.start(c) }
	root.SetFlagErrorFunc(func(c *cobra.Command, err error) error {
		if c.HasSubCommands() { // a misspelt command is why its flags are unknown
			return cmp.Or(c.ValidateArgs(c.Flags().Args()), err)
		}
		return err
	})
	wrapFlagHelp(root, func() int { return e.out.Width() })
	root.SetIn(e.stdin)
	root.SetOut(e.stdout)
	root.SetErr(e.stderr)

	f := root.PersistentFlags()
	f.StringVar(&e.flags.region, "region", "", "AWS region")
	f.StringVar(&e.flags.profile, "profile", "", "profile in the shared AWS config")
	f.StringVar(&e.flags.endpoint, "endpoint-url", "", "send every call to this `URL`")
	f.BoolVar(&e.flags.sandbox, "sandbox", false, "use the local sandbox, not AWS")
	f.StringVar(&e.flags.schemaDir, "schema-dir", "", "`folder` of schemas that win over all others")
	f.StringVarP((*string)(&e.flags.output.Format), "output", "o", "",
		"`format`: json, jsonl, yaml, table, csv, text or id")
	f.StringVar(&e.flags.output.Query, "query", "", "JMESPath `expression` over the JSON form")
	f.BoolVarP(&e.flags.output.Quiet, "quiet", "q", false, "no progress and no notes")
	f.BoolVarP(&e.flags.output.Verbose, "verbose", "v", false, "in a plan, also list what stays as it is")
	f.StringVar(&e.flags.output.Color, "color", "auto", "`when` to colour: auto, always or never")
	f.BoolVar(&e.flags.output.ShowSecrets, "show-secrets", false, "do not mask write-only values")
	f.BoolVar(&e.flags.debug, "debug", false, "log each call to standard error")

	addCommands(root, e)
	return root
}

// group makes a command that only holds others.
func group(name, short string) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, SuggestionsMinimumDistance: 2,
		Args: func(c *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			unknown := fail.Invalidf("unknown command %q", args[0]).WithHint("see %s --help", c.CommandPath())
			if args[0] == "describe" && !c.HasParent() {
				return unknown.WithHint("ccctl get TYPE ID prints a resource, and ccctl explain TYPE describes a type")
			}
			if near := c.SuggestionsFor(args[0]); len(near) > 0 {
				return unknown.WithHint("did you mean %q?", near[0])
			}
			return unknown
		},
		RunE: func(c *cobra.Command, _ []string) error { return c.Help() },
	}
}

// takes checks the number of arguments, and says what the command expects. A most below 0 is no limit.
func takes(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		tooMany := most >= 0 && len(args) > most
		givesValues := c.Flags().Changed("set") || c.Flags().Changed("param")
		switch {
		case len(args) < least:
			return fail.Invalidf("%s needs %s", c.Name(), diag.Count(least-len(args), "more argument")).
				WithHint("usage: %s", c.UseLine())
		case (tooMany && givesValues) || (len(args) > 0 && paramLacksValue(c)):
			// It may be the rest of a secret.
			return fail.Invalidf("too many arguments").
				WithHint("write KEY=VALUE as one word, in quotes if it has a space\nusage: %s", c.UseLine())
		case tooMany:
			return fail.Invalidf("unexpected argument %q", args[most]).WithHint("usage: %s", c.UseLine())
		}
		return nil
	}
}

// paramLacksValue reports whether a --param ends before its value, which would then be taken for the TYPE.
func paramLacksValue(c *cobra.Command) bool {
	params, _ := c.Flags().GetStringArray("param") // most commands have no such flag
	return slices.ContainsFunc(params, func(param string) bool {
		_, value, _ := strings.Cut(param, "=")
		return value == ""
	})
}

// addCommands lists every command, under its heading in --help.
func addCommands(root *cobra.Command, e *env) {
	cobra.EnableCommandSorting = false
	add := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, c := range commands {
			c.GroupID = title
			root.AddCommand(c)
		}
	}
	add("Resources",
		newCreate(e),
		newGet(e),
		newList(e),
		newDiff(e),
		newUpdate(e),
		newEdit(e),
		newApply(e),
		newExport(e),
		newStatus(e),
		newDelete(e),
		newUnlock(e),
	)

	add("Requests",
		newRequests(e),
		newWait(e),
		newCancel(e),
	)

	add("Types and files",
		newValidate(e),
		newTypes(e),
		newExplain(e),
		newInit(e),
		newPolicy(e),
		newSchema(e),
	)

	add("Other",
		newSandbox(e),
		newCompletion(e),
		newVersion(e),
	)
	root.SetHelpCommandGroupID("Other")
}
