package deploy_test

import (
	"slices"
	"strings"
	"testing"

	"ccctl/internal/deploy"
	"ccctl/internal/document"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/sandbox"
	"ccctl/internal/source"
)

func inSandbox(t *testing.T, test func(*enginetest.World)) {
	enginetest.OnFakeClock(t, sandbox.Options{}, test)
}

func setFault(w *enginetest.World, text string) {
	w.Helper()
	fault, err := sandbox.ParseFault(text)
	w.Must(err)
	w.Server.SetFaults(fault)
}

func deleteFails(w *enginetest.World, text, want string) {
	w.Helper()
	w.Args.Goal = source.Deleted
	w.Fails(text, want)
	w.WantWrites()
	w.Args.Goal = source.Present
}

func TestWhatAKeptResourceRefersToIsNotDeleted(t *testing.T) {
	for name, c := range map[string]struct{ reference, where string }{
		"a create-only value whose line is deleted": {"Parent: !Ref Key", "Parent"},
		"one that no read shows":                    {"Seed: !Ref Key", "Seed"},
		"inside a longer text":                      {`Parent: !Sub "key/${Key}/*"`, "Parent"},
	} {
		t.Run(name, func(t *testing.T) {
			inSandbox(t, func(w *enginetest.World) {
				w.Args.AllowDelete = true
				w.Apply(things("Key: {}", "User: {"+c.reference+"}"), "Key:create User:create")
				w.Apply(things("Key: {}", "User: {}"), "Key:none User:none")
				w.Fails(things("User: {}"), "Key cannot be deleted: User stays, and still refers to it in "+c.where)
				w.WantWrites()
			})
		})
	}
}

func TestAReferenceThatThePlanRemovesDoesNotCount(t *testing.T) {
	const role = "  Role: {Type: AWS::IAM::Role, Properties: {RoleName: app, AssumeRolePolicyDocument: {}}}\n"
	const group = "  Logs: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: app, Tags: [{Key: a, Value: app}]}}\n"
	inSandbox(t, func(w *enginetest.World) {
		w.Args.AllowDelete = true
		w.Apply(things("User: {Note: !GetAtt Role.Arn}")+role+group, "User:create Role:create Logs:create")
		w.Apply(things("User: {}")+group, "User:update Logs:none Role:delete")
	})
}

func TestADeleteStopsIfTheReferenceWasNotRemovedAfterAll(t *testing.T) {
	var stuck *document.Node
	enginetest.OnFakeClock(t, reading("Note", func(stored *document.Node) *document.Node {
		if stored.Get("Size") == nil {
			return nil
		}
		if stuck == nil {
			stuck = stored.Get("Note")
		}
		return stuck
	}), func(w *enginetest.World) {
		w.Args.AllowDelete = true
		w.Apply(things("Key: {}", "User: {Size: 1, Note: !Ref Key}"), "Key:create User:create")
		w.Fails(things("User: {Size: 1}"), "still refers to it in Note")
		w.WantWrites("UpdateResource")
	})
}

func TestTeardownSparesWhatARetainedResourceNeeds(t *testing.T) {
	text := things("Key: {}") + "  Data: {Type: Test::Shop::Thing, DeletionPolicy: Retain, Properties: {Parent: !Ref Key}}"
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(text, "Key:create Data:create")
		deleteFails(w, text, "Key cannot be deleted: Data stays")
		w.Args.Forget = []string{"Key"}
		w.Delete(text, "")
	})
}

func TestAnAddressIsAReferenceToo(t *testing.T) {
	for held, value := range map[string]string{
		"{Type: AWS::EC2::EIP}":                             "!GetAtt Held.AllocationId",
		"{Type: AWS::EC2::EIP, Properties: {Domain: vpc}}":  "!Sub '${Held}/32'",
		"{Type: AWS::ElasticLoadBalancingV2::LoadBalancer}": "!GetAtt Held.DNSName",
	} {
		text := "Resources:\n  Held: " + held + "\n  Data: {Type: AWS::SSM::Parameter, DeletionPolicy: Retain, " +
			"Properties: {Type: String, Value: " + value + "}}"
		inSandbox(t, func(w *enginetest.World) {
			w.Apply(text, "Held:create Data:create")
			deleteFails(w, text, "Held cannot be deleted: Data stays")
		})
	}
}

func TestAnInstanceMayGoWhileItsElasticIPStays(t *testing.T) {
	const staying = `Resources:
  Ip: {Type: AWS::EC2::EIP}
  Data: {Type: AWS::SSM::Parameter, Properties: {Type: String, Value: !Ref Ip}}
`
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(staying+"  Box: {Type: AWS::EC2::Instance, Properties: {ImageId: ami-1}}", "Ip:create Data:create Box:create")
		box := w.Resources("AWS::EC2::Instance")[0]
		box.Properties.Set("PublicIp", w.Resources("AWS::EC2::EIP")[0].Properties.Get("PublicIp"))
		w.Must(w.Server.Seed(enginetest.Region, box))
		w.Args.AllowDelete = true
		w.Apply(staying, "Ip:none Data:none Box:delete")
	})
}

