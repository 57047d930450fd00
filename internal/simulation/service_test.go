package simulation

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"ccctl/internal/document"
	"ccctl/internal/sandbox"
	"ccctl/internal/simulation/model"
)

// writeTime is how long a write runs, unless a fault slows it.
const writeTime = 250 * time.Millisecond

// service is the realistic sandbox, with a clock that can be put forward, and the simulation's own way in.
type service struct {
	server *sandbox.Server
	// ahead is how far the service's clock is ahead of ccctl's.
	ahead time.Duration
	// creates has the creates that ccctl has made, by their client token.
	creates map[string]*create
	// requests numbers the request tokens, which are random.
	requests map[string]int
}

// create is a request that the service has accepted.
type create struct {
	requestToken string
	ended        bool
	// made is the identifier of what it made, once it has ended.
	made string
}

type progress struct {
	ProgressEvent struct{ RequestToken, Identifier, OperationStatus, ErrorCode string }
}

func newService() *service {
	s := &service{creates: map[string]*create{}, requests: map[string]int{}}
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
	token := reply.ProgressEvent.RequestToken
	if s.requests[token] == 0 {
		s.requests[token] = len(s.requests) + 1
		if c.Operation == sandbox.OpCreate {
			s.creates[c.ClientToken] = &create{requestToken: token}
		}
	}
	return response, nil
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
	_, answer, err := s.send(request, must(json.Marshal(input)))
	check(err)
	check(json.Unmarshal(answer, &reply))
	return reply
}

// madeBy is model.World's MadeBy.
func (s *service) madeBy(clientToken string) string {
	c := s.creates[clientToken]
	if c == nil {
		return ""
	}
	if !c.ended {
		event := s.ask(sandbox.OpStatus, map[string]string{"RequestToken": c.requestToken}).ProgressEvent
		c.ended = event.OperationStatus != "IN_PROGRESS"
		if c.ended && event.ErrorCode != "AlreadyExists" {
			c.made = event.Identifier
		}
	}
	return c.made
}

// pass lets time go by, in which every running request ends.
func (s *service) pass(d time.Duration) {
	s.ahead += slowWriteTime
	for token := range s.creates {
		s.madeBy(token) // before the service forgets
	}
	s.ahead += d
}

func (s *service) account() model.Account {
	account := model.Account{}
	for _, kind := range model.Kinds {
		for _, r := range must(s.server.Resources(sandbox.DefaultRegion, kind.Type)) {
			properties := model.Properties{}
			for _, field := range r.Properties.Members() {
				properties[field.Key] = json.RawMessage(field.Value.JSON())
			}
			account[model.Key{Type: r.Type, Identifier: r.Identifier}] = properties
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
	s.ask(sandbox.OpDelete, map[string]string{"TypeName": key.Type, "Identifier": key.Identifier})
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
