package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"ccctl/internal/guard"
)

// Line is one piece of work in progress. On a terminal it is a live line with a
// spinner and the elapsed time; elsewhere each new state is a plain line.
// --quiet silences it. End every Line with Done or Clear.
type Line struct {
	p       *Printer
	text    string
	started time.Time
}

// board is the live lines at the foot of the terminal. The cursor is never
// hidden, so no way of dying leaves the terminal in a bad state.
type board struct {
	lines  []*Line
	drawn  int
	frame  int
	paused bool
	timer  *time.Timer
}

const frameTime = 100 * time.Millisecond

// Progress starts a line and announces it off a terminal.
func (p *Printer) Progress(text string) *Line {
	l := p.Activity("")
	l.Set(text)
	return l
}

// Activity starts a line that shows only on a terminal, for counts and bars.
func (p *Printer) Activity(text string) *Line {
	l := &Line{p: p, text: text, started: time.Now()}
	if p.animates() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.board.lines = append(p.board.lines, l)
		if p.board.timer == nil {
			p.board.timer = time.AfterFunc(frameTime/4, p.tick)
		}
	}
	return l
}

func (p *Printer) animates() bool { return p.stderr.capable() && !p.opts.Quiet }

// Set changes the line's text, which is printed off a terminal if it is new.
func (l *Line) Set(text string) {
	if changed := l.swap(text); changed && !l.p.animates() && !l.p.opts.Quiet {
		l.p.Message(Escape(text) + "\n")
	}
}

// Update changes the line's text on a terminal, and prints nothing elsewhere.
func (l *Line) Update(text string) { l.swap(text) }

func (l *Line) swap(text string) (changed bool) {
	l.p.mu.Lock()
	defer l.p.mu.Unlock()
	changed, l.text = l.text != text, text
	return changed
}

// Done replaces the line with a lasting one that reports success and the time taken.
func (l *Line) Done(text string) {
	l.Clear()
	text = Escape(text) + " " + l.p.Err.Faint("("+Elapsed(time.Since(l.started))+")") + "\n"
	if l.p.animates() {
		l.p.Message(l.p.Err.Added("✓") + " " + text)
	} else if !l.p.opts.Quiet {
		l.p.Message(text)
	}
}

// Clear removes the line and leaves nothing. It may be called again.
func (l *Line) Clear() {
	l.p.mu.Lock()
	defer l.p.mu.Unlock()
	defer l.p.clearOf()()
	l.p.board.lines = slices.DeleteFunc(l.p.board.lines, func(other *Line) bool { return other == l })
}

// Pause takes the live lines off the screen until resume is called, for a question.
func (p *Printer) Pause() (resume func()) {
	set := func(paused bool) {
		p.mu.Lock()
		defer p.mu.Unlock()
		defer p.clearOf()()
		p.board.paused = paused
	}
	set(true)
	return func() { set(false) }
}

func (p *Printer) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.board.lines) == 0 {
		p.board.timer = nil
		return
	}
	p.board.frame++
	// The animation is not worth the process: after a panic it stands still.
	if guard.Run(func() error { p.draw(); return nil }) == nil {
		p.board.timer.Reset(frameTime)
	}
}

// clearOf erases the live lines, and returns what draws them again. The caller holds the lock.
func (p *Printer) clearOf() (redraw func()) {
	if p.board.drawn == 0 {
		return func() {}
	}
	_, _ = io.WriteString(p.stderr, p.rewind()+ansi.EraseScreenBelow)
	return p.draw
}

func (p *Printer) rewind() string {
	drawn := p.board.drawn
	if p.board.drawn = 0; drawn == 0 {
		return ""
	}
	return "\r" + ansi.CursorUp(drawn)
}

func (p *Printer) draw() {
	if p.board.paused || len(p.board.lines) == 0 {
		return
	}
	width, height := p.stderr.size()
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	mark := p.Err.Hint(string(spinner[p.board.frame%len(spinner)]))
	var rows []string
	for i, l := range p.board.lines {
		if i >= max(height-3, 1) {
			rows = append(rows, p.Err.Faint(Truncate(fmt.Sprintf("  and %d more", len(p.board.lines)-i), width-1)))
			break
		}
		elapsed := Elapsed(time.Since(l.started))
		rows = append(rows, mark+" "+cutMiddle(Escape(l.text), width-len(elapsed)-4)+" "+p.Err.Faint(elapsed))
	}
	_, _ = io.WriteString(p.stderr, p.rewind()+strings.Join(rows, ansi.EraseLineRight+"\n")+ansi.EraseLineRight+"\n"+ansi.EraseScreenBelow)
	p.board.drawn = len(rows)
}

// cutMiddle keeps both ends, since an ARN's name comes last.
func cutMiddle(text string, width int) string {
	size := TextWidth(text)
	if size <= width {
		return text
	}
	tail := max(width, 0) / 3
	return Truncate(Truncate(text, width-tail)+ansi.TruncateLeft(text, size-tail, ""), width)
}

// Elapsed writes a duration as progress lines do: 0.4s, 12s, 3m05s.
func Elapsed(d time.Duration) string {
	switch seconds := int(d.Seconds()); {
	case seconds < 10:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds/60%60)
	}
}

// Bar draws how much of a total is done.
func Bar(done, total int64) string {
	const cells = 24
	filled := int(min(done, total) * cells / max(total, 1))
	return strings.Repeat("█", filled) + strings.Repeat("░", cells-filled)
}
