package sandbox

import (
	"errors"
	"maps"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// update reads the resource afresh, removes its read-only values, applies the
// patch and validates the whole result.
func (s *Server) update(w *submission) error {
	t := w.typ
	ops, err := parsePatch(w.call.PatchDocument)
	if err != nil {
		return err
	}
	if len(ops) == 0 { // AWS accepts it and never runs it
		w.Status = pending
		return nil
	}
	if err := t.checkTargets(ops); err != nil {
		return err
	}
	read, siblings := s.readProperties(w.st, w.call, t, Resource{t.Name, w.Identifier, w.current.Properties})
	before := read.Clone()
	t.dropReadOnly(before)
	after, err := applyPatch(before, ops)
	if err != nil {
		return err
	}
	if err := t.checkImmutable(before, after); err != nil {
		return err
	}
	if err := t.checkModel(after); err != nil {
		return err
	}
	t.dropReadOnly(after)
	shown := after.Clone()
	t.hideWriteOnly(shown)
	w.model = shown.JSON()
	if t.systemTags(before) != t.systemTags(after) {
		w.fail("InvalidRequest", systemTagMessage)
		return nil
	}
	t.restoreReadOnly(after, read)
	w.separateSiblings(after, siblings)
	t.generator.FillNested(after, w.st.generatorOptions())
	w.Effect = true
	w.Result = t.toStore(w.Identifier, after, w.current)
	if parents := maps.Clone(w.current.Parents); parents != nil {
		maps.Copy(parents, w.Result.Parents)
		w.Result.Parents = parents
	}
	return nil
}

// restoreReadOnly puts back what a patch cannot take away: the identifier, and the
// read-only values whose parents are still there.
func (t *resourceType) restoreReadOnly(after, read *document.Node) {
	for _, p := range slices.Concat(t.Identifier, t.ReadOnly.In(read)) {
		value := read.Find(p)
		if value != nil && after.Find(p) == nil && after.Find(p[:len(p)-1]) != nil {
			after.SetAt(p, value)
		}
	}
}

// patchOp is one operation of a patch.
type patchOp struct {
	op         string
	path, from document.Path
	value      *document.Node
	patch      jsonpatch.Patch // this operation alone, for the library to apply
}

func parsePatch(text string) ([]patchOp, error) {
	doc, err := document.ParseJSON(text)
	if err != nil || !doc.Is(document.List) {
		return nil, invalid("Invalid patch update: the PatchDocument is not a JSON array of operations")
	}
	ops := make([]patchOp, len(doc.Items))
	for i, item := range doc.Items {
		s := &ops[i]
		var pathErr, fromErr error
		s.op = item.Get("op").Scalar()
		s.value = item.Get("value")
		s.path, pathErr = document.ParsePointer(item.Get("path").Scalar())
		s.from, fromErr = document.ParsePointer(item.Get("from").Scalar())
		s.patch, err = jsonpatch.DecodePatch([]byte(document.NewList(item).JSON()))
		lacksValue := s.op == "test" && s.value == nil
		if errors.Join(pathErr, fromErr, err) != nil || lacksValue {
			return nil, invalid("Invalid patch update: operation %d is not a valid RFC 6902 operation", i)
		}
	}
	return ops, nil
}

// checkTargets refuses operations on or under the paths that the schema protects.
func (t *resourceType) checkTargets(ops []patchOp) error {
	touched := func(set schema.PathSet, allowed string) []document.Path {
		return slices.DeleteFunc(slices.Clone(set), func(protected document.Path) bool {
			one := schema.PathSet{protected}
			return !slices.ContainsFunc(ops, func(s patchOp) bool {
				movesOut := s.op == "move" && one.Covers(s.from)
				return s.op != "test" && s.op != allowed && (one.Covers(s.path) || movesOut)
			})
		})
	}
	if paths := touched(t.ReadOnly, ""); len(paths) > 0 {
		return invalid("Invalid patch update: readOnlyProperties %s cannot be updated",
			pointerList("/properties", paths))
	}
	if paths := touched(t.CreateOnly, ""); len(paths) > 0 {
		return notUpdatable(paths)
	}
	if paths := touched(t.WriteOnly, "add"); len(paths) > 0 {
		return invalid("Invalid patch update: writeOnlyProperties %s can only be updated using 'add' operation",
			pointerList("", paths))
	}
	return nil
}

// checkImmutable finds create-only values that were changed through a parent, and a changed identifier.
func (t *resourceType) checkImmutable(before, after *document.Node) error {
	values := func(doc *document.Node, p document.Path) (all []string) {
		for _, at := range (schema.PathSet{p}).In(doc) {
			all = append(all, doc.Find(at).Canonical())
		}
		slices.Sort(all)
		return all
	}
	var changed []document.Path
	for _, p := range t.CreateOnly {
		if !slices.Equal(values(before, p), values(after, p)) {
			changed = append(changed, p)
		}
	}
	for _, p := range t.Identifier {
		old, current := before.Find(p), after.Find(p)
		if old != nil && current != nil && !document.Equal(old, current) && !t.CreateOnly.Covers(p) {
			changed = append(changed, p)
		}
	}
	if len(changed) > 0 {
		return notUpdatable(changed)
	}
	return nil
}

func notUpdatable(paths []document.Path) error {
	return exception("NotUpdatableException",
		"Invalid patch update: createOnlyProperties %s cannot be updated", pointerList("/properties", paths))
}

func applyPatch(before *document.Node, ops []patchOp) (*document.Node, error) {
	text := []byte(before.JSON())
	for _, s := range ops {
		var err error
		text, err = s.apply(text)
		if err != nil {
			return nil, err
		}
		if len(text) > maxBody { // each copy can double the document
			return nil, invalid("Invalid patch update: the patched model is too large")
		}
	}
	after, err := document.ParseJSON(string(text))
	if err != nil || !after.Is(document.Object) {
		return nil, invalid("Invalid patch update: the patched model is not a JSON object")
	}
	return after, nil
}

func (s patchOp) apply(text []byte) (patched []byte, err error) {
	if s.op == "test" { // the library tells 1 from 1.0, and takes an absent value for null
		if doc, _ := document.ParseJSON(string(text)); !document.Equal(doc.Find(s.path), s.value) {
			return nil, invalid("[TEST Operation] value mismatch")
		}
		return text, nil
	}
	defer func() {
		if recover() != nil || err != nil { // the library can panic on a null
			err = invalid("[%s Operation] noSuchPath in source, path provided : /%s",
				strings.ToUpper(s.op), s.path.Pointer())
		}
	}()
	// The options' zero values refuse negative indexes and leave <, > and & alone.
	return s.patch.ApplyWithOptions(text, &jsonpatch.ApplyOptions{})
}
