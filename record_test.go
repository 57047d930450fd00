package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ccctl/internal/sandbox"
)

const oneVPC = "Resources: {Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}}\n"

// applyExits applies a template in dir, and wants that exit code and a text in the output.
func applyExits(t *testing.T, dir, url, template string, code int, text string, args ...string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, "stack.yaml"), []byte(template), 0o600); err != nil {
		t.Fatal(err)
	}
	c := exec.Command("ccctl", append([]string{"apply", "-f", "stack.yaml", "--yes", "--endpoint-url", url}, args...)...)
	c.Dir, c.Env = dir, offline(dir)
	if output, _ := c.CombinedOutput(); c.ProcessState.ExitCode() != code || !strings.Contains(string(output), text) {
		t.Fatalf("exit code %d, want %d and %q in:\n%s", c.ProcessState.ExitCode(), code, text, output)
	}
}

func TestApplyAtAnEndpointWithoutSTS(t *testing.T) {
	var hasSTS atomic.Bool
	service := sandbox.New(sandbox.Options{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Amz-Target") == "" && !hasSTS.Load() {
			http.NotFound(w, r)
			return
		}
		service.ServeHTTP(w, r)
	}))
	defer server.Close()
	dir, withAccount := t.TempDir(), oneVPC+"Outputs: {Account: {Value: !Ref AWS::AccountId}}"
	applyExits(t, dir, server.URL, withAccount, 2, "AWS::AccountId has no value")
	applyExits(t, dir, server.URL, oneVPC, 1, "check --account", "--account", sandbox.DefaultAccount, "--dry-run")
	applyExits(t, dir, server.URL, oneVPC, 0, "bound only to the endpoint and region")
	applyExits(t, dir, server.URL, oneVPC, 0, "no changes Vpc")

	// Once the record has an account, it is never used without one.
	hasSTS.Store(true)
	applyExits(t, dir, server.URL, strings.Replace(withAccount, "/16", "/16, EnableDnsHostnames: true", 1), 0, sandbox.DefaultAccount)
	hasSTS.Store(false)
	applyExits(t, dir, server.URL, oneVPC, 1, "find the account")
}

func TestApplyStopsAtAnExpiredToken(t *testing.T) {
	const createArrived = 2
	k := newKiller(t)
	k.run(createArrived, oneVPC, "apply")
	path := filepath.Join(k.dir, "stack.yaml.ccctl.json")
	record, err := os.ReadFile(path)
	if err == nil {
		started := `"Started": "` + time.Now().Add(-37*time.Hour).Format(time.RFC3339) + `"`
		err = os.WriteFile(path, regexp.MustCompile(`"Started": ".*"`).ReplaceAll(record, []byte(started)), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	applyExits(t, k.dir, k.url, oneVPC, 1, "check whether it exists with: ccctl list AWS::EC2::VPC")
	vpcs, _ := k.sandbox.Resources(sandbox.DefaultRegion, "AWS::EC2::VPC")
	if len(vpcs) != 1 {
		t.Fatalf("there are %d VPCs", len(vpcs))
	}
	applyExits(t, k.dir, k.url, oneVPC, 0, "no changes Vpc", "--adopt", "Vpc="+vpcs[0].Identifier)
	applyExits(t, k.dir, k.url, oneVPC, 0, vpcs[0].Identifier)
}
