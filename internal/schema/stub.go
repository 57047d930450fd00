package schema

// IsStub reports whether no handler stands behind the schema. Nothing in AWS checks
// a resource against such a schema, so it may be wrong.
func (t *Type) IsStub() bool { return len(t.Handlers) == 0 }