func TestAnIdentifierThatAnotherEntryHoldsIsNotDeleted(t *testing.T) {
	const group = ": {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: audit}}}"
	inSandbox(t, func(w *enginetest.World) {
		w.Apply("Resources: {New"+group, "New:create")
		twice := strings.Replace(w.RecordText(), `"New": {`, `"Old": {"Type": "AWS::Logs::LogGroup", "Identifier": "audit"}, "New": {`, 1)
		w.File("stack.yaml.ccctl.json", twice)
		w.Args.AllowDelete = true
		w.Fails("Resources: {New"+group, "Old cannot be deleted: New is the same resource")
	})
}

func TestTeardownStopsWhereFileAndRecordDisagree(t *testing.T) {
	const applied = "Resources: {Q: {Type: AWS::SQS::Queue, DeletionPolicy: Retain, Properties: {QueueName: jobs}}}"
	for want, edited := range map[string]string{
		"protects nothing":             "Resources: {Q: {Type: AWS::SQS::Queue, Metadata: {DeletionPolicy: Retain}}}",
		"which the file no longer has": "Resources: {Q: {Type: AWS::SQS::Queue, Properties: {QueueName: jobs}}}",
		`no property "QueueNam"`:       strings.Replace(applied, "QueueName", "QueueNam", 1),
		"the QueueName scratch":        strings.Replace(applied, "jobs", "scratch", 1),
		"the type AWS::SNS::Topic":     "Resources: {Q: {Type: AWS::SNS::Topic}}",
	} {
		inSandbox(t, func(w *enginetest.World) {
			w.Apply(applied, "Q:create")
			deleteFails(w, edited, want)
			w.Delete(strings.Replace(applied, "Retain", "Delete", 1), "Q:delete")
		})
	}
}

func TestTeardownNeedsNoParameters(t *testing.T) {
	const text = `Parameters: {Env: {Type: String, Default: prod}, Size: {Type: Number}}
Conditions: {Test: !Equals [!Ref Env, test]}
Resources:
  Topic: {Type: AWS::SNS::Topic, Condition: Test}
  Logs:
    Type: AWS::Logs::LogGroup
    DeletionPolicy: !If [Test, Delete, Retain]
    Properties:
      LogGroupName: !Ref Env
      RetentionInDays: !Ref Size
      Tags: [{Key: a, Value: !Ref Topic}, {Key: b, Value: !If [Test, b, {"Fn::Transform": {Name: Macro}}]}]`
	inSandbox(t, func(w *enginetest.World) {
		w.Args.Parameters.Values = []string{"Env=test", "Size=7"}
		w.Apply(text, "Topic:create Logs:create")
		w.Args.Parameters.Values = nil
		w.Delete(text, "Logs:delete Topic:delete")
	})
}

func TestDeletesFollowTheOrderThatReferencesDoNotShow(t *testing.T) {
	const text = `Resources:
  Bus: {Type: AWS::Events::EventBus, Properties: {Name: orders}}
  Rule: {Type: AWS::Events::Rule, Properties: {Name: all, EventBusName: orders, EventPattern: {source: [shop]}}}`
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(text, "Bus:create Rule:create")
		w.Args.Goal = source.Deleted
		_, err := w.Run(text, func(planned deploy.Planned) {
			if after := planned.Changes.Operations[0].After; len(after) != 1 || after[0] != 1 {
				t.Errorf("the bus is deleted after %v", after)
			}
		})
		w.Must(err)
	})
}

func TestDeletesFollowTheReferencesThatAWSHolds(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(things("Key: {}", "User: {Parent: !Ref Key}"), "Key:create User:create")
		key := w.Resources(enginetest.Thing)
		withoutLine := things("Key: {}", "User: {}")
		w.Apply(withoutLine, "Key:none User:none")
		if key[0].Properties.Get("Parent") != nil {
			key = key[1:]
		}
		user := childOf(w, key[0].Identifier)
		setFault(w, "failed,op=delete,id="+user)
		w.Args.Goal = source.Deleted
		w.Fails(withoutLine, "not started: Key")
		wantThings(w, 2)
	})
}

func TestWhatAForgottenResourceRefersToIsNotDeleted(t *testing.T) {
	text := things("Key: {}", "User: {Note: !Ref Key}")
	const refusal = "Key cannot be deleted: User stays, and still refers to it in Note"
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(text, "Key:create User:create")
		w.Args.AllowDelete, w.Args.Forget = true, []string{"User"}
		deleteFails(w, text, refusal)
		w.Fails(things(), refusal)

		isUser := func(r sandbox.Resource) bool { return r.Properties.Get("Note") != nil }
		all := w.Resources(enginetest.Thing)
		user := all[slices.IndexFunc(all, isUser)].Identifier
		setFault(w, "error,code=AccessDenied,op=get,id="+user)
		w.Fails(things(), refusal)

		w.Server.SetFaults()
		w.DeleteOutside(enginetest.Thing, user)
		w.Apply(things(), "Key:delete")
	})
}

