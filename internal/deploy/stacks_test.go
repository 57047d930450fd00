package deploy_test

import (
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/stack"
	"ccctl/internal/testenv"
)

// A gadget has no handlers, until a test gives it some.
const gadgetSchema = `{
  "typeName": "Test::Shop::Gadget",
  "properties": {
    "Id": {"type": "string"}, "Arn": {"type": "string"}, "Ports": {"type": "array", "items": {"type": "string"}},
    "Note": {"type": "string"}, "Zone": {"type": "string"}, "Size": {"type": "integer"},
    "GadgetName": {"type": "string"}
  },
  "additionalProperties": false,
  "primaryIdentifier": ["/properties/Id"],
  "readOnlyProperties": ["/properties/Id", "/properties/Arn", "/properties/Ports"],
  "createOnlyProperties": ["/properties/Zone", "/properties/GadgetName"],
  "conditionalCreateOnlyProperties": ["/properties/Size"]
}`

func withStacks(t *testing.T, test func(*enginetest.World)) {
	inSandbox(t, func(w *enginetest.World) {
		w.AddSchema("test-shop-gadget.json", gadgetSchema)
		w.Args.AllowStacks = true
		test(w)
	})
}

// gadget is a template whose last resource is the gadget G. attributes end in a comma.
func gadget(attributes, properties string, others ...string) string {
	return strings.TrimSuffix(things(others...), "  {}") +
		"  G: {Type: Test::Shop::Gadget, " + attributes + " Properties: {" + properties + "}}\n"
}

func wantStacks(w *enginetest.World, n int) {
	w.Helper()
	if got := len(w.Resources(stack.TypeName)); got != n {
		w.Fatalf("there are %d stacks, want %d\n%s", got, n, w.Said())
	}
}

func outputOf(w *enginetest.World, key string) string {
	value, _ := stack.Output(w.Resources(stack.TypeName)[0].Properties, key)
	return value.Scalar()
}

func TestAHeldResourceGoesThroughItsLife(t *testing.T) {
	withStacks(t, func(w *enginetest.World) {
		w.Apply(gadget("", "Note: a, Zone: z", "A: {Parent: !Ref G}"), "A:create G:create")
		w.WantSaid("+ create G (Test::Shop::Gadget)\n  + Note: a")
		w.WantSaid("drift in it cannot be seen")
		if childOf(w, outputOf(w, stack.RefOutput)) == "" {
			t.Error("A does not have the Ref of G")
		}
		w.Apply(gadget("", "Note: a, Zone: z", "A: {Parent: !Ref G}"), "A:none G:none")
		w.Apply(gadget("", "Zone: z", "A: {Parent: !Ref G}"), "A:none G:update")
		w.WantSaid("- Note: a")

		withList := gadget("", "Zone: z", "A: {Parent: !Ref G, Note: !Select [0, !GetAtt G.Ports]}")
		w.Apply(withList, "A:update G:update")
		w.WantSaid("gains an output for Ports")
		w.Apply(withList, "A:none G:none")
		w.Fails(gadget("", "Zone: z", "A: {Parent: !GetAtt G.Arm}"), `did you mean "Arn"`)

		w.Args.AllowStacks = false
		w.Fails(withList, "--allow-stacks")
		w.Delete(withList, "A:delete G:delete")
		wantStacks(w, 0)
	})
}

func TestASecretGoesIntoAStackAsAParameter(t *testing.T) {
	withStacks(t, func(w *enginetest.World) {
		w.Apply(gadget("", "Note: !Ref Secret"), "G:create")
		w.Apply(gadget("", "Note: !Ref Secret"), "G:none")
		w.Args.Parameters.Values = []string{"Secret=second-secret"}
		w.Apply(gadget("", "Note: !Ref Secret"), "G:update")
		w.WantNotSaid("second-secret")
		w.Args.AllowReplace = true
		w.Apply(gadget("", "Note: !Ref Secret, Size: 1"), "G:update")
		w.WantWrites("second-secret") // the read has only asterisks
		stored := w.Resources(stack.TypeName)[0].Properties.JSON() + w.RecordText()
		if strings.Contains(stored, "-secret") {
			t.Errorf("a secret is in %s", stored)
		}
	})
}

func TestASecretThatChangesBesideAnotherValueIsNotHidden(t *testing.T) {
	project := func(secret, plain string) string {
		return `Parameters: {Pin: {Type: String, NoEcho: true, Default: ` + secret + `}}
Resources:
  Build:
    Type: AWS::CodeBuild::Project
    Properties:
      ServiceRole: arn:aws:iam::123456789012:role/build
      Artifacts: {Type: NO_ARTIFACTS}
      Source: {Type: NO_SOURCE}
      Environment: {Type: LINUX_CONTAINER, ComputeType: BUILD_GENERAL1_SMALL, Image: i,
        EnvironmentVariables: [{Name: A, Value: !Ref Pin}, {Name: B, Value: ` + plain + `}]}`
	}
	withStacks(t, func(w *enginetest.World) {
		w.Apply(project("first-secret", "before"), "Build:create")
		w.Apply(project("second-secret", "after"), "Build:update")
		w.WantSaid("a secret in it changes too")
		w.WantSaid("Value: before")
		w.WantNotSaid("-secret")
		w.Apply(project("second-secret", "again"), "Build:update")
		w.WantNotSaid("a secret in it changes")
	})
}

