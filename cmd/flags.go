package cmd

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/resource"
)

// fileFlag adds -f to a command that takes one file.
func fileFlag(c *cobra.Command, file *string, usage string) {
	c.Flags().VarP((*oneValue)(file), "file", "f", usage)
}

func timeoutFlag(c *cobra.Command, timeout *positiveDuration) {
	c.Flags().Var(timeout, "timeout", "stop waiting after this long (default: the handler's own limit)")
}

// positiveDuration is a flag that is zero only when it was not given.
type positiveDuration time.Duration

func (d *positiveDuration) Type() string { return "duration" }

func (d *positiveDuration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *positiveDuration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed <= 0 {
		return errors.New("give a length of time above zero, such as 90s, 10m or 2h")
	}
	*d = positiveDuration(parsed)
	return nil
}

// tokenValue is a flag that refuses an empty token too: that is an unset
// variable, and going on would lose the safety that was asked for.
type tokenValue string

func (t *tokenValue) Type() string { return "token" }

func (t *tokenValue) String() string { return string(*t) }

func (t *tokenValue) Set(text string) error {
	*t = tokenValue(text)
	return cloud.CheckToken(text)
}

// oneValue is a flag that names what a command works on. An unset variable must
// not mean the default, and a second value must not quietly replace the first.
type oneValue string

func (v *oneValue) Type() string { return "string" }

func (v *oneValue) String() string { return string(*v) }

func (v *oneValue) Set(text string) error {
	switch {
	case text == "":
		return errors.New("it is empty")
	case *v != "" && string(*v) != text: // completion parses the same flags twice
		return fmt.Errorf("it takes one value, and already has %q", string(*v))
	}
	*v = oneValue(text)
	return nil
}

// planFlags are the flags of the commands that compare a desired state with a live one.
type planFlags struct {
	prune  bool
	ignore []string
}

func (f *planFlags) addPlanFlags(c *cobra.Command) {
	c.Flags().BoolVar(&f.prune, "prune", false, "also remove what the file does not mention")
	c.Flags().StringArrayVar(&f.ignore, "ignore", nil, "leave the value at `[NAME:]PATH` as it is, and do not compare it")
}

// writeFlags are the flags that writes share.
type writeFlags struct {
	dryRun, noWait bool
	timeout        positiveDuration
	clientToken    tokenValue
}

// add adds the flags that every write has.
func (f *writeFlags) add(c *cobra.Command) {
	c.Flags().BoolVar(&f.dryRun, "dry-run", false, "show the plan and send nothing")
	timeoutFlag(c, &f.timeout)
}

// addAll is add for a command whose writes do not depend on each other.
func (f *writeFlags) addAll(c *cobra.Command) {
	f.add(c)
	c.Flags().BoolVar(&f.noWait, "no-wait", false, "print the request as soon as it is accepted")
	c.Flags().Var(&f.clientToken, "client-token", "make the same command safe to run again for 36 hours")
}

func (f *writeFlags) options() resource.WriteOptions {
	return resource.WriteOptions{
		ClientToken: string(f.clientToken), NoWait: f.noWait, Timeout: time.Duration(f.timeout),
	}
}

// filesFlag is -f for a command that takes several files, and folders of them.
func filesFlag(c *cobra.Command, files *[]string) {
	c.Flags().StringArrayVarP(files, "file", "f", nil, "YAML or JSON `file`, a folder of them, or - for standard input")
}
