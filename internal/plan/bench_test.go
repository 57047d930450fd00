package plan

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// bigList is a list whose items are written by a format that takes their number.
type bigList struct {
	name, typeName, property string
	live, desired            string
	changes                  int // for a list of n items, in units of n; -1 for a single change
}

func bigLists() []bigList {
	const (
		rule   = `{"IpProtocol":"tcp","CidrIp":"10.0.0.0/8","FromPort":%[1]d,"ToPort":%[1]d`
		domain = "AWS::Cognito::UserPoolClient"
		group  = "AWS::EC2::SecurityGroup"
	)
	return []bigList{
		{"scalars", domain, "CallbackURLs", `"https://a/%d"`, `"https://a/%d"`, 0},
		{"scalars, all changed", domain, "CallbackURLs", `"https://a/%d"`, `"https://b/%d"`, -1},
		{"keyed", "AWS::EC2::VPC", "Tags", `{"Key":"k%d","Value":"a"}`, `{"Value":"a","Key":"k%d"}`, 0},
		{"keyed, all changed", "AWS::EC2::VPC", "Tags", `{"Key":"k%d","Value":"a"}`, `{"Key":"k%d","Value":"b"}`, 1},
		{"keyless subsets", group, "SecurityGroupIngress", rule + `,"Description":"x"}`, rule + `}`, 0},
		{"keyless, all changed", group, "SecurityGroupIngress", rule + `}`,
			strings.ReplaceAll(rule, ":%", ":99999%") + `}`, 2},
		{"keyless, all alike", group, "SecurityGroupIngress", rule + `}`, `{"IpProtocol":"tcp"}`, 0},
	}
}

func (l bigList) input(tb testing.TB, t *schema.Type, n int) Input {
	state := func(format string, seed uint64) *document.Node {
		items := make([]string, n)
		for i, number := range rand.New(rand.NewPCG(seed, 0)).Perm(n) {
			items[i] = format
			if strings.Contains(format, "%") {
				items[i] = fmt.Sprintf(format, number)
			}
		}
		return testenv.Doc(tb, fmt.Sprintf(`{%q: [%s]}`, l.property, strings.Join(items, ",")))
	}
	return Input{Type: t, Live: state(l.live, 1), Desired: state(l.desired, 2)}
}

func TestIndexedMatchingOfLongLists(t *testing.T) {
	const n = 200
	for _, l := range bigLists() {
		p := Compute(l.input(t, snapshotType(t, l.typeName), n))
		if want := max(l.changes*n, -l.changes); len(p.Changes) != want {
			t.Errorf("%s: %d changes, want %d", l.name, len(p.Changes), want)
		}
	}
}

func BenchmarkListOf5000(b *testing.B) {
	for _, l := range bigLists() {
		b.Run(l.name, func(b *testing.B) {
			in := l.input(b, snapshotType(b, l.typeName), 5000)
			b.ReportAllocs()
			for b.Loop() {
				Compute(in)
			}
		})
	}
}
