package cmd

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/render"
)

// version is stamped in by a release build.
var version string

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "devel"
}

func newVersion(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and which schemas are in use",
		Example: `  ccctl version
  ccctl version --query Version -o text`,
		Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error { return runVersion(e) },
	}
}

func runVersion(e *env) error {
	c, err := e.catalog()
	if err != nil {
		return err
	}
	v := struct {
		Version, Go, Platform string
		Schemas               []catalog.Source
	}{currentVersion(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH, c.Sources()}
	return e.out.Print(v, render.View{IDField: "Version", Human: func() error {
		table := render.Table{Headers: []string{"SCHEMAS", "DATE", "TYPES", "FROM"}}
		for _, s := range v.Schemas {
			table.Rows = append(table.Rows, []string{string(s.Origin), s.Date, strconv.Itoa(s.Types), s.From})
		}
		if err := e.out.Data(fmt.Sprintf("ccctl %s (%s, %s)\n\n", v.Version, v.Go, v.Platform)); err != nil {
			return err
		}
		return e.out.Table(table)
	}})
}
