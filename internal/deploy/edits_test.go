package deploy_test

import (
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/testenv"
)

const someKey = "arn:aws:kms:us-east-1:123456789012:key/1b2c3d4e-5f60-4718-8293-a4b5c6d7e8f9"

func TestAnEditThatARuleWouldHideIsSentOnce(t *testing.T) {
	endpoint := func(attributes string) string {
		return "Resources: {Db: {Type: AWS::DMS::Endpoint, Properties: " +
			"{EndpointType: source, EngineName: mysql, ExtraConnectionAttributes: '" + attributes + "'}}}"
	}
	padded := func(*document.Node) *document.Node { return document.NewString("a=1;b=2") }
	enginetest.OnFakeClock(t, reading("ExtraConnectionAttributes", padded), func(w *enginetest.World) {
		w.Apply(endpoint("a=1;b=2"), "Db:create")
		w.Apply(endpoint("a=1"), "Db:update")
		w.WantWrites(`"a=1"`)
		w.WantNotSaid("did not apply")
		w.Apply(endpoint("a=1"), "Db:none")
	})
}

func TestANewOrderIsSentOnceThoughAWSKeepsItsOwn(t *testing.T) {
	alarm := func(actions string) string {
		return "Resources: {Alarm: {Type: AWS::CloudWatch::CompositeAlarm, Properties: " +
			"{AlarmRule: 'TRUE', AlarmActions: [" + actions + "]}}}"
	}
	sorted := func(*document.Node) *document.Node { return testenv.Doc(t, "[a, b]") }
	enginetest.OnFakeClock(t, reading("AlarmActions", sorted), func(w *enginetest.World) {
		w.Apply(alarm("a, b"), "Alarm:create")
		w.Apply(alarm("b, a"), "Alarm:update")
		w.Apply(alarm("b, a"), "Alarm:none")
	})
}

func TestANewAliasForACreateOnlyKeyIsAReplacement(t *testing.T) {
	files := func(key string) string {
		return "Resources: {Files: {Type: AWS::EFS::FileSystem, Properties: {Encrypted: true, KmsKeyId: " + key + "}}}"
	}
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(files(someKey), "Files:create")
		w.Fails(files("alias/new"), "--allow-replace")
	})
}

func TestOnlyAWriteOnlyValueThatMayHaveBeenSentMayBeReset(t *testing.T) {
	const warning = "may reset write-only values that this update does not supply: Password"
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(things("A: {Size: 1}"), "A:create")
		w.Apply(things("A: {Size: 2}"), "A:update")
		w.WantNotSaid(warning)
		w.Apply(things("A: {Size: 2, Password: hunter22}"), "A:update")
		w.Apply(things("A: {Size: 3}"), "A:update")
		w.WantSaid(warning)

		w.Args.Forget = []string{"A"}
		w.Args.Adopt = map[string]string{"B": w.Resources(enginetest.Thing)[0].Identifier}
		w.Apply(things("B: {Size: 3}"), "B:none")
		w.Args.Forget, w.Args.Adopt = nil, nil
		w.Apply(things("B: {Size: 4}"), "B:update")
		w.WantSaid(warning)
	})
}
