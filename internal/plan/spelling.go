package plan

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"ccctl/internal/arn"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// spelledAlike reports whether two values are one, in the same or another spelling.
func (pl *planner) spelledAlike(p *property, desired, live *document.Node) bool {
	switch {
	case sameScalar(desired, live):
		return true
	case !desired.IsScalar() || !live.IsScalar():
		return p.sameDocument(desired, live)
	case p.canonicalText(desired.Text) == p.canonicalText(live.Text):
		return true
	case p.verbatim:
		return false
	case p.sameDocument(desired, live) || p.sameChoice(desired.Text, live.Text):
		return true
	}
	return !p.freeForm && (pl.isNameInARN(desired.Text, live.Text) || pl.isNameInARN(live.Text, desired.Text))
}

// sameScalar takes 7 for "7" and true for "true". Text is never read as a number, so "1.10" is not 1.1.
func sameScalar(a, b *document.Node) bool {
	if !a.IsScalar() || !b.IsScalar() {
		return false
	}
	bothNumbers := a.Is(document.Number) && b.Is(document.Number)
	return a.Text == b.Text || (bothNumbers && document.Equal(a, b))
}

// sameChoice forgives letter case, hyphens and underscores in one of a fixed set of values,
// unless the schema lists two that differ in nothing else.
func (p *property) sameChoice(desired, live string) bool {
	folded := foldChoice(live)
	if foldChoice(desired) != folded {
		return false
	}
	if len(p.shape.Enum()) == 0 {
		return p.isChoice && !p.freeForm && isWord(live)
	}
	alike := filter(p.shape.Enum(), func(n *document.Node) bool { return foldChoice(n.Text) == folded })
	return len(alike) > 0 && all(alike, func(n *document.Node) bool { return n.Text == alike[0].Text })
}

func foldChoice(text string) string {
	if isWord(text) {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "-", ""), "_", "")
	}
	return strings.ToLower(text)
}

// isWord reports whether text is a letter, followed by letters, digits, hyphens and underscores.
func isWord(text string) bool {
	for i, r := range text {
		if !unicode.IsLetter(r) && (i == 0 || !strings.ContainsRune("0123456789-_", r)) {
			return false
		}
	}
	return text != ""
}

// canonicalText gives one spelling for all the texts that mean the same at a property.
func (p *property) canonicalText(text string) string {
	for _, spelling := range p.spellings {
		switch spelling {
		case quirks.AnyCase:
			text = strings.ToLower(text)
		case quirks.TrailingDot:
			text = strings.TrimSuffix(text, ".")
		case quirks.Trimmed:
			text = strings.TrimSpace(text)
		case quirks.Network:
			if prefix, err := netip.ParsePrefix(text); err == nil {
				text = prefix.Masked().String()
			}
		}
	}
	if p.verbatim || p.freeForm {
		return text
	}
	if p.isHost && strings.Contains(text, ".") && !strings.ContainsAny(text, ":/") {
		return strings.ToLower(strings.TrimSuffix(text, "."))
	}
	if p.isPrincipal {
		text = accountIfRoot(text)
	}
	// A YAML block ends in a line break, which many services drop.
	return canonicalNotation(strings.TrimSuffix(text, "\n"))
}

// canonicalNotation knows the notations that have one meaning wherever they stand.
func canonicalNotation(text string) string {
	switch {
	case strings.HasPrefix(text, "-----BEGIN "):
		return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	case strings.HasPrefix(text, "ssh-") || strings.HasPrefix(text, "ecdsa-sha2-"):
		return withoutKeyComment(text)
	case strings.HasPrefix(text, "rate("):
		return canonicalRate(text)
	case strings.Count(text, ":") < 2:
		return text
	}
	if a, ok := arn.Parse(text); ok {
		if a.Service == "logs" && strings.Count(a.Resource, ":") == 2 {
			return strings.TrimSuffix(text, ":*") // a log group's ARN is written with and without
		}
		return text
	}
	if prefix, err := netip.ParsePrefix(text); err == nil {
		return prefix.String()
	}
	if moment, err := time.Parse(time.RFC3339Nano, text); err == nil {
		return moment.UTC().Format(time.RFC3339Nano)
	}
	return text
}

// withoutKeyComment cuts one OpenSSH public key after its kind and its data, which always starts with AAAA.
func withoutKeyComment(text string) string {
	words := strings.Fields(text)
	if len(words) < 2 || !strings.HasPrefix(words[1], "AAAA") || strings.Contains(strings.TrimSpace(text), "\n") {
		return text
	}
	return words[0] + " " + words[1]
}

func canonicalRate(text string) string {
	inside, closed := strings.CutSuffix(strings.TrimPrefix(text, "rate("), ")")
	count, unit, _ := strings.Cut(inside, " ")
	n, err := strconv.ParseInt(count, 10, 32)
	minutes := map[string]int64{"minute": 1, "hour": 60, "day": 24 * 60}[strings.TrimSuffix(unit, "s")]
	if !closed || err != nil || minutes == 0 {
		return text
	}
	return "rate(" + strconv.FormatInt(n*minutes, 10) + " minutes)"
}

// isReleaseOf reports whether live is the exact version that AWS chose for a looser one.
func (p *property) isReleaseOf(live, desired string) bool {
	if desired == "" || !slices.Contains(p.spellings, quirks.Version) {
		return false
	}
	return strings.HasPrefix(live, strings.TrimSuffix(desired, ".x")+".")
}
