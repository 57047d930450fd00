package deploy_test

import (
	"strings"
	"testing"

	"ccctl/internal/engine/enginetest"
)

func TestARefThatHoldsARevisionFollowsAnUpdate(t *testing.T) {
	stack := func(attempts string) string {
		return things("User: {Note: !Ref Job}") + "  Job: {Type: AWS::Batch::JobDefinition, " +
			"Properties: {JobDefinitionName: job, Type: container, RetryStrategy: {Attempts: " + attempts + "}}}\n"
	}
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(stack("1"), "User:create Job:create")
		w.WantWrites("job", "job-definition/job:1")
		w.Apply(stack("2"), "User:update Job:update")
		w.Apply(stack("2"), "User:none Job:none")
	})
}

func TestAGroupInTheDefaultVPCGoesByItsName(t *testing.T) {
	withSiblings(t, func(w *enginetest.World) {
		stack := webGroup("GroupName: web, "+ingress(443)) + peers
		w.Apply(stack, "Web:create Peers:create")
		w.WantWrites("web", `"GroupId":"web"`)
		read, err := w.Cloud.Get(w.Context(), groupType, "web")
		if err != nil || !strings.Contains(read.Properties, "7000") {
			t.Errorf("a read by name gave %v %v, want the group with its sibling's rule", read, err)
		}
		wantDiffers(w, stack, "")
	})
}
