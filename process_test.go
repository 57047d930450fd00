//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"ccctl/internal/cloud"
	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/sandboxtest"
)

const logGroups = "AWS::Logs::LogGroup"

// served is a sandbox on loopback, for tests that need a hand on the process.
type served struct {
	*sandbox.Server
	tb  testing.TB
	env []string
}

func serveLogGroups(tb testing.TB, n int, opts sandbox.Options) served {
	s := sandbox.New(opts)
	sandboxtest.SeedLogGroups(tb, s, n)
	server := httptest.NewServer(s)
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return served{s, tb, append(offline(tb.TempDir()), "AWS_ENDPOINT_URL="+server.URL, "TERM=xterm")}
}

func (s served) command(line string) *exec.Cmd {
	c := exec.CommandContext(s.tb.Context(), "ccctl", strings.Fields(line)...)
	c.Env = s.env
	return c
}

// start runs c with one of its streams piped.
func (s served) start(c *exec.Cmd, pipe func() (io.ReadCloser, error)) io.ReadCloser {
	stream, err := pipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		s.tb.Fatal(err)
	}
	return stream
}

// readUntil returns what r gives up to the nth time that it gives text.
func readUntil(tb testing.TB, r io.Reader, text string, n int) string {
	tb.Helper()
	var seen []byte
	for chunk := make([]byte, 4096); bytes.Count(seen, []byte(text)) < n; {
		size, err := r.Read(chunk)
		if seen = append(seen, chunk[:size]...); err != nil {
			tb.Fatalf("%v before %q in:\n%s", err, text, seen)
		}
	}
	return string(seen)
}

func TestASignalLeavesTheRequestAndTheWayBack(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		var skew atomic.Int64
		s := serveLogGroups(t, 0, sandbox.Options{Delay: time.Hour, Now: func() time.Time { return time.Now().Add(time.Duration(skew.Load())) }})
		c := s.command("create logs/loggroup --set LogGroupName=audit -o json")
		var stdout bytes.Buffer
		c.Stdout = &stdout
		stderr := s.start(c, c.StderrPipe)
		readUntil(t, stderr, "IN_PROGRESS", 1)
		_ = c.Process.Signal(signal)
		said, _ := io.ReadAll(stderr)
		_ = c.Wait()

		var r cloud.Request
		if err := json.Unmarshal(stdout.Bytes(), &r); err != nil || r.Status != cloud.StatusInProgress || c.ProcessState.ExitCode() != code {
			t.Fatalf("%v: exit %d with %s%s", signal, c.ProcessState.ExitCode(), &stdout, said)
		}
		_, resume, _ := strings.Cut(string(said), "resume with: ccctl ")
		skew.Store(int64(2 * time.Hour))
		again := s.command(resume)
		again.Env = offline(t.TempDir()) // the command alone must find the endpoint
		if out, err := again.CombinedOutput(); err != nil || !strings.Contains(resume, r.RequestToken) {
			t.Errorf("%q: %v\n%s", resume, err, out)
		}
		if calls := s.Calls(); calls[sandbox.OpCreate] != 1 || calls[sandbox.OpCancel] != 0 {
			t.Errorf("calls: %v", calls)
		}
	}
}

func TestASignalThatArrivesTwiceStillLeavesTheClientToken(t *testing.T) {
	sent := make(chan struct{}, 1)
	s := serveLogGroups(t, 1, sandbox.Options{Faults: []sandbox.Fault{{Kind: sandbox.Hang}}, OnCall: func(sandbox.Call) { sent <- struct{}{} }})
	c := s.command("delete logs/loggroup g000000 --yes")
	stderr := s.start(c, c.StderrPipe)
	<-sent
	_ = c.Process.Signal(syscall.SIGTERM)
	time.Sleep(10 * time.Millisecond)
	_ = c.Process.Signal(syscall.SIGTERM)
	said, _ := io.ReadAll(stderr)
	if _ = c.Wait(); c.ProcessState.ExitCode() != 143 || !strings.Contains(string(said), "--client-token") {
		t.Errorf("ended with %v: %s", c.ProcessState, said)
	}
}

func TestASignalEndsTheWaitForANamedPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "input.yaml")
	c := serveLogGroups(t, 0, sandbox.Options{}).command("create logs/loggroup -f")
	c.Args = append(c.Args, path)
	if err := errors.Join(syscall.Mkfifo(path, 0o600), c.Start()); err != nil {
		t.Fatal(err)
	}
	writer, err := os.OpenFile(path, os.O_WRONLY, 0) // returns once ccctl has opened it
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	defer time.AfterFunc(30*time.Second, func() { _ = c.Process.Kill() }).Stop()
	_ = c.Process.Signal(syscall.SIGTERM)
	if _ = c.Wait(); c.ProcessState.ExitCode() != 143 {
		t.Errorf("ended with %v", c.ProcessState)
	}
}

func TestAnInterruptedBatchAccountsForEveryResource(t *testing.T) {
	s := serveLogGroups(t, 3, sandbox.Options{Delay: time.Hour})
	c := s.command("delete logs/loggroup g000000 g000001 g000002 --yes --concurrency 2")
	stderr := s.start(c, c.StderrPipe)
	readUntil(t, stderr, "IN_PROGRESS", 2)
	_ = c.Process.Signal(os.Interrupt)
	said, _ := io.ReadAll(stderr)
	_ = c.Wait()
	want := regexp.MustCompile(`resume them all with: ccctl wait \S{36} \S{36} --region(?s:.*)nothing was sent for g000002\n`)
	if !want.Match(said) || c.ProcessState.ExitCode() != 130 || s.Calls()[sandbox.OpDelete] != 2 {
		t.Errorf("exit %d after %v:\n%s", c.ProcessState.ExitCode(), s.Calls(), said)
	}
}

func TestDeleteAsksAtTheTerminalWhenIdentifiersArePiped(t *testing.T) {
	for answer, code := range map[string]int{"y": 0, "n": 2} {
		s := serveLogGroups(t, 2, sandbox.Options{})
		c := s.command("delete logs/loggroup -")
		c.Stdin = strings.NewReader("g000000\ng000001\n")
		terminal, err := pty.StartWithAttrs(c, &pty.Winsize{Rows: 24, Cols: 80}, &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1})
		if err != nil {
			t.Fatal(err)
		}
		if asked := readUntil(t, terminal, "[y/N]", 1); !strings.Contains(asked, "g000001") || !strings.Contains(asked, "sandbox, us-east-1") {
			t.Errorf("the question: %s", asked)
		}
		fmt.Fprintln(terminal, answer)
		_, _ = io.Copy(io.Discard, terminal) // ends in an error when the process does
		_ = c.Wait()
		terminal.Close()
		if left, _ := s.Resources(sandbox.DefaultRegion, logGroups); c.ProcessState.ExitCode() != code || (len(left) == 0) != (answer == "y") {
			t.Errorf("%s: exit %d with %d left", answer, c.ProcessState.ExitCode(), len(left))
		}
	}
}

func TestApplyRefusesWhatChangedWhileItsQuestionWasOpen(t *testing.T) {
	s := serveLogGroups(t, 1, sandbox.Options{})
	file := filepath.Join(t.TempDir(), "group.yaml")
	group := "{Type: " + logGroups + ", Properties: {LogGroupName: g000000, Tags: [{Key: ours, Value: a}]}}"
	if err := os.WriteFile(file, []byte(group), 0o600); err != nil {
		t.Fatal(err)
	}
	c := s.command("apply -f " + file)
	terminal, err := pty.Start(c)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	readUntil(t, terminal, "[y/N]", 1)
	if out, err := s.command("update logs/loggroup g000000 --set Tags.theirs=b").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	fmt.Fprintln(terminal, "y")
	said, _ := io.ReadAll(terminal) // it ends in an error when the command closes its side
	_ = c.Wait()
	if c.ProcessState.ExitCode() != 1 || s.Calls()[sandbox.OpUpdate] != 1 || !bytes.Contains(said, []byte("changed while the question was open (Tags)")) {
		t.Errorf("exit %d after %v:\n%s", c.ProcessState.ExitCode(), s.Calls(), said)
	}
}

func TestAQuestionIsSeenWhenStandardErrorIsRedirected(t *testing.T) {
	c := serveLogGroups(t, 1, sandbox.Options{}).command("delete logs/loggroup g000000")
	c.Stderr = io.Discard
	terminal, err := pty.Start(c)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	readUntil(t, terminal, "[y/N]", 1)
	fmt.Fprintln(terminal, "n")
	if err := c.Wait(); c.ProcessState.ExitCode() != 2 {
		t.Errorf("a no gave %v", err)
	}
}

