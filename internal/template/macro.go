package template

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// ExcuseMacroInput makes a warning of each error in a part of a template that a transform may rewrite.
func ExcuseMacroInput(doc *document.Node, findings diag.List) diag.List {
	if findings.Err() == nil {
		return findings
	}
	input := macroInput(doc)
	for i, f := range findings {
		if f.Severity == diag.Error && input[f.At] {
			findings[i].Severity = diag.Warning
			findings[i].Message += ", unless a transform changes that"
		}
	}
	return findings
}

// places is a set of the keys and values of a template.
type places map[diag.Range]bool

func (set places) add(n *document.Node) {
	n.Walk(func(_ document.Path, part *document.Node) bool {
		set[part.At] = true
		for _, f := range part.Fields {
			set[f.At] = true
		}
		return true
	})
}

// macroInput finds what the template's transforms may rewrite. Someone's own macro may rewrite all that it is given.
// AWS's transforms leave ordinary resources alone.
func macroInput(doc *document.Node) places {
	input := places{}
	if isOwnMacro(doc.Get("Transform")) || isOwnMacro(doc.Get("Fn::Transform")) {
		input.add(doc)
		return input
	}
	doc.Walk(func(p document.Path, n *document.Node) bool {
		macro := n.Get("Fn::Transform")
		// Included in a section, a file adds whole entries. Further in, it may supply what an entry lacks.
		completesEntry := macro != nil && len(p) > 1
		forSAM := len(p) == 2 && p[0] == "Resources" && isServerless(n) && doc.Get("Transform") != nil
		if !isOwnMacro(macro) && !completesEntry && !forSAM {
			return true
		}
		input.add(n)
		if key := doc.Find(p[:len(p)-1]).Field(p[len(p)-1]); key != nil {
			input[key.At] = true // where a missing member is reported
		}
		return false
	})
	return input
}

// isOwnMacro reports whether a Transform, which is a name, an object with a Name or a list of those, is not all AWS's.
func isOwnMacro(transform *document.Node) bool {
	switch {
	case transform.Is(document.List):
		return slices.ContainsFunc(transform.Items, isOwnMacro)
	case transform.Is(document.Object):
		return isOwnMacro(transform.Get("Name"))
	}
	return transform.IsScalar() && !strings.HasPrefix(transform.Text, "AWS::")
}

func holdsMacro(n *document.Node) bool {
	found := false
	n.Walk(func(_ document.Path, part *document.Node) bool {
		found = found || part.Field("Fn::Transform") != nil
		return !found
	})
	return found
}

// isServerless reports whether a resource's body is one that SAM's transform expands.
func isServerless(body *document.Node) bool {
	return strings.HasPrefix(body.Get("Type").Scalar(), "AWS::Serverless::")
}

func isModule(typeName string) bool { return strings.HasSuffix(typeName, "::MODULE") }

// mayBeInModule reports whether a name starts with a module's, as the names of that module's resources do.
func (e *evaluator) mayBeInModule(name string) bool {
	for prefix, r := range e.resources {
		if strings.HasPrefix(name, prefix) && isModule(r.body.Get("Type").Scalar()) {
			return true
		}
	}
	return false
}
