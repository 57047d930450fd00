package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"

	"ccctl/internal/sandbox"
)

// assumption is something that ccctl takes for true of AWS on weak evidence, with a check that costs nothing.
// TestLive runs the checks against AWS, and TestAssumptionsInTheSandbox keeps them working in between.
type assumption struct {
	claim string
	// check returns what it saw, and an error if the claim does not hold.
	check func(account) (string, error)
}

func assumptions() []assumption {
	return []assumption{
		{"a reused client token gives the first request", checkReusedToken},
		{"a patched parent may hold an unchanged create-only value", checkCreateOnlyInParent},
		{"an event pattern may be sent as an object", checkEventPattern},
		{"a function can be made right after its role", checkFunctionAfterRole},
		{"a stack can hold one resource", checkOneResourceStack},
	}
}

// account runs ccctl for one check. What the check makes is deleted when the test ends.
type account struct {
	t       *testing.T
	id, dir string
	env     []string
	// name is unique, and fits every type that is used here.
	name string
}

// ccctl returns standard output and standard error. The error of a failure holds the latter.
func (a account) ccctl(args ...string) (stdout, stderr string, err error) {
	var messages strings.Builder
	command := boundedCommand(a.t, append(args, "--account", a.id)...)
	command.Dir, command.Env, command.Stderr = a.dir, a.env, &messages
	out, err := command.Output()
	if err != nil {
		err = fmt.Errorf("ccctl %s: %w\n%s%s", args[0], err, out, &messages)
	}
	return strings.TrimSpace(string(out)), messages.String(), err
}

func (a account) write(name, text string) {
	if err := os.WriteFile(filepath.Join(a.dir, name), []byte(text), 0o600); err != nil {
		a.t.Fatal(err)
	}
}

func (a account) deleteAtEnd(args ...string) {
	a.t.Cleanup(func() {
		if _, _, err := a.ccctl(append([]string{"delete", "--yes", "--ignore-not-found"}, args...)...); err != nil {
			a.t.Errorf("something called %s may be left in the account: %v", a.name, err)
		}
	})
}

// settle applies each version of a template in turn, and wants no difference after each. It returns what apply said.
func (a account) settle(flags []string, versions ...string) (string, error) {
	file := []string{"-f", "stack.yaml", "--name", a.name}
	a.deleteAtEnd(file...)
	var said string
	for _, version := range versions {
		a.write("stack.yaml", version)
		_, messages, err := a.ccctl(slices.Concat([]string{"apply", "--yes"}, file, flags)...)
		said += messages
		if err == nil {
			_, _, err = a.ccctl(slices.Concat([]string{"diff"}, file, flags)...)
		}
		if err != nil {
			return said, err
		}
	}
	return said, nil
}

func checkReusedToken(a account) (string, error) {
	a.deleteAtEnd("AWS::Logs::LogGroup", a.name)
	create := []string{"create", "AWS::Logs::LogGroup", "--set", "LogGroupName=" + a.name, "--client-token", a.name}
	first, _, err := a.ccctl(append(create, "--no-wait", "-o", "id")...)
	if err != nil {
		return "", err
	}
	if _, _, err := a.ccctl("wait", first); err != nil {
		return "", err
	}
	again, _, err := a.ccctl(append(create, "--no-wait", "-o", "id")...)
	if err == nil && again != first {
		err = fmt.Errorf("the requests are %s and %s", first, again)
	}
	return "one request for both", err
}

func checkCreateOnlyInParent(a account) (string, error) {
	const parent = `{"TemplateName": %q, "SubjectPart": %q, "TextPart": "made by a test of ccctl"}`
	a.write("template.json", `{"Template": `+fmt.Sprintf(parent, a.name, "before")+`}`)
	a.write("patch.json", `[{"op": "replace", "path": "/Template", "value": `+fmt.Sprintf(parent, a.name, "after")+`}]`)
	file := []string{"AWS::SES::Template", "-f", "template.json"}
	a.deleteAtEnd(file...) // by the record, which also has what a failed create leaves
	apply := []string{"apply", "--yes", "--query", "Resources[0].Identifier", "-o", "text"}
	id, _, err := a.ccctl(append(apply, file...)...)
	if err != nil {
		return "", err
	}
	subject, _, err := a.ccctl("update", "AWS::SES::Template", id, "--patch", "patch.json", "--yes",
		"--query", "Properties.Template.SubjectPart", "-o", "text")
	if err == nil && subject != "after" {
		err = fmt.Errorf("the subject is %q after the patch", subject)
	}
	return "the patch was applied", err
}

