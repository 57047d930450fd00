package main

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ccctl/cmd"
	"ccctl/internal/catalog"
	"ccctl/internal/event"
	"ccctl/internal/iampolicy"
	"ccctl/internal/record/s3store/s3test"
	"ccctl/internal/sandbox"
	"ccctl/internal/schema"
)

var policyFiles = map[string]string{
	"stack.yaml": `Resources:
  Group: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: app}}
  Stream: {Type: AWS::Logs::LogStream, Properties: {LogGroupName: !Ref Group, LogStreamName: web}}`,
	"edited.yaml": "{LogGroupName: app, RetentionInDays: 3}",
	"function.yaml": `Type: AWS::Lambda::Function
Properties: {FunctionName: f, Role: "arn:aws:iam::123456789012:role/r", Code: code}`,
	"outside.yaml": `Parameters: {Image: {Type: "AWS::SSM::Parameter::Value<String>", Default: /aws/service/image}}
Resources: {Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: "{{resolve:secretsmanager:none}}"}}}
Outputs: {Zone: {Value: !Select [0, !GetAZs ""]}, Image: {Value: !Ref Image}}`,
	"imports.yaml": `Resources: {}
Outputs:
  A: {Value: !ImportValue a}
  B: {Value: !GetStackOutput {StackName: b, OutputName: B, RoleArn: "arn:aws:iam::123456789012:role/r"}}`,
	"group.yaml": `Resources:
  Group: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: web}}
  Self:
    Type: AWS::EC2::SecurityGroupIngress
    Properties: {GroupId: !GetAtt Group.GroupId, SourceSecurityGroupId: !GetAtt Group.GroupId, IpProtocol: "-1"}`,
	"code/main.py": "pass",
}

const (
	policyState  = " --state s3://team/web.json"
	policyStack  = " -f stack.yaml" + policyState
	policyImport = " -f imports.yaml --import s3://team/web.json"
)

// Each step is a command, the arguments of the policy that must allow it, and a call that it must make.
var policySteps = []struct{ policy, command, makes string }{
	{"--ops create" + policyStack, "apply -y" + policyStack, "s3:PutObject"},
	{"--ops read" + policyStack, "status" + policyStack, "s3:GetObject"},
	{"--ops list -f outside.yaml", "diff -f outside.yaml", "secretsmanager:GetSecretValue"},
	{"--ops list" + policyImport, "diff" + policyImport, "sts:AssumeRole"},
	{"logs/loggroup --ops read", "get logs/loggroup app", "cloudformation:GetResource"},
	{"logs/logstream --ops list", "list logs/logstream --details", "logs:DescribeLogGroups"},
	{"logs/loggroup --ops list", "list logs/loggroup --regions all", "ec2:DescribeRegions"},
	{"logs/loggroup --ops list", "export logs/loggroup", "cloudformation:DescribeStackResources"},
	{"--ops create -f group.yaml", "apply -y -f group.yaml", "ec2:AuthorizeSecurityGroupIngress"},
	{"ec2/securitygroup --ops list", "export ec2/securitygroup", "ec2:DescribeSecurityGroupRules"},
	{"logs/loggroup --ops read", "wait logs/loggroup app --for LogGroupName=app", "cloudformation:GetResource"},
	{"logs/loggroup --ops update", "update logs/loggroup app --set RetentionInDays=7 -y", "logs:PutRetentionPolicy"},
	{"logs/loggroup --ops update", "update logs/loggroup - --set RetentionInDays=5 -y", "cloudformation:UpdateResource"},
	{"logs/logstream --ops list", "get logs/logstream web --by-name", "logs:DescribeLogGroups"},
	{"logs/loggroup --ops update", "edit logs/loggroup app -y", "cloudformation:UpdateResource"},
	{"logs/loggroup --ops create", "create logs/loggroup --set LogGroupName=b", "cloudformation:GetResource"},
	{"logs/loggroup --ops read", "requests", "cloudformation:ListResourceRequests"},
	{"logs/loggroup --ops read", "wait --all", "cloudformation:ListResourceRequests"},
	{"logs/loggroup --ops delete", "cancel 00000000-0000-4000-8000-000000000000", "cloudformation:CancelResourceRequest"},
	{"logs/loggroup --ops delete", "delete logs/loggroup b --dry-run", "cloudformation:GetResource"},
	{"logs/loggroup --ops delete", "delete logs/loggroup app -y", "logs:DeleteLogGroup"},
	// The recorded group is gone now, which takes a listing to confirm.
	{"--ops read,list" + policyStack, "diff" + policyStack, "cloudformation:ListResources"},
	{"--ops delete" + policyStack, "delete -y" + policyStack, "cloudformation:ListResources"},
	{"--ops update" + policyStack, "unlock -y" + policyState, "s3:GetObject"},
	{
		"--ops create -f function.yaml --s3-bucket team/code",
		"apply -y -f function.yaml --s3-bucket team/code --no-validate", "s3:PutObject",
	},
}

