package simulation

import (
	"errors"
	"fmt"
	"testing"

	"ccctl/internal/simulation/model"
)

// written is a resource as a template has it, with its label and the given pairs of a property and its value.
func written(name, typeName string, number int, pairs ...string) *model.Resource {
	r := &model.Resource{Name: name, Kind: model.KindOf(typeName), Label: fmt.Sprintf("label%dx", number)}
	r.Values = map[string]string{"Tags": r.Label}
	for i := 0; i < len(pairs); i += 2 {
		r.Values[pairs[i]] = pairs[i+1]
	}
	return r
}

func TestAServiceTakesANewImageWhereverItIsKilled(t *testing.T) {
	killAtEveryStep(t, "Service:update Task:replace Cluster:none", func(version int) []*model.Resource {
		containers := fmt.Sprintf(`[{"Name": "app", "Image": "app:%d"}]`, version)
		return []*model.Resource{
			written("Service", model.Service, 1, "Cluster", "Cluster", "TaskDefinition", "Task", "DesiredCount", "2"),
			written("Task", model.TaskDefinition, 2, "Family", "1", "ContainerDefinitions", containers),
			written("Cluster", model.Cluster, 3),
		}
	})
}

func TestAVPCTakesANewBlockWhereverItIsKilled(t *testing.T) {
	killAtEveryStep(t, "Vpc:replace Public:replace Private:replace", func(version int) []*model.Resource {
		return []*model.Resource{
			written("Vpc", model.VPC, 1, "CidrBlock", fmt.Sprintf(`"10.0.0.0/%d"`, 18-version)),
			written("Public", model.Subnet, 2, "VpcId", "Vpc", "CidrBlock", "1"),
			written("Private", model.Subnet, 3, "VpcId", "Vpc", "CidrBlock", "2"),
		}
	})
}

// killAtEveryStep goes from version 1 of a template to version 2 with apply --allow-replace. It kills that run
// at each of its calls in each way, until one gets through, and wants one more run to finish the job.
func killAtEveryStep(t *testing.T, wantPlan string, resources func(version int) []*model.Resource) {
	apply := command{Flags: model.Flags{AllowReplace: true}, concurrency: manyAtOnce}
	killed := 0
	for _, kill := range kills {
		for atCall, gotThrough := 2, false; !gotThrough && !t.Failed(); atCall++ {
			inWorld(t, uint64(atCall), inMemory, func(w *world) {
				w.author.Template.Resources = resources(1)
				w.judged("the first apply", w.run(apply).err)

				w.author.Template.Resources = resources(2)
				troubled := apply
				troubled.trouble = trouble{mishap: kill, atCall: atCall}
				last := w.run(troubled)
				if got := last.actions(); got != wantPlan {
					w.judged("the plan", errors.New(got))
				}
				gotThrough = last.calls-last.approvedAt+1 < atCall
				if last.dead {
					killed++
					last = w.run(apply)
				}
				w.judged("the last apply", last.err)
				w.wantDiff(model.Key{})
				if account := w.service.account(); len(account) != len(resources(2)) {
					w.judged("in the end", fmt.Errorf("there are %v", account.Keys()))
				}
			})
		}
	}
	t.Logf("killed in %d places", killed)
	if killed == 0 {
		t.Error("no run was killed")
	}
}
