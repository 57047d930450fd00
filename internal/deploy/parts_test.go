package deploy_test

import (
	"strings"
	"testing"

	"ccctl/internal/engine/enginetest"
)

const roleWithPolicy = `Resources:
  Role: {Type: AWS::IAM::Role, Properties: {RoleName: app, Path: /one/, AssumeRolePolicyDocument: {}}}
  Policy: {Type: AWS::IAM::RolePolicy, Properties: {RoleName: !Ref Role, PolicyName: read, PolicyDocument: {}}}`

func retainingPolicy(text, attribute string) string {
	return strings.Replace(text, "::RolePolicy,", "::RolePolicy, "+attribute+": Retain,", 1)
}

func TestAPartIsReplacedWithAParentThatKeepsItsName(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"replaced": {strings.Replace(roleWithPolicy, "/one/", "/two/", 1), "Role:replace Policy:replace"},
		"renamed": {
			strings.NewReplacer("  Role:", "  App:", "Ref Role", "Ref App").Replace(roleWithPolicy),
			"App:create Policy:replace Role:delete",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inSandbox(t, func(w *enginetest.World) {
				setFault(w, "in-use")
				w.Apply(roleWithPolicy, "Role:create Policy:create")
				w.Args.AllowDelete, w.Args.AllowReplace = true, true
				w.Fails(retainingPolicy(c.text, "UpdateReplacePolicy"), "is to be retained")
				w.Apply(c.text, c.want)
				w.WantWrites("DeleteResource read|app", "DeleteResource app", `"Path"`, `"PolicyName"`)
			})
		})
	}
}

func TestAParentIsNotMadeAgainUnderAPartThatStays(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(retainingPolicy(roleWithPolicy, "DeletionPolicy"), "Role:create Policy:create")
		w.Args.Replace = []string{"Role"}
		role, _, _ := strings.Cut(roleWithPolicy, "  Policy:")
		w.Fails(role, "Role cannot be deleted and made again: Policy stays, and is part of it")
		w.WantWrites()
	})
}

func TestAPartThatMovesAwayIsDeletedBeforeItsOldParent(t *testing.T) {
	const other = "\n  Other: {Type: AWS::IAM::Role, Properties: {RoleName: other, AssumeRolePolicyDocument: {}}}"
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(roleWithPolicy+other, "Role:create Policy:create Other:create")
		w.Args.AllowReplace = true
		moved := strings.NewReplacer("/one/", "/two/", "Ref Role", "Ref Other").Replace(roleWithPolicy)
		w.Apply(moved+other, "Role:replace Policy:replace Other:none")
		w.WantWrites(`"RoleName":"other"`, "DeleteResource read|app", "DeleteResource app", "/two/")
	})
}

func TestAPartIsKnownByItsParentsIdentifierOrARN(t *testing.T) {
	for name, c := range map[string]struct{ parent, part, want string }{
		"bucket policy": {
			"{Type: AWS::S3::Bucket, Properties: {BucketName: data}}",
			"{Type: AWS::S3::BucketPolicy, Properties: {Bucket: !Ref Parent, PolicyDocument: {}}}", "replace",
		},
		"queue policy": {
			"{Type: AWS::SQS::Queue, Properties: {QueueName: jobs}}",
			"{Type: AWS::SQS::QueueInlinePolicy, Properties: {Queue: !Ref Parent, PolicyDocument: {}}}", "replace",
		},
		"subscription": {
			"{Type: AWS::SNS::Topic, Properties: {TopicName: news}}",
			"{Type: AWS::SNS::Subscription, Properties: {TopicArn: !Ref Parent, Protocol: sms, Endpoint: x}}", "replace",
		},
		"namesake": {
			"{Type: AWS::S3::Bucket, Properties: {BucketName: data}}",
			"{Type: AWS::Logs::LogGroup, Properties: {LogGroupName: !Ref Parent}}", "none",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inSandbox(t, func(w *enginetest.World) {
				text := "Resources:\n  Parent: " + c.parent + "\n  Part: " + c.part
				w.Apply(text, "Parent:create Part:create")
				w.Args.Replace = []string{"Parent"}
				w.Args.AllowReplace, w.Args.AllowDataLoss = true, true
				w.Apply(text, "Parent:replace Part:"+c.want)
			})
		})
	}
}

func TestThePlanNamesWhatUsesAResourceThatIsMadeAgain(t *testing.T) {
	const text = roleWithPolicy + "\n  Profile: {Type: AWS::IAM::InstanceProfile, Properties: {Roles: [!Ref Role]}}"
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(text, "Role:create Policy:create Profile:create")
		w.Args.AllowReplace = true
		w.Apply(strings.Replace(text, "/one/", "/two/", 1), "Role:replace Policy:replace Profile:none")
		w.WantSaid("it is in use by Profile, so")
	})
}

func TestAPartInDoubtIsReplacedWithItsParent(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		role, _, _ := strings.Cut(roleWithPolicy, "  Policy:")
		w.Apply(role, "Role:create")
		setFault(w, "lost-reply")
		w.Fails(roleWithPolicy, "outcome is unknown")

		setFault(w, "in-use")
		w.Args.AllowReplace, w.Args.Replace = true, []string{"Role"}
		w.Apply(roleWithPolicy, "Role:replace Policy:replace")
		w.WantWrites(`"PolicyName"`, "DeleteResource read|app", "DeleteResource app", `"Path"`, `"PolicyName"`)
	})
}
