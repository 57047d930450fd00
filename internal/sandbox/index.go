package sandbox

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"ccctl/internal/document"
)

// The index finds the resources that mention a text. A region gets it when a fault first asks, and from then on
// every write keeps it up, in whichever process. It only suggests: the caller checks what it finds.
const (
	mentionsTable = "mentions" // term, type and identifier, a line each -> "1"
	indexedKey    = "indexed"  // in countersTable, once mentionsTable is filled
)

// terms lists what a text may name: itself, and its parts if it is JSON, a joined list or a rule such as ALARM(a).
func terms(text string) []string {
	all := []string{text}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(`"(),`, r) }) {
		if part != text {
			all = append(all, strings.TrimSpace(part))
		}
	}
	return slices.DeleteFunc(all, func(term string) bool { return !isValidIdentifier(term) })
}

// termsIn yields each term of each string in a value, with the string's path. The path is reused.
func termsIn(value *document.Node) iter.Seq2[document.Path, string] {
	return func(yield func(document.Path, string) bool) {
		more := value != nil
		if !more {
			return
		}
		value.Walk(func(p document.Path, n *document.Node) bool {
			if n.Is(document.String) {
				for _, term := range terms(n.Text) {
					more = more && yield(p, term)
				}
			}
			return more
		})
	}
}

func termSet(value *document.Node) map[string]bool {
	set := map[string]bool{}
	for _, term := range termsIn(value) {
		set[term] = true
	}
	return set
}

func mentionKey(term, typeName, id string) string { return term + "\n" + typeName + "\n" + id }

func (st *state) isIndexed() bool { return st.tx.Get(countersTable, indexedKey) != nil }

// reindex is called before a resource is stored, or deleted, in which case next is nil.
func (st *state) reindex(typeName, id string, next *storedResource) {
	if !st.isIndexed() {
		return
	}
	before, after := termSet(st.resource(typeName, id).properties()), termSet(next.properties())
	for term := range before {
		if !after[term] {
			st.tx.Delete(mentionsTable, mentionKey(term, typeName, id))
		}
	}
	for term := range after {
		if !before[term] {
			st.tx.Put(mentionsTable, mentionKey(term, typeName, id), []byte("1"))
		}
	}
}

func (st *state) buildIndex() {
	keys := map[string]bool{}
	for _, table := range st.tx.Tables() {
		typeName, holdsResources := strings.CutPrefix(table, resourcesPrefix)
		if !holdsResources {
			continue
		}
		st.eachResource(typeName, "", func(id string, r *storedResource) bool {
			for _, term := range termsIn(r.Properties) {
				keys[mentionKey(term, typeName, id)] = true
			}
			return true
		})
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) { // a B-tree fills fastest in order
		st.tx.Put(mentionsTable, key, []byte("1"))
	}
	st.increment(indexedKey)
}

const anyType = ""

// mentioning yields the resources of a type, or of anyType, that have the term in a value. The loop must not write.
func (st *state) mentioning(term, typeName string) iter.Seq[Resource] {
	prefix := term + "\n"
	if typeName != anyType {
		prefix += typeName + "\n"
	}
	return func(yield func(Resource) bool) {
		if !st.isIndexed() {
			st.buildIndex()
		}
		st.tx.Scan(mentionsTable, prefix, func(key string, _ []byte) bool {
			if !strings.HasPrefix(key, prefix) {
				return false
			}
			foundType, id, _ := strings.Cut(key[len(term)+1:], "\n")
			r := st.resource(foundType, id)
			return r == nil || yield(Resource{foundType, id, r.Properties})
		})
	}
}
