package deploy_test

import (
	"fmt"
	"strings"
	"testing"

	"ccctl/internal/engine/enginetest"
)

// withPin declares a NoEcho parameter that later versions of a template no longer have.
func withPin(template string) string {
	template = template[strings.Index(template, "Resources:"):]
	return "Parameters: {Pin: {Type: String, NoEcho: true, Default: given-once}," +
		" Secret: {Type: String, NoEcho: true, Default: unset-secret}}\n" + template
}

// applyHidingPin is Apply, and wants the pin in neither the output nor the record.
func applyHidingPin(w *enginetest.World, text, want string) {
	w.Helper()
	w.Apply(text, want)
	w.WantNotSaid("given-once")
	if strings.Contains(w.RecordText(), "given-once") {
		w.Fatalf("the record has the secret:\n%s", w.RecordText())
	}
}

func TestASecretThatIsIgnoredStaysSecret(t *testing.T) {
	for path, properties := range map[string]string{
		"Note":     "Note: %s",
		"Settings": "Settings: [{Name: %s, Value: !Ref Secret}]",
	} {
		inSandbox(t, func(w *enginetest.World) {
			w.Apply(withPin(things("A: {"+fmt.Sprintf(properties, "!Ref Pin")+"}")), "A:create")
			handedOver := "A: {" + fmt.Sprintf(properties, "placeholder")
			w.Args.IgnorePaths = []string{path}
			applyHidingPin(w, things(handedOver+"}"), "A:none")
			applyHidingPin(w, things(handedOver+", Size: 1}"), "A:update")
			applyHidingPin(w, things(handedOver+", Size: 1}"), "A:none")
			w.Args.IgnorePaths = nil
			applyHidingPin(w, things(handedOver+", Size: 1}"), "A:update")
			applyHidingPin(w, things(handedOver+", Size: 1}"), "A:none")
		})
	}
}

func TestASecretStaysSecretUnderANewName(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(withPin(things("A: {Note: !Ref Pin}")), "A:create")
		w.Args.Forget = []string{"A"}
		w.Args.Adopt = map[string]string{"B": w.Resources(enginetest.Thing)[0].Identifier}
		applyHidingPin(w, things("B: {}"), "B:none")
		w.Args.Forget, w.Args.Adopt = nil, nil
		applyHidingPin(w, things("B: {}"), "B:none")
		applyHidingPin(w, things("B: {Note: plain}"), "B:update")
	})
}

func TestARetainedSiblingsSecretStaysSecretInItsParent(t *testing.T) {
	retained := "  Peers: {Type: AWS::EC2::SecurityGroupIngress, DeletionPolicy: Retain, " +
		"Properties: {GroupId: !Ref Web, Description: !Ref Pin, " + portRule(22) + "}}\n"
	withSiblings(t, func(w *enginetest.World) {
		applyHidingPin(w, withPin(webGroup("")+retained), "Web:create Peers:create")
		w.Args.Forget = []string{"Peers"}
		applyHidingPin(w, webGroup(""), "Web:none")
		w.Args.Forget = nil
		applyHidingPin(w, webGroup(""), "Web:none")
	})
}

func TestARemovedSecretRuleDoesNotStandForALaterOne(t *testing.T) {
	secretRule := "SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: !Ref Pin}]"
	withSiblings(t, func(w *enginetest.World) {
		w.Apply(withPin(webGroup(secretRule)), "Web:create")
		addByHand(w, groupType, "SecurityGroupIngress", "{"+portRule(80)+"}")
		w.Apply(webGroup(ingress()), "Web:update")
		addByHand(w, groupType, "SecurityGroupIngress", "{"+portRule(22)+"}")
		w.Apply(webGroup(ingress()), "Web:none")
		wantPorts(w, "22 80")
	})
}
