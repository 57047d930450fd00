// Package s3test serves S3 on loopback, for tests.
package s3test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
)

// Bucket is the one bucket that a Server starts with.
const Bucket = "team"

// Interceptor gets each request in place of the service, which it may call.
type Interceptor func(w http.ResponseWriter, r *http.Request, service http.Handler)

// Server is an S3 endpoint in memory. It takes only path-style addresses.
type Server struct {
	URL string

	tb          testing.TB
	backend     *s3mem.Backend
	interceptor atomic.Pointer[Interceptor]
}

// New starts a server that lasts as long as the test.
func New(tb testing.TB) *Server {
	s := &Server{tb: tb, backend: s3mem.New()}
	s.must(s.backend.CreateBucket(Bucket))
	service := gofakes3.New(s.backend, gofakes3.WithTimeSkewLimit(0)).Server() // a caller may be on a fake clock
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept := *s.interceptor.Load(); intercept != nil {
			intercept(w, r, service)
		} else {
			service.ServeHTTP(w, r)
		}
	}))
	tb.Cleanup(server.Close)
	s.Intercept(nil)
	// With an address in place of a name, the SDK would choose path-style by itself.
	s.URL = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return s
}

func (s *Server) must(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatal(err)
	}
}

// Intercept sets the interceptor, or with nil removes it.
func (s *Server) Intercept(intercept Interceptor) { s.interceptor.Store(&intercept) }

// Refuse answers with one of S3's errors.
func Refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	_, _ = io.WriteString(w, "<Error><Code>"+code+"</Code><Message>refused</Message></Error>")
}

// Keys lists the objects in Bucket.
func (s *Server) Keys() []string {
	list, err := s.backend.ListBucket(Bucket, nil, gofakes3.ListBucketPage{})
	s.must(err)
	var keys []string
	for _, item := range list.Contents {
		keys = append(keys, item.Key)
	}
	return keys
}

// Get returns an object of Bucket.
func (s *Server) Get(key string) string {
	s.tb.Helper()
	object, err := s.backend.GetObject(Bucket, key, nil)
	s.must(err)
	defer object.Contents.Close()
	data, err := io.ReadAll(object.Contents)
	s.must(err)
	return string(data)
}

// Put writes an object of Bucket, with no condition.
func (s *Server) Put(key, text string) {
	s.Delete(key) // or the old object's checksum would be kept
	_, err := s.backend.PutObject(Bucket, key, map[string]string{}, strings.NewReader(text), int64(len(text)), nil)
	s.must(err)
}

// Delete removes an object of Bucket.
func (s *Server) Delete(key string) {
	_, err := s.backend.DeleteObject(Bucket, key)
	s.must(err)
}
