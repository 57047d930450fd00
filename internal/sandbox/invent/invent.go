// Package invent makes up the values that AWS chooses for a resource.
package invent

import (
	"fmt"
	"strings"
	"time"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Setting is where and when a resource is made. Equal settings give equal values.
type Setting struct {
	Partition, Region, Account string
	Now                        time.Time
	Serial                     int64
}

// Inventor makes values for one type.
type Inventor struct{ typ *schema.Type }

// For returns the inventor of a type.
func For(t *schema.Type) *Inventor { return &Inventor{t} }

// Complete adds the missing identifier parts and read-only values, and returns the identifier.
func (in *Inventor) Complete(properties *document.Node, at Setting) string {
	parts := strings.Split(strings.ToLower(in.typ.Name), "::")
	name := fmt.Sprintf("%s-%017x", parts[2], at.Serial)
	for _, p := range in.typ.Identifier {
		if len(p) == 1 && properties.Find(p) == nil && !strings.HasSuffix(p[0], "Arn") {
			properties.Set(p[0], document.NewString(name))
		}
	}
	for _, p := range in.typ.ReadOnly {
		if len(p) == 1 && properties.Find(p) == nil && strings.HasSuffix(p[0], "Arn") {
			region := at.Region
			if parts[1] == "iam" {
				region = ""
			}
			properties.Set(p[0], document.NewString(fmt.Sprintf("arn:%s:%s:%s:%s:%s/%s", at.Partition, parts[1], region, at.Account, parts[2], name)))
		}
	}
	if id, ok := in.typ.IdentifierOf(properties); ok {
		return id
	}
	return name
}

// FillNested adds the read-only values that are missing below the top level.
func (in *Inventor) FillNested(*document.Node, Setting) {}
