package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/validate"
)

func (t *resourceType) checkDesired(text string) (*document.Node, error) {
	desired, err := parseModel("DesiredState", text)
	if err != nil {
		return nil, err
	}
	return desired, t.checkModel(desired)
}

func parseModel(member, text string) (*document.Node, error) {
	model, err := document.ParseJSON(text)
	if err != nil || !model.Is(document.Object) {
		return nil, invalid("Model validation failed (the %s is not a JSON object)", member)
	}
	return model, nil
}

func (t *resourceType) checkModel(model *document.Node) error {
	violations := validate.Violations(t.Type, model)
	// JSON Schema takes 7.0 for an integer; the service's validator does not.
	model.Walk(func(p document.Path, n *document.Node) bool {
		wholeDouble := isDouble(n) && document.IsInteger(n.Text)
		if wholeDouble && t.Root().At(p).Wants("integer") && !t.Root().At(p).Wants("number") {
			violations = append(violations, validate.Violation{
				Path: slices.Clone(p), Keyword: "type", Expected: []string{"integer"}, Value: n,
			})
		}
		return true
	})
	if len(violations) > 0 {
		return invalid("Model validation failed (%s)", violationMessages(violations))
	}
	return nil
}

func (t *resourceType) checkListModel(text string) (*document.Node, error) {
	model, err := parseModel("ResourceModel", cmp.Or(text, "{}"))
	if err != nil {
		return nil, err
	}
	if violations := validate.ListModelViolations(t.Type, model); len(violations) > 0 {
		return nil, exception("InvalidRequestException",
			"Missing or invalid ResourceModel property in %s list handler request input.Required property: (%s)",
			t.Name, violationMessages(violations))
	}
	return model, nil
}

func violationMessages(violations []validate.Violation) string {
	lines := make([]string, len(violations))
	for i, v := range violations {
		lines[i] = violationMessage(v)
	}
	return strings.Join(slices.Compact(lines), "\n")
}

// violationMessage formats a violation as the service's validator does, which never quotes a value.
func violationMessage(v validate.Violation) string {
	at := "#" + v.Path.Pointer()
	switch v.Keyword {
	case "additionalProperties":
		return fmt.Sprintf("#%s: extraneous key [%s] is not permitted", v.Path[:len(v.Path)-1].Pointer(), v.Key)
	case "required":
		return fmt.Sprintf("%s: required key [%s] not found", at, v.Key)
	case "dependencies":
		return fmt.Sprintf("%s: property [%s] is required", at, v.Key)
	case "type":
		expected := make([]string, len(v.Expected))
		for i, name := range v.Expected {
			expected[i] = javaType(name)
		}
		found := javaType(v.Found())
		if isDouble(v.Value) {
			found = "Double"
		} else if v.Value.Is(document.Number) {
			found = "Integer"
		}
		return fmt.Sprintf("%s: expected type: %s, found: %s", at, strings.Join(expected, " or "), found)
	}
	return fmt.Sprintf("%s: failed validation constraint for keyword [%s]", at, v.Keyword)
}

func isDouble(n *document.Node) bool {
	return n.Is(document.Number) && strings.ContainsAny(n.Text, ".eE")
}

func javaType(name string) string {
	return map[string]string{
		"string": "String", "integer": "Integer", "number": "Number", "boolean": "Boolean",
		"null": "Null", "object": "JSONObject", "array": "JSONArray",
	}[name]
}
