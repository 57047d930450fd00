package sandbox

import (
	"fmt"
	"slices"

	"ccctl/internal/sandbox/facts"
	"ccctl/internal/sandbox/invent"
)

// checkUnused refuses the delete of a resource that another still holds.
func (s *Server) checkUnused(w *submission) refusal {
	if w.call.Operation != OpDelete {
		return refusal{}
	}
	known := w.typ.facts()
	for _, h := range w.typ.handles(w.properties()) {
		if holder := s.holderOf(w, h); holder != "" {
			return refuseInUse(known.InUse[0].Failure, w.Identifier, holder)
		}
	}
	for _, chain := range known.Indirect {
		if w.properties().Get(chain.When) == nil {
			continue
		}
		start := w.properties().Get(chain.From).Scalar()
		if holder := w.st.endOfChain(start, chain.Through); holder != "" {
			return refuseInUse(chain.Failure, start, holder)
		}
	}
	return refusal{}
}

// refuseInUse names the holder too, which AWS leaves the user to find.
func refuseInUse(f facts.Failure, about, holder string) refusal {
	r := refuse(f, about)
	r.message += fmt.Sprintf(" [sandbox: held by %s]", holder)
	return r
}

// holderOf describes a resource that holds the one being deleted by this handle, or is "".
// Two that hold each other do not count, since neither could ever be deleted.
func (s *Server) holderOf(w *submission, h handle) string {
	for other := range w.st.mentioning(h.text, anyType) {
		t, err := s.lookUp(other.Type)
		if err != nil || !t.holds(other.Properties, w.typ, h) {
			continue
		}
		mutual := slices.ContainsFunc(t.handles(other.Properties), func(back handle) bool {
			return w.typ.holds(w.properties(), t, back)
		})
		if !mutual { // which a resource that names itself is too
			return other.Type + " " + other.Identifier
		}
	}
	if t := w.st.timer(timerKey("lingering", h.text)); t != nil && !h.chosen {
		return t.Note
	}
	return ""
}

// endOfChain describes a resource of the last type that leads back to id through the others, or is "".
func (st *state) endOfChain(id string, types []string) string {
	for next := range st.mentioning(id, types[0]) {
		if len(types) == 1 {
			return next.Type + " " + next.Identifier
		}
		if end := st.endOfChain(next.Identifier, types[1:]); end != "" {
			return end
		}
	}
	return ""
}

// letReferencesLinger keeps in use, for a time, what an update or a delete lets go of.
func letReferencesLinger(w *submission) {
	for _, lingering := range w.typ.facts().Lingering {
		kept := termSet(w.Result.properties().Get(lingering.Property))
		for _, term := range termsIn(w.current.properties().Get(lingering.Property)) {
			if !kept[term] {
				w.st.startTimer(timerKey("lingering", term), timer{
					Until: w.Due.Add(lingering.Seconds.Duration()),
					Note:  "what is left of " + w.Type + " " + w.Identifier,
				})
			}
		}
	}
}

func checkParentIdle(w *submission) refusal {
	for _, parent := range w.typ.facts().BusyParents {
		if key, ok := parentTimer(w, parent); ok && w.st.timer(key) != nil {
			return refuse(parent.Failure, w.Identifier)
		}
	}
	return refusal{}
}

func occupyParent(w *submission) {
	for _, parent := range w.typ.facts().BusyParents {
		if key, ok := parentTimer(w, parent); ok {
			w.st.startTimer(key, timer{Until: w.Due})
		}
	}
}

func parentTimer(w *submission, parent facts.BusyParent) (key string, ok bool) {
	name := invent.NameInARN(w.properties().Get(parent.Property).Scalar())
	return timerKey("parent", w.typ.service(), name), name != ""
}
