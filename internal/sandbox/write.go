package sandbox

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

const systemTagMessage = "aws: prefixed tag key names are not allowed for external use"

// submission holds a new request, with what is needed to decide its outcome before it is stored.
type submission struct {
	*request
	call    *Call
	typ     *resourceType
	st      *state
	current *storedResource // what an update or a delete finds
	model   string          // the patched model, which the reply to an update shows
}

// write validates a create, update or delete, and stores it as a request that finishes later.
func (s *Server) write(c *Call) (out progress, err error) {
	op := schema.Operation(strings.ToLower(strings.TrimSuffix(c.Operation, "Resource")))
	t, err := s.lookUpFor(c.TypeName, op)
	if err != nil {
		return out, err
	}
	var desired *document.Node
	if op == schema.Create { // the slow part, so it is done before taking the lock
		desired, err = t.checkDesired(c.DesiredState)
		if err != nil {
			return out, err
		}
	}
	err = s.transact(c.Region, func(st *state) error {
		if earlier := st.requestByClientToken(c.ClientToken); earlier != nil {
			if earlier.Digest != c.digest(earlier.Token) {
				return exception("ClientTokenConflictException",
					"ClientToken %s is already associated with an existing operation with RequestToken %s",
					c.ClientToken, earlier.Token)
			}
			out.ProgressEvent = earlier.event(st.now)
			return nil
		}
		token := uuid.NewString()
		w := &submission{call: c, typ: t, st: st, request: &request{
			Token:       token,
			Operation:   strings.ToUpper(string(op)),
			Type:        t.Name,
			Status:      inProgress,
			Started:     st.now,
			Due:         st.now.Add(s.opts.Delay),
			ClientToken: c.ClientToken,
			Digest:      c.digest(token),
		}}
		if err := s.decideOutcome(w, desired); err != nil {
			return err
		}
		s.provisionStack(w)
		s.respell(w)
		s.pushBack(w)
		s.injectFaults(w)
		s.startTimers(w)
		st.addRequest(w.request)
		out.ProgressEvent = w.event(st.now)
		out.ProgressEvent.ResourceModel = w.model
		return nil
	})
	return out, err
}

// digest takes "the same write" to mean the same bytes, the strictest reading.
func (c *Call) digest(salt string) string {
	return digest(salt, c.Operation, c.TypeName, c.TypeVersionID, c.RoleARN,
		c.Identifier, c.DesiredState, c.PatchDocument)
}

// decideOutcome records in w how the request will end. An error refuses the call, so that no request is stored.
func (s *Server) decideOutcome(w *submission, desired *document.Node) (err error) {
	if w.call.Operation == OpCreate {
		return s.create(w, desired)
	}
	w.Identifier, err = w.typ.resolveIdentifier(w.st, w.call.Identifier)
	if err != nil {
		return err
	}
	if err := w.checkIdle(); err != nil {
		return err
	}
	w.current = w.st.resource(w.Type, w.Identifier)
	switch {
	case w.call.Operation == OpUpdate && w.current == nil:
		return resourceNotFound(w.Type, w.Identifier)
	case w.call.Operation == OpUpdate:
		return s.update(w)
	case w.current == nil:
		w.fail("NotFound", notFoundText(w.Type, w.Identifier))
	default:
		w.Effect = true
		w.ARN = w.typ.generator.ARN(w.current.Properties)
	}
	return nil
}

func (w *submission) checkIdle() error {
	if token := w.st.runningRequest(w.Type, w.Identifier); token != "" {
		return exception("ConcurrentOperationException",
			"Concurrent operation found for resource %s with RequestToken %s", w.Identifier, token)
	}
	return nil
}

func (w *submission) fail(code, message string) { w.ErrorCode, w.Message = code, message }

func (s *Server) create(w *submission, desired *document.Node) error {
	t := w.typ
	t.dropReadOnly(desired)
	_, named := t.IdentifierOf(desired)
	id, properties := w.st.generateValues(t, desired)
	if !isValidIdentifier(id) {
		w.Identifier = w.Token
		w.Unnamed = true
		w.fail("InvalidRequest", fmt.Sprintf("The identifier must be one line of 1 to %d characters", maxIdentifier))
		return nil
	}
	w.Identifier = id
	w.Unnamed = !named
	if err := w.checkIdle(); err != nil {
		return err
	}
	w.ARN = t.generator.ARN(properties)
	switch {
	case w.st.resource(t.Name, id) != nil:
		w.Unnamed = false
		w.fail("AlreadyExists", fmt.Sprintf("Resource of type '%s' with identifier '%s' already exists.", t.Name, id))
	case w.st.isARNTaken(w.ARN):
		w.fail("AlreadyExists", fmt.Sprintf("Resource '%s' already exists.", w.ARN))
	case t.systemTags(desired) != "":
		w.fail("InvalidRequest", systemTagMessage)
	default:
		w.Effect = true
		w.Result = t.toStore(id, properties, nil)
		s.leaveToSiblings(w)
	}
	return nil
}

// resolvedCall is the call as faults see it: with the primary identifier, whichever form it used.
func (w *submission) resolvedCall() *Call {
	c := *w.call
	c.Identifier = w.Identifier
	return &c
}

// injectFaults applies the faults that change a request's course.
func (s *Server) injectFaults(w *submission) {
	c := w.resolvedCall()
	if f := s.faults.fire(Slow, c); f != nil {
		w.Due = w.Started.Add(f.For)
	}
	if f := s.faults.fire(RetryAfter, c); f != nil {
		w.RetryAfter = f.For
	}
	if f := s.faults.fire(ReadLag, c); f != nil && w.Result != nil {
		w.Result.Lag = cmp.Or(f.Reads, 1)
	}
	switch f := s.faults.fire(Failed, c); {
	case f == nil:
	case w.rollsBackOn(f):
		w.rollBack(w.properties().Get("StackName").Scalar(), cmp.Or(f.Message, "The sandbox was told to fail this stack"))
	default:
		code := cmp.Or(f.Code, "GeneralServiceException")
		message := "The sandbox was told to fail this request with " + code
		w.Hook = f.Hook
		if f.Hook != "" {
			message = "The following hook(s) failed: [" + f.Hook + "]"
		}
		w.fail(code, cmp.Or(f.Message, message))
		w.Effect = w.Effect && f.Leave
	}
	if s.faults.fire(Pending, c) != nil {
		w.Status = pending
		w.Effect = false
	}
	if !w.Effect {
		w.Result = nil
		w.Siblings = nil
	}
}
