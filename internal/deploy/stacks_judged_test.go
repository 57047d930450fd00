package deploy_test

import (
	"crypto/rand"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"ccctl/internal/document"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/sandbox"
	"ccctl/internal/stack"
	"ccctl/internal/testenv"
)

// The sandbox agreeing with ccctl proves little, so others judge the stacks too.

// generatedStacks applies the sample, and gives what was sent for each of its resources.
func generatedStacks(t *testing.T, zone, role string) map[string]*document.Node {
	w := enginetest.New(t, sandbox.Options{})
	w.Args.AllowStacks = true
	w.Args.Parameters.Values = []string{"Zone=" + zone, "Role=" + role, "Long=" + strings.Repeat("x", 3000)}
	w.Apply(testenv.File(t, "testdata/held.yaml"),
		"Policy:create Record:create Project:create Logging:create Custom:create")
	stacks := map[string]*document.Node{}
	for _, write := range w.Writes() {
		sent := testenv.Doc(t, strings.TrimPrefix(write, "CreateResource "))
		contents, _ := stack.Unwrap(sent)
		stacks[contents.Name] = sent
	}
	if len(stacks) != 5 {
		t.Fatalf("the writes were %q", w.Writes())
	}
	return stacks
}

func TestCfnLintAcceptsTheGeneratedStacks(t *testing.T) {
	if _, err := exec.LookPath("cfn-lint"); err != nil && os.Getenv("CI") == "" {
		t.Skip("cfn-lint is not installed; .ci/run installs it")
	}
	t.Parallel()
	dir := t.TempDir()
	args := []string{"--non-zero-exit-code", "error", "--"}
	for name, sent := range generatedStacks(t, "Z1", "app") {
		path := dir + "/" + name + ".json"
		if err := os.WriteFile(path, []byte(sent.Get(stack.Body).JSON()), 0o600); err != nil {
			t.Fatal(err)
		}
		args = append(args, path)
	}
	if out, err := exec.Command("cfn-lint", args...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// deployToMoto creates a stack from Cloud Control's properties, and returns its outputs.
func deployToMoto(t *testing.T, url string, properties *document.Node) map[string]string {
	t.Helper()
	api := cloudformation.New(cloudformation.Options{
		Region: enginetest.Region, BaseEndpoint: &url,
		Credentials: credentials.NewStaticCredentialsProvider("a", "b", ""),
	})
	in := &cloudformation.CreateStackInput{
		StackName: &properties.Get(stack.Name).Text, TemplateBody: aws.String(properties.Get(stack.Body).JSON()),
	}
	for _, f := range properties.Get(stack.Parameters).Members() {
		in.Parameters = append(in.Parameters, types.Parameter{ParameterKey: &f.Key, ParameterValue: &f.Value.Text})
	}
	for _, capability := range properties.Get(stack.Capabilities).Texts() {
		in.Capabilities = append(in.Capabilities, types.Capability(capability))
	}
	if _, err := api.CreateStack(t.Context(), in); err != nil {
		t.Fatal(err)
	}
	described, err := api.DescribeStacks(t.Context(), &cloudformation.DescribeStacksInput{StackName: in.StackName})
	if err != nil || described.Stacks[0].StackStatus != types.StackStatusCreateComplete {
		t.Fatalf("%s: %v, %v", *in.StackName, described, err)
	}
	outputs := map[string]string{}
	for _, output := range described.Stacks[0].Outputs {
		outputs[*output.OutputKey] = aws.ToString(output.OutputValue)
	}
	return outputs
}

func TestMotoDeploysTheGeneratedStacks(t *testing.T) {
	url := testenv.Moto(t)
	unique := strings.ToLower(rand.Text())
	first := deployToMoto(t, url, testenv.Doc(t, `
StackName: base-`+unique+`
TemplateBody:
  Resources:
    Role: {Type: AWS::IAM::Role, Properties: {AssumeRolePolicyDocument: {}}}
    Zone: {Type: AWS::Route53::HostedZone, Properties: {Name: example.com}}
  Outputs: {Zone: {Value: {Ref: Zone}}, Role: {Value: {Ref: Role}}}`))
	stacks := generatedStacks(t, first["Zone"], first["Role"])
	if got := deployToMoto(t, url, stacks["Policy"]); got[stack.RefOutput] == "" {
		t.Errorf("the policy's outputs are %v", got)
	}
	// A record's Ref is its name, which here went in as a NoEcho parameter.
	got := deployToMoto(t, url, stacks["Record"])
	if strings.TrimSuffix(got[stack.RefOutput], ".") != "hidden.example.com" {
		t.Errorf("the record's outputs are %v", got)
	}
}
