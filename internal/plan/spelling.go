package plan

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccctl/internal/document"
)

// same reports whether live is desired, in the same or another spelling.
func (w *walker) same(at *cursor, desired, live *document.Node) bool {
	if desired.HasUnknown() {
		return false
	}
	return w.spelledAlike(at.site, desired, live) || slices.ContainsFunc(w.transformed(at, desired), func(other result) bool {
		return other.matches(desired, live) || !other.pattern && w.spelledAlike(at.site, other.value, live)
	})
}

func (w *walker) spelledAlike(s *site, desired, live *document.Node) bool {
	switch {
	case sameScalar(desired, live):
		return true
	case !desired.IsScalar() || !live.IsScalar():
		return s.sameDocument(desired, live)
	case s.canonical(desired.Text) == s.canonical(live.Text) || s.resolves(desired.Text, live.Text):
		return true
	case s.verbatim:
		return false
	}
	return s.sameDocument(desired, live) || s.sameChoice(desired, live) ||
		!s.free && (w.namesARN(desired.Text, live.Text) || w.namesARN(live.Text, desired.Text))
}

// sameScalar takes 7 for "7" and true for "true". Text is never read as a number, so "1.10" is not 1.1.
func sameScalar(a, b *document.Node) bool {
	if !a.IsScalar() || !b.IsScalar() {
		return false
	}
	return a.Text == b.Text || a.Is(document.Number) && b.Is(document.Number) && document.Equal(a, b)
}

// sameChoice forgives letter case in an enum, which no two of its values differ by alone.
func (s *site) sameChoice(desired, live *document.Node) bool {
	if !strings.EqualFold(desired.Text, live.Text) {
		return false
	}
	alike := filter(s.shape.Enum(), func(value *document.Node) bool { return strings.EqualFold(value.Text, live.Text) })
	return len(alike) > 0 && !slices.ContainsFunc(alike, func(value *document.Node) bool { return value.Text != alike[0].Text })
}

// canonical gives one spelling for all the texts that mean the same at a site.
func (s *site) canonical(text string) string {
	for _, spelling := range s.spellings {
		switch spelling {
		case "any-case":
			text = strings.ToLower(text)
		case "trailing-dot":
			text = strings.TrimSuffix(text, ".")
		case "trimmed":
			text = strings.TrimSpace(text)
		case "network":
			if prefix, err := netip.ParsePrefix(text); err == nil {
				text = prefix.Masked().String()
			}
		}
	}
	if s.verbatim || s.free {
		return text
	}
	return canonicalForm(text)
}

// canonicalForm knows the notations that have one meaning wherever they stand.
func canonicalForm(text string) string {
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

// resolves reports whether live is the exact version that AWS chose for a looser one.
func (s *site) resolves(desired, live string) bool {
	return slices.Contains(s.spellings, "version") && desired != "" && strings.HasPrefix(live, strings.TrimSuffix(desired, ".x")+".")
}

// arn is the parts of an ARN that say whose it is.
type arn struct{ service, region, account, resource string }

func parseARN(text string) (arn, bool) {
	if !strings.HasPrefix(text, "arn:") {
		return arn{}, false
	}
	parts := strings.SplitN(text, ":", 6)
	if len(parts) < 6 {
		return arn{}, false
	}
	return arn{parts[2], parts[3], parts[4], parts[5]}, true
}

// name is all that follows the kind of resource, with any path, version or alias.
func (a arn) name() string {
	kind := strings.IndexAny(a.resource, ":/")
	switch {
	case kind < 0 || a.account == "" || a.service == "sns" || a.service == "kms" && strings.HasPrefix(a.resource, "alias/"):
		return a.resource
	case a.service == "logs":
		return strings.TrimSuffix(a.resource[kind+1:], ":*")
	}
	return a.resource[kind+1:]
}

// namesARN reports whether name is the whole name in an ARN of the caller's account and region.
func (w *walker) namesARN(name, text string) bool {
	a, ok := parseARN(text)
	if !ok || name == "" || a.name() != name || a.region != "" && a.region != w.in.Region {
		return false
	}
	if a.account == "" {
		return a.service == "s3" && !strings.Contains(name, "/") // a bucket's name is unique in all accounts
	}
	return a.account == w.in.account()
}
