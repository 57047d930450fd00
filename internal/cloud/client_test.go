package cloud_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/testenv"
)

var (
	aResource  = reply{body: `{"ResourceDescription":{"Identifier":"b","Properties":"{}"}}`}
	anIdentity = reply{body: `<GetCallerIdentityResponse><GetCallerIdentityResult><Account>111122223333</Account>` +
		`<Arn>arn:aws-cn:iam::111122223333:user/u</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>`}
)

// withoutCredentials leaves the process offline, with only the given shared config.
func withoutCredentials(t *testing.T, config string) {
	testenv.SetOffline(t)
	os.Unsetenv("AWS_ACCESS_KEY_ID")
	os.Unsetenv("AWS_SECRET_ACCESS_KEY")
	file := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(file, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("AWS_CONFIG_FILE", file)
}

func serve(t *testing.T, s *stub) string {
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return server.URL
}

func TestMissingCredentialsAndRegion(t *testing.T) {
	withoutCredentials(t, "")
	_, err := connect(t, cloud.Options{}).Get(t.Context(), bucket, "b")
	if e := errorOf(t, err, fail.Denied, "--sandbox"); e.Error() != "no AWS credentials found" || !cloud.IsFatal(e) {
		t.Errorf("message: %v", e)
	}

	os.Unsetenv("AWS_REGION")
	os.Unsetenv("AWS_DEFAULT_REGION")
	_, err = cloud.Connect(t.Context(), cloud.Options{})
	wantError(t, err, fail.Denied, "no AWS credentials or region", "--sandbox")

	t.Setenv("AWS_ACCESS_KEY_ID", "test")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test")
	_, err = cloud.Connect(t.Context(), cloud.Options{})
	wantError(t, err, fail.Invalid, "no AWS region", "--sandbox")

	_, err = cloud.Connect(t.Context(), cloud.Options{Profile: "absent"})
	wantError(t, err, fail.Denied, `"absent" does not exist`)
}

func TestExpiredSSOLogin(t *testing.T) {
	const account = "sso_account_id = 111122223333\nsso_role_name = Admin\n"
	const portal = "sso_start_url = http://127.0.0.1:9/start\nsso_region = us-east-1\n"
	withoutCredentials(t, "[profile old]\n"+account+portal+"[profile new]\nsso_session = s\n"+account+"[sso-session s]\n"+portal)
	for _, profile := range []string{"old", "new"} {
		_, err := connect(t, cloud.Options{Profile: profile}).Get(t.Context(), bucket, "b")
		wantError(t, err, fail.Denied, "SSO login has expired", "aws sso login --profile "+profile)
	}
}

func TestAFailingCredentialProcessRunsOnce(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	log := filepath.Join(t.TempDir(), "runs")
	withoutCredentials(t, "[default]\ncredential_process = echo run >> "+log+" && false\n")
	c := connect(t, cloud.Options{})
	for _, region := range []string{"us-east-1", "eu-west-1"} {
		_, err := c.InRegion(region).Get(t.Context(), bucket, "b")
		wantError(t, err, fail.Denied, "cannot get AWS credentials")
	}
	if runs, _ := os.ReadFile(log); string(runs) != "run\n" {
		t.Errorf("runs: %q", runs)
	}
}

var assumedRole = reply{body: `<AssumeRoleResponse><AssumeRoleResult><Credentials>` +
	`<AccessKeyId>c</AccessKeyId><SecretAccessKey>d</SecretAccessKey><SessionToken>e</SessionToken>` +
	`<Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`}

func TestEachRoleIsAssumedForItsOwnDuration(t *testing.T) {
	const role = "\nrole_arn = arn:aws:iam::111122223333:role/"
	withoutCredentials(t, "[profile base]\naws_access_key_id = a\naws_secret_access_key = b"+
		"\n[profile short]\nsource_profile = base\nduration_seconds = 900"+role+"short"+
		"\n[profile usual]\nsource_profile = short"+role+"usual"+
		"\n[profile long]\nsource_profile = usual\nduration_seconds = 7200"+role+"long"+
		"\n[profile last]\nsource_profile = long\nduration_seconds = 959"+role+"last\n")
	s := script(map[string][]reply{"GetResource": {aResource}, "AssumeRole": {assumedRole}})
	t.Setenv("AWS_ENDPOINT_URL", serve(t, s))
	if _, err := connect(t, cloud.Options{Profile: "last"}).Get(t.Context(), bucket, "b"); err != nil {
		t.Fatal(err)
	}
	var durations []string
	for _, body := range s.bodies["AssumeRole"] {
		form, _ := url.ParseQuery(body)
		durations = append(durations, form.Get("DurationSeconds"))
	}
	if got := strings.Join(durations, " "); got != "900 3600 7200 959" {
		t.Errorf("asked for %s", got)
	}
}

func TestAnMFAProfileAsksOnce(t *testing.T) {
	withoutCredentials(t, "[profile base]\naws_access_key_id = a\naws_secret_access_key = b\n"+
		"[profile admin]\nsource_profile = base\nrole_arn = arn:aws:iam::111122223333:role/admin\nmfa_serial = arn:aws:iam::111122223333:mfa/u\n")
	s := script(map[string][]reply{"GetResource": {aResource}, "AssumeRole": {assumedRole}})
	t.Setenv("AWS_ENDPOINT_URL", serve(t, s))
	c := connect(t, cloud.Options{Profile: "admin", MFACode: func() (string, error) { return "123456", nil }})
	for range 2 {
		if _, err := c.Get(t.Context(), bucket, "b"); err != nil {
			t.Fatal(err)
		}
	}
	if sent := s.bodies["AssumeRole"]; len(sent) != 1 || !strings.Contains(sent[0], "TokenCode=123456") {
		t.Errorf("AssumeRole calls: %q", sent)
	}
}

func TestSigningInFollowsTheEndpoint(t *testing.T) {
	const portal = "http://127.0.0.1:9/start"
	identityToken := filepath.Join(t.TempDir(), "token")
	withoutCredentials(t, "[profile sso]\nsso_account_id = 111122223333\nsso_role_name = Admin\nsso_region = us-east-1\nsso_start_url = "+portal+
		"\n[profile web]\nrole_arn = arn:aws:iam::111122223333:role/ci\nweb_identity_token_file = "+identityToken+"\n")
	login, err := ssocreds.StandardCachedTokenFilepath(portal)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(login), 0o700), os.WriteFile(identityToken, []byte("t"), 0o600),
		os.WriteFile(login, []byte(`{"accessToken":"t","expiresAt":"2999-01-01T00:00:00Z"}`), 0o600)); err != nil {
		t.Fatal(err)
	}
	// The SSO portal's calls name no operation.
	s := script(map[string][]reply{"": {{http.StatusUnauthorized, `{"__type":"UnauthorizedException"}`}}})
	t.Setenv("AWS_ENDPOINT_URL", serve(t, s))
	_, err = connect(t, cloud.Options{Profile: "sso"}).Get(t.Context(), bucket, "b")
	wantError(t, err, fail.Denied, "SSO login has expired")
	_, err = connect(t, cloud.Options{Profile: "web"}).Get(t.Context(), bucket, "b")
	wantError(t, err, fail.Denied)
	if s.calls("") != 1 || s.calls("AssumeRoleWithWebIdentity") != 1 {
		t.Errorf("calls: %v", s.bodies)
	}
}

