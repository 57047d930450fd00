package document

import (
	"slices"

	"ccctl/internal/diag"
)

// Mark says why a value is secret. It is copied with the value, and a value
// that is made from a sensitive one must be marked too.
type Mark uint8

const (
	// Public is a value that may be shown and stored.
	Public Mark = iota
	// WriteOnly is a value that the schema says no read returns.
	WriteOnly
	// Sensitive is a scalar that comes from a NoEcho parameter, wherever it ends up.
	Sensitive
)

// MarkSensitive marks, in place, each scalar and each Unknown of the value.
func (n *Node) MarkSensitive() {
	n.Walk(func(_ Path, part *Node) bool {
		if part.IsScalar() || part.Is(Unknown) {
			part.Mark = Sensitive
		}
		return true
	})
}

// IsSensitive reports whether any part of the value is marked Sensitive.
func (n *Node) IsSensitive() bool { return n.holds(Sensitive) }

// HasMark reports whether any part of the value is secret.
func (n *Node) HasMark() bool { return n.holds(WriteOnly) || n.holds(Sensitive) }

func (n *Node) holds(mark Mark) bool {
	if n == nil {
		return false
	}
	return n.Mark == mark ||
		slices.ContainsFunc(n.Items, func(item *Node) bool { return item.holds(mark) }) ||
		slices.ContainsFunc(n.Fields, func(f Field) bool { return f.Value.holds(mark) })
}

// Secrets lists the texts and numbers that are marked in either way.
func (n *Node) Secrets() []string { return n.textsMarked(WriteOnly, Sensitive) }

// SensitiveTexts lists the texts and numbers that are marked Sensitive.
func (n *Node) SensitiveTexts() []string { return n.textsMarked(Sensitive) }

func (n *Node) textsMarked(marks ...Mark) []string {
	var texts []string
	n.Walk(func(_ Path, part *Node) bool {
		if slices.Contains(marks, part.Mark) && (part.Is(String) || part.Is(Number)) {
			texts = append(texts, part.Text)
		}
		return true
	})
	return texts
}

// Masked returns a copy with the mask in place of each known value that is marked.
func (n *Node) Masked() *Node {
	n = n.Clone()
	n.Walk(func(_ Path, part *Node) bool {
		if part.Mark != Public && !part.Is(Unknown) {
			*part = *NewString(diag.Mask)
		}
		return true
	})
	return n
}

// Hide keeps every scalar of the value out of the source lines that findings
// show, and what YAML made something else of for want of quotes.
func (n *Node) Hide() {
	n.Walk(func(_ Path, value *Node) bool {
		switch {
		case value.IsScalar():
			value.At.Hide()
		case value.IsBracedWord():
			value.Fields[0].At.Hide()
		case value.Blank: // it has its key's place, and #secret or &secret may follow that
			after := value.At
			after.Column += after.Width + int32(len(": "))
			after.HideRest()
		}
		return true
	})
}

// IsBracedWord reports whether the value was written as {word}, which YAML reads as a key with no value.
func (n *Node) IsBracedWord() bool {
	return len(n.Members()) == 1 && n.Fields[0].Value.Blank && n.Fields[0].At.Column > n.At.Column
}
