package sandbox_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	cc "github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"ccctl/internal/document"
	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/sandboxtest"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

const widget = `{"Shop":"s","Name":"w","Size":1,"Note":"n","Secret":"hush","Seed":"hush",
	"Login":{"User":"u","Password":"hush","Realm":"r"},"Rules":[{"Port":1,"Key":"hush"}]}`

func TestCreateConvertsNothing(t *testing.T) {
	c := widgets(t, sandbox.Options{})
	for desired, want := range map[string]string{
		`{"Shop":"s","Size":"7"}`:   "#/Size: expected type: Integer, found: String",
		`{"Shop":"s","Size":7.0}`:   "#/Size: expected type: Integer, found: Double",
		`{"Shop":7}`:                "#/Shop: expected type: String, found: Integer",
		`{"Shop":null}`:             "#/Shop: expected type: String, found: Null",
		`{"Shop":"s","Steps":{}}`:   "#/Steps: expected type: JSONArray, found: JSONObject",
		`{"Shop":"s","Name":"A"}`:   "#/Name: failed validation constraint for keyword [pattern]",
		`{"Shop":"s","Size":0}`:     "#/Size: failed validation constraint for keyword [minimum]",
		`{"Shop":"s","Note":"n"}`:   "#: property [Size] is required",
		`{"Shop":"s","Colour":"a"}`: "#: extraneous key [Colour] is not permitted",
		`{}`:                        "#: required key [Shop] not found",
		`[]`:                        "the DesiredState is not a JSON object",
		`Shop: s`:                   "the DesiredState is not a JSON object",
	} {
		wantEqual(t, errorText(c.create(desired)), "ValidationException: Model validation failed ("+want+")")
	}
	wantEqual(t, strings.Count(errorText(c.create(`{"Size":0}`)), "\n"), 1)
	wantPrefix(t, outcome(c.wait(c.create(`{"Shop":"a\nb"}`))), "FAILED InvalidRequest The identifier must be one line")
}

func TestReadsHideWriteOnlyAndAddReadOnly(t *testing.T) {
	c := widgets(t, sandbox.Options{})
	read := c.read(c.mustSucceed(c.create(strings.Replace(widget, "{", `{"Arn":"mine",`, 1))))
	wantEqual(t, strings.Contains(read.JSON(), "hush"), false)
	wantEqual(t, read.Get("Arn").Scalar(), "arn:aws:shop:us-east-1:123456789012:widget/s/w")
	wantEqual(t, read.Get("Login").Get("Expires").Is(document.String), true)
	wantEqual(t, read.Find(document.Path{"Rules", "0", "RuleId"}).Is(document.String), true)
}

func TestPatchesThatAreRefused(t *testing.T) {
	c := widgets(t, sandbox.Options{})
	id := c.mustSucceed(c.create(widget))
	before := c.read(id).JSON()
	const (
		readOnly   = "ValidationException: Invalid patch update: readOnlyProperties "
		createOnly = "NotUpdatableException: Invalid patch update: createOnlyProperties "
		writeOnly  = "ValidationException: Invalid patch update: writeOnlyProperties "
		malformed  = "ValidationException: Invalid patch update: operation 1 is not a valid"
	)
	for patch, want := range map[string]string{
		`{"op":"add","path":"/Arn","value":"a"}`:                                   readOnly + "[/properties/Arn] cannot be updated",
		`{"op":"remove","path":"/Rules/0/RuleId"}`:                                 readOnly + "[/properties/Rules/*/RuleId]",
		`{"op":"add","path":"/Shop","value":"s"}`:                                  createOnly + "[/properties/Shop] cannot be updated",
		`{"op":"add","path":"/Seed","value":"hush"}`:                               createOnly + "[/properties/Seed]",
		`{"op":"add","path":"/Login","value":{"Realm":"other"}}`:                   createOnly + "[/properties/Login/Realm]",
		`{"op":"move","from":"/Shop","path":"/Note"}`:                              createOnly + "[/properties/Shop]",
		`{"op":"add","path":"/Name","value":"other"}`:                              createOnly + "[/properties/Name]",
		`{"op":"replace","path":"/Secret","value":"x"}`:                            writeOnly + "[/Secret] can only be updated using 'add' operation",
		`{"op":"replace","path":"/Steps","value":[]}`:                              "ValidationException: [REPLACE Operation] noSuchPath in source, path provided : //Steps",
		`{"op":"remove","path":"/Rules/-1"}`:                                       "ValidationException: [REMOVE Operation] noSuchPath",
		`{"op":"test","path":"/Note","value":"other"}`:                             "ValidationException: [TEST Operation] value mismatch",
		`{"op":"test","path":"/Arn","value":` + c.read(id).Get("Arn").JSON() + `}`: "ValidationException: [TEST Operation] value mismatch",
		`{"op":"remove","path":"/Size"}`:                                           "ValidationException: Model validation failed (#: property [Size] is required)",
		`{"op":"add","path":"/Size","value":"2"}`:                                  "ValidationException: Model validation failed (#/Size: expected type: Integer",
		`{"op":"replace","path":"","value":[]}`:                                    "ValidationException: Invalid patch update: the patched model is not",
		`{"op":"merge","path":"/Size"}`:                                            malformed,
		`{"op":"add","path":"/Size"}`:                                              malformed,
		`{"op":"add","path":"Size","value":1}`:                                     malformed,
		`null`:                                                                     malformed,
	} {
		wantPrefix(t, errorText(c.update(id, `[{"op":"add","path":"/Size","value":5},`+patch+"]")), want)
	}
	wantEqual(t, c.read(id).JSON(), before)
	wantPrefix(t, errorText(c.update("s|gone", `[{"op":"remove","path":"/Note"}]`)), "ResourceNotFoundException")
}

