package deploy_test

import (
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
