package render

import (
	"slices"
	"time"

	"ccctl/internal/cloud"
)

// OutcomesView shows the requests that a command made or followed. Tokens are
// shown when they are what the user needs next. The first columns of a table
// are the ones that survive a narrow terminal.
func OutcomesView(requests []cloud.Request) View {
	headers := []string{"IDENTIFIER", "OPERATION", "STATUS", "TYPE"}
	running := func(r cloud.Request) bool { return r.RequestToken != "" && !r.Status.Final() }
	if slices.ContainsFunc(requests, running) {
		headers = []string{"TOKEN", "OPERATION", "STATUS", "IDENTIFIER", "TYPE"}
	}
	return View{Table: func() Table { return requestTable(requests, headers) }}
}

// HistoryView shows the account's recent requests.
func HistoryView(requests []cloud.Request) View {
	headers := []string{"TOKEN", "OPERATION", "STATUS", "IDENTIFIER", "TYPE", "TIME"}
	return View{IDField: "RequestToken", Table: func() Table { return requestTable(requests, headers) }}
}

func requestTable(requests []cloud.Request, headers []string) Table {
	if len(requests) == 0 {
		return Table{}
	}
	t := Table{Headers: headers, Paint: paintStatus}
	if headers[0] == "TOKEN" {
		t.Whole = []int{0}
	}
	if slices.ContainsFunc(requests, func(r cloud.Request) bool { return r.ErrorCode != "" }) {
		t.Headers = append(t.Headers, "ERROR")
	}
	for _, r := range requests {
		cells := map[string]string{
			"TOKEN": r.RequestToken, "OPERATION": string(r.Operation), "STATUS": string(r.Status),
			"IDENTIFIER": r.Identifier, "TYPE": r.Type, "ERROR": r.ErrorCode,
		}
		if !r.Time.IsZero() {
			cells["TIME"] = r.Time.Local().Format(time.RFC3339)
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
