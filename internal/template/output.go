package template

import (
	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// Outputs works out the outputs whose condition holds. It also lists the values from outside that it met.
func (b *Bound) Outputs(states States, answers Answers) (*document.Node, []Query, diag.List) {
	e := newEvaluator(b, states)
	e.answers = answers
	e.account = b.outputsAccount
	e.account.release()
	outputs := e.outputs()
	return outputs, e.queries, e.findings()
}

// Exports maps the name of each export to its output.
func (b *Bound) Exports() map[string]string { return b.exports }

func (e *evaluator) outputs() *document.Node {
	e.dynamic = resolvePlain
	outputs := document.NewObject()
	for _, f := range e.Template.outputs {
		if e.evalConditionOf(f.Value) != conditionTrue {
			continue
		}
		n := e.value(f.Value.Get("Value"))
		switch {
		case n.Is(document.Null):
			e.errorf(n.At, "the output %s has no value", f.Key)
		case n != nil:
			e.resolveDynamicIn(n)
			outputs.Fields = append(outputs.Fields, document.Field{Key: f.Key, At: f.At, Value: n})
		}
	}
	e.dynamic = resolveNone
	return outputs
}

// exportNames works out the exports of some outputs.
func (e *evaluator) exportNames(outputs *document.Node) map[string]string {
	exports := map[string]string{}
	for _, f := range e.Template.outputs {
		if outputs.Field(f.Key) == nil {
			continue
		}
		name := e.exportName(f)
		if other, taken := exports[name]; taken {
			e.errorf(f.At, "the outputs %s and %s are both exported as %q", other, f.Key, name)
		} else if name != "" {
			exports[name] = f.Key
		}
	}
	return exports
}

// exportName is "" for an output that is not exported, and while the name is not known.
func (e *evaluator) exportName(output document.Field) string {
	export := output.Value.Get("Export")
	if export == nil {
		return ""
	}
	what := "the export name of " + output.Key
	value := e.withoutResources(export, what)
	switch {
	case value == nil, value.Is(document.Unknown):
		return ""
	case value.Field("Name") == nil || len(value.Fields) > 1:
		e.errorf(export.At, "the Export of %s must be an object with only a Name", output.Key)
		return ""
	}
	name := e.asScalar(value.Get("Name"), export.At, what)
	if name.IsSensitive() {
		e.errorf(export.At, "%s cannot come from a NoEcho parameter", what)
		return ""
	}
	return scalarText(name)
}
