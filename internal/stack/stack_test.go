package stack_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/stack"
	"ccctl/internal/testenv"
)

func custom(properties *document.Node, attributes ...stack.Attribute) stack.Held {
	return stack.Held{Name: "A", Type: stack.CustomType("Custom::A"), Properties: properties, Attributes: attributes}
}

func TestSecretsStayOutOfTheTemplateAndComeBackWhole(t *testing.T) {
	properties := testenv.Doc(t, `{Open: 1, Gone: null, In: {"a.b": hunter2, ab: [hunter3]}, Long: x}`)
	properties.Set("Long", document.NewString("x"+strings.Repeat("é", 5000)))
	properties.Get("In").MarkSensitive()
	properties.Get("Long").MarkSensitive()
	wrapped := custom(properties).Wrap()

	if body := wrapped.Get(stack.Body).JSON(); regexp.MustCompile("hunter|é|null").MatchString(body) {
		t.Errorf("the template is %s", body)
	}
	for _, f := range wrapped.Get(stack.Parameters).Fields {
		noEcho := wrapped.Find(document.Path{stack.Body, "Parameters", f.Key, "NoEcho"}).Scalar() == "true"
		if !noEcho || !f.Value.IsSensitive() || len(f.Value.Text) > 4096 || !utf8.ValidString(f.Value.Text) {
			t.Errorf("the parameter %s is not fit to send", f.Key)
		}
	}
	properties.Delete("Gone")
	contents, _ := stack.Unwrap(wrapped)
	sameMarks := document.Equal(contents.Properties.Masked(), properties.Masked())
	if !document.Equal(contents.Properties, properties) || !sameMarks {
		t.Errorf("it comes back as %s", contents.Properties.Masked().JSON())
	}
}

func TestAttributesGoThroughOutputs(t *testing.T) {
	attributes := []stack.Attribute{{Name: "Ref"}, {Name: "a.b"}, {Name: "ab"}, {Name: "Ids", IsList: true}}
	live := custom(document.NewObject(), attributes...).Wrap()
	live.Set(stack.Outputs, document.NewList())
	for _, a := range attributes {
		output := testenv.Doc(t, `{OutputKey: `+a.OutputKey()+`, OutputValue: "`+a.Name+`,2"}`)
		live.Get(stack.Outputs).Items = append(live.Get(stack.Outputs).Items, output)
	}
	const want = `{"Ref":"Ref,2","a.b":"a.b,2","ab":"ab,2","Ids":["Ids","2"]}`
	if got := stack.WithAttributes(live).JSON(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	request := custom(document.NewObject(), stack.Attribute{Name: "ab"}, stack.Attribute{Name: "New"}).Wrap()
	if got := strings.Join(stack.MissingOutputs(request, live), " "); got != "New" {
		t.Errorf("the missing outputs are %q", got)
	}
}

func TestAsSent(t *testing.T) {
	sent := testenv.Doc(t, `{TemplateBody: {A: café, B: café}, Parameters: {Hidden: a, Open: b}}`)
	live := testenv.Doc(t, `{TemplateBody: {A: "caf?", B: "tea?"}, Parameters: {Hidden: "****", Open: c, Default: d}}`)
	want := testenv.Doc(t, `{TemplateBody: {A: café, B: "tea?"}, Parameters: {Hidden: a, Open: c}}`)
	if got := stack.AsSent(live, sent); !document.Equal(got, want) {
		t.Errorf("got %s", got.JSON())
	}
}

func TestNamesAreThoseThatCloudFormationTakes(t *testing.T) {
	valid := regexp.MustCompile(`^[a-zA-Z][-a-zA-Z0-9]{0,123}-abc$`)
	for _, deployment := range []string{"app", "my_app.v2", "1st", "", "日本", strings.Repeat("a", 200)} {
		if name := stack.NewName(deployment, "Policy", "abc"); !valid.MatchString(name) {
			t.Errorf("%q gives %q", deployment, name)
		}
	}
}

func TestEffectOf(t *testing.T) {
	for _, c := range []struct {
		typeName, property, before, after string
		want                              stack.Effect
	}{
		{"AWS::Route53::RecordSet", "TTL", "1", "2", stack.Effect{}},
		{"AWS::Route53::RecordSet", "HostedZoneId", "a", "b", stack.Effect{Replaces: true}},
		{"AWS::EMR::Cluster", "Applications", "[{Name: a}]", "[]", stack.Effect{Replaces: true}},
		{"AWS::EMR::Cluster", "Instances", "{Ec2SubnetId: a}", "{Ec2SubnetId: b}", stack.Effect{MayReplace: true}},
		{"AWS::Elasticsearch::Domain", "ElasticsearchVersion", "a", "b", stack.Effect{MayReplace: true}},
	} {
		before, after := testenv.Doc(t, "v: "+c.before).Get("v"), testenv.Doc(t, "v: "+c.after).Get("v")
		if got := stack.EffectOf(testenv.Type(t, c.typeName), document.Path{c.property}, before, after); got != c.want {
			t.Errorf("%s of %s: got %+v, want %+v", c.property, c.typeName, got, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	many := testenv.Doc(t, "{A: ["+strings.Repeat("s, ", 200)+"s]}")
	many.MarkSensitive()
	for want, properties := range map[string]*document.Node{
		"limit of 51,200": testenv.Doc(t, "{A: "+strings.Repeat("a", 51200)+"}"), "limit of 200": many,
	} {
		findings := stack.CheckLimits(custom(properties).Wrap(), diag.Range{})
		if len(findings) != 1 || !strings.Contains(findings[0].Message, want) {
			t.Errorf("got %v, want %q", findings, want)
		}
	}
}
