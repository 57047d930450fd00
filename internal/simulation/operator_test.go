package simulation

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"ccctl/internal/simulation/model"
)

const manyAtOnce = 10

// allowingAll is an apply or a delete -f that nothing befalls.
func allowingAll() command {
	flags := model.Flags{AllowDelete: true, AllowReplace: true, AllowDataLoss: true, Adopt: map[string]string{}}
	return command{Flags: flags, concurrency: manyAtOnce}
}

// adoptRenamed gives the --adopt for each resource that the user has renamed and means to keep.
func (w *world) adoptRenamed(c *command) {
	truth := w.truth()
	for _, r := range w.author.Template.Resources {
		old := truth.Record[r.WasNamed]
		unclaimed := w.author.Template.Named(r.WasNamed) == nil && truth.Record[r.Name] == nil
		unclaimed = unclaimed && !slices.Contains(c.Forget, r.WasNamed)
		if old != nil && unclaimed && old.Type == r.Kind.Type && old.Pending == nil && truth.Exists(r.WasNamed) {
			c.Adopt[r.Name] = old.Identifier
		}
	}
}

// remedy is what a user does about a message that is right to stop a run. It may add to the next command.
// It is false if the message is untrue.
type remedy struct {
	message *regexp.Regexp
	apply   func(w *world, next *command, parts []string) bool
}

var remedies = []remedy{
	{
		regexp.MustCompile(`(?s)(\S+): \S+ \S+ may be [a-z, ]*someone else's.*? --forget ([\w.]+)`),
		(*world).decideOnLeftover,
	},
	{regexp.MustCompile(`cannot tell whether an earlier run created (\S+):`), (*world).lookForCreated},
	{regexp.MustCompile(`(\S+): \S+ \S+ already exists, and is not in the record`), (*world).chooseOtherName},
	{regexp.MustCompile(`(\S+) cannot be replaced: .*(?:already exists|has the same name)`), (*world).chooseOtherName},
	{regexp.MustCompile(`error: (\S+): .*(?:AlreadyExists|already exists)`), (*world).chooseOtherName},
	{regexp.MustCompile(`(\S+) cannot be replaced: .* is part of`), (*world).letOldOneGo},
	{regexp.MustCompile(`(\S+) cannot be deleted and made again`), (*world).giveUpName},
	{regexp.MustCompile(`error: (\S+): .*cannot be assumed`), (*world).waitForRole},
	{regexp.MustCompile(`(\S+) and (\S+) are the same resource`), (*world).tellApart},
	{regexp.MustCompile(`(\S+) was applied with DeletionPolicy: Retain`), (*world).confirmDelete},
	{regexp.MustCompile(`(\S+) cannot be deleted: \S+ stays, and still refers to it`), (*world).keepHeld},
	{regexp.MustCompile(`error: (\S+): .*\[sandbox: held by (\S+) (\S+)\]`), (*world).freeHeld},
	{regexp.MustCompile(`cannot be read yet|may have been deleted since`), (*world).waitAWhile},
	{regexp.MustCompile(`error: \S+: create .*the handler could not use`), (*world).waitAWhile}, // an earlier run's
	{regexp.MustCompile(`an earlier run created it with another`), (*world).waitAWhile},
}

// follow does what the messages of a run that failed call for, and reports whether any did.
func (w *world) follow(failed *process, next *command) (followed bool) {
	for _, r := range remedies {
		for _, parts := range r.message.FindAllStringSubmatch(failed.said.String(), -1) {
			w.logf("the user acts on %.80q", parts[0])
			followed = r.apply(w, next, parts) || followed
		}
	}
	return followed
}

// settle runs a command that nothing befalls until it succeeds. Each failure must be one that has a remedy.
func (w *world) settle(next command) {
	const mostRuns = 12
	w.service.pass(5 * time.Minute)
	teardown := next.Teardown
	for range mostRuns {
		if w.violation != nil {
			return
		}
		if !teardown {
			w.adoptRenamed(&next)
		}
		p := w.run(next)
		if p.succeeded() {
			return
		}
		if p.run.Approved != nil {
			next = allowingAll()
			next.Teardown = teardown
		}
		if !w.follow(p, &next) {
			w.judged("a run with no faults", errors.New("it failed, and the user has done nothing wrong"))
		}
	}
	w.judged("runs with no faults", errors.New("none succeeds"))
}

