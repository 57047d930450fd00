//go:build unix

package main

import (
	"cmp"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/record/s3store/s3test"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

// example is one command of a page, with what the page says about its result.
type example struct {
	command, exit string
	shown         []string
}

var codeBlock = regexp.MustCompile("(?s)```(sh|console)\n(.*?)\n```+\n")

// examplesOf reads a page's sh blocks, where every line is a command, and its
// console blocks, where a command follows "$ " and its output follows it.
// A bash block is not run: it needs the network, a server or another tool.
func examplesOf(t *testing.T, page string) []example {
	t.Helper()
	var examples []example
	for _, block := range codeBlock.FindAllStringSubmatch(testenv.File(t, page), -1) {
		for line := range strings.SplitSeq(block[2], "\n") {
			command, prompted := strings.CutPrefix(line, "$ ")
			if !prompted && block[1] == "console" {
				last := &examples[len(examples)-1]
				last.shown = append(last.shown, line)
				continue
			}
			// ccctl is already built, and these tests are what go test runs.
			if command = strings.Replace(command, "go run .", "ccctl", 1); !strings.HasPrefix(command, "go ") {
				_, exit, _ := strings.Cut(command, "# exits ")
				examples = append(examples, example{command: command, exit: cmp.Or(exit, "0")})
			}
		}
	}
	return examples
}

func TestTheManualsExamplesWork(t *testing.T) {
	for _, page := range []string{
		"README.md", "docs/walkthrough.md", "docs/finding.md", "docs/local-files.md", "docs/export.md", "docs/outside.md",
		"docs/stacks.md", "docs/updates.md", "docs/validation.md", "docs/destroying.md", "docs/templates.md", "docs/record.md",
		"docs/scripting.md", "docs/schemas.md", "docs/sandbox.md", "docs/many.md",
	} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			runExamples(t, page, "AWS_ACCESS_KEY_ID=", "AWS_REGION=", "AWS_DEFAULT_REGION=")
		})
	}
}

// The page keeps its record in S3, which --sandbox never reaches, so both are served on loopback.
func TestTheTeamsPageWorks(t *testing.T) {
	t.Parallel()
	service := httptest.NewServer(sandbox.New(sandbox.Options{}))
	defer service.Close()
	runExamples(t, "docs/team.md", "AWS_ENDPOINT_URL="+service.URL, "AWS_ENDPOINT_URL_S3="+s3test.New(t).URL)
}

func TestTheSharedRecordPageWorks(t *testing.T) {
	t.Parallel()
	service := httptest.NewServer(sandbox.New(sandbox.Options{}))
	defer service.Close()
	bucket := s3test.New(t)
	bucket.Put("shop/test.json.lock", `{"Holder": "ci@runner-4", "Process": 11273, "Since": "2026-08-01T12:00:00Z"}`)
	runExamples(t, "docs/shared-record.md", "AWS_ENDPOINT_URL="+service.URL, "AWS_ENDPOINT_URL_S3="+bucket.URL)
}

// runExamples runs a page's commands in one shell, beside a copy of the examples folder.
func runExamples(t *testing.T, page string, env ...string) {
	t.Helper()
	examples, dir := examplesOf(t, page), t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("examples")); err != nil || len(examples) == 0 {
		t.Fatal(len(examples), err)
	}
	script := "set -o pipefail; rm -f examples/*.json\n" // records left by trying the examples
	for _, e := range examples {
		script += fmt.Sprintf("%s\nprintf '\\0%%s\\0' $?\n", e.command)
	}
	shell := exec.Command("bash", "-c", script)
	shell.Dir = dir
	shell.Env = slices.Concat(offline(dir), env, []string{"PATH=" + os.Getenv("PATH")})
	out, err := shell.CombinedOutput()
	results := strings.Split(string(out), "\x00")
	if err != nil || len(results) != 2*len(examples)+1 {
		t.Fatalf("%v\n%s", err, out)
	}
	for i, e := range examples {
		if output, exit := results[2*i], results[2*i+1]; exit != e.exit || !shows(output, e.shown) {
			t.Errorf("%s\nexited %s and printed\n%s", e.command, exit, output)
		}
	}
}

// shows reports whether output has these lines in this order, with "..." standing for any text.
func shows(output string, lines []string) bool {
	pattern := "(?m)"
	for _, line := range lines {
		if line != "..." {
			pattern += "(?s:.*)^" + strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*") + "$"
		}
	}
	return regexp.MustCompile(pattern).MatchString(output)
}
