package model

import (
	"fmt"
	"slices"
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

// AddedByHand notes an item that no apply may take out of a shared list.
func (j *Judge) AddedByHand(key Key, list Property) { j.addedByHand[key] = list }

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
		delete(j.addedByHand, key)
	}
	for key, list := range j.addedByHand {
		if !list.IsSetByHand(w.Account[key]) {
			return fmt.Errorf("%s has lost what someone added to its %s", key, list.Name)
		}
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
		j.noteLetGo(run, said)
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
func (j *Judge) noteLetGo(run *Run, said string) {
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
	if e.Replaced != nil {
		name = e.Replaced.Name
	}
	r := run.Template.Named(name)
	if e.Replaced != nil && r != nil && r.UpdateReplacePolicy == Retain {
		return true
	}
	return j.retained[name] || (r != nil && r.DeletionPolicy == Retain)
}
