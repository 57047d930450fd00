package render

import (
	"regexp"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// QueryCheck notices when --query reads properties that a listing does not hold,
// which would otherwise look as if they were not set.
type QueryCheck struct {
	p      *Printer
	types  []*schema.Type
	unseen []string // the query's words that no resource has had as a property
	listed map[string]bool
}

// NewQueryCheck watches a listing of these types.
func (p *Printer) NewQueryCheck(types []*schema.Type) *QueryCheck {
	return &QueryCheck{p: p, types: types, unseen: propertyWords(p.opts.Query), listed: map[string]bool{}}
}

// propertyWords lists the names that a query may read inside Properties. The library keeps its syntax tree private.
func propertyWords(query string) []string {
	if !strings.Contains(query, "Properties") {
		return nil
	}
	// A literal, or a name with what stands before it and the colon that makes it a key of the result.
	token := regexp.MustCompile("'[^']*'|`[^`]*`|" + `(Properties"?\.)?"?(\w+)"?(\s*:)?`)
	var words []string
	for _, match := range token.FindAllStringSubmatch(query, -1) {
		inside, word, isKey := match[1] != "", match[2], match[3] != ""
		isOuter := slices.Contains([]string{"Type", "Identifier", "Region", "Properties"}, word)
		if word != "" && !isKey && (inside || !isOuter) {
			words = append(words, word)
		}
	}
	return diag.Distinct(words)
}

// See takes note of a listed resource.
func (c *QueryCheck) See(r resource.Resource) {
	c.listed[r.Type] = true
	c.unseen = slices.DeleteFunc(c.unseen, func(word string) bool { return r.Properties.Get(word) != nil })
}

// Warn names the properties that the query reads and that no resource had.
func (c *QueryCheck) Warn() {
	missing := slices.DeleteFunc(c.unseen, func(word string) bool {
		return !slices.ContainsFunc(c.types, func(t *schema.Type) bool {
			return c.listed[t.Name] && t.Root().Declared(word) != nil
		})
	})
	if len(missing) > 0 {
		c.p.Warnf("--query reads %s, which the listing does not hold; --details reads each resource in full",
			diag.Join(missing, "and"))
	}
}
