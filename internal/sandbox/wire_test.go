package sandbox_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"ccctl/internal/sandbox"
)

func post(s *sandbox.Server, operation, scope, body string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	if operation != "" {
		r.Header.Set("X-Amz-Target", "CloudApiService."+operation)
	}
	r.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=test/20260101/"+scope+"/cloudcontrolapi/aws4_request, Signature=0")
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func TestBadCallsAreRefused(t *testing.T) {
	s := sandbox.New(sandbox.Options{})
	const typed = `{"TypeName":"AWS::Logs::LogGroup",`
	for _, c := range []struct{ operation, region, body, want string }{
		{"Explode", region, `{}`, "#UnknownOperationException"},
		{"", region, "Action=CreateStack", "<Code>InvalidAction</Code>"},
		{"", region, "Action=DescribeType&Type=HOOK", "<Code>CFNRegistryException</Code>"},
		{sandbox.OpGet, "..", `{}`, "#InvalidSignatureException"},
		{sandbox.OpGet, region, `{"TypeName":`, "#SerializationException"},
		{sandbox.OpCreate, region, typed + `"DesiredState":{}}`, "#SerializationException"},
		{sandbox.OpGet, region, `{}`, "2 validation errors detected: Value at 'typeName' failed to satisfy constraint: Member must not be null"},
		{sandbox.OpGet, region, typed + `"Identifier":""}`, "'identifier' failed to satisfy constraint: Member must have length greater than or equal to 1"},
		{sandbox.OpCreate, region, typed + `"DesiredState":"{}","ClientToken":"a_b"}`, "'clientToken' failed to satisfy constraint: Member must satisfy regular"},
		{sandbox.OpCreate, region, typed + `"DesiredState":"{}` + strings.Repeat(" ", 262143) + `"}`, "less than or equal to 262144"},
		{sandbox.OpList, region, typed + `"RoleArn":"arn:aws:iam::1:user/somebody"}`, "'roleArn'"},
		{sandbox.OpList, region, typed + `"MaxResults":101}`, "'maxResults'"},
		{sandbox.OpList, region, typed + `"NextToken":"made-up"}`, "The NextToken is not valid"},
		{sandbox.OpRequests, region, `{"ResourceRequestStatusFilter":{"Operations":["READ"]}}`, "enum value set: [CREATE, DELETE, UPDATE]"},
	} {
		if w := post(s, c.operation, c.region, c.body); w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), c.want) {
			t.Errorf("%s %.80s: got %d %s, want %s", c.operation, c.body, w.Code, w.Body, c.want)
		}
	}
}

// FuzzPatch wants every patch accepted or refused as the service would, never a failure of the sandbox.
func FuzzPatch(f *testing.F) {
	f.Add(`[{"op":"move","from":"/Rules/0","path":"/Login"}]`)
	f.Add(`[{"op":"copy","from":"","path":"/Rules/-"},{"op":"test","path":"/Size","value":1e0}]`)
	f.Add(`[{"op":"add","path":"","value":null},{"op":"remove","path":"/a"}]`)
	f.Add(`[{"op":"test","path":"/Rules","value":[null]}]`)
	c := widgets(f, sandbox.Options{})
	f.Fuzz(func(t *testing.T, patch string) {
		c.TB = t
		c.seed("s|w", widget)
		e, err := c.update("s|w", patch)
		if text := errorText(e, err); err == nil {
			_, _ = c.cancel(e) // frees the resource after an empty patch
		} else if !strings.HasPrefix(text, "ValidationException") && !strings.HasPrefix(text, "NotUpdatableException") {
			t.Error(text)
		}
	})
}

func TestAPanicIsAnsweredAsAnInternalError(t *testing.T) {
	s := sandbox.New(sandbox.Options{OnCall: func(sandbox.Call) { panic("boom") }})
	if w := post(s, sandbox.OpRequests, region, `{}`); w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), "internal error: boom") {
		t.Errorf("%d: %s", w.Code, w.Body)
	}
}
