// Package secret finds secrets where their marks cannot follow them: in text
// that quotes a value, and in what AWS reads back.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// Redactor masks secrets in free text. The zero value knows none, and it is safe for concurrent use.
type Redactor struct {
	mu          sync.Mutex
	secrets     map[string]bool
	identifiers map[string]bool
}

// Add makes texts secret.
func (r *Redactor) Add(secrets ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.secrets == nil {
		r.secrets = map[string]bool{}
	}
	for _, text := range secrets {
		trimmed := strings.TrimSpace(text)
		if trimmed == "" {
			continue
		}
		// A service may quote the value as it was sent, inside JSON.
		quoted := document.NewString(text).JSON()
		for _, form := range []string{text, trimmed, quoted[1 : len(quoted)-1]} {
			r.secrets[form] = true
		}
	}
}

// AddIdentifier keeps an identifier readable, even if a secret happens to be part of it.
func (r *Redactor) AddIdentifier(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.identifiers == nil {
		r.identifiers = map[string]bool{}
	}
	r.identifiers[id] = true
}

// Redact returns text with the mask in place of each secret.
func (r *Redactor) Redact(text string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	quoted := foundIn(text, r.secrets)
	if len(quoted) == 0 {
		return text
	}
	identifiers := foundIn(text, r.identifiers)
	for _, secret := range quoted {
		text = maskOutside(text, secret, identifiers)
	}
	return text
}

// foundIn lists the candidates that text holds. The longest comes first, so
// that one inside another leaves no part showing.
func foundIn(text string, candidates map[string]bool) []string {
	var found []string
	for candidate := range candidates {
		if strings.Contains(text, candidate) {
			found = append(found, candidate)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return found
}

// maskOutside masks a secret everywhere but inside the identifiers.
func maskOutside(text, secret string, identifiers []string) string {
	i := slices.IndexFunc(identifiers, func(id string) bool { return strings.Contains(id, secret) })
	if i < 0 {
		return mask(text, secret)
	}
	parts := strings.Split(text, identifiers[i])
	for k, part := range parts {
		parts[k] = maskOutside(part, secret, identifiers[i+1:])
	}
	return strings.Join(parts, identifiers[i])
}

// mask replaces a secret that could be part of an ordinary word or number only
// where it stands alone, or "1" and "source" would garble every message.
func mask(text, secret string) string {
	const shortestDistinct, longestWord = 6, 12
	isWord := !strings.ContainsFunc(secret, func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case len(secret) < shortestDistinct:
		return maskAlone(text, secret, isNameChar)
	case isWord && len(secret) <= longestWord:
		return maskAlone(text, secret, unicode.IsLetter)
	}
	return strings.ReplaceAll(text, secret, diag.Mask)
}

func isNameChar(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '*'
}

// maskAlone masks a secret where neither of its neighbours joins it to a longer word.
func maskAlone(text, secret string, joins func(rune) bool) string {
	parts := strings.Split(text, secret)
	var b strings.Builder
	for i, part := range parts[:len(parts)-1] {
		b.WriteString(part)
		before, _ := utf8.DecodeLastRuneInString(b.String())
		after, _ := utf8.DecodeRuneInString(parts[i+1])
		if joins(before) || joins(after) {
			b.WriteString(secret)
		} else {
			b.WriteString(diag.Mask)
		}
	}
	return b.String() + parts[len(parts)-1]
}
