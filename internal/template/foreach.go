package template

import (
	"maps"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

func isLoop(key string) bool { return strings.HasPrefix(key, "Fn::ForEach") }

func hasLoop(doc *document.Node) bool {
	found := false
	doc.Walk(func(_ document.Path, n *document.Node) bool {
		found = found || slices.ContainsFunc(n.Fields, func(f document.Field) bool { return isLoop(f.Key) })
		return !found
	})
	return found
}

// expander replaces each Fn::ForEach with what it makes.
type expander struct {
	// evaluator knows the parameters and mappings, and no resource.
	*evaluator
	// undecided means that a collection was not known, so its loop was run once with an unknown item.
	undecided bool
}

// loopItems holds the present item of each enclosing loop, by its identifier.
type loopItems map[string]*document.Node

// expand returns a template's document with no loop in it. Conditions come first, as a collection may use one.
func (x *expander) expand(doc *document.Node) *document.Node {
	out := new(*doc)
	out.Fields = slices.Clone(doc.Fields)
	for _, section := range []string{"Conditions", "Resources", "Outputs"} {
		if f := out.Field(section); f != nil {
			f.Value = x.node(f.Value, nil)
		}
		x.conditions = out.Get("Conditions")
	}
	return out
}

// node copies n with its loops run, and the items in place of their identifiers.
func (x *expander) node(n *document.Node, items loopItems) *document.Node {
	if !x.account.spend(ownBytes(n), n.At) {
		return unknown(n.At)
	}
	out := new(*n)
	out.Items, out.Fields = nil, nil
	for _, item := range n.Items {
		out.Items = append(out.Items, x.node(item, items))
	}
	taken := map[string]bool{}
	for _, f := range x.fields(n, items) {
		if taken[f.Key] {
			x.report(diag.Errorf(f.At, "Fn::ForEach makes the key %q twice", f.Key).
				WithHint("put the loop's ${identifier} in the key, and give no item twice"))
			continue
		}
		taken[f.Key] = true
		out.Fields = append(out.Fields, f)
	}
	if len(items) == 0 {
		return out
	}
	return items.replaceInFunction(out)
}

func (x *expander) fields(n *document.Node, items loopItems) []document.Field {
	var fields []document.Field
	for _, f := range n.Fields {
		if isLoop(f.Key) {
			fields = append(fields, x.loop(f, items)...)
			continue
		}
		f.Key = items.inName(f.Key)
		f.Value = x.node(f.Value, items)
		if slices.Contains([]string{"Ref", "Fn::GetAtt", "Condition", "DependsOn"}, f.Key) {
			items.replaceInNames(f.Value)
		}
		fields = append(fields, f)
	}
	return fields
}

func (x *expander) loop(f document.Field, outer loopItems) []document.Field {
	args, ok := x.arguments(f.Value, "Fn::ForEach", "identifier", "collection", "what to make")
	if !ok {
		return nil
	}
	identifier, fragment := args[0].Scalar(), args[2]
	if identifier == "" || !fragment.Is(document.Object) {
		x.errorf(f.Value.At, "Fn::ForEach takes a name first, and an object third")
		return nil
	}
	var fields []document.Field
	for _, item := range x.collection(x.node(args[1], outer)) {
		if !x.account.spend(nodeBytes, f.At) { // even an empty loop must end
			break
		}
		items := loopItems{}
		maps.Copy(items, outer)
		items[identifier] = item
		// CloudFormation drops a key with no value, which AWS's own samples put beside an inner loop.
		fields = append(fields, slices.DeleteFunc(x.fields(fragment, items), func(made document.Field) bool {
			return made.Value.Is(document.Null) && made.Value.Blank
		})...)
	}
	return fields
}

func (x *expander) collection(arg *document.Node) []*document.Node {
	const what = "the collection of Fn::ForEach"
	list := x.withoutResources(arg, what)
	isNotText := func(n *document.Node) bool { return !n.IsScalar() }
	switch {
	case list.IsSensitive():
		x.errorf(arg.At, "%s cannot come from a NoEcho parameter", what)
	case list.HasUnknown():
	case !list.Is(document.List) || slices.ContainsFunc(list.Items, isNotText):
		x.errorf(arg.At, "%s must be a list of texts", what)
	default:
		return list.Items
	}
	x.undecided = true
	return []*document.Node{unknown(arg.At)}
}

// inName replaces ${identifier} with its item, and &{identifier} with the item's letters and digits.
// An unknown item is stood for by the identifier itself.
func (items loopItems) inName(text string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	var pairs []string
	for identifier, item := range items {
		value := scalarText(item)
		if item.Is(document.Unknown) {
			value = identifier
		}
		alphanumeric := strings.Join(strings.FieldsFunc(value, func(c rune) bool { return !isAlphanumeric(c) }), "")
		pairs = append(pairs, "${"+identifier+"}", value, "&{"+identifier+"}", alphanumeric)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// replaceInNames applies inName, in place, to a name or a list of names.
func (items loopItems) replaceInNames(n *document.Node) {
	for _, name := range append([]*document.Node{n}, n.Items...) {
		if name.Is(document.String) && items.inName(name.Text) != name.Text {
			name.Text, name.Raw = items.inName(name.Text), ""
		}
	}
}

// replaceInFunction puts the items in a Ref or a Fn::Sub, which is a copy and may be changed.
func (items loopItems) replaceInFunction(n *document.Node) *document.Node {
	name, arg, _ := n.Function()
	if name == "Ref" && items[arg.Scalar()] != nil {
		item := items[arg.Scalar()].Clone()
		item.At = n.At
		return item
	}
	if name != "Fn::Sub" {
		return n
	}
	format := arg
	if len(arg.Elements()) > 0 {
		format = arg.Items[0]
	}
	visible := loopItems{}
	for identifier, item := range items {
		if len(arg.Items) == 2 && arg.Items[1].Field(identifier) != nil {
			continue // the function's own variable hides it
		}
		if item.Is(document.Unknown) && strings.Contains(format.Text, "{"+identifier+"}") {
			return unknown(n.At)
		}
		visible[identifier] = item
	}
	visible.replaceInNames(format)
	return n
}