func TestUpdateKeepsWhatTheServiceChose(t *testing.T) {
	c := widgets(t, sandbox.Options{})
	id := c.mustSucceed(c.create(widget))
	before := c.read(id)
	first, err := c.update(id, `[{"op":"add","path":"/Secret","value":"hush"},{"op":"add","path":"/Size","value":9223372036854775807},
		{"op":"add","path":"/Login","value":{"Realm":"r"}},{"op":"copy","from":"/Rules/0","path":"/Rules/-"},{"op":"add","path":"/Note","value":"<&>"}]`)
	c.mustSucceed(first, err)
	wantEqual(t, testenv.Doc(t, *first.ResourceModel).Canonical(),
		`{"Login":{"Realm":"r"},"Name":"w","Note":"<&>","Rules":[{"Port":1},{"Port":1}],"Shop":"s","Size":9223372036854775807}`)
	after := c.read(id)
	for _, p := range []document.Path{{"Arn"}, {"Login", "Expires"}, {"Rules", "0", "RuleId"}} {
		wantEqual(t, after.Find(p).JSON(), before.Find(p).JSON())
	}
	wantEqual(t, after.Get("Size").Text, "9223372036854775807")
	wantEqual(t, after.Find(document.Path{"Rules", "1", "RuleId"}).Is(document.String), true)
}

func TestTheWholeModelIsValidatedAsItIsRead(t *testing.T) {
	c := widgets(t, sandbox.Options{Read: func(_, _ string, stored *document.Node) *document.Node {
		stored.Set("Steps", &document.Node{Kind: document.Null})
		return stored
	}})
	id := c.mustSucceed(c.create(widget))
	wantEqual(t, c.read(id).Get("Steps").Is(document.Null), true)
	wantEqual(t, errorText(c.update(id, `[{"op":"add","path":"/Size","value":2}]`)),
		"ValidationException: Model validation failed (#/Steps: expected type: JSONArray, found: Null)")
}

func TestSystemTagsAreNotTheUsers(t *testing.T) {
	const (
		system  = `{"Key":"aws:cloudformation:stack-name","Value":"x"}`
		refused = "FAILED InvalidRequest aws: prefixed tag key names are not allowed for external use"
	)
	c := widgets(t, sandbox.Options{})
	wantEqual(t, outcome(c.wait(c.create(`{"Shop":"s","Tags":[`+system+`]}`))), refused)
	c.seed("s|w", `{"Shop":"s","Name":"w","Tags":[`+system+`]}`)
	wantEqual(t, outcome(c.wait(c.update("s|w", `[{"op":"add","path":"/Tags","value":[]}]`))), refused)
	c.mustSucceed(c.update("s|w", `[{"op":"add","path":"/Tags","value":[{"Key":"a","Value":"aws:b"},`+system+`]}]`))

	c = connect(t, "AWS::SSM::Parameter", sandbox.Options{})
	wantEqual(t, outcome(c.wait(c.create(`{"Type":"String","Value":"v","Tags":{"aws:x":"y"}}`))), refused)
}

func TestFormsOfAnIdentifier(t *testing.T) {
	c := widgets(t, sandbox.Options{})
	arn := c.read(c.mustSucceed(c.create(widget))).Get("Arn").JSON()
	const wrongKeys = "ValidationException: When specifying the identifier as JSON, you must specify exactly one identifier from " +
		"[[/properties/Shop, /properties/Name], [/properties/Arn]], and no additional properties can be specified"
	for id, want := range map[string]string{
		`s|w`: "", `{"Name":"w","Shop":"s"}`: "", `{"Arn":` + arn + `}`: "",
		`w|s`: "ResourceNotFoundException", `{"Arn":"other"}`: "ResourceNotFoundException",
		`w`:            "ValidationException: Identifier w is not valid for identifier [/properties/Shop, /properties/Name]",
		`{"Shop":"s"}`: wrongKeys, `{"Name":"w","Shop":"s","Size":1}`: wrongKeys,
	} {
		wantPrefix(t, errorText(c.get(id)), want)
	}
	wantEqual(t, c.mustSucceed(c.delete(`{"Arn":`+arn+`}`)), "s|w")
	wantEqual(t, outcome(c.wait(c.delete("s|w"))), "FAILED NotFound Resource of type 'Test::Shop::Widget' with identifier 's|w' was not found.")
}

