package template

import (
	"encoding/base64"
	"math/big"
	"net/netip"
	"strconv"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// concat joins scalars into one text.
func (e *evaluator) concat(parts []*document.Node, separator string, at diag.Range) *document.Node {
	if anyUnknown(parts...) {
		n := inheritSensitive(e.unknownOfKind(document.String), parts...)
		if e.noteDynamic(parts...) {
			n.MarkSensitive()
		}
		return n
	}
	texts := make([]string, len(parts))
	size := 0
	for i, part := range parts {
		texts[i] = scalarText(part)
		size += len(texts[i]) + len(separator)
	}
	if size > 4*document.MaxRequest {
		return e.errorf(at, "the text is over the service's limit of 262,144 characters a request")
	}
	return inheritSensitive(document.NewString(strings.Join(texts, separator)), parts...)
}

func (e *evaluator) sub(arg *document.Node) *document.Node {
	format := arg
	variables := map[string]*document.Node{}
	if len(arg.Elements()) == 2 && arg.Items[1].Is(document.Object) && !arg.Items[1].Short {
		format = arg.Items[0]
		for _, f := range arg.Items[1].Fields {
			variables[f.Key] = e.scalar(f.Value, "the variable "+f.Key)
		}
	} else if len(arg.Elements()) == 1 {
		format = arg.Items[0]
	}
	format = e.computed(format)
	if !format.IsScalar() {
		if e.transformed || format.Is(document.Unknown) {
			return unknown(arg.At)
		}
		return e.errorf(arg.At, "Fn::Sub takes text, or a list of 2: [text, variables]")
	}
	parts := []*document.Node{}
	if checked := e.value(format); checked.Is(document.Unknown) {
		parts = append(parts, checked)
	}
	for rest := scalarText(format); rest != ""; {
		text, after, found := strings.Cut(rest, "${")
		parts = append(parts, document.NewString(text))
		name, tail, closed := strings.Cut(after, "}")
		switch {
		case !found:
			rest = ""
		case strings.HasPrefix(after, "!"):
			parts = append(parts, document.NewString("${"))
			rest = after[1:]
		case !closed:
			return e.report(diag.Errorf(format.At, "Fn::Sub has a ${ with no } after it").
				WithHint("write ${! for a plain ${"))
		default:
			parts = append(parts, e.variable(strings.TrimSpace(name), variables, format.At))
			rest = tail
		}
	}
	return e.concat(parts, "", arg.At)
}

// variable works out one ${name} of Fn::Sub.
func (e *evaluator) variable(name string, variables map[string]*document.Node, at diag.Range) *document.Node {
	if n := variables[name]; n != nil {
		return n
	}
	if e.account.exceeded() {
		return unknown(at)
	}
	before := len(e.problems)
	var n *document.Node
	if resource, attribute, dotted := strings.Cut(name, "."); dotted {
		n = e.getAtt(resource, attribute, at)
	} else {
		n = e.ref(name, at)
	}
	if n == nil { // AWS::NoValue
		return document.NewString("")
	}
	if !e.account.spend(totalBytes(n), at) {
		return unknown(at)
	}
	if len(e.problems) > before && e.problems[before].Hint == "" {
		e.problems[before].Hint = "write ${!" + name + "} to keep it as text"
	}
	return e.asScalar(n, at, "${"+name+"}")
}

func (e *evaluator) join(arg *document.Node) *document.Node {
	args, ok := e.arguments(arg, "Fn::Join", "separator", "list")
	if !ok {
		return unknown(arg.At)
	}
	separator := e.scalar(args[0], "the separator of Fn::Join")
	list := e.list(args[1], "the second argument of Fn::Join")
	if separator.Is(document.Unknown) || list.Is(document.Unknown) {
		return inheritSensitive(e.unknownOfKind(document.String), separator, list)
	}
	parts := make([]*document.Node, len(list.Items))
	for i, item := range list.Items {
		parts[i] = e.asScalar(item, item.At, "an item of Fn::Join")
	}
	return inheritSensitive(e.concat(parts, scalarText(separator), arg.At), separator)
}

func (e *evaluator) split(arg *document.Node) *document.Node {
	args, ok := e.arguments(arg, "Fn::Split", "separator", "text")
	if !ok {
		return unknown(arg.At)
	}
	separator := e.scalar(args[0], "the separator of Fn::Split")
	text := e.scalar(args[1], "the text of Fn::Split")
	switch {
	case anyUnknown(separator, text):
		return inheritSensitive(e.unknownOfKind(document.List), separator, text)
	case scalarText(separator) == "":
		return e.errorf(args[0].At, "the separator of Fn::Split is empty")
	}
	if !e.account.spend(nodeBytes*strings.Count(scalarText(text), scalarText(separator)), arg.At) {
		return unknown(arg.At)
	}
	list := document.NewList()
	for part := range strings.SplitSeq(scalarText(text), scalarText(separator)) {
		list.Items = append(list.Items, document.NewString(part))
	}
	return inheritSensitive(list, separator, text)
}

// integer works out an argument that must be a whole number within bounds.
func (e *evaluator) integer(arg *document.Node, what string, least, most int) (int, bool) {
	n := e.scalar(arg, what)
	if n.Is(document.Unknown) {
		return 0, false
	}
	i, err := strconv.Atoi(n.Text)
	if err != nil || i < least || i > most {
		e.errorf(arg.At, "%s is %s, and must be a whole number from %d to %d", what, displayText(n), least, most)
		return 0, false
	}
	return i, true
}

func (e *evaluator) selectItem(arg *document.Node) *document.Node {
	args, ok := e.arguments(arg, "Fn::Select", "index", "list")
	if !ok {
		return unknown(arg.At)
	}
	list := e.list(args[1], "the second argument of Fn::Select")
	last := len(list.Items) - 1
	if list.Is(document.Unknown) {
		last = document.MaxNodes
	} else if last < 0 {
		return e.errorf(args[1].At, "the list of Fn::Select is empty")
	}
	i, ok := e.integer(args[0], "the index of Fn::Select", 0, last)
	if !ok || list.Is(document.Unknown) {
		return inheritSensitive(unknown(arg.At), list)
	}
	return list.Items[i]
}

func (e *evaluator) base64(arg *document.Node) *document.Node {
	n := e.concat([]*document.Node{e.scalar(arg, "the argument of Fn::Base64")}, "", arg.At)
	n.At = arg.At
	use := e.resolveDynamic(n) // which could not be found once it is encoded
	if !n.Is(document.Unknown) {
		n = inheritSensitive(document.NewString(base64.StdEncoding.EncodeToString([]byte(n.Text))), n)
	}
	if use.Text != "" {
		e.encodedSecrets[n] = use
	}
	return n
}

func (e *evaluator) cidr(arg *document.Node) *document.Node {
	args, ok := e.arguments(arg, "Fn::Cidr", "address block", "count", "host bits")
	if !ok {
		return unknown(arg.At)
	}
	text := e.scalar(args[0], "the block of Fn::Cidr")
	count, countKnown := e.integer(args[1], "the count of Fn::Cidr", 1, 256)
	bits, bitsKnown := e.integer(args[2], "the number of host bits of Fn::Cidr", 0, 128)
	if text.Is(document.Unknown) || !countKnown || !bitsKnown {
		return inheritSensitive(e.unknownOfKind(document.List), text)
	}
	block, err := netip.ParsePrefix(text.Text)
	if err != nil {
		return e.errorf(args[0].At, "%q is not an address block such as 10.0.0.0/16", displayText(text))
	}
	length := block.Addr().BitLen() - bits
	subnetBits := length - block.Bits()
	if subnetBits < 0 || count > 1<<min(subnetBits, 8) { // count is at most 256
		return e.errorf(arg.At, "%s has no room for %d blocks of %d host bits", displayText(text), count, bits)
	}
	first := block.Masked().Addr().AsSlice()
	list := document.NewList()
	for i := range count {
		offset := new(big.Int).Lsh(big.NewInt(int64(i)), uint(bits))
		start := offset.Add(offset, new(big.Int).SetBytes(first))
		address, _ := netip.AddrFromSlice(start.FillBytes(make([]byte, len(first))))
		list.Items = append(list.Items, document.NewString(netip.PrefixFrom(address, length).String()))
	}
	return inheritSensitive(list, text)
}
