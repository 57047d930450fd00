// Package jsonata evaluates JSONata expressions over documents. It is the only
// importer of the library, which is unmaintained, and it contains that
// library's faults: panics, shared state and a parser that is too strict.
package jsonata

import (
	"strconv"
	"strings"
	"sync"

	library "github.com/blues/jsonata-go"

	"ccctl/internal/document"
	"ccctl/internal/guard"
)

// ExactDigits is how many digits of a number are sure to survive: JSONata has only float64.
const ExactDigits = 15

// evaluating is held during any evaluation: the library keeps state in its shared built-in functions.
var evaluating sync.Mutex

// Expression is a compiled expression. It is safe for concurrent use.
type Expression struct{ compiled *library.Expr }

// Compile parses an expression.
func Compile(source string) (*Expression, error) {
	// Some schemas have a raw line break in a regular expression, which the library refuses.
	source = strings.ReplaceAll(strings.TrimSpace(source), "/\n", `/\n`)
	var compiled *library.Expr
	err := guard.Run(func() (err error) {
		compiled, err = library.Compile(source)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Expression{compiled}, nil
}

// Evaluate gives the expression's value, or an error if it has none. Null and
// Unknown members of the input count as absent. If any part of the input is
// sensitive, so is the result.
func (e *Expression) Evaluate(input *document.Node, variables map[string]string) (*document.Node, error) {
	evaluating.Lock()
	defer evaluating.Unlock()
	bindings := make(map[string]any, len(variables))
	for name, text := range variables {
		bindings[name] = text
	}
	if err := e.compiled.RegisterVars(bindings); err != nil {
		return nil, err
	}
	var c converter
	var value any
	err := guard.Run(func() (err error) {
		value, err = e.compiled.Eval(c.convert(input))
		return err
	})
	if err != nil {
		return nil, err
	}
	result, err := document.FromValue(value)
	if c.sawSensitive {
		result.MarkSensitive()
	}
	return result, err
}

// converter puts a document in the library's form, which has no marks.
type converter struct{ sawSensitive bool }

func (c *converter) convert(n *document.Node) any {
	if n != nil && n.Mark == document.Sensitive {
		c.sawSensitive = true
	}
	switch {
	case n.Is(document.Number):
		number, _ := strconv.ParseFloat(n.Text, 64)
		return number
	case n.Is(document.List):
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = c.convert(item)
		}
		return items
	case n.Is(document.Object):
		members := make(map[string]any, len(n.Fields))
		for _, f := range n.Fields {
			if value := c.convert(f.Value); value != nil {
				members[f.Key] = value
			}
		}
		return members
	}
	return n.Value()
}
