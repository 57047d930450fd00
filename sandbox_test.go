package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
)

// sandboxHome runs programs offline, over one sandbox.
type sandboxHome struct {
	*testing.T
	env []string
}

func newSandboxHome(t *testing.T) sandboxHome {
	// The AWS CLI takes an empty variable for a value.
	env := slices.DeleteFunc(offline(t.TempDir()), func(pair string) bool { return strings.HasSuffix(pair, "=") && pair != "AWS_PAGER=" })
	return sandboxHome{t, append(env, "PATH="+os.Getenv("PATH"))}
}

func (h sandboxHome) try(program string, args ...string) (string, error) {
	c := exec.Command(program, args...)
	c.Env = h.env
	out, err := c.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %v: %w: %s", program, args, err, exit.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}

func (h sandboxHome) run(program string, args ...string) string {
	h.Helper()
	out, err := h.try(program, args...)
	if err != nil {
		h.Fatal(err)
	}
	return out
}

// serve starts a server and returns its URL, and a function that kills it.
func (h sandboxHome) serve(flags ...string) (url string, kill func()) {
	h.Helper()
	url, kill, err := startServer("", h.env, flags)
	if err != nil {
		h.Fatal(err)
	}
	h.Cleanup(kill)
	return url, kill
}

func (h sandboxHome) logGroups() []string {
	return strings.Fields(h.run("ccctl", "list", "logs/loggroup", "--sandbox", "-o", "id"))
}

func TestSandboxServesTheAWSCLI(t *testing.T) {
	if _, err := exec.LookPath("aws"); err != nil && os.Getenv("CI") == "true" {
		t.Fatal("CI must have the AWS CLI on PATH")
	} else if err != nil {
		t.Skip("the AWS CLI is not on PATH")
	}
	t.Parallel()
	h := newSandboxHome(t)
	url, _ := h.serve("--page-size", "1", "--fault", "pending,op=delete,id=stuck")
	h.env = append(h.env, "AWS_ENDPOINT_URL="+url, "AWS_DEFAULT_OUTPUT=text")
	aws := func(want, line string) string {
		t.Helper()
		out := h.run("aws", strings.Fields(line)...)
		if !strings.Contains(out, want) {
			t.Fatalf("aws %s gave %q, want %q", line, out, want)
		}
		return out
	}
	const logs, token = " --type-name AWS::Logs::LogGroup", " --query ProgressEvent.RequestToken"

	aws("123456789012", "sts get-caller-identity")
	aws(`"primaryIdentifier":["/properties/LogGroupName"]`, "cloudformation describe-type --type RESOURCE --query Schema"+logs)
	created := aws("-", `cloudcontrol create-resource --desired-state {"LogGroupName":"audit"}`+logs+token)
	aws("", "cloudcontrol wait resource-request-success --request-token "+created)
	updated := aws("-", `cloudcontrol update-resource --identifier audit --patch-document [{"op":"add","path":"/RetentionInDays","value":7}]`+logs+token)
	aws("SUCCESS", "cloudcontrol get-resource-request-status --request-token "+updated)
	aws(`"RetentionInDays":7`, "cloudcontrol get-resource --identifier audit"+logs)

	h.run("ccctl", "create", "logs/loggroup", "--set", "LogGroupName=stuck", "--sandbox")
	aws("audit\nstuck", "cloudcontrol list-resources --query ResourceDescriptions[].Identifier"+logs)
	stuck := aws("-", "cloudcontrol delete-resource --identifier stuck"+logs+token)
	aws("CANCEL_IN_PROGRESS", "cloudcontrol cancel-resource-request --request-token "+stuck)
	aws("DELETE", "cloudcontrol delete-resource --identifier audit"+logs)
	aws("SUCCESS\tCANCEL_COMPLETE",
		"cloudcontrol list-resource-requests --resource-request-status-filter Operations=DELETE --query ResourceRequestStatusSummaries[].OperationStatus")
	if _, err := h.try("aws", strings.Fields("cloudcontrol get-resource --identifier audit"+logs)...); !strings.Contains(fmt.Sprint(err), "(ResourceNotFoundException)") {
		t.Errorf("reading a deleted resource gave %v", err)
	}
}

func TestSandboxUnderParallelProcesses(t *testing.T) {
	h := newSandboxHome(t)
	made := make([]string, 24)
	var all sync.WaitGroup
	for i := range made {
		all.Go(func() {
			var err error
			if made[i], err = h.try("ccctl", "create", "logs/loggroup", "--set", "RetentionInDays=7", "--sandbox", "-o", "id"); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if slices.Sort(made); !slices.Equal(h.logGroups(), made) {
		t.Errorf("made %v, but the sandbox has %v", made, h.logGroups())
	}
}

// createUnnamed asks for a log group whose name the sandbox chooses, so only the client token prevents a second one.
func createUnnamed(url string, token int) error {
	body := fmt.Sprintf(`{"TypeName":"AWS::Logs::LogGroup","DesiredState":"{}","ClientToken":"%d"}`, token)
	request, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	request.Header.Set("X-Amz-Target", "CloudApiService.CreateResource")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("refused: %s", answer)
	}
	return err
}

// TestSandboxSurvivesKills kills servers that are busy writing. Each next one is
// sent only the creates that got no answer, so a lost or doubled write shows in the count.
func TestSandboxSurvivesKills(t *testing.T) {
	const kills, batch = 12, 24
	h := newSandboxHome(t)
	var unanswered []int
	for round := range kills {
		url, kill := h.serve()
		for i := range batch {
			unanswered = append(unanswered, round*batch+i)
		}
		errs, answered := make([]error, len(unanswered)), make(chan bool, len(unanswered))
		for i, token := range unanswered {
			go func() {
				errs[i] = createUnnamed(url, token)
				answered <- true
			}()
		}
		for i := range unanswered {
			if <-answered; i == round {
				kill()
			}
		}
		var still []int
		for i, token := range unanswered {
			if errs[i] != nil {
				still = append(still, token)
			}
		}
		unanswered = still
	}
	url, _ := h.serve()
	for _, token := range unanswered {
		if err := createUnnamed(url, token); err != nil {
			t.Fatal(err)
		}
	}
	if got := len(h.logGroups()); got != kills*batch {
		t.Errorf("the sandbox has %d log groups, want %d", got, kills*batch)
	}
}