func TestEffectiveEndpoints(t *testing.T) {
	testenv.SetOffline(t)
	check := func(opts cloud.Options, want string) {
		t.Helper()
		if c := connect(t, opts); c.Endpoint()+" "+c.SchemaEndpoint() != want {
			t.Errorf("endpoints are %q and %q, want %q", c.Endpoint(), c.SchemaEndpoint(), want)
		}
	}
	check(cloud.Options{}, "http://127.0.0.1:9 http://127.0.0.1:9")
	t.Setenv("AWS_ENDPOINT_URL_CLOUDCONTROL", "http://127.0.0.1:8/")
	check(cloud.Options{}, "http://127.0.0.1:8 http://127.0.0.1:9")
	check(cloud.Options{Endpoint: "http://127.0.0.1:7"}, "http://127.0.0.1:7 http://127.0.0.1:7")
	t.Setenv("AWS_PROFILE", "absent")
	check(cloud.Options{Transport: script(nil)}, "sandbox sandbox")
}

func TestBadOptions(t *testing.T) {
	testenv.SetOffline(t)
	for _, opts := range []cloud.Options{{Endpoint: "127.0.0.1:9"}, {Account: "12345"}, {Region: "us east"}} {
		_, err := cloud.Connect(t.Context(), opts)
		wantError(t, err, fail.Invalid)
	}
}

