package invent

import (
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"ccctl/internal/javaregex"
	"ccctl/internal/schema"
)

// limits holds a schema's constraints on a string.
type limits struct {
	pattern              string
	minLength, maxLength int
}

func limitsOf(s *schema.Shape) limits {
	return limits{
		pattern:   keyword(s, "pattern").Scalar(),
		minLength: int(min(numberKeyword(s, "minLength", 0), maxStringLength)),
		maxLength: int(max(0, min(numberKeyword(s, "maxLength", maxStringLength), maxStringLength))),
	}
}

func (l limits) allows(text string) bool {
	if length := utf8.RuneCountInString(text); length < l.minLength || length > l.maxLength {
		return false
	}
	if l.pattern == "" {
		return true
	}
	found, err := javaregex.Find(l.pattern, text)
	return found || err != nil
}

// fit changes text as little as it can until the limits allow it. If it finds
// no way, as for a pattern that nothing matches, it returns text as it was.
func (b *builder) fit(text string, l limits) string {
	const tries = 8
	wanted := []rune(text)
	for try := range tries {
		made := wanted
		if l.pattern != "" {
			made = b.nearestMatch(wanted, l.pattern)
		}
		if made == nil {
			break
		}
		if l.allows(string(made)) {
			return string(made)
		}
		switch {
		case len(made) < l.minLength:
			wanted = append(made, []rune(b.randomText("hex", l.minLength-len(made)))...)
		case len(made) > l.maxLength: // the end is the part that makes it unique
			wanted = made[len(made)-l.maxLength:]
		default: // lookaround refused it, so start from something plainer
			wanted = []rune("a" + b.randomText("lower", max(l.minLength, 4+2*try)))
		}
	}
	return text
}

// programs maps a pattern to its compiled outline, which is nil if it has none.
var programs sync.Map

func programOf(pattern string) *syntax.Prog {
	known, ok := programs.Load(pattern)
	if !ok {
		var program *syntax.Prog
		if outline, err := javaregex.Outline(pattern); err == nil {
			program, _ = syntax.Compile(outline.Simplify()) // it never fails
		}
		known, _ = programs.LoadOrStore(pattern, program)
	}
	return known.(*syntax.Prog)
}

// The cost of each edit. Adding a character that the pattern spells out is cheap,
// and replacing is cheaper than dropping, so that a random part stays long.
const (
	literalCost = 1
	recaseCost  = 1
	replaceCost = 2
	gapCost     = 3
	arnCost     = 60 // on top, for changing what makes an ARN an ARN
)

// arnLayout locates an ARN's separators, which edits should leave alone so that each field is fitted by itself.
type arnLayout struct {
	text            []rune
	partition, head int // the lengths of "arn:aws:" and of all up to the resource; 0 if it is no ARN
}

func layoutOf(text []rune) arnLayout {
	l := arnLayout{text: text}
	if fields := strings.SplitAfterN(string(text), ":", 6); len(fields) == 6 && fields[0] == "arn:" {
		l.partition = len(fields[0] + fields[1])
		l.head = len(text) - utf8.RuneCountInString(fields[5])
	}
	return l
}

// penalty is the added cost of an edit at index at, which uses a character of the text, writes one of inst's, or both.
func (l arnLayout) penalty(at int, uses, writes bool, inst *syntax.Inst) int {
	usesColon := uses && l.text[at] == ':'
	writesColon := writes && inst.Op == syntax.InstRune1 && inst.Rune[0] == ':'
	switch {
	case at < l.partition, at < l.head && (usesColon || writesColon):
		return arnCost
	case l.head > 0 && uses && l.text[at] == '/':
		return arnCost / 3
	}
	return 0
}

// edit is an edge of the search graph. A state is pc*width + index: an instruction and a place in the wanted text.
type edit struct {
	state, from int
	emit        rune // 0 for nothing, and anyRune for any that the instruction at from takes
}

const anyRune = -1

// nearestMatch finds the text that matches the whole pattern with the cheapest
// edits to wanted, as a shortest path through the pattern's automaton. It is
// nil if there is none.
func (b *builder) nearestMatch(wanted []rune, pattern string) []rune {
	program := programOf(pattern)
	if program == nil {
		return nil
	}
	width := len(wanted) + 1
	arn := layoutOf(wanted)
	reached := map[int]edit{}
	byCost := [][]edit{{{state: program.Start * width, from: -1}}}
	for cost := 0; cost < len(byCost); cost++ {
		for i := 0; i < len(byCost[cost]); i++ {
			e := byCost[cost][i]
			if _, seen := reached[e.state]; seen {
				continue
			}
			reached[e.state] = e
			inst := &program.Inst[e.state/width]
			at := e.state % width
			if inst.Op == syntax.InstMatch && at == len(wanted) {
				return b.backtrack(program, reached, e, width)
			}
			eachEdit(inst, e.state/width, wanted[at:], func(pc, used, extra int, emit rune) {
				if extra > 0 {
					extra += arn.penalty(at, used > 0, emit != 0, inst)
				}
				for len(byCost) <= cost+extra {
					byCost = append(byCost, nil)
				}
				byCost[cost+extra] = append(byCost[cost+extra], edit{pc*width + at + used, e.state, emit})
			})
		}
	}
	return nil
}

// eachEdit visits each edit from an instruction: where it leads, how much of rest it uses, its cost and its output.
func eachEdit(inst *syntax.Inst, pc int, rest []rune, visit func(pc, used, cost int, emit rune)) {
	next := int(inst.Out)
	if len(rest) > 0 {
		visit(pc, 1, gapCost, 0)
	}
	switch inst.Op {
	case syntax.InstMatch, syntax.InstFail:
	case syntax.InstAlt, syntax.InstAltMatch:
		visit(next, 0, 0, 0)
		visit(int(inst.Arg), 0, 0, 0)
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		visit(next, 0, 0, 0)
	default:
		if alphabet(inst) == "" {
			return
		}
		if inst.Op == syntax.InstRune1 {
			visit(next, 0, literalCost, anyRune)
		} else {
			visit(next, 0, gapCost, anyRune)
		}
		switch {
		case len(rest) == 0:
		case inst.MatchRune(rest[0]):
			visit(next, 1, 0, rest[0])
		case inst.MatchRune(unicode.SimpleFold(rest[0])):
			visit(next, 1, recaseCost, unicode.SimpleFold(rest[0]))
		default:
			visit(next, 1, replaceCost, anyRune)
		}
	}
}

// alphabet returns the plainest set of characters of which an instruction matches at least one, or "".
func alphabet(inst *syntax.Inst) string {
	for _, set := range [...]string{lower + digits, upper, "-_./:", "!\"#$%&'()*+,;<=>?@[\\]^`{}~ |"} {
		if strings.ContainsFunc(set, inst.MatchRune) {
			return set
		}
	}
	return ""
}

// backtrack follows the edits back from last, and returns the text that they write.
func (b *builder) backtrack(program *syntax.Prog, reached map[int]edit, last edit, width int) []rune {
	text := []rune{}
	for e := last; e.from >= 0; e = reached[e.from] {
		if e.emit == anyRune {
			inst := &program.Inst[e.from/width]
			taken := slices.DeleteFunc([]rune(alphabet(inst)), func(r rune) bool { return !inst.MatchRune(r) })
			e.emit = taken[b.random.IntN(len(taken))]
		}
		if e.emit != 0 {
			text = append(text, e.emit)
		}
	}
	slices.Reverse(text)
	return text
}
