package cmd

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/render"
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
	root.SetIn(e.stdin)
	root.SetOut(e.stdout)
	root.SetErr(e.stderr)

	f := root.PersistentFlags()
	f.StringVar(&e.flags.region, "region", "", "AWS region")
	f.StringVar(&e.flags.profile, "profile", "", "profile in the shared AWS config")
	f.StringVar(&e.flags.endpoint, "endpoint-url", "", "send every call to this `URL`")
	f.BoolVar(&e.flags.sandbox, "sandbox", false, "use the local sandbox, not AWS")
	f.StringVar(&e.flags.schemaDir, "schema-dir", "", "`folder` of schemas that win over all others")
	f.StringVarP((*string)(&e.flags.output.Format), "output", "o", "", "`format`: json, jsonl, yaml, table, text or id")
	f.StringVar(&e.flags.output.Query, "query", "", "JMESPath `expression` over the JSON form")
	f.BoolVarP(&e.flags.output.Quiet, "quiet", "q", false, "no progress and no notes")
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
		usage := "usage: " + c.UseLine()
		switch {
		case len(args) < least:
			return fail.Invalidf("%s needs %s", c.Name(), diag.Count(least-len(args), "more argument")).WithHint("%s", usage)
		case most >= 0 && len(args) > most:
			return fail.Invalidf("unexpected argument %q", args[most]).WithHint("%s", usage)
		}
		return nil
	}
}

// start checks the flags that every command has, before anything is read or sent.
func (e *env) start(c *cobra.Command) error {
	if c.Name() == cobra.ShellCompRequestCmd {
		e.startCompleting(c.Root())
		return e.readVariables(c)
	}
	if err := errors.Join(c.ValidateRequiredFlags(), c.ValidateFlagGroups(), refuseEmpty(c), e.checkFormat(c), e.readVariables(c)); err != nil {
		return err
	}
	e.flags.output.Debug = e.flags.debug
	e.flags.output.Unattended = e.flags.yes
	out, err := render.New(e.stdout, e.stderr, e.flags.output)
	if err != nil {
		return err
	}
	e.out = out
	switch {
	case e.flags.sandbox && e.flags.endpoint != "":
		return fail.Invalidf("the sandbox and --endpoint-url cannot be used together").WithHint("drop one of them; CCCTL_SANDBOX counts as --sandbox")
	case e.flags.concurrency < 1 || e.flags.concurrency > maxConcurrency:
		return fail.Invalidf("--concurrency must be from 1 to %d", maxConcurrency)
	}
	e.started, e.validates = true, c.Name() == "validate" || c.Flags().Lookup("no-validate") != nil
	e.flags.callTimeout = callTimeoutOf(c)
	return nil
}

// callTimeoutOf is how long a call may take under the command's --timeout, or zero.
// The floor lets a very short timeout still get as far as sending the write.
func callTimeoutOf(c *cobra.Command) time.Duration {
	if f := c.Flags().Lookup("timeout"); f != nil && f.Changed {
		if timeout, ok := f.Value.(*positiveDuration); ok {
			return max(time.Duration(*timeout), time.Second)
		}
	}
	return 0
}

// refuseEmpty catches an unset variable in a flag that says where calls go or as
// whom. Going on would drop the guard, or reach the default account and region.
func refuseEmpty(c *cobra.Command) error {
	for _, name := range []string{"account", "profile", "region", "endpoint-url", "role-arn"} {
		if f := c.Flags().Lookup(name); f != nil && f.Changed && f.Value.String() == "" {
			return fail.Invalidf("--%s is empty", name).WithHint("give it a value, or leave the flag out")
		}
	}
	return nil
}

func formatsOf(c *cobra.Command) []string {
	var formats []string
	for _, format := range render.Formats() {
		formats = append(formats, string(format))
	}
	return append(formats, strings.Fields(c.Annotations[extraFormat])...)
}

func (e *env) checkFormat(c *cobra.Command) error {
	format, formats := string(e.flags.output.Format), formatsOf(c)
	if format == "" || slices.Contains(formats, format) {
		return nil
	}
	err := fail.Invalidf("-o takes %s, not %q", strings.Join(formats, ", "), format)
	if near, ok := diag.Nearest(format, formats); ok {
		return err.WithHint("did you mean %q?", near)
	}
	return err
}

// readVariables fills in the flags that were not given.
func (e *env) readVariables(c *cobra.Command) error {
	if e.flags.schemaDir == "" {
		e.flags.schemaDir = os.Getenv("CCCTL_SCHEMA_DIR")
	}
	value := os.Getenv("CCCTL_SANDBOX")
	if value == "" || c.Flags().Changed("sandbox") {
		return nil
	}
	// A value that is not understood must not send a trial run to AWS.
	var err error
	if e.flags.sandbox, err = strconv.ParseBool(value); err != nil {
		return fail.Invalidf("CCCTL_SANDBOX must be 1 or 0, not %q", value)
	}
	return nil
}
