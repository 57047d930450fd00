package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Each suggested command is pasted into a shell that has none of the first one's settings.
func TestSuggestedCommandsRunAsTheyAre(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no POSIX shell")
	}
	const name = `-it's a|b; $HOME *`
	files := map[string]string{
		"my stack.yaml": `Resources:
  P: {Type: AWS::SSM::Parameter, Properties: {Name: "` + name + `", Type: String, Value: x}}
  G: {Type: AWS::Logs::LogGroup, Properties: {Tags: [{Key: a, Value: !GetAtt P.DataType}]}}`,
		"alarm.yaml":  `{Type: AWS::CloudWatch::Alarm, Properties: {AlarmName: "` + name + `"}}`,
		"my log.yaml": "{Type: AWS::Logs::LogGroup, Properties: {RetentionInDays: 7}}",
		"my schemas/thing.json": `{"typeName": "My::Own::Thing", "additionalProperties": false,
			"properties": {"Size": {"type": "integer"}}}`,
	}
	steps := []struct{ command, want string }{
		{`ccctl apply -f 'my stack.yaml' -y --no-validate`, name},
		{`ccctl create -f alarm.yaml --no-wait`, "SUCCESS"},
		{`ccctl create -f alarm.yaml`, name},
		{`ccctl create logs/loggroup --set LogGroupName=ID --client-token t -q
			ccctl create logs/loggroup --set LogGroupName=ID --set Tags.a=b --client-token t`, "SUCCESS"},
		{`ccctl update -f 'my log.yaml'`, "RetentionInDays: 7"},
		{`ccctl create My::Own::Thing --set Colour=red --schema-dir 'my schemas'`, "Size"},
	}
	dir := t.TempDir()
	writeFiles(t, dir, files)
	run := func(script string, env ...string) (string, error) {
		c := exec.Command("sh", "-c", script)
		c.Dir = dir
		c.Env = append(append(offline(dir), "PATH="+os.Getenv("PATH")), env...)
		output, err := c.CombinedOutput()
		return string(output), err
	}
	suggestion := regexp.MustCompile(`: (ccctl .*)`)
	for _, step := range steps {
		output, _ := run(step.command, "CCCTL_SANDBOX=1", "AWS_REGION=eu-west-3")
		match := suggestion.FindStringSubmatch(output)
		if match == nil {
			t.Errorf("%s suggests nothing:\n%s", step.command, output)
			continue
		}
		if output, err := run(match[1]); err != nil || !strings.Contains(output, step.want) {
			t.Errorf("%s\nsuggests %s\nwhich gives %v:\n%s", step.command, match[1], err, output)
		}
	}
}

// A command that is put together by hand lacks its quotes, or the flags that reach the same place.
func TestNoCommandThatReachesAWSIsWrittenByHand(t *testing.T) {
	const commands = "get|list|create|update|edit|delete|apply|diff|status|export|wait|cancel|requests|unlock"
	filledIn := regexp.MustCompile(`\b(ccctl (` + commands + `)|aws s3)\b[^,;]*(%[sqv]| "$)`)
	check := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if text, ok := node.(*ast.BasicLit); ok && filledIn.MatchString(text.Value) {
				t.Errorf("%s: use shell.Target.Command for %s", path, text.Value)
			}
		}
		return nil
	}
	for _, folder := range []string{"cmd", "internal"} {
		if err := filepath.WalkDir(folder, check); err != nil {
			t.Fatal(err)
		}
	}
}
