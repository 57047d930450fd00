package validate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func widget(t *testing.T, origin schema.Origin) *schema.Type {
	t.Helper()
	return testenv.Schema(t, testenv.File(t, filepath.Join("testdata", "widget.json")), origin)
}

// doc parses YAML in which the word UNKNOWN is a value that is not known yet.
func doc(t *testing.T, text string) *document.Node {
	t.Helper()
	n := testenv.Doc(t, text)
	n.Walk(func(_ document.Path, value *document.Node) bool {
		if value.Text == "UNKNOWN" {
			*value = document.Node{Kind: document.Unknown, At: value.At}
		}
		return true
	})
	return n
}

// summary writes each finding as "column severity path: message => suggestion".
func summary(findings diag.List) string {
	var lines []string
	for _, f := range findings {
		line := fmt.Sprintf("%d %s %s: %s", f.At.Column, f.Severity, f.Path, strings.ReplaceAll(f.Message, "Test::Shop::", ""))
		if f.Suggestion != "" {
			line += " => " + f.Suggestion
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestFindings(t *testing.T) {
	typ := widget(t, schema.Folder)
	for text, want := range map[string]string{
		`{}`:                                          `1 error : Widget needs the property "Name" => Name`,
		`{Naem: a}`:                                   `2 error /Naem: Widget has no property "Naem" => Name`,
		`{Name: a, "": 1}`:                            `11 error /: Widget has no property ""`,
		`{Name: a, Bogus: null}`:                      `11 error /Bogus: Widget has no property "Bogus"`,
		`{Name: a, pass_word: x}`:                     `11 error /pass_word: Widget has no property "pass_word" => Password`,
		`{Name: a, Depth: 1}`:                         `11 error /Depth: Widget has no property "Depth" => /Source/Git/Depth`,
		`{Users: [{Login: a, Name: b}]}`:              `21 error /Users/0/Name: Users[0] has no property "Name" => /Name`,
		`{Name: a, Users: [{}]}`:                      `19 error /Users/0: Users[0] needs the property "Login" => Login`,
		`{Name: aws1}`:                                `8 error /Name: Name must match the pattern ^(?!aws)[a-z0-9.-]+$, and "aws1" does not`,
		`{Name: abcdefghijklm}`:                       `8 error /Name: Name must have from 1 to 12 characters, not 13`,
		`{Name: [a]}`:                                 `8 error /Name: Name must be a string, not a list`,
		`{Name: a, Size: 1000001}`:                    `17 error /Size: Size must be from 1 to 1000000, not 1000001`,
		`{Name: a, Size: 1.5}`:                        `17 error /Size: Size must be a whole number, not the number 1.5`,
		`{Name: a, Size: 1e9999999}`:                  `17 error /Size: the number in Size is past the limit of 400 digits`,
		`{Name: a, Ratio: 1}`:                         `18 error /Ratio: Ratio must be at least 0 and less than 1, not 1`,
		`{Name: a, Ratio: 0.3}`:                       `18 error /Ratio: Ratio must be a multiple of 0.25, not 0.3`,
		`{Name: a, Mode: fast}`:                       `17 error /Mode: Mode must be one of "FAST", "SLOW" or "100%", not "fast" => FAST`,
		`{Name: a, Port: 1}`:                          `1 error : Widget needs the property "Host" when it has "Port" => Host`,
		`{Name: a, Zones: [x, x]}`:                    `22 error /Zones: Zones has a duplicate: item [1] is the same as item [0]`,
		`{Name: a, Zones: [x, y, z]}`:                 `18 error /Zones: Zones must have at most 2 items, not 3`,
		`{Name: a, Zones: [null]}`:                    `19 error /Zones/0: Zones[0] must be a string, not null`,
		`{Name: a, Labels: {a1: x}}`:                  `20 error /Labels/a1: the keys of Labels must match the pattern ^[\p{L} /%]+$, and "a1" does not`,
		`{Name: a, Labels: {é /%: long}}`:             `26 error /Labels/é ~1%: Labels["é /%"] must have at most 3 characters, not 4`,
		`{Name: a, Old: true}`:                        `11 warning /Old: Old is deprecated`,
		`{Name: a, Arn: 5}`:                           `11 warning /Arn: Arn is read-only, so it is left out of the request`,
		`{Name: a, Start: 2030-01-01}`:                `18 warning /Start: Start should be a date-time, not "2030-01-01"`,
		`{Name: a, Options: {Retrys: 1, retries: 1}}`: `32 warning /Options/retries: Options has no property "retries", so the service may ignore it => Retries`,

		`{Name: a, Code: {Main: m}}`:                           `11 error /Code: Code needs one of Script or File`,
		`{Name: a, Code: {Scrpt: m}}`:                          `18 error /Code/Scrpt: Code has no property "Scrpt" => Script`,
		`{Name: a, Code: {Script: s, File: f}}`:                `11 error /Code: Code cannot have Script and File together`,
		`{Name: a, Source: {Git: {Url: u}, Bucket: b}}`:        `11 error /Source: Source cannot have Git and Bucket together`,
		`{Name: a, Source: {Git: {Url: u, Depth: 0}}}`:         `41 error /Source/Git/Depth: Source.Git.Depth must be at least 1, not 0`,
		`{Name: a, Source: {Buckt: b}}`:                        `20 error /Source/Buckt: Source has no property "Buckt" => Bucket`,
		`{Name: a, Source: {}}`:                                `11 error /Source: Source needs one of Git or Bucket`,
		`{Name: a, Limit: [1]}`:                                `18 error /Limit: Limit must be a whole number or a string, not a list`,
		`{Name: a, Limit: endless}`:                            `18 error /Limit: Limit must be "none" or "auto", not "endless"`,
		`{Size: 0, Mode: x, Name: a}`:                          "8 error /Size: Size must be from 1 to 1000000, not 0\n" + `17 error /Mode: Mode must be one of "FAST", "SLOW" or "100%", not "x"`,
		`{Name: a, Code: {Script: s, File: f, Main: UNKNOWN}}`: `11 error /Code: Code cannot have Script and File together`,
		`{Name: a, Bogus: UNKNOWN}`:                            `11 error /Bogus: Widget has no property "Bogus"`,
	} {
		if got := summary(Properties(typ, doc(t, text), Options{}).Findings); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", text, got, want)
		}
		for _, f := range Properties(typ, doc(t, text), Options{}).Findings {
			if f.Hint == "" && !strings.Contains(f.Message, "limit") {
				t.Errorf("%s: no next step", text)
			}
		}
	}
}

func TestWhatEveryBranchNeedsIsSimplyMissing(t *testing.T) {
	typ := testenv.Schema(t, `{"typeName": "Test::Shop::Job", "properties": {}, "handlers": {"read": {}},
		"oneOf": [{"required": ["Name", "A", "B"]}, {"required": ["Name", "C"]}]}`, schema.Folder)
	const want = "1 error : Job needs one of (A and B) or C\n" + `1 error : Job needs the property "Name" => Name`
	if got := summary(Properties(typ, doc(t, `{}`), Options{}).Findings); got != want {
		t.Errorf("got %s", got)
	}
	if got := summary(Properties(typ, doc(t, `{Name: n, A: a}`), Options{}).Findings); got != `1 error : Job needs the property "B" => B` {
		t.Errorf("with a start on one branch, got %s", got)
	}
}

func TestUnknownValuesPass(t *testing.T) {
	typ := widget(t, schema.Folder)
	for _, text := range []string{
		`UNKNOWN`,
		`{Name: UNKNOWN, Size: UNKNOWN, Mode: UNKNOWN, Limit: UNKNOWN, Source: UNKNOWN, Users: [UNKNOWN], Start: UNKNOWN}`,
		`{Name: a, Zones: [UNKNOWN, UNKNOWN, x], Port: UNKNOWN, Labels: {a: UNKNOWN}}`,
		`{Name: a, Code: {Script: UNKNOWN, File: f}}`,
		`{Name: a, Source: {Git: UNKNOWN, Bucket: b}}`,
		`{Name: a, Source: {Git: {Url: UNKNOWN, Depth: UNKNOWN}}}`,
	} {
		if findings := Properties(typ, doc(t, text), Options{}).Findings; findings != nil {
			t.Errorf("%s: %v", text, findings)
		}
	}
}

func TestRequest(t *testing.T) {
	typ := widget(t, schema.Folder)
	for _, c := range []struct {
		text     string
		opts     Options
		want     string
		findings int
	}{
		{`{Name: 1.10, Size: "80", Old: "True"}`, Options{}, `{"Name":"1.10","Size":80,"Old":true}`, 1},
		{`{Name: a, Arn: x, Key: k, Users: [{Login: l, Id: i}]}`, Options{}, `{"Name":"a","Key":"k","Users":[{"Login":"l"}]}`, 2},
		{`{Name: a, Arn: x}`, Options{QuietReadOnly: true}, `{"Name":"a"}`, 0},
		{`{Name: a, Size: null, Labels: {a: ~}, Policy: {a: null}}`, Options{}, `{"Name":"a","Labels":{},"Policy":{"a":null}}`, 0},
		{`{Size: null, Port: 1, Code: {Main: m}, Users: [{Token: null}]}`, Options{Partial: true}, `{"Size":null,"Port":1,"Code":{"Main":"m"},"Users":[{"Token":null}]}`, 0},
		{`{Code: {Script: s, File: null}, Source: {Git: {Depth: 1}}}`, Options{Partial: true}, `{"Code":{"Script":"s","File":null},"Source":{"Git":{"Depth":1}}}`, 0},
		{`{Size: 0}`, Options{Partial: true}, `{"Size":0}`, 1},
		{`{Size: "0", New: 007}`, Options{SkipChecks: true}, `{"Size":0,"New":"007"}`, 0},
		{`{Host: !Ref x}`, Options{SkipChecks: true}, `{"Host":null}`, 1},
	} {
		given := doc(t, c.text)
		before := given.JSON()
		got := Properties(typ, given, c.opts)
		if got.Request.JSON() != c.want || len(got.Findings) != c.findings {
			t.Errorf("%s gave %s and %v", c.text, got.Request.JSON(), got.Findings)
		}
		if given.JSON() != before {
			t.Errorf("%s was changed", c.text)
		}
	}
}

func TestRequestLimitCountsCharacters(t *testing.T) {
	typ := widget(t, schema.Folder)
	room := document.MaxRequest - len(`{"Name":"a","Host":""}`)
	for size, refused := range map[int]bool{room: false, room + 1: true} {
		err := Properties(typ, doc(t, "{Name: a, Host: "+strings.Repeat("é", size)+"}"), Options{SkipChecks: true}).Findings.Err()
		if refused != (err != nil && strings.Contains(err.Error(), "262,144")) {
			t.Errorf("%d characters: %v", size, err)
		}
	}
}

func TestFloodOfFaultsIsCutShort(t *testing.T) {
	findings := Properties(widget(t, schema.Folder), doc(t, `{"Name": "a", "Users": [1`+strings.Repeat(",1", 1499)+"]}"), Options{}).Findings
	if last := findings[len(findings)-1]; len(findings) != diag.MaxFindings+1 || !strings.HasPrefix(last.Message, "500 more") {
		t.Errorf("%d findings, ending with %s", len(findings), last)
	}
}

func TestSecretsAreNeverShown(t *testing.T) {
	typ := widget(t, schema.Folder)
	for _, text := range []string{
		`{Name: a, Password: hunter}`,
		`{Name: a, Password: [hunter]}`,
		`{Name: a, Pasword: hunter}`,
		`{Name: a, Token: hunter}`,
		`{Name: a, Usrs: [{Token: hunter}]}`,
		`{Name: a, Users: {Login: l, Token: hunter}}`,
		`{Name: a, Users: [hunter]}`,
		`{Name: A, Users: [{Login: l, Token: "hun\u0074er hunter"}]}`,
	} {
		findings := Properties(typ, doc(t, text), Options{}).Findings
		if len(findings) == 0 {
			t.Errorf("%s: no finding", text)
		}
		for _, f := range findings {
			before, inside, after, _ := f.At.Excerpt(false)
			if shown := f.Message + f.Hint + f.Suggestion + before + inside + after; strings.Contains(shown, "hunter") {
				t.Errorf("%s shows its secret: %s", text, shown)
			}
		}
	}
	if got := summary(Properties(typ, doc(t, `{Name: a, Password: hunter}`), Options{ShowSecrets: true}).Findings); !strings.Contains(got, "hunter") {
		t.Errorf("with ShowSecrets: %s", got)
	}
}

func TestOnlySavedSchemasMayBeOutOfDate(t *testing.T) {
	for origin, want := range map[schema.Origin]bool{schema.Snapshot: true, schema.Download: true, schema.Described: false, schema.Folder: false} {
		for _, f := range Properties(widget(t, origin), doc(t, `{Name: a, Brand: 1, Mode: WARP}`), Options{}).Findings {
			if got := strings.Contains(f.SharedHint, "schema update") && strings.Contains(f.SharedHint, "--no-validate"); got != want {
				t.Errorf("%s: %s: aside %q", origin, f, f.SharedHint)
			}
		}
	}
	for text, want := range map[string]bool{`{Name: a, Brand: 1}`: true, `{Nme: a}`: false, `{name: a}`: false} {
		if f := Properties(widget(t, schema.Described), doc(t, text), Options{Offline: true}).Findings[0]; (f.SharedHint != "") != want {
			t.Errorf("%s, offline: aside %q", text, f.SharedHint)
		}
	}
}

func TestViolationsConvertNothing(t *testing.T) {
	typ := widget(t, schema.Folder)
	var got []string
	for _, v := range Violations(typ, doc(t, `{Size: "80", Host: null, Extra: 1, Arn: x, Zones: {}, Start: soon}`)) {
		got = append(got, fmt.Sprint(v.Path.Pointer(), " ", v.Keyword, " ", v.Key, " ", v.Expected, " ", v.Found()))
	}
	want := []string{
		" required Name [] object", "/Size type  [integer] string", "/Host type  [string] null",
		"/Extra additionalProperties Extra [] integer", "/Zones type  [array] object",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	model := doc(t, `{Name: a, Size: 1e9999999}`)
	if got := Violations(typ, model); len(got) != 1 || got[0].Keyword != "maximum" {
		t.Errorf("a huge number gave %v", got)
	}
}

func TestListModelViolations(t *testing.T) {
	typ := widget(t, schema.Folder)
	if got := ListModelViolations(typ, doc(t, `{Size: 0}`)); len(got) != 1 || got[0].Keyword != "minimum" {
		t.Errorf("got %v", got)
	}
}

func TestBrokenSchemasAreNotChecked(t *testing.T) {
	doubling := `"d40": {}`
	for i := range 40 {
		doubling += fmt.Sprintf(`, "d%d": {"allOf": [{"$ref": "#/definitions/d%d"}, {"$ref": "#/definitions/d%[2]d"}]}`, i, i+1)
	}
	for _, place := range []string{
		`{"$ref": "#/properties/A"}`, `{"anyOf": [{"$ref": "#/properties/A"}]}`, `{"$ref": "#/definitions/none"}`,
		`{"$ref": "file:///none.json"}`, `{"$ref": 5}`, `{"$ref": "#/typeName"}`, `{"$ref": "#/definitions/d0"}`,
		`{"pattern": "("}`, `{"pattern": "^(?!b)(a+/?){3,1016}$"}`, `{"maxLength": "long"}`, `{"type": "text"}`,
		`{"maximum": 1e9999999}`, `{"multipleOf": 0}`, `[]`,
	} {
		typ := testenv.Schema(t, `{"typeName": "Test::Bad::Schema", "definitions": {`+doubling+`}, "properties": {"A": `+place+`}}`, schema.Folder)
		got := Properties(typ, doc(t, "A: "+strings.Repeat("a", 60)+"!"), Options{}).Findings
		if len(got) != 1 || got[0].Severity != diag.Warning || !strings.Contains(got[0].Message, "not checked") {
			t.Errorf("%s gave %v", place, got)
		}
	}
}

// FuzzSchema gives a property an arbitrary schema: there must be no panic.
func FuzzSchema(f *testing.F) {
	f.Add(`{"oneOf": [{"required": ["a"]}, {}], "dependencies": {"a": ["b"], "c": {"not": {}}}}`, `{"a": 1, "c": [null]}`)
	f.Add(`{"items": [{"const": 1}, false], "contains": {"enum": [[]]}, "if": {}, "then": {"minItems": 5}}`, `[2, 3]`)
	f.Add(`{"propertyNames": {"maxLength": 1}, "patternProperties": {"a": {"$ref": "#"}}, "additionalProperties": false}`, `{"ab": {}, "": 1}`)
	f.Add(`{"properties": {"": {"type": "null"}}, "dependencies": {"": [""], "a/b": ["%"]}, "anyOf": [false, {"propertyNames": false}]}`, `{"": 1, "a/b": 2}`)
	f.Fuzz(func(t *testing.T, place, value string) {
		typ, err := schema.Parse(`{"typeName": "Test::Any::Schema", "properties": {"A": `+place+`}}`, schema.Folder)
		model, valueErr := document.ParseJSON(`{"A": ` + value + `}`)
		if err != nil || valueErr != nil {
			return
		}
		Violations(typ, model) // must not panic on what Properties would have retyped
		for _, findings := range []diag.List{
			Properties(typ, model, Options{}).Findings, Properties(typ, model, Options{Partial: true}).Findings,
		} {
			for _, finding := range findings {
				if _, err := document.ParsePointer(finding.Path); err != nil || finding.Message == "" {
					t.Errorf("a broken finding: %+v", finding)
				}
			}
		}
	})
}

func TestOneTypeServesManyGoroutines(t *testing.T) {
	typ := widget(t, schema.Folder)
	var group sync.WaitGroup
	for i := range 8 {
		given := doc(t, fmt.Sprintf(`{Name: a, Source: {Git: {Url: u, Depth: %d}}}`, i%2))
		group.Go(func() {
			if got := Properties(typ, given, Options{}).Findings; len(got) != 1-i%2 {
				t.Errorf("depth %d: %v", i%2, got)
			}
		})
	}
	group.Wait()
}

func TestOnlyWhatIsUsedIsCompiled(t *testing.T) {
	typ := testenv.Type(t, "AWS::QuickSight::Dashboard")
	Properties(typ, doc(t, `{AwsAccountId: "123456789012", DashboardId: d, Name: n}`), Options{})
	if compiled := len(checkerOf(typ).subschemas); compiled > 50 {
		t.Errorf("%d subschemas were prepared for three properties", compiled)
	}
}

func TestReportedCases(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join("testdata", "cases", "*.json"))
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		var c struct {
			row
			Valid    bool
			Severity diag.Severity
		}
		testenv.ReadJSON(t, file, &c)
		types := []*schema.Type{testenv.Type(t, c.Type)}
		if os.Getenv("CCCTL_CORPUS") != "" {
			types = append(types, testenv.AWSTypes(t)[c.Type])
		}
		for _, typ := range types {
			got := Properties(typ, c.Desired, Options{CheckOnly: true}).Findings
			right := got == nil
			if !c.Valid {
				severity := diag.Error
				if c.Severity != "" {
					severity = c.Severity
				}
				right = got.Count(severity) == 1 && got[0].Path == c.Path
			}
			if !right {
				t.Errorf("%s, with the schema from %s: %v", file, typ.Origin, got)
			}
		}
	}
}

func BenchmarkFirstCheck(b *testing.B) {
	for name, text := range map[string]string{
		"AWS::Logs::LogGroup":        `{LogGroupName: audit, RetentionInDays: 14, Tags: [{Key: env, Value: prod}]}`,
		"AWS::QuickSight::Dashboard": `{AwsAccountId: "123456789012", DashboardId: d, Name: n}`,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				typ := testenv.Type(b, name)
				Properties(typ, testenv.Doc(b, text), Options{})
				checkers.Delete(typ)
			}
		})
	}
}
