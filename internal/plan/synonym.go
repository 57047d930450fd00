package plan

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// withLiveNames gives an object whose members have the names that live has for them.
func (p *property) withLiveNames(n, live *document.Node) *document.Node {
	renamed := n
	for i, f := range n.Members() {
		name := p.otherNameFor(f.Key)
		if name == "" || live.Get(f.Key) != nil || live.Get(name) == nil || n.Get(name) != nil {
			continue
		}
		if renamed == n {
			renamed = withoutChildren(n)
			renamed.Fields = slices.Clone(n.Fields)
		}
		renamed.Fields[i].Key = name
	}
	return renamed
}

// otherNameFor gives a member's synonym, or for a free key the declared name that differs only in case. Else it is "".
func (p *property) otherNameFor(key string) string {
	for _, e := range p.quirks.Of(quirks.Synonyms) {
		if pair := e.Words(); slices.Contains(pair, key) {
			return pair[1-slices.Index(pair, key)]
		}
	}
	if !p.member(key).freeKey {
		return ""
	}
	for _, name := range p.shape.Names() {
		if strings.EqualFold(name, key) {
			return name
		}
	}
	return ""
}
