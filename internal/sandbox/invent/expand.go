package invent

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	digits  = "0123456789"
	lower   = "abcdefghijklmnopqrstuvwxyz"
	capital = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// expand fills in a format of formats.txt for the property called name.
func (m *maker) expand(format, name string) string {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(format, "{")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		var field string
		field, format, _ = strings.Cut(rest, "}")
		b.WriteString(m.field(field, name))
	}
}

func (m *maker) field(field, name string) string {
	if property, otherwise, optional := strings.Cut(field, "="); optional {
		return cmp.Or(m.visible(property), otherwise)
	}
	if unicode.IsUpper(rune(field[0])) {
		m.property(field)
		return cmp.Or(m.visible(field), m.characters("lower", 12))
	}
	if set, count, ok := strings.Cut(field, ":"); ok {
		n, _ := strconv.Atoi(count)
		return m.characters(set, n)
	}
	switch field {
	case "id", "name", "arn":
		return m.ownValue(field)
	case "key":
		return m.key()
	case "noun":
		noun, _ := splitLast(kebab(name))
		return cmp.Or(noun, m.kind)
	case "uuid":
		return m.expand("{hex:8}-{hex:4}-4{hex:3}-a{hex:3}-{hex:12}", name)
	case "octet":
		return strconv.Itoa(1 + m.random.IntN(254))
	}
	return m.fixed(field)
}

// fixed gives the fields that are the same throughout a resource.
func (m *maker) fixed(field string) string {
	switch field {
	case "partition":
		return m.Partition
	case "region":
		return m.Region
	case "account":
		return m.Account
	case "service":
		return m.service
	case "kind":
		return m.kind
	case "word":
		return m.word
	case "initials":
		initials := ""
		for word := range strings.SplitSeq(m.kind, "-") {
			initials += word[:1]
		}
		return initials
	case "now":
		return m.Now.UTC().Format(time.RFC3339)
	case "epoch":
		return fmt.Sprint(m.Now.Unix())
	case "version":
		if m.Again {
			return fmt.Sprint(m.Serial)
		}
		return "1"
	case "empty":
		return ""
	}
	return "{" + field + "}"
}

func (m *maker) characters(set string, n int) string {
	var from string
	switch set {
	case "hex":
		from = digits + "abcdef"
	case "digits":
		from = digits
	case "upper":
		from = capital + digits
	default:
		from = lower + digits
	}
	text := make([]byte, n)
	for i := range text {
		text[i] = from[m.random.IntN(len(from))]
	}
	if n == 17 && set == "hex" {
		text[0] = '0' // as in every long EC2 id
	}
	return string(text)
}