func TestGetMakesOneCallWithTheRoleAndVersion(t *testing.T) {
	s := script(map[string][]reply{"GetResource": {aResource}})
	c := connect(t, cloud.Options{Transport: s, RoleARN: "arn:aws:iam::111122223333:role/r", TypeVersion: "00000002"})
	if _, err := c.Get(t.Context(), bucket, "b"); err != nil {
		t.Fatal(err)
	}
	if sent := s.bodies["GetResource"]; len(s.bodies) != 1 || len(sent) != 1 || !strings.Contains(sent[0], "role/r") || !strings.Contains(sent[0], "00000002") {
		t.Errorf("calls: %v", s.bodies)
	}
}

func TestAccountGuardsEveryCall(t *testing.T) {
	for name, identity := range map[string][]reply{"another account": {anIdentity}, "no STS": nil} {
		s := script(map[string][]reply{"GetCallerIdentity": identity})
		c, ctx := connect(t, cloud.Options{Transport: s, Account: "999999999999"}), t.Context()
		_, get := c.InRegion("eu-west-1").Get(ctx, bucket, "b")
		_, list := listAll(t, c, bucket)
		_, write := c.Do(ctx, createBucket)
		_, wait := c.Wait(ctx, cloud.Request{RequestToken: "t"}, nil)
		_, cancel := c.Cancel(ctx, "t")
		_, describe := c.DescribeType(ctx, bucket)
		for _, err := range []error{get, list, write, wait, cancel, describe} {
			if !cloud.IsFatal(err) {
				t.Errorf("%s: got %v", name, err)
			}
		}
		if len(s.bodies) != 1 || s.calls("GetCallerIdentity") != 1 {
			t.Errorf("%s: calls %v", name, s.bodies)
		}
	}

	c := connect(t, cloud.Options{Transport: script(map[string][]reply{"GetCallerIdentity": {anIdentity}, "GetResource": {aResource}}), Account: "111122223333"})
	if _, err := c.Get(t.Context(), bucket, "b"); err != nil {
		t.Error(err)
	}
	if id, _ := c.Identity(t.Context()); id.Partition != "aws-cn" {
		t.Errorf("identity: %+v", id)
	}
}

func TestAnEndpointWithoutSTSOrTheRegistryCostsLittle(t *testing.T) {
	for _, status := range []int{http.StatusBadRequest, http.StatusNotFound, http.StatusInternalServerError, http.StatusNotImplemented} {
		synctest.Test(t, func(t *testing.T) {
			s := script(map[string][]reply{"GetCallerIdentity": {{status, "{}"}}, "DescribeType": {{status, "{}"}}})
			c, start := s.client(t), time.Now()
			for range 10 {
				_, err := c.Identity(t.Context())
				wantError(t, err, fail.Failed)
				_, err = c.DescribeType(t.Context(), bucket)
				wantError(t, err, fail.Failed)
			}
			if calls := s.calls("GetCallerIdentity") + s.calls("DescribeType"); calls > 4 || time.Since(start) > 200*time.Millisecond {
				t.Errorf("HTTP %d: %d calls in %v", status, calls, time.Since(start))
			}
		})
	}
}

