package cmd

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
)

func noValidateFlag(c *cobra.Command, skip *bool) {
	c.Flags().BoolVar(skip, "no-validate", false, "skip the local checks, but still type scalars")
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

// nonEmpty is a flag for which an unset variable must not mean the default.
type nonEmpty string

func (n *nonEmpty) Type() string { return "string" }

func (n *nonEmpty) String() string { return string(*n) }

func (n *nonEmpty) Set(text string) error {
	if *n = nonEmpty(text); text == "" {
		return errors.New("it is empty")
	}
	return nil
}
