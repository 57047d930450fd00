package sandbox

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"ccctl/internal/document"
)

// The statuses in which a stack of the sandbox comes to rest.
const (
	createComplete         = "CREATE_COMPLETE"
	updateComplete         = "UPDATE_COMPLETE"
	rollbackComplete       = "ROLLBACK_COMPLETE"
	updateRollbackComplete = "UPDATE_ROLLBACK_COMPLETE"
	deleteFailed           = "DELETE_FAILED"
)

const notStabilized = "NotStabilized"

// provisionStack does to a write of a stack what CloudFormation and its handler
// would. The resources in the template are checked and given values, but not stored.
func (s *Server) provisionStack(w *submission) {
	if w.Type != stackType || !w.Effect {
		return
	}
	if w.call.Operation == OpDelete {
		s.deleteStack(w)
		return
	}
	stack := w.Result.Properties
	refused := cmp.Or(w.checkStack(), w.readTemplate(), checkTemplate(stack))
	if refused.code != "" {
		w.fail(refused.code, refused.message)
		w.Effect = false
		return
	}
	fillParameters(stack)
	if name, reason := s.failingResource(w, stack); reason != "" {
		w.rollBack(name, reason)
		return
	}
	s.setOutputs(w, stack)
	w.settleStack(map[string]string{OpCreate: createComplete, OpUpdate: updateComplete}[w.call.Operation])
}

func invalidStack(format string, args ...any) refusal {
	return refusal{"InvalidRequest", fmt.Sprintf(format, args...)}
}

// checkStack judges the stack's name and its status.
func (w *submission) checkStack() refusal {
	if w.current.properties().Get("StackStatus").Scalar() == rollbackComplete {
		return invalidStack("Stack:%s is in ROLLBACK_COMPLETE state and can not be updated.", w.Identifier)
	}
	const pattern = `[a-zA-Z][-a-zA-Z0-9]{0,127}`
	name := w.Result.Properties.Get("StackName").Scalar()
	if !regexp.MustCompile("^" + pattern + "$").MatchString(name) {
		return invalidStack("Value '%s' at 'stackName' failed to satisfy constraint: %s", name, pattern)
	}
	if w.call.Operation == OpCreate {
		return checkNameFree(w)
	}
	return refusal{}
}

// failingResource finds a resource of the template that lacks a required
// property, or whose type a fault chooses. The reason is "" if there is none.
func (s *Server) failingResource(w *submission, stack *document.Node) (name, reason string) {
	for _, r := range stack.Get("TemplateBody").Get("Resources").Members() {
		call := w.resolvedCall()
		call.TypeName = r.Value.Get("Type").Scalar()
		if f := s.faults.fireWithin(stackType, call); f != nil {
			return r.Key, cmp.Or(f.Message, "The sandbox was told to fail this resource")
		}
		t, err := s.lookUp(call.TypeName)
		if err != nil || r.Value.Get("Condition") != nil || w.call.Operation == OpDelete {
			continue
		}
		for _, required := range t.Root().Required {
			if r.Value.Get("Properties").Get(required) == nil {
				return r.Key, "Property " + required + " cannot be empty."
			}
		}
	}
	return "", ""
}

func (s *Server) deleteStack(w *submission) {
	stack := w.current.Properties
	if stack.Get("EnableTerminationProtection").Scalar() == "true" {
		w.fail("InvalidRequest", fmt.Sprintf("Stack [%s] cannot be deleted while TerminationProtection is enabled",
			stack.Get("StackName").Scalar()))
		w.Effect = false
		return
	}
	if stack.Get("StackStatus").Scalar() == rollbackComplete {
		return // it has no resources
	}
	if name, reason := s.failingResource(w, stack); reason != "" {
		w.rollBack(name, reason)
	}
}

// rollsBackOn reports whether a Failed fault stands for a failure inside a stack, and not for one of the handler's own.
func (w *submission) rollsBackOn(f *Fault) bool {
	return w.Type == stackType && w.Effect && !f.Leave && f.Hook == "" && cmp.Or(f.Code, notStabilized) == notStabilized
}

// rollBack fails the request as the handler does, with the reason only in the stack's events.
func (w *submission) rollBack(resource, reason string) {
	typeName := w.properties().Find(document.Path{"TemplateBody", "Resources", resource, "Type"}).Scalar()
	failure := stackEvent{
		LogicalID: resource, Type: cmp.Or(typeName, stackType), Status: w.Operation + "_FAILED", Reason: reason,
	}
	status := map[string]string{OpCreate: rollbackComplete, OpUpdate: updateRollbackComplete, OpDelete: deleteFailed}
	if w.current == nil {
		w.Result.Properties.Delete("Outputs")
		w.Result.Events = nil
	} else {
		w.Result = &storedResource{Properties: w.current.Properties.Clone()}
	}
	w.settleStack(status[w.call.Operation], failure)
	const message = "Resource of type '%s' with identifier '%s' did not stabilize."
	w.fail(notStabilized, fmt.Sprintf(message, w.Type, w.Identifier))
}

// settleStack gives the stack its last status, and the events that led there.
func (w *submission) settleStack(status string, between ...stackEvent) {
	stack := w.Result.Properties
	stack.Set("StackStatus", document.NewString(status))
	for _, key := range []string{"ParentId", "RootId", "ChangeSetId", "LastUpdateTime"} {
		stack.Delete(key)
	}
	if w.current != nil {
		stack.Set("LastUpdateTime", document.NewString(w.Started.Format(time.RFC3339)))
		w.Result.Events = w.current.Events
	}
	first := stackEvent{LogicalID: stack.Get("StackName").Scalar(), PhysicalID: w.Identifier, Type: stackType}
	last := first
	first.Status, first.Reason = w.Operation+"_IN_PROGRESS", "User Initiated"
	last.Status = status
	w.Result.addEvents(w.Started, slices.Concat([]stackEvent{first}, between, []stackEvent{last}))
}
