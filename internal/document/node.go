// Package document reads YAML or JSON into one tree with positions and exact numbers.
package document

import (
	"slices"
	"strconv"
	"strings"

	"ccctl/internal/diag"
)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds of node. Unknown is never parsed: it stands for a value that a
// template will only have later.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
	Unknown
)

// String names the kind as messages do.
func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "list", "object", "unknown"}[k]
}

// Node is one value. A nil *Node means absent, and its reading methods work.
type Node struct {
	Kind   Kind
	Blank  bool // a Null that was written as nothing at all
	Short  bool // an Object made from a YAML tag such as !Ref
	Mark   Mark
	Text   string  // a string's value, a number as JSON spells it, "true" or "false"
	Raw    string  // how an unquoted scalar was written, for the schema to retype; of an Unknown, its source
	Items  []*Node // of a List
	Fields []Field // of an Object, in file order
	At     diag.Range
}

// Field is one member of an object.
type Field struct {
	Key   string
	At    diag.Range // of the key
	Value *Node
}

// NewString makes a string node.
func NewString(s string) *Node { return &Node{Kind: String, Text: s} }

// NewBool makes a boolean node.
func NewBool(b bool) *Node { return &Node{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewInt makes a number node.
func NewInt(i int64) *Node { return &Node{Kind: Number, Text: strconv.FormatInt(i, 10)} }

// NewList makes a list node.
func NewList(items ...*Node) *Node { return &Node{Kind: List, Items: items} }

// NewObject makes an object node.
func NewObject(fields ...Field) *Node { return &Node{Kind: Object, Fields: fields} }

// Is reports whether the node is present and of that kind.
func (n *Node) Is(k Kind) bool { return n != nil && n.Kind == k }

// IsScalar reports whether the node is a string, number or boolean.
func (n *Node) IsScalar() bool { return n.Is(String) || n.Is(Number) || n.Is(Bool) }

// Scalar is the text of a string, number or boolean, and "" for anything else.
func (n *Node) Scalar() string {
	if !n.IsScalar() {
		return ""
	}
	return n.Text
}

// Members returns an object's fields, and nothing for any other node.
func (n *Node) Members() []Field {
	if n == nil {
		return nil
	}
	return n.Fields
}

// Elements returns a list's items, and nothing for any other node.
func (n *Node) Elements() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Texts gives Scalar of each of a list's items, and nothing for any other node.
func (n *Node) Texts() []string {
	var all []string
	for _, item := range n.Elements() {
		all = append(all, item.Scalar())
	}
	return all
}

// Field returns an object's member with its key's position, or nil.
func (n *Node) Field(key string) *Field {
	for i := range n.Members() {
		if n.Fields[i].Key == key {
			return &n.Fields[i]
		}
	}
	return nil
}

// Get returns an object's member, or nil.
func (n *Node) Get(key string) *Node {
	if f := n.Field(key); f != nil {
		return f.Value
	}
	return nil
}

// Keys lists an object's keys in order.
func (n *Node) Keys() []string {
	keys := make([]string, len(n.Members()))
	for i, f := range n.Members() {
		keys[i] = f.Key
	}
	return keys
}

// Set adds or replaces an object's member, in place.
func (n *Node) Set(key string, value *Node) {
	if f := n.Field(key); f != nil {
		f.Value = value
		return
	}
	n.Fields = append(n.Fields, Field{Key: key, At: value.At, Value: value})
}

// SetAt sets a value in place, making the objects above it. It does nothing
// where the path leads through something else.
func (n *Node) SetAt(p Path, value *Node) {
	for i, step := range p[:len(p)-1] {
		if n.Is(Object) && n.Get(step) == nil {
			n.Set(step, NewObject())
		}
		n = n.Find(p[i : i+1])
	}
	if n.Is(Object) {
		n.Set(p[len(p)-1], value)
	}
}

// Delete removes an object's member, in place.
func (n *Node) Delete(key string) {
	if n != nil {
		n.Fields = slices.DeleteFunc(n.Fields, func(f Field) bool { return f.Key == key })
	}
}

// Find returns the value at a path, or nil.
func (n *Node) Find(p Path) *Node {
	for _, step := range p {
		if !n.Is(List) {
			n = n.Get(step)
			continue
		}
		i, err := strconv.Atoi(step)
		if err != nil || i < 0 || i >= len(n.Items) {
			return nil
		}
		n = n.Items[i]
	}
	return n
}

// Clone copies the whole tree.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	c := *n
	c.Items = slices.Clone(n.Items)
	c.Fields = slices.Clone(n.Fields)
	for i, item := range c.Items {
		c.Items[i] = item.Clone()
	}
	for i, f := range c.Fields {
		c.Fields[i].Value = f.Value.Clone()
	}
	return &c
}

// Walk visits the node and then, unless visit returns false, what it holds.
// The path is reused between calls: clone it to keep it.
func (n *Node) Walk(visit func(Path, *Node) bool) {
	if n != nil {
		n.walk(make(Path, 0, 16), visit)
	}
}

func (n *Node) walk(p Path, visit func(Path, *Node) bool) {
	if !visit(p, n) {
		return
	}
	for i, item := range n.Items {
		item.walk(append(p, strconv.Itoa(i)), visit)
	}
	for _, f := range n.Fields {
		f.Value.walk(append(p, f.Key), visit)
	}
}

// HasUnknown reports whether any part of the value is not yet known.
func (n *Node) HasUnknown() bool {
	return n.Is(Unknown) || slices.ContainsFunc(n.Elements(), (*Node).HasUnknown) ||
		slices.ContainsFunc(n.Members(), func(f Field) bool { return f.Value.HasUnknown() })
}

// Function returns the name and argument of a node that has the form of a
// CloudFormation function, long or short: "Ref", "Fn::Sub", and so on.
func (n *Node) Function() (name string, arg *Node, ok bool) {
	if len(n.Members()) != 1 {
		return "", nil, false
	}
	f := n.Fields[0]
	ok = n.Short || f.Key == "Ref" || strings.HasPrefix(f.Key, "Fn::")
	return f.Key, f.Value, ok
}

// Equal compares as JSON does: key order and a number's spelling do not count.
// An Unknown equals nothing.
func Equal(a, b *Node) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Kind != b.Kind || a.Kind == Unknown:
		return false
	case a.Kind == Number:
		return a.Text == b.Text || CanonicalNumber(a.Text) == CanonicalNumber(b.Text)
	case a.Kind == List:
		return slices.EqualFunc(a.Items, b.Items, Equal)
	case a.Kind == Object:
		return slices.EqualFunc(sorted(a.Fields), sorted(b.Fields), func(x, y Field) bool {
			return x.Key == y.Key && Equal(x.Value, y.Value)
		})
	}
	return a.Text == b.Text
}

func sorted(fields []Field) []Field {
	byKey := func(a, b Field) int { return strings.Compare(a.Key, b.Key) }
	if slices.IsSortedFunc(fields, byKey) {
		return fields
	}
	fields = slices.Clone(fields)
	slices.SortFunc(fields, byKey)
	return fields
}
