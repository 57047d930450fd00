package plan

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func TestChanges(t *testing.T) {
	const (
		role   = "arn:aws:iam::123456789012:role/"
		system = "{Key: 'aws:x', Value: s}"
		allow  = "Effect: Allow, "
	)
	for _, c := range [][3]string{
		// Objects and maps
		{"Size: 1, Note: a", "Size: 2", "Size: 1 > 2"},
		{"Size: 1", "Size: null, Note: null", "Size: 1 > null"},
		{"Arn: a, Part: {Made: b}", "Arn: x, Part: {Made: y}", ""},
		{"Labels: {a: b, c: d}", "Labels: {a: x, c: null}", "Labels.a: b > x; Labels.c: d > null"},
		{"", "Labels: {}, Layers: [], Tags: [], Part: {Size: null}", ""},
		{"Labels: {}, Layers: []", "Labels: null, Layers: null", ""},
		{"", "Marker: {}", "Marker: null > {}"},
		{"", "Body: {}", "Body: null > {}"},
		{"Zone: a", "Zone: null", "Zone: a > null !"},
		{"", "Part: {Id: a, Size: 1}", "Part.Id: null > a !; Part.Size: null > 1"},
		{"Part: {Id: a}", "Part: null", "Part: {Id:a} > null !"},
		// Lists
		{"Layers: [a, b]", "Layers: [b, a]", "Layers: [a,b] > [b,a]"},
		{"Peers: [a, b]", "Peers: [b, a]", ""},
		{"Peers: [a, a, b]", "Peers: [a, b, b]", "Peers: [a,a,b] > [a,b,b]"},
		{"Grants: [{Who: a, Read: true, Write: true}, {Who: a, Write: false}]",
			"Grants: [{Who: a}, {Who: a, Read: true}]", ""},
		{"Grants: [{Who: a, Read: true}, {Who: a}]", "Grants: [{Who: a}]", "Grants[0]: {Who:a,Read:true} > null"},
		{"Grants: [{Who: a, Read: true}]", "Grants: [{Who: b}]",
			"Grants[1]: null > {Who:b}; Grants[0]: {Who:a,Read:true} > null"},
		{"Grants: [{Who: a, Read: true, Write: true}]", "Grants: [{Who: a, Write: null}]",
			"Grants[0].Write: true > null"},
		{"Rules: [{Id: a, Days: 1, State: on}]", "Rules: [{Id: a, Days: 2}]", "Rules[Id=a].Days: 1 > 2"},
		{"Rules: [{Id: a, Days: 1}]", "Rules: [{Id: b}]",
			"Rules[Id=b]: null > {Id:b}; Rules[Id=a]: {Id:a,Days:1} > null"},
		{"Rules: [{Id: a}, {Id: b, Days: 1}]", "Rules: [{Id: b}, {Id: a}]",
			"Rules: [{Id:a},{Id:b,Days:1}] > [{Id:b,Days:1},{Id:a}]"},
		{"Steps: [{Run: a, Retries: 3}]", "Steps: [{Run: b}]", "Steps[0].Run: a > b"},
		{"Steps: [{Run: a}, {Run: b}]", "Steps: [{Run: n}, {Run: a}, {Run: b}]", "Steps[0]: null > {Run:n}"},
		{"Settings: [{Key: a, Value: '1'}, {Key: b, Value: '2'}]", "Settings: [{Key: b, Value: '3'}]",
			"Settings[Key=b].Value: 2 > 3"},
		// Tags
		{"Tags: [" + system + ", {Key: a, Value: b}]", "Tags: [{Key: a, Value: B}]", "Tags.a: b > B"},
		{"Tags: [" + system + ", {Key: a, Value: b}]", "Tags: null", "Tags.a: {Key:a,Value:b} > null"},
		{"Tags: [" + system + "]", "Tags: [{Key: 'aws:y', Value: s}]", ""},
		{"Tags: [{Key: a}]", "Tags: [{Key: a, Value: ''}]", ""},
		{"Tags: {a: b}", "Tags: [{Key: a, Value: b}]", ""},
		{"Extra: {Tags: {'aws:x': s, a: b, c: d}}", "Extra: {Tags: {a: b}}", "Extra.Tags.c: d > null"},
		{"Tags: [{Key: a, Value: '" + role + "r'}]", "Tags: [{Key: a, Value: r}]", "Tags.a: " + role + "r > r"},
		// Free-form JSON
		{`Body: '{"b": [1.0], "a": "7"}'`, "Body: {a: 7, b: [1]}", ""},
		{`Body: "a: 7\n"`, "Body: {a: 7}", ""},
		{"Body: {a: 1, b: 2}", "Body: {a: 1}", "Body: {a:1,b:2} > {a:1}"},
		{"Body: {a: [1, 2]}", "Body: {a: [2, 1]}", "Body: {a:[1,2]} > {a:[2,1]}"},
		{"Body: {a: {b: null}}", "Body: {a: {}}", "Body: {a:{b:null}} > {a:{}}"},
		{`Body: '{"a":1}'`, `Body: '{"a":1,"b":null}'`, `Body: {\a\:1} > {\a\:1,\b\:null}`},
		{"Body: {a: '1.1'}", "Body: {a: 1.10}", "Body: {a:1.1} > {a:1.10}"},
		{"Body: {a: '" + role + "r'}", "Body: {a: r}", "Body: {a:" + role + "r} > {a:r}"},
		{"Body: {Statement: {" + allow + "Action: [b, a], Principal: {AWS: 'arn:aws:iam::123456789012:root'}}}",
			"Body: {Statement: [{" + allow + "Action: [a, b], Principal: {AWS: [123456789012]}}]}", ""},
		{"Body: {Statement: {" + allow + "Resource: 'arn:aws:iam::1:root'}}",
			"Body: {Statement: {" + allow + "Resource: '1'}}",
			"Body: {Statement:{Effect:Allow,Resource:arn:aws:iam::1:root}} > {Statement:{Effect:Allow,Resource:1}}"},
		// Spellings
		{"Size: '7', Mode: Fast", "Size: 7, Mode: FAST", ""},
		{"Note: '1.1'", "Note: 1.10", "Note: 1.1 > 1.10"},
		{"Note: a", "Note: A", "Note: a > A"},
		{"Note: rate(1 day), Role: '2030-01-01T00:00:00.000Z'",
			"Note: rate(24 hours), Role: '2030-01-01T01:00:00+01:00'", ""},
		{"Role: '" + role + "r'", "Role: r", ""},
		{"Role: '" + role + "team/r'", "Role: r", "Role: " + role + "team/r > r"},
		{"Role: r", "Role: 'arn:aws:iam::999999999999:role/r'", "Role: r > arn:aws:iam::999999999999:role/r"},
		{"Role: q", "Role: 'arn:aws:sqs:eu-west-1:123456789012:q'", "Role: q > arn:aws:sqs:eu-west-1:123456789012:q"},
		{"Labels: {a: '" + role + "r'}", "Labels: {a: r}", "Labels.a: " + role + "r > r"},
		{"Domain: a.b., Key: 'arn:aws-cn:key/k.1'", "Domain: a.b, Key: k.1", ""},
		{"Domain: aXb", "Domain: a.b", "Domain: aXb > a.b"},
		{"Key: 'arn:aws:key/k12'", "Key: k1", "Key: arn:aws:key/k12 > k1"},
		{"Key: 'arn:aws:key/kx1'", "Key: k.1", "Key: arn:aws:key/kx1 > k.1"},
		{"Broken: a", "Broken: b", "Broken: a > b"},
		// Alternatives, and what AWS would refuse
		{"Source: {Bucket: a, Depth: 1}", "Source: {Url: u}", "Source.Url: null > u; Source.Bucket: a > null"},
		{"Source: {Bucket: a, Url: u}", "Source: {Url: u}", ""},
		{"Source: {Bucket: a}", "Source: {Depth: 1}", "Source.Depth: null > 1"},
		{"Peers: [], Layers: [null, a]", "Layers: [a]", ""},
		{"Peers: [], Layers: [null, a]", "Size: 1", "Size: null > 1; Peers: [] > null; Layers[0]: null > null"},
		// Values not yet known
		{"Note: a, Zone: z", "Note: UNKNOWN, Zone: UNKNOWN", "Note: a > null ?; Zone: z > null ? !"},
		{"Rules: [{Id: a, State: x}]", "Rules: [{Id: a, State: UNKNOWN}]", "Rules[Id=a].State: x > null ?"},
		{"Peers: [a]", "Peers: [a, UNKNOWN]", "Peers: [a] > [a,null] ?"},
	} {
		p := Compute(widgetInput(t, c[0], c[1]))
		expect(t, c[1]+" over "+c[0], changesOf(p), c[2])
		if (p.Action == ActionNone) != (c[2] == "") || (p.Action == ActionReplace) != strings.Contains(c[2], "!") {
			t.Errorf("%s over %s: the action is %s", c[1], c[0], p.Action)
		}
	}
}

