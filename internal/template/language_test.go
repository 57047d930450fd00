package template

import (
	"fmt"
	"strings"
	"testing"

	"ccctl/internal/diag"
	"ccctl/internal/testenv"
)

const extended = `Transform: AWS::LanguageExtensions
Parameters:
  Names: {Type: CommaDelimitedList, Default: "a-1,b"}
  Size: {Type: Number, Default: 7}
  Hidden: {Type: CommaDelimitedList, Default: x, NoEcho: true}
Mappings:
  Of: {cn-north-1: {Kinds: [In, Out]}}
`

func bindWith(t *testing.T, text string, in Inputs) (*Bound, diag.List) {
	t.Helper()
	tmpl, problems := Read(testenv.Doc(t, text), snapshot(t))
	b, more := tmpl.Bind(in)
	return b, SortUnique(append(problems, more...))
}

func summary(b *Bound) string {
	var lines []string
	for _, r := range b.Active {
		resolved, _ := b.Resolve(r, func(name string) State { return State{Identifier: "id-of-" + name} })
		lines = append(lines, fmt.Sprint(r.Name, resolved.Needs, resolved.Properties.JSON()))
	}
	return strings.Join(lines, "\n")
}

func TestLoopsMakeConditionsResourcesPropertiesAndOutputs(t *testing.T) {
	b, problems := bindWith(t, extended+`
Conditions:
  Fn::ForEach::Kinds: [Kind, [In, Out], {"Has${Kind}": !Equals [!Ref Kind, In]}]
Resources:
  Metadata: {Type: AWS::CDK::Metadata}
  Fn::ForEach::Names:
    - Name
    - !Ref Names
    - Bucket&{Name}: {Type: AWS::S3::Bucket, DependsOn: Metadata}
      Fn::ForEach::Kinds:
        - Kind
        - !FindInMap [Of, !Ref AWS::Region, Kinds]
        - ${Kind}&{Name}:
            Type: AWS::SQS::Queue
            Condition: !Sub Has${Kind}
            Properties:
              QueueName: !Sub ${Name}-${Kind}-${!Name}-${AWS::Region}
              RedrivePolicy:
                Fn::ForEach::Keys: [Key, [x], {"${Key}": {Ref: !Sub "Bucket&{Name}"}}]
Outputs:
  Fn::ForEach::Names: [Name, !Ref Names, {"Of&{Name}": {Value: !Ref Name, Export: {Name: !Sub "e-${Name}"}}}]
`, inputs(nil))
	const want = `Bucketa1[]{}
Ina1[Bucketa1]{"QueueName":"a-1-In-${Name}-cn-north-1","RedrivePolicy":{"x":"id-of-Bucketa1"}}
Bucketb[]{}
Inb[Bucketb]{"QueueName":"b-In-${Name}-cn-north-1","RedrivePolicy":{"x":"id-of-Bucketb"}}`
	if got := summary(b); got != want || problems != nil {
		t.Errorf("got\n%s\n%v", got, problems)
	}
	if got := fmt.Sprint(b.Exports()); got != "map[e-a-1:Ofa1 e-b:Ofb]" {
		t.Errorf("exports %s", got)
	}
}

func TestADeleteRunsLoopsWithTheLastParameters(t *testing.T) {
	in := inputs(nil)
	in.Partial, in.IgnoreDefaults, in.Earlier = true, true, map[string]string{"Names": "Kept"}
	b, problems := bindWith(t, extended+`
Resources:
  Fn::ForEach::L: [N, !Ref Names, {"${N}": {Type: AWS::S3::Bucket, DeletionPolicy: Retain}}]`, in)
	if r := b.Resource("Kept"); r == nil || b.DeletionPolicy(r) != Retain || problems != nil {
		t.Errorf("got %s, %v", summary(b), problems)
	}
}

func TestExtendedFunctions(t *testing.T) {
	for expression, want := range map[string]string{
		`!Length {Ref: Names}`:                                 `2`,
		`!ToJsonString {a: [1, !Ref Size], b: !Ref Names}`:     `"{\"a\":[1,\"7\"],\"b\":[\"a-1\",\"b\"]}"`,
		`{Ref: !Join ["", [Si, ze]]}`:                          `7`,
		`!Sub [!Select [0, ["${A}${Size}"]], {A: x}]`:          `"x7"`,
		`!FindInMap [Of, other, Kinds, {DefaultValue: usual}]`: `"usual"`,
	} {
		b, problems := bindWith(t, extended+"Resources: {}\nOutputs:\n  O:\n    Value: "+expression, inputs(nil))
		if outputs, _, _ := b.Outputs(nil, nil); problems != nil || outputs.Get("O").JSON() != want {
			t.Errorf("%s gave %s and %v, want %s", expression, outputs.JSON(), problems, want)
		}
	}
}

