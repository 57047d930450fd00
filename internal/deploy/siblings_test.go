package deploy_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/deploy"
	"ccctl/internal/document"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/plan"
	"ccctl/internal/testenv"
)

const groupType = "AWS::EC2::SecurityGroup"

func withSiblings(t *testing.T, test func(*enginetest.World)) {
	inSandbox(t, func(w *enginetest.World) {
		setFault(w, "siblings")
		w.Args.AllowDelete = true
		test(w)
	})
}

func portRule(port int) string {
	return fmt.Sprintf("IpProtocol: tcp, FromPort: %d, ToPort: %[1]d, CidrIp: 10.0.0.0/8", port)
}

// webGroup starts a template with a group that has more properties.
func webGroup(more string) string {
	return "Resources:\n  Web: {Type: " + groupType + ", Properties: {GroupDescription: web, " + more + "}}\n"
}

func ingress(ports ...int) string {
	var rules []string
	for _, port := range ports {
		rules = append(rules, "{"+portRule(port)+"}")
	}
	return "SecurityGroupIngress: [" + strings.Join(rules, ", ") + "]"
}

var peers = "  Peers: {Type: AWS::EC2::SecurityGroupIngress, Properties: {GroupId: !Ref Web, " + portRule(7000) + "}}\n"

// addByHand adds an item to a list of the type's first resource.
func addByHand(w *enginetest.World, typeName, list, item string) {
	r := w.Resources(typeName)[0]
	r.Properties.Set(list, document.NewList(append(r.Properties.Get(list).Elements(), testenv.Doc(w, item))...))
	w.Must(w.Server.Seed(enginetest.Region, r))
}

// wantPorts checks the rules that the group holds itself, which are not those of its siblings.
func wantPorts(w *enginetest.World, want string) {
	w.Helper()
	var ports []string
	for _, rule := range w.Resources(groupType)[0].Properties.Get("SecurityGroupIngress").Elements() {
		ports = append(ports, rule.Get("FromPort").Text)
	}
	slices.Sort(ports)
	if got := strings.Join(ports, " "); got != want {
		w.Fatalf("the ports are %q, want %q\n%s", got, want, w.Said())
	}
}

// wantDiffers previews a template, and checks which resources would make diff exit 3.
func wantDiffers(w *enginetest.World, text, want string) {
	w.Helper()
	w.Args.Preview = true
	var names []string
	_, err := w.Run(text, func(planned deploy.Planned) {
		for _, p := range planned.Changes.Plans() {
			if p.Differs() {
				names = append(names, p.Name)
			}
		}
	})
	w.Args.Preview = false
	w.Must(err)
	if got := strings.Join(names, " "); got != want {
		w.Fatalf("%q differ, want %q\n%s", got, want, w.Said())
	}
}

func TestASiblingsItemIsNoDifferenceAndIsNeverRemoved(t *testing.T) {
	for name, c := range map[string]struct {
		edited, action, ports string
		prune                 bool
	}{
		"unchanged":       {edited: ingress(443), action: "none", ports: "443"},
		"another port":    {edited: ingress(80), action: "update", ports: "80"},
		"an empty list":   {edited: ingress(), action: "update"},
		"a deleted line":  {action: "update"},
		"null":            {edited: "SecurityGroupIngress: null", action: "update"},
		"pruned":          {edited: ingress(443), action: "none", ports: "443", prune: true},
		"pruned, no list": {action: "update", prune: true},
	} {
		t.Run(name, func(t *testing.T) {
			withSiblings(t, func(w *enginetest.World) {
				w.Apply(webGroup(ingress(443))+peers, "Web:create Peers:create")
				w.Args.Prune = c.prune
				w.Apply(webGroup(c.edited)+peers, "Web:"+c.action+" Peers:none")
				wantPorts(w, c.ports)
				wantDiffers(w, webGroup(c.edited)+peers, "")
			})
		})
	}
}

func TestAnItemAddedOutsideIsShownAndKeptUntilPruned(t *testing.T) {
	withSiblings(t, func(w *enginetest.World) {
		w.Apply(webGroup(ingress(443))+peers, "Web:create Peers:create")
		addByHand(w, groupType, "SecurityGroupIngress", "{"+portRule(22)+"}")
		wantDiffers(w, webGroup(ingress(443))+peers, "Web")
		w.WantSaid("added outside ccctl, and kept")
		w.WantNotSaid("7000")

		w.Apply(webGroup(ingress(80))+peers, "Web:update Peers:none")
		wantPorts(w, "22 80")
		wantDiffers(w, webGroup(ingress(80))+peers, "Web")
		w.Apply(webGroup("")+peers, "Web:update Peers:none")
		wantPorts(w, "22")

		w.Args.Prune = true
		w.Apply(webGroup(ingress())+peers, "Web:update Peers:none")
		wantPorts(w, "")
		wantDiffers(w, webGroup(ingress())+peers, "")
	})
}

