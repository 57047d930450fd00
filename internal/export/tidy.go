package export

import (
	"cmp"
	"slices"
	"strings"

	"ccctl/internal/arn"
	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
	"ccctl/internal/stack"
)

// newItem cuts a read down to what a person would write, and a create would take.
func newItem(r Resource, opts Options) *item {
	writable := plan.Export(r.Type, r.Read)
	it := &item{Resource: r, properties: writable.Properties.Clone(), writeOnly: writable.WriteOnly}
	tidier{r.Type, quirks.All().For(r.Type.Name)}.tidy(it.properties, nil, r.Type.Root())
	it.removeRedundant()
	// Leaving a value out of a list's item can make it another item.
	for _, change := range it.changes() {
		if whole := writable.Properties.Get(change.Path[0]); whole != nil {
			it.properties.Set(change.Path[0], whole.Clone())
		}
	}
	it.removeCredentials(opts)
	it.quoteFunctions()
	it.conform()
	it.sortProperties()
	return it
}

// changes is what diff would show.
func (it *item) changes() []plan.Change {
	in := plan.Input{Type: it.Type, Identifier: it.Identifier, Live: it.Read, Desired: it.properties}
	in.Shared = plan.SharedLists{}
	for _, shared := range quirks.SharedListsOf(it.Type.Name) {
		in.Shared[shared.List] = nil
	}
	return plan.Compute(in).Changes
}

// tidier removes defaults and empty values.
type tidier struct {
	t      *schema.Type
	quirks quirks.Entries
}

// tidy changes n, which has that shape and stands at p, in place. Free-form JSON and maps are the user's own.
func (td tidier) tidy(n *document.Node, p document.Path, shape *schema.Shape) {
	if shape == nil || len(p) > 0 && td.t.IsTags(p) {
		return
	}
	for _, item := range n.Items {
		td.tidy(item, p.Key("*"), shape.Item())
	}
	isChoice := len(p) > 0 && (len(n.Fields) == 1 || len(td.quirks.At(p).Of(quirks.Alternatives)) > 0)
	n.Fields = slices.DeleteFunc(n.Fields, func(f document.Field) bool {
		member, at := shape.Declared(f.Key), p.Key(f.Key)
		wasEmpty := isEmpty(f.Value)
		td.tidy(f.Value, at, shape.Member(f.Key))
		switch {
		case member == nil || shape.Requires(f.Key):
			return false
		case !isEmpty(f.Value):
			return td.t.IsDefault(at, f.Value)
		case f.Value.Is(document.Object) && !member.IsMap():
			// An empty object can say something by being there, as WAF's Block does.
			isMarker := member.Closed && len(member.Names()) == 0
			isChosen := isChoice && wasEmpty
			return !isMarker && !isChosen
		case f.Value.Is(document.String):
			return !td.emptyTextCounts(f.Key)
		}
		return true
	})
}

func (td tidier) emptyTextCounts(member string) bool {
	return td.quirks.Words(quirks.Verbatim).Match(member) && !td.quirks.Words(quirks.Droppable).Match(member)
}

func isEmpty(n *document.Node) bool { return n.Scalar() == "" && len(n.Items)+len(n.Fields) == 0 }

func (it *item) removeRedundant() {
	for _, redundant := range rules().Redundant.of(it.Type) {
		it.properties.Walk(func(p document.Path, n *document.Node) bool {
			if redundant.isAt(p) && redundant.holdsFor(n) {
				for member := range strings.FieldsSeq(redundant.Drop) {
					n.Delete(member)
				}
			}
			return redundant.At != ""
		})
	}
}

// removeCredentials keeps out of the template the secrets that some reads return, and the masks that others do.
func (it *item) removeCredentials(opts Options) {
	names := quirks.Credentials(it.Type.Name)
	it.properties.Walk(func(p document.Path, n *document.Node) bool {
		n.Fields = slices.DeleteFunc(n.Fields, func(f document.Field) bool {
			text := f.Value.Scalar()
			named := f.Value.Is(document.String) && text != "" && names.Match(f.Key)
			isChoice := named && len(it.Type.Root().At(p.Key(f.Key)).Enum()) > 0
			secret := stack.IsHidden(f.Value) || named && !isChoice && !arn.Is(text) && !opts.KeepCredentials
			if secret {
				it.credentials = append(it.credentials, slices.Clone(p).Key(f.Key))
			}
			return secret
		})
		return true
	})
}

// quoteFunctions writes as JSON text a document that holds functions of its own, which the template would work out.
func (it *item) quoteFunctions() {
	it.properties.Walk(func(p document.Path, n *document.Node) bool {
		if len(n.Fields) == 0 || !it.Type.Root().At(p).Wants("string") {
			return true
		}
		holdsFunction := false
		n.Walk(func(_ document.Path, inner *document.Node) bool {
			_, _, isFunction := inner.Function()
			holdsFunction = holdsFunction || isFunction
			return true
		})
		if holdsFunction {
			*n = *document.NewString(n.JSON())
		}
		return false
	})
}

// sortProperties puts the name first and the tags last. Reads give neither properties nor tags in one order.
func (it *item) sortProperties() {
	rank := func(f document.Field) int {
		switch {
		case quirks.IsOwnName(it.Type, f.Key):
			return 0
		case it.Type.IsTags(document.Path{f.Key}):
			return 2
		}
		return 1
	}
	slices.SortFunc(it.properties.Fields, func(a, b document.Field) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Key, b.Key))
	})
	for _, f := range it.properties.Fields {
		if !it.Type.IsTags(document.Path{f.Key}) {
			continue
		}
		byKey := func(a, b document.Field) int { return cmp.Compare(a.Key, b.Key) }
		slices.SortFunc(f.Value.Fields, byKey)
		for _, tag := range f.Value.Items {
			slices.SortFunc(tag.Fields, byKey)
		}
		slices.SortFunc(f.Value.Items, func(a, b *document.Node) int { return cmp.Compare(a.JSON(), b.JSON()) })
	}
}
