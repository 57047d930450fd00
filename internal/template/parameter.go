package template

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/javaregex"
)

type parameter struct {
	name   string
	at     diag.Range
	body   *document.Node
	list   bool
	number bool
	noEcho bool
	// stored means that the value is the name of an SSM parameter, which CloudFormation would read.
	stored bool
}

func (t *Template) parameter(name string) *parameter {
	if i := slices.IndexFunc(t.parameters, func(p *parameter) bool { return p.name == name }); i >= 0 {
		return t.parameters[i]
	}
	return nil
}

func (t *Template) parameterNames() []string {
	names := make([]string, len(t.parameters))
	for i, p := range t.parameters {
		names[i] = p.name
	}
	return names
}

func (r *reader) readParameter(f document.Field) {
	p := &parameter{name: f.Key, at: f.At, body: f.Value}
	r.parameters = append(r.parameters, p)
	switch noEcho := f.Value.Get("NoEcho"); strings.ToLower(noEcho.Scalar()) {
	case "false", "no", "off":
	case "true", "yes", "on":
		p.noEcho = true
	default:
		if p.noEcho = noEcho != nil; p.noEcho {
			r.errorf(noEcho.At, "NoEcho must be true or false")
		}
	}
	if n := f.Value.Get("Default"); n != nil && p.noEcho {
		n.At.Hide()
	}
	if r.entry(f, "parameter", "Type", []string{
		"Type", "Default", "Description", "NoEcho", "AllowedValues", "AllowedPattern",
		"MinLength", "MaxLength", "MinValue", "MaxValue", "ConstraintDescription",
	}) {
		r.readParameterType(p, f.Value.Get("Type"))
		r.checkConstraints(p)
	}
}

func (r *reader) readParameterType(p *parameter, n *document.Node) {
	name := n.Scalar()
	p.list = strings.Contains(name, "List<") || strings.Contains(name, "CommaDelimitedList")
	p.number = name == "Number" || name == "List<Number>"
	p.stored = strings.HasPrefix(name, "AWS::SSM::Parameter::Value<")
	switch {
	case p.stored:
		r.refused = append(r.refused, refusal(n.At, "the parameter type "+name).WithHint("make it a String, and give the value with --param"))
	case name == "String", name == "CommaDelimitedList", name == "List<String>", p.number:
	case strings.HasPrefix(name, "AWS::"), strings.HasPrefix(name, "List<AWS::"):
	default:
		r.problems = append(r.problems, suggest(diag.Errorf(n.At, "%q is not a parameter type", name), name,
			[]string{"String", "Number", "CommaDelimitedList", "List<Number>"}))
	}
}

func (r *reader) checkConstraints(p *parameter) {
	for _, f := range p.body.Fields {
		switch f.Key {
		case "Default", "AllowedPattern":
			if !f.Value.IsScalar() {
				r.problems = append(r.problems, diag.Errorf(f.Value.At, "the %s of %s must be text or a number", f.Key, p.name).
					WithHint(`write "" for empty text, and a list as "a,b"`))
			} else if f.Key == "AllowedPattern" {
				if _, err := javaregex.Compile(written(f.Value)); err != nil {
					r.problems = append(r.problems, diag.Warningf(f.Value.At, "the AllowedPattern of %s is not checked: %v", p.name, err))
				}
			}
		case "AllowedValues":
			if !f.Value.Is(document.List) {
				r.errorf(f.Value.At, "the AllowedValues of %s must be a list", p.name)
			}
		case "MinLength", "MaxLength", "MinValue", "MaxValue":
			if number(f.Value.Scalar()) == nil {
				r.errorf(f.Value.At, "the %s of %s must be a number", f.Key, p.name)
			}
		}
	}
}

func number(text string) *big.Rat {
	text, ok := document.ParseNumber(text)
	if !ok || !document.NumberInRange(text) {
		return nil
	}
	n, _ := new(big.Rat).SetString(text)
	return n
}

// value checks the text given for the parameter, and returns what Ref gives.
func (p *parameter) value(text string, at diag.Range) (*document.Node, diag.List) {
	items := []string{text}
	if p.list {
		items = strings.Split(text, ",")
	}
	list := document.NewList()
	for _, item := range items {
		if p.list {
			item = strings.TrimSpace(item)
		}
		if rule := p.broken(item); rule != "" {
			return nil, diag.List{p.finding(item, rule, at)}
		}
		n := document.NewString(item)
		if p.number {
			n = document.Plain(item)
		}
		list.Items = append(list.Items, n)
	}
	if p.list {
		return list, nil
	}
	return list.Items[0], nil
}

func (p *parameter) finding(item, rule string, at diag.Range) diag.Finding {
	if p.noEcho {
		return diag.Errorf(at, "the parameter %s %s", p.name, rule)
	}
	f := diag.Errorf(at, "the parameter %s is %q, and %s", p.name, item, rule)
	if near, ok := diag.Nearest(item, p.allowed()); ok && !p.number {
		return f.WithSuggestion(near)
	}
	f.Hint = p.body.Get("ConstraintDescription").Scalar()
	return f
}

func (p *parameter) allowed() []string {
	var values []string
	for _, n := range p.body.Get("AllowedValues").Elements() {
		values = append(values, written(n))
	}
	return values
}

// broken returns the rule that one value breaks, or "".
func (p *parameter) broken(item string) string {
	value := number(item)
	allowed := p.allowed()
	switch {
	case item == diag.Mask:
		return "must be the real value, not the mask that stands for a hidden one"
	case p.number && value == nil:
		return "must be a number"
	case len(allowed) > 0 && !slices.ContainsFunc(allowed, func(a string) bool {
		return a == item || p.number && number(a) != nil && number(a).Cmp(value) == 0
	}):
		if p.noEcho {
			return "must be one of its AllowedValues"
		}
		return "must be one of: " + strings.Join(allowed, ", ")
	case p.number:
		return p.outside(value, "MinValue", "MaxValue", "must be %s %s")
	}
	if pattern := p.body.Get("AllowedPattern"); pattern.IsScalar() && !matchesWhole(written(pattern), item) {
		return "must match " + written(pattern)
	}
	return p.outside(big.NewRat(int64(utf8.RuneCountInString(item)), 1), "MinLength", "MaxLength", "must have %s %s characters")
}

func (p *parameter) outside(value *big.Rat, minKey, maxKey, format string) string {
	if limit := p.body.Get(minKey).Scalar(); number(limit) != nil && value.Cmp(number(limit)) < 0 {
		return fmt.Sprintf(format, "at least", limit)
	}
	if limit := p.body.Get(maxKey).Scalar(); number(limit) != nil && value.Cmp(number(limit)) > 0 {
		return fmt.Sprintf(format, "at most", limit)
	}
	return ""
}

// matchesWhole gives a pattern that cannot be judged the benefit of the doubt.
func matchesWhole(pattern, text string) bool {
	found, err := javaregex.Find(`\A(?:`+pattern+`)\z`, text)
	return found || err != nil
}