func TestARuleThatWasDescribedOutsideIsStillTheResourcesOwn(t *testing.T) {
	described := func(text string) string { return "{" + portRule(443) + ", Description: " + text + "}" }
	withSiblings(t, func(w *enginetest.World) {
		template := webGroup("SecurityGroupIngress: [" + described("ours") + "]")
		w.Apply(template, "Web:create")
		group := w.Resources(groupType)[0]
		group.Properties.Set("SecurityGroupIngress", document.NewList(testenv.Doc(t, described("theirs"))))
		w.Must(w.Server.Seed(enginetest.Region, group))
		w.Apply(template, "Web:update")
		wantPorts(w, "443")
	})
}

func TestAMaskedItemDoesNotStandForAnothers(t *testing.T) {
	const secret = "Parameters: {Office: {Type: String, NoEcho: true, Default: 10.9.0.0/16}}\n"
	const rule = "SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: !Ref Office}]"
	withSiblings(t, func(w *enginetest.World) {
		w.Apply(secret+webGroup(rule), "Web:create")
		w.Apply(secret+webGroup(ingress()), "Web:update")
		wantPorts(w, "")

		addByHand(w, groupType, "SecurityGroupIngress", "{"+portRule(22)+"}")
		w.Apply(secret+webGroup(rule), "Web:update")
		w.Apply(secret+webGroup(ingress()), "Web:none")
		w.WantNotSaid("10.9.0.0")
	})
}

func TestARuleMovesBetweenTheGroupAndAResourceOfItsOwn(t *testing.T) {
	withSiblings(t, func(w *enginetest.World) {
		w.Apply(webGroup(ingress(443, 7000)), "Web:create")
		w.Apply(webGroup(ingress(443))+peers, "Web:update Peers:create")
		wantDiffers(w, webGroup(ingress(443))+peers, "")
		w.Apply(webGroup(ingress(443, 7000)), "Web:none Peers:delete")
		w.WantSaid("was added by Peers, and goes when that is changed or deleted")
	})
}

func TestAnAdoptedSiblingExplainsItsItem(t *testing.T) {
	withSiblings(t, func(w *enginetest.World) {
		w.Apply(webGroup(ingress(443))+peers, "Web:create Peers:create")
		w.Args.Forget = []string{"Peers"}
		w.Apply(webGroup(ingress(443)), "Web:none")
		w.Args.Forget = nil
		w.Args.Prune = true
		w.Args.Adopt = map[string]string{"Peers": w.Resources(groupType + "Ingress")[0].Identifier}
		w.Apply(webGroup(ingress(443))+peers, "Web:none Peers:none")
	})
}

func TestTheFirstOutboundRuleTakesThePlaceOfTheDefault(t *testing.T) {
	withSiblings(t, func(w *enginetest.World) {
		const everything = `{IpProtocol: "-1", CidrIp: 0.0.0.0/0}`
		restricted := webGroup("SecurityGroupEgress: [{" + portRule(443) + "}]")
		w.Apply(webGroup(""), "Web:create")
		addByHand(w, groupType, "SecurityGroupEgress", everything)
		w.Apply(restricted, "Web:update")
		wantDiffers(w, restricted, "")
		addByHand(w, groupType, "SecurityGroupEgress", everything)
		w.Apply(restricted, "Web:none")
	})
}

func TestARespelledItemIsStillTheResourcesOwn(t *testing.T) {
	widened := func(stored *document.Node) *document.Node {
		text := strings.ReplaceAll(stored.Get("SecurityGroupIngress").JSON(), "10.9.0.1", "10.9.0.1/32")
		return testenv.Doc(t, text)
	}
	host := webGroup("SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 1, ToPort: 1, CidrIp: 10.9.0.1}]")
	enginetest.OnFakeClock(t, reading("SecurityGroupIngress", widened), func(w *enginetest.World) {
		w.Apply(host, "Web:create")
		w.WantSaid("from now on that counts as the same")
		wantDiffers(w, host, "")
		addByHand(w, groupType, "SecurityGroupIngress", "{"+portRule(22)+"}")
		w.Apply(host, "Web:none")
		w.Apply(webGroup(ingress()), "Web:update")
		wantPorts(w, "22")
	})
}

