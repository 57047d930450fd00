package plan

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// excludedMembers finds the live members of an object that desired lacks, and that another setting rules out.
func (pl *planner) excludedMembers(at *cursor, desired, live *document.Node) map[string]conflict {
	found := map[string]conflict{}
	for _, e := range at.quirks.Of(quirks.Excluded) {
		rule := e.Exclusion()
		setting := overlay(desired, live).Find(rule.Setting)
		if rule.FromRoot {
			setting = overlay(pl.in.Desired, pl.in.Live).Find(rule.Setting)
		}
		if setting.Scalar() == "" || !rule.Values.Match(setting.Text) {
			continue
		}
		with := strings.Join(rule.Setting, ".")
		if !slices.Contains(rule.Values, "*") {
			with += ": " + setting.Text
		}
		for _, name := range rule.Members {
			if hasMember(live, name) && desired.Get(name) == nil {
				found[name] = conflict{with: with}
			}
		}
	}
	return found
}
