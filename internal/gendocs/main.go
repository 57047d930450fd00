// Command gendocs writes what is derived from the command tree: the completion
// scripts and the command reference, or with -man the manual pages.
package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"ccctl/cmd"
)

func main() {
	log.SetFlags(0)
	man := flag.String("man", "", "write manual pages to this folder, and nothing else")
	flag.Parse()
	write := writeGenerated
	if *man != "" {
		write = func() error { return writeManual(*man) }
	}
	if err := write(); err != nil {
		log.Fatal(err)
	}
}

func writeManual(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root := cmd.Root()
	root.DisableAutoGenTag = true
	return doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "ccctl", Manual: "ccctl manual"}, dir)
}

func writeGenerated() error {
	files, err := generated()
	if err != nil {
		return err
	}
	for path, data := range files {
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generated gives the content of each committed file, by its path from the module's root.
func generated() (map[string][]byte, error) {
	names := map[string]string{"bash": "ccctl.bash", "zsh": "_ccctl", "fish": "ccctl.fish", "powershell": "ccctl.ps1"}
	files := map[string][]byte{"docs/commands.md": reference(cmd.Root())}
	for _, shell := range cmd.Shells() {
		var script bytes.Buffer
		if err := cmd.WriteCompletion(cmd.Root(), shell, &script); err != nil {
			return nil, err
		}
		files["completions/"+names[shell]] = script.Bytes()
	}
	return files, nil
}

func reference(root *cobra.Command) []byte {
	var b bytes.Buffer
	b.WriteString("# Command reference\n\nGenerated from the commands' own help by `go generate .`.\n\n" +
		"| Command | Job |\n|---|---|\n")
	commands := leaves(root)
	for _, c := range commands {
		anchor := strings.ReplaceAll(c.CommandPath(), " ", "-")
		fmt.Fprintf(&b, "| [`%s`](#%s) | %s |\n", strings.TrimPrefix(c.CommandPath(), "ccctl "), anchor, c.Short)
	}
	fmt.Fprintf(&b, "\n## Flags of every command\n\n```text\n%s```\n", root.PersistentFlags().FlagUsages())
	for _, c := range commands {
		fmt.Fprintf(&b, "\n## %s\n\n```text\n%s\n```\n\n", c.CommandPath(), c.UseLine())
		if len(c.Aliases) > 0 {
			fmt.Fprintf(&b, "Also `%s`. ", strings.Join(c.Aliases, "`, `"))
		}
		unindented := strings.ReplaceAll("\n"+c.Example, "\n  ", "\n")[1:]
		fmt.Fprintf(&b, "%s\n\n```sh\n%s\n```\n", cmp.Or(c.Long, c.Short+"."), unindented)
		if flags := c.LocalNonPersistentFlags().FlagUsages(); flags != "" {
			fmt.Fprintf(&b, "\n```text\n%s```\n", flags)
		}
	}
	return b.Bytes()
}

func leaves(c *cobra.Command) []*cobra.Command {
	if !c.HasSubCommands() {
		return []*cobra.Command{c}
	}
	var all []*cobra.Command
	for _, child := range c.Commands() {
		all = append(all, leaves(child)...)
	}
	return all
}
