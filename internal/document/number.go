package document

import (
	"math/big"
	"strconv"
	"strings"
)

// MaxDigits bounds a number written out in full. It is past what any service
// stores, and keeps exact arithmetic on 1e9999999 from exhausting memory.
const MaxDigits = 400

// decimal is sign * digits * 10^exponent, with no zero at either end of digits.
type decimal struct {
	sign     string
	digits   string
	exponent int
}

// parseDecimal reads [-+]digits[.digits][e[-+]digits], where either side of the point may be empty.
func parseDecimal(text string) (d decimal, ok bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		d.sign = strings.TrimPrefix(text[:1], "+")
		text = text[1:]
	}
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		power := text[i+1:]
		unsigned := strings.TrimLeft(power, "+-")
		if unsigned == "" || len(power)-len(unsigned) > 1 || !allDigits(unsigned) {
			return d, false
		}
		e, _ := strconv.ParseInt(power, 10, 30) // saturates, which is still out of range
		d.exponent = int(e)
		text = text[:i]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if len(whole)+len(fraction) == 0 || !allDigits(whole) || !allDigits(fraction) {
		return d, false
	}
	digits := strings.TrimLeft(whole+fraction, "0")
	d.digits = strings.TrimRight(digits, "0")
	d.exponent += len(digits) - len(d.digits) - len(fraction)
	return d, true
}

func allDigits(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return true
}

func (d decimal) inRange() bool {
	return len(d.digits)+max(d.exponent, -d.exponent) <= MaxDigits
}

func (d decimal) String() string {
	point := len(d.digits) + d.exponent
	switch {
	case d.digits == "":
		return "0"
	case !d.inRange():
		return d.sign + d.digits + "e" + strconv.Itoa(d.exponent)
	case d.exponent >= 0:
		return d.sign + d.digits + strings.Repeat("0", d.exponent)
	case point > 0:
		return d.sign + d.digits[:point] + "." + d.digits[point:]
	}
	return d.sign + "0." + strings.Repeat("0", -point) + d.digits
}

// CanonicalNumber gives a number's one plain spelling: 7.0 and 0.7e1 are both 7.
// Text that is not a number comes back unchanged.
func CanonicalNumber(text string) string {
	if d, ok := parseDecimal(text); ok {
		return d.String()
	}
	return text
}

// NumberInRange reports whether text is a number of at most MaxDigits digits.
// Check it before handing a number to anything that does exact arithmetic.
func NumberInRange(text string) bool {
	if len(text) > 2*MaxDigits {
		return false
	}
	d, ok := parseDecimal(text)
	return ok && d.inRange()
}

// IsInteger reports whether text is a number with no fraction, such as 7 or 7.0.
func IsInteger(text string) bool {
	d, ok := parseDecimal(text)
	return ok && (d.exponent >= 0 || d.digits == "")
}

// ParseNumber reads a number in any YAML 1.2 spelling and returns it as JSON,
// unchanged if it already was.
func ParseNumber(text string) (string, bool) {
	if len(text) > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'o') {
		if len(text) > MaxDigits || strings.Contains(text, "_") {
			return "", false
		}
		i, ok := new(big.Int).SetString(text, 0)
		return i.String(), ok
	}
	d, ok := parseDecimal(text)
	if !ok {
		return "", false
	}
	mantissa, _, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(text, "-")), "e")
	if mantissa[0] == '+' || mantissa[0] == '.' || strings.HasSuffix(mantissa, ".") || hasLeadingZero(text) {
		return d.String(), true
	}
	return text, true
}

func hasLeadingZero(text string) bool {
	text = strings.TrimLeft(text, "+-")
	return len(text) > 1 && text[0] == '0' && allDigits(text[1:2])
}

// Plain types unquoted text by YAML 1.2's core rules, except that digits with
// a leading zero, infinities and dates stay strings. Raw keeps the text, so
// that a schema can decide otherwise.
func Plain(text string) *Node {
	n := &Node{Kind: String, Text: text, Raw: text}
	switch text {
	case "":
		n.Kind = Null
		n.Blank = true
	case "null", "Null", "NULL", "~":
		n.Kind = Null
		n.Text = ""
	case "true", "True", "TRUE", "false", "False", "FALSE":
		n.Kind = Bool
		n.Text = strings.ToLower(text)
	default:
		if number, ok := ParseNumber(text); ok && !hasLeadingZero(text) {
			n.Kind = Number
			n.Text = number
		}
	}
	return n
}
