package document

import (
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"ccctl/internal/diag"
)

// yamlReader converts the YAML library's nodes to this package's, and collects the problems in them.
type yamlReader struct {
	src      *diag.Source
	lineEnds []int32             // the offset in src.Text of the end of each line
	sizes    map[*yaml.Node]size // of anchored nodes that are complete
	restore  *strings.Replacer   // undoes the placeholders, if there are any
	problems diag.List
}

func parseYAML(src *diag.Source) ([]*Node, diag.List) {
	r := yamlReader{src: src, lineEnds: lineEnds(src.Text), sizes: map[*yaml.Node]size{}}
	// The library refuses this directive, and the typing is ours in any case.
	text := strings.ReplaceAll("\n"+src.Text, "\n%YAML 1.2\n", "\n%YAML 1.1\n")[1:]
	// It also ends a line at three characters that are text in YAML 1.2 and to
	// editors, so Unicode's noncharacters are placeholders for them while it reads.
	if strings.Contains(text, "\u0085") || strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029") {
		text = strings.NewReplacer("\u0085", "\ufdd0", "\u2028", "\ufdd1", "\u2029", "\ufdd2").Replace(text)
		r.restore = strings.NewReplacer("\ufdd0", "\u0085", "\ufdd1", "\u2028", "\ufdd2", "\u2029")
	}
	var input io.Reader = strings.NewReader(text)
	if needsHeapLimit(text) {
		heapLimitMu.Lock()
		defer heapLimitMu.Unlock()
		input = limitHeap(input)
	}
	decoder := yaml.NewDecoder(input)
	var docs []*Node
	var total size
	for {
		var doc yaml.Node
		err := decoder.Decode(&doc)
		switch {
		case errors.Is(err, io.EOF):
			return docs, r.problems
		case errors.Is(err, errParserHeap):
			return nil, diag.List{tooManyNodes(diag.Range{Source: src}).
				WithHint("split it; YAML that is all in brackets, or full of comments, reaches the limit sooner")}
		case err != nil:
			return nil, diag.List{r.syntaxError(err)}
		}
		for _, root := range doc.Content {
			problem := r.measure(root, 0, &total)
			if problem != nil {
				return nil, diag.List{*problem}
			}
			n := r.node(root)
			if !n.Blank {
				docs = append(docs, n)
			}
		}
		clear(r.sizes) // an anchor ends with its document
	}
}

// size is what a node grows to once its aliases are expanded.
type size struct{ nodes, bytes, depth int }

// measure adds a node to total and checks the limits, before anything is expanded.
func (r *yamlReader) measure(y *yaml.Node, depth int, total *size) *diag.Finding {
	if r.restore != nil {
		y.Value = r.restore.Replace(y.Value)
	}
	own := size{nodes: 1, bytes: len(y.Value)}
	if y.Kind == yaml.AliasNode {
		var known bool
		own, known = r.sizes[y.Alias]
		if !known {
			return new(diag.Errorf(r.at(y), "the alias *%s is inside its own anchor, which makes a cycle", y.Value))
		}
	} else if y.Kind != yaml.ScalarNode {
		if depth >= MaxDepth {
			return new(tooDeep(r.at(y)))
		}
		inner := size{}
		for i, child := range y.Content {
			problem := r.measure(child, depth+1, &inner)
			if problem != nil {
				return problem
			}
			if y.Kind == yaml.MappingNode && i%2 == 0 {
				inner.nodes-- // a key is no node, as in JSON
			}
		}
		own = size{nodes: inner.nodes + 1, bytes: inner.bytes, depth: inner.depth + 1}
	}
	if y.Anchor != "" {
		r.sizes[y] = own
	}
	total.nodes += own.nodes
	total.bytes += own.bytes
	total.depth = max(total.depth, own.depth)
	switch {
	case depth+own.depth > MaxDepth:
		return new(tooDeep(r.at(y)))
	case total.nodes > MaxNodes:
		return new(tooManyNodes(r.at(y)))
	case total.bytes > MaxFileSize:
		return new(diag.Errorf(r.at(y), "the file is over the limit of 16 MiB, with its aliases expanded"))
	}
	return nil
}