func TestReplacingAHeldResource(t *testing.T) {
	const user = "A: {Note: !Ref G}"
	withStacks(t, func(w *enginetest.World) {
		w.Apply(gadget("", "Zone: a", user), "A:create G:create")
		w.Fails(gadget("", "Zone: b", user), "G needs a replacement, as Zone")
		w.Fails(gadget("", "", user), "G needs a replacement, as Zone")
		w.Fails(gadget("", "Zone: a, Size: 1", user), "G may need a replacement")
		w.WantWrites()

		w.Args.AllowReplace = true
		w.Apply(gadget("", "Zone: b", user), "A:update G:replace")
		w.WantWrites("CreateResource", "UpdateResource", "DeleteResource")
		w.Apply(gadget("UpdateReplacePolicy: Retain,", "Zone: b, Size: 1", user), "A:update G:update")
		w.WantWrites(`"UpdateReplacePolicy":"Retain"`)
		w.Apply(gadget("UpdateReplacePolicy: Retain,", "Zone: c", user), "A:update G:replace")
		wantStacks(w, 2)
		w.Delete(gadget("DeletionPolicy: Retain,", "Zone: c", user), "A:delete")
		wantStacks(w, 2)
	})
}

func TestTheOldStackGoesFirstWhereItCouldUndoTheNew(t *testing.T) {
	withStacks(t, func(w *enginetest.World) {
		w.Args.AllowReplace, w.Args.AllowDelete = true, true
		w.Apply(gadget("", "Note: a"), "G:create")
		w.Args.Replace = []string{"G"}
		w.Apply(gadget("", "Note: b"), "G:replace")
		w.WantWrites("DeleteResource", "CreateResource")
		w.Args.Replace = nil
		w.Apply(strings.Replace(gadget("", "Note: b"), "G:", "H:", 1), "H:create G:delete")
		w.WantWrites("DeleteResource", "CreateResource")
		w.Apply(things("H: {Note: b}"), "H:replace")
		w.WantWrites("DeleteResource", "CreateResource")
	})
}

func TestARenamedResourceKeepsItsNameInItsStack(t *testing.T) {
	withStacks(t, func(w *enginetest.World) {
		w.Apply(gadget("", "GadgetName: g"), "G:create")
		w.Args.Adopt = map[string]string{"H": ""}
		w.Apply(strings.Replace(gadget("", "GadgetName: g, Note: a"), "G:", "H:", 1), "H:update")
		w.WantWrites(`"Resources":{"G":`)
	})
}

func TestAStackThatHoldsMoreIsLeftAlone(t *testing.T) {
	withStacks(t, func(w *enginetest.World) {
		w.Apply(gadget("", "Note: a"), "G:create")
		edited := w.Resources(stack.TypeName)[0]
		edited.Properties.SetAt(document.Path{stack.Body, "Resources", "Data"}, testenv.Doc(t, "Type: AWS::S3::Bucket"))
		w.Must(w.Server.Seed(enginetest.Region, edited))
		w.Fails(gadget("", "Note: b"), "does not hold one Test::Shop::Gadget and nothing else")
		deleteFails(w, gadget("", "Note: b"), "nothing else")
	})
}

func TestATypeThatGainsHandlersStaysInItsStack(t *testing.T) {
	withStacks(t, func(w *enginetest.World) {
		w.Apply(gadget("", "Note: a", "A: {Parent: !GetAtt G.Arn}"), "A:create G:create")
		handlers := `{"handlers": {"create": {}, "read": {}, "update": {}, "delete": {}},`
		w.AddSchema("test-shop-gadget.json", strings.Replace(gadgetSchema, "{", handlers, 1))
		w.Args.AllowStacks = false
		w.Apply(gadget("", "Note: b", "A: {Parent: !GetAtt G.Arn}"), "A:none G:update")
		w.WantWrites("/TemplateBody")
	})
}

func TestAFailedStackGivesItsReasonAndIsCleared(t *testing.T) {
	const fault = "failed,type=Test::Shop::Gadget,message="
	retained := gadget("DeletionPolicy: Retain,", "Note: !Ref Secret")
	withStacks(t, func(w *enginetest.World) {
		for range 2 {
			setFault(w, fault+"no room for unset-secret")
			w.Fails(retained, "G: CREATE_FAILED: no room for ********")
			wantStacks(w, 1)
		}
		w.Server.SetFaults()
		w.Apply(retained, "G:create G.failed:delete")
		w.WantWrites("DeleteResource", "CreateResource")

		setFault(w, fault+"first")
		w.Fails(gadget("", "Note: b"), "G: UPDATE_FAILED: first")
		setFault(w, fault+"second")
		w.Fails(gadget("", "Note: b"), "G: UPDATE_FAILED: second")
		w.WantNotSaid("first")
		w.Args.AllowDelete = true
		w.Fails(things(), "G: DELETE_FAILED: second")
		w.Server.SetFaults()
		w.Apply(gadget("", "Note: b"), "G:update")
	})
}

