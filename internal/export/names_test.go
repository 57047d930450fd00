package export

import "testing"

func TestANameIsFoundWhereverTheTypeKeepsIt(t *testing.T) {
	result := Build([]Resource{
		live(t, "ECS::TaskDefinition", "arn:aws:ecs:us-east-1:123456789012:task-definition/web:1", "Family: web"),
		live(t, "CloudFront::KeyGroup", "id-1", "Id: id-1, KeyGroupConfig: {Name: signers, Items: [k]}"),
		live(t, "Events::Rule", "arn:aws:events:us-east-1:123456789012:rule/nightly", "Name: nightly"),
		live(t, "CloudWatch::Alarm", "late", "AlarmName: late, Dimensions: [{Name: RuleName, Value: nightly}]"),
	}, here)
	wantAt(t, result, "WebTaskDefinition.Properties.Family", "web")
	wantAt(t, result, "SignersKeyGroup.Properties.KeyGroupConfig.Name", "signers")
	wantAt(t, result, "LateAlarm.Properties.Dimensions", "[{Name: RuleName, Value: !Ref NightlyRule}]")
}
