package validate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ccctl/internal/testenv"
)

// webACL writes an ACL in which each rule has right replaced by wrong.
func webACL(rules int, right, wrong string) string {
	const visibility = "VisibilityConfig: {SampledRequestsEnabled: true, CloudWatchMetricsEnabled: true, MetricName: m}"
	rule := strings.Replace(`
  - Name: r%[1]d
    Priority: %[1]d
    Action: {Block: {}}
    `+visibility+`
    Statement:
      ByteMatchStatement:
        SearchString: x
        PositionalConstraint: CONTAINS
        FieldToMatch: {UriPath: {}}
        TextTransformations: [{Priority: 0, Type: NONE}]`, right, wrong, 1)
	var text strings.Builder
	text.WriteString("Scope: REGIONAL\nDefaultAction: {Allow: {}}\n" + visibility + "\nRules:")
	for i := range rules {
		fmt.Fprintf(&text, rule, i)
	}
	return text.String()
}

// BenchmarkMistakeInEveryRule fails if ten times the rules cost more than 15 times as much.
func BenchmarkMistakeInEveryRule(b *testing.B) {
	typ := testenv.Type(b, "AWS::WAFv2::WebACL")
	for _, mistake := range []struct{ name, right, wrong string }{
		{"misspelt", "SearchString", "SerchString"},
		{"misplaced", "        PositionalConstraint", "        Name: x\n        PositionalConstraint"},
		{"one level up", "        TextTransformations", "      TextTransformations"},
		{"enum", "CONTAINS", "CONTAIN"},
		{"missing", "        FieldToMatch: {UriPath: {}}\n", ""},
	} {
		check := func(rules int) time.Duration {
			text := webACL(rules, mistake.right, mistake.wrong)
			start := time.Now()
			if findings := Properties(typ, testenv.Doc(b, text), Options{}).Findings; len(findings) < rules {
				b.Fatalf("%s: %d findings for %d rules", mistake.name, len(findings), rules)
			}
			return time.Since(start)
		}
		b.Run(mistake.name, func(b *testing.B) {
			check(1) // compiles the schema
			var few, many time.Duration
			for b.Loop() {
				for range 10 {
					few += check(50)
				}
				many += check(500)
			}
			ratio := 10 * many.Seconds() / few.Seconds()
			b.ReportMetric(ratio, "times")
			b.ReportMetric(float64(many.Milliseconds())/float64(b.N), "ms/500")
			if ratio > 15 {
				b.Errorf("500 rules cost %.1f times as much as 50", ratio)
			}
		})
	}
}