func checkEventPattern(a account) (string, error) {
	const rule = `Resources:
  Rule: {Type: AWS::Events::Rule, Properties: {Name: !Ref AWS::StackName, State: DISABLED, EventPattern: {source: [%s]}}}`
	_, err := a.settle(nil, fmt.Sprintf(rule, "ccctl.before"), fmt.Sprintf(rule, "ccctl.after"))
	return "created and updated, with no difference", err
}

// lambdaRole may do nothing at all.
const lambdaRole = `Resources:
  Role:
    Type: AWS::IAM::Role
    Properties:
      RoleName: !Ref AWS::StackName
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: sts:AssumeRole}]
`

func checkFunctionAfterRole(a account) (string, error) {
	said, err := a.settle(nil, lambdaRole+`  Function:
    Type: AWS::Lambda::Function
    Properties:
      FunctionName: !Ref AWS::StackName
      Role: !GetAtt Role.Arn
      Runtime: python3.13
      Handler: index.handler
      Code: {ZipFile: "def handler(event, context): pass"}
`)
	if strings.Contains(said, "IAM to catch up") {
		return "after waiting for the role", err
	}
	return "at the first try", err
}

func checkOneResourceStack(a account) (string, error) {
	const policy = lambdaRole + `  Policy:
    Type: AWS::IAM::Policy
    Properties:
      PolicyName: deny
      Roles: [!Ref Role]
      PolicyDocument: {Version: "2012-10-17", Statement: [{Effect: Deny, Action: %q, Resource: "*"}]}
`
	_, err := a.settle([]string{"--allow-stacks"}, fmt.Sprintf(policy, "s3:*"), fmt.Sprintf(policy, "sqs:*"))
	return "created and updated, with no difference", err
}

// checkAssumptions runs every check until ctx ends, and returns a table of them. One that does not hold fails the test.
func checkAssumptions(ctx context.Context, t *testing.T, accountID string, env []string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ASSUMPTION\tRESULT")
	for _, one := range assumptions() {
		if ctx.Err() != nil {
			fmt.Fprintf(table, "%s\tnot checked: interrupted\n", one.claim)
			continue
		}
		t.Run(one.claim, func(t *testing.T) {
			name := "ccctl-live-test-" + strings.ToLower(rand.Text()[:10])
			seen, err := one.check(account{t: t, id: accountID, dir: t.TempDir(), env: env, name: name})
			if err != nil {
				t.Error(err)
				fmt.Fprintf(table, "%s\t%s\n", one.claim, verdictOf(err))
				return
			}
			fmt.Fprintf(table, "%s\tholds: %s\n", one.claim, seen)
		})
	}
	if err := table.Flush(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// verdictOf tells a claim that is false from one that could not be tried.
func verdictOf(err error) string {
	obstacles := map[int]string{5: "access was denied", 130: "interrupted"}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && obstacles[exit.ExitCode()] != "" {
		return "not checked: " + obstacles[exit.ExitCode()]
	}
	return "FAILED: see the output above"
}

func TestACheckCleansUpAfterAFailedCreate(t *testing.T) {
	t.Parallel()
	env := append(offline(t.TempDir()), "CCCTL_SANDBOX=1")
	t.Run("check", func(t *testing.T) {
		failing := append(env, "CCCTL_SANDBOX_FAULTS=failed,leave,op=create,code=AccessDenied")
		_, err := checkCreateOnlyInParent(account{t, sandbox.DefaultAccount, t.TempDir(), failing, "ccctl-live-test"})
		if got := verdictOf(err); got != "not checked: access was denied" {
			t.Errorf("the verdict is %q, on %v", got, err)
		}
	})
	wantNothingLeft(t, env, "AWS::SES::Template")
}

func wantNothingLeft(t *testing.T, env []string, types string) {
	list := exec.Command("ccctl", "list", types, "-o", "id", "-q")
	list.Env = env
	if left, _ := list.Output(); len(left) > 0 {
		t.Errorf("the checks left behind:\n%s", left)
	}
}

func TestAssumptionsInTheSandbox(t *testing.T) {
	t.Parallel()
	env := append(offline(t.TempDir()), "CCCTL_SANDBOX=1")
	table := checkAssumptions(t.Context(), t, sandbox.DefaultAccount, append(env, "CCCTL_SANDBOX_FAULTS=in-use;respell"))
	if held := strings.Count(table, "holds: "); held != len(assumptions()) {
		t.Errorf("%d hold in:\n%s", held, table)
	}
	wantNothingLeft(t, env, "AWS::*")
}