func TestPruneIgnoreAndPrevious(t *testing.T) {
	const live = `Name: n, Arn: a, Class: c, Note: x, Part: {Id: i, Made: m, Size: 1}, Body: {a: 1, b: 2},
		Rules: [{Id: a, Days: 1}, {Id: b}], Settings: [{Key: a, Value: x}, {Key: b, Value: y}], Tags: [{Key: a, Value: b}, {Key: c, Value: d}]`
	const rest = "Rules: [{Id: a}, {Id: b}], Body: {a: 1, b: 2}, Settings: [{Key: a, Value: x}]"
	in := widgetInput(t, live, rest)
	expect(t, "kept", pointersOf(Compute(in).Kept), "/Rules/0/Days /Settings/1 /Name /Class /Note /Part /Tags")

	in.Previous = testenv.Doc(t,
		"{Name: n, Note: x, Rules: [{Id: b}, {Id: a, Days: 1, Secret: '********'}], Settings: [{Key: b, Value: y}]}")
	p := Compute(in)
	expect(t, "previous", changesOf(p),
		"Rules[Id=a].Days: 1 > null; Settings[Key=b]: {Key:b,Value:y} > null; Note: x > null")
	expect(t, "previous", strings.Join(p.Warnings, "|"),
		"Name is no longer given, but it is create-only, so it stays as it is")

	ignoring := func(in Input, paths ...string) *Plan {
		for _, text := range paths {
			selector, _ := document.ParseSelector(text)
			in.Ignore = append(in.Ignore, selector)
		}
		return Compute(in)
	}
	in.Previous, in.Prune = nil, true
	p = ignoring(in, "Tags.a", "Settings", "Rules[*].Days")
	expect(t, "prune", changesOf(p), "Note: x > null; Part.Size: 1 > null; Tags.c: {Key:c,Value:d} > null")
	expect(t, "prune", pointersOf(p.Kept), "/Name /Class /Part/Id")

	in = widgetInput(t, live,
		"Body: {a: 5, b: 6}, Rules: [{Id: a, Days: 2}, {Id: c}], Tags: [{Key: a, Value: z}, {Key: c, Value: e}]")
	expect(t, "ignore", bare(ignoring(in, "Body.a", "Rules[Id=b]", "Rules[Id=c]", "Rules[0].Days", "Tags.a").Body()),
		"[{op:add,path:/Body,value:{a:1,b:6}},{op:add,path:/Tags,value:[{Key:a,Value:b},{Key:c,Value:e}]}]")
}

