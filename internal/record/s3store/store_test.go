package s3store_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/record/s3store"
	"ccctl/internal/record/s3store/s3test"
	"ccctl/internal/resource"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunOffline(m) }

const (
	key     = "web/prod 100%+é.json"
	lockKey = key + ".lock"
	url     = "s3://" + s3test.Bucket + "/" + key
)

// team is a bucket, and an endpoint that says who is calling.
type team struct {
	*s3test.Server
	t        *testing.T
	options  cloud.Options
	warnings []string
}

func newTeam(t *testing.T) *team {
	identity := httptest.NewServer(sandbox.New(sandbox.Options{}))
	t.Cleanup(identity.Close)
	server := s3test.New(t)
	t.Setenv("AWS_ENDPOINT_URL_S3", server.URL)
	t.Setenv("AWS_MAX_ATTEMPTS", "2")
	return &team{Server: server, t: t, options: cloud.Options{Endpoint: identity.URL}}
}

func (tm *team) must(err error) {
	tm.t.Helper()
	if err != nil {
		tm.t.Fatal(err)
	}
}

func (tm *team) storeAt(url string) *s3store.Store {
	store, err := s3store.New(tm.t.Context(), url, func() (*resource.Client, error) {
		client, err := cloud.Connect(tm.t.Context(), tm.options)
		warn := func(e event.Event) { tm.warnings = append(tm.warnings, fmt.Sprint(e)) }
		return &resource.Client{Cloud: client, Events: warn}, err
	})
	tm.must(err)
	return store
}

func (tm *team) open() *record.Record {
	tm.t.Helper()
	r, err := record.Open(tm.storeAt(url))
	tm.must(err)
	tm.must(r.Bind(record.Place{Name: "web", Region: "us-east-1"}))
	return r
}

func add(r *record.Record, name string) error {
	r.Put(name, record.Entry{Type: "AWS::S3::Bucket", Identifier: name})
	return r.Save()
}

func (tm *team) wantNames(want string) {
	tm.t.Helper()
	r, err := record.ReadAt(url, func(url string) (record.Store, error) { return tm.storeAt(url), nil })
	tm.must(err)
	if got := strings.Join(r.Names(), " "); got != want {
		tm.t.Fatalf("the record has %q, want %q", got, want)
	}
}

func (tm *team) wantKeys(want ...string) {
	tm.t.Helper()
	if got := tm.Keys(); !slices.Equal(got, want) {
		tm.t.Fatalf("the bucket has %q, want %q", got, want)
	}
}

func (tm *team) wantError(err error, kind fail.Kind, text string) {
	tm.t.Helper()
	if fail.KindOf(err) != kind || !strings.Contains(err.Error()+"\n"+fail.HintOf(err), text) {
		tm.t.Fatalf("got %v of kind %d, want %q of kind %d", err, fail.KindOf(err), text, kind)
	}
}

func TestEveryWriteIsConditionalAndASecondRunIsLockedOut(t *testing.T) {
	tm := newTeam(t)
	tm.Intercept(func(w http.ResponseWriter, r *http.Request, service http.Handler) {
		if r.Method != http.MethodGet && r.Header.Get("If-Match")+r.Header.Get("If-None-Match") == "" {
			t.Errorf("%s %s has no condition", r.Method, r.URL)
		}
		service.ServeHTTP(w, r)
	})
	first := tm.open()
	tm.must(add(first, "A"))
	tm.must(add(first, "B"))
	_, err := record.Open(tm.storeAt(url))
	tm.wantError(err, fail.Invalid, ":user/sandbox) since 20")
	tm.wantError(err, fail.Invalid, "ccctl unlock --state '"+url+"'")
	tm.wantNames("A B")
	first.Close()
	tm.wantKeys(key)
}

func TestARunThatLostItsLockCannotOverwrite(t *testing.T) {
	tm := newTeam(t)
	first := tm.open()
	tm.must(add(first, "A"))
	admin := tm.storeAt(url)
	lock, err := admin.FindLock()
	tm.must(err)
	tm.must(admin.Break(lock))

	second := tm.open()
	tm.wantError(add(first, "Late"), fail.Failed, "lost its lock to")
	first.Close()
	tm.wantError(admin.Break(lock), fail.Invalid, "has since been taken")
	tm.must(add(second, "B"))
	tm.wantNames("A B")
}

func TestARecordThatWasChangedByHandIsNotOverwritten(t *testing.T) {
	for _, before := range [][]string{nil, {"A"}} {
		tm := newTeam(t)
		r := tm.open()
		for _, name := range before {
			tm.must(add(r, name))
		}
		tm.Put(key, "by hand")
		tm.wantError(add(r, "B"), fail.Failed, "changed by someone else")
		r.Close()
		tm.wantKeys(key)
		if tm.Get(key) != "by hand" {
			t.Error("it was overwritten")
		}
	}
}

func TestAFailedReadIsNeverAMissingRecord(t *testing.T) {
	tm := newTeam(t)
	for _, c := range []struct {
		status int
		code   string
		kind   fail.Kind
		text   string
	}{
		{403, "AccessDenied", fail.Denied, "s3:ListBucket"},
		{403, "InvalidAccessKeyId", fail.Denied, "InvalidAccessKeyId"},
		{404, "NoSuchBucket", fail.Failed, "bucket's name"},
		{404, "", fail.Failed, "cannot read the record"},
		{500, "InternalError", fail.Failed, "InternalError"},
		{200, "", fail.Failed, "no ETag"},
	} {
		tm.Intercept(func(w http.ResponseWriter, r *http.Request, service http.Handler) {
			if strings.HasSuffix(r.URL.Path, key) {
				s3test.Refuse(w, c.status, c.code)
			} else {
				service.ServeHTTP(w, r)
			}
		})
		_, err := record.Open(tm.storeAt(url))
		tm.wantError(err, c.kind, c.text)
		tm.wantKeys()
	}
}

