package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"ccctl/internal/guard"
)

// maxBody is well above the largest document with every character escaped.
const maxBody = 4 << 20

// errLostReply ends a call whose reply a fault has dropped.
var errLostReply = fmt.Errorf("the sandbox dropped the reply: %w", io.ErrUnexpectedEOF)

// reply holds an HTTP response, to be written by ServeHTTP or returned by Transport.
type reply struct {
	status int
	header http.Header
	body   []byte
}

// ServeHTTP answers one call of Cloud Control, or of another service that the sandbox stands in for.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	out, err := s.handle(r)
	if err != nil {
		panic(http.ErrAbortHandler) // net/http's way to close the connection with no answer
	}
	for name, values := range out.header {
		w.Header()[name] = values
	}
	w.WriteHeader(out.status)
	_, _ = w.Write(out.body) // the caller may have gone
}

// Transport reaches the sandbox with no socket, whatever host a request names.
func (s *Server) Transport() http.RoundTripper { return transport{s} }

type transport struct{ server *Server }

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	var out reply
	done := make(chan error, 1)
	// The caller can give up even while another process holds the state's lock.
	go func() {
		var err error
		out, err = t.server.handle(r)
		done <- err
	}()
	select {
	case <-r.Context().Done():
		return nil, r.Context().Err()
	case err := <-done:
		if err != nil {
			return nil, err
		}
	}
	return &http.Response{
		Status:     fmt.Sprint(out.status, " ", http.StatusText(out.status)),
		StatusCode: out.status,
		Proto:      "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header:        out.header,
		Body:          io.NopCloser(bytes.NewReader(out.body)),
		ContentLength: int64(len(out.body)),
		Request:       r,
	}, nil
}

// handle returns an error only when the caller is to get no reply at all.
func (s *Server) handle(r *http.Request) (out reply, err error) {
	if isUpload(r) {
		return s.acceptUpload(r)
	}
	c, err := s.readCall(r)
	if err == nil {
		err = guard.Run(func() (err error) {
			out, err = s.serve(r.Context(), c)
			return err
		})
		if _, panicked := errors.AsType[*guard.Panic](err); !panicked {
			return out, err
		}
	}
	return encode(c, nil, err), nil
}

func (s *Server) serve(ctx context.Context, c *Call) (reply, error) {
	if s.opts.OnCall != nil {
		s.opts.OnCall(*c)
	}
	admitted := s.admit(c)
	if err := sleep(ctx, s.opts.Latency); err != nil {
		return reply{}, err
	}
	if !admitted {
		return encode(c, nil, injectedError(c, &Fault{Code: "Throttling"})), nil
	}
	if f := s.faults.fire(Exception, c); f != nil {
		return encode(c, nil, injectedError(c, f)), nil
	}
	if s.faults.fire(Hang, c) != nil {
		<-ctx.Done()
		return reply{}, ctx.Err()
	}
	result, err := s.dispatch(c)
	if s.faults.fire(LostReply, c) != nil {
		return reply{}, errLostReply
	}
	return encode(c, result, err), nil
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Server) dispatch(c *Call) (any, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	switch c.Operation {
	case OpCreate, OpUpdate, OpDelete:
		return s.write(c)
	case OpGet:
		return s.get(c)
	case OpList:
		return s.list(c)
	case OpStatus:
		return s.status(c)
	case OpCancel:
		return s.cancel(c)
	case OpRequests:
		return s.listRequests(c)
	case OpDescribeType:
		return s.describeType(c)
	case OpIdentity:
		return callerIdentity(c), nil
	case OpRegions:
		return s.describeRegions(c), nil
	}
	return s.answerLookup(c)
}

func encode(c *Call, result any, err error) reply {
	out := reply{status: http.StatusOK, header: http.Header{}}
	var e *apiError
	if err != nil {
		if !errors.As(err, &e) {
			e = internalError(err)
		}
		out.status = e.status
	}
	id := uuid.NewString()
	if c.query {
		out.header.Set("Content-Type", "text/xml")
		out.body = queryBody(c, id, result, e)
	} else {
		if e != nil {
			result = map[string]string{"__type": e.qualifiedCode(), "Message": e.message}
		}
		out.header.Set("Content-Type", "application/x-amz-json-1.0")
		out.body, _ = json.Marshal(result) // plain structs cannot fail
	}
	out.header.Set("Content-Length", strconv.Itoa(len(out.body)))
	out.header.Set("X-Amzn-Requestid", id)
	return out
}

// readCall returns a Call even with an error, so that the error can be encoded.
func (s *Server) readCall(r *http.Request) (*Call, error) {
	target := r.Header.Get("X-Amz-Target")
	c := &Call{Region: signedRegion(r), query: target == ""}
	var body []byte
	if r.Body != nil {
		defer r.Body.Close()
		var err error
		body, err = io.ReadAll(io.LimitReader(r.Body, maxBody+1))
		if err != nil {
			return c, exception("SerializationException", "The request body could not be read")
		}
	}
	switch {
	case len(body) > maxBody:
		return c, &apiError{
			"RequestEntityTooLargeException", "The request body is too large", http.StatusRequestEntityTooLarge,
		}
	case !s.hasRegion(c.Region):
		return c, exception("InvalidSignatureException",
			"Credential should be scoped to a valid region, not %q.", c.Region)
	case c.query:
		return c, c.readQuery(r.URL.RawQuery + "&" + string(body))
	}
	service, operation, _ := strings.Cut(target, ".")
	if l, ok := lookups()[operation]; ok && l.service == service && !l.usesQuery() {
		c.Operation = operation
		c.lookup = l
		c.body = body
		return c, nil
	}
	if service != "CloudApiService" || !isCloudControl(operation) {
		return c, exception("UnknownOperationException", "The sandbox does not serve %s", target)
	}
	c.Operation = operation
	return c, c.readJSON(body)
}

// signedRegion reads Credential=key/date/region/service/aws4_request. The signature is not checked.
func signedRegion(r *http.Request) string {
	_, credential, _ := strings.Cut(r.Header.Get("Authorization"), "Credential=")
	scope, _, signed := strings.Cut(credential, "/aws4_request")
	if parts := strings.Split(scope, "/"); signed && len(parts) >= 4 {
		if region := parts[len(parts)-2]; region != "aws-global" {
			return region
		}
	}
	return DefaultRegion
}

func partition(region string) string {
	switch {
	case strings.HasPrefix(region, "cn-"):
		return "aws-cn"
	case strings.HasPrefix(region, "us-gov-"):
		return "aws-us-gov"
	}
	return "aws"
}
