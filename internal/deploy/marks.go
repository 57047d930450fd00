package deploy

import (
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/lastapplied"
	"ccctl/internal/quirks"
	"ccctl/internal/secret"
)

// markLive marks the secrets in the last read.
func (r *instance) markLive() {
	if r.Live == nil {
		return
	}
	sent := []*document.Node{r.desired.Properties, lastapplied.Unmask(r.Entry.Sent.Properties), r.earlierSecrets()}
	if r.Entry.Pending != nil {
		sent = append(sent, lastapplied.Unmask(r.Entry.Pending.Sent.Properties))
	}
	sent = append(sent, r.secretsOfOtherFiles()...)
	r.Live = secret.MarkLive(r.schema, r.Live, sent, r.d.secrets())
	r.d.events(event.Secrets(r.Live.Secrets()))
}

// earlierSecrets is the recorded read with an unknown secret where one was seen, or nil if none was. AWS may
// hold a secret whose text is no longer known: it was rotated, or the file has stopped mentioning it.
func (r *instance) earlierSecrets() *document.Node {
	if !hasMask(r.Entry.Read) {
		return nil
	}
	read := lastapplied.Unmask(r.Entry.Read)
	credentials := quirks.Credentials(r.schema.Name)
	read.Walk(func(p document.Path, n *document.Node) bool {
		if len(p) > 0 && credentials.Match(p[len(p)-1]) { // masked for its name alone
			n.Mark = document.Public
		}
		return true
	})
	return read
}

// keepMasks gives an adopted resource the read of an entry that had it before, if that knows of a secret.
func (r *instance) keepMasks() {
	for _, name := range r.d.record.NamesOf(r.schema.Name, r.Identifier) {
		if read := r.d.record.Entry(name).Read; hasMask(read) {
			r.Entry.Read = read
			r.markLive()
		}
	}
}

func hasMask(recorded *document.Node) bool {
	found := false
	recorded.Walk(func(_ document.Path, n *document.Node) bool {
		found = found || n.Scalar() == diag.Mask
		return !found
	})
	return found
}
