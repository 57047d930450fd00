package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// SecretPrefix starts every value of the NoEcho parameter.
const SecretPrefix = "hunter2-"

// The policies that a resource may have.
const (
	Retain = "Retain"
	Delete = "Delete"
)

// Template is what the user has written, with the value of its one parameter.
type Template struct {
	Resources []*Resource
	Secret    string
}

// Resource is one resource of a template.
type Resource struct {
	Name string
	Kind *Kind
	// Values has the properties that are given: JSON for a Choice, the target's name for a Link, a number for a Name.
	Values map[string]string
	// Label stays the same through a rename.
	Label string
	// WasNamed is the name before a rename that the user means to keep the resource through.
	WasNamed string

	DeletionPolicy, UpdateReplacePolicy string
}

// Clone returns a copy that edits of the original leave alone.
func (t *Template) Clone() *Template {
	clone := &Template{Secret: t.Secret}
	for _, r := range t.Resources {
		copied := *r
		copied.Values = maps.Clone(r.Values)
		clone.Resources = append(clone.Resources, &copied)
	}
	return clone
}

// Named returns the resource of that name, or nil.
func (t *Template) Named(name string) *Resource {
	return t.find(func(r *Resource) bool { return r.Name == name })
}

// Labelled returns the resource with that label, or nil.
func (t *Template) Labelled(label string) *Resource {
	return t.find(func(r *Resource) bool { return r.Label == label })
}

func (t *Template) find(test func(*Resource) bool) *Resource {
	if i := slices.IndexFunc(t.Resources, test); i >= 0 {
		return t.Resources[i]
	}
	return nil
}

// String is the template's file.
func (t *Template) String() string {
	var resources []string
	for _, r := range t.Resources {
		resources = append(resources, "\n  "+t.render(r))
	}
	return `{"Parameters": {"Secret": {"Type": "String", "NoEcho": true}}, "Resources": {` +
		strings.Join(resources, ",") + "}}"
}

func (t *Template) render(r *Resource) string {
	var properties []string
	for _, p := range r.given() {
		value := r.Values[p.Name]
		switch {
		case p.Use == Secret:
			value = `{"Ref": "Secret"}`
		case p.Use == Link && p.Attribute == "":
			value = fmt.Sprintf(`{"Ref": %q}`, value)
		case p.Use == Link:
			value = fmt.Sprintf(`{"Fn::GetAtt": [%q, %q]}`, value, p.Attribute)
		}
		properties = append(properties, strconv.Quote(p.Name)+": "+p.JSON(value))
	}
	policies := ""
	if r.DeletionPolicy != "" {
		policies += fmt.Sprintf(`"DeletionPolicy": %q, `, r.DeletionPolicy)
	}
	if r.UpdateReplacePolicy != "" {
		policies += fmt.Sprintf(`"UpdateReplacePolicy": %q, `, r.UpdateReplacePolicy)
	}
	return fmt.Sprintf(`%q: {"Type": %q, %s"Properties": {%s}}`,
		r.Name, r.Kind.Type, policies, strings.Join(properties, ", "))
}

// JSON puts a value in the property's format, on one line.
func (p Property) JSON(value string) string {
	return strings.Join(strings.Fields(fmt.Sprintf(cmp.Or(p.Format, "%s"), value)), " ")
}

func (r *Resource) given() []Property {
	return slices.DeleteFunc(slices.Clone(r.Kind.Properties), func(p Property) bool { return r.Values[p.Name] == "" })
}

func (r *Resource) links() []Property {
	return slices.DeleteFunc(r.given(), func(p Property) bool { return p.Use != Link })
}

// reaches reports whether from is to, or refers to it directly or not.
func (t *Template) reaches(from, to *Resource) bool {
	return from == to || slices.ContainsFunc(from.links(), func(p Property) bool {
		return t.reaches(t.Named(from.Values[p.Name]), to)
	})
}

// WantsNameOf reports whether the template gives the resource the name that one in AWS has.
func (r *Resource) WantsNameOf(key Key, account Account) bool {
	name, named := r.Kind.NameProperty()
	return named && r.Kind.Type == key.Type && coversJSON(account[key][name.Name], name.JSON(r.Values[name.Name]))
}
