package sandbox_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	cc "github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/sandboxtest"
)

func (c client) inject(faults ...string) client {
	c.Helper()
	sandboxtest.Inject(c, c.server, faults...)
	return c
}

// pattern reads a resource n times and marks each refusal with an x.
func (c client) pattern(id string, n int) (marks string) {
	for range n {
		marks += map[bool]string{true: ".", false: "x"}[errorText(c.get(id)) == ""]
	}
	return marks
}

func TestFaultsHitChosenCalls(t *testing.T) {
	c := connect(t, logGroup, sandbox.Options{})
	c.mustSucceed(c.create(audit))
	for fault, want := range map[string]string{
		"error": "xxxxxxxx", "error,count=2": "xx......", "error,every=3": "..x..x..", "error,skip=1,every=2,count=2": "..x.x...",
		"error,op=create+list": "........", "error,op=GetResource,type=aws::logs::*,id=audit,region=us-east-1": "xxxxxxxx",
		"error,type=AWS::S3::*": "........", "error,id=other": "........", "error,region=eu-west-1": "........",
	} {
		wantEqual(t, fault+" "+c.inject(fault).pattern("audit", 8), fault+" "+want)
	}
}

func TestInjectedExceptions(t *testing.T) {
	c := connect(t, logGroup, sandbox.Options{})
	for fault, want := range map[string]string{
		"error": "502 ServiceInternalErrorException", "error,code=ServiceUnavailable": "503 ServiceUnavailableException",
		"error,code=ThrottlingException":         "400 ThrottlingException: Rate exceeded",
		"error,code=ExpiredToken":                "400 ExpiredTokenException: The security token included in the request is expired",
		"error,code=Odd,status=504,message=a, b": "504 OddException: a, b",
		"error,code=AccessDenied": "400 AccessDeniedException: User: arn:aws:iam::123456789012:user/sandbox is not authorized to perform: " +
			"cloudformation:CreateResource on resource: arn:aws:cloudformation:us-east-1:123456789012:resource/* because no identity-based policy",
	} {
		_, err := c.inject(fault).create(audit)
		var answer interface{ HTTPStatusCode() int }
		if !errors.As(err, &answer) {
			t.Fatal(fault, err)
		}
		wantPrefix(t, fmt.Sprint(answer.HTTPStatusCode(), " ", errorText(0, err)), want)
	}
	wantEqual(t, len(c.inject().list("")), 0)
	c.inject("error,code=ExpiredToken")
	wantPrefix(t, errorText(sts.NewFromConfig(config(c.server, region)).GetCallerIdentity(context.Background(), nil)), "ExpiredToken: ")
}

func TestALostReplyStillWrites(t *testing.T) {
	c := connect(t, logGroup, sandbox.Options{}).inject("lost-reply,count=1")
	_, err := c.createWith(`{}`, "token")
	wantEqual(t, errors.Is(err, io.ErrUnexpectedEOF), true)
	made := c.list("")
	wantEqual(t, fmt.Sprint(made), "["+c.mustSucceed(c.createWith(`{}`, "token"))+"]")
}

func TestAHungCallEndsWithItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, logGroup, sandbox.Options{}).inject("hang,op=create")
		ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
		defer cancel()
		_, err := c.api.CreateResource(ctx, &cc.CreateResourceInput{TypeName: new(logGroup), DesiredState: new(audit)})
		wantEqual(t, errors.Is(err, context.DeadlineExceeded), true)
		wantEqual(t, len(c.list("")), 0)
	})
}

func TestLatencyAndRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, logGroup, sandbox.Options{Latency: 125 * time.Millisecond, RateLimit: 2})
		c.seed("audit", audit)
		start := time.Now()
		wantEqual(t, c.pattern("audit", 12), "..xx.xxx.xxx")
		wantEqual(t, time.Since(start), 1500*time.Millisecond)
		wantEqual(t, sandboxtest.TotalCalls(c.server), 12)
		post(c.server, sandbox.OpRequests, region, "{}")
		w := post(c.server, sandbox.OpRequests, region, "{}")
		wantEqual(t, w.Code == http.StatusBadRequest && strings.Contains(w.Body.String(), "#ThrottlingException"), true)
		wantEqual(t, post(c.server, sandbox.OpRequests, "eu-west-1", "{}").Code, http.StatusOK)
	})
}

