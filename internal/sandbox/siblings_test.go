package sandbox_test

import (
	"fmt"
	"testing"

	"ccctl/internal/sandbox"
)

const (
	ingress    = "AWS::EC2::SecurityGroupIngress"
	rolePolicy = "AWS::IAM::RolePolicy"
	ownRule    = `{"IpProtocol":"tcp","FromPort":443,"ToPort":443}`
	peerRule   = `{"IpProtocol":"tcp","FromPort":7000,"ToPort":7000}`
)

// set sends one top-level property in an update that must succeed.
func (c client) set(typeName, id, property, value string) {
	c.Helper()
	c.mustSucceed(c.of(typeName).update(id, fmt.Sprintf(`[{"op":"add","path":"/%s","value":%s}]`, property, value)))
}

func (c client) property(typeName, id, name string) string {
	c.Helper()
	return c.of(typeName).read(id).Get(name).JSON()
}

func TestAGroupShowsAndCanRevokeTheRulesOfOthers(t *testing.T) {
	c := connect(t, ingress, sandbox.Options{Dir: t.TempDir()})
	web := c.make(group, `{"GroupDescription":"web","SecurityGroupIngress":[%s]}`, ownRule)
	addPeer := func() string { return c.make(ingress, `{"GroupId":%q,%s`, web, peerRule[1:]) }
	rules := func() string { return c.property(group, web, "SecurityGroupIngress") }
	peer := addPeer()
	c.make(ingress, `{"GroupId":"sg-other","IpProtocol":"tcp","SourceSecurityGroupId":%q}`, web)
	wantEqual(t, rules(), "["+ownRule+"]")

	c.inject("siblings")
	wantEqual(t, rules(), "["+ownRule+","+peerRule+"]")
	c.set(group, web, "Tags", `[]`)
	c.set(group, web, "SecurityGroupIngress", "["+peerRule+","+ownRule+"]")
	c.mustSucceed(c.delete(peer))
	wantEqual(t, rules(), "["+ownRule+"]") // the updates did not make the rule the group's own

	peer = addPeer()
	c.inject("siblings", "failed,count=1").wait(c.of(group).update(web, `[{"op":"remove","path":"/SecurityGroupIngress"}]`))
	wantEqual(t, errorText(c.get(peer)), "")
	c.set(group, web, "SecurityGroupIngress", "["+ownRule+"]")
	wantEqual(t, rules(), "["+ownRule+"]")
	wantPrefix(t, errorText(c.get(peer)), "ResourceNotFoundException")
}

func TestARoleShowsAndCanChangeThePoliciesOfOthers(t *testing.T) {
	const managed = "AWS::IAM::ManagedPolicy"
	c := connect(t, "", sandbox.Options{}).inject("siblings")
	c.make(role, appRole)
	inline := c.make(rolePolicy, `{"RoleName":"app","PolicyName":"logs","PolicyDocument":{"a":1}}`)
	attached := c.make(managed, `{"PolicyDocument":{},"Roles":["app","other"]}`)
	wantEqual(t, c.property(role, "app", "Policies"), `[{"PolicyName":"logs","PolicyDocument":{"a":1}}]`)
	wantEqual(t, c.property(role, "app", "ManagedPolicyArns"), `["`+attached+`"]`)

	c.set(role, "app", "Policies", `[{"PolicyName":"logs","PolicyDocument":{"a":2}}]`)
	wantEqual(t, c.property(rolePolicy, inline, "PolicyDocument"), `{"a":2}`)
	wantEqual(t, c.property(managed, attached, "Roles"), `["app","other"]`)
	c.set(role, "app", "ManagedPolicyArns", `[]`)
	wantEqual(t, c.property(managed, attached, "Roles"), `["other"]`)
	wantEqual(t, c.inject().property(role, "app", "Policies"), "null")
}

func TestALaterResourceFillsAnAttribute(t *testing.T) {
	const block = "AWS::EC2::VPCCidrBlock"
	c := connect(t, "", sandbox.Options{}).inject("siblings")
	network := c.make(vpc, `{}`)
	wantEqual(t, c.property(vpc, network, "Ipv6CidrBlocks"), "[]")
	c.make(block, `{"VpcId":%q,"CidrBlock":"10.1.0.0/16"}`, network)
	id := c.make(block, `{"VpcId":%q,"AmazonProvidedIpv6CidrBlock":true}`, network)
	c.set(vpc, network, "Tags", `[]`)
	wantEqual(t, c.property(vpc, network, "Ipv6CidrBlocks"), "["+c.property(block, id, "Ipv6CidrBlock")+"]")
}
