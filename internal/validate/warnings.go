package validate

import (
	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// warnLikelyMistakes looks for what the schema allows and the user can hardly have meant.
func (s *subject) warnLikelyMistakes() {
	s.root.Walk(func(p document.Path, n *document.Node) bool {
		if len(s.findings) > diag.MaxFindings {
			return false
		}
		switch n.Kind {
		case document.List:
			s.warnRepeatedNames(p, n)
		case document.String:
			s.warnWrongService(p, n)
			s.warnBooleanWord(p, n)
		}
		return true
	})
}

// warnBooleanWord looks for text that CloudFormation would not send as it is written.
func (s *subject) warnBooleanWord(p document.Path, n *document.Node) {
	if !s.opts.InTemplate {
		return
	}
	if warning, found := n.BooleanWordWarning(p.String()); found {
		s.report(p, warning)
	}
}

func (s *subject) warnDeprecated() {
	if len(s.t.Deprecated) == 0 {
		return
	}
	for _, p := range s.t.Deprecated.In(s.root) {
		at := s.root.Find(p).At
		parent, key := p[:len(p)-1], p[len(p)-1]
		if f := s.root.Find(parent).Field(key); f != nil {
			at = f.At
		}
		s.report(p, diag.Warningf(at, "%s is deprecated", p).
			WithHint("see what else there is with: %s", s.explainCommand(parent)))
	}
}
