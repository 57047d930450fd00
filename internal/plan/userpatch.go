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
		const message = "a patch must be a list of one or more operations; an empty one would never finish"
		const hint = `write [{"op": "add", "path": "/Name", "value": ...}], or give properties with -f`
		return nil, diag.List{diag.Errorf(doc.At, message).WithHint(hint)}
	}
	var ops []Operation
	var problems diag.List
	for _, item := range doc.Items {
		op, found := parseOperation(t, item)
		ops = append(ops, op)
		problems = append(problems, found...)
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
		op.From = n.Get("from").Scalar()
		needs = append(needs, "from")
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
			const message = "%q must be a JSON pointer to a property, such as /Tags/0/Value"
			return op, diag.List{diag.Errorf(member.At, message, name)}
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

// FromPatch plans a user's own patch over in.Live, to be sent as it is. It also
// returns the patched state, or nil if the patch does not fit this read.
func FromPatch(in Input, ops []Operation) (*Plan, *document.Node) {
	pl := newPlanner(in, rootOf(in.Type))
	p := pl.out
	p.Patch = slices.Clone(ops)
	state := in.Live
	for _, op := range ops {
		next := applyOperation(state, op)
		if state != nil && next == nil {
			p.warn("the operation " + op.Op + " " + op.Path +
				" does not fit the resource as it was just read, so the service may refuse it")
		}
		pl.recordOperation(op, state)
		state = next
	}
	p.chooseAction(in.Type)
	if p.Action == ActionReplace {
		p.Patch = []Operation{}
	} else if state != nil {
		pl.root.eachMissingWriteOnly(state, pl.reportMissingWriteOnly)
	}
	return p.finalize(in), state
}

// applyOperation gives the state after an operation, or nil if it does not fit.
func applyOperation(state *document.Node, op Operation) *document.Node {
	patch, err := jsonpatch.DecodePatch([]byte(patchText([]Operation{op})))
	if state == nil || err != nil {
		return nil
	}
	text, err := patch.ApplyWithOptions([]byte(state.JSON()), &jsonpatch.ApplyOptions{})
	if err != nil {
		return nil
	}
	next, err := document.ParseJSON(string(text))
	if err != nil {
		return nil
	}
	// The library works on text, which has no marks, and may move any value anywhere.
	sensitive := slices.Concat(state.SensitiveTexts(), op.Value.SensitiveTexts())
	for _, n := range scalars(next) {
		if slices.Contains(sensitive, n.Text) {
			n.MarkSensitive()
		}
	}
	return next
}

// recordOperation records what one operation does to a state.
func (pl *planner) recordOperation(op Operation, state *document.Node) {
	path, _ := document.ParsePointer(op.Path)
	from, _ := document.ParsePointer(op.From)
	before, after := state.Find(path), op.Value
	switch op.Op {
	case "test":
		return
	case "move":
		pl.recordOperation(Operation{Op: "remove", Path: op.From}, state)
		after = state.Find(from)
	case "copy":
		after = state.Find(from)
	}
	inserts := op.Op != "remove" && op.Op != "replace" && state.Find(path[:len(path)-1]).Is(document.List)
	if inserts {
		before = nil
	}
	at := pl.root.cursorAt(path, state)
	switch {
	case at.readOnly:
		pl.out.refuse(at.label() + " is read-only, so it cannot be updated")
	case at.writeOnly && op.Op != "add":
		pl.out.refuse(at.label() + " is write-only, so the service takes only the add operation for it")
	case before == nil || !document.Equal(before, after):
		pl.recordChange(at, before, after, "")
	}
}

// cursorAt follows the path of an operation down from the root.
func (p *property) cursorAt(path document.Path, state *document.Node) *cursor {
	at := &cursor{property: p}
	for depth, step := range path {
		index, err := strconv.Atoi(step)
		if step == "-" {
			index = len(state.Find(path[:depth]).Elements())
		}
		if (err == nil || step == "-") && at.shape.Wants("array") {
			at = at.atIndex(index)
		} else {
			at = at.atMember(step, nil, nil)
		}
	}
	return at
}
