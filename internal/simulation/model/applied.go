package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// CheckApplied judges the world after a run that succeeded: it is as the template says, with nothing more.
func (j *Judge) CheckApplied(run *Run, w World) error {
	var names []string
	if !run.Flags.Teardown {
		for _, r := range run.Template.Resources {
			names = append(names, r.Name)
		}
	}
	slices.Sort(names)
	if recorded := w.Record.Names(); !slices.Equal(recorded, names) {
		return fmt.Errorf("the record has %v, and the template %v", recorded, names)
	}
	for _, name := range names {
		r, key := run.Template.Named(name), w.KeyOf(name)
		if w.Account[key] == nil || key.Type != r.Kind.Type {
			return fmt.Errorf("%s does not exist as a %s", name, r.Kind.Type)
		}
		if w.HalfMade(key) && !j.adopted[key] {
			return fmt.Errorf("%s is what a failed create left, and nobody has vouched for it", name)
		}
		for _, p := range r.Kind.Properties {
			if err := checkAsWritten(run.Template, r, p, w); err != nil {
				return fmt.Errorf("the %s of %s %w", p.Name, name, err)
			}
		}
	}
	return nil
}

func checkAsWritten(t *Template, r *Resource, p Property, w World) error {
	key := w.KeyOf(r.Name)
	live, value := w.Account[key][p.Name], r.Values[p.Name]
	switch {
	case p.WriteOnly:
		return checkLastSent(t, r, p, w.LastSent(key, p.Name))
	case p.Shared && hasDeletedItem(p, live, value), value == "" && !p.CreateOnly && isFromTemplate(p, string(live)):
		return fmt.Errorf("is still %s, though a line was deleted", live)
	case value == "":
		return nil
	case p.Use == Link:
		value = w.Account.handle(p, w.KeyOf(value))
	case p.Use == Secret:
		value = strconv.Quote(t.Secret)
	}
	if !coversJSON(live, p.JSON(value)) {
		return fmt.Errorf("is %s, and not %s", live, p.JSON(value))
	}
	return nil
}

// checkLastSent judges a write-only value by the last text in it, since a patch may send only that.
func checkLastSent(t *Template, r *Resource, p Property, sent string) error {
	wanted := t.Secret
	if p.Use == Choice {
		texts := strings.Split(r.Values[p.Name], `"`)
		wanted = texts[len(texts)-2]
	}
	if !strings.Contains(sent, strconv.Quote(wanted)) {
		return fmt.Errorf("was last sent in %s, and should be %s", sent, wanted)
	}
	return nil
}

func hasDeletedItem(list Property, live []byte, wanted string) bool {
	return slices.ContainsFunc(list.Choices, func(items string) bool {
		return coversJSON(live, items) && !coversJSON([]byte(wanted), items)
	})
}

func isFromTemplate(p Property, live string) bool {
	if p.Use == Choice {
		return slices.Contains(p.Choices, live)
	}
	return live != ""
}

// CheckDiff judges diff --drift after an apply that succeeded. changed is what someone has changed since, if anything.
func (j *Judge) CheckDiff(plans []Plan, changed Key, w World) error {
	for _, p := range plans {
		_, hasAddition := j.addedByHand[p.key()]
		hasAddition = hasAddition || slices.ContainsFunc(w.Account.Holders(p.key()), j.IsReleased)
		switch {
		case p.key() == changed && len(p.Drift) == 0:
			return fmt.Errorf("it shows no drift of %s", p.Name)
		case p.key() == changed:
		case p.Action != "none":
			return fmt.Errorf("it would %s %s", p.Action, p.Name)
		case len(p.Drift) > 0:
			return fmt.Errorf("it shows drift of %s%s, which nobody has changed", p.Name, p.Drift[0].Path)
		case len(p.AddedOutside) > 0 && !hasAddition:
			return fmt.Errorf("it shows an addition to %s%s, which nobody has made", p.Name, p.AddedOutside[0].Path)
		}
	}
	return nil
}
