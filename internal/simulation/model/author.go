package model

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Author writes a template, and edits it at random. Each edit returns what it did in words.
type Author struct {
	Template *Template

	random  *rand.Rand
	kinds   []*Kind
	serial  int
	history []*Template
}

// NewAuthor starts an empty template. It keeps to a few kinds, so that their resources meet.
func NewAuthor(random *rand.Rand) *Author {
	a := &Author{Template: &Template{Secret: SecretPrefix + "0"}, random: random}
	for range 3 {
		a.kinds = append(a.kinds, Pick(random, Kinds))
	}
	return a
}

// Pick returns one of items, which must not be empty.
func Pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func (a *Author) oneIn(n int) bool { return a.random.IntN(n) == 0 }

func (a *Author) next() string {
	a.serial++
	return strconv.Itoa(a.serial)
}

// Edit makes one edit.
func (a *Author) Edit() string {
	const fewest, most = 2, 7
	count := len(a.Template.Resources)
	if len(a.history) > 0 && a.oneIn(8) {
		return a.undo()
	}
	a.history = append(a.history, a.Template.Clone())
	if count < fewest || (count < most && a.oneIn(6)) {
		return "add " + a.Add(Pick(a.random, a.kinds)).Name
	}
	edits := []func(*Resource) string{
		a.changeInPlace, a.changeInPlace, a.changeInPlace, a.changeInPlace, a.changeAny, a.changeAny, a.changeAny,
		a.Remove, a.Remove, a.rename, a.changePolicy, a.changeType,
	}
	return Pick(a.random, edits)(Pick(a.random, a.Template.Resources))
}

func (a *Author) undo() string {
	last := len(a.history) - 1
	a.Template, a.history = a.history[last], a.history[:last]
	return "take the last edit back"
}

// Add adds a resource, with any others that it needs.
func (a *Author) Add(kind *Kind) *Resource {
	serial := a.next()
	noun := kind.Type[strings.LastIndex(kind.Type, ":")+1:]
	r := &Resource{Name: noun + serial, Kind: kind, Label: "label" + serial + "x", Values: map[string]string{}}
	a.Template.Resources = slices.Insert(a.Template.Resources, a.random.IntN(len(a.Template.Resources)+1), r)
	for _, p := range kind.Properties {
		if !p.Optional || a.oneIn(2) {
			r.Values[p.Name] = a.valueFor(r, p)
		}
	}
	if a.oneIn(6) {
		a.changePolicy(r)
	}
	return r
}

func (a *Author) valueFor(r *Resource, p Property) string {
	switch p.Use {
	case Label:
		return r.Label
	case Name:
		return a.nameFor(r, p)
	case Link:
		return a.targetFor(r, p).Name
	case Secret:
		return "given"
	}
	return Pick(a.random, p.Choices)
}

// nameFor now and then takes a name that the template has given up.
func (a *Author) nameFor(r *Resource, p Property) string {
	if len(a.history) == 0 || !a.oneIn(2) {
		return a.next()
	}
	for _, earlier := range Pick(a.random, a.history).Resources {
		name := earlier.Values[p.Name]
		hasIt := func(other *Resource) bool { return other.Kind == r.Kind && other.Values[p.Name] == name }
		if earlier.Kind == r.Kind && name != "" && a.Template.find(hasIt) == nil {
			return name
		}
	}
	return a.next()
}

func (a *Author) targetFor(r *Resource, p Property) *Resource {
	targets := slices.DeleteFunc(slices.Clone(a.Template.Resources), func(other *Resource) bool {
		return other.Kind.Type != p.Target || a.Template.reaches(other, r)
	})
	if len(targets) > 0 && !a.oneIn(5) {
		return Pick(a.random, targets)
	}
	for {
		// Until r has its link, a new queue may come to refer to it.
		target := a.Add(KindOf(p.Target))
		if !a.Template.reaches(target, r) {
			return target
		}
	}
}