func TestOnlyANameCollides(t *testing.T) {
	c := connect(t, "AWS::SQS::Queue", sandbox.Options{})
	c.mustSucceed(c.create(`{"QueueName":"jobs"}`))
	wantPrefix(t, outcome(c.wait(c.create(`{"QueueName":"jobs"}`))), "FAILED AlreadyExists")
	c = c.of("AWS::ECS::TaskDefinition")
	for range 20 {
		c.mustSucceed(c.create(`{"Family":"web"}`))
	}
	wantEqual(t, len(c.list("")), 20)
}

func TestListingNeedsItsParent(t *testing.T) {
	c := widgets(t, sandbox.Options{PageSize: 1})
	for _, desired := range []string{`{"Shop":"a","Name":"x","Owner":"o"}`, `{"Shop":"b","Name":"x"}`, `{"Shop":"a","Name":"y","Owner":"p"}`} {
		c.mustSucceed(c.create(desired))
	}
	_, _, err := c.page("", "")
	wantEqual(t, errorText(0, err), "InvalidRequestException: Missing or invalid ResourceModel property in Test::Shop::Widget "+
		"list handler request input.Required property: (#: required key [Shop] not found)")
	c.mustSucceed(c.update("a|x", `[{"op":"add","path":"/Size","value":2}]`))
	wantEqual(t, fmt.Sprint(c.list(`{"Shop":"a"}`), c.list(`{"Shop":"a","Owner":"p"}`), c.list(`{"Shop":"c"}`)), "[a|x a|y] [a|y] []")
}

func TestPagesSurviveDeletes(t *testing.T) {
	for _, dir := range []string{"", t.TempDir()} {
		c := connect(t, logGroup, sandbox.Options{Dir: dir, PageSize: 2})
		sandboxtest.SeedLogGroups(c, c.server, 4)
		first, token, _ := c.page("", "")
		c.mustSucceed(c.delete(first[0]))
		second, end, _ := c.page("", token)
		wantEqual(t, fmt.Sprint(first, second, end == ""), "[g000000 g000001] [g000002 g000003] true")
		_, _, err := c.of(bucket).page("", token)
		wantPrefix(t, errorText(0, err), "ValidationException: The NextToken")
	}
}

func TestRegionsAreApart(t *testing.T) {
	c := connect(t, logGroup, sandbox.Options{Dir: t.TempDir()})
	china := c
	china.api = cc.NewFromConfig(config(c.server, "cn-north-1"))
	e, err := china.create(`{"LogGroupName":"a"}`)
	wantPrefix(t, china.read(china.mustSucceed(e, err)).Get("Arn").Scalar(), "arn:aws-cn:logs:cn-north-1:")
	wantPrefix(t, errorText(c.get("a")), "ResourceNotFoundException")
	wantPrefix(t, errorText(c.status(e)), "RequestTokenNotFoundException")
}

func TestHandlersDecideWhatIsSupported(t *testing.T) {
	all := map[string]*schema.Type{}
	add := func(name, handlers string, origin schema.Origin) {
		all[name], _ = schema.Parse(`{"typeName":"`+name+`","properties":{"Id":{"type":"string"}},"primaryIdentifier":["/properties/Id"]`+handlers+`}`, origin)
	}
	add("AWS::Test::Fixed", `,"handlers":{"create":{},"read":{},"delete":{}}`, schema.Snapshot)
	add("AWS::Test::Legacy", "", schema.Folder)
	add("AWS::Test::NotKnown", "", schema.Snapshot)
	c := connect(t, "", sandbox.Options{Schemas: schemasFrom(all)})
	registry := cloudformation.NewFromConfig(config(c.server, region))
	for name, want := range map[string][2]string{
		"AWS::Test::Fixed":    {"UnsupportedActionException: Resource type AWS::Test::Fixed does not support LIST action", "IMMUTABLE 3"},
		"AWS::Test::Legacy":   {"UnsupportedActionException: The resource AWS::Test::Legacy is not yet supported via Cloud Control API", "NON_PROVISIONABLE 0"},
		"AWS::Test::NotKnown": {"", "FULLY_MUTABLE 5"},
	} {
		_, _, err := c.of(name).page("", "")
		wantEqual(t, errorText(0, err), want[0])
		out, err := registry.DescribeType(context.Background(), &cloudformation.DescribeTypeInput{Type: "RESOURCE", TypeName: &name})
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, fmt.Sprint(out.ProvisioningType, " ", len(testenv.Doc(t, *out.Schema).Get("handlers").Members())), want[1])
	}
	wantPrefix(t, errorText(registry.DescribeType(context.Background(), &cloudformation.DescribeTypeInput{Type: "RESOURCE", TypeName: new(bucket)})),
		"TypeNotFoundException")
	wantPrefix(t, errorText(connect(t, "aws::s3::bucket", sandbox.Options{}).get("b")), "TypeNotFoundException")
}
