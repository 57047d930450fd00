package deploy

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/fail"
)

// The flags that let a plan destroy something.
const (
	allowReplace  = "--allow-replace"
	allowDelete   = "--allow-delete"
	allowDataLoss = "--allow-data-loss"
)

// MissingFlags gives the flags that the plan lacks, as on a command line, and the refusals that no flag lifts.
func (c *ChangeSet) MissingFlags() (flags string, others []*fail.Error) {
	var missing []string
	for _, flag := range []string{allowReplace, allowDelete, allowDataLoss} {
		if c.lacks(flag) {
			missing = append(missing, flag)
		}
	}
	return strings.Join(missing, " "), slices.DeleteFunc(slices.Clone(c.Refusals), needsFlags)
}

func (c *ChangeSet) lacks(flag string) bool {
	return slices.ContainsFunc(c.Refusals, func(refusal *fail.Error) bool { return slices.Contains(refusal.Flags, flag) })
}

func needsFlags(refusal *fail.Error) bool { return len(refusal.Flags) > 0 }

// MergedRefusals is Refusals, with those that flags would lift as one, so that the plan stays on the screen.
func (c *ChangeSet) MergedRefusals() []*fail.Error {
	var reasons []string
	for _, refusal := range c.Refusals {
		if needsFlags(refusal) {
			reasons = append(reasons, refusal.Message)
		}
	}
	if len(reasons) < 2 {
		return c.Refusals
	}
	flags, others := c.MissingFlags()
	hint := "to go on, add " + flags
	if c.lacks(allowDataLoss) {
		hint = "take a snapshot or a copy of the data, and then add " + flags
	}
	if c.lacks(allowDelete) {
		hint += "\nto leave one as it is, add --forget NAME; if it was renamed, keep it with --adopt NEWNAME=ID"
	}
	const message = "the plan may not replace or delete %s\n%s"
	merged := fail.Errorf(fail.NotAllowed, message, diag.Count(len(reasons), "resource"), strings.Join(reasons, "\n"))
	return append(others, merged.WithHint("%s", hint))
}
