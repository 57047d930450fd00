package deploy_test

import (
	"testing"

	"ccctl/internal/engine/enginetest"
)

// Dropped refers to a group that is deleted first to free its name, so its own delete moves forward too.
func TestADeleteThatMovesForwardStillWaitsForItsUsers(t *testing.T) {
	const group = "  Logs: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: app}}\n"
	for name, c := range map[string]struct {
		user   string
		writes []string
	}{
		"an update that can come first": {
			"User: {Note: free}",
			[]string{"free", "DeleteResource", "DeleteResource app", "LogGroupName"},
		},
		"one that needs the new group": {
			"User: {Note: !Ref Logs}",
			[]string{"DeleteResource app", "LogGroupName", "UpdateResource", "DeleteResource"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			inSandbox(t, func(w *enginetest.World) {
				before := things("User: {Note: !Ref Dropped}", "Dropped: {Note: !GetAtt Logs.Arn}")
				w.Apply(before+group, "User:create Dropped:create Logs:create")
				w.Args.AllowDelete, w.Args.AllowDataLoss, w.Args.Replace = true, true, []string{"Logs"}
				setFault(w, "slow,op=update,for=5s")
				w.Apply(things(c.user)+group, "User:update Logs:replace Dropped:delete")
				w.WantWrites(c.writes...)
			})
		})
	}
}
