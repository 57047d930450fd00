package cmd

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ccctl/internal/source"
)

// acceptFileURLs rewrites file://PATH as PATH in every flag that names a file, so
// that a record, a finding and a hint are the same for both spellings.
func acceptFileURLs(c *cobra.Command) {
	for _, name := range []string{"file", "patch", "params", "plan", "out", "state", "schema-dir", "from"} {
		f := c.Flags().Lookup(name)
		if f == nil || !f.Changed {
			continue
		}
		switch value := f.Value.(type) {
		case *oneValue:
			*value = oneValue(source.LocalPath(string(*value)))
		case pflag.SliceValue:
			paths := value.GetSlice()
			for i := range paths {
				paths[i] = source.LocalPath(paths[i])
			}
			_ = value.Replace(paths) // a list of strings takes any
		default:
			_ = value.Set(source.LocalPath(value.String())) // as does a string
		}
	}
}
