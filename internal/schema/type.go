// Package schema answers questions about a resource type and a path in it.
package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"ccctl/internal/document"
)

// Operation names a handler.
type Operation string

// The five handlers.
const (
	Create Operation = "create"
	Read   Operation = "read"
	Update Operation = "update"
	Delete Operation = "delete"
	List   Operation = "list"
)

// AllOperations lists the handlers in the order they are shown.
func AllOperations() []Operation { return []Operation{Create, Read, Update, Delete, List} }

// Origin says where a schema came from, and so how far to trust it.
type Origin string

// The origins of a schema. All but Snapshot are taken as authoritative.
const (
	Snapshot  Origin = "snapshot"
	Download  Origin = "schema update"
	Described Origin = "DescribeType"
	Folder    Origin = "schema folder"
)

// Handler is what a schema says about one operation.
type Handler struct {
	Permissions []string
	Timeout     time.Duration
}

// Type is one parsed resource schema. It is immutable and safe for concurrent use.
type Type struct {
	Name        string
	Description string
	Origin      Origin
	// SchemaDir is the folder that a schema of the origin Folder was read from.
	SchemaDir string
	Document  *document.Node // the schema as written; do not change it
	// SpecOnly means that no schema of AWS's was at hand, and this one was written from
	// the service spec. It has no handlers, limits or write-only marks, and may be wrong.
	SpecOnly bool
	// Holds is set on a copy of a stack's schema, for a stack that exists only to hold one resource of that type.
	Holds *Type

	Identifier            []document.Path // the parts of the primary identifier, in order
	AdditionalIdentifiers [][]document.Path

	ReadOnly, WriteOnly, CreateOnly, ConditionalCreateOnly, Deprecated PathSet

	Handlers   map[Operation]Handler
	Transforms []Transform

	shapes func() shapes
}

// Transform is one entry of propertyTransform.
type Transform struct {
	Path       document.Path // may hold "*"
	Expression string
}

// ErrNotASchema marks valid JSON that describes no resource type.
var ErrNotASchema = errors.New("not a resource schema")

// Parse reads a resource schema.
func Parse(text string, origin Origin) (*Type, error) {
	doc, err := document.ParseJSON(strings.TrimPrefix(text, "\ufeff"))
	if err != nil {
		return nil, err
	}
	name := doc.Get("typeName").Scalar()
	if !IsTypeName(name) {
		return nil, fmt.Errorf("%w: it has no three-part typeName", ErrNotASchema)
	}
	if !doc.Get("properties").Is(document.Object) {
		return nil, fmt.Errorf("%w: %s has no properties", ErrNotASchema, name)
	}
	t := &Type{
		Name:                  name,
		Description:           doc.Get("description").Scalar(),
		Origin:                origin,
		Document:              doc,
		SpecOnly:              doc.Get("fromServiceSpec").Scalar() == "true",
		Identifier:            propertyPaths(doc.Get("primaryIdentifier")),
		ReadOnly:              propertyPaths(doc.Get("readOnlyProperties")),
		WriteOnly:             propertyPaths(doc.Get("writeOnlyProperties")),
		CreateOnly:            propertyPaths(doc.Get("createOnlyProperties")),
		ConditionalCreateOnly: propertyPaths(doc.Get("conditionalCreateOnlyProperties")),
		Deprecated:            propertyPaths(doc.Get("deprecatedProperties")),
		Handlers:              map[Operation]Handler{},
		shapes:                sync.OnceValue(func() shapes { return buildShapes(doc) }),
	}
	for _, parts := range doc.Get("additionalIdentifiers").Elements() {
		t.AdditionalIdentifiers = append(t.AdditionalIdentifiers, propertyPaths(parts))
	}
	for _, f := range doc.Get("handlers").Members() {
		h := Handler{Permissions: f.Value.Get("permissions").Texts(), Timeout: defaultTimeout}
		if minutes, err := strconv.Atoi(f.Value.Get("timeoutInMinutes").Scalar()); err == nil && minutes > 0 {
			h.Timeout = time.Duration(minutes) * time.Minute
		}
		t.Handlers[Operation(f.Key)] = h
	}
	for _, f := range doc.Get("propertyTransform").Members() {
		if p, ok := propertyPath(f.Key); ok {
			t.Transforms = append(t.Transforms, Transform{Path: p, Expression: f.Value.Scalar()})
		}
	}
	return t, nil
}

const defaultTimeout = 120 * time.Minute

// Root is the shape of the type's properties.
func (t *Type) Root() *Shape { return t.shapes().root }

