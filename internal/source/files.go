package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"ccctl/internal/assign"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Files reads what the user names. It is safe for concurrent use.
type Files struct {
	Stdin     io.Reader
	usedStdin atomic.Bool
}

// UsedStdin reports whether standard input was read as data, so that no answer can come from it.
func (f *Files) UsedStdin() bool { return f.usedStdin.Load() }

// StdinIsEmpty reports whether standard input is blank or an empty list. It can still be read afterwards.
func (f *Files) StdinIsEmpty(ctx context.Context) bool {
	data, err := guard.Interruptibly(ctx, func() ([]byte, error) { return readLimited(f.Stdin) })
	if err != nil {
		return false // the next read meets the error again
	}
	f.Stdin = bytes.NewReader(data)
	text := string(bytes.TrimSpace(data))
	return text == "" || text == "[]"
}

// LocalPath turns the AWS CLI's file://PATH into PATH, and leaves any other argument as it is.
func LocalPath(arg string) string {
	path, ok := assign.CutFileURL(arg)
	if !ok {
		return arg
	}
	// The shell does not expand a ~ in the middle of a word.
	rest, inHome := strings.CutPrefix(path, "~/")
	if home, err := os.UserHomeDir(); inHome && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

// nameOf is what findings call a path.
func nameOf(path string) string {
	if path == Stdin {
		return "<stdin>"
	}
	return path
}

// read stops just past the size limit, which document.Parse names.
func (f *Files) read(ctx context.Context, path string) ([]byte, error) {
	if path == Stdin && f.usedStdin.Swap(true) {
		return nil, fail.Invalidf("standard input can be read only once")
	}
	// Any path may be a pipe, as under <(command), whose writer takes its time.
	return guard.Interruptibly(ctx, func() ([]byte, error) {
		if path == Stdin {
			return readLimited(f.Stdin)
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, Unreadable(path, err)
		}
		defer file.Close()
		data, err := readLimited(file)
		if err != nil {
			return nil, Unreadable(path, err)
		}
		return data, nil
	})
}

func readLimited(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, document.MaxFileSize+1))
}

// ReadText reads a file that is a value and not a document: a password, a script, a list of identifiers.
func (f *Files) ReadText(ctx context.Context, path string) (string, error) {
	path = LocalPath(path)
	data, err := f.read(ctx, path)
	if err != nil {
		return "", err
	}
	if len(data) > document.MaxFileSize {
		return "", fail.Invalidf("%s is over the limit of 16 MiB", nameOf(path))
	}
	text, ok := document.DecodeText(data)
	if !ok || !utf8.ValidString(text) {
		return "", fail.Invalidf("%s is not UTF-8 text; save it as UTF-8, or encode binary data as base64", nameOf(path))
	}
	return text, nil
}

// ReadLines reads a file's lines exactly, less their line breaks. Blank lines are left out.
func (f *Files) ReadLines(ctx context.Context, path string) ([]string, error) {
	text, err := f.ReadText(ctx, path)
	var lines []string
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, trimLineBreak(line))
		}
	}
	return lines, err
}

func trimLineBreak(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

// Documents reads and parses a file. Faults in it come back as a diag.List.
func (f *Files) Documents(ctx context.Context, path string) ([]*document.Node, error) {
	data, err := f.read(ctx, path)
	if err != nil {
		return nil, err
	}
	docs, findings := document.Parse(nameOf(path), data)
	return docs, findings.Err()
}

// Unreadable words the failure to read a file.
func Unreadable(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fail.Invalidf("cannot read %s: %w", cause.Path, cause.Err)
	}
	return fail.Invalidf("cannot read %s: %w", path, err)
}