func TestAHookThatOnlyWarnsIsPassedOn(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"ProgressEvent":{"OperationStatus":"SUCCESS"},"HooksProgressEvent":[{"HookTypeName":"Acme::Guard::Tags",
			"HookStatus":"HOOK_COMPLETE_FAILED","FailureMode":"WARN","HookStatusMessage":"no owner\u001b[2J"}]}`)
	}))
	defer server.Close()
	c := offlineCommand(t, "wait", "token", "--endpoint-url", server.URL)
	out, err := c.CombinedOutput()
	if want := `warning: hook Acme::Guard::Tags: HOOK_COMPLETE_FAILED (failure mode WARN): no owner\u001b[2J`; err != nil || !strings.Contains(string(out), want) {
		t.Errorf("%v: %s", err, out)
	}
}

func TestTheSDKWritesNothingOfItsOwn(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, `{"ProgressEvent":`)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	defer server.Close()
	c := offlineCommand(t, "wait", "token", "--timeout", "1s", "--endpoint-url", server.URL)
	if out, _ := c.CombinedOutput(); c.ProcessState.ExitCode() != 7 || strings.Contains(string(out), "SDK") {
		t.Errorf("exit %d: %s", c.ProcessState.ExitCode(), out)
	}
}

func TestListStreamsAndEndsQuietlyWhenThePipeCloses(t *testing.T) {
	for _, flags := range []string{"-o id", "-o jsonl --details"} {
		closed := make(chan struct{})
		s := serveLogGroups(t, 1000, sandbox.Options{PageSize: 10, OnCall: func(c sandbox.Call) {
			if c.NextToken != "" {
				<-closed // no second page until the first has been printed
			}
		}})
		c := s.command("list logs/loggroup " + flags)
		var stderr bytes.Buffer
		c.Stderr = &stderr
		stdout := s.start(c, c.StdoutPipe)
		readUntil(t, stdout, "g000009", 1)
		stdout.Close()
		close(closed)
		if err := c.Wait(); err != nil || stderr.Len() > 0 || s.Calls()[sandbox.OpList] > 20 {
			t.Errorf("%s: %v after %v: %s", flags, err, s.Calls(), &stderr)
		}
	}
}

// BenchmarkListMemory reports the peak resident size of the process as it asks
// for its last page.
func BenchmarkListMemory(b *testing.B) {
	if _, err := os.Stat("/proc/self/status"); err != nil {
		b.Skip("needs /proc")
	}
	for _, flags := range []string{"-o id", "-o jsonl", "-o jsonl --details"} {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", flags, n), func(b *testing.B) {
				var pid, peak atomic.Int64
				s := serveLogGroups(b, n, sandbox.Options{OnCall: func(c sandbox.Call) {
					if c.NextToken != "" {
						peak.Store(peakKilobytes(pid.Load()))
					}
				}})
				for b.Loop() {
					c := s.command("list logs/loggroup " + flags)
					lines, count := bufio.NewScanner(s.start(c, c.StdoutPipe)), 0
					for pid.Store(int64(c.Process.Pid)); lines.Scan(); {
						count++
					}
					if err := c.Wait(); err != nil || count != n {
						b.Fatalf("%d lines: %v", count, err)
					}
				}
				b.ReportMetric(float64(peak.Load())/1024, "peak-MB")
			})
		}
	}
}

// peakKilobytes reads /proc, since a child's rusage starts from its parent's size.
func peakKilobytes(pid int64) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	size, _, _ := strings.Cut(rest, "kB")
	n, _ := strconv.ParseInt(strings.TrimSpace(size), 10, 64)
	return n
}

func TestTypesKeepsItsOperationsAtEightyColumns(t *testing.T) {
	c := offlineCommand(t, "types")
	terminal, err := pty.StartWithSize(c, &pty.Winsize{Rows: 24, Cols: 80})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	shown, _ := io.ReadAll(terminal) // it ends in an error when the command closes its side
	if err := c.Wait(); err != nil || !regexp.MustCompile(`AWS::Logs::LogStream +CR-DL\r`).Match(shown) {
		t.Errorf("%v; it began %.300q", err, shown)
	}
}
