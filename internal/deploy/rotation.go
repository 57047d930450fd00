package deploy

import (
	"slices"
	"strconv"

	"ccctl/internal/document"
	"ccctl/internal/record"
	"ccctl/internal/stack"
	"ccctl/internal/template"
)

// As in CloudFormation, a secret that was rotated is no difference by itself. It is
// sent when the resource is updated for another reason, and never forces a replacement.

// rotated lists the properties whose secure references are as they were sent, and have another value now.
func (r *instance) rotated() []template.SecretUse {
	if !r.exists() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.desired.Secrets), func(use template.SecretUse) bool {
		sent, recorded := r.Entry.Secrets[use.Path.Pointer()]
		return !recorded || sent.Version == use.Version || sent.Reference != r.referenceHash(use)
	})
}

// comparedAt is the secret's own place, or the write-only value around it, which is only ever compared whole.
func (r *instance) comparedAt(use template.SecretUse) document.Path {
	for i := 1; i < len(use.Path); i++ {
		if r.schema.WriteOnly.Covers(use.Path[:i]) {
			return use.Path[:i]
		}
	}
	return use.Path
}

// referenceHash changes with any edit to the value in which the secret is compared, and not with a rotation.
func (r *instance) referenceHash(use template.SecretUse) string {
	return r.d.record.Hash(r.desired.Unresolved().Find(r.comparedAt(use)).Canonical())
}

// referenceEdited reports whether the file now names another secret at p than the one that was sent.
func (r *instance) referenceEdited(p document.Path) bool {
	var sent []string
	for _, secret := range r.Entry.Secrets {
		sent = append(sent, secret.Reference)
	}
	return slices.ContainsFunc(r.desired.Secrets, func(use template.SecretUse) bool {
		_, hadSecret := r.Entry.Secrets[use.Path.Pointer()]
		return hadSecret && upToIndex(use.Path).Overlaps(p) && !slices.Contains(sent, r.referenceHash(use))
	})
}

// holdsBack reports whether the plan leaves a rotated secret as it is.
func (r *instance) holdsBack(use template.SecretUse) bool {
	return !r.sendsRotated || r.schema.CreateOnly.Covers(use.Path)
}

func (r *instance) heldBack() []template.SecretUse {
	return slices.DeleteFunc(r.rotated(), func(use template.SecretUse) bool { return !r.holdsBack(use) })
}

func (r *instance) heldBackSelectors() []document.Selector {
	var selectors []document.Selector
	for _, use := range r.heldBack() {
		if r.schema.Holds != nil { // its secrets are the parameters of its stack
			return []document.Selector{{{Name: stack.Parameters}}}
		}
		selectors = append(selectors, selectorOf(r.desired.Properties, r.comparedAt(use)))
	}
	return selectors
}

// copyHeldBack makes what a stack holds agree with what is wanted, wherever a secret is held back.
func (r *instance) copyHeldBack(desired, live *document.Node) {
	for _, use := range r.heldBack() {
		wanted, found := desired.Find(use.Path), live.Find(use.Path)
		if wanted != nil && found != nil {
			*found = *wanted
		}
	}
}

// selectorOf names each list item on the way by one of its values where it can, as a read may have another order.
func selectorOf(properties *document.Node, path document.Path) document.Selector {
	var selector document.Selector
	for i, name := range path {
		step := document.Step{Name: name}
		if list := properties.Find(path[:i]); list.Is(document.List) {
			index, _ := strconv.Atoi(name)
			step = stepTo(list, index)
		}
		selector = append(selector, step)
	}
	return selector
}

func stepTo(list *document.Node, index int) document.Step {
	item := list.Items[index]
	for _, f := range item.Members() {
		shared := slices.ContainsFunc(list.Items, func(other *document.Node) bool {
			return other != item && other.Get(f.Key).Scalar() == f.Value.Text
		})
		if f.Value.IsScalar() && !f.Value.IsSensitive() && !shared {
			return document.Step{Name: f.Key, Match: true, Value: f.Value.Text}
		}
	}
	return document.Step{Name: strconv.Itoa(index)}
}

func (r *draft) noteRotated() {
	for _, use := range r.rotated() {
		subject := "the secret in " + use.Path.String() + " has a new version"
		if use.Version == "" {
			subject = "the secret in " + use.Path.String() + " may get a new version"
		}
		switch {
		case !r.holdsBack(use):
			r.note(subject + ", which this update sends")
		case !r.schema.CreateOnly.Covers(use.Path):
			r.note(subject + "; the next update sends it, or --resend does now")
		}
	}
}

// rememberOutside notes in an entry which values from outside its resource now has.
func (r *instance) rememberOutside(entry *record.Entry, wrote writeResult) {
	entry.Outside = r.outsideValues()
	if wrote == written || entry.NoEcho == nil { // which spares a slow hash
		entry.NoEcho = r.noEchoHashes()
	}
	entry.Secrets = nil
	held := r.heldBack()
	for _, use := range r.desired.Secrets {
		pointer := use.Path.Pointer()
		sent := r.Entry.Secrets[pointer]
		isHeld := slices.ContainsFunc(held, func(other template.SecretUse) bool {
			return slices.Equal(other.Path, use.Path)
		})
		unchanged := wrote == nothingWritten && sent.Version == use.Version // which spares a slow hash
		if !isHeld && !unchanged {
			sent = record.SentSecret{Reference: r.referenceHash(use), Version: use.Version}
		}
		if entry.Secrets == nil {
			entry.Secrets = map[string]record.SentSecret{}
		}
		entry.Secrets[pointer] = sent
	}
}

// writeResult says whether a resource came to its desired state by a write.
type writeResult int

const (
	nothingWritten writeResult = iota
	written
)