func TestIgnoreReachesIntoJSONText(t *testing.T) {
	for _, c := range [][3]string{
		{`Body: '{"a": 1, "b": 2}'`, "Body: {a: 4, b: 2}", ""},
		{`Body: '{"a": 1, "b": 2}'`, "Body: {a: 4, b: 3}", `{"a":1,"b":3}`},
		{`Body: '{"a": 1, "b": 2}'`, "Body: {b: 3}", `{"b":3,"a":1}`},
		{"Body: {a: 1, b: 2}", `Body: '{"a": 4, "b": 3}'`, `"{\"a\":1,\"b\":3}"`},
		{`Note: '{"a": 1, "b": 2}'`, `Note: '{"a": 4, "b": 2}'`, ""},
		{`Note: '{"a": 1, "b": 2}'`, `Note: '{"a": 4, "b": 3}'`, `"{\"a\":1,\"b\":3}"`},
		{"", `Note: '{"a": 4, "b": 3}'`, `"{\"b\":3}"`},
	} {
		in := widgetInput(t, c[0], c[1])
		in.Ignore = []document.Selector{{{Name: "Body"}, {Name: "a"}}, {{Name: "Note"}, {Name: "a"}}}
		var sent string
		for _, op := range Compute(in).Patch {
			sent += op.Value.JSON()
		}
		expect(t, c[1]+" over "+c[0], sent, c[2])
	}
}

func TestSidesRespellOnlyThePrincipalOfAPolicy(t *testing.T) {
	const root, account = "'arn:aws:iam::123456789012:root'", "'123456789012'"
	policy := func(who string) string {
		return "Body: {Statement: [{Effect: Allow, Principal: {AWS: " + who + "}, Condition: {Is: " + who + "}}]}"
	}
	before, _ := Compute(widgetInput(t, policy(root), policy(account))).Changes[0].Sides()
	expect(t, "before", bare(before.JSON()),
		"{Statement:[{Effect:Allow,Principal:{AWS:123456789012},Condition:{Is:arn:aws:iam::123456789012:root}}]}")
}

