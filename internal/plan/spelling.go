package plan

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// equivalent reports whether live is desired, in the same or another spelling or as a transform gives it.
func (pl *planner) equivalent(at *cursor, desired, live *document.Node) bool {
	if desired.HasUnknown() {
		return false
	}
	if pl.spelledAlike(at.property, desired, live) {
		return true
	}
	return slices.ContainsFunc(pl.transformed(at, desired), func(form transformResult) bool {
		return form.describes(desired, live) || (!form.isRegexp && pl.spelledAlike(at.property, form.value, live))
	})
}

func (pl *planner) spelledAlike(p *property, desired, live *document.Node) bool {
	switch {
	case sameScalar(desired, live):
		return true
	case !desired.IsScalar() || !live.IsScalar():
		return p.sameDocument(desired, live)
	case p.canonicalText(desired.Text) == p.canonicalText(live.Text) || p.isReleaseOf(live.Text, desired.Text):
		return true
	case p.verbatim:
		return false
	case p.sameDocument(desired, live) || p.sameEnumValue(desired, live):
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

// sameEnumValue forgives letter case in an enum, which no two of its values differ by alone.
func (p *property) sameEnumValue(desired, live *document.Node) bool {
	if !strings.EqualFold(desired.Text, live.Text) {
		return false
	}
	alike := filter(p.shape.Enum(), func(n *document.Node) bool { return strings.EqualFold(n.Text, live.Text) })
	return len(alike) > 0 && all(alike, func(n *document.Node) bool { return n.Text == alike[0].Text })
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
	return canonicalNotation(text)
}

// canonicalNotation knows the notations that have one meaning wherever they stand.
func canonicalNotation(text string) string {
	switch {
	case strings.HasPrefix(text, "-----BEGIN "):
		return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	case strings.HasPrefix(text, "rate("):
		return canonicalRate(text)
	case strings.Count(text, ":") < 2:
		return text
	}
	if a, ok := parseARN(text); ok {
		if a.service == "logs" && strings.Count(a.resource, ":") == 2 {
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
