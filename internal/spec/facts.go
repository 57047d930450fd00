package spec

// Facts is one type as the embedded pack stores it, in JSON. Only the generator needs it: ask a Type instead.
type Facts struct {
	Description string                `json:"doc,omitempty"`
	Stateful    bool                  `json:"stateful,omitempty"`
	Tags        Tags                  `json:"tags,omitzero"`
	Properties  map[string]Property   `json:"properties,omitempty"`
	Attributes  map[string]Property   `json:"attributes,omitempty"`
	Objects     []map[string]Property `json:"objects,omitempty"` // the members of each nested object
}

// Property is the stored form of a property or an attribute.
type Property struct {
	Description   string         `json:"doc,omitempty"`
	Replacement   Replacement    `json:"replace,omitempty"`
	Relationships []Relationship `json:"refers,omitempty"`
	Within        []Container    `json:"in,omitempty"`     // what holds its values, outermost first
	Object        int            `json:"object,omitempty"` // its place in Facts.Objects, counted from 1
}

// Container is a kind of value that holds any number of others.
type Container string

// The containers.
const (
	List Container = "list"
	Map  Container = "map"
)

// Replacement says what CloudFormation does when a property changes.
type Replacement string

// The replacement marks.
const (
	InPlace    Replacement = ""
	MayReplace Replacement = "maybe"
	Replaces   Replacement = "yes"
)

// Relationship names what a value refers to: a property or attribute of another type.
type Relationship struct {
	Type     string `json:"type"`
	Property string `json:"property"`
}

// Tags is the top-level property that holds a type's tags, and their form.
type Tags struct {
	Property string     `json:"property"`
	Variant  TagVariant `json:"variant"`
}

// TagVariant is the form of a type's tags.
type TagVariant string

// The forms of tags.
const (
	TagList            TagVariant = "standard" // a list of Key and Value
	TagMap             TagVariant = "map"
	TagListAutoScaling TagVariant = "asg" // a TagList whose items also need PropagateAtLaunch
)