func TestWriteOnly(t *testing.T) {
	const live = "Rules: [{Id: a}], Size: 1"
	const secrets = "Password: p1, Seed: s1, Hint: h1, Part: {Token: t1}, Rules: [{Id: a, Secret: r1}]"
	in := widgetInput(t, live, secrets)
	p := Compute(in)
	expect(t, "alone", string(p.Action)+" "+pointersOf(p.NotCompared)+"|"+pointersOf(p.Resent),
		"none /Password /Seed /Hint /Part/Token /Rules/0/Secret|")

	in.Resend = true
	p = Compute(in)
	expect(t, "resend", bare(p.Body()),
		"[{op:add,path:/Password,value:p1},{op:add,path:/Part,value:{Token:t1}},{op:add,path:/Rules,value:[{Id:a,Secret:r1}]}]")
	expect(t, "resend", pointersOf(p.Resent)+"|"+pointersOf(p.NotSent)+"|"+pointersOf(p.MayReset),
		"/Password /Part/Token /Rules/0/Secret|/Seed /Hint|")
	if text, _ := json.Marshal(p); strings.Contains(string(text), `1"`) {
		t.Errorf("a secret shows: %s", text)
	}

	in.Resend = false
	for path, want := range map[string]string{"Password": "update", "Hint": "update", "Seed": "replace"} {
		in.Changed = []document.Path{{path}}
		p = Compute(in)
		expect(t, path, string(p.Action)+" "+p.Changes[0].Label+" "+p.Changes[0].After.Text,
			want+" "+path+" "+diag.Mask)
	}

	in = widgetInput(t, live, "Size: 2")
	expect(t, "unsupplied", pointersOf(Compute(in).MayReset), "/Password /Hint /Rules/*/Secret")
	in.Type = widgetType(t, schema.Folder, "primaryIdentifier:", "required: [Password, Seed]\nprimaryIdentifier:")
	p = Compute(in)
	if p.Err() == nil || !strings.HasPrefix(p.Err().Error(), "Password is required") {
		t.Errorf("a required write-only value may be left out: %v", p.Err())
	}
	expect(t, "required", strings.Join(p.Warnings, "|"), unsendableWarning("Seed"))
}

func TestAWriteOnlyAlternativeToAValueCannotBeReset(t *testing.T) {
	for live, want := range map[string]bool{"Source: {Bucket: b}": false, "Source: {Depth: 1}": true} {
		in := widgetInput(t, live, "Size: 2")
		in.Type = widgetType(t, schema.Folder, "[/properties/Password,", "[/properties/Source/Url,")
		if names := pointersOf(Compute(in).MayReset); strings.Contains(names, "/Source/Url") != want {
			t.Errorf("over %s: %s", live, names)
		}
	}
}

func TestOnlyAWSsOwnWordPlansAReplacement(t *testing.T) {
	for _, c := range []struct {
		t               *schema.Type
		desired, action string
	}{
		{widgetType(t, schema.Described), "Zone: b", "replace"},
		{widgetType(t, schema.Described, "update: {},", ""), "Size: 1", "replace"},
		{widgetType(t, schema.Snapshot), "Zone: b", "update"},
		{widgetType(t, schema.Snapshot, "update: {},", ""), "Size: 1", "update"},
	} {
		in := widgetInput(t, "Zone: a", c.desired)
		in.Type = c.t
		p := Compute(in)
		sends := c.action == "update"
		hasBody := p.Body() != ""
		warns := len(p.Warnings) == 1
		if string(p.Action) != c.action || len(p.ForcingLabels()) != 1 || hasBody != sends || warns != sends {
			t.Errorf("%s from the %s: %s %q %v", c.desired, c.t.Origin, p.Action, p.Body(), p.Warnings)
		}
	}
}

func TestAConditionallyCreateOnlyChangeIsSentWithAWarning(t *testing.T) {
	p := Compute(widgetInput(t, "Class: a", "Class: b"))
	expect(t, "plan", bare(p.Body())+strings.Join(p.Warnings, "|"),
		"[{op:add,path:/Class,value:b}]the service may refuse to change Class in place (conditionally create-only)")
}

