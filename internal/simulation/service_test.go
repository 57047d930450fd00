package simulation

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"ccctl/internal/document"
	"ccctl/internal/sandbox"
	"ccctl/internal/simulation/model"
)

// writeTime is how long a write runs, unless a fault slows it.
const writeTime = 90 * time.Millisecond

// service is the realistic sandbox, with a clock that can be put forward, and the simulation's own way in.
type service struct {
	server *sandbox.Server
	// ahead is how far the service's clock is ahead of ccctl's.
	ahead time.Duration
	// requests are those that ccctl has made, in their order.
	requests []*request
}

// request is a write that the service has accepted.
type request struct {
	model.Write
	token string
	// leaves means that a fault makes it fail, and take effect all the same.
	leaves bool

	ended, tookEffect bool
}

type progress struct {
	ProgressEvent struct{ RequestToken, Identifier, OperationStatus, ErrorCode string }
}

func newService() *service {
	s := &service{}
	s.server = sandbox.New(sandbox.Options{Schemas: schemas().Load, Delay: writeTime, Now: s.now})
	s.setFaults()
	return s
}

func (s *service) now() time.Time { return time.Now().Add(s.ahead) }

func (s *service) setFaults(faults ...sandbox.Fault) {
	s.server.SetFaults(append(faults, sandbox.Fault{Kind: sandbox.Realistic})...)
}

// serve answers one of ccctl's calls, with the faults that are meant for it alone.
func (s *service) serve(c *call, faults ...sandbox.Fault) (*http.Response, error) {
	if len(faults) > 0 {
		s.setFaults(faults...)
		defer s.setFaults()
	}
	response, body, err := s.send(c.request, c.body)
	if err != nil {
		return nil, err
	}
	response.Header.Set("Date", s.now().UTC().Format(http.TimeFormat))
	var reply progress
	if !c.isWrite() || json.Unmarshal(body, &reply) != nil || reply.ProgressEvent.RequestToken == "" {
		return response, nil
	}
	if token := reply.ProgressEvent.RequestToken; s.numberOf(token) == 0 {
		r := &request{Write: c.Write, token: token, leaves: len(faults) > 0 && faults[0].Leave}
		s.requests = append(s.requests, r)
	}
	return response, nil
}

// numberOf stands for a request token, which is random. It is 0 for an unknown one.
func (s *service) numberOf(token string) int {
	return 1 + slices.IndexFunc(s.requests, func(r *request) bool { return r.token == token })
}

func (s *service) send(request *http.Request, body []byte) (*http.Response, []byte, error) {
	request.Body = io.NopCloser(bytes.NewReader(body))
	response, err := s.server.Transport().RoundTrip(request)
	if err != nil {
		return nil, nil, err
	}
	answer := must(io.ReadAll(response.Body))
	response.Body = io.NopCloser(bytes.NewReader(answer))
	return response, answer, nil
}

// ask makes a call that is not ccctl's.
func (s *service) ask(operation string, input map[string]string) (reply progress) {
	request := must(http.NewRequest(http.MethodPost, "http://sandbox.invalid", nil))
	request.Header.Set("X-Amz-Target", "CloudApiService."+operation)
	response, answer, err := s.send(request, must(json.Marshal(input)))
	check(err)
	check(response.Body.Close())
	check(json.Unmarshal(answer, &reply))
	return reply
}

// catchUp finds out how requests have ended.
func (s *service) catchUp() {
	for _, r := range s.requests {
		if r.ended {
			continue
		}
		event := s.ask(sandbox.OpStatus, map[string]string{"RequestToken": r.token}).ProgressEvent
		r.ended = event.OperationStatus != "IN_PROGRESS"
		r.tookEffect = r.ended && (event.OperationStatus == "SUCCESS" || r.leaves)
		if r.ended && event.ErrorCode != "AlreadyExists" {
			r.Identifier = event.Identifier
		}
	}
}

// madeBy is model.World's MadeBy.
func (s *service) madeBy(clientToken string) string {
	for _, r := range s.requests {
		if r.ClientToken == clientToken {
			return r.Identifier
		}
	}
	return ""
}

// halfMade is model.World's HalfMade.
func (s *service) halfMade(key model.Key) bool {
	for _, r := range slices.Backward(s.requests) {
		if r.tookEffect && r.Operation == sandbox.OpCreate && r.isAbout(key) {
			return r.leaves
		}
	}
	return false
}

func (r *request) isAbout(key model.Key) bool {
	return r.TypeName == key.Type && r.Identifier == key.Identifier
}

// lastSent is model.World's LastSent.
func (s *service) lastSent(key model.Key, property string) string {
	for _, r := range slices.Backward(s.requests) {
		body := r.DesiredState + r.PatchDocument
		if r.tookEffect && r.isAbout(key) && strings.Contains(body, property) {
			return body
		}
	}
	return ""
}

// pass lets time go by, in which every running request ends.
func (s *service) pass(d time.Duration) {
	s.ahead += slowWriteTime
	s.catchUp() // before the service forgets
	s.ahead += d
}

func (s *service) account() model.Account {
	account := model.Account{}
	for _, kind := range model.Kinds {
		for _, r := range must(s.server.Resources(sandbox.DefaultRegion, wireType(kind.Type))) {
			read := propertiesOf
			if kind.InStack {
				read = heldIn
			}
			account[model.Key{Type: kind.Type, Identifier: r.Identifier}] = read(r.Properties)
		}
	}
	return account
}

// put stores a resource as someone else might. One with no identifier is new.
func (s *service) put(key model.Key, properties model.Properties) {
	node := must(document.ParseJSON(string(must(json.Marshal(properties)))))
	r := sandbox.Resource{Type: key.Type, Identifier: key.Identifier, Properties: node}
	check(s.server.Seed(sandbox.DefaultRegion, r))
}

func (s *service) remove(key model.Key) {
	s.ask(sandbox.OpDelete, map[string]string{"TypeName": wireType(key.Type), "Identifier": key.Identifier})
	s.pass(0)
}

// check and must are for errors of the simulation's own.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
