package cloud_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/testenv"
)

const bucket = "AWS::S3::Bucket"

func TestMain(m *testing.M) { testenv.RunOffline(m) }

// reply is one scripted answer. A status of zero is 200.
type reply struct {
	status int
	body   string
}

func exception(code, message string) reply {
	body, _ := json.Marshal(map[string]string{"__type": "com.amazon.coral.service#" + code, "Message": message})
	return reply{http.StatusBadRequest, string(body)}
}

// stub answers each operation from a script, whose last reply repeats. It is
// for answers that the sandbox would not give.
type stub struct {
	mu      sync.Mutex
	replies map[string][]reply
	bodies  map[string][]string
}

func script(replies map[string][]reply) *stub {
	return &stub{replies: replies, bodies: map[string][]string{}}
}

// operationOf reads a request, and returns its operation and body.
func operationOf(r *http.Request) (operation, body string) {
	data, _ := io.ReadAll(r.Body)
	if _, name, ok := strings.Cut(r.Header.Get("X-Amz-Target"), "."); ok {
		return name, string(data)
	}
	form, _ := url.ParseQuery(string(data))
	return form.Get("Action"), string(data)
}

func (s *stub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	operation, body := operationOf(r)
	s.mu.Lock()
	defer s.mu.Unlock()
	answer := reply{http.StatusNotFound, "no such page"}
	if all := s.replies[operation]; len(all) > 0 {
		answer = all[min(len(s.bodies[operation]), len(all)-1)]
	}
	s.bodies[operation] = append(s.bodies[operation], body)
	w.WriteHeader(max(answer.status, http.StatusOK))
	_, _ = io.WriteString(w, answer.body)
}

func (s *stub) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w.Result(), nil
}

func (s *stub) calls(operation string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.bodies[operation])
}

func connect(tb testing.TB, opts cloud.Options) *cloud.Client {
	tb.Helper()
	c, err := cloud.Connect(tb.Context(), opts)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func (s *stub) client(tb testing.TB) *cloud.Client {
	return connect(tb, cloud.Options{Transport: s, Region: "us-east-1"})
}

// wantError checks an error's kind, and that its text or hint holds each fragment.
func wantError(tb testing.TB, err error, kind fail.Kind, fragments ...string) {
	tb.Helper()
	_ = errorOf(tb, err, kind, fragments...)
}

// errorOf is wantError for a test that goes on to look inside.
func errorOf(tb testing.TB, err error, kind fail.Kind, fragments ...string) *cloud.Error {
	tb.Helper()
	e, ok := errors.AsType[*cloud.Error](err)
	if !ok || e.Kind != kind {
		tb.Fatalf("got %v of kind %d, want kind %d", err, cloud.KindOf(err), kind)
	}
	for _, fragment := range fragments {
		if text := e.Error() + "\n" + e.Hint; !strings.Contains(text, fragment) {
			tb.Errorf("%q lacks %q", text, fragment)
		}
	}
	return e
}

// listAll returns the identifiers of a listing, and the error that ended it.
func listAll(tb testing.TB, c *cloud.Client, typeName string) (string, error) {
	var ids []string
	for page, err := range c.List(tb.Context(), typeName, "") {
		if err != nil {
			return strings.Join(ids, " "), err
		}
		for _, r := range page {
			ids = append(ids, r.Identifier)
		}
	}
	return strings.Join(ids, " "), nil
}