func (r *yamlReader) node(y *yaml.Node) *Node {
	var n *Node
	tag := ""
	if y.Style&yaml.TaggedStyle != 0 {
		tag = y.Tag
	}
	switch y.Kind {
	case yaml.AliasNode:
		return r.node(y.Alias)
	case yaml.MappingNode:
		n = r.mapping(y)
	case yaml.SequenceNode:
		n = &Node{Kind: List, Items: make([]*Node, len(y.Content))}
		for i, item := range y.Content {
			n.Items[i] = r.node(item)
		}
	default:
		n = r.scalar(y, tag)
	}
	n.At = r.at(y)
	if name, local := strings.CutPrefix(tag, "!"); local && name != "" && name[0] != '!' {
		if name != "Ref" && name != "Condition" {
			name = "Fn::" + name
		}
		return &Node{Kind: Object, Short: true, At: n.At, Fields: []Field{{Key: name, At: n.At, Value: n}}}
	}
	return n
}

func isPlain(y *yaml.Node) bool { return y.Style&^yaml.TaggedStyle == 0 }

func (r *yamlReader) scalar(y *yaml.Node, tag string) *Node {
	if isPlain(y) {
		r.checkPasted(y)
	}
	switch tag {
	case "!!int", "!!float", "!!bool", "!!null":
		return Plain(y.Value)
	case "":
		if isPlain(y) {
			return Plain(y.Value)
		}
	}
	return NewString(y.Value)
}

// checkPasted refuses what a word processor or a web page does to unquoted
// text, which YAML would otherwise take as part of the value.
func (r *yamlReader) checkPasted(y *yaml.Node) {
	first, size := utf8.DecodeRuneInString(y.Value)
	if first < utf8.RuneSelf || size == 0 {
		return
	}
	last, _ := utf8.DecodeLastRuneInString(y.Value)
	// A quotation that closes before the end, as in “Hello”, he said, is ordinary text.
	closesEarly := !strings.ContainsRune(curlyQuotes, last) && strings.ContainsAny(y.Value[size:], curlyQuotes)
	switch {
	case strings.ContainsRune(curlyQuotes, first) && !closesEarly:
		r.problems = append(r.problems, curlyQuote(r.at(y)))
	case unicode.IsSpace(first):
		r.problems = append(r.problems, oddSpace(r.at(y), first))
	}
}

func oddSpace(at diag.Range, space rune) diag.Finding {
	return diag.Errorf(at, "a non-breaking or wide space (%U) does not count as a space", space).
		WithHint("replace it with an ordinary space")
}

func (r *yamlReader) mapping(y *yaml.Node) *Node {
	n := &Node{Kind: Object, Fields: make([]Field, 0, len(y.Content)/2)}
	var index keyIndex
	var merged []*Node
	for i := 0; i+1 < len(y.Content) && len(r.problems) < diag.MaxFindings; i += 2 {
		key := y.Content[i]
		value := r.node(y.Content[i+1])
		at := r.at(key)
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		switch {
		case key.Kind != yaml.ScalarNode:
			r.problems = append(r.problems, diag.Errorf(at, "a key must be text, not a list or an object").
				WithHint("quote a value that starts with {{ or [, or fill in the placeholder"))
		case key.Value == "<<" && isPlain(key):
			merged = append(merged, r.mergeSources(value, at)...)
		default:
			if isPlain(key) {
				r.checkPasted(key)
			}
			if value.Blank {
				value.At = at
			}
			first := index.add(n, Field{Key: key.Value, At: at, Value: value})
			if first != nil {
				r.problems = append(r.problems, duplicateKey(key.Value, at, first.At))
			}
		}
	}
	// Keys written here win over merged ones, and earlier merges over later ones.
	for _, source := range merged {
		for _, f := range source.Fields {
			index.add(n, f)
		}
	}
	return n
}

func (r *yamlReader) mergeSources(value *Node, at diag.Range) []*Node {
	sources := []*Node{value}
	if value.Kind == List {
		sources = value.Items
	}
	for _, source := range sources {
		if source.Kind != Object || source.Short {
			problem := diag.Errorf(at, "<< merges an object or a list of objects, not a %s", source.Kind)
			r.problems = append(r.problems, problem)
			return nil
		}
	}
	return sources
}
