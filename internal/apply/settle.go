package apply

import (
	"maps"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/schema"
)

// ending is what is known of how a write ended.
type ending int

const (
	succeeded ending = iota
	failed
	unsure
)

// compare sorts what still differs after a write. before is nil for a create.
func (s *Step) compare(desired, before *document.Node) (respelled, notTaken []plan.Respelling) {
	in := s.input()
	in.Desired, in.Live = desired, before
	if before == nil {
		in.Previous, in.Ignore = nil, nil
	}
	return plan.Settle(in, s.live)
}

// settle records what AWS made of a write, given live as it is afterwards.
// desired is sent with its real values, as far as those are known.
func (s *Step) settle(sent record.Sent, desired, before *document.Node, how ending) {
	kept := s.entry.Respelled
	if how != failed {
		respelled, notTaken := s.compare(desired, before)
		if how == succeeded && !desired.HasUnknown() && len(s.d.opts.Ignore) == 0 {
			kept = nil
		}
		kept = s.acceptAll(respelled, kept)
		for _, r := range notTaken {
			if p, _ := document.ParsePointer(r.Path); how == succeeded && (r.Sent != nil || !isDefault(s.Type, p, r.Read)) {
				s.d.opts.Report.Warnf("%s: %s did not take: it reads as it did before, and stays a difference", s, r.Label)
			}
		}
	}
	if before != nil {
		secrecy := s.secrecy()
		m := memory{t: s.Type, wrote: true, sure: how == succeeded}
		sent.Properties = m.value(nil, s.entry.Sent.Properties, sent.Properties, secrecy.masked(before), secrecy.masked(s.live))
		if how != succeeded {
			sent.Hashes = doubted(s.Type, sent.Hashes, s.entry.Sent.Hashes)
		}
	}
	s.change(func(e *record.Entry) {
		e.Sent, e.Respelled, e.Pending = sent, kept, nil
		if s.request != nil {
			e.Needs = s.resolved.Needs
		}
	})
}

// settleUnchanged records a resource that needed no write as holding what the file says.
func (s *Step) settleUnchanged() {
	sent := s.sealed(everyValue)
	if s.entry.Sent.Properties == nil && len(sent.Hashes) > 0 {
		s.d.opts.Report.Warnf("%s: its write-only values cannot be read, and are taken to be in place; --resend would send them", s)
	}
	sent.Properties = memory{t: s.Type, sure: true}.value(nil, s.entry.Sent.Properties, sent.Properties, s.live, s.live)
	if document.Equal(sent.Properties, s.entry.Sent.Properties) {
		sent.Properties = s.entry.Sent.Properties // so that the record is not written for nothing
	}
	s.change(func(e *record.Entry) {
		e.Sent, e.Needs = sent, s.resolved.Needs
		if len(s.d.opts.Ignore) == 0 {
			e.Respelled = slices.DeleteFunc(slices.Clone(e.Respelled), func(r record.Respelling) bool { return !slices.Contains(s.accepted, r) })
		}
	})
}

// relevant is the part of live that a write to the step's request can be judged by.
func (s *Step) relevant(live *document.Node) *document.Node {
	part := document.NewObject(slices.Clone(live.Fields)...)
	part.Fields = slices.DeleteFunc(part.Fields, func(f document.Field) bool {
		return s.request.Field(f.Key) == nil && s.entry.Sent.Properties.Field(f.Key) == nil
	})
	return part
}

// doubted blanks the hashes of values that a write may or may not have changed from old.
func doubted(t *schema.Type, hashes, old map[string]string) map[string]string {
	hashes = maps.Clone(hashes)
	for pointer, hash := range hashes {
		if p, _ := document.ParsePointer(pointer); hash != old[pointer] && !t.CreateOnly.Covers(p) {
			hashes[pointer] = ""
		}
	}
	return hashes
}