func (w *world) waitAWhile(*command, []string) bool {
	w.service.pass(5 * time.Minute)
	return true
}

func (w *world) decideOnLeftover(next *command, parts []string) bool {
	name, entry, truth := parts[1], parts[2], w.truth()
	r := w.author.Template.Named(name)
	leftover := truth.KeyOf(entry)
	switch {
	case r == nil || next.Teardown:
		next.forget(entry)
	case truth.Account.Label(leftover) == "" || r.Kind.Type != leftover.Type:
		next.forget(entry)
		w.author.GiveNewName(r)
	case w.random.IntN(2) == 0:
		next.Adopt[name] = ""
	default:
		next.Replace = append(next.Replace, name)
	}
	return true
}

func (c *command) forget(name string) {
	if !slices.Contains(c.Forget, name) {
		c.Forget = append(c.Forget, name)
	}
}

func (w *world) lookForCreated(next *command, parts []string) bool {
	name, truth := parts[1], w.truth()
	if truth.Exists(name) && truth.Account.Label(truth.KeyOf(name)) != "" {
		next.Adopt[name] = truth.KeyOf(name).Identifier
	} else {
		next.forget(name)
	}
	return true
}

func (w *world) chooseOtherName(_ *command, parts []string) bool {
	r := w.author.Template.Named(parts[1])
	return r != nil && w.author.GiveNewName(r)
}

// tellApart answers a name that one resource wants, and another has kept although its line was deleted.
func (w *world) tellApart(_ *command, parts []string) bool {
	for _, name := range parts[1:] {
		r := w.author.Template.Named(name)
		if p, _ := r.Kind.NameProperty(); r.Values[p.Name] != "" {
			return w.author.GiveNewName(r)
		}
	}
	return false
}

func (w *world) confirmDelete(_ *command, parts []string) bool {
	w.author.Template.Named(parts[1]).DeletionPolicy = model.Delete
	return true
}

func (w *world) letOldOneGo(_ *command, parts []string) bool {
	w.author.Template.Named(parts[1]).UpdateReplacePolicy = model.Delete
	return true
}

var deposedName = regexp.MustCompile(`\.old\d*$`)

func (w *world) keepHeld(next *command, parts []string) bool {
	name, truth := parts[1], w.truth()
	if truth.Record[name] != nil {
		next.forget(name)
		return len(truth.Account.Holders(truth.KeyOf(name))) > 0
	}
	r := w.author.Template.Named(deposedName.ReplaceAllString(name, ""))
	r.UpdateReplacePolicy = model.Retain
	return true
}

// freeHeld answers a delete that the service refused. That is ccctl's fault, unless the holder
// has left the deployment, or the resource had to go first to free its name.
func (w *world) freeHeld(next *command, parts []string) bool {
	holder := model.Key{Type: heldType(parts[2]), Identifier: parts[3]}
	switch {
	case w.service.account()[holder] == nil: // it has just been deleted for another message
		return true
	case w.judge.IsReleased(holder):
		w.deleteOutside(holder)
		return true
	}
	return !next.Teardown && w.giveUpName(next, parts)
}

// giveUpName renames the resource of the template that wants the name in AWS of a recorded one.
func (w *world) giveUpName(_ *command, parts []string) bool {
	truth := w.truth()
	for _, entry := range []string{parts[1], parts[1] + ".old"} {
		held := truth.KeyOf(entry)
		for _, r := range w.author.Template.Resources {
			if r.WantsNameOf(held, truth.Account) {
				return w.author.GiveNewName(r)
			}
		}
	}
	return false
}

// waitForRole answers a role that is not usable yet. ccctl waits by itself only for one that the same run has written.
func (w *world) waitForRole(next *command, parts []string) bool {
	role := w.author.Template.Named(parts[1]).Values["Role"]
	return slices.Contains(strings.Fields(w.processes[0].actions()), role+":none") && w.waitAWhile(next, parts)
}
