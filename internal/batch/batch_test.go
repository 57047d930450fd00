package batch

import (
	"errors"
	"slices"
	"testing"

	"ccctl/internal/cloud"
	"ccctl/internal/event"
	"ccctl/internal/fail"
)

func TestOrder(t *testing.T) {
	for name, c := range map[string]struct {
		order Order
		want  []int
	}{
		"by index":        {Order{}, []int{0, 1, 2, 3}},
		"after others":    {Order{After: [][]int{{2}, {0}, nil, nil}}, []int{2, 0, 1, 3}},
		"last":            {Order{After: [][]int{{1}, nil, nil, nil}, Last: []int{0, 1}}, []int{2, 3, 1, 0}},
		"all last":        {Order{Last: []int{0, 1, 2, 3}}, []int{0, 1, 2, 3}},
		"through a cycle": {Order{After: [][]int{{1}, {0}, {1}, nil}}, []int{3, 0, 1, 2}},
	} {
		var got []int
		err := Each(t.Context(), len(c.want), c.order, func(i int) error {
			got = append(got, i)
			return nil
		})
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: ran %v with the error %v, want %v", name, got, err, c.want)
		}
	}
}

func TestSummingUp(t *testing.T) {
	notFound, invalid := fail.Reported(fail.NotFound), fail.Reported(fail.Invalid)
	for name, c := range map[string]struct {
		dependent bool
		errs      []error
		want      fail.Kind
		started   string
	}{
		"all alike":                    {errs: []error{notFound, notFound}, want: fail.NotFound, started: "a, b"},
		"not found beside a success":   {errs: []error{notFound, nil}, want: fail.Failed, started: "a, b"},
		"a deployment keeps its kind":  {dependent: true, errs: []error{nil, notFound}, want: fail.NotFound, started: "a, b"},
		"a deployment stops":           {dependent: true, errs: []error{invalid, nil}, want: fail.Invalid, started: "a"},
		"invalid after a write":        {dependent: true, errs: []error{nil, invalid}, want: fail.Failed, started: "a, b"},
		"an error that all would meet": {errs: []error{&cloud.Error{Kind: fail.Denied, Code: cloud.CodeNoCredentials}, nil}, want: fail.Denied, started: "a"},
	} {
		b := &Batch{Dependent: c.dependent, Events: func(event.Event) {}}
		b.Add("a", "b")
		b.Run(t.Context(), func(i int) (cloud.Request, error) {
			if c.errs[i] != nil {
				return cloud.Request{}, c.errs[i]
			}
			return cloud.Request{RequestToken: "token"}, nil
		})
		if got := b.Finish(t.Context(), nil); got != c.want || b.Names(Started) != c.started {
			t.Errorf("%s: kind %d after starting %s, want %d after %s", name, got, b.Names(Started), c.want, c.started)
		}
	}
}

func TestACauseAndAHintAreGivenOnce(t *testing.T) {
	var reported []string
	b := &Batch{Events: func(e event.Event) {
		err := e.(event.Failure).Err
		reported = append(reported, err.Error()+"|"+fail.HintOf(err))
	}}
	denied := func(message string, left cloud.Leftover) error {
		return &cloud.Error{Kind: fail.Denied, Code: "AccessDenied", Message: message, Hint: "ask", Leftover: left}
	}
	errs := []error{
		denied("no", cloud.NothingLeft), denied("no", cloud.NothingLeft), denied("other", cloud.NothingLeft),
		denied("no", cloud.Left), denied("no", cloud.NothingLeft),
	}
	b.Add("a", "b", "c", "d", "e")
	b.Run(t.Context(), func(i int) (cloud.Request, error) { return cloud.Request{}, errs[i] })
	want := []string{"AccessDenied: no|ask", "AccessDenied: other|", "AccessDenied: no|", "b, e failed as a did|"}
	if !slices.Equal(reported, want) {
		t.Errorf("reported %q", reported)
	}
}

func TestAPanicFailsOneItem(t *testing.T) {
	var reported error
	b := &Batch{Events: func(e event.Event) { reported = errors.Join(reported, e.(event.Failure).Err) }}
	b.Add("a", "b", "c")
	b.Run(t.Context(), func(i int) (cloud.Request, error) {
		if i == 1 {
			panic("boom")
		}
		return cloud.Request{RequestToken: "token"}, nil
	})
	if b.Names(Succeeded) != "a, c" || reported == nil || reported.Error() != "internal error: boom" {
		t.Errorf("%s succeeded, and %v was reported", b.Names(Succeeded), reported)
	}
}
