package document

import "strings"

// overNodes reports whether YAML text is sure to hold more than limit nodes.
// The parser has no such limit, and takes many seconds over 16 MiB of tiny
// nodes. This leaves out whatever might be text, so it may count too few but
// never too many.
func overNodes(text string, limit int) bool {
	if len(text) <= limit {
		return false
	}
	c := nodeCounter{rest: text, left: limit, parent: -1}
	for c.rest != "" && c.left >= 0 {
		c.line()
	}
	return c.left < 0
}

// overRequest reports whether YAML text is sure to be one resource with more
// values than a request has characters, which is no use parsing.
func overRequest(text string) bool {
	several := strings.Contains(text, "\n---") || strings.Contains(text, "Resources") || strings.Count(text, "Properties") > 1
	return !several && overNodes(text, MaxRequest)
}

type nodeCounter struct {
	rest   string
	left   int // nodes, until the limit
	parent int // the column of the last key or dash
}

// line counts the dashes and the key that start a line, and passes over the value.
func (c *nodeCounter) line() {
	start := len(c.rest)
	if c.indicator("---") {
		c.left, c.parent = c.left-1, -1
	}
	for c.left >= 0 {
		c.skip(" \t")
		column := start - len(c.rest)
		if c.indicator("-") {
			c.left, c.parent = c.left-1, column
			continue
		}
		for c.startsWith("&!") {
			c.skipTo(" \t\n")
			c.skip(" \t")
		}
		switch {
		case c.rest == "" || c.startsWith("\n#"):
			c.skipLine()
			return
		case c.indicator("?") || c.indicator(":"):
			c.rest = "" // explicit keys are too rare to follow
			return
		case !c.key():
			c.skipRestOfValue()
			return
		}
		c.left, c.parent = c.left-1, column
	}
}

// key passes over the start of a node, and reports whether a colon makes it a key.
func (c *nodeCounter) key() bool {
	switch {
	case c.startsWith("[{"):
		c.flow()
	case c.startsWith(`"'`):
		c.skipQuoted()
	case !c.startsWith("|>"):
		for c.skipTo(":#\n"); c.startsWith(":"); c.skipTo(":#\n") {
			if c.indicator(":") {
				return true
			}
			c.rest = c.rest[1:]
		}
	}
	c.skip(" \t")
	return c.indicator(":")
}

// flow counts the entries between brackets, at the comma or bracket that ends each.
func (c *nodeCounter) flow() {
	for depth, inEntry := 0, false; c.rest != "" && c.left >= 0; {
		switch c.rest[0] {
		case '[', '{':
			depth, inEntry = depth+1, false
		case ']', '}':
			if inEntry {
				c.left--
			}
			depth, inEntry = depth-1, true
		case ',':
			c.left, inEntry = c.left-1, false
		case '"', '\'':
			c.skipQuoted()
			inEntry = true
			continue
		case '#':
			c.skipLine()
			continue
		case ' ', '\t', '\n':
		default:
			inEntry = true
		}
		if c.rest = c.rest[1:]; depth == 0 {
			return
		}
	}
}

// skipRestOfValue passes over this line, and those that are indented further than the value's parent.
func (c *nodeCounter) skipRestOfValue() {
	for c.skipLine(); c.rest != ""; c.skipLine() {
		text := strings.TrimLeft(c.rest, " ")
		if indent := len(c.rest) - len(text); indent <= c.parent && !strings.HasPrefix(text, "\n") || strings.HasPrefix(c.rest, "---\n") {
			return
		}
	}
}

func (c *nodeCounter) skipQuoted() {
	quote, stops := c.rest[0], "'"
	if quote == '"' {
		stops = `"\`
	}
	for c.rest = c.rest[1:]; c.rest != ""; c.rest = c.rest[min(2, len(c.rest)):] {
		// Otherwise it is an escape of two characters: \x or ''.
		if c.skipTo(stops); c.rest != "" && c.rest[0] == quote && !strings.HasPrefix(c.rest, "''") {
			c.rest = c.rest[1:]
			return
		}
	}
}

// indicator takes a mark that white space or the end follows.
func (c *nodeCounter) indicator(mark string) bool {
	after, found := strings.CutPrefix(c.rest, mark)
	if found = found && (after == "" || after[0] == ' ' || after[0] == '\t' || after[0] == '\n'); found {
		c.rest = after
	}
	return found
}

func (c *nodeCounter) startsWith(chars string) bool {
	return c.rest != "" && strings.IndexByte(chars, c.rest[0]) >= 0
}

func (c *nodeCounter) skip(chars string) {
	for c.startsWith(chars) {
		c.rest = c.rest[1:]
	}
}

func (c *nodeCounter) skipTo(chars string) { _, c.rest = cutBefore(c.rest, chars) }

func (c *nodeCounter) skipLine() { _, c.rest, _ = strings.Cut(c.rest, "\n") }