func TestSchemaKeywordsOfAnObject(t *testing.T) {
	in := widgetInput(t, "Steps: [{Run: a}]", "Steps: [{Retries: 1}]")
	in.Type = widgetType(t, schema.Folder, "properties: {Run:", "maxProperties: 1, properties: {Run:")
	expect(t, "one member at most", changesOf(Compute(in)), "Steps[0].Retries: null > 1; Steps[0].Run: a > null")

	in = widgetInput(t, "Steps: [{Run: a}]", "Steps: [{Retries: 1}, {Retries: 2}]")
	in.Type = widgetType(t, schema.Folder, "properties: {Run:", "required: [Run], properties: {Run:")
	expect(t, "required", strings.Join(Compute(in).Warnings, "|"),
		"Steps[1] lacks Run, which is required, so the service may refuse it")
}

func TestPlansMayBeMadeSideBySide(t *testing.T) {
	var group sync.WaitGroup
	for range 8 {
		in := widgetInput(t, "Domain: a.b", "Domain: A.B")
		group.Go(func() { expect(t, "transform", changesOf(Compute(in)), "") })
	}
	group.Wait()
}

func TestCreateMarksWhatIsNotKnown(t *testing.T) {
	in := widgetInput(t, "", "Password: p, Part: {Size: 1, Id: UNKNOWN}")
	in.Live = nil
	text, _ := json.Marshal(Compute(in))
	expect(t, "create", bare(string(text)),
		"{Type:AWS::Test::Widget,Identifier:,Action:create,Changes:[{Path:/Password,Before:null,After:********},"+
			"{Path:/Part/Size,Before:null,After:1},{Path:/Part/Id,Before:null,Unknown:true}],Patch:[],NotCompared:[],Resent:[],Kept:[]}")
}

func TestCompareAfterWrite(t *testing.T) {
	labels := func(all []Respelling) (names []string) {
		for _, r := range all {
			names = append(names, r.Label)
		}
		return names
	}
	in := widgetInput(t, "Note: a, Size: 1, Peers: [p], Grants: [{Who: x}]",
		"Note: B, Size: 2, Peers: [p, q], Grants: [{Who: Y}, {Who: x}], Part: {Size: 1}")
	read := testenv.Doc(t, "{Note: b, Size: 1, Peers: [p], Grants: [{Who: x}, {Who: y}], Part: {Made: m}}")
	respelled, notApplied := CompareAfterWrite(in, read)
	expect(t, "after the write", strings.Join(labels(respelled), " ")+"|"+strings.Join(labels(notApplied), " "),
		"Note Grants|Size Peers Part.Size")

	in.Accept = acceptor(respelled)
	in.Live = testenv.Doc(t, "{Note: b, Size: 2, Peers: [q, p], Grants: [{Who: y}, {Who: x}], Part: {Size: 1}}")
	expect(t, "accepted", changesOf(Compute(in)), "")
	in.Live.Set("Note", document.NewString("c"))
	in.Desired.Set("Grants", testenv.Doc(t, "[{Who: x}]"))
	expect(t, "a real change", changesOf(Compute(in)), "Note: c > B; Grants[0]: {Who:y} > null")
}

func TestBeyond(t *testing.T) {
	const live = "Note: a, Size: 1, Rules: [{Id: a}]"
	approved := Compute(widgetInput(t, live, "Note: UNKNOWN, Size: 2, Rules: [{Id: UNKNOWN}]"))
	for desired, want := range map[string]string{
		"Note: b, Size: 2, Rules: [{Id: z}]": "",
		"Note: a, Size: 1":                   "",
		"Note: b, Size: 3, Role: r":          "Size Role",
		"Zone: z":                            "replace in place of update",
	} {
		expect(t, desired, strings.Join(Compute(widgetInput(t, live, desired)).UnapprovedChanges(approved), " "), want)
	}
}

func TestExportAndDrifted(t *testing.T) {
	typ := widgetType(t, schema.Folder)
	live := testenv.Doc(t,
		"{Name: n, Arn: a, Password: '****', Peers: [], Part: {Made: m}, Layers: [null], Tags: [{Key: 'aws:x', Value: s}], Grants: [{Who: a}, {Who: b}]}")
	e := Export(typ, live)
	expect(t, "export", bare(e.Properties.JSON()), "{Name:n,Layers:[],Grants:[{Who:a},{Who:b}]}")
	if len(e.WriteOnly) != 3 || len(e.LeftOut) != 1 {
		t.Errorf("write-only %v, left out %v", e.WriteOnly, e.LeftOut)
	}
	later := testenv.Doc(t, "{Name: n, Arn: b, Part: {Made: z}, Grants: [{Who: b}, {Who: a}], Size: 1}")
	expect(t, "drifted", strings.Join(Drifted(typ, live, later), " "), "Size")
}
