package document

import (
	"encoding/json"

	"github.com/go-json-experiment/json/jsontext"
)

type jsonStyle int

const (
	asWritten jsonStyle = iota
	canonical
)

// JSON is the compact JSON text of the node, in key order. An absent or
// Unknown value is written as null.
func (n *Node) JSON() string { return string(n.appendJSON(nil, asWritten)) }

// Canonical is JSON with sorted keys and one spelling for each number, so that
// it is the same text exactly when two known values are Equal.
func (n *Node) Canonical() string { return string(n.appendJSON(nil, canonical)) }

// MarshalJSON lets a Node be a field of any value that is printed or stored.
func (n *Node) MarshalJSON() ([]byte, error) { return n.appendJSON(nil, asWritten), nil }

// UnmarshalJSON reads the node back with its numbers exact.
func (n *Node) UnmarshalJSON(data []byte) error {
	parsed, err := ParseJSON(string(data))
	if err == nil {
		*n = *parsed
	}
	return err
}

func (n *Node) appendJSON(b []byte, style jsonStyle) []byte {
	switch {
	case n.Is(String):
		return appendString(b, n.Text)
	case n.Is(Number) && style == canonical:
		return append(b, CanonicalNumber(n.Text)...)
	case n.IsScalar():
		return append(b, n.Text...)
	case n.Is(List):
		b = append(b, '[')
		for i, item := range n.Items {
			if i > 0 {
				b = append(b, ',')
			}
			b = item.appendJSON(b, style)
		}
		return append(b, ']')
	case n.Is(Object):
		fields := n.Fields
		if style == canonical {
			fields = sorted(fields)
		}
		b = append(b, '{')
		for i, f := range fields {
			if i > 0 {
				b = append(b, ',')
			}
			b = appendString(b, f.Key)
			b = append(b, ':')
			b = f.Value.appendJSON(b, style)
		}
		return append(b, '}')
	}
	return append(b, "null"...)
}

func appendString(b []byte, s string) []byte {
	b, _ = jsontext.AppendQuote(b, s) // only invalid UTF-8 fails, and it is replaced
	return b
}

// Value converts the tree to what encoding/json gives with UseNumber, for
// libraries that take that form.
func (n *Node) Value() any {
	switch {
	case n.Is(String):
		return n.Text
	case n.Is(Number):
		return json.Number(n.Text)
	case n.Is(Bool):
		return n.Text == "true"
	case n.Is(List):
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Value()
		}
		return items
	case n.Is(Object):
		members := make(map[string]any, len(n.Fields))
		for _, f := range n.Fields {
			members[f.Key] = f.Value.Value()
		}
		return members
	}
	return nil
}

// FromValue converts anything that encoding/json can write into a tree.
func FromValue(v any) (*Node, error) {
	if n, ok := v.(*Node); ok && n != nil {
		return n, nil
	}
	data, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return ParseJSON(string(data))
}
