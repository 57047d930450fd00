package plan

import (
	"slices"
	"strconv"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// ParsePatch reads a JSON Patch that a user wrote, and types its values by the schema.
func ParsePatch(t *schema.Type, doc *document.Node) ([]Operation, diag.List) {
	if len(doc.Elements()) == 0 {
		return nil, diag.List{diag.Errorf(doc.At, "a patch must be a list of one or more operations; an empty one would never finish").
			WithHint(`write [{"op": "add", "path": "/Name", "value": ...}], or give properties with -f`)}
	}
	var ops []Operation
	var problems diag.List
	for _, item := range doc.Items {
		op, found := parseOperation(t, item)
		ops, problems = append(ops, op), append(problems, found...)
	}
	return ops, problems
}

func parseOperation(t *schema.Type, n *document.Node) (Operation, diag.List) {
	op := Operation{Op: n.Get("op").Scalar(), Path: n.Get("path").Scalar()}
	path, err := document.ParsePointer(op.Path)
	if err != nil || t.WriteOnly.Overlaps(path) {
		n.Get("value").Hide()
	}
	needs := []string{"path"}
	switch op.Op {
	case "add", "replace", "test":
		needs = append(needs, "value")
	case "move", "copy":
		op.From, needs = n.Get("from").Scalar(), append(needs, "from")
	case "remove":
	default:
		return op, diag.List{diag.Errorf(n.At, `"op" must be add, remove, replace, move, copy or test`)}
	}
	for _, name := range needs {
		member := n.Get(name)
		if member == nil {
			return op, diag.List{diag.Errorf(n.At, "the %s operation needs %q", op.Op, name)}
		}
		if p, err := document.ParsePointer(member.Scalar()); name != "value" && (err != nil || len(p) == 0) {
			return op, diag.List{diag.Errorf(member.At, "%q must be a JSON pointer to a property, such as /Tags/0/Value", name)}
		}
	}
	var problems diag.List
	if slices.Contains(needs, "value") {
		place := slices.Clone(path)
		if last := len(place) - 1; place[last] == "-" {
			place[last] = "0"
		}
		op.Value, problems = t.Root().At(place).Conform(n.Get("value"), place)
	}
	return op, problems
}

// Raw plans a user's own patch over in.Live, to be sent as it is. It also
// returns the patched state, or nil if the patch does not fit this read.
func Raw(in Input, ops []Operation) (*Plan, *document.Node) {
	w := newWalker(in, newModel(in.Type))
	p, state := w.out, in.Live
	p.Patch = slices.Clone(ops)
	for _, op := range ops {
		next, fits := applyOperation(state, op)
		if state != nil && !fits {
			p.warn("the operation %s %s does not fit the resource as it was just read, so the service may refuse it", op.Op, op.Path)
		}
		w.rawChanges(op, state)
		state = next
	}
	if p.decide(in.Type); p.Action == ActionReplace {
		p.Patch = []Operation{}
	} else if state != nil {
		w.model.eachLacking(state, w.unsupplied)
	}
	return p.sealed(in), state
}

func applyOperation(state *document.Node, op Operation) (*document.Node, bool) {
	patch, err := jsonpatch.DecodePatch([]byte(patchText([]Operation{op})))
	if state == nil || err != nil {
		return nil, false
	}
	text, err := patch.ApplyWithOptions([]byte(state.JSON()), &jsonpatch.ApplyOptions{})
	if err != nil {
		return nil, false
	}
	next, err := document.ParseJSON(string(text))
	return next, err == nil
}

// rawChanges records what one operation does to a state.
func (w *walker) rawChanges(op Operation, state *document.Node) {
	path, _ := document.ParsePointer(op.Path)
	from, _ := document.ParsePointer(op.From)
	before, after := state.Find(path), op.Value
	switch op.Op {
	case "test":
		return
	case "move":
		w.rawChanges(Operation{Op: "remove", Path: op.From}, state)
		after = state.Find(from)
	case "copy":
		after = state.Find(from)
	}
	if op.Op != "remove" && op.Op != "replace" && state.Find(path[:len(path)-1]).Is(document.List) {
		before = nil // it inserts
	}
	at := w.cursorAt(path, state)
	switch {
	case at.readOnly:
		w.out.refuse("%s is read-only, so it cannot be updated", at.label())
	case at.writeOnly && op.Op != "add":
		w.out.refuse("%s is write-only, so the service takes only the add operation for it", at.label())
	case before == nil || !document.Equal(before, after):
		w.change(at, before, after, "")
	}
}

func (w *walker) cursorAt(path document.Path, state *document.Node) *cursor {
	at := &cursor{site: w.model.root}
	for depth, step := range path {
		index, err := strconv.Atoi(step)
		if step == "-" {
			index, err = len(state.Find(path[:depth]).Elements()), nil
		}
		if err == nil && at.shape.Wants("array") {
			at = at.itemAt(index, index, "", nil)
		} else {
			at = at.member(step, nil, nil)
		}
	}
	return at
}
