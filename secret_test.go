package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const secretText = "S3cret-horse"

// Each file has the secret as a write-only value, or as a NoEcho parameter in a readable one.
var secretFiles = map[string]string{
	"secret.yaml":  "{Type: AWS::SecretsManager::Secret, Properties: {Name: s, SecretString: SECRET}}",
	"invalid.yaml": "{Type: AWS::SecretsManager::Secret, Properties: {Nme: s, SecretString: SECRET}}",
	"broken.yaml":  "Type: AWS::SecretsManager::Secret\nProperties:\n  SecretString: SECRET: [",
	"patch.json":   `[{"op": "add", "path": "/SecretString", "value": "SECRET"}]`,
	"edited.yaml":  "{Name: s, SecretString: SECRET}",
	"stack.yaml": `Parameters: {Key: {Type: String, NoEcho: true}}
Resources:
  A: {Type: AWS::SSM::Parameter, Properties: {Name: a, Type: String, Value: !Sub "is ${Key}"}}
  B: {Type: AWS::SNS::Topic, Properties: {Tags: [{Key: !Ref Key, Value: !GetAtt A.Value}]}}
Outputs: {Copy: {Value: !GetAtt A.Value}}`,
	"misfit.yaml": `Parameters: {Key: {Type: String, NoEcho: true, Default: SECRET}}
Resources: {A: {Type: AWS::Logs::LogGroup, Properties: {LogGroupClass: !Ref Key}}}`,
}

func TestNoPathThatPrintsShowsASecret(t *testing.T) {
	const (
		refused    = "error,op=create+update+delete,code=InvalidRequest,message=bad SECRET"
		failed     = "failed,code=InvalidRequest,hook=My::Org::Hook,message=bad SECRET"
		unreadable = "error,op=get,code=InvalidRequest,message=bad SECRET"
		stack      = " -f stack.yaml --param Key=SECRET"
	)
	steps := []struct{ fault, command string }{
		{"", "validate -f invalid.yaml"},
		{"", "validate -f broken.yaml"},
		{"", "create -f invalid.yaml"},
		{"", "create -f secret.yaml --dry-run"},
		{"", "create -f secret.yaml --debug --no-wait"},
		{refused, "create -f secret.yaml --set Name=refused"},
		{failed, "create -f secret.yaml --set Name=failed -o json"},
		{unreadable, "create -f secret.yaml --set Name=unread"},
		{"", "diff -f secret.yaml -o yaml"},
		{"", "update TYPE ID --set SecretString=SECRET --debug"},
		{failed, "update TYPE ID --patch patch.json -y -o jsonl"},
		{refused, "edit TYPE ID -y"},
		{failed, "apply -f secret.yaml -y -o json"},
		{"", "apply -f misfit.yaml -y"},
		{"", "diff" + stack + " -o json"},
		{refused, "apply -y" + stack},
		{failed, "apply -y -o yaml" + stack},
		{unreadable + ",skip=1", "apply -y" + stack},
		{"", "apply -y --debug" + stack},
		{"", "apply -y -o json" + stack},
		{"", "diff" + stack + "-rotated"},
		{"", "apply -y --query Outputs -o text --debug" + stack + "-rotated"},
		{failed, "delete -y -o json" + stack},
	}
	for _, shown := range []bool{false, true} {
		t.Run(map[bool]string{false: "masked", true: "with --show-secrets"}[shown], func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			run := func(fault, command string) string {
				c := exec.Command("ccctl", strings.Fields(command)...)
				c.Dir = dir
				c.Env = append(offline(dir), "PATH="+os.Getenv("PATH"), "EDITOR=cp edited.yaml", "TMPDIR="+t.TempDir(),
					"CCCTL_SANDBOX=1", "CCCTL_SANDBOX_FAULTS="+fault)
				output, _ := c.CombinedOutput()
				return string(output)
			}
			id := strings.TrimSpace(run("", "create secretsmanager/secret --set Name=s -q -o id"))
			fill := strings.NewReplacer("SECRET", secretText, "TYPE", "secretsmanager/secret", "ID", id).Replace
			for name, text := range secretFiles {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(fill(text)), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			for _, step := range steps {
				command := fill(step.command)
				if shown { // which proves that the step does reach the secret
					command += " --show-secrets"
				}
				if output := run(fill(step.fault), command); strings.Contains(output, secretText) != shown {
					t.Errorf("ccctl %s:\n%s", command, output)
				}
				record, _ := os.ReadFile(filepath.Join(dir, "stack.yaml.ccctl-sandbox.json"))
				if strings.Contains(string(record), secretText) {
					t.Errorf("after ccctl %s, the record is:\n%s", command, record)
				}
			}
		})
	}
}
