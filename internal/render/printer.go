// Package render writes values for people and for scripts. It is the only importer of lipgloss.
package render

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	"ccctl/internal/secret"

	"golang.org/x/term"
)

// Options are the output flags.
type Options struct {
	Format      Format
	Query       string
	Color       string // auto, always or never
	Quiet       bool
	Verbose     bool
	ShowSecrets bool
	Debug       bool
	// Unattended means that nobody is asked to approve a plan.
	Unattended bool
}

// Printer writes data to one stream and everything else to another. It is safe
// for concurrent use, and keeps live progress lines below whatever it prints.
type Printer struct {
	// Out and Err colour text for the data stream and the message stream.
	Out, Err Palette

	opts           Options
	query          *query
	stdout, stderr stream
	redactor       secret.Redactor
	hideSecrets    atomic.Bool // overrides opts.ShowSecrets
	tasks          sync.Map    // *event.Task to its *Line

	mu       sync.Mutex
	live     liveLines
	writeErr error
}

// New checks the options and makes a printer.
func New(stdout, stderr io.Writer, opts Options) (*Printer, error) {
	if !slices.Contains([]string{"", "auto", "always", "never"}, opts.Color) {
		return nil, fmt.Errorf("--color takes auto, always or never, not %q", opts.Color)
	}
	if opts.Format == Markdown && opts.Query != "" {
		return nil, errors.New("--query does not apply to -o markdown")
	}
	p := &Printer{opts: opts, stdout: newStream(stdout), stderr: newStream(stderr)}
	p.Out = newPalette(p.stdout, opts.Color)
	p.Err = newPalette(p.stderr, opts.Color)
	var err error
	p.query, err = compileQuery(opts.Query)
	return p, err
}

// Format is the format that was asked for.
func (p *Printer) Format() Format { return p.opts.Format }

// ForPeople reports whether neither a format nor a query was asked for.
func (p *Printer) ForPeople() bool { return p.opts.Format == Default && p.query == nil }

// ShowSecrets reports whether write-only values may be printed.
func (p *Printer) ShowSecrets() bool { return p.opts.ShowSecrets && !p.hideSecrets.Load() }

// ShowsPlans is false when nobody is asked and --quiet is given.
func (p *Printer) ShowsPlans() bool { return !p.opts.Unattended || !p.opts.Quiet }

// WantsData reports whether the output is in a form that can hold a Request
// without its being taken for the result.
func (p *Printer) WantsData() bool {
	return p.opts.Format == JSON || p.opts.Format == JSONL || p.opts.Format == YAML
}

// Width is the number of columns on the data stream's terminal, or 0 when it is not one.
func (p *Printer) Width() int {
	width, _ := p.stdout.size()
	return width
}

// stream is a writer and, if it is a terminal, its descriptor.
type stream struct {
	io.Writer
	terminal bool
	fd       int
}

func newStream(w io.Writer) stream {
	f, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(f.Fd())) {
		return stream{Writer: w}
	}
	return stream{Writer: w, terminal: true, fd: int(f.Fd())}
}

func (s stream) size() (width, height int) {
	if !s.terminal {
		return 0, 0
	}
	width, height, err := term.GetSize(s.fd)
	if err != nil || width <= 0 || height <= 0 {
		return 80, 24
	}
	return width, height
}

// isSameAs reports whether two streams reach the same terminal, pipe or file.
func (s stream) isSameAs(other stream) bool {
	a, aIsFile := s.Writer.(*os.File)
	b, bIsFile := other.Writer.(*os.File)
	if !aIsFile || !bIsFile {
		return false
	}
	aInfo, aErr := a.Stat()
	bInfo, bErr := b.Stat()
	return aErr == nil && bErr == nil && os.SameFile(aInfo, bInfo)
}

// supportsANSI reports whether the stream understands escape sequences.
func (s stream) supportsANSI() bool { return s.terminal && os.Getenv("TERM") != "dumb" }

// ErrClosedPipe means that nobody reads the data any more, which is no failure.
var ErrClosedPipe = errors.New("the output pipe is closed")

// Data writes finished text to the data stream. The caller has escaped it. A
// closed pipe is ignored, so that the command still gives its exit code.
func (p *Printer) Data(text string) error {
	if err := p.writeData(text); !errors.Is(err, ErrClosedPipe) {
		return err
	}
	return nil
}

func (p *Printer) writeData(text string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.writeErr != nil {
		return p.writeErr
	}
	if p.stdout.terminal {
		redraw := p.eraseLines()
		defer redraw()
	}
	_, err := io.WriteString(p.stdout, text)
	if errors.Is(err, syscall.EPIPE) {
		p.writeErr = ErrClosedPipe
	} else if err != nil {
		p.writeErr = fmt.Errorf("cannot write the output: %w", err)
	}
	return p.writeErr
}

// Message writes finished text to the message stream, even under --quiet. The caller has escaped it.
func (p *Printer) Message(text string) {
	p.changeLines(func() {
		_, _ = io.WriteString(p.stderr, text) // there is nowhere left to report a failure
	})
}
