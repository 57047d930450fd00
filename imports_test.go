package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestImportsGoOneWay(t *testing.T) {
	pure := strings.Fields(`simulation/model schemas/pack schemas guard diag fail shell arn document javaregex jsonata spec schema secret quirks stack manifest template assign
		validate plan explain schemadiff iampolicy export`)
	order := slices.Concat(pure, strings.Fields(`schemasrc sandbox/store sandbox/invent sandbox/facts sandbox cloud event batch catalog resource inventory locate
		record record/s3store artifact lookup source lastapplied deploy engine complete render cmd ccctl gendocs schemas/gen testenv sandbox/sandboxtest engine/enginetest
		record/s3store/s3test simulation`))
	onlyImporter := map[string]string{
		"github.com/aws/":                   "cloud",
		"github.com/blues/jsonata-go":       "jsonata",
		"github.com/charmbracelet/lipgloss": "render",
	}
	// The sandbox must not hide the planner's mistakes, and cmd leaves every judgement to the engine.
	forbidden := map[string][]string{"sandbox": {"plan"}, "cmd": {"plan", "validate", "template", "lastapplied"}}
	short := func(path string) string { return strings.TrimPrefix(strings.TrimPrefix(path, "ccctl/"), "internal/") }

	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		name := short(paths[0])
		if !slices.Contains(order, name) {
			t.Errorf("%s has no place in the order", name)
		}
		for _, path := range paths[1:] {
			wrong := strings.HasPrefix(path, "ccctl/") && slices.Index(order, short(path)) > slices.Index(order, name) ||
				slices.Contains(pure, name) && slices.Contains([]string{"os", "os/exec", "net", "net/http", "log"}, path) ||
				slices.Contains(forbidden[strings.Split(name, "/")[0]], short(path))
			for prefix, owner := range onlyImporter {
				wrong = wrong || strings.HasPrefix(path, prefix) && name != owner
			}
			if wrong {
				t.Errorf("%s must not import %s", name, path)
			}
		}
	}
}
