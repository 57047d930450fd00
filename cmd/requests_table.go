package cmd

import (
	"slices"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/render"
)

// requestsView shows requests as a table, whose first columns are the ones that
// survive a narrow terminal. Tokens are shown when they are what the user needs next.
func requestsView(requests []cloud.Request, idField string, history bool) render.View {
	return render.View{IDField: idField, Table: func() render.Table {
		if len(requests) == 0 {
			return render.Table{}
		}
		t := render.Table{Headers: []string{"IDENTIFIER", "OPERATION", "STATUS", "TYPE", "ERROR"}, Paint: paintStatus}
		if history || slices.ContainsFunc(requests, func(r cloud.Request) bool { return r.RequestToken != "" && !r.Status.Final() }) {
			t.Headers, t.Whole = []string{"TOKEN", "OPERATION", "STATUS", "IDENTIFIER", "TYPE", "ERROR"}, []int{0}
		}
		if history {
			t.Headers = slices.Insert(t.Headers, 5, "TIME")
		}
		if !slices.ContainsFunc(requests, func(r cloud.Request) bool { return r.ErrorCode != "" }) {
			t.Headers = slices.DeleteFunc(t.Headers, func(header string) bool { return header == "ERROR" })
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
	}}
}

func paintStatus(palette render.Palette, _ int, cell string) render.Paint {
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
