package template

import (
	"slices"

	"ccctl/internal/diag"
)

// metadata makes a resource depend on those that its Metadata refers to, which is the usual way to wait for an
// optional one. Nothing of Metadata is sent, so no attribute is read for it, and a fault in it is only a warning.
func (e *evaluator) metadata(r *Resource) {
	n := r.body.Get("Metadata")
	if n == nil {
		return
	}
	inner := newEvaluator(e.Bound, nil)
	inner.allBranches = e.allBranches
	inner.account = e.account
	if e.allBranches { // else a condition's fault would be lost, if Metadata were the first to use it
		inner.conditionCache = e.conditionCache
	}
	inner.value(n)
	for _, ref := range inner.references {
		if ref.name != r.Name {
			e.addReference(ref.name, ref.at)
		}
	}
	if e.allBranches {
		faults := slices.DeleteFunc(inner.problems, func(f diag.Finding) bool { return f.Severity != diag.Error })
		e.problems = append(e.problems, faults.AsWarnings()...)
	}
}
