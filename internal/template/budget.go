package template

import (
	"sync/atomic"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

const (
	// maxBytes limits the sum of all the values that a template gives, and those that functions make on the way.
	maxBytes = 64 << 20
	// nodeBytes is what a node counts for beside its text. The largest file that can be read just fits.
	nodeBytes = 48
)

// budget counts what has been made of one template. It is safe for concurrent use.
type budget struct {
	spent atomic.Int64
	// refusal is set when the limit is first passed, and stays.
	refusal atomic.Pointer[diag.Finding]
}

// spend counts some bytes, and reports whether the total is within the limit.
func (b *budget) spend(bytes int, at diag.Range) bool {
	if b.spent.Add(int64(bytes)) > maxBytes && !b.exceeded() {
		refusal := diag.Errorf(at, "the template is over the limit of 64 MiB, with its functions worked out").
			WithHint("look for a function that repeats a large value, or split the template")
		b.refusal.CompareAndSwap(nil, &refusal)
	}
	return !b.exceeded()
}

func (b *budget) exceeded() bool { return b.refusal.Load() != nil }

func (b *budget) findings() diag.List {
	if !b.exceeded() {
		return nil
	}
	return diag.List{*b.refusal.Load()}
}

// account is one resource's part of a budget, or that of the outputs.
type account struct {
	*budget
	held atomic.Int64
}

func newAccount() *account { return &account{budget: &budget{}} }

func (b *Bound) openAccounts() {
	b.outputsAccount = newAccount()
	b.accounts = map[string]*account{}
	for _, r := range b.Resources {
		b.accounts[r.Name] = &account{budget: b.outputsAccount.budget}
	}
}

func (a *account) spend(bytes int, at diag.Range) bool {
	a.held.Add(int64(bytes))
	return a.budget.spend(bytes, at)
}

// release gives back what was spent, so that a resource counts once however often it is worked out.
func (a *account) release() { a.spent.Add(-a.held.Swap(0)) }

// ownBytes is what a node counts for, without the nodes that it holds.
func ownBytes(n *document.Node) int {
	bytes := nodeBytes + len(scalarText(n))
	for _, f := range n.Fields {
		bytes += len(f.Key)
	}
	return bytes
}

func totalBytes(n *document.Node) int {
	bytes := 0
	n.Walk(func(_ document.Path, part *document.Node) bool {
		bytes += ownBytes(part)
		return true
	})
	return bytes
}
