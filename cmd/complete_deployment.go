package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/complete"
	"ccctl/internal/record"
)

// ofDeployment completes from the file and the record that the command line has named so far.
func (e *env) ofDeployment(words func(complete.Deployment, string) []string) completer {
	return func(c *cobra.Command, _ []string, typed string) []string {
		at := record.Location{
			File: firstValue(c, "file"), Name: firstValue(c, "name"), State: firstValue(c, "state"),
			Sandbox: e.flags.sandbox,
		}
		deployment := complete.Deployment{Location: at}
		if at.File != "" && at.File != "-" {
			if docs, err := e.files.Documents(e.ctx, at.File); err == nil {
				deployment.File = docs[0]
			}
		}
		return words(deployment, typed)
	}
}

func firstValue(c *cobra.Command, flag string) string {
	if values, err := c.Flags().GetStringArray(flag); err == nil && len(values) > 0 {
		return values[0]
	}
	value, _ := c.Flags().GetString(flag) // "" if the command has no such flag
	return value
}
