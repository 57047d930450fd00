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

// parameter is one entry of Parameters.
type parameter struct {
	name     string
	at       diag.Range // of the name
	body     *document.Node
	isList   bool
	isNumber bool // or a list of numbers
	noEcho   bool
	// fromSSM means that the value is the name of an SSM parameter, whose own value Ref gives.
	fromSSM bool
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
		if noEcho != nil {
			p.noEcho = true // when in doubt, hide it
			r.errorf(noEcho.At, "NoEcho must be true or false")
		}
	}
	keys := []string{
		"Type", "Default", "Description", "NoEcho", "AllowedValues", "AllowedPattern",
		"MinLength", "MaxLength", "MinValue", "MaxValue", "ConstraintDescription",
	}
	if r.checkEntry(f, "parameter", "Type", keys) {
		r.readParameterType(p, f.Value.Get("Type"))
		r.checkConstraints(p)
	}
}

func (r *reader) readParameterType(p *parameter, n *document.Node) {
	name := n.Scalar()
	p.isList = strings.Contains(name, "List<") || strings.Contains(name, "CommaDelimitedList")
	p.isNumber = name == "Number" || name == "List<Number>"
	p.fromSSM = isSSMType(name)
	switch {
	case name == "String", name == "CommaDelimitedList", name == "List<String>", p.isNumber:
	case strings.HasPrefix(name, "AWS::"), strings.HasPrefix(name, "List<AWS::"):
	default:
		known := []string{"String", "Number", "CommaDelimitedList", "List<Number>"}
		r.report(suggest(diag.Errorf(n.At, "%q is not a parameter type", name), name, known))
	}
}

func (r *reader) checkConstraints(p *parameter) {
	for _, f := range p.body.Fields {
		switch f.Key {
		case "Default", "AllowedPattern":
			if !f.Value.IsScalar() {
				r.report(diag.Errorf(f.Value.At, "the %s of %s must be text or a number", f.Key, p.name).
					WithHint(`write "" for empty text, and a list as "a,b"`))
			} else if f.Key == "AllowedPattern" {
				if _, err := javaregex.Compile(scalarText(f.Value)); err != nil {
					r.report(diag.Warningf(f.Value.At, "the AllowedPattern of %s is not checked: %v", p.name, err))
				}
			}
		case "AllowedValues":
			if !f.Value.Is(document.List) {
				r.errorf(f.Value.At, "the AllowedValues of %s must be a list", p.name)
			}
		case "MinLength", "MaxLength", "MinValue", "MaxValue":
			if parseNumber(f.Value.Scalar()) == nil {
				r.errorf(f.Value.At, "the %s of %s must be a number", f.Key, p.name)
			}
		}
	}
}

// parseNumber is nil for text that is not a number, or is past the limit on digits.
func parseNumber(text string) *big.Rat {
	text, ok := document.ParseNumber(text)
	if !ok || !document.NumberInRange(text) {
		return nil
	}
	n, _ := new(big.Rat).SetString(text)
	return n
}

// value checks the text given for the parameter, and returns what Ref gives.
func (p *parameter) value(text string, at diag.Range, total *budget) (*document.Node, diag.List) {
	isList := p.isList && !p.fromSSM // the text is then one name
	if isList && !total.spend(nodeBytes*strings.Count(text, ","), at) {
		return nil, total.findings()
	}
	items := []string{text}
	if isList {
		items = strings.Split(text, ",")
	}
	list := document.NewList()
	for _, item := range items {
		if isList {
			item = strings.TrimSpace(item)
		}
		if rule := p.violation(item); rule != "" {
			return nil, diag.List{p.finding(item, rule, at)}
		}
		n := document.NewString(item)
		if p.isNumber {
			n = document.Plain(item)
		}
		list.Items = append(list.Items, n)
	}
	if isList {
		return list, nil
	}
	return list.Items[0], nil
}

func (p *parameter) finding(item, rule string, at diag.Range) diag.Finding {
	if p.noEcho {
		return diag.Errorf(at, "the parameter %s %s", p.name, rule)
	}
	f := diag.Errorf(at, "the parameter %s is %q, and %s", p.name, item, rule)
	if near, ok := diag.Nearest(item, p.allowed()); ok && !p.isNumber {
		return f.WithSuggestion(near)
	}
	f.Hint = p.body.Get("ConstraintDescription").Scalar()
	return f
}

func (p *parameter) allowed() []string {
	var values []string
	for _, n := range p.body.Get("AllowedValues").Elements() {
		values = append(values, scalarText(n))
	}
	return values
}

// violation returns the rule that one value breaks, or "".
func (p *parameter) violation(item string) string {
	value := parseNumber(item)
	allowed := p.allowed()
	equalsItem := func(text string) bool {
		if text == item {
			return true
		}
		return p.isNumber && parseNumber(text) != nil && parseNumber(text).Cmp(value) == 0
	}
	switch {
	case item == diag.Mask:
		return "must be the real value, not the mask that stands for a hidden one"
	case p.isNumber && value == nil:
		return "must be a number"
	case len(allowed) > 0 && !slices.ContainsFunc(allowed, equalsItem):
		if p.noEcho {
			return "must be one of its AllowedValues"
		}
		return "must be one of: " + strings.Join(allowed, ", ")
	case p.isNumber:
		return p.boundViolation(value, "MinValue", "MaxValue", "must be %s %s")
	}
	if pattern := p.body.Get("AllowedPattern"); pattern.IsScalar() && !matchesWhole(scalarText(pattern), item) {
		return "must match " + scalarText(pattern)
	}
	length := big.NewRat(int64(utf8.RuneCountInString(item)), 1)
	return p.boundViolation(length, "MinLength", "MaxLength", "must have %s %s characters")
}

// boundViolation returns the bound that value is past, worded by format, or "".
func (p *parameter) boundViolation(value *big.Rat, minKey, maxKey, format string) string {
	if limit := p.body.Get(minKey).Scalar(); parseNumber(limit) != nil && value.Cmp(parseNumber(limit)) < 0 {
		return fmt.Sprintf(format, "at least", limit)
	}
	if limit := p.body.Get(maxKey).Scalar(); parseNumber(limit) != nil && value.Cmp(parseNumber(limit)) > 0 {
		return fmt.Sprintf(format, "at most", limit)
	}
	return ""
}

// matchesWhole is also true for a pattern that cannot be run.
func matchesWhole(pattern, text string) bool {
	found, err := javaregex.Find(`\A(?:`+pattern+`)\z`, text)
	return found || err != nil
}
