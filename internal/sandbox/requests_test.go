package sandbox_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	cc "github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"

	"ccctl/internal/sandbox"
)

const audit = `{"LogGroupName":"audit"}`

func TestRequestsEndByTheClockWhoeverLooks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		starter := connect(t, logGroup, sandbox.Options{Dir: dir, Delay: time.Minute})
		e := starter.mustAccept(starter.create(audit))

		c := connect(t, logGroup, sandbox.Options{Dir: dir})
		time.Sleep(time.Minute - time.Millisecond)
		wantEqual(t, outcome(c.mustAccept(c.status(e))), "IN_PROGRESS")
		wantPrefix(t, errorText(c.get("audit")), "ResourceNotFoundException")
		busy := "ConcurrentOperationException: Concurrent operation found for resource audit with RequestToken " + *e.RequestToken
		wantEqual(t, errorText(c.delete("audit")), busy)
		wantEqual(t, errorText(c.create(audit)), busy)

		time.Sleep(time.Millisecond)
		wantEqual(t, errorText(c.get("audit")), "")
		last := c.mustAccept(c.status(e))
		wantEqual(t, outcome(last), "SUCCESS")
		wantEqual(t, last.EventTime.Sub(*e.EventTime), time.Minute)
	})
}

func TestTokensAndRequestsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, logGroup, sandbox.Options{})
		first := c.mustAccept(c.createWith(`{}`, "token"))
		time.Sleep(36*time.Hour - time.Second)
		again := c.mustAccept(c.createWith(`{}`, "token"))
		wantEqual(t, *again.RequestToken+" "+outcome(again), *first.RequestToken+" SUCCESS")
		wantPrefix(t, errorText(c.createWith(`{ }`, "token")), "ClientTokenConflictException")
		wantEqual(t, len(c.list("")), 1)

		time.Sleep(time.Second)
		c.mustSucceed(c.createWith(`{}`, "token"))
		wantEqual(t, len(c.list("")), 2)

		time.Sleep(7*24*time.Hour - 36*time.Hour - time.Second)
		wantEqual(t, errorText(c.status(first)), "")
		time.Sleep(time.Second)
		wantPrefix(t, errorText(c.status(first)), "RequestTokenNotFoundException")
		wantEqual(t, len(c.requests(nil)), 1)
		wantEqual(t, len(c.list("")), 2)
	})
}

func TestCancelUndoesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, logGroup, sandbox.Options{Delay: time.Hour})
		start := time.Now()
		e := c.mustAccept(c.cancel(c.mustAccept(c.create(audit))))
		wantEqual(t, outcome(e), "CANCEL_IN_PROGRESS")
		wantEqual(t, outcome(c.wait(e, nil)), "CANCEL_COMPLETE")
		wantEqual(t, time.Since(start) < time.Second, true)
		c.read("audit")
		time.Sleep(2 * time.Hour)
		wantEqual(t, outcome(c.wait(e, nil)), "CANCEL_COMPLETE")
	})
}

func TestAnEmptyPatchStaysPending(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, logGroup, sandbox.Options{})
		e := c.mustAccept(c.update(c.mustSucceed(c.create(audit)), `[]`))
		time.Sleep(24 * time.Hour)
		wantEqual(t, outcome(c.wait(e, nil)), "PENDING")
		wantEqual(t, outcome(c.wait(c.cancel(e))), "CANCEL_COMPLETE")
		c.mustSucceed(c.delete("audit"))
	})
}

func (c client) requests(filter *types.ResourceRequestStatusFilter) (all []string) {
	pages := cc.NewListResourceRequestsPaginator(c.api, &cc.ListResourceRequestsInput{ResourceRequestStatusFilter: filter})
	for pages.HasMorePages() {
		page, err := pages.NextPage(context.Background())
		if err != nil {
			c.Fatal(err)
		}
		for _, e := range page.ResourceRequestStatusSummaries {
			all = append(all, fmt.Sprint(e.Operation, " ", *e.Identifier))
		}
	}
	return all
}

func TestRequestsArePagedNewestFirst(t *testing.T) {
	c := connect(t, logGroup, sandbox.Options{})
	for i := range 44 {
		c.mustSucceed(c.create(fmt.Sprintf(`{"LogGroupName":"g%d"}`, i)))
	}
	c.wait(c.delete("gone"))
	all := c.requests(nil)
	wantEqual(t, fmt.Sprint(len(all), all[:2], c.server.Calls()[sandbox.OpRequests]), "45 [DELETE gone CREATE g43] 3")
	wantEqual(t, len(c.requests(&types.ResourceRequestStatusFilter{Operations: []types.Operation{"CREATE", "UPDATE"}})), 44)
	wantEqual(t, strings.Join(c.requests(&types.ResourceRequestStatusFilter{OperationStatuses: []types.OperationStatus{"FAILED"}}), ""), "DELETE gone")
}
