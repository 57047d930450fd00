//go:build unix

package main

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// TestShellsComplete types into real shells, with the committed scripts.
func TestShellsComplete(t *testing.T) {
	for shell, setup := range map[string][]string{
		"bash": {"--norc -i", "PS1=ready:; source /usr/share/bash-completion/bash_completion; source $SCRIPTS/ccctl.bash"},
		"zsh":  {"-f -i", "PS1=ready:; bindkey -e; fpath=($SCRIPTS $fpath); autoload -U compinit; compinit -u"},
		"fish": {"--no-config -i", "function fish_prompt; echo ready:; end; source $SCRIPTS/ccctl.fish"},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			s := startShell(t, shell, strings.Fields(setup[0]))
			s.expect(setup[1]+"; ccctl create logs/loggroup --set LogGroupName=/app/audit -o id -q | tr a-z A-Z\r", "/APP/AUDIT")
			for typed, want := range map[string]string{
				"get AWS::S3::BucketP\t":                  "<AWS::S3::BucketPolicy>",
				"get kinesisanalyticsv2/applicationo\t":   "<kinesisanalyticsv2/applicationoutput>",
				"get AWS::Logs::LogGroup /app/a\t":        "<AWS::Logs::LogGroup></app/audit>",
				"create s3/bucket --set Vers\t\tSu\t":     "<VersioningConfiguration.Status=Suspended>",
				"update logs/loggroup a --unset Rete\t":   "<RetentionInDays>",
				"explain s3/bucket Lifec\t.Rules.Abort\t": "<LifecycleConfiguration.Rules.AbortIncompleteMultipartUpload>",
				"list logs/logstream --model L\taudit":    "<LogGroupName=audit>",
				"list s3/bucket --region il\t":            "<il-central-1>",
				"list s3/bucket --profile stag\t":         "<staging>",
			} {
				// Ctrl-A goes back to put printf in front, which shows the words that the shell ended with.
				s.expect("ccctl "+typed+"\x01printf '<%s>' \r", want)
			}
		})
	}
}

type shellSession struct {
	t        *testing.T
	terminal *os.File
	output   chan []byte
}

func startShell(t *testing.T, name string, args []string) *shellSession {
	t.Helper()
	_, noShell := exec.LookPath(name)
	_, noHelpers := os.Stat("/usr/share/bash-completion/bash_completion")
	if (noShell != nil || name == "bash" && noHelpers != nil) && os.Getenv("CI") == "" {
		t.Skipf("%s, or its completion package, is not installed", name)
	}
	home := t.TempDir()
	scripts, err := filepath.Abs("completions")
	if err == nil {
		err = os.WriteFile(filepath.Join(home, "config"), []byte("[profile staging]\n[sso-session stage]\n"), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	shell := exec.Command(name, args...)
	shell.Dir = home
	shell.Env = append(offline(home), "PATH="+os.Getenv("PATH"), "TERM=xterm", "SCRIPTS="+scripts,
		"CCCTL_SANDBOX=1", "AWS_CONFIG_FILE="+filepath.Join(home, "config"))
	terminal, err := pty.StartWithSize(shell, &pty.Winsize{Rows: 50, Cols: 250})
	if err != nil {
		t.Fatal(err)
	}
	s := &shellSession{t, terminal, make(chan []byte)}
	go func() {
		defer close(s.output)
		for {
			chunk := make([]byte, 4096)
			n, err := terminal.Read(chunk)
			if err != nil {
				return
			}
			select {
			case s.output <- chunk[:n]:
			case <-t.Context().Done():
			}
		}
	}()
	t.Cleanup(func() {
		_ = shell.Process.Kill()
		_ = shell.Wait()
		_ = terminal.Close()
	})
	return s
}

// expect types keys, and waits for text and then for the next prompt.
func (s *shellSession) expect(keys, text string) {
	s.t.Helper()
	if _, err := io.WriteString(s.terminal, keys); err != nil {
		s.t.Fatal(err)
	}
	var seen []byte
	for {
		if _, after, found := bytes.Cut(seen, []byte(text)); found && bytes.Contains(after, []byte("ready:")) {
			return
		}
		select {
		case chunk, open := <-s.output:
			if seen = append(seen, chunk...); !open {
				s.t.Fatalf("the shell ended after %q:\n%q", keys, seen)
			}
		case <-time.After(30 * time.Second):
			s.t.Fatalf("%q did not give %s:\n%q", keys, text, seen)
		}
	}
}

func TestCompletionGivesUpQuietlyOnAServerThatNeverAnswers(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	defer server.Close()
	command := offlineCommand(t, "__complete", "get", "--endpoint-url", server.URL, "s3/bucket", "")
	out, err := command.CombinedOutput()
	if want := ":4\n"; err != nil || string(out) != want {
		t.Errorf("got %q, %v", out, err)
	}
}
