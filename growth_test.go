//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// cost is what one command used.
type cost struct{ cpuSeconds, peakMB, writtenMB float64 }

// measure runs ccctl on stack.yaml in dir. What it writes includes its output and the sandbox's state.
func measure(b *testing.B, dir, command string) cost {
	b.Helper()
	// A shell's counters take in those of a child that it has waited for.
	const script = `ccctl "$@" -f stack.yaml --sandbox --yes >/dev/null 2>stderr & echo $!; wait $! && cat /proc/$$/io`
	c := exec.Command("sh", "-c", script, "sh", command)
	c.Dir = dir
	c.Env = append(offline(dir), "PATH="+os.Getenv("PATH"))
	pipe, err := c.StdoutPipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		b.Fatal(err)
	}
	stdout := bufio.NewReader(pipe)
	var pid, peak int64
	if _, err := fmt.Fscanln(stdout, &pid); err != nil {
		b.Fatal(err)
	}
	for now := peakKilobytes(pid); now > 0; now = peakKilobytes(pid) {
		peak = now
		time.Sleep(10 * time.Millisecond)
	}
	counters, _ := io.ReadAll(stdout)
	if err := c.Wait(); err != nil {
		stderr, _ := os.ReadFile(filepath.Join(dir, "stderr"))
		b.Fatalf("%s: %v\n%s", command, err, stderr[max(0, len(stderr)-2000):])
	}
	written, _ := strconv.ParseFloat(string(regexp.MustCompile(`wchar: (\d+)`).FindSubmatch(counters)[1]), 64)
	cpu := c.ProcessState.UserTime() + c.ProcessState.SystemTime()
	return cost{cpuSeconds: cpu.Seconds(), peakMB: float64(peak) / 1e3, writtenMB: written / 1e6}
}

func folderWith(b *testing.B, template string) string {
	dir := b.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "stack.yaml"), []byte(template), 0o600); err != nil {
		b.Fatal(err)
	}
	return dir
}

// groupsAndStreams is a template of log groups, each with a stream that refers to it.
func groupsAndStreams(resources int) string {
	var text strings.Builder
	text.WriteString("Resources:\n")
	for i := range resources / 2 {
		fmt.Fprintf(&text, "  G%d: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: g%[1]d, RetentionInDays: 7}}\n", i)
		fmt.Fprintf(&text, "  S%d: {Type: AWS::Logs::LogStream, Properties: {LogGroupName: !Ref G%[1]d}}\n", i)
	}
	return text.String()
}

// BenchmarkGrowth fails if ten times the resources cost more than 15 times as much.
func BenchmarkGrowth(b *testing.B) {
	const few, many, mostGrowth = 500, 5000, 15
	for b.Loop() {
		small := folderWith(b, groupsAndStreams(few))
		large := folderWith(b, groupsAndStreams(many))
		for _, step := range []struct{ name, command string }{
			{"apply", "apply"}, {"unchanged", "apply"}, {"delete", "delete"},
		} {
			before := measure(b, small, step.command)
			after := measure(b, large, step.command)
			b.Logf("%s: %+.2f for %d resources, and %+.2f for %d", step.name, before, few, after, many)
			for unit, growth := range map[string]float64{
				"cpu":     after.cpuSeconds / before.cpuSeconds,
				"memory":  after.peakMB / before.peakMB,
				"written": after.writtenMB / before.writtenMB,
			} {
				b.ReportMetric(growth, "x-"+unit+"-"+step.name)
				if growth > mostGrowth {
					b.Errorf("%s: %s grew %.1f times", step.name, unit, growth)
				}
			}
		}
	}
}

// BenchmarkSharedSecret applies 500 resources whose write-only values all differ, and come from one NoEcho value.
func BenchmarkSharedSecret(b *testing.B) {
	var text strings.Builder
	text.WriteString("Parameters: {Password: {Type: String, NoEcho: true, Default: correct-horse}}\nResources:\n")
	for i := range 500 {
		fmt.Fprintf(&text, "  S%d: {Type: AWS::SecretsManager::Secret, Properties: {SecretString: !Sub '${Password}-%[1]d'}}\n", i)
	}
	for b.Loop() {
		dir := folderWith(b, text.String())
		b.ReportMetric(measure(b, dir, "apply").cpuSeconds, "cpu-s-first")
		b.ReportMetric(measure(b, dir, "apply").cpuSeconds, "cpu-s-unchanged")
	}
}