// memory works out what to remember as sent. A deleted line whose value is still
// there stays remembered, so that its removal stays a difference.
type memory struct {
	t *schema.Type
	// wrote means that there was a write, and sure that it succeeded.
	wrote, sure bool
}

func (m memory) value(p document.Path, old, sent, before, after *document.Node) *document.Node {
	unmoved := document.Equal(before, after)
	switch {
	case sent.Is(document.Object) && (old.Is(document.Object) || len(p) == 0):
		return m.object(p, old, sent, before, after)
	case !unmoved:
		return sent
	case !m.sure && !m.t.WriteOnly.Covers(p):
		return old
	case sent == nil && after != nil && !old.Is(document.Null) && !isDefault(m.t, p, after):
		return old
	case m.wrote && sent.Is(document.List) && old.Is(document.List):
		return old
	}
	return sent
}

func (m memory) object(p document.Path, old, sent, before, after *document.Node) *document.Node {
	out := document.NewObject()
	keys := append(sent.Keys(), slices.DeleteFunc(old.Keys(), func(key string) bool { return sent.Field(key) != nil })...)
	for _, key := range keys {
		if n := m.value(p.Key(key), old.Get(key), sent.Get(key), before.Get(key), after.Get(key)); n != nil {
			out.Fields = append(out.Fields, document.Field{Key: key, Value: n})
		}
	}
	return out
}

// isDefault reports whether removing the value at p would only bring it back.
func isDefault(t *schema.Type, p document.Path, n *document.Node) bool {
	shape := t.Root().At(p)
	return shape != nil && document.Equal(shape.Node.Get("default"), n)
}

func canonical(n *document.Node) string {
	if n == nil {
		return ""
	}
	return n.Canonical()
}

func inTheClear(r plan.Respelling) record.Respelling {
	return record.Respelling{Path: r.Path, Sent: canonical(r.Sent), Read: canonical(r.Read)}
}

func (s *Step) hashed(r record.Respelling) record.Respelling {
	return record.Respelling{Path: r.Path, Hash: s.d.opts.Record.Hash(strings.Join([]string{r.Path, r.Sent, r.Read}, "\n"))}
}

// accept reports whether the record knows a difference to be only AWS's spelling.
func (s *Step) accept(r plan.Respelling) bool {
	stored, known := inTheClear(r), s.entry.Respelled
	if !slices.Contains(known, stored) && slices.ContainsFunc(known, func(k record.Respelling) bool { return k.Path == r.Path && k.Hash != "" }) {
		stored = s.hashed(stored)
	}
	if !slices.Contains(known, stored) {
		return false
	}
	s.accepted = append(s.accepted, stored)
	return true
}

// acceptAll adds respellings to kept, and lists those that the record did not have.
func (s *Step) acceptAll(respelled []plan.Respelling, kept []record.Respelling) []record.Respelling {
	kept, secrecy := slices.Clone(kept), s.secrecy()
	for _, r := range respelled {
		if r.Sent.HasUnknown() {
			continue
		}
		stored, sent, read := inTheClear(r), shown(r.Sent), shown(r.Read)
		p, _ := document.ParsePointer(r.Path)
		if len(secrecy.textsIn(r.Sent, p))+len(secrecy.textsIn(r.Read, p)) > 0 || s.Type.WriteOnly.Covers(p) || s.Type.WriteOnly.Below(p) {
			if stored = s.hashed(stored); !s.d.opts.ShowSecrets {
				sent, read = diag.Mask, diag.Mask
			}
		}
		if !slices.Contains(s.entry.Respelled, stored) {
			s.d.opts.Report.Warnf("%s: AWS gives %s back as %s, not %s; from now on that counts as the same", s, r.Label, read, sent)
		}
		if !slices.Contains(kept, stored) {
			kept = append(kept, stored)
		}
	}
	return kept
}

func shown(n *document.Node) string {
	const longest = 120
	if n == nil {
		return "nothing"
	}
	if text := []rune(n.JSON()); len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return n.JSON()
}
