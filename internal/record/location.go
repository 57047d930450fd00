package record

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccctl/internal/fail"
)

const (
	suffix        = ".ccctl.json"
	sandboxSuffix = ".ccctl-sandbox.json"
	maxNameLength = 128
)

// Location says which deployment of a file is meant, and so where its record is.
type Location struct {
	// File is the template's path, or "-" for standard input.
	File string
	// Name and State are --name and --state, or "".
	Name, State string
	Sandbox     bool
	// Remote finds a State that is a URL.
	Remote Remote
	// Folders may be nil.
	Folders *Folders
}

// Store returns where the record is kept. It is nil for a stream with no State.
func (l Location) Store() (Store, error) {
	switch {
	case l.Name != stackName(l.Name):
		return nil, fail.Invalidf("--name %q may hold only letters, digits, - and _, and at most %d of them",
			l.Name, maxNameLength)
	case l.State == "-":
		return nil, fail.Invalidf("--state needs a file, not standard input")
	case l.State != "":
		return storeAt(l.State, l.Remote)
	case IsStream(l.File):
		return nil, nil
	}
	path := l.File
	if l.Name != "" && l.Name != defaultName(l.File) {
		path += "." + l.Name
	}
	return localStore(path + l.suffix())
}

func (l Location) suffix() string {
	if l.Sandbox {
		return sandboxSuffix
	}
	return suffix
}

// localStore refuses a dangling link, whose record may be on a disk that is not mounted.
func localStore(path string) (Store, error) {
	if _, err := os.Stat(path); err != nil && isLink(path) {
		target, _ := os.Readlink(path)
		return nil, fail.Invalidf("the record %s is a link to %s, which cannot be found", path, target).
			WithHint("restore what it points to; or, for a new deployment, remove the link and name the place with --state")
	}
	return File(path), nil
}

// DeploymentName is AWS::StackName: the name that was given, the record's own, or the file's.
func (l Location) DeploymentName(r *Record) string {
	path := l.File
	if IsStream(path) {
		path = r.Location()
	}
	return cmp.Or(l.Name, r.contents.Name, defaultName(path))
}

// IsFileName reports whether path is named as a record beside a template is.
func IsFileName(path string) bool {
	return strings.HasSuffix(path, suffix) || strings.HasSuffix(path, sandboxSuffix)
}

// OwnsFile reports whether path is named as such a record, its lock or its journal is.
func OwnsFile(path string) bool {
	return IsFileName(path) || IsFileName(strings.TrimSuffix(path, filepath.Ext(path)))
}

// IsStream reports whether a file has no folder to hold a record: standard input, or a shell's <(...).
func IsStream(path string) bool {
	if path == "-" || path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

func defaultName(path string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(path), "."), ".")
	return cmp.Or(stackName(name), "ccctl")
}

// stackName makes text fit to be AWS::StackName and part of a file's name.
func stackName(text string) string {
	name := strings.Map(func(c rune) rune {
		if c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_') {
			return c
		}
		return '-'
	}, text)
	return name[:min(len(name), maxNameLength)]
}
