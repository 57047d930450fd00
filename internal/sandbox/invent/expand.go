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
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// expand fills in a format of formats.txt for the property called name.
func (b *builder) expand(format, name string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(format, "{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		var field string
		field, format, _ = strings.Cut(rest, "}")
		out.WriteString(b.field(field, name))
	}
}

func (b *builder) field(field, name string) string {
	if property, fallback, ok := strings.Cut(field, "="); ok {
		return cmp.Or(b.readableText(property), fallback)
	}
	if unicode.IsUpper(rune(field[0])) {
		b.property(field)
		return cmp.Or(b.readableText(field), b.randomText("lower", 12))
	}
	if set, count, ok := strings.Cut(field, ":"); ok {
		n, _ := strconv.Atoi(count)
		return b.randomText(set, n)
	}
	switch field {
	case "id", "name", "arn":
		return b.ownValue(field)
	case "key":
		return b.key()
	case "noun":
		noun, _ := splitLast(kebab(name))
		return cmp.Or(noun, b.kind)
	case "uuid":
		return b.expand("{hex:8}-{hex:4}-4{hex:3}-a{hex:3}-{hex:12}", name)
	case "octet":
		return strconv.Itoa(1 + b.random.IntN(254))
	}
	return b.constantField(field)
}

// constantField gives the fields that are the same throughout a resource.
func (b *builder) constantField(field string) string {
	switch field {
	case "partition":
		return b.Partition
	case "region":
		return b.Region
	case "account":
		return b.Account
	case "service":
		return b.service
	case "kind":
		return b.kind
	case "word":
		return b.word
	case "initials":
		initials := ""
		for word := range strings.SplitSeq(b.kind, "-") {
			initials += word[:1]
		}
		return initials
	case "now":
		return b.Now.UTC().Format(time.RFC3339)
	case "epoch":
		return fmt.Sprint(b.Now.Unix())
	case "version":
		if b.Retry {
			return fmt.Sprint(b.Serial)
		}
		return "1"
	case "empty":
		return ""
	}
	return "{" + field + "}"
}

func (b *builder) randomText(set string, n int) string {
	var from string
	switch set {
	case "hex":
		from = digits + "abcdef"
	case "digits":
		from = digits
	case "upper":
		from = upper + digits
	default:
		from = lower + digits
	}
	text := make([]byte, n)
	for i := range text {
		text[i] = from[b.random.IntN(len(from))]
	}
	if n == 17 && set == "hex" {
		text[0] = '0' // as in every long EC2 id
	}
	return string(text)
}
