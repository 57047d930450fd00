package template

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func snapshot(tb testing.TB) Lookup {
	return func(name string, at diag.Range) (*schema.Type, diag.List) {
		if !slices.Contains([]string{"AWS::S3::Bucket", "AWS::SQS::Queue", "AWS::ApiGateway::Resource", "AWS::EC2::EIP", "AWS::RDS::DBInstance"}, name) {
			return nil, diag.List{diag.Errorf(at, "unknown type")}
		}
		return testenv.Type(tb, name), nil
	}
}

const header = `Parameters:
  Env: {Type: String, Default: dev, AllowedValues: [dev, prod]}
  Size: {Type: Number, Default: 1.10, MinValue: 1, MaxValue: 9}
  Zones: {Type: CommaDelimitedList, Default: "a, b"}
  Secret: {Type: String, NoEcho: true, Default: hunter22, AllowedPattern: '[a-z0-9]+', MinLength: 8}
Mappings:
  Sizes: {dev: {Count: 2, Names: [x, y]}, "012": {Count: 3}}
Conditions:
  Prod: !Equals [!Ref Env, prod]
  Dev: !Not [!Condition Prod]
  Both: {"Fn::And": [{Condition: Prod}, {Condition: Dev}]}
  Either: !Or [!Condition Both, !Equals [true, "true"]]
Resources:
  Bucket: {Type: AWS::S3::Bucket}
  Later: {Type: AWS::SQS::Queue}
  Off: {Type: AWS::SQS::Queue, Condition: Prod}
  Path: {Type: AWS::ApiGateway::Resource}
  Address: {Type: AWS::EC2::EIP}
  Db: {Type: AWS::RDS::DBInstance}
Outputs:
  Out:
    Value: `

func inputs(parameters map[string]string) Inputs {
	return Inputs{Parameters: parameters, StackName: "web", Account: "012345678901", Region: "cn-north-1", Partition: "aws-cn"}
}

func output(t *testing.T, expression string) (*document.Node, []document.Path, diag.List) {
	tmpl, problems := Read(testenv.Doc(t, header+expression), snapshot(t))
	if problems != nil {
		return nil, nil, problems
	}
	b, problems := tmpl.Bind(inputs(nil))
	if problems != nil {
		return nil, nil, problems
	}
	outputs, _, problems := b.Outputs(func(name string) State {
		return map[string]State{
			"Bucket": {Identifier: "data", Properties: testenv.Doc(t, "Arn: arn:data")},
			"Path":   {Identifier: "api|p1", Properties: document.NewObject()},
			"Db":     {Identifier: "db", Properties: testenv.Doc(t, "Endpoint: {Port: '5432'}")},
		}[name]
	}, nil)
	var hidden []document.Path
	outputs.Walk(func(p document.Path, n *document.Node) bool {
		if n.Mark == document.Sensitive {
			hidden = append(hidden, slices.Clone(p))
		}
		return true
	})
	return outputs.Get("Out"), hidden, problems
}

func TestFunctions(t *testing.T) {
	for expression, want := range map[string]string{
		`!Ref Env`:                            `"dev"`,
		`{Ref: Zones}`:                        `["a","b"]`,
		`!Ref Bucket`:                         `"data"`,
		`!Ref Path`:                           `"p1"`,
		`!GetAtt Bucket.Arn`:                  `"arn:data"`,
		`!GetAtt Path.RestApiId`:              `"api"`,
		`!GetAtt Db.Endpoint.Port`:            `"5432"`,
		`{"Fn::GetAtt": [Db, Endpoint.Port]}`: `"5432"`,
		`!Sub "${AWS::StackName}-${Size}-${!Env}-${Bucket.Arn}$"`:         `"web-1.10-${Env}-arn:data$"`,
		`!Sub ["${Env}.${AWS::URLSuffix}", {Env: !Ref "AWS::AccountId"}]`: `"012345678901.amazonaws.com.cn"`,
		`!Join ["-", [007, !Ref "AWS::NoValue", !Ref Env]]`:               `"007-dev"`,
		`!Join ["+", !Ref Zones]`:                                         `"a+b"`,
		`!Select [1, !Split ["/", !Ref "AWS::StackId"]]`:                  `"web"`,
		`!Select ["0", [a, !Ref Later]]`:                                  `"a"`,
		`!Split [",", "a,,b"]`:                                            `["a","","b"]`,
		`!If [Prod, !Ref Off, !If [Either, b, !ImportValue x]]`:           `"b"`,
		`{A: !If [Both, a, !Ref "AWS::NoValue"], B: 1}`:                   `{"B":1}`,
		`!FindInMap [Sizes, !Ref Env, Names]`:                             `["x","y"]`,
		`!FindInMap [Sizes, 012, Count]`:                                  `3`,
		`!FindInMap [Sizes, test, Count, {DefaultValue: 9}]`:              `9`,
		`!Base64 {"Fn::Sub": "hi ${Env}"}`:                                `"aGkgZGV2"`,
		`!Cidr [192.168.0.0/24, 3, 5]`:                                    `["192.168.0.0/27","192.168.0.32/27","192.168.0.64/27"]`,
		`!Cidr ["2001:db8::/56", "2", "64"]`:                              `["2001:db8::/64","2001:db8:0:1::/64"]`,
		`!Sub "${Later.Arn}/x"`:                                           "unknown",
		`!Select [0, !Split [":", !Ref Later]]`:                           "unknown",
	} {
		n, _, problems := output(t, expression)
		got := "unknown"
		if problems == nil && !n.HasUnknown() {
			got = n.JSON()
		}
		if problems != nil || got != want {
			t.Errorf("%s gave %s %v, want %s", expression, got, problems, want)
		}
	}
}

