package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/resource"
)

// OutcomesView shows the requests that a command made or followed.
// Tokens are shown when they are what the user needs next.
func OutcomesView(requests []cloud.Request) View {
	headers := []string{"IDENTIFIER", "OPERATION", "STATUS", "TYPE"}
	spare := []string{"OPERATION", "TYPE", "ERROR"}
	running := func(r cloud.Request) bool { return r.RequestToken != "" && !r.Status.Final() }
	if slices.ContainsFunc(requests, running) {
		headers = []string{"TOKEN", "OPERATION", "STATUS", "IDENTIFIER", "TYPE"}
		spare = append(spare, "STATUS")
	}
	return View{Table: func() Table { return requestTable(requests, headers, spare, exactTime) }}
}

// HistoryView shows the account's recent requests. People look for what happened to which
// resource and when, so on a terminal the time is an age, and the token is the first to go.
func (p *Printer) HistoryView(requests []cloud.Request) View {
	headers := []string{"TOKEN", "OPERATION", "STATUS", "IDENTIFIER", "TYPE", "TIME"}
	spare := []string{"TOKEN", "ERROR", "TIME", "OPERATION", "TYPE"}
	showTime := exactTime
	if p.stdout.terminal && p.opts.Format != CSV {
		showTime = func(t time.Time) string { return age(time.Since(t)) }
	}
	table := func() Table { return requestTable(requests, headers, spare, showTime) }
	return View{IDField: "RequestToken", Table: table}
}

func exactTime(t time.Time) string { return t.Local().Format(time.RFC3339) }

func age(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds ago", max(d, 0)/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm ago", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%dh ago", d/time.Hour)
	}
	return fmt.Sprintf("%dd ago", d/day)
}

func requestTable(requests []cloud.Request, headers, spare []string, showTime func(time.Time) string) Table {
	if len(requests) == 0 {
		return Table{}
	}
	t := Table{Headers: headers, Foldable: "IDENTIFIER", Paint: paintStatus}
	if slices.ContainsFunc(requests, func(r cloud.Request) bool { return r.ErrorCode != "" && !r.Ignored }) {
		t.Headers = append(t.Headers, "ERROR")
	}
	for column := range t.Headers {
		t.Whole = append(t.Whole, column)
	}
	for _, header := range spare {
		if column := slices.Index(t.Headers, header); column >= 0 {
			t.Spare = append(t.Spare, column)
		}
	}
	for _, r := range requests {
		cells := map[string]string{
			"TOKEN": r.RequestToken, "OPERATION": string(r.Operation), "STATUS": string(r.Status),
			"IDENTIFIER": r.Identifier, "TYPE": r.Type, "ERROR": r.ErrorCode,
		}
		if r.Ignored {
			cells["STATUS"], cells["ERROR"] = "ALREADY GONE", ""
		}
		if !r.Time.IsZero() {
			cells["TIME"] = showTime(r.Time)
		}
		row := make([]string, len(t.Headers))
		for i, header := range t.Headers {
			row[i] = cells[header]
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func paintStatus(palette Palette, _ int, cell string) Paint {
	switch cloud.Status(cell) {
	case cloud.StatusSuccess:
		return palette.Added
	case cloud.StatusFailed, cloud.StatusCancelled:
		return palette.Removed
	case cloud.StatusPending, cloud.StatusInProgress, cloud.StatusCancelling:
		return palette.Changed
	}
	return nil
}

// Deletions lists what a question is about, in the order in which it will be deleted.
func (p *Printer) Deletions(deletions []resource.Deletion) {
	byTurn := func(a, b resource.Deletion) int { return cmp.Compare(a.Turn, b.Turn) }
	var text strings.Builder
	for _, d := range slices.SortedStableFunc(slices.Values(deletions), byTurn) {
		text.WriteString(p.Err.Removed("-") + " " + Escape(d.String()) + "\n")
	}
	p.Message(text.String())
}

// BatchView is OutcomesView, except that it does not repeat the finished deletes that the progress has just shown.
func (p *Printer) BatchView(requests []cloud.Request) View {
	view := OutcomesView(requests)
	isNews := func(r cloud.Request) bool { return r.Operation != cloud.Delete || !r.Status.Final() }
	if !slices.ContainsFunc(requests, isNews) && !p.opts.Quiet && p.stdout.isSameAs(p.stderr) {
		view.Human = func() error { return nil }
	}
	return view
}
