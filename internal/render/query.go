package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/jmespath/go-jmespath"

	"ccctl/internal/document"
)

// query is a compiled --query. A nil query changes nothing.
type query struct{ path *jmespath.JMESPath }

func compileQuery(expression string) (q *query, err error) {
	if expression == "" {
		return nil, nil
	}
	defer recoverQuery(&err)
	path, err := jmespath.Compile(expression)
	if err != nil {
		return nil, fmt.Errorf("--query %q is not JMESPath: %w", expression, err)
	}
	// The library looks a function up only when it is called, which would be after a write.
	if _, err := path.Search(nil); err != nil && strings.HasPrefix(err.Error(), "unknown function") {
		return nil, fmt.Errorf("--query %q is not JMESPath: %w", expression, err)
	}
	return &query{path}, nil
}

func (q *query) apply(n *document.Node) (result *document.Node, err error) {
	if q == nil {
		return n, nil
	}
	defer recoverQuery(&err)
	found, err := q.path.Search(withFloats(n.Value()))
	switch {
	case err != nil && strings.HasPrefix(err.Error(), "Invalid type for"): // the rest is in Go's syntax
		return nil, errors.New("--query failed: a function got a value of the wrong type, or null for a missing one")
	case err != nil:
		return nil, fmt.Errorf("--query failed: %w", err)
	}
	return convertItems(found, document.FromValue)
}

// recoverQuery turns the library's panics on odd expressions into errors.
func recoverQuery(err *error) {
	if recover() != nil {
		*err = errors.New("--query cannot be evaluated: check its brackets and the types that its functions get")
	}
}

// withFloats converts the numbers that a float64 holds exactly, since JMESPath
// compares no others. The rest pass through unchanged, and print exactly.
func withFloats(value any) any {
	switch v := value.(type) {
	case json.Number:
		f, err := v.Float64()
		const exactIntegers = 1 << 53
		inRange := err == nil && math.Abs(f) <= exactIntegers
		if inRange && strconv.FormatFloat(f, 'f', -1, 64) == document.CanonicalNumber(string(v)) {
			return f
		}
	case []any:
		for i := range v {
			v[i] = withFloats(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withFloats(v[key])
		}
	}
	return value
}
