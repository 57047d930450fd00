package template

import (
	"ccctl/internal/diag"
	"ccctl/internal/document"
)

func (e *evaluator) findInMap(arg *document.Node) *document.Node {
	var fallback *document.Node
	if len(arg.Elements()) == 4 && arg.Items[3].Field("DefaultValue") != nil {
		fallback = arg.Items[3].Get("DefaultValue")
		arg = &document.Node{Kind: document.List, Items: arg.Items[:3], At: arg.At}
	}
	args, ok := e.arguments(arg, "Fn::FindInMap", "mapping", "key", "second key")
	if !ok {
		return unknown(arg.At)
	}
	keys := make([]*document.Node, len(args))
	for i := range args {
		keys[i] = e.scalar(args[i], "a key of Fn::FindInMap")
	}
	n := e.mappings
	place := "Mappings"
	for i, key := range keys {
		switch {
		case key.Is(document.Unknown):
			if fallback != nil {
				e.value(fallback) // for what it refers to
			}
			return inheritSensitive(unknown(arg.At), keys...)
		case n.Field(scalarText(key)) != nil:
			n = n.Get(scalarText(key))
			place += "." + displayText(key)
		case fallback != nil && i > 0:
			return e.value(fallback)
		default:
			problem := diag.Errorf(args[i].At, "%s has no key %q", place, displayText(key))
			return e.unknownName(problem, displayText(key), n.Keys())
		}
	}
	return inheritSensitive(e.mappingValue(n), keys...)
}

// mappingValue copies a mapping's value, in which a function could call itself for ever.
func (e *evaluator) mappingValue(n *document.Node) *document.Node {
	var function *document.Node
	n.Walk(func(_ document.Path, part *document.Node) bool {
		if _, _, ok := part.Function(); ok {
			function = part
		}
		return function == nil
	})
	if function != nil {
		e.account.spend(totalBytes(n), function.At) // for the search, which may be repeated
		return e.errorf(function.At, "a value under Mappings cannot hold a function")
	}
	return e.value(n)
}
