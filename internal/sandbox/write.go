package sandbox

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"ccctl/internal/document"
	"ccctl/internal/sandbox/invent"
	"ccctl/internal/schema"
)

const systemTagMessage = "aws: prefixed tag key names are not allowed for external use"

// submission is a write on its way to being accepted.
type submission struct {
	*request
	call  *Call
	typ   *resourceType
	st    *state
	model string // what an update hands to the handler
}

// write checks a create, update or delete at once and leaves the rest to the clock.
func (s *Server) write(c *Call) (out progress, err error) {
	op := schema.Operation(strings.ToLower(strings.TrimSuffix(c.Operation, "Resource")))
	t, err := s.handler(c.TypeName, op)
	if err != nil {
		return out, err
	}
	var desired *document.Node
	if op == schema.Create { // the slow part, so it is done before taking the lock
		if desired, err = t.checkDesired(c.DesiredState); err != nil {
			return out, err
		}
	}
	err = s.transact(c.Region, func(st *state) error {
		if earlier := st.requestOf(c.ClientToken); earlier != nil {
			if earlier.Digest != c.digest(earlier.Token) {
				return exception("ClientTokenConflictException",
					"ClientToken %s is already associated with an existing operation with RequestToken %s", c.ClientToken, earlier.Token)
			}
			out.ProgressEvent = earlier.event(st.now)
			return nil
		}
		token := uuid.NewString()
		w := &submission{call: c, typ: t, st: st, request: &request{
			Token: token, Operation: strings.ToUpper(string(op)), Type: t.Name, Status: inProgress,
			Started: st.now, Due: st.now.Add(s.opts.Delay), ClientToken: c.ClientToken, Digest: c.digest(token),
		}}
		if err := s.decide(w, desired); err != nil {
			return err
		}
		s.injectFaults(w)
		st.accept(w.request)
		out.ProgressEvent = w.event(st.now)
		out.ProgressEvent.ResourceModel = w.model
		return nil
	})
	return out, err
}

// digest takes "the same write" to mean the same bytes, the strictest reading.
func (c *Call) digest(salt string) string {
	return digest(salt, c.Operation, c.TypeName, c.TypeVersionID, c.RoleARN, c.Identifier, c.DesiredState, c.PatchDocument)
}

// decide works out how the request will end.
func (s *Server) decide(w *submission, desired *document.Node) (err error) {
	if w.call.Operation == OpCreate {
		return s.create(w, desired)
	}
	if w.Identifier, err = w.typ.resolve(w.st, w.call.Identifier); err != nil {
		return err
	}
	if err := w.checkIdle(); err != nil {
		return err
	}
	current := w.st.resource(w.Type, w.Identifier)
	switch {
	case w.call.Operation == OpUpdate && current == nil:
		return resourceNotFound(w.Type, w.Identifier)
	case w.call.Operation == OpUpdate:
		return s.update(w, current)
	case current == nil:
		w.fail("NotFound", notFoundText(w.Type, w.Identifier))
	default:
		w.Effect = true
	}
	return nil
}

func (w *submission) checkIdle() error {
	if token := w.st.busyWith(w.Type, w.Identifier); token != "" {
		return exception("ConcurrentOperationException", "Concurrent operation found for resource %s with RequestToken %s", w.Identifier, token)
	}
	return nil
}

func (w *submission) fail(code, message string) { w.ErrorCode, w.Message = code, message }

func (s *Server) create(w *submission, desired *document.Node) error {
	t := w.typ
	t.dropReadOnly(desired)
	_, named := t.IdentifierOf(desired)
	id, properties := w.st.complete(t, desired)
	if !usableIdentifier(id) {
		w.Unnamed, w.Identifier = true, w.Token
		w.fail("InvalidRequest", fmt.Sprintf("The identifier must be one line of 1 to %d characters", maxIdentifier))
		return nil
	}
	w.Identifier, w.Unnamed = id, !named
	if err := w.checkIdle(); err != nil {
		return err
	}
	switch {
	case w.st.resource(t.Name, id) != nil:
		w.Unnamed = false
		w.fail("AlreadyExists", fmt.Sprintf("Resource of type '%s' with identifier '%s' already exists.", t.Name, id))
	case t.systemTags(desired) != "":
		w.fail("InvalidRequest", systemTagMessage)
	default:
		w.Effect, w.Result = true, t.toStore(id, properties)
	}
	return nil
}

// complete returns a copy of desired with the values that the service would
// choose, and its identifier, which is a free one if the sandbox can make it so.
func (st *state) complete(t *resourceType, desired *document.Node) (id string, properties *document.Node) {
	const tries = 8
	for try := range tries {
		previous, setting := id, st.setting()
		properties, setting.Again = desired.Clone(), try > 0
		id = t.inventor.Complete(properties, setting)
		if id == previous || st.tx.Get(resourcesOf+t.Name, id) == nil && st.busyWith(t.Name, id) == "" {
			break
		}
	}
	return id, properties
}

// setting seeds invention from a counter, so that the same writes in the same
// order get the same identifiers.
func (st *state) setting() invent.Setting {
	return invent.Setting{
		Partition: partition(st.region), Region: st.region, Account: DefaultAccount, Now: st.now, Serial: st.next("inventions"),
	}
}

// injectFaults applies the faults that change a request's course. They see the
// primary identifier, whichever form the call used.
func (s *Server) injectFaults(w *submission) {
	c := *w.call
	c.Identifier = w.Identifier
	if f := s.faults.fire(Slow, &c); f != nil {
		w.Due = w.Started.Add(f.For)
	}
	if f := s.faults.fire(RetryAfter, &c); f != nil {
		w.RetryAfter = f.For
	}
	if f := s.faults.fire(ReadLag, &c); f != nil && w.Result != nil {
		w.Result.Lag = cmp.Or(f.Reads, 1)
	}
	if f := s.faults.fire(Failed, &c); f != nil {
		code := cmp.Or(f.Code, "GeneralServiceException")
		message := "The sandbox was told to fail this request with " + code
		if w.Hook = f.Hook; f.Hook != "" {
			message = "The following hook(s) failed: [" + f.Hook + "]"
		}
		w.fail(code, cmp.Or(f.Message, message))
		w.Effect = w.Effect && f.Leave
	}
	if s.faults.fire(Pending, &c) != nil {
		w.Status, w.Effect = pending, false
	}
	if !w.Effect {
		w.Result = nil
	}
}
