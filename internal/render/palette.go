package render

import (
	"os"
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

func newPalette(s stream, mode string) Palette {
	on := mode == "always" || mode != "never" && s.capable() && os.Getenv("NO_COLOR") == ""
	if s.capable() {
		// Windows consoles need asking. The mode is left on, as shells expect.
		_, _ = termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(s.Writer, termenv.WithProfile(termenv.ANSI)))
	}
	// Only the terminal's own 16 colours: they suit its background, and
	// choosing by background would mean a query that can block for seconds.
	renderer := sync.OnceValue(func() *lipgloss.Renderer {
		r := lipgloss.NewRenderer(s.Writer)
		r.SetColorProfile(termenv.ANSI)
		return r
	})
	paint := func(color string, bold, faint bool) Paint {
		if !on {
			return func(text string) string { return text }
		}
		style := renderer().NewStyle().Bold(bold).Faint(faint).TabWidth(lipgloss.NoTabConversion)
		if color != "" {
			style = style.Foreground(lipgloss.Color(color))
		}
		return func(text string) string { return style.Render(text) }
	}
	const red, green, yellow, blue, magenta, cyan = "1", "2", "3", "4", "5", "6"
	return Palette{
		Bold: paint("", true, false), Faint: paint("", false, true),
		Error: paint(red, true, false), Warning: paint(yellow, true, false), Hint: paint(cyan, false, false),
		Added: paint(green, false, false), Removed: paint(red, false, false), Changed: paint(yellow, false, false),
		Key: paint(cyan, false, false), Text: paint(green, false, false), Literal: paint(magenta, false, false),
		Title: paint(blue, true, false),
	}
}