func appRole(more string) string {
	return "Resources:\n  Role: {Type: AWS::IAM::Role, Properties: {RoleName: app, AssumeRolePolicyDocument: {}, " +
		more + "}}\n"
}

func managedPolicy(more string) string {
	return "  Policy: {Type: AWS::IAM::ManagedPolicy, Properties: {PolicyDocument: {}, " + more + "}}\n"
}

func TestAnAttachmentIsRemovedByTheSideThatMadeIt(t *testing.T) {
	withSiblings(t, func(w *enginetest.World) {
		policy := managedPolicy("Roles: []")
		w.Apply(appRole("ManagedPolicyArns: [!Ref Policy]")+policy, "Role:create Policy:create")
		wantDiffers(w, appRole("ManagedPolicyArns: [!Ref Policy]")+policy, "")
		w.Apply(appRole("ManagedPolicyArns: []")+policy, "Role:update Policy:none")
		wantDiffers(w, appRole("ManagedPolicyArns: []")+policy, "")
	})
}

func TestASiblingsItemDoesNotBlockItsDelete(t *testing.T) {
	withSiblings(t, func(w *enginetest.World) {
		w.Apply(appRole("")+managedPolicy("Roles: [!Ref Role]"), "Role:create Policy:create")
		w.Apply(appRole(""), "Role:none Policy:delete")

		w.Apply(appRole("")+managedPolicy(""), "Role:none Policy:create")
		addByHand(w, "AWS::IAM::Role", "ManagedPolicyArns", w.Resources("AWS::IAM::ManagedPolicy")[0].Identifier)
		w.Fails(appRole(""), "Role stays, and still refers to it in ManagedPolicyArns")
	})
}

const inlineByName = "  Inline: {Type: AWS::IAM::RolePolicy, " +
	"Properties: {RoleName: app, PolicyName: extra, PolicyDocument: {}}}\n"

func TestASiblingWaitsForItsParentsUpdateWithoutAReference(t *testing.T) {
	withSiblings(t, func(w *enginetest.World) {
		w.Apply(appRole(""), "Role:create")
		_, err := w.Run(appRole("Description: new")+inlineByName, func(planned deploy.Planned) {
			op := planned.Changes.Operations[1]
			if op.Plan.Action != plan.ActionCreate || !slices.Equal(op.After, []int{0}) {
				t.Errorf("the %s of %s comes after %v", op.Plan.Action, op.Name, op.After)
			}
		})
		w.Must(err)
	})
}

func TestDriftLeavesOutWhatSiblingsExplain(t *testing.T) {
	withSiblings(t, func(w *enginetest.World) {
		apply := func(text, want string) {
			w.Args.Drift = false
			w.Apply(text, want)
			w.Args.Drift = true
		}
		apply(appRole(""), "Role:create")
		apply(appRole("")+inlineByName, "Role:none Inline:create")
		wantDiffers(w, appRole("")+inlineByName, "")
		apply(appRole("")+inlineByName, "Role:none Inline:none")
		apply(appRole(""), "Role:none Inline:delete")
		wantDiffers(w, appRole(""), "")
		addByHand(w, "AWS::IAM::Role", "Policies", "{PolicyName: backdoor, PolicyDocument: {}}")
		wantDiffers(w, appRole(""), "Role")
	})
}

func TestASiblingThatIsRenamedAndMovedLeavesNoDrift(t *testing.T) {
	groups := webGroup("") + "  Admin: {Type: " + groupType + ", Properties: {GroupDescription: admin}}\n"
	moved := groups + strings.NewReplacer("Peers", "Rule", "!Ref Web", "!Ref Admin").Replace(peers)
	withSiblings(t, func(w *enginetest.World) {
		w.Apply(groups+peers, "Web:create Admin:create Peers:create")
		w.Args.AllowReplace = true
		w.Args.Adopt = map[string]string{"Rule": w.Resources(groupType + "Ingress")[0].Identifier}
		w.Apply(moved, "Web:none Admin:none Rule:replace")

		w.Args.Adopt, w.Args.Drift = nil, true
		wantDiffers(w, moved, "")
	})
}