func TestFaultsInLoops(t *testing.T) {
	const bucket = "{Type: AWS::S3::Bucket}"
	items := "[" + repeated("i%d,", 200) + "]"
	endless := strings.Repeat("[N, "+items+", {Fn::ForEach::In: ", 4) + "[N, [], {}]" + strings.Repeat("}]", 4)
	for loop, want := range map[string]string{
		`[N, [a, b], {Same: ` + bucket + `}]`:                                 `makes the key "Same" twice`,
		`[N, !Ref Names, {"${N}": ` + bucket + `}]`:                           `"a-1" may hold only letters and digits`,
		`[N, !Ref Hidden, {"${N}": ` + bucket + `}]`:                          "cannot come from a NoEcho parameter",
		`[N, [!Ref Other], {"${N}": ` + bucket + `}]`:                         "cannot depend on a resource",
		`[N, text, {"${N}": ` + bucket + `}]`:                                 "must be a list of texts",
		`[N, [a]]`:                                                            "takes a list of 3",
		`[N, [A], {"${N}": {Type: AWS::S3::Bucket, DependsOn: !Sub "${N}"}}]`: "cycle: A -> A",
		`[N, !Ref Names, {"&{N}": {Type: AWS::S3::Bucket, DependsOn: Nope}}]`: `DependsOn names "Nope"`,

		endless: "limit of 64 MiB",
	} {
		_, problems := bindWith(t, extended+"Resources:\n  Other: "+bucket+"\n  Fn::ForEach::L: "+loop, inputs(nil))
		if problems.Err() == nil || !strings.Contains(problems.Error(), want) {
			t.Errorf("%.80s gave %v, want %q", loop, problems, want)
		}
	}
}

func TestRules(t *testing.T) {
	for assertion, want := range map[string]string{
		`!Contains [!Ref Names, b]`:                  "",
		`!Not [!Contains [[1, "7"], !Ref Size]]`:     "the parameters break the rule R: why",
		`!EachMemberIn [!Ref Names, [b, c, a-1]]`:    "",
		`!EachMemberIn [!Ref Names, [b]]`:            "break the rule",
		`!EachMemberEquals [!Ref Names, b]`:          "break the rule",
		`!If [!Equals [a, b], true, !Equals [c, d]]`: "break the rule",
		`!Equals [!ValueOf [Size, VpcId], x]`:        "Fn::ValueOf is not supported",
		`!Equals [!Ref Queue, x]`:                    "a rule cannot depend on the resource Queue",
	} {
		_, problems := bindWith(t, extended+`Resources: {Queue: {Type: AWS::SQS::Queue}}
Rules:
  Off: {RuleCondition: !Equals [!Ref Size, 8], Assertions: [{Assert: false}]}
  R:
    RuleCondition: !Equals [!Ref Size, 7]
    Assertions: [{AssertDescription: why, Assert: `+assertion+`}]`, inputs(nil))
		if (want == "") != (problems == nil) || !strings.Contains(fmt.Sprintf("%+v", []diag.Finding(problems)), want) {
			t.Errorf("%s gave %v, want %q", assertion, problems, want)
		}
	}
}

func TestOnlyWhatIsNeededIsAskedFor(t *testing.T) {
	const text = `
Parameters:
  Stage: {Type: "AWS::SSM::Parameter::Value<List<String>>", Default: /stage}
Conditions:
  Prod: !Equals [!Select [1, !Ref Stage], prod]
Resources:
  Q: {Type: AWS::SQS::Queue, Properties: {QueueName: !If [Prod, !ImportValue prod, !ImportValue dev]}}`
	b, _ := bindWith(t, text, inputs(nil))
	if got := fmt.Sprint(b.Queries()); got != "[the SSM parameter /stage]" {
		t.Errorf("at first it asks for %s", got)
	}
	in := inputs(nil)
	in.Answers = func(q Query) (Answer, bool) { return Answer{Value: "a, prod"}, q.Kind == SSMParameter }
	b, _ = bindWith(t, text, in)
	if got := fmt.Sprint(b.Queries()); got != "[the SSM parameter /stage the export prod]" {
		t.Errorf("then it asks for %s", got)
	}
}

func TestDynamicReferences(t *testing.T) {
	const arn = "arn:aws:secretsmanager:us-east-1:123456789012:secret:db-AbCdEf"
	in := inputs(nil)
	in.Answers = func(q Query) (Answer, bool) {
		return Answer{Value: strings.Join([]string{q.Name, q.Key, q.Stage, q.Version}, "|")}, true
	}
	for expression, want := range map[string]string{
		`"a {{resolve:ssm:/p:2}} b"`:                                   "a /p:2||| b",
		`"{{resolve:ssm-secure:p}}"`:                                   "secret p|||",
		`"{{resolve:secretsmanager:` + arn + `:SecretString:k:OLD:}}"`: "secret " + arn + "|k|OLD|",
		`!Join ["", ["{{resolve:secretsmanager:", db, "::::v1}}"]]`:    "secret db|||v1",
		`!Base64 "{{resolve:ssm-secure:p}}"`:                           "secret cHx8fA==",
		`"print('{{resolve:' + x)"`:                                    "print('{{resolve:' + x)",
		`{"{{resolve:ssm:p}}": x}`:                                     "in a key is not supported",
		`"{{resolve:ssm:p}"`:                                           "has no }} at its end",
		`"{{resolve:secretsmanager:db:password}}"`:                     "[:KEY[:STAGE[:VERSION]]]]",
		`"{{resolve:secretsmanager:db:::OLD:v1}}"`:                     "but not both",
	} {
		text := "Resources: {Q: {Type: AWS::SQS::Queue, Properties: {QueueName: " + expression + "}}}"
		b, problems := bindWith(t, text, in)
		resolved, _ := b.Resolve(b.Resource("Q"), nil)
		got := resolved.Properties.Get("QueueName").Scalar()
		if resolved.Properties.IsSensitive() && len(resolved.Secrets) == 1 {
			got = "secret " + got
		}
		if got != want && (problems == nil || !strings.HasSuffix(problems[0].Message, want)) {
			t.Errorf("%s gave %q and %v, want %q", expression, got, problems, want)
		}
	}
}
