package invent

import (
	"cmp"
	"fmt"
	"slices"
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

// applies reports whether the resource has each property that a format asks for with {Name?}.
func (b *builder) applies(format string) bool {
	for part := range strings.SplitSeq(format, "{") {
		name, _, isCondition := strings.Cut(part, "?}")
		if value := b.doc.Get(name); isCondition && (value == nil || value.Scalar() == "false") {
			return false
		}
	}
	return true
}

func (b *builder) applicable(formats []string) []string {
	return slices.DeleteFunc(formats, func(format string) bool { return !b.applies(format) })
}

func (b *builder) field(field, name string) string {
	if strings.HasSuffix(field, "?") {
		return ""
	}
	if property, fallback, ok := strings.Cut(field, "="); ok && !strings.Contains(property, ":") {
		return cmp.Or(b.readableText(property), fallback)
	}
	if unicode.IsUpper(rune(field[0])) {
		b.property(field)
		return cmp.Or(b.readableText(field), b.randomText("lower", 12))
	}
	if function, argument, ok := strings.Cut(field, ":"); ok {
		return b.call(function, argument, name)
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
	case "item":
		return strconv.Itoa(b.item + 1)
	case "zone":
		return b.Region + string(lower[b.zoneIndex()])
	case "zoneid":
		return fmt.Sprintf("%s-az%d", shortRegion(b.Region), b.zoneIndex()+1)
	}
	return b.constantField(field)
}

// call gives the fields that take an argument.
func (b *builder) call(function, argument, name string) string {
	switch function {
	case "name":
		return NameInARN(b.field(argument, name))
	case "dashed":
		return strings.ReplaceAll(b.field(argument, name), ".", "-")
	case "count":
		return strconv.Itoa(len(b.doc.Get(argument).Elements()))
	case "revision":
		return b.revision(NameInARN(b.field(argument, name)))
	}
	n, _ := strconv.Atoi(argument)
	return b.randomText(function, n)
}

func (b *builder) revision(family string) string {
	if b.own["revision"] == "" && b.NextRevision != nil {
		b.own["revision"] = fmt.Sprint(b.NextRevision(b.typ.Name + "/" + family))
	}
	return cmp.Or(b.own["revision"], b.constantField("version"))
}

// zoneIndex counts from 0. It is the zone that was given, by name or by id, or else one for each list item.
func (b *builder) zoneIndex() int {
	if name := b.readableText("AvailabilityZone"); name != "" {
		return max(0, strings.IndexByte(lower, name[len(name)-1]))
	}
	if id := b.readableText("AvailabilityZoneId"); id != "" {
		return max(0, strings.IndexByte(digits, id[len(id)-1])-1)
	}
	return b.item % len(lower)
}

// shortRegion gives apse2 for ap-southeast-2.
func shortRegion(region string) string {
	return strings.NewReplacer(
		"north", "n", "south", "s", "east", "e", "west", "w", "central", "c", "gov", "g", "-", "",
	).Replace(region)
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
		if revision := b.own["revision"]; revision != "" {
			return revision
		}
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
