package cmd

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/fail"
)

// Shells lists the shells that ccctl has completion for.
func Shells() []string { return []string{"bash", "zsh", "fish", "powershell"} }

func newCompletion(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the completion script for bash, zsh, fish or powershell",
		Long: `Print a script that completes commands, types, property paths, allowed values,
regions, profiles, request tokens and live identifiers. Words from AWS are kept
for 30 seconds, and given up on after 2. bash needs the bash-completion package.`,
		Example: `  source <(ccctl completion bash)
  ccctl completion zsh > "${fpath[1]}/_ccctl"
  ccctl completion fish > ~/.config/fish/completions/ccctl.fish
  ccctl completion powershell | Out-String | Invoke-Expression`,
		Args:      takes(1, 1),
		ValidArgs: Shells(),
		RunE:      func(c *cobra.Command, args []string) error { return WriteCompletion(c.Root(), args[0], e.stdout) },
	}
}

// WriteCompletion writes a shell's completion script.
func WriteCompletion(root *cobra.Command, shell string, w io.Writer) error {
	const withDescriptions = true
	switch shell {
	case "bash":
		return root.GenBashCompletionV2(w, withDescriptions)
	case "zsh":
		return root.GenZshCompletion(w)
	case "fish":
		return root.GenFishCompletion(w, withDescriptions)
	case "powershell", "pwsh":
		return root.GenPowerShellCompletionWithDesc(w)
	}
	return fail.Invalidf("there is no completion for %q", shell).
		WithHint("choose among %s", strings.Join(Shells(), ", "))
}
