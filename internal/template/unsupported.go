package template

import (
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// cdkMetadata only tells AWS which constructs an app uses, so it is skipped.
const cdkMetadata = "AWS::CDK::Metadata"

const (
	macroHint = "apply the expanded template, which this prints for a stack or a change set: " +
		"aws cloudformation get-template --template-stage Processed"
	signalHint = "a signal is sent to a stack, and there is none; "
)

func notSupported(at diag.Range, what string) diag.Finding {
	return diag.Errorf(at, "%s is not supported", what)
}

func macroNotSupported(at diag.Range, what string) diag.Finding {
	return notSupported(at, what).WithHint(macroHint)
}

// readTransforms notes the language extensions, and refuses any other transform.
func (r *reader) readTransforms(n *document.Node) {
	transforms := n.Elements()
	if n != nil && !n.Is(document.List) {
		transforms = []*document.Node{n}
	}
	for _, transform := range transforms {
		name := transform.Scalar() + transform.Get("Name").Scalar()
		if name == languageExtensions {
			r.extended = true
			continue
		}
		if strings.HasPrefix(name, "AWS::Serverless") {
			name += " (SAM)"
		}
		r.reportUnsupported(macroNotSupported(transform.At, strings.TrimSpace("the Transform "+name)))
		r.transformed = true
	}
}

// refusedType reports a type that cannot be made apart from the rest of its template's stack.
func refusedType(name string, at diag.Range) (diag.Finding, bool) {
	switch {
	case strings.HasPrefix(name, "AWS::Serverless::"):
		return macroNotSupported(at, "the SAM type "+name), true
	case isModule(name):
		return macroNotSupported(at, "the module "+name), true
	case name == "AWS::CloudFormation::WaitCondition", name == "AWS::CloudFormation::WaitConditionHandle":
		hint := signalHint +
			"remove it and order the resources with DependsOn, or deploy the template with CloudFormation"
		return notSupported(at, "the wait condition type "+name).WithHint("%s", hint), true
	}
	return diag.Finding{}, false
}

// checkStackAttributes finds the attributes of a resource that only a stack acts on.
func (e *evaluator) checkStackAttributes(r *Resource) {
	if f := r.body.Field("CreationPolicy"); f != nil && !waitsForNothing(f.Value) {
		e.reportUnsupported(notSupported(f.At, "CreationPolicy").
			WithHint(signalHint + "remove it and its cfn-signal, or deploy the template with CloudFormation"))
	}
	if f := r.body.Get("Metadata").Field("AWS::CloudFormation::Init"); f != nil {
		e.reportUnsupported(notSupported(f.At, f.Key+" (cfn-init)").
			WithHint("cfn-init reads it from a stack, and there is none; " +
				"move its steps to UserData, or deploy the template with CloudFormation"))
	}
	if f := r.body.Field("UpdatePolicy"); f != nil && len(f.Value.Members()) > 0 && e.allBranches {
		e.report(diag.Warningf(f.At, "the UpdatePolicy of %s is ignored, so no rolling update happens", r.Name).
			WithHint("a change is sent in one step, and a group's instances stay until you start an instance refresh"))
	}
}

// waitsForNothing reports whether a CreationPolicy is empty, or asks for no signals.
func waitsForNothing(policy *document.Node) bool {
	count := policy.Get("ResourceSignal").Get("Count").Scalar()
	return len(policy.Members()) == 0 || len(policy.Fields) == 1 && count == "0"
}
