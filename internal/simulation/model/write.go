package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Write is a create, an update or a delete, as it is on the wire.
type Write struct {
	Operation                   string `json:"-"`
	TypeName, Identifier        string
	DesiredState, PatchDocument string
	ClientToken                 string
}

// CheckWrite judges a write that is about to reach AWS.
func (j *Judge) CheckWrite(run *Run, write Write, w World) error {
	if err := j.look(w); err != nil {
		return err
	}
	saved := func(name string) bool {
		return w.Record[name].Pending != nil && w.Record[name].Pending.ClientToken == write.ClientToken
	}
	names := w.Record.Names()
	i := slices.IndexFunc(names, saved)
	if i < 0 {
		return errors.New("its client token is not in the record")
	}
	key := Key{write.TypeName, write.Identifier}
	switch write.Operation {
	case "CreateResource":
		return run.checkCreateSent(names[i], w)
	case "UpdateResource":
		return run.checkUpdateSent(names[i], write, w)
	}
	j.deleted[key] = true
	return j.checkDeleteSent(run, names[i], key, w)
}

// planFor finds the plan that covers an entry, which for the old half of a replacement is that of its name.
func (run *Run) planFor(name string, w World) Plan {
	p, ok := run.planOf(name)
	if replaced := w.Record[name].Replaced; !ok && replaced != nil {
		p, _ = run.planOf(replaced.Name)
	}
	return p
}

func (run *Run) checkCreateSent(name string, w World) error {
	p := run.planFor(name, w)
	switch {
	case p.Action == "create", p.Action == "replace":
		return nil
	case p.Action == "delete" && p.Identifier == "":
		return nil // repeating a create is how to find what it made
	}
	return fmt.Errorf("the approved plan of %s is %q", name, p.Action)
}

func (run *Run) checkUpdateSent(name string, write Write, w World) error {
	p := run.planFor(name, w)
	if p.Action == "create" {
		return nil // an earlier run's create is brought to what this one shows
	}
	mayUpdate := p.Action == "update" || p.Action == "replace"
	if !mayUpdate || p.Identifier != write.Identifier {
		return fmt.Errorf("the approved plan of %s is to %s %s", name, p.Action, p.Identifier)
	}
	if KindOf(write.TypeName).InStack {
		return nil // its patch sends the whole template
	}
	var patch []struct {
		Op, Path string
		Value    json.RawMessage
	}
	if err := json.Unmarshal([]byte(write.PatchDocument), &patch); err != nil {
		return err
	}
	for _, op := range patch {
		shown := func(c Change) bool {
			sameProperty := topProperty(c.Path) == topProperty(op.Path)
			comparable := c.Path == op.Path && !c.Unknown && op.Value != nil && !isMasked(c.After)
			return sameProperty && (!comparable || coversJSON(op.Value, string(c.After)))
		}
		resent := func(path string) bool { return topProperty(path) == topProperty(op.Path) }
		if op.Op != "test" && !slices.ContainsFunc(p.Changes, shown) && !slices.ContainsFunc(p.Resent, resent) {
			return fmt.Errorf("the approved plan of %s does not show that change to %s", name, op.Path)
		}
	}
	return nil
}

func (j *Judge) checkDeleteSent(run *Run, name string, key Key, w World) error {
	p := run.planFor(name, w)
	switch {
	case p.Action != "delete" && p.Action != "replace":
		return fmt.Errorf("the approved plan of %s is %q", name, p.Action)
	case p.Identifier != "" && p.key() != key:
		return fmt.Errorf("the approved plan of %s is for %s", name, p.key())
	case p.Action == "replace" && run.Template.Named(p.Name).UpdateReplacePolicy == Retain:
		return errors.New("its UpdateReplacePolicy is Retain")
	case w.Account[key] != nil && w.Account.Label(key) == "" && !j.adopted[key]:
		return errors.New("it is someone else's")
	}
	for _, holder := range w.Account.Holders(key) {
		isPart := slices.ContainsFunc(KindOf(holder.Type).Properties, func(p Property) bool {
			return p.Parent && p.Target == key.Type
		})
		if j.released[holder] || (run.makesAgain(key, w) && !isPart) {
			continue // ccctl no longer knows of the one, and the other will refer to the new resource
		}
		return fmt.Errorf("%s still refers to it", holder)
	}
	return nil
}

// makesAgain reports whether the run creates a resource with the name of one that it deletes.
func (run *Run) makesAgain(key Key, w World) bool {
	return slices.ContainsFunc(run.Approved, func(p Plan) bool {
		creates := p.Action == "create" || p.Action == "replace"
		return creates && run.Template.Named(p.Name).WantsNameOf(key, w.Account)
	})
}