// ListModel is the shape of the model that listing takes, or nil if the schema gives none.
func (t *Type) ListModel() *Shape { return t.shapes().listModel }

// HandlersKnown is false for a snapshot type with no handlers: the snapshot
// lacks them for some types that AWS does support.
func (t *Type) HandlersKnown() bool { return len(t.Handlers) > 0 || t.Origin != Snapshot }

// Lacks reports whether the schema says that the operation has no handler.
// When Origin is Snapshot that may be out of date, and the service decides.
func (t *Type) Lacks(op Operation) bool {
	_, ok := t.Handlers[op]
	return !ok && t.HandlersKnown()
}

// Unsupported reports whether AWS's own schema says that Cloud Control cannot manage the type.
func (t *Type) Unsupported() bool { return len(t.Handlers) == 0 && t.HandlersKnown() }

// Operations lists the type's handlers, and is nil when they are not known.
func (t *Type) Operations() []Operation {
	if !t.HandlersKnown() {
		return nil
	}
	return slices.DeleteFunc(AllOperations(), t.Lacks)
}

// Timeout is the longest that the operation's handler may run.
func (t *Type) Timeout(op Operation) time.Duration {
	if h, ok := t.Handlers[op]; ok {
		return h.Timeout
	}
	return defaultTimeout
}

// TagPath is where the type keeps its tags, or nil. It may hold "*".
func (t *Type) TagPath() document.Path {
	declared := t.Document.Get("tagging").Get("tagProperty").Scalar()
	if p, ok := propertyPath(declared); ok && t.Root().At(p) != nil {
		return p
	}
	if t.Document.Get("properties").Get("Tags") != nil {
		return document.Path{"Tags"}
	}
	return t.tagPathInSpec()
}

// IsInput reports whether a user may give the value at p: it is not read-only,
// or it is also create-only or required.
func (t *Type) IsInput(p document.Path) bool {
	for length := 1; length <= len(p); length++ {
		at := p[:length]
		if t.ReadOnly.Has(at) && !t.CreateOnly.Has(at) && !t.Root().At(p[:length-1]).Requires(p[length-1]) {
			return false
		}
	}
	return true
}

// IdentifierOf joins the primary identifier's parts, if properties holds them all.
func (t *Type) IdentifierOf(properties *document.Node) (string, bool) {
	parts := make([]string, len(t.Identifier))
	for i, p := range t.Identifier {
		parts[i] = properties.Find(p).Scalar()
		if parts[i] == "" {
			return "", false
		}
	}
	return strings.Join(parts, "|"), len(parts) > 0
}

// IdentifierPart returns the value that an identifier holds for the property at p, if that is one of its parts.
func (t *Type) IdentifierPart(identifier string, p document.Path) (string, bool) {
	parts := []string{identifier}
	if len(t.Identifier) > 1 {
		parts = strings.Split(identifier, "|")
	}
	i := slices.IndexFunc(t.Identifier, func(part document.Path) bool { return slices.Equal(part, p) })
	if identifier == "" || i < 0 || len(parts) != len(t.Identifier) {
		return "", false
	}
	return parts[i], true
}

// IsDefault reports whether n is the schema's default for the value at p.
func (t *Type) IsDefault(p document.Path, n *document.Node) bool {
	shape := t.Root().At(p)
	return shape != nil && document.Equal(shape.Node.Get("default"), n)
}

// DeletesBeforeCreate reports whether a replacement must delete the old resource first.
func (t *Type) DeletesBeforeCreate() bool {
	return t.Document.Get("replacementStrategy").Scalar() == "delete_then_create"
}

// Noun is the last part of the type's name.
func (t *Type) Noun() string { return t.Name[strings.LastIndex(t.Name, ":")+1:] }

// IsTypeName reports whether name has the form Organisation::Service::Resource.
func IsTypeName(name string) bool {
	parts := strings.Split(name, "::")
	return len(parts) == 3 && isNamePart(parts[0]) && isNamePart(parts[1]) && isNamePart(parts[2])
}

func isNamePart(part string) bool {
	notAlphanumeric := func(r rune) bool { return (r < '0' || r > '9') && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z') }
	return len(part) >= 2 && len(part) <= 64 && !strings.ContainsFunc(part, notAlphanumeric)
}

// DescribeOperations formats the result of Type.Operations for people.
func DescribeOperations(operations []Operation) string {
	switch {
	case operations == nil:
		return "not known"
	case len(operations) == 0:
		return "not supported"
	}
	words := make([]string, len(operations))
	for i, op := range operations {
		words[i] = string(op)
	}
	return strings.Join(words, " ")
}
