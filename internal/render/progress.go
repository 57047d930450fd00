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

// liveLines is the animated lines at the bottom of the terminal. The cursor
// is never hidden, so a killed process cannot leave the terminal in a bad state.
type liveLines struct {
	lines  []*Line
	drawn  int
	frame  int
	paused bool
	timer  *time.Timer
}

const (
	frameTime     = 100 * time.Millisecond
	mostLiveLines = 12
)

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
		p.live.lines = append(p.live.lines, l)
		if p.live.timer == nil {
			p.live.timer = time.AfterFunc(frameTime/4, p.tick)
		}
	}
	return l
}

func (p *Printer) animates() bool { return p.stderr.supportsANSI() && !p.opts.Quiet }

// Set changes the line's text, which is printed off a terminal if it is new.
func (l *Line) Set(text string) {
	changed := l.swap(text)
	if changed && !l.p.animates() && !l.p.opts.Quiet {
		l.p.Message(Escape(text) + "\n")
	}
}

// Update changes the line's text on a terminal, and prints nothing elsewhere.
func (l *Line) Update(text string) { l.swap(text) }

func (l *Line) swap(text string) (changed bool) {
	l.p.mu.Lock()
	defer l.p.mu.Unlock()
	changed = l.text != text
	l.text = text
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
	l.p.changeLines(func() {
		l.p.live.lines = slices.DeleteFunc(l.p.live.lines, func(other *Line) bool { return other == l })
	})
}

// Pause takes the live lines off the screen until resume is called, for a question.
func (p *Printer) Pause() (resume func()) {
	p.changeLines(func() { p.live.paused = true })
	return func() {
		p.changeLines(func() { p.live.paused = false })
	}
}

// changeLines calls change with the lock held and the live lines off the screen.
func (p *Printer) changeLines(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	redraw := p.eraseLines()
	defer redraw()
	change()
}

func (p *Printer) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.live.lines) == 0 {
		p.live.timer = nil
		return
	}
	p.live.frame++
	// A panic stops the animation, and not the process.
	err := guard.Run(func() error {
		p.draw()
		return nil
	})
	if err == nil {
		p.live.timer.Reset(frameTime)
	}
}

// eraseLines erases the live lines, and returns a function that draws them again. The caller holds the lock.
func (p *Printer) eraseLines() (redraw func()) {
	if p.live.drawn == 0 {
		return func() {}
	}
	_, _ = io.WriteString(p.stderr, p.rewind()+ansi.EraseScreenBelow)
	return p.draw
}

// rewind returns the sequence that moves the cursor to the first live line, and counts them as erased.
func (p *Printer) rewind() string {
	drawn := p.live.drawn
	p.live.drawn = 0
	if drawn == 0 {
		return ""
	}
	return "\r" + ansi.CursorUp(drawn)
}

func (p *Printer) draw() {
	if p.live.paused || len(p.live.lines) == 0 {
		return
	}
	width, height := p.stderr.size()
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	mark := p.Err.Hint(string(spinner[p.live.frame%len(spinner)]))
	var rows []string
	for i, l := range p.live.lines {
		if i >= min(max(height-3, 1), mostLiveLines) {
			rows = append(rows, p.Err.Faint(Truncate(fmt.Sprintf("  and %d more", len(p.live.lines)-i), width-1)))
			break
		}
		elapsed := Elapsed(time.Since(l.started))
		rows = append(rows, mark+" "+cutMiddle(Escape(l.text), width-len(elapsed)-4)+" "+p.Err.Faint(elapsed))
	}
	const lineEnd = ansi.EraseLineRight + "\n"
	_, _ = io.WriteString(p.stderr, p.rewind()+strings.Join(rows, lineEnd)+lineEnd+ansi.EraseScreenBelow)
	p.live.drawn = len(rows)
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
