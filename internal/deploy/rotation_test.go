package deploy_test

import (
	"strings"
	"testing"

	"ccctl/internal/engine/enginetest"
	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/sandboxtest"
	"ccctl/internal/testenv"
)

func setSecret(w *enginetest.World, value string) {
	w.Must(w.Server.Seed(sandbox.DefaultRegion, sandbox.Resource{
		Type: "AWS::SecretsManager::Secret", Identifier: "db",
		Properties: testenv.Doc(w, "{Name: db, SecretString: "+value+"}"),
	}))
}

// Each template has a secret, and the word "before" near it.
var templatesWithSecrets = map[string]string{
	"in a write-only object": `Resources: {A: {Type: AWS::EC2::LaunchTemplate, Properties: {
		LaunchTemplateData: {KeyName: before, UserData: !Base64 "{{resolve:secretsmanager:db}}"}}}}`,
	"in an unordered list": `Resources: {A: {Type: AWS::SNS::Topic, Properties: {
		Tags: [{Key: a, Value: before}, {Key: b, Value: "{{resolve:secretsmanager:db}}"}, {Key: c, Value: c}]}}}`,
	"in the same text": `Resources: {A: {Type: AWS::SNS::Topic, Properties: {
		DisplayName: "before {{resolve:secretsmanager:db}}"}}}`,
	"in a stack": `Resources: {A: {Type: Custom::Thing, Properties: {
		ServiceToken: "arn:aws:lambda:us-east-1:123456789012:function:f", Word: before, Key: "{{resolve:secretsmanager:db}}"}}}`,
}

func TestARotationIsNoDifferenceAndHidesNoEdit(t *testing.T) {
	for name, text := range templatesWithSecrets {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text = strings.ReplaceAll(text, "\t", " ")
			enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
				sandboxtest.Inject(w, w.Server, "shuffle")
				w.Args.AllowStacks = true
				setSecret(w, "s3cret-one")
				w.Apply(text, "A:create")
				setSecret(w, "s3cret-two")
				w.Apply(text, "A:none")
				w.Apply(text, "A:none")
				w.WantSaid("has a new version")

				edited := strings.Replace(text, "before", "after", 1)
				w.Apply(edited, "A:update")
				if sent := strings.Join(w.Writes(), ""); !strings.Contains(sent, "s3cret-two") && !strings.Contains(sent, "czNjcmV0LXR3bw") {
					w.Errorf("the update lacks the new secret: %s", sent)
				}
				w.WantNotSaid("s3cret")
				w.Apply(edited, "A:none")
				w.WantNotSaid("new version")
				if strings.Contains(w.RecordText(), "s3cret") {
					w.Errorf("the record holds the secret:\n%s", w.RecordText())
				}
			})
		})
	}
}

func TestAnEditedReferenceReplacesAndARotationDoesNot(t *testing.T) {
	const text = `Resources: {A: {Type: AWS::ECS::TaskDefinition, Properties: {ContainerDefinitions: [
  {Name: a, Image: b, Environment: [{Name: Key, Value: "{{resolve:secretsmanager:db:SecretString:one}}"}]}]}}}`
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.Args.AllowReplace = true
		setSecret(w, `'{"one": "s3cret-one", "two": "s3cret-two"}'`)
		w.Apply(text, "A:create")
		setSecret(w, `'{"one": "s3cret-new", "two": "s3cret-two"}'`)
		w.Apply(text, "A:none")
		w.Apply(strings.Replace(text, ":one", ":two", 1), "A:replace")
	})
}
