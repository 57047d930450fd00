// Package model is the simulation's idea of a deployment: what the user wrote, and what ccctl may and must do
// about it. It imports nothing of ccctl, and sees only JSON: the plan, the calls, the record and the resources.
package model

import (
	"fmt"
	"slices"
)

// Kind is a resource type, as far as the simulation uses it.
type Kind struct {
	Type       string
	Properties []Property
	// Stateful means that a replacement loses data.
	Stateful bool
	// InStack means that Cloud Control lacks the type, so a stack holds each resource of it.
	InStack bool
}

// Use says where a property's value comes from.
type Use int

const (
	// Choice is one of the property's Choices.
	Choice Use = iota
	// Label tells the model which resource of the template a live one was made for.
	Label
	// Name is a number that no two resources of the kind may share.
	Name
	// Link refers to another resource.
	Link
	// Secret is the NoEcho parameter.
	Secret
)

// Property is a top-level property of a kind.
type Property struct {
	Name string
	Use  Use
	// Format is the property's JSON, with %s for the value. The default is the value alone.
	Format string
	// Choices are JSON. None is the service's default, or the value that Outside gives.
	Choices []string
	// Outside is the JSON that someone else may set it to, or "".
	Outside string
	// Shared marks a list that others add to. Its Choices are lists, and Outside is one item.
	Shared bool
	// Target is the type that a Link refers to, by this Attribute or else by Ref.
	Target, Attribute string

	// Parent marks a Link to what the resource is a part of, and cannot outlive.
	Parent bool

	Optional, CreateOnly, WriteOnly bool
}

// The types that the simulation uses.
const (
	VPC            = "AWS::EC2::VPC"
	Subnet         = "AWS::EC2::Subnet"
	Group          = "AWS::EC2::SecurityGroup"
	Rule           = "AWS::EC2::SecurityGroupIngress"
	Role           = "AWS::IAM::Role"
	RolePolicy     = "AWS::IAM::RolePolicy"
	Policy         = "AWS::IAM::Policy"
	Function       = "AWS::Lambda::Function"
	KMSKey         = "AWS::KMS::Key"
	FileSystem     = "AWS::EFS::FileSystem"
	Queue          = "AWS::SQS::Queue"
	LogGroup       = "AWS::Logs::LogGroup"
	MetricFilter   = "AWS::Logs::MetricFilter"
	StoredSecret   = "AWS::SecretsManager::Secret"
	Cluster        = "AWS::ECS::Cluster"
	TaskDefinition = "AWS::ECS::TaskDefinition"
	Service        = "AWS::ECS::Service"
)

const (
	tagsFormat   = `[{"Key": "label", "Value": "%s"}, {"Key": "team", "Value": "web"}]`
	policyFormat = `{"Version": "2012-10-17", "Statement": [{"Sid": "%s", "Effect": "Allow",
		"Action": "s3:GetObject", "Resource": "*"}]}`
	ruleFormat  = `{"IpProtocol": "tcp", "FromPort": %d, "ToPort": %[1]d, "CidrIp": "10.0.0.0/8"}`
	trustPolicy = `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole",
		"Principal": {"Service": "lambda.amazonaws.com"}}]}`
)

var (
	tags        = Property{Name: "Tags", Use: Label, Format: tagsFormat}
	description = Property{
		Name: "Description", Choices: []string{`"one"`, `"two"`, `"three"`}, Outside: `"by hand"`, Optional: true,
	}
	inlinePolicy = fmt.Sprintf(policyFormat, "inline")
	inVPC        = Property{Name: "VpcId", Use: Link, Target: VPC, CreateOnly: true}
)

// sharedList chooses among lists of two items, which differ in the number that format takes.
func sharedList(property, format string) Property {
	one, other := fmt.Sprintf(format, 443), fmt.Sprintf(format, 80)
	return Property{
		Name: property, Shared: true, Optional: true, Outside: fmt.Sprintf(format, 22),
		Choices: []string{"[" + one + "]", "[" + other + "]", "[" + one + ", " + other + "]"},
	}
}

func optionalName(property string) Property {
	return Property{Name: property, Use: Name, Format: `"name-%s"`, CreateOnly: true, Optional: true}
}

func requiredName(property, format string) Property {
	return Property{Name: property, Use: Name, Format: format, CreateOnly: true}
}

func optionalKey(property string) Property {
	return Property{Name: property, Use: Link, Target: KMSKey, Attribute: "Arn", Optional: true}
}