func TestLostAnswersAndRacesAreRetried(t *testing.T) {
	for name, spoil := range map[string]s3test.Interceptor{
		"lost answer": func(w http.ResponseWriter, r *http.Request, service http.Handler) {
			service.ServeHTTP(httptest.NewRecorder(), r)
			s3test.Refuse(w, 500, "InternalError")
		},
		"race": func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			s3test.Refuse(w, 409, "ConditionalRequestConflict")
		},
	} {
		t.Run(name, func(t *testing.T) {
			tm := newTeam(t)
			var writes atomic.Int32
			tm.Intercept(func(w http.ResponseWriter, r *http.Request, service http.Handler) {
				if r.Method != http.MethodGet && writes.Add(1)%2 == 1 {
					spoil(w, r, service)
				} else {
					service.ServeHTTP(w, r)
				}
			})
			r := tm.open()
			tm.must(add(r, "A"))
			tm.must(add(r, "B"))
			r.Close()
			tm.wantNames("A B")
			tm.wantKeys(key)
		})
	}
}

func TestASaveThatFailedYetArrivedIsNotSomeoneElses(t *testing.T) {
	tm := newTeam(t)
	r := tm.open()
	tm.Intercept(func(w http.ResponseWriter, r *http.Request, service http.Handler) {
		if r.Method == http.MethodGet {
			service.ServeHTTP(w, r)
			return
		}
		service.ServeHTTP(httptest.NewRecorder(), r)
		s3test.Refuse(w, 500, "InternalError")
	})
	tm.wantError(add(r, "A"), fail.Failed, "InternalError")
	tm.Intercept(nil)
	tm.must(add(r, "B"))
	tm.wantNames("A B")
}

func TestABucketInAnotherRegionIsFound(t *testing.T) {
	for code, status := range map[string]int{"PermanentRedirect": 301, "IllegalLocationConstraintException": 400} {
		tm := newTeam(t)
		var refused atomic.Int32
		tm.Intercept(func(w http.ResponseWriter, r *http.Request, service http.Handler) {
			if strings.Contains(r.Header.Get("Authorization"), "/eu-south-1/s3/") {
				service.ServeHTTP(w, r)
				return
			}
			if status == 301 || r.Method == http.MethodHead {
				w.Header().Set("X-Amz-Bucket-Region", "eu-south-1")
			}
			refused.Add(1)
			s3test.Refuse(w, status, code)
		})
		r := tm.open()
		tm.must(add(r, "A"))
		r.Close()
		tm.wantKeys(key)
		if refused.Load() > 2 {
			t.Errorf("%s: %d calls went to the wrong region", code, refused.Load())
		}
	}
}

func TestNothingReachesS3FromTheWrongAccountOrTheSandbox(t *testing.T) {
	tm := newTeam(t)
	tm.Intercept(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { t.Errorf("%s was called", r.URL) })
	tm.options.Account = "999999999999"
	for _, read := range []func(record.Store) (*record.Record, error){record.Open, record.Read} {
		_, err := read(tm.storeAt(url))
		tm.wantError(err, fail.Invalid, "not 999999999999")
	}
	tm.options = cloud.Options{Transport: sandbox.New(sandbox.Options{}).Transport()}
	_, err := record.Read(tm.storeAt(url))
	tm.wantError(err, fail.Invalid, "the sandbox has no S3")
}

func TestALockThatCannotBeRemovedIsTold(t *testing.T) {
	tm := newTeam(t)
	r := tm.open()
	tm.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { s3test.Refuse(w, 403, "AccessDenied") })
	r.Close()
	if len(tm.warnings) != 1 || !strings.Contains(tm.warnings[0], "ccctl unlock") {
		t.Errorf("the warnings are %q", tm.warnings)
	}
}

func TestALargeRecordHasAJournal(t *testing.T) {
	tm := newTeam(t)
	killed := tm.open()
	padding := record.Entry{Type: "AWS::S3::Bucket", Identifier: "padding"}
	padding.Sent.Properties = document.NewObject()
	padding.Sent.Properties.Set("Text", document.NewString(strings.Repeat("x", 300_000)))
	killed.Put("Padding", padding)
	for _, name := range []string{"A", "B", "C", "D"} {
		tm.must(add(killed, name))
	}
	if strings.Contains(tm.Get(key), `"C"`) {
		t.Fatal("the record was rewritten")
	}
	tm.wantNames("A B C D Padding")

	middle := tm.Keys()[2]
	line := tm.Get(middle)
	tm.Delete(middle)
	_, err := record.Read(tm.storeAt(url))
	tm.wantError(err, fail.Invalid, "is missing")
	tm.Put(middle, line)

	tm.Delete(lockKey)
	tm.open().Close()
	tm.wantKeys(key)
	tm.wantError(add(killed, "Late"), fail.Failed, "lost its lock")
	tm.wantNames("A B C D Padding")
}

func TestBadAddresses(t *testing.T) {
	for _, bad := range []string{"s3://", "s3://team", "s3://team/", "s3://team/a/", "s3:///a", "s3:/team/a",
		"s3://te am/a", "s3://team/a\nb", "gs://team/a", "https://team/a"} {
		_, err := s3store.New(t.Context(), bad, nil)
		if fail.KindOf(err) != fail.Invalid || !record.IsURL(bad) {
			t.Errorf("%q: %v", bad, err)
		}
	}
}
