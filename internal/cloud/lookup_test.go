package cloud_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/sandboxtest"
)

func seed(t *testing.T, s *sandbox.Server, region, typeName, id, properties string) {
	t.Helper()
	doc, err := document.ParseJSON(properties)
	if err == nil {
		err = s.Seed(region, sandbox.Resource{Type: typeName, Identifier: id, Properties: doc})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestParametersInTheSandbox(t *testing.T) {
	s := sandbox.New(sandbox.Options{})
	c := connect(t, cloud.Options{Transport: s.Transport(), Region: "us-east-1"})
	seed(t, s, "us-east-1", "AWS::SSM::Parameter", "/a", `{"Type": "String", "Value": "one"}`)
	seed(t, s, "us-east-1", "AWS::SSM::Parameter", "/a", `{"Type": "String", "Value": "two"}`)
	for name, want := range map[string]string{
		"/a": "two", "/a:1": "one", "arn:aws:ssm:us-east-1:123456789012:parameter/a:2": "two",
		"/aws/service/any/image": "ami-0", "/cdk-bootstrap/x/version": "30",
	} {
		got, err := c.Parameter(t.Context(), cloud.ParameterQuery{Name: name})
		if err != nil || !strings.HasPrefix(got.Value, want) {
			t.Errorf("%s: got %v, %v; want %s", name, got, err, want)
		}
	}
	for _, name := range []string{"/b", "/a:3"} {
		_, err := c.Parameter(t.Context(), cloud.ParameterQuery{Name: name})
		wantError(t, err, fail.NotFound, name)
	}
	sandboxtest.Inject(t, s, "error,code=Throttling,count=1", "error,code=AccessDenied,op=GetParameter")
	_, err := c.Parameter(t.Context(), cloud.ParameterQuery{Name: "/a"})
	wantError(t, err, fail.Denied, "allow ssm:GetParameter")
}

func TestSecretsInTheSandbox(t *testing.T) {
	const arn = "arn:aws:secretsmanager:eu-west-1:123456789012:secret:db"
	s := sandbox.New(sandbox.Options{})
	c := connect(t, cloud.Options{Transport: s.Transport(), Region: "us-east-1"})
	seed(t, s, "eu-west-1", "AWS::SecretsManager::Secret", arn+"-AbCdEf", `{"Name": "db", "GenerateSecretString":
		{"SecretStringTemplate": "{}", "GenerateStringKey": "p", "PasswordLength": 3, "ExcludeLowercase": true,
		"ExcludeUppercase": true, "ExcludeCharacters": "012345678"}}`)
	seed(t, s, "eu-west-1", "AWS::SecretsManager::Secret", arn+"-AbCdEf", `{"Name": "db", "SecretString": "new"}`)
	for query, want := range map[cloud.SecretQuery]string{
		{ID: arn}: "new", {ID: arn + "-AbCdEf", Stage: "AWSPREVIOUS"}: `{"p":"999"}`,
	} {
		if got, err := c.Secret(t.Context(), query); got.Text != want || err != nil {
			t.Errorf("%v: got %q, %v; want %q", query, got, err, want)
		}
	}
	_, err := c.Secret(t.Context(), cloud.SecretQuery{ID: "db"}) // in the other region
	wantError(t, err, fail.NotFound, "read the secret db")
}

func TestZonesAndStacksInTheSandbox(t *testing.T) {
	s := sandbox.New(sandbox.Options{})
	c := connect(t, cloud.Options{Transport: s.Transport(), Region: "eu-west-1"})
	seed(t, s, "eu-west-1", "AWS::CloudFormation::Stack", "id", `{"StackName": "net", "Outputs": [
		{"OutputKey": "A", "OutputValue": "1", "ExportName": "a"}, {"OutputKey": "B", "OutputValue": "2"}]}`)
	if zones, err := c.Zones(t.Context()); len(zones) != 6 || zones[5] != "eu-west-1f" {
		t.Errorf("zones: got %v, %v", zones, err)
	}
	if exports, err := c.Exports(t.Context()); fmt.Sprint(exports) != "map[a:1]" {
		t.Errorf("exports: got %v, %v", exports, err)
	}
	outputs, err := c.StackOutputs(t.Context(), "net", "arn:aws:iam::123456789012:role/reader")
	if fmt.Sprint(outputs) != "map[A:1 B:2]" {
		t.Errorf("outputs: got %v, %v", outputs, err)
	}
	_, err = c.StackOutputs(t.Context(), "other", "")
	wantError(t, err, fail.NotFound, "other")
}

func TestZonesAreThoseWithADefaultSubnet(t *testing.T) {
	s := script(map[string][]reply{
		"DescribeAvailabilityZones": {{body: `<DescribeAvailabilityZonesResponse><availabilityZoneInfo>
			<item><zoneName>c</zoneName></item><item><zoneName>b</zoneName></item><item><zoneName>a</zoneName></item>
			</availabilityZoneInfo></DescribeAvailabilityZonesResponse>`}},
		"DescribeSubnets": {
			{body: `<DescribeSubnetsResponse><subnetSet><item><availabilityZone>c</availabilityZone></item>
				<item><availabilityZone>a</availabilityZone></item></subnetSet></DescribeSubnetsResponse>`},
			{http.StatusForbidden, `<R><Errors><Error><Code>UnauthorizedOperation</Code></Error></Errors></R>`},
		},
	})
	if zones, err := s.client(t).Zones(t.Context()); !slices.Equal(zones, []string{"a", "c"}) {
		t.Errorf("got %v, %v", zones, err)
	}
	_, err := s.client(t).Zones(t.Context())
	wantError(t, err, fail.Denied, "allow ec2:DescribeSubnets")
}

func TestAProxysPageIsNotAnEmptyAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := script(map[string][]reply{"DescribeStackResources": {{body: "<html><body>Sign in</body></html>"}}})
		if stack, err := s.client(t).OwningStack(t.Context(), "AWS::IAM::Role", "app"); err == nil {
			t.Errorf("the stack is %q", stack)
		}
	})
}

func TestLookUpsFollowTheEndpointSettings(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"SecretString": %q}`, strings.Trim(r.URL.Path, "/"))
	}))
	defer server.Close()
	config := filepath.Join(t.TempDir(), "config")
	text := "[default]\nservices = s\nendpoint_url = URL/profile\n" +
		"[services s]\nsecrets_manager =\n  endpoint_url = URL/entry\n"
	if err := os.WriteFile(config, []byte(strings.ReplaceAll(text, "URL", server.URL)), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("AWS_CONFIG_FILE", config)
	t.Setenv("AWS_ACCESS_KEY_ID", "test")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test")
	t.Setenv("AWS_ENDPOINT_URL", "")
	opts := cloud.Options{Region: "us-east-1"}
	wantEndpoint := func(want string) {
		t.Helper()
		if got, err := connect(t, opts).Secret(t.Context(), cloud.SecretQuery{ID: "s"}); got.Text != want {
			t.Errorf("reached %q (%v), want %q", got, err, want)
		}
	}
	wantEndpoint("entry")
	t.Setenv("AWS_ENDPOINT_URL", server.URL+"/general")
	wantEndpoint("general")
	t.Setenv("AWS_ENDPOINT_URL_SECRETS_MANAGER", server.URL+"/own")
	wantEndpoint("own")
	opts.Endpoint = server.URL + "/flag"
	wantEndpoint("flag")
	opts.Transport = script(map[string][]reply{"GetSecretValue": {{body: `{"SecretString": "sandbox"}`}}})
	wantEndpoint("sandbox")
}