func TestFailedRequests(t *testing.T) {
	c := connect(t, logGroup, sandbox.Options{})
	e := c.wait(c.inject("failed,code=Throttling,message=slow down").create(`{}`))
	wantEqual(t, fmt.Sprint(outcome(e), e.Identifier, c.list("")), "FAILED Throttling slow down<nil> []")

	e = c.wait(c.inject("failed,code=NotStabilized,leave").create(`{}`))
	wantPrefix(t, outcome(e), "FAILED NotStabilized")
	wantEqual(t, fmt.Sprint(c.list("")), "["+*e.Identifier+"]")

	e = c.wait(c.inject("failed,hook=My::Org::Guard").delete(*e.Identifier))
	out, err := c.api.GetResourceRequestStatus(context.Background(), &cc.GetResourceRequestStatusInput{RequestToken: e.RequestToken})
	if err != nil {
		t.Fatal(err)
	}
	hook := out.HooksProgressEvent[0]
	wantEqual(t, fmt.Sprint(*hook.HookTypeName, " ", *hook.HookStatus, " ", len(c.list(""))), "My::Org::Guard HOOK_COMPLETE_FAILED 1")
}

func TestFaultsInARequestsCourse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, logGroup, sandbox.Options{}).inject("pending,count=1", "slow,for=3s", "retry-after,for=2s", "read-lag,reads=2")
		stuck := c.mustAccept(c.create(audit))
		time.Sleep(time.Hour)
		wantEqual(t, outcome(c.wait(stuck, nil)), "PENDING")
		c.wait(c.cancel(stuck))

		start := time.Now()
		e := c.mustAccept(c.create(audit))
		wantEqual(t, time.Until(*e.RetryAfter), 2*time.Second)
		wantEqual(t, c.pattern(c.mustSucceed(e, nil), 4), "xx..")
		wantEqual(t, time.Since(start), 3*time.Second)
	})
}

func TestFaultsInPaging(t *testing.T) {
	c := connect(t, logGroup, sandbox.Options{PageSize: 2})
	sandboxtest.SeedLogGroups(c, c.server, 5)
	wantEqual(t, len(c.inject("empty-page,count=2").list("")), 5)
	wantEqual(t, c.server.Calls()[sandbox.OpList], 5)
	_, token, _ := c.inject("repeat-token").page("", "")
	ids, next, _ := c.page("", token)
	wantEqual(t, fmt.Sprint(ids, next == token), "[g000002 g000003] true")
}

func TestShuffleLeavesOrderedListsAlone(t *testing.T) {
	c := widgets(t, sandbox.Options{}).inject("shuffle")
	id := c.mustSucceed(c.create(`{"Shop":"s","Colours":["a","b","c"],"Steps":["a","b","c"]}`))
	first, second := c.read(id), c.read(id)
	wantEqual(t, first.Get("Colours").JSON()+second.Get("Colours").JSON()+second.Get("Steps").JSON(), `["b","c","a"]["c","a","b"]["a","b","c"]`)
}

func TestBadFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "choose from error, hang",
		"lost-replay":        `did you mean "lost-reply"?`,
		"hang,code=Oops":     `there is no setting "code"`,
		"error,op=":          "op has no value",
		"failed,op=get":      "choose from create, update, delete",
		"error,every=0":      `every: "0" is not a positive number`,
		"error,status=200":   "400 to 599",
		"error,type=s3/b":    "give a whole name",
		"error,type=AWS::*[": "syntax error in pattern",
		"failed,leave=no":    "true or false",
		"slow":               "for=5s",
		"empty-page":         "never end",
	} {
		if got := errorText(sandbox.ParseFault(text)); !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %s", text, got, want)
		}
	}
}
