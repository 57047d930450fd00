package plan

import (
	"slices"
	"strconv"
	"strings"

	"ccctl/internal/document"
)

// cursor is the position of one value during a merge: its property, and the way to it from the root.
type cursor struct {
	*property
	parent *cursor
	// liveStep and desiredStep are the value's key, or its index in each of the two states.
	liveStep, desiredStep string
	// For a list item, itemValue is the item and labelKey the member that names it in labels, if any.
	itemValue *document.Node
	labelKey  string
	// For a member, these are the objects that hold it, for transforms to read.
	desiredObject, liveObject *document.Node
}

func (c *cursor) atMember(name string, desiredObject, liveObject *document.Node) *cursor {
	return &cursor{
		property: c.member(name), parent: c,
		liveStep: name, desiredStep: name,
		desiredObject: desiredObject, liveObject: liveObject,
	}
}

func (c *cursor) atItem(liveIndex, desiredIndex int, labelKey string, item *document.Node) *cursor {
	return &cursor{
		property: c.item(), parent: c,
		liveStep: strconv.Itoa(liveIndex), desiredStep: strconv.Itoa(desiredIndex),
		labelKey: labelKey, itemValue: item,
	}
}

// atIndex is atItem for an item that only its index names.
func (c *cursor) atIndex(index int) *cursor { return c.atItem(index, index, "", nil) }

func (c *cursor) livePath() document.Path {
	return c.path(func(c *cursor) string { return c.liveStep })
}

func (c *cursor) desiredPath() document.Path {
	return c.path(func(c *cursor) string { return c.desiredStep })
}

func (c *cursor) path(step func(*cursor) string) document.Path {
	path := make(document.Path, len(c.pattern))
	for i := range slices.Backward(path) {
		path[i] = step(c)
		c = c.parent
	}
	return path
}

func (c *cursor) livePlace() Place { return Place{c.livePath(), c.label()} }

func (c *cursor) desiredPlace() Place { return Place{c.desiredPath(), c.label()} }

// label writes the position as a user would in --set.
func (c *cursor) label() string {
	if c.parent == nil {
		return ""
	}
	prefix := c.parent.label()
	step := c.liveStep
	switch name := c.itemName(); {
	case name != "" && c.parent.tags:
		step = name
	case name != "":
		if strings.ContainsAny(name, `]"'`) {
			name = document.NewString(name).JSON()
		}
		return prefix + "[" + c.labelKey + "=" + name + "]"
	case c.isTagValue():
		return prefix
	}
	text := document.Path{step}.String()
	if prefix != "" && text[0] != '[' {
		prefix += "."
	}
	return prefix + text
}

// itemName is the value that names a list item in labels, or "".
func (c *cursor) itemName() string { return c.itemValue.Get(c.labelKey).Scalar() }

func (c *cursor) isTagValue() bool {
	tag := c.parent
	if !tag.isTag() || tag.itemName() == "" {
		return false
	}
	_, value := tag.parent.shape.TagMembers()
	return c.liveStep == value
}
