package assign_test

import (
	"strings"
	"testing"

	"ccctl/internal/assign"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

const widget = `{"typeName": "Test::Shop::Widget", "tagging": {"tagProperty": "/properties/Tags"}, "properties": {
	"Name": {"type": "string"}, "Size": {"type": "integer"}, "On": {"type": "boolean"},
	"Layers": {"type": "array", "items": {"type": "string"}},
	"Labels": {"type": "object", "additionalProperties": {"type": "string"}},
	"Policy": {"type": ["object", "string"]}, "Body": {"type": "string"},
	"Part": {"type": "object", "properties": {"Size": {"type": "integer"}, "Tags": {"type": "object"}}},
	"Rules": {"type": "array", "items": {"type": "object", "properties": {"Id": {"type": "string"}, "Days": {"type": "integer"}, "Status": {"type": "string"}}}},
	"Tags": {"type": "array", "items": {"type": "object", "properties": {"Key": {"type": "string"}, "Value": {"type": "string"}}}}}}`

const live = `{Name: a, Layers: [x, y], Labels: {k: v}, Policy: {A: 1, B: 2}, Body: '{"a": 1}', Part: {Size: 1, Tags: {a: b, c: d}},
	Rules: [{Id: logs, Days: 1}, {Id: tmp, Days: 1}], Tags: [{Key: env, Value: dev}, {Key: team, Value: web}]}`

func widgetType(t *testing.T) *schema.Type {
	t.Helper()
	return testenv.Schema(t, widget, schema.Folder)
}

func run(t *testing.T, base *document.Node, args string) string {
	t.Helper()
	var edits []assign.Edit
	for arg := range strings.SplitSeq(args, " ; ") {
		e, err := assign.Set(arg)
		if path, ok := strings.CutPrefix(arg, "unset "); ok {
			e, err = assign.Unset(path)
		} else if rest, ok := strings.CutPrefix(arg, "file "); ok {
			e, err = assign.SetFile(rest, func(text string) (string, error) { return text, nil })
		}
		if err != nil {
			return err.Error()
		}
		edits = append(edits, e)
	}
	result, err := assign.Apply(widgetType(t), nil, base, edits)
	if err != nil {
		return err.Error()
	}
	return result.Document.JSON()
}

func TestCreate(t *testing.T) {
	for args, want := range map[string]string{
		`Name=012 ; Size=9223372036854775807 ; On=True`: `{"Name":"012","Size":9223372036854775807,"On":true}`,
		`Name=[a=b]`:                      `{"Name":"[a=b]"}`,
		`Name=`:                           `{"Name":""}`,
		`Layers=[1.10, b] ; Layers[2]=c`:  `{"Layers":["1.10","b","c"]}`,
		`Labels["a.b/c"]=1 ; /Labels/0=2`: `{"Labels":{"a.b/c":"1","0":"2"}}`,
		`Tags.env=1 ; Tags.env=2`:         `{"Tags":[{"Key":"env","Value":"2"}]}`,
		`Tags.2024=a ; Tags[0].Value=b`:   `{"Tags":[{"Key":"2024","Value":"b"}]}`,
		`Rules[Id=a].Days=3`:              `{"Rules":[{"Id":"a","Days":3}]}`,
		`Policy={"A":1}`:                  `{"Policy":{"A":1}}`,
		`Part.Tags.n=1`:                   `{"Part":{"Tags":{"n":"1"}}}`,
		`Name=a ; unset Name`:             `{}`,
		"file Name=null\n":                `{"Name":"null"}`,
		"file Name=a\nb\n":                `{"Name":"a\nb\n"}`,
		"file Part=Size: '4'\n":           `{"Part":{"Size":4}}`,
		`Size=`:                           `--set Size: the value is empty; to remove the property, use --unset`,
		`Layers[3]=c`:                     `--set Layers[3]: Layers has no item 3: it has 0, counted from 0`,
		`Name=********`:                   `Name holds ********, the mask that stands for a hidden value`,
	} {
		if got := run(t, nil, args); got != want {
			t.Errorf("%s:\n got %s\nwant %s", args, got, want)
		}
	}
}

func TestUpdateStartsFromLiveWhereAValueStandsWhole(t *testing.T) {
	for args, want := range map[string]string{
		`Part.Size=2 ; Labels.n=1`:    `{"Part":{"Size":2},"Labels":{"n":"1"}}`,
		`Layers[1]=z ; /Layers/-=w`:   `{"Layers":["x","z","w"]}`,
		`unset Layers[0]`:             `{"Layers":["y"]}`,
		`unset Name ; unset Labels.k`: `{"Name":null,"Labels":{"k":null}}`,
		`Tags.env=prod`:               `{"Tags":[{"Key":"env","Value":"prod"},{"Key":"team","Value":"web"}]}`,
		`unset Tags.env`:              `{"Tags":[{"Key":"team","Value":"web"}]}`,
		`unset Part.Tags.a`:           `{"Part":{"Tags":{"c":"d"}}}`,
		`unset Rules[Id=tmp].Days`:    `{"Rules":[{"Id":"logs","Days":1},{"Id":"tmp","Days":null}]}`,
		`Rules[*].Days=2`:             `{"Rules":[{"Id":"logs","Days":2},{"Id":"tmp","Days":2}]}`,
		`Policy.A=5 ; unset Policy.B`: `{"Policy":{"A":5}}`,
		`Body.b=2`:                    `{"Body":"{\"a\":1,\"b\":2}"}`,
		`Rules[Id=typo].Days=2`:       `--set Rules[Id=typo].Days: no item of Rules has Id=typo`,
		`Rules[Days=1].Status=x`:      `--set Rules[Days=1].Status: 2 items of Rules have Days=1; pick one by its index`,
		`Name.x=1`:                    `--set Name.x: Name is a string, with nothing inside it`,
		`Rules.Days=1`:                `--set Rules.Days: Rules is a list: pick an item with [0] or [Member=value]`,
	} {
		base := testenv.Doc(t, live)
		if got := run(t, base, args); got != want {
			t.Errorf("%s:\n got %s\nwant %s", args, got, want)
		}
		if !document.Equal(base, testenv.Doc(t, live)) {
			t.Errorf("%s changed the live document", args)
		}
	}
}

func TestBadJSONIsNotRepeated(t *testing.T) {
	if got := run(t, nil, `Part={"Size": "hunter2"`); !strings.Contains(got, "not valid JSON") || strings.Contains(got, "hunter2") {
		t.Error(got)
	}
}

func TestFindAndCheck(t *testing.T) {
	typ := widgetType(t)
	for text, want := range map[string]string{
		"Tags.env":       `[{"Key":"env","Value":"dev"}]`,
		"Rules[*].Id":    `["logs","tmp"]`,
		"/Policy/A":      `[1]`,
		"Labels.absent":  `[]`,
		"Rules[0].Dayz":  `Rules[*] has no property "Dayz"; did you mean "Days"?`,
		"Rules[Nope=1]":  `Rules[*] has no property "Nope"`,
		"SomethingOther": `Test::Shop::Widget has no property "SomethingOther"`,
	} {
		selector, err := document.ParseSelector(text)
		if err != nil {
			t.Fatal(err)
		}
		got := document.NewList(assign.Find(typ, testenv.Doc(t, live), selector)...).JSON()
		if _, err := assign.Check(typ, selector); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
