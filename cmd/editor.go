package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
	"github.com/natefinch/atomic"

	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/render"
	"ccctl/internal/source"
)

// findEditor returns the user's editor with its arguments.
func findEditor(e *env) ([]string, error) {
	command := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")))
	switch {
	case command == "" && !isTerminal(e.stdin):
		return nil, fail.Invalidf("there is no terminal for an editor, and neither VISUAL nor EDITOR is set").
			WithHint("in a script, use ccctl update --set")
	case command == "" && runtime.GOOS == "windows":
		command = "notepad"
	case command == "":
		command = "vi"
	}
	if _, err := exec.LookPath(command); err == nil {
		return []string{command}, nil // a path, even with spaces in it
	}
	if runtime.GOOS == "windows" {
		command = strings.ReplaceAll(command, `\`, `\\`)
	}
	words, err := shellwords.Parse(command)
	if err == nil && len(words) > 0 {
		if _, err := exec.LookPath(words[0]); err == nil {
			return words, nil
		}
	}
	return nil, fail.Invalidf("cannot run the editor %q", command).
		WithHint("set VISUAL or EDITOR to one that is installed")
}

// runEditor waits for the editor, and returns the file's text and whether the user changed it this time.
func runEditor(e *env, editor []string, d *draft) (text string, changed bool, err error) {
	before, err := d.read()
	if err != nil {
		return "", false, err
	}
	// It is not tied to the context: Ctrl-C belongs to the editor, and must not cost unsaved work.
	process := exec.Command(editor[0], append(slices.Clone(editor[1:]), d.path)...)
	process.Stdin = e.stdin
	process.Stdout, process.Stderr = e.stderr, e.stderr
	if isTerminal(e.stdout) {
		process.Stdout = e.stdout
	}
	if err := process.Run(); err != nil {
		err = fail.Errorf(fail.Failed, "the editor %s failed: %w; nothing was sent", editor[0], err)
		return "", false, cmp.Or(e.ctx.Err(), err)
	}
	text, err = d.read()
	return text, text != before, cmp.Or(err, e.ctx.Err())
}

// draft is the file being edited, alone in a folder that only the user can enter.
type draft struct{ path, original string }

const faultMark = "# error: "

func newDraft(text string) (*draft, error) {
	folder, err := os.MkdirTemp("", "ccctl-edit-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a file to edit: %w", err)
	}
	d := &draft{filepath.Join(folder, "resource.yaml"), text}
	if err := os.WriteFile(d.path, []byte(text), 0o600); err != nil {
		d.discard()
		return nil, fmt.Errorf("cannot make a file to edit: %w", err)
	}
	return d, nil
}

func (d *draft) read() (string, error) {
	data, err := os.ReadFile(d.path)
	if err != nil {
		return "", source.Unreadable(d.path, err)
	}
	return string(data), nil
}

// edited reports whether the file holds any work of the user's. An empty file cancels.
func (d *draft) edited() bool {
	text, err := d.read()
	_, text = cutFaults(text)
	if err != nil || text == d.original {
		return false
	}
	return slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
		line = strings.TrimSpace(line)
		return line != "" && line[0] != '#'
	})
}

// annotate puts a fault at the head of the file, in place of the last.
func (d *draft) annotate(fault error) error {
	text, err := d.read()
	if err != nil {
		return err
	}
	old, text := cutFaults(text)
	var head strings.Builder
	for _, line := range faultLines(fault, old) {
		head.WriteString(faultMark + render.Escape(line) + "\n")
	}
	// A new file takes the place of the old, so that a full disk cannot cost the edit.
	return atomic.WriteFile(d.path, strings.NewReader(head.String()+text))
}

func cutFaults(text string) (count int, rest string) {
	for ; strings.HasPrefix(text, faultMark); count++ {
		_, text, _ = strings.Cut(text, "\n")
	}
	return count, text
}

func (d *draft) discard() { _ = os.RemoveAll(filepath.Dir(d.path)) } // a leftover temporary folder is harmless

// faultLines words a fault for the head of the file. The new head takes the place
// of one with oldLines lines, which moves the lines that it points at.
func faultLines(fault error, oldLines int) []string {
	findings, ok := errors.AsType[diag.List](fault)
	if !ok {
		return strings.Split(fault.Error(), "\n")
	}
	var lines []string
	for _, f := range findings {
		if f.Severity != diag.Error {
			continue
		}
		line := f.Message
		if f.At.Line > 0 {
			line = fmt.Sprintf("line %d: %s", int(f.At.Line)+findings.Count(diag.Error)-oldLines, line)
		}
		if f.Hint != "" {
			line += "; " + f.Hint
		}
		lines = append(lines, line)
	}
	return lines
}
