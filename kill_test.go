package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"ccctl/internal/sandbox"
)

// killTemplate has identifiers that only AWS knows, and a secret that the record cannot hold.
func killTemplate(version string) string {
	return `Parameters: {Password: {Type: String, NoEcho: true}}
Resources:
  Vpc:
    Type: AWS::EC2::VPC
    Properties: {CidrBlock: 10.0.0.0/16, Tags: [{Key: version, Value: ` + version + `}]}
  Secret:
    Type: AWS::SecretsManager::Secret
    Properties: {Description: !Sub "` + version + ` of ${Vpc}", SecretString: !Sub "${Password}-` + version + `"}
`
}

// killer is a sandbox that kills ccctl at a chosen moment: each call has one
// before the service acts on it, and one after that but before the reply.
type killer struct {
	t        *testing.T
	sandbox  *sandbox.Server
	dir, url string

	mu      sync.Mutex
	victim  *exec.Cmd
	moments int // until the kill; 0 is never
}

func newKiller(t *testing.T) *killer {
	k := &killer{t: t, sandbox: sandbox.New(sandbox.Options{}), dir: t.TempDir()}
	server := httptest.NewServer(k)
	t.Cleanup(server.Close)
	k.url = server.URL
	return k
}

func (k *killer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	counts := r.Header.Get("X-Amz-Target") != ""
	if counts && k.strikes() {
		return
	}
	reply := httptest.NewRecorder()
	if k.sandbox.ServeHTTP(reply, r); counts && k.strikes() {
		return
	}
	w.Header().Set("Content-Type", reply.Header().Get("Content-Type"))
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w)
}

func (k *killer) strikes() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.moments--; k.moments != 0 {
		return false
	}
	return k.victim.Process.Kill() == nil
}

// run runs a command on a template, and reports whether it lived to the end.
func (k *killer) run(killAt int, template, command string, args ...string) (ended bool) {
	k.t.Helper()
	if err := os.WriteFile(filepath.Join(k.dir, "stack.yaml"), []byte(template), 0o600); err != nil {
		k.t.Fatal(err)
	}
	if strings.Contains(template, "Password") {
		args = append(args, "--param", "Password=correct-horse")
	}
	var output strings.Builder
	c := exec.Command("ccctl", append([]string{command, "-f", "stack.yaml", "--yes", "--endpoint-url", k.url}, args...)...)
	c.Dir, c.Env, c.Stdout, c.Stderr = k.dir, offline(k.dir), &output, &output
	k.mu.Lock()
	k.victim, k.moments = c, killAt
	err := c.Start()
	k.mu.Unlock()
	if err == nil {
		err = c.Wait()
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if killed := killAt > 0 && k.moments <= 0; err != nil && !killed {
		k.t.Fatalf("%s: %v\n%s", command, err, &output)
	}
	if record, _ := os.ReadFile(filepath.Join(k.dir, "stack.yaml.ccctl.json")); strings.Contains(string(record)+output.String(), "correct-horse") {
		k.t.Fatalf("the secret is in the clear:\n%s\n%s", record, &output)
	}
	return err == nil
}

// want checks that the account holds that version of the template and nothing else, or for "" nothing.
func (k *killer) want(version string) {
	k.t.Helper()
	vpcs, _ := k.sandbox.Resources(sandbox.DefaultRegion, "AWS::EC2::VPC")
	secrets, _ := k.sandbox.Resources(sandbox.DefaultRegion, "AWS::SecretsManager::Secret")
	var got, want []string
	for _, r := range vpcs {
		got = append(got, r.Properties.Get("Tags").Items[0].Get("Value").Text+" of "+r.Identifier)
	}
	for _, r := range secrets {
		got = append(got, r.Properties.Get("Description").Text)
	}
	if version != "" && len(vpcs) > 0 {
		want = slices.Repeat([]string{version + " of " + vpcs[0].Identifier}, 2)
	}
	if !slices.Equal(got, want) || version != "" && len(got) == 0 {
		k.t.Fatalf("the account holds %q, want version %q of each resource once", got, version)
	}
}

func TestApplySurvivesKill(t *testing.T) {
	const empty = "Resources: {}"
	v1, v2 := killTemplate("v1"), killTemplate("v2")
	// A create that held a secret cannot be traced once the template drops it.
	open, _, _ := strings.Cut(v1, ", SecretString")
	open += "}"
	for _, c := range []struct {
		name          string
		moments       int
		start         string // applied beforehand
		killed, again [2]string
		want          string
	}{
		{"create, same", 14, "", [2]string{"apply", v1}, [2]string{"apply", v1}, "v1"},
		{"create, edited", 14, "", [2]string{"apply", v1}, [2]string{"apply", v2}, "v2"},
		{"create, dropped", 14, "", [2]string{"apply", open}, [2]string{"apply", empty}, ""},
		{"create, deleted", 14, "", [2]string{"apply", v1}, [2]string{"delete", v1}, ""},
		{"update, reverted", 20, v1, [2]string{"apply", v2}, [2]string{"apply", v1}, "v1"},
		{"delete, applied", 12, v1, [2]string{"delete", v1}, [2]string{"apply", v1}, "v1"},
	} {
		var group errgroup.Group
		group.SetLimit(6) // most of a run is waiting
		for moment := 1; moment <= c.moments+1; moment++ {
			group.Go(func() error {
				t.Run(fmt.Sprint(c.name, " ", moment), func(t *testing.T) {
					k := newKiller(t)
					if c.start != "" {
						k.run(0, c.start, "apply")
					}
					if ended := k.run(moment, c.killed[1], c.killed[0]); ended != (moment > c.moments) {
						t.Fatalf("the run ended: %v; it should have %d moments", ended, c.moments)
					}
					var allow []string
					if c.again[1] == empty {
						allow = []string{"--allow-delete"}
					}
					k.run(0, c.again[1], c.again[0], allow...)
					if k.want(c.want); c.want != "" {
						k.run(0, c.again[1], "delete") // which shows that the record has them all
						k.want("")
					}
				})
				return nil
			})
		}
		_ = group.Wait()
	}
}