func (a *Author) changeAny(r *Resource) string {
	changeable := slices.DeleteFunc(slices.Clone(r.Kind.Properties), func(p Property) bool { return p.Use == Label })
	return a.change(r, Pick(a.random, changeable))
}

// changeInPlace turns to another resource if all of this one is create-only.
func (a *Author) changeInPlace(r *Resource) string {
	for _, candidate := range append([]*Resource{r}, a.Template.Resources...) {
		mutable := slices.DeleteFunc(slices.Clone(candidate.Kind.Properties), func(p Property) bool {
			return p.Use == Label || p.CreateOnly || len(p.Choices) == 1
		})
		if len(mutable) > 0 {
			return a.change(candidate, Pick(a.random, mutable))
		}
	}
	return a.changeAny(r)
}

func (a *Author) change(r *Resource, p Property) string {
	if p.Use == Secret && r.Values[p.Name] != "" && (!p.Optional || a.oneIn(2)) {
		a.Template.Secret = SecretPrefix + a.next()
		return "change the secret"
	}
	if p.Optional && r.Values[p.Name] != "" && a.oneIn(3) {
		delete(r.Values, p.Name)
		return fmt.Sprintf("delete the line %s.%s", r.Name, p.Name)
	}
	value := a.valueFor(r, p)
	if value == r.Values[p.Name] {
		value = a.valueFor(r, p)
	}
	r.Values[p.Name] = value
	return fmt.Sprintf("set %s.%s to %.40s", r.Name, p.Name, value)
}

// Remove takes a resource out, with those that cannot do without it.
func (a *Author) Remove(r *Resource) string {
	t := a.Template
	t.Resources = slices.DeleteFunc(t.Resources, func(other *Resource) bool { return other == r })
	done := "remove " + r.Name
	for _, other := range slices.Clone(t.Resources) {
		for _, p := range other.links() {
			switch {
			case other.Values[p.Name] != r.Name:
			case p.Optional:
				delete(other.Values, p.Name)
			default:
				done += ", " + a.Remove(other)
			}
		}
	}
	return done
}

func (a *Author) rename(r *Resource) string {
	old := r.Name
	r.Name = "Renamed" + a.next()
	for _, other := range a.Template.Resources {
		for _, p := range other.links() {
			if other.Values[p.Name] == old {
				other.Values[p.Name] = r.Name
			}
		}
	}
	r.WasNamed = ""
	if a.oneIn(2) {
		return fmt.Sprintf("rename %s to %s", old, r.Name)
	}
	r.WasNamed = old
	return fmt.Sprintf("rename %s to %s, to be adopted", old, r.Name)
}

func (a *Author) changePolicy(r *Resource) string {
	policy := Pick(a.random, []string{Retain, Retain, Delete, ""})
	if a.oneIn(2) {
		r.DeletionPolicy = policy
		return fmt.Sprintf("set the DeletionPolicy of %s to %q", r.Name, policy)
	}
	r.UpdateReplacePolicy = policy
	return fmt.Sprintf("set the UpdateReplacePolicy of %s to %q", r.Name, policy)
}

// changeType puts a new resource under the name of an old one.
func (a *Author) changeType(r *Resource) string {
	done := a.Remove(r)
	other := a.Add(Pick(a.random, a.kinds))
	if other.Kind == r.Kind || a.isTarget(other) {
		return done + ", add " + other.Name
	}
	other.Name = r.Name
	return done + ", and give its name to a new " + other.Kind.Type
}

func (a *Author) isTarget(r *Resource) bool {
	return slices.ContainsFunc(a.Template.Resources, func(other *Resource) bool {
		return other != r && a.Template.reaches(other, r)
	})
}

// GiveNewName gives a resource a name in AWS that nothing has had. It is false for a kind that has no names.
func (a *Author) GiveNewName(r *Resource) bool {
	p, ok := r.Kind.NameProperty()
	if ok {
		r.Values[p.Name] = a.next()
	}
	return ok
}