func TestARetainedPartIsLostOnlyOnTheUsersWord(t *testing.T) {
	logs := func(policy string) string {
		return "Resources:\n  Group: {Type: AWS::Logs::LogGroup" + policy + "}\n" +
			"  Stream: {Type: AWS::Logs::LogStream, DeletionPolicy: Retain, Properties: {LogGroupName: !Ref Group}}\n"
	}
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(logs(""), "Group:create Stream:create")
		deleteFails(w, logs(", DeletionPolicy: Delete"), "--allow-data-loss")
		w.Args.AllowDataLoss = true
		deleteFails(w, logs(""), "Stream stays, and still refers to it")
		w.Delete(logs(", DeletionPolicy: Delete"), "Group:delete")
		w.WantSaid("Stream is retained, but is part of it and is lost with it")
	})
}

func TestANameInsideALongerTextIsAReference(t *testing.T) {
	const bucket = "Resources:\n  Data: {Type: AWS::S3::Bucket, Properties: {BucketName: data}}\n"
	retained := func(properties string) string {
		return "  Note: {Type: AWS::SSM::Parameter, DeletionPolicy: Retain, Properties: {Type: String, " + properties + "}}\n"
	}
	for properties, refers := range map[string]bool{
		`Value: !Sub '{"bucket": "${Data}"}'`:        true,
		`Value: !GetAtt Data.RegionalDomainName`:     true,
		`Value: "s3://data/logs"`:                    true,
		`Value: "https://data.s3.amazonaws.com/a"`:   true,
		`Value: "s3://data.old/logs"`:                false,
		`Value: /var/data/logs`:                      false,
		`Value: !Sub "${Data}-old"`:                  false,
		`Value: x, Name: !Sub "/about/${Data}"`:      false,
		`Value: x, Tags: {about: !Sub "in ${Data}"}`: false,
	} {
		t.Run(properties, func(t *testing.T) {
			inSandbox(t, func(w *enginetest.World) {
				text := bucket + retained(properties)
				w.Apply(text, "Data:create Note:create")
				if refers {
					deleteFails(w, text, "Data cannot be deleted: Note stays")
				} else {
					w.Delete(text, "Data:delete")
				}
			})
		})
	}
}

func TestAnIDAtTheStartOfAHostNameIsAReference(t *testing.T) {
	const text = `Resources:
  Api: {Type: AWS::ApiGateway::RestApi, Properties: {Name: shop}}
  Host:
    Type: AWS::SSM::Parameter
    DeletionPolicy: Retain
    Properties: {Type: String, Value: !Sub "${Api}.execute-api.us-east-1.amazonaws.com"}
`
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(text, "Api:create Host:create")
		deleteFails(w, text, "Api cannot be deleted: Host stays")
	})
}

func TestWhatADynamicReferenceReadsIsNotDeleted(t *testing.T) {
	for reference, source := range map[string]string{
		"secretsmanager:db": "{Type: AWS::SecretsManager::Secret, Properties: {Name: db, SecretString: hunter22}}",
		"ssm:/app/db:1":     "{Type: AWS::SSM::Parameter, Properties: {Name: /app/db, Type: String, Value: host}}",
	} {
		inSandbox(t, func(w *enginetest.World) {
			w.Args.AllowDelete = true
			reader := "  App: {Type: AWS::SNS::Topic, Properties: {DisplayName: '{{resolve:" + reference + "}}'}}\n"
			namesake := "  Logs: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: db}}\n"
			source := "Resources:\n  Db: " + source + "\n"
			w.Apply(source+namesake, "Db:create Logs:create")
			w.Apply(source+reader, "Db:none App:create Logs:delete")
			w.Fails("Resources:\n"+reader, "Db cannot be deleted: App stays, and still refers to it in a dynamic reference")
			w.Delete(source+reader, "Db:delete App:delete")
		})
	}
}

func TestDeletingADatabaseWithNoPolicyWarns(t *testing.T) {
	const warning = "would take a final snapshot"
	for body, warns := range map[string]bool{
		"Properties: {Engine: postgres}":                                true,
		"Properties: {Engine: postgres}, DeletionPolicy: Delete":        false,
		"Properties: {Engine: aurora-mysql, DBClusterIdentifier: main}": false,
	} {
		inSandbox(t, func(w *enginetest.World) {
			text := "Resources: {Db: {Type: AWS::RDS::DBInstance, " + body + "}}"
			w.Apply(text, "Db:create")
			w.Delete(text, "Db:delete")
			if strings.Contains(w.Said(), warning) != warns {
				t.Errorf("with %s, want a warning: %v\n%s", body, warns, w.Said())
			}
		})
	}
}
