package apply

import (
	"maps"
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/schema"
)

// ending is what is known of how a write ended.
type ending int

const (
	succeeded ending = iota
	// succeededEarlier leaves time for someone else to have changed the resource since.
	succeededEarlier
	failed
	unsure
)

// afterWrite is the planner's input as it was before a write. before is nil for a create.
func (s *Step) afterWrite(desired, before *document.Node) plan.Input {
	in := s.input()
	in.Desired, in.Live = desired, before
	if before == nil {
		in.Previous, in.Ignore = nil, nil
	}
	return in
}

// settle records what AWS made of a write, given live as it is afterwards.
// desired is sent with its real values, as far as those are known.
func (s *Step) settle(sent record.Sent, desired, before *document.Node, how ending) {
	kept := s.entry.Respelled
	if how != failed {
		kept = s.respellings(s.afterWrite(desired, before), how)
	}
	if before != nil {
		m := memory{t: s.Type, wrote: true, sure: how == succeeded || how == succeededEarlier}
		sent.Properties = m.value(nil, s.entry.Sent.Properties, sent.Properties, s.Type.Masked(before, nil), s.Type.Masked(s.live, nil))
		if !m.sure {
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
	case sent == nil && after != nil && !old.Is(document.Null) && !m.t.IsDefault(p, after):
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
