// Package shell writes the commands that hints suggest, ready to be pasted.
package shell

import (
	"slices"
	"strings"
)

// Target holds the flags that make a command reach the same account, region and
// endpoint as this run, even from another shell.
type Target []string

// With returns the target with one more flag, unless its value is "".
func (t Target) With(flag, value string) Target {
	if value == "" {
		return t
	}
	return append(slices.Clip(t), flag, value)
}

// Without returns the target for a command that lacks some flags, each of which has a value.
func (t Target) Without(flags ...string) Target {
	for _, flag := range flags {
		if i := slices.Index(t, flag); i >= 0 {
			t = slices.Concat(t[:i], t[i+2:])
		}
	}
	return t
}

func (t Target) only(flags ...string) Target {
	var kept Target
	for i := 1; i < len(t); i++ {
		if slices.Contains(flags, t[i-1]) {
			kept = kept.With(t[i-1], t[i])
		}
	}
	return kept
}

// Command writes a ccctl command, such as "get" or "schema show", with its arguments and the target's flags.
func (t Target) Command(name string, args ...string) string {
	if slices.ContainsFunc(args, looksLikeFlag) {
		return "ccctl " + name + quoteAll(slices.Concat(t, []string{"--"}, args))
	}
	return "ccctl " + name + quoteAll(slices.Concat(args, t))
}

// AWS writes a command of the AWS CLI's, with those of the target's flags that it shares.
func (t Target) AWS(args ...string) string {
	return "aws" + quoteAll(slices.Concat(args, t.only("--region", "--profile", "--endpoint-url")))
}

func looksLikeFlag(arg string) bool { return strings.HasPrefix(arg, "-") }

// quoteAll puts a space before each word.
func quoteAll(words []string) string {
	var b strings.Builder
	for _, word := range words {
		b.WriteString(" " + Quote(word))
	}
	return b.String()
}

// Quote makes text one word for a POSIX shell.
func Quote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=+@,"
	// zsh takes =word for the path of a program.
	if text != "" && strings.Trim(text, plain) == "" && text[0] != '=' {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
