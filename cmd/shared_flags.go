package cmd

import (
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

type sharedFlags struct {
	region, profile, endpoint, schemaDir string
	sandbox, debug                       bool
	output                               render.Options

	roleARN, typeVersion, account string
	s3Bucket                      string
	concurrency                   int
	callTimeout                   time.Duration
	yes, noValidate, byName       bool
}

const defaultConcurrency, maxConcurrency = 16, 10000

// serviceFlags adds the flags of every command that calls the service.
func (e *env) serviceFlags(c *cobra.Command) {
	f := c.Flags()
	f.StringVar(&e.flags.roleARN, "role-arn", "", "`ARN` of the role that Cloud Control acts as")
	f.StringVar(&e.flags.typeVersion, "type-version-id", "", "`version` of a private type")
	e.accountFlag(c)
	f.IntVar(&e.flags.concurrency, "concurrency", defaultConcurrency, "most calls or requests at once")
}

func (e *env) accountFlag(c *cobra.Command) {
	c.Flags().StringVar(&e.flags.account, "account", "", "refuse to go on in any account but this `ID`")
}

// yesFlag adds the flag that skips confirm.
func (e *env) yesFlag(c *cobra.Command) {
	c.Flags().BoolVarP(&e.flags.yes, "yes", "y", false, "do not ask first")
}

func (e *env) noValidateFlag(c *cobra.Command) {
	c.Flags().BoolVar(&e.flags.noValidate, "no-validate", false, "skip the local checks, but still type scalars")
}

func (e *env) s3BucketFlag(c *cobra.Command) {
	c.Flags().StringVar(&e.flags.s3Bucket, "s3-bucket", "", "`BUCKET[/PREFIX]` for the local files that a file names")
}

// start checks the flags that every command has, before anything is read or sent.
func (e *env) start(c *cobra.Command) error {
	if c.Name() == cobra.ShellCompRequestCmd {
		e.startCompleting(c.Root())
		return e.readVariables(c)
	}
	err := errors.Join(
		c.ValidateRequiredFlags(), c.ValidateFlagGroups(), refuseEmpty(c), e.checkFormat(c), e.readVariables(c))
	if err != nil {
		return err
	}
	acceptFileURLs(c)
	e.flags.output.Debug = e.flags.debug
	e.flags.output.Unattended = e.flags.yes
	out, err := render.New(e.stdout, e.stderr, e.flags.output)
	if err != nil {
		return err
	}
	e.out = out
	switch {
	case e.flags.sandbox && e.flags.endpoint != "":
		return fail.Invalidf("the sandbox and --endpoint-url cannot be used together").
			WithHint("drop one of them; CCCTL_SANDBOX counts as --sandbox")
	case e.flags.concurrency < 1 || e.flags.concurrency > maxConcurrency:
		return fail.Invalidf("--concurrency must be from 1 to %d", maxConcurrency)
	}
	e.started = true
	e.validates = c.Name() == "validate" || c.Flags().Lookup("no-validate") != nil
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
	for _, name := range []string{"account", "profile", "region", "endpoint-url", "role-arn", "s3-bucket"} {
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
	format := string(e.flags.output.Format)
	formats := formatsOf(c)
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
	e.flags.sandbox, err = strconv.ParseBool(value)
	if err != nil {
		return fail.Invalidf("CCCTL_SANDBOX must be 1 or 0, not %q", value)
	}
	return nil
}
