// Package diag says what is wrong and where, and finds the nearest name.
package diag

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Mask stands for a write-only value wherever one would be shown.
const Mask = "********"

// Severity says whether a finding stops a command.
type Severity string

// The severities of a finding.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Range is a stretch of one line. Line and Column count from 1, in characters;
// the zero Range means that the value did not come from a file.
type Range struct {
	Source              *Source
	Line, Column, Width int32
}

// File is the name of the range's source, or "" when it has none.
func (r Range) File() string {
	if r.Source == nil {
		return ""
	}
	return r.Source.Name
}

// String gives file:line:column, leaving out what is not known.
func (r Range) String() string {
	if r.Line == 0 {
		return r.File()
	}
	return fmt.Sprintf("%s:%d:%d", r.File(), r.Line, r.Column)
}

// Finding is one problem in the user's input.
type Finding struct {
	At         Range
	Path       string // a JSON pointer into the properties
	Severity   Severity
	Message    string
	Suggestion string // only the right name, value or pointer
	Hint       string // the next step, for people
	SharedHint string // a way past an error that many share, so a report gives it once
}

// Hints gives the hint and, while the finding is an error, the aside, one a line.
func (f Finding) Hints() string {
	if f.Severity != Error {
		return f.Hint
	}
	return strings.TrimSpace(f.Hint + "\n" + f.SharedHint)
}

// Errorf makes an error finding.
func Errorf(at Range, format string, args ...any) Finding {
	return Finding{At: at, Severity: Error, Message: fmt.Sprintf(format, args...)}
}

// Warningf makes a warning finding.
func Warningf(at Range, format string, args ...any) Finding {
	return Finding{At: at, Severity: Warning, Message: fmt.Sprintf(format, args...)}
}

// WithHint returns the finding with its next step set.
func (f Finding) WithHint(format string, args ...any) Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

// WithPath returns the finding with its pointer set.
func (f Finding) WithPath(pointer string) Finding {
	f.Path = pointer
	return f
}

// WithSuggestion returns the finding with the right name, and a hint that offers it.
func (f Finding) WithSuggestion(name string) Finding {
	f.Suggestion = name
	return f.WithHint("did you mean %q?", name)
}

func (f Finding) String() string {
	if at := f.At.String(); at != "" {
		return at + ": " + f.Message
	}
	return f.Message
}

// MarshalJSON writes the documented Finding value.
func (f Finding) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		File         string
		Line, Column int32
		Path         string
		Severity     Severity
		Message      string
		Suggestion   string
		Hint         string `json:",omitempty"`
	}{f.At.File(), f.At.Line, f.At.Column, f.Path, f.Severity, f.Message, f.Suggestion, f.Hints()})
}

// List is a set of findings. As an error it means invalid input.
type List []Finding

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, f := range l {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// Count is the number of findings of one severity.
func (l List) Count(s Severity) int {
	n := 0
	for _, f := range l {
		if f.Severity == s {
			n++
		}
	}
	return n
}

// HasErrors is false for a list of warnings.
func (l List) HasErrors() bool { return l.Count(Error) > 0 }

// Err returns the whole list if it holds an error, and nil if it holds only warnings.
func (l List) Err() error {
	if !l.HasErrors() {
		return nil
	}
	return l
}

// MaxFindings is the most findings that one document gets. Past it the file is
// not what it was taken for, and wording more would only take time.
const MaxFindings = 1000

// Sort puts the findings in file order.
func (l List) Sort() {
	slices.SortStableFunc(l, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.At.File(), b.At.File()),
			cmp.Compare(a.At.Line, b.At.Line),
			cmp.Compare(a.At.Column, b.At.Column),
		)
	})
}