// Kinds has identifiers that AWS invents, that the user chooses, that are built from a name, and that have two parts.
var Kinds = []*Kind{
	{Type: VPC, Properties: []Property{
		tags,
		{Name: "CidrBlock", Choices: []string{`"10.0.0.0/16"`, `"10.1.0.0/16"`}, CreateOnly: true},
	}},
	{Type: Subnet, Properties: []Property{tags, inVPC, requiredName("CidrBlock", `"10.0.%s.0/24"`)}},
	{Type: Group, Properties: []Property{
		tags, inVPC, optionalName("GroupName"),
		{Name: "GroupDescription", Choices: []string{`"web"`, `"data"`}, CreateOnly: true},
		sharedList("SecurityGroupIngress", ruleFormat),
	}},
	{Type: Rule, Properties: []Property{
		{Name: "Description", Use: Label, Format: `"%s"`},
		{Name: "GroupId", Use: Link, Target: Group, CreateOnly: true},
		{Name: "IpProtocol", Choices: []string{`"-1"`}, CreateOnly: true},
		requiredName("CidrIp", `"10.9.%s.0/24"`),
	}},
	{Type: Role, Properties: []Property{
		tags, description, optionalName("RoleName"),
		{Name: "AssumeRolePolicyDocument", Choices: []string{trustPolicy}},
		sharedList("Policies", `{"PolicyName": "inline-%d", "PolicyDocument": `+inlinePolicy+`}`),
		{Name: "Path", Choices: []string{`"/app/"`, `"/ops/"`}, CreateOnly: true, Optional: true},
	}},
	{Type: RolePolicy, Properties: []Property{
		{Name: "PolicyDocument", Use: Label, Format: policyFormat},
		{Name: "RoleName", Use: Link, Target: Role, Parent: true, CreateOnly: true},
		requiredName("PolicyName", `"name-%s"`),
	}},
	{Type: Policy, InStack: true, Properties: []Property{
		{Name: "PolicyDocument", Use: Label, Format: policyFormat},
		{Name: "Roles", Use: Link, Format: "[%s]", Target: Role, Parent: true},
		{Name: "PolicyName", Use: Name, Format: `"held-%s"`},
	}},
	{Type: Function, Properties: []Property{
		tags, description, optionalName("FunctionName"),
		{Name: "Role", Use: Link, Target: Role, Attribute: "Arn"},
		{Name: "Code", Choices: []string{`{"ZipFile": "first"}`, `{"ZipFile": "second"}`}, WriteOnly: true},
		{Name: "VpcConfig", Use: Link, Format: `{"SubnetIds": [%s]}`, Target: Subnet, Optional: true},
		{Name: "Environment", Use: Secret, Format: `{"Variables": {"PASSWORD": %s}}`, Optional: true},
	}},
	{Type: KMSKey, Stateful: true, Properties: []Property{tags, description}},
	{Type: FileSystem, Stateful: true, Properties: []Property{
		{Name: "FileSystemTags", Use: Label, Format: tagsFormat},
		{Name: "KmsKeyId", Use: Link, Target: KMSKey, Attribute: "Arn", CreateOnly: true, Optional: true},
	}},
	{Type: Queue, Stateful: true, Properties: []Property{
		tags, optionalName("QueueName"), optionalKey("KmsMasterKeyId"),
		{Name: "DelaySeconds", Choices: []string{"10", "20"}, Outside: "99", Optional: true},
		{
			Name: "RedrivePolicy", Use: Link, Format: `{"deadLetterTargetArn": %s, "maxReceiveCount": 3}`,
			Target: Queue, Attribute: "Arn", Optional: true,
		},
	}},
	{Type: LogGroup, Stateful: true, Properties: []Property{
		tags, optionalName("LogGroupName"), optionalKey("KmsKeyId"),
		{Name: "RetentionInDays", Choices: []string{"7", "14", "30"}, Outside: "365", Optional: true},
	}},
	{Type: MetricFilter, Properties: []Property{
		{Name: "FilterPattern", Use: Label, Format: `"%s"`},
		{Name: "LogGroupName", Use: Link, Target: LogGroup, Parent: true, CreateOnly: true},
		{Name: "MetricTransformations", Choices: []string{
			`[{"MetricName": "errors", "MetricNamespace": "app", "MetricValue": "1"}]`,
			`[{"MetricName": "faults", "MetricNamespace": "app", "MetricValue": "1"}]`,
		}},
		optionalName("FilterName"),
	}},
	{Type: StoredSecret, Stateful: true, Properties: []Property{
		tags, description, optionalName("Name"), optionalKey("KmsKeyId"),
		{Name: "SecretString", Use: Secret, WriteOnly: true},
	}},
	{Type: Cluster, Properties: []Property{tags, optionalName("ClusterName")}},
	{Type: TaskDefinition, Properties: []Property{
		tags, optionalName("Family"),
		{Name: "TaskRoleArn", Use: Link, Target: Role, Attribute: "Arn", CreateOnly: true, Optional: true},
		{Name: "ContainerDefinitions", CreateOnly: true, Choices: []string{
			`[{"Name": "app", "Image": "app:1"}]`, `[{"Name": "app", "Image": "app:2"}]`,
		}},
	}},
	{Type: Service, Properties: []Property{
		tags, optionalName("ServiceName"),
		{Name: "Cluster", Use: Link, Target: Cluster, Parent: true, CreateOnly: true},
		{Name: "TaskDefinition", Use: Link, Target: TaskDefinition},
		{Name: "DesiredCount", Choices: []string{"2", "3"}, Optional: true},
	}},
}

// KindOf returns the kind of one of the types above.
func KindOf(typeName string) *Kind {
	return Kinds[slices.IndexFunc(Kinds, func(k *Kind) bool { return k.Type == typeName })]
}

// NameProperty returns the property that names a resource, if the kind has one.
func (k *Kind) NameProperty() (Property, bool) {
	i := slices.IndexFunc(k.Properties, func(p Property) bool { return p.Use == Name })
	if i < 0 {
		return Property{}, false
	}
	return k.Properties[i], true
}
