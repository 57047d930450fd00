package sandbox

import (
	"cmp"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/sandbox/facts"
)

// refusal is a failure that the service behind a type would give. The zero value is none.
type refusal struct{ code, message string }

func refuse(f facts.Failure, about string) refusal { return refusal{f.Code, f.About(about)} }

// pushBack fails a write that is about to succeed, if a fault that imitates the services objects to it.
// Such a fault counts only the calls that it objects to.
func (s *Server) pushBack(w *submission) {
	checks := []struct {
		kind  FaultKind
		check func(*submission) refusal
	}{
		{InUse, checkParentIdle}, {InUse, s.checkUnused}, {NameTaken, checkNameFree}, {RoleLag, checkRolesUsable},
	}
	for _, c := range checks {
		if !w.Effect || !s.faults.selects(c.kind, w.resolvedCall()) {
			continue
		}
		if r := c.check(w); r.code != "" && s.faults.fire(c.kind, w.resolvedCall()) != nil {
			w.fail(r.code, r.message)
			w.Effect = false
		}
	}
}

// startTimers notes what a write that takes effect means for later ones.
func (s *Server) startTimers(w *submission) {
	if !w.Effect {
		return
	}
	if s.faults.find(InUse) != nil {
		occupyParent(w)
		letReferencesLinger(w)
	}
	if s.faults.find(NameTaken) != nil && w.call.Operation == OpDelete {
		reserveName(w)
	}
	if f := s.faults.find(RoleLag); f != nil && w.call.Operation == OpCreate {
		delayRole(w, f)
	}
}

// properties are those that the write leaves, or that it deletes.
func (w *submission) properties() *document.Node { return cmp.Or(w.Result, w.current).properties() }

func checkNameFree(w *submission) refusal {
	for _, name := range w.typ.facts().Names {
		values := valuesOf(w.properties(), name.Properties)
		if values[0] == "" {
			continue
		}
		if name.Seconds > 0 {
			if w.st.timer(nameTimer(w, name)) != nil {
				return refuse(name.Failure, values[0])
			}
			continue
		}
		for other := range w.st.mentioning(values[0], w.Type) {
			if slices.Equal(valuesOf(other.Properties, name.Properties), values) {
				return refuse(name.Failure, values[0])
			}
		}
	}
	return refusal{}
}

func reserveName(w *submission) {
	for _, name := range w.typ.facts().Names {
		if name.Seconds > 0 {
			w.st.startTimer(nameTimer(w, name), timer{Until: w.Due.Add(name.Seconds.Duration())})
		}
	}
}

func nameTimer(w *submission, name facts.Name) string {
	return timerKey("deleted "+w.Type, valuesOf(w.properties(), name.Properties)...)
}

func valuesOf(properties *document.Node, names []string) []string {
	values := make([]string, len(names))
	for i, name := range names {
		values[i] = properties.Get(name).Scalar()
	}
	return values
}

// delayRole starts a timer for each way of naming a new role, user or instance profile.
func delayRole(w *submission, f *Fault) {
	for _, principal := range w.typ.facts().Principals {
		until := w.Due.Add(cmp.Or(f.For, principal.Seconds.Duration()))
		for _, h := range w.typ.handles(w.properties()) {
			if !h.chosen {
				w.st.startTimer(timerKey("principal", h.text), timer{Until: until})
			}
			w.st.startTimer(timerKey("role", principal.Key, h.text), timer{Until: until, Note: w.typ.service()})
		}
	}
}

// checkRolesUsable looks at what the write adds, since what was there before has been accepted.
func checkRolesUsable(w *submission) refusal {
	accepted := termSet(w.current.properties())
	for p, term := range termsIn(w.properties()) {
		if !accepted[term] && w.usesNewRole(p, term) {
			return refuse(w.typ.facts().RoleChecks[0].Failure, term)
		}
	}
	return refusal{}
}

func (w *submission) usesNewRole(p document.Path, term string) bool {
	text := w.properties().Find(p).Text
	if slices.Contains(p, "Principal") || strings.Contains(text, `"Principal"`) {
		return w.st.timer(timerKey("principal", term)) != nil
	}
	if w.typ.onlyMentions(p, text) {
		return false
	}
	for _, principal := range facts.All().Principals {
		underKey := slices.ContainsFunc(p, func(key string) bool { return strings.Contains(key, principal.Key) })
		if principal.Key == "" || !underKey {
			continue
		}
		// A service knows its own new resources at once.
		if t := w.st.timer(timerKey("role", principal.Key, term)); t != nil && t.Note != w.typ.service() {
			return true
		}
	}
	return false
}