func TestFaultsInFunctions(t *testing.T) {
	for expression, want := range map[string]string{
		`!Ref Bukcet`:                       `no parameter or resource "Bukcet" | did you mean "Bucket"?`,
		`!Ref Bucket.Arn`:                   "!GetAtt Bucket.Arn",
		`!Ref Off`:                          "condition Prod is false",
		`!GetAtt Bucket.ARN`:                `no attribute "ARN" | did you mean "Arn"?`,
		`!GetAtt Db.Endpoint.Prot`:          `"Endpoint.Port"`,
		`!GetAtt Db.MasterUserPassword`:     "write-only",
		`!GetAtt Bucket.DomainName`:         "AWS gave no DomainName",
		`!GetAtt Bucket`:                    "takes Resource.Attribute",
		`!If [Dev, a, !Ref Nope]`:           `"Nope"`,
		`!If [Prd, a, b]`:                   `no condition "Prd"`,
		`!If [Dev, a]`:                      "takes a list of 3",
		`!Sub "${Zones}"`:                   "not a list",
		`!Sub "${HOME"`:                     "no }",
		`!Join [",", !Ref Env]`:             "must be a list",
		`!Select [2, !Ref Zones]`:           "from 0 to 1",
		`!Select [!Ref Secret, [a]]`:        "is ********,",
		`!FindInMap [Sizes, dev, Cuont]`:    `Mappings.Sizes.dev has no key "Cuont"`,
		`!Cidr [10.0.0.0/24, 3, 7]`:         "no room",
		`!Equals [a, b]`:                    "only works under Conditions",
		`!Subb x`:                           `"Fn::Sub"`,
		`{"Fn::Sub": x, Other: y}`:          "only key",
		`!ImportValue {Ref: Bucket}`:        "cannot depend on a resource",
		`!GetAZs [a]`:                       "must be text",
		`{"Fn::Transform": {}, A: b}`:       "Fn::Transform is not supported",
		`{"Fn::Length": [a]}`:               "needs the transform AWS::LanguageExtensions",
		`!Contains [[a], a]`:                "only works under Rules",
		`"{{resolve:ssm:${Later}}}"`:        "only Fn::Sub replaces",
		`!Join ["", ["{{res", "olve:x}}"]]`: "its service must be",
	} {
		_, _, problems := output(t, expression)
		if len(problems) != 1 || problems[0].At.Line != 22 || !strings.Contains(problems[0].Message+" | "+problems[0].Hint, want) {
			t.Errorf("%s gave %+v, want one finding with %q", expression, problems, want)
		}
	}
}

func TestNoEchoFollowsTheValue(t *testing.T) {
	_, hidden, problems := output(t, `[!Ref Env, !Base64 {Ref: Secret}, {A: !Select [0, !Split [t, !Sub "x${Secret}"]]}, !Join ["", [!Ref Secret, !Ref Later]]]`)
	if got := fmt.Sprint(hidden); problems != nil || got != "[Out[1] Out[2].A Out[3]]" {
		t.Errorf("hidden %s, findings %v", got, problems)
	}
}

