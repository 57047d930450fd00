package render

import (
	"strings"
	"testing"
	"time"

	"ccctl/internal/cloud"
)

func TestANarrowHistoryLosesTheTokenFirst(t *testing.T) {
	requests := []cloud.Request{{
		RequestToken: "26daf9d4-7a63-458c-bb4f-cbd8a53e40f7", Operation: cloud.Create, Status: cloud.StatusSuccess,
		Identifier: "/aws/lambda/orders", Type: "AWS::Logs::LogGroup", Time: time.Now().Add(-90 * time.Second),
	}}
	p := &Printer{stdout: stream{terminal: true}}
	for width, want := range map[int]string{
		160: "26daf9d4-7a63-458c-bb4f-cbd8a53e40f7 CREATE SUCCESS /aws/lambda/orders AWS::Logs::LogGroup 1m ago",
		80:  "CREATE SUCCESS /aws/lambda/orders AWS::Logs::LogGroup 1m ago",
		40:  "CREATE SUCCESS /aws/lambda/orders",
		10:  "SUCCESS /aws/lambda/orders",
	} {
		text, leftOut := p.HistoryView(requests).WithoutHeaders().Table().render(newPalette(stream{}, "never"), width)
		if got := strings.Join(strings.Fields(text), " "); got != want || (len(leftOut) == 0) != (width == 160) {
			t.Errorf("at %d columns: %s, without %s", width, got, leftOut)
		}
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	table := Table{Rows: [][]string{{"=1+1", " @a", "+1", "-1+2", "\tx", "-5", "a\nb"}}}
	const want = "'=1+1,' @a,'+1,'-1+2,'\tx,-5,\"a\nb\"\n"
	if got := table.csv(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
