package model

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

func isMasked(value []byte) bool { return strings.Contains(string(value), "***") }

// CheckNoSecret judges a text that was printed or stored.
func CheckNoSecret(text string) error {
	for line := range strings.Lines(text) {
		if strings.Contains(line, SecretPrefix) {
			return fmt.Errorf("a secret is in %q", line)
		}
	}
	return nil
}

// DeletedOutside excuses the loss of a resource.
func (j *Judge) DeletedOutside(key Key) { j.deleted[key] = true }

// IsReleased reports whether a resource has left the deployment with the user's consent.
func (j *Judge) IsReleased(key Key) bool { return j.released[key] }

// look checks that whatever has gone since the last look was deleted by a write that was judged.
func (j *Judge) look(w World) error {
	for key := range j.present {
		if w.Account[key] != nil {
			continue
		}
		if !j.deleted[key] {
			return fmt.Errorf("%s is gone, and no plan showed that", key)
		}
		delete(j.present, key)
		delete(j.deleted, key)
		delete(j.released, key)
		delete(j.adopted, key)
	}
	for key := range w.Account {
		j.present[key] = true
	}
	for token, typeName := range j.letGo {
		if key := (Key{typeName, w.MadeBy(token)}); w.Account[key] != nil {
			j.released[key] = true
			delete(j.letGo, token)
		}
	}
	return nil
}

// CheckEnd judges the world after some runs have ended, in whatever way. said is all that they printed.
func (j *Judge) CheckEnd(runs []*Run, said string, w World) error {
	for _, run := range runs {
		j.noteLetGo(run, said, w)
	}
	if err := j.look(w); err != nil {
		return err
	}
	for _, key := range w.Account.Keys() {
		label := w.Account.Label(key)
		switch {
		case w.NameOf(key) != "":
			delete(j.released, key)
		case label == "", j.released[key]:
		case j.mayRetain[label] && strings.Contains(said, key.Identifier+" is retained"):
			j.released[key] = true
		default:
			return fmt.Errorf("%s was made for %s, and is not in the record", key, label)
		}
	}
	return CheckNoSecret(said)
}

// noteLetGo releases what a run was told to forget, and the creates in doubt that it has said it retains.
func (j *Judge) noteLetGo(run *Run, said string, w World) {
	for name, e := range run.record {
		forgotten := slices.Contains(run.Flags.Forget, name)
		switch {
		case e.Identifier != "" && forgotten:
			j.released[Key{e.Type, e.Identifier}] = true
		case e.Identifier != "":
		case forgotten, j.retains(run, name, e) && strings.Contains(said, "an earlier run may have created it: see"):
			j.letGo[e.Pending.ClientToken] = e.Type
		}
	}
}

func (j *Judge) retains(run *Run, name string, e *Entry) bool {
	r := run.Template.Named(name)
	return j.retained[name] || e.Replaced != nil || (r != nil && (r.DeletionPolicy == Retain || r.UpdateReplacePolicy == Retain))
}

// CheckApplied judges the world after a run that succeeded: it is as the template says, with nothing more.
func (j *Judge) CheckApplied(run *Run, w World) error {
	var names []string
	for _, r := range run.Template.Resources {
		names = append(names, r.Name)
	}
	if run.Flags.Teardown {
		names = nil
	}
	slices.Sort(names)
	if recorded := slices.Sorted(maps.Keys(w.Record)); !slices.Equal(recorded, names) {
		return fmt.Errorf("the record has %v, and the template %v", recorded, names)
	}
	for _, name := range names {
		if err := checkAsWritten(run.Template, run.Template.Named(name), w); err != nil {
			return fmt.Errorf("%s %w", name, err)
		}
	}
	return nil
}

func checkAsWritten(t *Template, r *Resource, w World) error {
	live := w.Account[w.KeyOf(r.Name)]
	if live == nil || w.Record[r.Name].Type != r.Kind.Type {
		return fmt.Errorf("does not exist as a %s", r.Kind.Type)
	}
	for _, p := range r.Kind.Properties {
		value := r.Values[p.Name]
		switch {
		case p.WriteOnly:
			continue
		case value == "" && !p.CreateOnly && isFromTemplate(p, string(live[p.Name])):
			return fmt.Errorf("still has the %s %s, whose line was deleted", p.Name, live[p.Name])
		case value == "":
			continue
		case p.Use == Link:
			value = w.Account.handle(p, w.KeyOf(value))
		case p.Use == Secret:
			value = strconv.Quote(t.Secret)
		}
		if !coversJSON(live[p.Name], p.JSON(value)) {
			return fmt.Errorf("has the %s %s, and not %s", p.Name, live[p.Name], p.JSON(value))
		}
	}
	return nil
}

func isFromTemplate(p Property, live string) bool {
	if p.Use == Choice {
		return slices.Contains(p.Choices, live)
	}
	return live != ""
}
