package source

import (
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/validate"
)

// Checked is a resource's properties as they are to be sent, with their secrets marked.
type Checked struct {
	Request  *document.Node
	Findings diag.List
}

// Check validates a resource that reads as live, which is nil if it does not exist.
func (l Loader) Check(r Resource, live *document.Node) Checked {
	if live == nil || r.IsStack() {
		return l.checkWhole(r)
	}
	if r.InTemplate {
		// An update keeps the nulls, which remove values.
		withNulls := validate.Properties(r.Type, r.Properties, validate.Options{Partial: true, SkipChecks: true})
		return Checked{withNulls.Request, l.checkWhole(r).Findings}
	}
	checked := l.checkPartial(r)
	return Checked{checked.Request, plan.DowngradeIfLive(r.Type, checked.Findings, checked.Typed, live)}
}

// CheckUnread finds the faults that a resource has whether or not it exists.
func (l Loader) CheckUnread(r Resource) diag.List {
	if r.InTemplate {
		return l.checkWhole(r).Findings
	}
	return l.checkPartial(r).Findings
}

// CheckMissing validates a resource that does not exist and is only compared.
// What only a create needs is a warning, since the file may be a partial one.
func (l Loader) CheckMissing(r Resource) Checked {
	checked := l.validate(r, validate.Options{QuietReadOnly: true})
	if l.CheckUnread(r).Err() == nil {
		checked.Findings = checked.Findings.AsWarnings()
	}
	return Checked{checked.Request, checked.Findings}
}

func (l Loader) checkWhole(r Resource) Checked {
	if r.Held != nil {
		return l.checkHeld(r)
	}
	checked := l.validate(r, validate.Options{})
	findings := append(checked.Findings, sensitiveIdentifier(r)...)
	return Checked{checked.Request, findings}
}

// checkPartial is for a document that is merged over a live resource.
func (l Loader) checkPartial(r Resource) validate.Checked {
	return l.validate(r, validate.Options{Partial: true, QuietReadOnly: true})
}

func (l Loader) validate(r Resource, opts validate.Options) validate.Checked {
	opts.At = r.At
	opts.SkipChecks = l.SkipChecks
	opts.ShowSecrets = l.ShowSecrets
	opts.Offline = l.Offline
	opts.InTemplate = r.InTemplate
	opts.CheckOnly = l.checkOnly
	checked := validate.Properties(r.Type, r.withStackName().Properties, opts)
	checked.Findings = append(checked.Findings, l.checkArtifacts(r.Artifacts)...)
	l.Events(event.Secrets(checked.Typed.Secrets()))
	if !l.ShowSecrets {
		maskFindings(r, checked.Findings)
	}
	return checked
}

// maskFindings keeps NoEcho values out of validation's messages, which quote
// them in cut and corrected forms that no search would find.
func maskFindings(r Resource, findings diag.List) {
	for i, f := range findings {
		p, _ := document.ParsePointer(f.Path)
		n := r.Properties.Find(p)
		quoted := n.IsScalar() && n.IsSensitive() && f.At == n.At
		if !quoted || r.Type.WriteOnly.Covers(p) { // validation itself never quotes a write-only value
			continue
		}
		masked := diag.Errorf(f.At, "the NoEcho value given for %s does not fit the schema", p)
		masked.Hint = "see why with --show-secrets"
		if len(r.Secrets) > 0 {
			masked = diag.Errorf(f.At, "the secret given for %s does not fit the schema", p).
				WithHint("see what it must be with: ccctl explain %s", r.Type.Name)
		}
		masked.Severity = f.Severity
		findings[i] = masked.WithPath(f.Path)
	}
}

// sensitiveIdentifier refuses each NoEcho value or resolved secret that is part of the identifier.
func sensitiveIdentifier(r Resource) diag.List {
	const message = "%s is part of the identifier, which the record must hold in the clear, " +
		"so it cannot come from a NoEcho parameter or a secret"
	var findings diag.List
	for _, p := range r.Type.Identifier {
		if n := r.Properties.Find(p); n.IsSensitive() {
			findings = append(findings, diag.Errorf(n.At, message, p).WithPath(p.Pointer()).
				WithHint("take NoEcho off the parameter, or write the value itself"))
		}
	}
	for _, use := range r.Secrets {
		isName := len(use.Path) == 1 && quirks.IsOwnName(r.Type, use.Path[0])
		if isName && len(findings) == 0 {
			const message = "%s cannot hold a secret, as AWS shows a resource's name in its identifier or its ARN"
			findings = append(findings, diag.Errorf(r.Properties.Find(use.Path).At, message, use.Path).
				WithPath(use.Path.Pointer()).WithHint("keep the name in a plain SSM parameter"))
		}
	}
	return findings
}
