package batch

import (
	"errors"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/event"
	"ccctl/internal/fail"
)

// failures reports the errors of a batch, each cause and each hint once. One missing permission fails every item alike.
type failures struct {
	events event.Sink
	hints  map[string]bool
	causes []*cause
	byText map[string]*cause
}

// cause is a failure that has been reported, with the items that met it afterwards.
type cause struct {
	first   string
	repeats []string
}

func newFailures(events event.Sink) *failures {
	return &failures{events: events, hints: map[string]bool{}, byText: map[string]*cause{}}
}

func (f *failures) add(item Item) {
	if item.Err == nil || isShared(item.Err) {
		return
	}
	if text := causeOf(item.Err); text != "" {
		if known := f.byText[text]; known != nil {
			known.repeats = append(known.repeats, item.Name)
			return
		}
		f.byText[text] = &cause{first: item.Name}
		f.causes = append(f.causes, f.byText[text])
	}
	hint := fail.HintOf(item.Err)
	if hint != "" && f.hints[hint] {
		f.events.Fail(&fail.Error{Kind: fail.KindOf(item.Err), Message: item.Err.Error()})
		return
	}
	f.hints[hint] = true
	f.events.Fail(item.Err)
}

// causeOf is the service's words for a failure. It is "" if the error says more that
// the user needs: what was left behind, or the token of a write that may yet succeed.
func causeOf(err error) string {
	service, ok := errors.AsType[*cloud.Error](err)
	if !ok || service.Code == "" || service.ClientToken != "" || service.Leftover != cloud.NothingLeft {
		return ""
	}
	if r := service.Request; r != nil && (!r.Status.Final() || len(r.Hooks) > 0) {
		return ""
	}
	return service.Code + ": " + service.Message + "\n" + service.Hint
}

// sumUp names the items whose error was not shown.
func (f *failures) sumUp() {
	for _, c := range f.causes {
		if len(c.repeats) > 0 {
			f.events.Fail(fail.Errorf(fail.Failed, "%s failed as %s did", strings.Join(c.repeats, ", "), c.first))
		}
	}
}
