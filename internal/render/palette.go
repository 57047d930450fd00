package render

import (
	"os"
	"strings"
	"sync"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Paint colours one line of escaped text.
type Paint func(string) string

// Palette is the colours of one stream. With colour off, every Paint returns its text.
type Palette struct {
	Bold, Faint               Paint
	Error, Warning, Hint      Paint
	Added, Removed, Changed   Paint
	Key, Text, Literal, Title Paint
}

func plain(text string) string { return text }

// paintLines paints each line apart, since lipgloss pads the lines of a block to one width.
func paintLines(paint Paint, text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(paint(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return b.String()
}

type weight int

const (
	normal weight = iota
	bold
	faint
)

func newPalette(s stream, mode string) Palette {
	byDefault := mode != "never" && s.supportsANSI() && os.Getenv("NO_COLOR") == ""
	colored := mode == "always" || byDefault
	if s.supportsANSI() {
		// Windows consoles need escape sequences turned on. The mode is left on, as shells expect.
		_, _ = termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(s.Writer, termenv.WithProfile(termenv.ANSI)))
	}
	// Only the terminal's own 16 colours: they suit its background, and
	// choosing by background would mean a query that can block for seconds.
	renderer := sync.OnceValue(func() *lipgloss.Renderer {
		r := lipgloss.NewRenderer(s.Writer)
		r.SetColorProfile(termenv.ANSI)
		return r
	})
	paint := func(color string, w weight) Paint {
		if !colored {
			return plain
		}
		style := renderer().NewStyle().Bold(w == bold).Faint(w == faint).TabWidth(lipgloss.NoTabConversion)
		if color != "" {
			style = style.Foreground(lipgloss.Color(color))
		}
		return func(text string) string { return style.Render(text) }
	}
	const red, green, yellow, blue, magenta, cyan = "1", "2", "3", "4", "5", "6"
	return Palette{
		Bold:    paint("", bold),
		Faint:   paint("", faint),
		Error:   paint(red, bold),
		Warning: paint(yellow, bold),
		Hint:    paint(cyan, normal),
		Added:   paint(green, normal),
		Removed: paint(red, normal),
		Changed: paint(yellow, normal),
		Key:     paint(cyan, normal),
		Text:    paint(green, normal),
		Literal: paint(magenta, normal),
		Title:   paint(blue, bold),
	}
}