func TestParameters(t *testing.T) {
	tmpl, _ := Read(testenv.Doc(t, header+"x"), snapshot(t))
	for given, want := range map[string]string{
		"Env=prd":          `Env is "prd", and must be one of: dev, prod`,
		"env=dev":          `no parameter "env"`,
		"Size=big":         "must be a number",
		"Size=10":          "must be at most 9",
		"Secret=short":     "the parameter Secret must have at least 8 characters",
		"Secret=abcdefghI": "the parameter Secret must match",
		"Zones=********":   "not the mask",
	} {
		name, value, _ := strings.Cut(given, "=")
		if _, problems := tmpl.Bind(inputs(map[string]string{name: value})); len(problems) != 1 || !strings.Contains(problems.Error(), want) {
			t.Errorf("%s gave %v, want %q", given, problems, want)
		}
	}
}

func TestCheck(t *testing.T) {
	const queue = "Resources:\n  A:\n    Type: AWS::SQS::Queue\n"
	for text, want := range map[string]string{
		queue + "    DependsOn: B\n  B: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref A}}": "error 5 the resources depend on each other in a cycle: A -> B -> A",
		queue + "    DependsOn: [C]":                                               `error 4 DependsOn names "C"`,
		queue + "    Propertes: {}":                                                `error 4 unknown key "Propertes"`,
		queue + "    Properties:":                                                  "error 4 the Properties of A must be an object",
		queue + "    Properties:\n      QueueName:":                                "error 5 QueueName has no value",
		queue + "    Properties: {Tags: !Ref 'AWS::Region'}":                       "error 4 Tags takes a list",
		queue + "    DeletionPolicy: retain":                                       "error 4 DeletionPolicy must be",
		queue + "    CreationPolicy: {ResourceSignal: {}}":                         "warning 4 CreationPolicy is not supported",
		queue + "Conditions: {C: !Equals [!Ref A, x]}":                             "error 4 a condition cannot depend",
		queue + "Conditions: {C: !Not [!Condition C]}":                             "error 4 the conditions depend on each other",
		queue + "Outputs: {O: {Value: x, Export: {Name: !Ref A}}}":                 "error 4 the export name of O cannot depend on a resource",
		queue + "Parameters: {P: {Type: Strng}}":                                   `error 4 "Strng" is not a parameter type`,
		queue + "    UpdatePolicy: {AutoScalingRollingUpdate: {}}":                 "warning 4 the UpdatePolicy of A is ignored",
		queue + "  B: {Type: AWS::CloudFormation::WaitCondition}":                  "warning 4 the wait condition type",
		queue + "  B: {Type: Custom::Thing}\nOutputs: {O: {Value: !GetAtt B.Any}}": "warning 4 the custom resource",
		queue + "    DependsOn: MadeByMacro\nGlobals: {}\nTransform: Macro":        "warning 6 the Transform Macro is not supported",
	} {
		_, problems := Check(testenv.Doc(t, text), snapshot(t))
		if len(problems) != 1 || !strings.HasPrefix(fmt.Sprint(problems[0].Severity, " ", problems[0].At.Line, " ", problems[0].Message), want) {
			t.Errorf("%s\ngave %+v, want %q", text, problems, want)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add(header + `!Join ["", [!Select [0, !Cidr [10.0.0.0/8, 2, 8]], !Sub ["${A}", {A: !GetAtt Bucket.Arn}], !If [Dev, !FindInMap [Sizes, dev, Count], !Base64 x]]]`)
	f.Add(extended + `Rules: {R: {Assertions: [{Assert: !Contains [!Ref Names, b]}]}}
Resources:
  Fn::ForEach::L: [N, !Ref Names, {"B&{N}": {Type: A::B::C, DependsOn: [!Sub ["${N}", {}]], Properties: {
    A: !ToJsonString [!Length {Ref: N}, !GetAZs ""], B: !Base64 "{{resolve:secretsmanager:a::b}}"}}}]
Outputs: {O: {Value: !GetStackOutput {StackName: !ImportValue a, OutputName: b}, Export: {Name: c}}}`)
	bucket := testenv.Type(f, "AWS::S3::Bucket")
	lookup := func(name string, at diag.Range) (*schema.Type, diag.List) {
		if !schema.IsTypeName(name) {
			return nil, diag.List{diag.Errorf(at, "unknown type")}
		}
		return bucket, nil
	}
	f.Fuzz(func(t *testing.T, text string) {
		docs, _ := document.Parse("fuzz.yaml", []byte(text))
		if len(docs) == 0 || !docs[0].Is(document.Object) {
			return
		}
		_, checked := Check(docs[0], lookup)
		tmpl, problems := Read(docs[0], lookup)
		if checked.Err() != nil && problems.Err() == nil {
			t.Errorf("apply accepts what validate refuses: %v", checked)
		}
		_, _ = tmpl.Bind(inputs(nil)) // which must not panic
	})
}
