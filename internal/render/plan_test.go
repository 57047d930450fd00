package render_test

import (
	"io"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/render"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func functionPlan(t *testing.T, live, desired string, width int) string {
	t.Helper()
	typ := *testenv.Type(t, "AWS::Lambda::Function")
	typ.Origin = schema.Described
	in := plan.Input{Type: &typ, Identifier: "f", Live: testenv.Doc(t, live), Desired: testenv.Doc(t, desired)}
	if role := in.Desired.Get("Role"); role != nil {
		*role = document.Node{Kind: document.Unknown}
	}
	printer, err := render.New(io.Discard, io.Discard, render.Options{Color: "never"})
	if err != nil {
		t.Fatal(err)
	}
	return render.PlanStyle{Palette: printer.Out, Width: width, Verbose: true}.Text([]*plan.Plan{plan.Compute(in)})
}

func TestPlanShowsOnlyWhatChanges(t *testing.T) {
	got := functionPlan(t,
		`{FunctionName: f, Role: r, Timeout: 3, Description: "1\n2\n3\n4\n5\n6", VpcConfig: {SubnetIds: [c, b, a]}, Layers: [a, b]}`,
		`{FunctionName: g, Role: x, Timeout: null, Description: "1\n2\n3\n4\n5\nsix", VpcConfig: {SubnetIds: [a, d, c]}, Layers: [b, a], Handler: "\e[2J"}`, 0)
	const want = `! replace AWS::Lambda::Function f
  ~ FunctionName: f → g (forces replacement)
  ~ Role: r → (known after apply)
  - Timeout: 3
  ~ Description:
      …
      4
      5
  -   6
  +   six
  ~ VpcConfig.SubnetIds:
      - a
  -   - b
  +   - d
      - c
  ~ Layers: (the order changes)
  +   - b
      - a
  -   - b
  + Handler: "\u001b[2J"
`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestPlanFitsANarrowTerminal(t *testing.T) {
	long := strings.Repeat("x", 30)
	for line := range strings.Lines(functionPlan(t,
		"{FunctionName: a"+long+", MemorySize: 1, Timeout: 3, Runtime: r, Handler: h, Description: d}", "{FunctionName: b"+long+"}", 40)) {
		if render.TextWidth(strings.TrimSuffix(line, "\n")) > 40 {
			t.Errorf("too wide: %s", line)
		}
	}
}
