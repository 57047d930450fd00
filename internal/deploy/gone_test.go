package deploy_test

import (
	"testing"

	"ccctl/internal/engine/enginetest"
)

func TestTheEntryOfAGoneResourceDoesNotClaimAnotherOfItsName(t *testing.T) {
	const logGroup = "AWS::Logs::LogGroup"
	successors := map[string]string{
		"another type": "Type: AWS::ECS::Cluster, Properties: {ClusterName: other}",
		"another name": "Type: AWS::Logs::LogGroup, Properties: {LogGroupName: other}",
	}
	for name, successor := range successors {
		t.Run(name, func(t *testing.T) {
			inSandbox(t, func(w *enginetest.World) {
				const taken = "{Type: " + logGroup + ", Properties: {LogGroupName: taken}}"
				w.Apply("Resources: {A: "+taken+"}", "A:create")
				w.DeleteOutside(logGroup, "taken")

				// B's create fails and leaves the group, so A's never begins.
				edited := "Resources: {B: " + taken + ", A: {DependsOn: B, " + successor + "}}"
				setFault(w, "failed,leave")
				w.Fails(edited, "not started: A")

				w.Server.SetFaults()
				w.Args.Adopt = map[string]string{"B": "taken"}
				w.Apply(edited, "B:none A:create")
			})
		})
	}
}