func TestErrorsOfARead(t *testing.T) {
	const denied = "User: arn:aws:iam::111122223333:user/u is not authorized to perform: s3:GetBucketAcl on resource: b"
	wrapped := func(code string) string {
		return bucket + " Handler returned status FAILED: no luck (HandlerErrorCode: " + code + ", RequestToken: t)"
	}
	for _, tc := range []struct {
		reply reply
		kind  fail.Kind
		calls int
		want  string
	}{
		{exception("AccessDeniedException", denied), fail.Denied, 1, "s3:GetBucketAcl is not allowed; to see the permissions needed, run: ccctl policy AWS::S3::Bucket --ops read"},
		{exception("GeneralServiceException", wrapped("AccessDenied")), fail.Denied, 1, "ccctl policy"},
		{exception("UnrecognizedClientException", "The security token included in the request is invalid."), fail.Denied, 1, "not accepted"},
		{exception("ExpiredTokenException", "The security token included in the request is expired"), fail.Denied, 2, "renew the credentials"},
		{exception("ThrottlingException", "Rate exceeded"), fail.Failed, 15, "Throttling: Rate exceeded"},
		{exception("HandlerInternalFailureException", wrapped("InternalFailure")), fail.Failed, 3, "HandlerInternalFailure: no luck"},
		{exception("UnsupportedActionException", "no READ"), fail.Failed, 1, "UnsupportedAction"},
		{reply{http.StatusNotFound, "<html>"}, fail.Failed, 1, "HTTP 404"},
		{reply{http.StatusBadGateway, "<html>"}, fail.Failed, 8, "HTTP 502"},
		{reply{body: `{"ResourceDescription":{"Ident`}, fail.Failed, 8, "HTTP 200"},
		{reply{body: "{}"}, fail.Failed, 1, "describes no resource"},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := script(map[string][]reply{"GetResource": {tc.reply}})
			_, err := s.client(t).Get(t.Context(), bucket, "b")
			wantError(t, err, tc.kind, tc.want)
			if s.calls("GetResource") != tc.calls {
				t.Errorf("%v: %d calls, want %d", err, s.calls("GetResource"), tc.calls)
			}
		})
	}
}

func TestAnUnreachableEndpointIsNotAnUnknownOutcome(t *testing.T) {
	testenv.SetOffline(t)
	server := httptest.NewServer(nil)
	server.Close()
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
	attempts := 0
	_, err := connect(t, cloud.Options{Endpoint: server.URL, Debug: func(string) { attempts++ }}).Do(t.Context(), createBucket)
	wantError(t, err, fail.Failed, "cannot reach "+server.URL)
	if attempts != 1 {
		t.Errorf("%d attempts under AWS_MAX_ATTEMPTS=1", attempts)
	}
}

func TestPaging(t *testing.T) {
	page := func(id, token string) reply {
		if id != "" {
			id = `{"Identifier":"` + id + `"}`
		}
		return reply{body: `{"ResourceDescriptions":[` + id + `],"NextToken":"` + token + `"}`}
	}
	for _, tc := range []struct {
		name  string
		pages []reply
		want  string
		kind  fail.Kind
	}{
		{"empty pages are passed", []reply{page("", "1"), page("a", "2"), page("", "3"), page("b", "")}, "a b", 0},
		{"a cycle of tokens", []reply{page("a", "1"), page("b", "2"), page("c", "1")}, "a b c", fail.Partial},
		{"the same page again", []reply{page("a", "1")}, "a", fail.Partial},
		{"a failure midway", []reply{page("a", "1"), exception("AccessDeniedException", "no")}, "a", fail.Denied},
	} {
		if ids, err := listAll(t, script(map[string][]reply{"ListResources": tc.pages}).client(t), bucket); ids != tc.want || cloud.KindOf(err) != tc.kind {
			t.Errorf("%s: %q, %v", tc.name, ids, err)
		}
	}
}
