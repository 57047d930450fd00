package model

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// Key tells a resource in AWS from all others.
type Key struct{ Type, Identifier string }

func (k Key) String() string { return k.Type + " " + k.Identifier }

// Properties are a resource's, as JSON.
type Properties map[string]json.RawMessage

// RolledBack is among the Properties of a held resource whose stack is the empty shell of a failed create.
const RolledBack = "RolledBack"

// Account is all the resources that exist.
type Account map[Key]Properties

// Keys lists the resources in a fixed order.
func (a Account) Keys() []Key {
	return slices.SortedFunc(maps.Keys(a), func(x, y Key) int { return strings.Compare(x.String(), y.String()) })
}

var labelPattern = regexp.MustCompile(`label\d+x`)

// LabelIn finds the label in a desired state or a value. It is "" for a resource that ccctl never wrote.
func LabelIn(text string) string { return labelPattern.FindString(text) }

// Label is that of the resource with this key.
func (a Account) Label(key Key) string {
	if a[key] == nil {
		return ""
	}
	for _, p := range KindOf(key.Type).Properties {
		if p.Use == Label {
			return LabelIn(string(a[key][p.Name]))
		}
	}
	return ""
}

// handle is the JSON string that a link to target holds.
func (a Account) handle(link Property, target Key) string {
	if link.Attribute == "" {
		return `"` + target.Identifier + `"`
	}
	return string(a[target][link.Attribute])
}

// Holders lists the resources that refer to target.
func (a Account) Holders(target Key) []Key {
	return slices.DeleteFunc(a.Keys(), func(holder Key) bool {
		return !slices.ContainsFunc(KindOf(holder.Type).Properties, func(p Property) bool {
			links := p.Target == target.Type && a[target] != nil
			return links && strings.Contains(string(a[holder][p.Name]), a.handle(p, target))
		})
	})
}

// covers reports whether live has all that wanted has. The service adds defaults, and orders lists as it likes.
func covers(live, wanted any) bool {
	switch wanted := wanted.(type) {
	case map[string]any:
		object, _ := live.(map[string]any)
		for key, value := range wanted {
			if !covers(object[key], value) {
				return false
			}
		}
		return true
	case []any:
		list, _ := live.([]any)
		return !slices.ContainsFunc(wanted, func(item any) bool {
			return !slices.ContainsFunc(list, func(liveItem any) bool { return covers(liveItem, item) })
		})
	}
	return reflect.DeepEqual(live, wanted)
}

func coversJSON(live json.RawMessage, wanted string) bool {
	var liveValue, wantedValue any
	if json.Unmarshal(live, &liveValue) != nil || json.Unmarshal([]byte(wanted), &wantedValue) != nil {
		return false
	}
	return covers(liveValue, wantedValue)
}

// IsSetByHand reports whether a resource has the property's Outside value.
func (p Property) IsSetByHand(live Properties) bool {
	if p.Shared {
		return coversJSON(live[p.Name], "["+p.Outside+"]")
	}
	return coversJSON(live[p.Name], p.Outside)
}

// Record is the part of the record's JSON that says which resources are the deployment's.
type Record map[string]*Entry

// Entry is one resource in the record.
type Entry struct {
	Type, Identifier string
	Holds            string
	Pending          *struct{ Operation, ClientToken string }
	Failure          *struct{}
	Replaced         *struct{ Name string }
}

// ReadRecord reads a record's document, and the lines of the last journal that was started.
func ReadRecord(document []byte, journal [][]byte) (Record, error) {
	type part struct {
		Journal   string
		Resources Record
	}
	var whole part
	if err := json.Unmarshal(document, &whole); err != nil {
		return nil, err
	}
	if whole.Journal == "" {
		journal = nil
	}
	for _, text := range journal {
		var line part
		if err := json.Unmarshal(text, &line); err != nil {
			return nil, err
		}
		maps.Copy(whole.Resources, line.Resources)
	}
	maps.DeleteFunc(whole.Resources, func(_ string, e *Entry) bool { return e == nil })
	for _, e := range whole.Resources {
		e.Type = cmp.Or(e.Holds, e.Type)
	}
	return whole.Resources, nil
}

// Names lists the entries in a fixed order.
func (r Record) Names() []string { return slices.Sorted(maps.Keys(r)) }

// World is the truth at one moment.
type World struct {
	Account Account
	Record  Record
	// MadeBy gives the identifier that the create with this client token made, or "" if it has made none so far.
	MadeBy func(clientToken string) string
	// HalfMade reports whether a resource is what a failed create left.
	HalfMade func(Key) bool
	// LastSent gives the last desired state or patch that took effect on a resource and named the property.
	LastSent func(key Key, property string) string
}

// KeyOf is the resource that an entry stands for, whether or not the record knows its identifier.
func (w World) KeyOf(name string) Key {
	switch e := w.Record[name]; {
	case e == nil:
		return Key{}
	case e.Identifier == "" && e.Pending != nil:
		return Key{e.Type, w.MadeBy(e.Pending.ClientToken)}
	default:
		return Key{e.Type, e.Identifier}
	}
}

// NameOf is the name under which the record has a resource, or "".
func (w World) NameOf(key Key) string {
	for _, name := range w.Record.Names() {
		if w.KeyOf(name) == key {
			return name
		}
	}
	return ""
}

// Exists reports whether an entry's resource does.
func (w World) Exists(name string) bool { return w.Account[w.KeyOf(name)] != nil }
