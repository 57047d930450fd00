package cmd

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// wrapFlagHelp fits each flag's help to the terminal. A usage template could do
// that too, but would link text/template and keep every method in the binary.
func wrapFlagHelp(root *cobra.Command, width func() int) {
	usage := root.UsageFunc()
	root.SetUsageFunc(func(c *cobra.Command) error {
		var unwrapped strings.Builder
		out := c.OutOrStderr()
		c.SetOut(&unwrapped)
		err := usage(c)
		c.SetOut(out)
		if err != nil {
			return err
		}
		text := unwrapped.String()
		for _, flags := range []*pflag.FlagSet{c.LocalFlags(), c.InheritedFlags()} {
			text = strings.Replace(text, flags.FlagUsages(), flags.FlagUsagesWrapped(width()), 1)
		}
		_, err = io.WriteString(out, text)
		return err
	})
}
