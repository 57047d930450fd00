// Package shell writes the commands that hints suggest, ready to be pasted.
package shell

import (
	"slices"
	"strings"
)

// Target holds the flags that make a command reach the same account, region and
// endpoint as this run, even from another shell.
type Target []string

// Command writes a ccctl command, such as "get", with its arguments and the target's flags.
func (t Target) Command(name string, args ...string) string {
	words := slices.Concat([]string{"ccctl", name}, args, t)
	if slices.ContainsFunc(args, looksLikeFlag) {
		words = slices.Concat([]string{"ccctl", name}, t, []string{"--"}, args)
	}
	for i, word := range words {
		words[i] = Quote(word)
	}
	return strings.Join(words, " ")
}

func looksLikeFlag(arg string) bool { return strings.HasPrefix(arg, "-") }

// Quote makes text one word for a POSIX shell.
func Quote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=+@,"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