func TestAFailedReplacementCanBeTakenBack(t *testing.T) {
	withStacks(t, func(w *enginetest.World) {
		w.Args.AllowReplace = true
		w.Apply(gadget("", "Zone: a"), "G:create")
		setFault(w, "failed,type="+stack.TypeName)
		w.Fails(gadget("", "Zone: b"), "told to fail this stack")
		w.Server.SetFaults()
		w.Apply(gadget("", "Zone: a"), "G:none G.failed:delete")
		w.Apply(gadget("", "Zone: a"), "G:none")
		wantStacks(w, 1)
	})
}

func TestAStackInDoubtIsMadeOnce(t *testing.T) {
	text := gadget("", "Note: !Ref Secret")
	for _, arrives := range []bool{false, true} {
		withStacks(t, func(w *enginetest.World) {
			loseCreate(w, text, arrives)
			w.Apply(text, "G:create")
			w.Apply(text, "G:none")
			wantStacks(w, 1)
		})
		withStacks(t, func(w *enginetest.World) {
			loseCreate(w, text, arrives)
			w.Delete(text, "G:delete")
			wantStacks(w, 0)
		})
	}
}

func TestTagsGoOnTheStack(t *testing.T) {
	withStacks(t, func(w *enginetest.World) {
		w.Args.Tags = map[string]string{"team": "a"}
		w.Apply(gadget("", ""), "G:create")
		tagged := w.Resources(stack.TypeName)[0]
		tagged.Properties.Set(stack.Tags, testenv.Doc(t, "[{Key: team, Value: a}, {Key: theirs, Value: b}]"))
		w.Must(w.Server.Seed(enginetest.Region, tagged))
		w.Apply(gadget("", ""), "G:none")
		w.Args.Tags = nil
		w.Apply(gadget("", ""), "G:update")
		w.WantWrites(`"path":"/Tags","value":[{"Key":"theirs","Value":"b"}]`)
		w.WantNotSaid("warning")
	})
}

func heldPolicy(roles string) string {
	return "  Policy: {Type: AWS::IAM::Policy, Properties: {PolicyName: p, PolicyDocument: {}, Roles: " + roles + "}}\n"
}

func TestAHeldPolicyIsPartOfItsRole(t *testing.T) {
	withStacks(t, func(w *enginetest.World) {
		const own = "Policies: [{PolicyName: own, PolicyDocument: {}}]"
		w.Apply(appRole(own)+heldPolicy("[!Ref Role]"), "Role:create Policy:create")
		addByHand(w, "AWS::IAM::Role", "Policies", "{PolicyName: p, PolicyDocument: {}}")
		wantDiffers(w, appRole(own)+heldPolicy("[!Ref Role]"), "")

		w.Args.AllowReplace, w.Args.AllowDelete = true, true
		w.Apply(appRole("Path: /new/")+heldPolicy("[!Ref Role]"), "Role:replace Policy:replace")
		w.Fails("Resources:\n"+heldPolicy("[app]"), "Policy stays, and still refers to it in Roles[0]")
	})
}

func TestACustomAttributeIsAListWhereOneIsWanted(t *testing.T) {
	withStacks(t, func(w *enginetest.World) {
		const custom = "  C: {Type: Custom::Any, Properties: {ServiceToken: t}}\n"
		w.Apply(things("A: {Note: !Select [0, !GetAtt C.Ids], Parent: !GetAtt C.One}")+custom, "A:create C:create")
		w.WantWrites(`"Ids":{"Value":{"Fn::Join":[",",{"Fn::GetAtt":["C","Ids"]}]}},"One":{"Value":{"Fn::GetAtt"`,
			"Note")
	})
}

func TestARotatedSecretReachesAStackWithTheNextUpdate(t *testing.T) {
	withStacks(t, func(w *enginetest.World) {
		const reference = `"{{resolve:secretsmanager:db}}"`
		nested := "  N: {Type: " + stack.TypeName +
			", Properties: {TemplateURL: 'https://a/b', Parameters: {P: " + reference + "}}}\n"
		setSecret(w, "first-value")
		w.Apply(gadget("", "Zone: "+reference)+nested, "G:create N:create")
		setSecret(w, "second-value")
		for range 2 {
			w.Apply(gadget("", "Zone: "+reference)+nested, "G:none N:none")
		}
		w.Fails(gadget("", "Note: a, Zone: "+reference)+nested, "CloudFormation may replace it to change Zone")
		w.Args.AllowReplace = true
		w.Apply(gadget("", "Note: a, Zone: "+reference)+nested, "G:update N:none")
		w.WantWrites("second-value")
		for _, stored := range w.Resources(stack.TypeName) {
			if text := stored.Properties.JSON() + w.RecordText(); strings.Contains(text, "-value") {
				t.Errorf("a secret is in %s", text)
			}
		}
		const older = `"{{resolve:secretsmanager:db:::AWSPREVIOUS}}"`
		w.Apply(gadget("", "Note: a, Zone: "+older)+nested, "G:update N:none")
	})
}
