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

// limits are what a schema asks of a string.
type limits struct {
	pattern           string
	shortest, longest int
}

func limitsOf(s *schema.Shape) limits {
	return limits{
		pattern:  keyword(s, "pattern").Scalar(),
		shortest: int(min(bound(s, "minLength", 0), longestValue)),
		longest:  int(max(0, min(bound(s, "maxLength", longestValue), longestValue))),
	}
}

func (l limits) allow(text string) bool {
	if length := utf8.RuneCountInString(text); length < l.shortest || length > l.longest {
		return false
	}
	if l.pattern == "" {
		return true
	}
	found, err := javaregex.Find(l.pattern, text)
	return found || err != nil
}

// bend changes text as little as it can until the limits allow it. If it finds
// no way, as for a pattern that nothing matches, it returns text as it was.
func (m *maker) bend(text string, l limits) string {
	const tries = 8
	wanted := []rune(text)
	for try := range tries {
		made := wanted
		if l.pattern != "" {
			made = m.nearestMatch(wanted, l.pattern)
		}
		if made == nil {
			break
		}
		if l.allow(string(made)) {
			return string(made)
		}
		switch {
		case len(made) < l.shortest:
			wanted = append(made, []rune(m.characters("hex", l.shortest-len(made)))...)
		case len(made) > l.longest: // the end is the part that makes it unique
			wanted = made[len(made)-l.longest:]
		default: // lookaround refused it, so start from something plainer
			wanted = []rune("a" + m.characters("lower", max(l.shortest, 4+2*try)))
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
	frameCost   = 60 // on top, for changing what makes an ARN an ARN
)

// frame is the structure of an ARN, which edits should leave alone so that each field is bent by itself.
type frame struct {
	text            []rune
	partition, head int // the lengths of "arn:aws:" and of all up to the resource; 0 if it is no ARN
}

func frameOf(text []rune) frame {
	f := frame{text: text}
	if fields := strings.SplitAfterN(string(text), ":", 6); len(fields) == 6 && fields[0] == "arn:" {
		f.partition, f.head = len(fields[0]+fields[1]), len(text)-utf8.RuneCountInString(fields[5])
	}
	return f
}

// penalty is the added cost of an edit at a place, which uses a character of the text, writes one of inst's, or both.
func (f frame) penalty(at int, uses, writes bool, inst *syntax.Inst) int {
	switch {
	case at < f.partition, at < f.head && (uses && f.text[at] == ':' || writes && inst.Op == syntax.InstRune1 && inst.Rune[0] == ':'):
		return frameCost
	case f.head > 0 && uses && f.text[at] == '/':
		return frameCost / 3
	}
	return 0
}

// edit is a way to reach a state, which is an instruction and a place in the wanted text.
type edit struct {
	state, from int
	emit        rune // 0 for nothing, and anyRune for any that the instruction at from takes
}

const anyRune = -1

// nearestMatch finds the text that matches the whole pattern with the cheapest
// edits to wanted, as a shortest path through the pattern's automaton. It is
// nil if there is none.
func (m *maker) nearestMatch(wanted []rune, pattern string) []rune {
	program := programOf(pattern)
	if program == nil {
		return nil
	}
	width, arn := len(wanted)+1, frameOf(wanted)
	reached := map[int]edit{}
	byCost := [][]edit{{{state: program.Start * width, from: -1}}}
	for cost := 0; cost < len(byCost); cost++ {
		for i := 0; i < len(byCost[cost]); i++ {
			e := byCost[cost][i]
			if _, seen := reached[e.state]; seen {
				continue
			}
			reached[e.state] = e
			inst, at := &program.Inst[e.state/width], e.state%width
			if inst.Op == syntax.InstMatch && at == len(wanted) {
				return m.spell(program, reached, e, width)
			}
			moves(inst, e.state/width, wanted[at:], func(pc, used, extra int, emit rune) {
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

// moves offers each step from an instruction: where it leads, how much of rest it uses, its cost and what it writes.
func moves(inst *syntax.Inst, pc int, rest []rune, offer func(pc, used, cost int, emit rune)) {
	next := int(inst.Out)
	if len(rest) > 0 {
		offer(pc, 1, gapCost, 0)
	}
	switch inst.Op {
	case syntax.InstMatch, syntax.InstFail:
	case syntax.InstAlt, syntax.InstAltMatch:
		offer(next, 0, 0, 0)
		offer(int(inst.Arg), 0, 0, 0)
	case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
		offer(next, 0, 0, 0)
	default:
		if choices(inst) == "" {
			return
		}
		if inst.Op == syntax.InstRune1 {
			offer(next, 0, literalCost, anyRune)
		} else {
			offer(next, 0, gapCost, anyRune)
		}
		switch {
		case len(rest) == 0:
		case inst.MatchRune(rest[0]):
			offer(next, 1, 0, rest[0])
		case inst.MatchRune(unicode.SimpleFold(rest[0])):
			offer(next, 1, recaseCost, unicode.SimpleFold(rest[0]))
		default:
			offer(next, 1, replaceCost, anyRune)
		}
	}
}

// choices names the plainest set of characters in which an instruction takes one.
func choices(inst *syntax.Inst) string {
	for _, set := range [...]string{lower + digits, capital, "-_./:", "!\"#$%&'()*+,;<=>?@[\\]^`{}~ |"} {
		if strings.ContainsFunc(set, inst.MatchRune) {
			return set
		}
	}
	return ""
}

// spell writes out the edits that lead to last.
func (m *maker) spell(program *syntax.Prog, reached map[int]edit, last edit, width int) []rune {
	text := []rune{}
	for e := last; e.from >= 0; e = reached[e.from] {
		if e.emit == anyRune {
			inst := &program.Inst[e.from/width]
			taken := slices.DeleteFunc([]rune(choices(inst)), func(r rune) bool { return !inst.MatchRune(r) })
			e.emit = taken[m.random.IntN(len(taken))]
		}
		if e.emit != 0 {
			text = append(text, e.emit)
		}
	}
	slices.Reverse(text)
	return text
}