// permission is what one call needs. Only S3's have a resource.
type permission struct{ action, resource string }

// callLog turns the calls that reach the sandbox and S3 into the permissions that AWS would check.
type callLog struct {
	types  *catalog.Catalog
	mu     sync.Mutex
	needed []permission
}

func (l *callLog) add(resource string, actions ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, action := range actions {
		l.needed = append(l.needed, permission{action, resource})
	}
}

func (l *callLog) take() []permission {
	l.mu.Lock()
	defer l.mu.Unlock()
	needed := l.needed
	l.needed = nil
	return needed
}

func (l *callLog) onCall(c sandbox.Call) {
	if c.Operation == sandbox.OpIdentity { // which needs no permission
		return
	}
	otherServices := map[string]string{
		sandbox.OpRegions: "ec2", sandbox.OpZones: "ec2", sandbox.OpSubnets: "ec2",
		sandbox.OpParameter: "ssm", sandbox.OpSecret: "secretsmanager", sandbox.OpAssumeRole: "sts",
	}
	l.add("", cmp.Or(otherServices[c.Operation], "cloudformation")+":"+c.Operation)
	handlers := map[string]schema.Operation{
		sandbox.OpCreate: schema.Create, sandbox.OpGet: schema.Read, sandbox.OpUpdate: schema.Update,
		sandbox.OpDelete: schema.Delete, sandbox.OpList: schema.List,
	}
	if t, err := l.types.Load(c.TypeName); err == nil {
		l.add("", t.Handlers[handlers[c.Operation]].Permissions...)
	}
}

func (l *callLog) onS3(w http.ResponseWriter, r *http.Request, service http.Handler) {
	path := strings.Trim(r.URL.Path, "/")
	action := map[string]string{"GET": "GetObject", "HEAD": "GetObject", "PUT": "PutObject", "DELETE": "DeleteObject"}[r.Method]
	if !strings.Contains(path, "/") {
		action = "ListBucket"
	}
	l.add("arn:*:s3:::"+path, "s3:"+action)
	service.ServeHTTP(w, r)
}

func allows(policy iampolicy.Document, p permission) bool {
	return slices.ContainsFunc(policy.Statement, func(s iampolicy.Statement) bool {
		if !slices.Contains(s.Action, p.action) {
			return false
		}
		if p.resource == "" {
			return s.Resource == "*"
		}
		// A handler's own use of S3 must not stand in for ccctl's.
		prefix, wild := strings.CutSuffix(s.Resource, "*")
		return s.Resource == p.resource || (wild && prefix != "" && strings.HasPrefix(p.resource, prefix))
	})
}

func TestThePolicyAllowsEveryCallThatIsThenMade(t *testing.T) {
	t.Parallel()
	types, err := catalog.Open(catalog.Options{Events: func(event.Event) {}})
	if err != nil {
		t.Fatal(err)
	}
	calls := &callLog{types: types}
	siblings := []sandbox.Fault{{Kind: sandbox.Realistic, Type: "AWS::EC2::SecurityGroup*"}}
	account := httptest.NewServer(sandbox.New(sandbox.Options{OnCall: calls.onCall, Faults: siblings}))
	defer account.Close()
	s3 := s3test.New(t)
	s3.Intercept(calls.onS3)
	dir := t.TempDir()
	writeFiles(t, dir, policyFiles)
	command := func(line string) *exec.Cmd {
		c := exec.Command("ccctl", strings.Fields(line)...)
		c.Dir = dir
		c.Stdin = strings.NewReader("app\n")
		c.Env = append(offline(dir), "AWS_ENDPOINT_URL="+account.URL, "AWS_ENDPOINT_URL_S3="+s3.URL,
			"PATH="+os.Getenv("PATH"), "EDITOR=cp edited.yaml")
		return c
	}
	for _, step := range policySteps {
		var policy iampolicy.Document
		text, _ := command("policy " + step.policy).Output()
		if err := json.Unmarshal(text, &policy); err != nil {
			t.Fatalf("policy %s: %v", step.policy, err)
		}
		output, _ := command(step.command).CombinedOutput()
		needed := calls.take()
		if !slices.ContainsFunc(needed, func(p permission) bool { return p.action == step.makes }) {
			t.Errorf("%s did not need %s:\n%s", step.command, step.makes, output)
		}
		for _, p := range needed {
			if !allows(policy, p) {
				t.Errorf("%s needs %v, which policy %s lacks", step.command, p, step.policy)
			}
		}
	}
}

func TestEveryCommandThatCallsAWSHasAPolicyStep(t *testing.T) {
	covered := map[string]bool{}
	for _, step := range policySteps {
		covered[strings.Fields(step.command)[0]] = true
	}
	for _, c := range cmd.Root().Commands() {
		if c.Flags().Lookup("account") != nil && !covered[c.Name()] {
			t.Errorf("policySteps lacks %s", c.Name())
		}
	}
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
