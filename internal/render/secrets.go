package render

import (
	"slices"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
)

// A secret can be printed in two forms. A value is marked as secret, and mask hides it.
// Text, such as the service's messages, may quote one, and redact looks for it.

func (p *Printer) mask(value *document.Node) *document.Node {
	if p.ShowSecrets() || !value.HasMark() {
		return value
	}
	return value.Masked()
}

func (p *Printer) redact(text string) string {
	if p.ShowSecrets() {
		return text
	}
	return p.redactor.Redact(text)
}

func (p *Printer) redactRequest(r cloud.Request) cloud.Request {
	r.Message = p.redact(r.Message)
	r.Hooks = slices.Clone(r.Hooks)
	for i := range r.Hooks {
		r.Hooks[i].Message = p.redact(r.Hooks[i].Message)
	}
	return r
}
