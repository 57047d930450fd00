package template

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/testenv"
)

func overLimit(problems diag.List) bool {
	return slices.ContainsFunc(problems, func(f diag.Finding) bool {
		return f.Severity == diag.Error && strings.Contains(f.Message, "limit of 64 MiB")
	})
}

func bind(t *testing.T, text string) (*Bound, diag.List) {
	t.Helper()
	tmpl, problems := Read(testenv.Doc(t, text), snapshot(t))
	b, more := tmpl.Bind(inputs(nil))
	return b, SortUnique(append(problems, more...))
}

// repeated writes format count times, with a number for its %d.
func repeated(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestGrowthHasOneLimit(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	head := fmt.Sprintf(`Parameters:
  Text: {Type: String, Default: %s}
  List: {Type: CommaDelimitedList, Default: "%s"}
Mappings: {M: {a: {b: %s}}}
`, long, strings.Repeat(",", 5000), long)
	output := func(value string) string {
		return "Resources: {}\nOutputs: {O: {Value: [&v " + value + strings.Repeat(", *v", 400) + "]}}"
	}
	const queue = "  Q%d: {Type: AWS::SQS::Queue, "
	commas := `"` + strings.Repeat(",", 1_500_000) + `"`
	for name, text := range map[string]string{
		"Ref":                head + output(`!Ref Text`),
		"list Ref":           head + output(`!Ref List`),
		"Sub":                head + output(`!Sub ["`+strings.Repeat("${a}", 500)+`", {a: `+long[:500]+`}]`),
		"Sub of a parameter": head + output(`!Sub "${Text}"`),
		"Join":               head + output(`!Join [`+long[:500]+`, [`+strings.Repeat("a,", 500)+`a]]`),
		"Split":              "Resources: {}\nOutputs: {O: {Value: !Split [',', " + commas + "]}}",
		"FindInMap":          head + output(`!FindInMap [M, a, b]`),
		"Base64":             head + output(strings.Repeat(`{"Fn::Base64": `, 35)+"abcd"+strings.Repeat("}", 35)),
		"Cidr":               head + output("["+strings.Repeat("!Cidr [10.0.0.0/8, 256, 8], ", 12)+"a]"),
		"thrown out":         head + output(`!Select [0, [a, !Ref Text]]`),
		"default":            "Resources: {}\nParameters: {P: {Type: CommaDelimitedList, Default: " + commas + "}}",
		"resources":          head + "Resources:\n" + repeated(queue+"Properties: {QueueName: !Ref Text}}\n", 400),
		"Metadata":           head + "Resources:\n" + repeated(queue+"Metadata: {A: !Ref Text}}\n", 400),
		"outputs":            head + "Resources: {}\nOutputs:\n" + repeated("  O%d: {Value: !Ref Text}\n", 400),
		"conditions": head + "Conditions:\n  C: !Or\n" + repeated("  - !Equals [!Ref Text, %d]\n", 400) +
			"Resources: {Q: {Type: AWS::SQS::Queue, Condition: C}}",
	} {
		if b, problems := bind(t, text); !overLimit(problems) || len(problems) > 2 || len(b.Active) > 0 {
			t.Errorf("%s gave %d findings and %d resources, want only the refusal", name, len(problems), len(b.Active))
		}
	}
}

func TestAttributesCountTowardsTheLimit(t *testing.T) {
	b, problems := bind(t, "Outputs: {O: {Value: !GetAtt B.Arn}}\nResources:\n  B: {Type: AWS::S3::Bucket}\n"+
		repeated("  Q%d: {Type: AWS::SQS::Queue, DeletionPolicy: Retain, Properties: {QueueName: !GetAtt B.Arn}}\n", 3))
	if problems != nil {
		t.Fatal(problems)
	}
	live := document.NewObject(document.Field{Key: "Arn", Value: document.NewString(strings.Repeat("x", 25<<20))})
	states := func(string) State { return State{Identifier: "b", Properties: live} }
	for _, name := range []string{"Q0", "Q0", "Q0", "Q1"} {
		if _, problems := b.Resolve(b.Resource(name), states); problems != nil {
			t.Fatalf("%s: %v", name, problems)
		}
	}
	if _, _, problems := b.Outputs(states, nil); !overLimit(problems) {
		t.Errorf("the third copy, in an output, gave %v", problems)
	}
	last, problems := b.Resolve(b.Resource("Q2"), states)
	if !overLimit(problems) || !slices.Equal(last.Needs, []string{"B"}) || last.DeletionPolicy != Retain {
		t.Errorf("got %v, needs %v and policy %v", problems, last.Needs, last.DeletionPolicy)
	}
}

func TestCheckRefusesWhatIsOverTheLimit(t *testing.T) {
	large := `!Join [` + strings.Repeat("x", 1000) + `, [` + strings.Repeat("a,", 500) + `a]]`
	text := "Resources: {Q: {Type: AWS::SQS::Queue}}\nOutputs: {O: {Value: [&v " + large + strings.Repeat(", *v", 200) + "]}}"
	if resolved, problems := Check(testenv.Doc(t, text), snapshot(t)); !overLimit(problems) || resolved != nil {
		t.Errorf("got %v and %d resources to validate, want only the refusal", problems, len(resolved))
	}
}
