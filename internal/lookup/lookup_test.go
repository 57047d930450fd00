package lookup

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/google/uuid"

	"ccctl/internal/cloud"
	"ccctl/internal/event"
	"ccctl/internal/record"
	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/sandboxtest"
	"ccctl/internal/template"
	"ccctl/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunOffline(m) }

func newFetcher(t *testing.T, opts cloud.Options) *Fetcher {
	t.Helper()
	opts.Region = "us-east-1"
	client, err := cloud.Connect(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	return New(Sources{Cloud: client, Events: func(event.Event) {}, Place: record.Place{Region: opts.Region}})
}

// wantAnswers wants each query's value, items or fault to start with the text.
func wantAnswers(t *testing.T, f *Fetcher, wants map[template.Query]string) {
	t.Helper()
	for q, want := range wants {
		_, err := f.Fetch(t.Context(), q)
		answer, _ := f.Known(q)
		got := answer.Value + strings.Join(answer.Items, " ") + answer.Fault
		if err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("%+v: got %q, %v; want %q", q, got, err, want)
		}
	}
}

func TestEachValueIsFetchedOnce(t *testing.T) {
	s := sandbox.New(sandbox.Options{})
	secret := sandbox.Resource{
		Type:       "AWS::SecretsManager::Secret",
		Properties: testenv.Doc(t, `{Name: db, SecretString: '{"user": "u", "port": 5432}'}`),
	}
	if err := s.Seed("us-east-1", secret); err != nil {
		t.Fatal(err)
	}
	f := newFetcher(t, cloud.Options{Transport: s.Transport()})
	for range 2 {
		wantAnswers(t, f, map[template.Query]string{
			{Kind: template.Secret, Name: "db", Key: "user"}:                     "u",
			{Kind: template.Secret, Name: "db", Key: "port"}:                     "5432",
			{Kind: template.SSMParameter, Name: "/aws/service/a"}:                "ami-",
			{Kind: template.SSMParameter, Name: "/aws/service/a", Dynamic: true}: "ami-",
			{Kind: template.Export, Name: "a"}:                                   "no imported record",
			{Kind: template.Zones, Name: "no.where"}:                             `"no.where" is not a region`,
			{Kind: template.Export, Name: "b"}:                                   "no imported record",
		})
	}
	if calls := sandboxtest.TotalCalls(s); calls != 3 {
		t.Errorf("made the calls %v, want one of each", s.Calls())
	}
}

// moto prepares what the test reads. It tells the services apart by the signature's scope, and does not check the rest.
type moto struct {
	*testing.T
	url string
}

func (m moto) post(service, target, contentType, body string) {
	m.Helper()
	request, _ := http.NewRequestWithContext(m.Context(), http.MethodPost, m.url, strings.NewReader(body))
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/"+service+"/aws4_request")
	request.Header.Set("Content-Type", contentType)
	if target != "" {
		request.Header.Set("X-Amz-Target", target)
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		m.Fatal(err)
	}
	defer reply.Body.Close()
	if text, _ := io.ReadAll(reply.Body); reply.StatusCode != http.StatusOK {
		m.Fatalf("%s %s: %s %s", service, target, reply.Status, text)
	}
}

func (m moto) call(service, target string, in map[string]any) {
	m.Helper()
	body, _ := json.Marshal(in)
	m.post(service, target, "application/x-amz-json-1.1", string(body))
}

func TestLookUpsAgainstMoto(t *testing.T) {
	m := moto{t, testenv.Moto(t)}
	name := "t" + uuid.NewString()
	plain, secure, missing := "/"+name+"/plain", "/"+name+"/secure", name+"-missing"
	for _, value := range []string{"first", "second"} {
		m.call("ssm", "AmazonSSM.PutParameter",
			map[string]any{"Name": plain, "Type": "String", "Value": value, "Overwrite": true})
	}
	m.call("ssm", "AmazonSSM.PutParameter", map[string]any{"Name": secure, "Type": "SecureString", "Value": "token"})
	version := uuid.NewString()
	m.call("secretsmanager", "secretsmanager.CreateSecret",
		map[string]any{"Name": name, "SecretString": `{"key": "old"}`, "ClientRequestToken": version})
	m.call("secretsmanager", "secretsmanager.PutSecretValue",
		map[string]any{"SecretId": name, "SecretString": `{"key": "new"}`})
	body := `{"Resources": {"Topic": {"Type": "AWS::SNS::Topic"}},
		"Outputs": {"Shared": {"Value": "exported", "Export": {"Name": "` + name + `"}}, "Own": {"Value": "own"}}}`
	form := url.Values{
		"Action": {"CreateStack"}, "Version": {"2010-05-15"}, "StackName": {name}, "TemplateBody": {body},
	}
	m.post("cloudformation", "", "application/x-www-form-urlencoded", form.Encode())

	t.Setenv("AWS_ACCESS_KEY_ID", "test")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test")
	const role = "arn:aws:iam::123456789012:role/reader"
	const otherAccount = "arn:aws:iam::210987654321:role/reader"
	wantAnswers(t, newFetcher(t, cloud.Options{Endpoint: m.url}), map[template.Query]string{
		{Kind: template.Zones, Name: "us-east-1"}: "us-east-1a us-east-1b us-east-1c",
		{Kind: template.Zones, Name: "eu-west-1"}: "eu-west-1a eu-west-1b eu-west-1c",

		{Kind: template.SSMParameter, Name: plain}:        "second",
		{Kind: template.SSMParameter, Name: plain + ":1"}: "first",
		{Kind: template.SSMParameter, Name: plain + ":3"}: "the SSM parameter " + plain + ":3 was not found",
		{Kind: template.SSMParameter, Name: missing}:      "the SSM parameter " + missing + " was not found",
		{Kind: template.SSMParameter, Name: secure}:       "the SSM parameter " + secure + " is a SecureString",
		{Kind: template.SecureParameter, Name: secure}:    "token",

		{Kind: template.Secret, Name: name}:                                   `{"key": "new"}`,
		{Kind: template.Secret, Name: name, Key: "key", Stage: "AWSPREVIOUS"}: "old",
		{Kind: template.Secret, Name: name, Key: "key", Version: version}:     "old",

		{Kind: template.Secret, Name: missing}: "the secret " + missing + " was not found",

		{Kind: template.Export, Name: name}:    "exported",
		{Kind: template.Export, Name: missing}: "no imported record and no stack",

		{Kind: template.StackOutput, Name: name, Key: "Own"}:                        "own",
		{Kind: template.StackOutput, Name: name, Key: "Own", RoleARN: role}:         "own",
		{Kind: template.StackOutput, Name: name, Key: "Own", RoleARN: otherAccount}: "no imported record and no stack",
		{Kind: template.StackOutput, Name: name, Key: "Own", Region: "eu-west-1"}:   "no imported record and no stack",

		{Kind: template.StackOutput, Name: name, Key: "Other"}: "the stack " + name + " has no output",
	})
}
