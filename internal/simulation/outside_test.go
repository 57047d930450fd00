package simulation

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"ccctl/internal/simulation/model"
)

// changeOutside does what someone else might, while ccctl is not writing.
func (w *world) changeOutside() {
	w.service.pass(0)
	truth := w.truth()
	w.judged("after the last requests have ended", w.judge.CheckEnd(nil, "", truth))
	keys := truth.Account.Keys()
	if len(keys) == 0 {
		return
	}
	slices.SortFunc(keys, func(a, b model.Key) int { return strings.Compare(steady(a.String()), steady(b.String())) })
	key := model.Pick(w.random, keys)
	switch w.random.IntN(3) {
	case 0:
		if len(truth.Account.Holders(key)) == 0 {
			w.deleteOutside(key)
		}
	case 1:
		w.takeName()
	default:
		w.drift(key, truth.Account[key])
	}
}

// deleteOutside deletes a resource, after those that refer to it.
func (w *world) deleteOutside(key model.Key) {
	for _, holder := range w.service.account().Holders(key) {
		w.deleteOutside(holder)
	}
	w.logf("someone deletes %s", key)
	w.judge.DeletedOutside(key)
	w.service.remove(key)
	w.judged("after a delete by someone else", w.judge.CheckEnd(nil, "", w.truth()))
}

// drift sets a value of a resource, or adds to a list of it. It reports whether that changed anything.
func (w *world) drift(key model.Key, live model.Properties) bool {
	settable := slices.DeleteFunc(slices.Clone(model.KindOf(key.Type).Properties), func(p model.Property) bool {
		return p.Outside == "" || p.IsSetByHand(live)
	})
	if len(settable) == 0 {
		return false
	}
	p := model.Pick(w.random, settable)
	value := json.RawMessage(p.Outside)
	if p.Shared {
		var items []json.RawMessage
		_ = json.Unmarshal(live[p.Name], &items) // there may be no list yet
		value = must(json.Marshal(append(items, value)))
		w.judge.AddedByHand(key, p)
	}
	w.logf("someone sets the %s of %s to %s", p.Name, key, value)
	live[p.Name] = value
	w.service.put(key, live)
	return true
}

// takeName makes a resource of someone else's, and gives one of the template's the same name.
func (w *world) takeName() {
	named := slices.DeleteFunc(slices.Clone(w.author.Template.Resources), func(r *model.Resource) bool {
		return r.Kind.Type != model.LogGroup && r.Kind.Type != model.Queue && r.Kind.Type != model.Cluster
	})
	if len(named) == 0 {
		return
	}
	r := model.Pick(w.random, named)
	w.author.GiveNewName(r)
	name, _ := r.Kind.NameProperty()
	value := name.JSON(r.Values[name.Name])
	w.logf("set %s.%s to %s, which someone else has", r.Name, name.Name, value)
	w.service.put(model.Key{Type: r.Kind.Type}, model.Properties{name.Name: json.RawMessage(value)})
}

// letTimePass goes beyond a read's lag, a client token's life or a request's.
func (w *world) letTimePass() {
	const day = 24 * time.Hour
	d := model.Pick(w.random, []time.Duration{time.Second, time.Second, 5 * time.Minute, 2 * day, 8 * day})
	w.logf("%s passes", d)
	w.service.pass(d)
}
