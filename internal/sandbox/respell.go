package sandbox

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/sandbox/facts"
	"ccctl/internal/sandbox/invent"
	"ccctl/internal/schema"
)

// respeller adds AWS's defaults to one resource and rewrites its values.
type respeller struct {
	typ        *resourceType
	properties *document.Node
	place      *strings.Replacer // fills in the partition, region and account
}

// respell changes what a create or an update will store, if a fault asks for that.
func (s *Server) respell(w *submission) {
	if w.Result == nil || s.faults.fire(Respell, w.resolvedCall()) == nil {
		return
	}
	region := w.st.region
	r := respeller{w.typ, w.Result.Properties,
		strings.NewReplacer("{partition}", partition(region), "{region}", region, "{account}", DefaultAccount)}
	known := w.typ.facts()
	for _, fact := range known.Defaults {
		r.addDefaults(fact)
	}
	for _, fact := range known.Padding {
		r.pad(fact)
	}
	for _, fact := range known.Rewrites {
		for _, p := range r.find(fact.At) {
			value := r.properties.Find(p)
			*value = *r.rewritten(value, fact)
		}
	}
}

// find lists the values at these pointers, or with none the resource itself.
func (r respeller) find(pointers []string) []document.Path {
	if len(pointers) == 0 {
		return []document.Path{nil}
	}
	set := make(schema.PathSet, len(pointers))
	for i, pointer := range pointers {
		set[i], _ = document.ParsePointer(pointer) // a test checks them
	}
	return set.In(r.properties)
}

func (r respeller) addDefaults(fact facts.Default) {
	for _, p := range r.find(fact.At) {
		object := r.properties.Find(p)
		matches := fact.When == nil || document.Equal(pick(object, fact.When.Keys()), fact.When)
		excluded := len(pick(object, fact.Unless).Fields) > 0
		if !object.Is(document.Object) || !matches || excluded {
			continue
		}
		for _, f := range fact.Add.Members() {
			// An older schema may lack the member, and the next update would then be refused.
			if object.Get(f.Key) == nil && r.typ.Root().At(p).Declared(f.Key) != nil {
				value, _ := document.ParseJSON(r.place.Replace(f.Value.JSON()))
				object.Set(f.Key, value)
			}
		}
	}
}

func (r respeller) pad(fact facts.Padding) {
	items := r.properties.Get(fact.List).Elements()
	for _, f := range fact.Add.Members() {
		if !slices.ContainsFunc(items, func(item *document.Node) bool { return item.Get("Key").Scalar() == f.Key }) {
			items = append(items, document.NewObject(
				document.Field{Key: "Key", Value: document.NewString(f.Key)},
				document.Field{Key: "Value", Value: f.Value.Clone()},
			))
		}
	}
	r.properties.Set(fact.List, document.NewList(items...))
}

func (r respeller) rewritten(value *document.Node, fact facts.Rewrite) *document.Node {
	switch fact.As {
	case facts.AsText:
		numbersToText(value)
	case facts.AsPolicy:
		r.rewritePolicy(value)
	case facts.AsObject:
		if parsed, err := document.ParseJSON(value.Scalar()); err == nil && parsed.Is(document.Object) {
			return parsed
		}
	default:
		if value.Is(document.String) {
			return document.NewString(r.rewrittenText(value.Text, fact))
		}
	}
	return value
}

func (r respeller) rewrittenText(text string, fact facts.Rewrite) string {
	switch fact.As {
	case facts.AsLower:
		return strings.ToLower(text)
	case facts.AsUpper:
		return strings.ToUpper(text)
	case facts.AsListed:
		if listed, ok := fact.Values[text]; ok {
			return listed
		}
	case facts.AsARN:
		if !strings.HasPrefix(text, "arn:") {
			return r.place.Replace(fact.Text) + text
		}
	case facts.AsName:
		return invent.NameInARN(text)
	case facts.AsSuffixed:
		return strings.TrimSuffix(text, fact.Text) + fact.Text
	case facts.AsIndented:
		return indentJSON(text)
	}
	return text
}

// indentJSON leaves other text as it is.
func indentJSON(text string) string {
	parsed, err := document.ParseJSON(text)
	var out bytes.Buffer
	if err != nil || json.Indent(&out, []byte(parsed.Canonical()), "", "  ") != nil {
		return text
	}
	return out.String()
}

func numbersToText(value *document.Node) {
	value.Walk(func(_ document.Path, n *document.Node) bool {
		if n.Is(document.Number) {
			*n = *document.NewString(n.Text)
		}
		return true
	})
}

func (r respeller) rewritePolicy(policy *document.Node) {
	policy.Walk(func(p document.Path, n *document.Node) bool {
		if len(n.Items) == 1 && n.Items[0].IsScalar() {
			*n = *n.Items[0]
		}
		isAccount := len(n.Scalar()) == len(DefaultAccount) && isDigits(n.Scalar())
		if isAccount && lastKey(p) == "AWS" {
			*n = *document.NewString(r.place.Replace("arn:{partition}:iam::") + n.Text + ":root")
		}
		return true
	})
}
