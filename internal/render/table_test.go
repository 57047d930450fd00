package render

import (
	"strings"
	"testing"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/resource"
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
		60:  "CREATE SUCCESS AWS::Logs::LogGroup 1m ago /aws/lambda/orders",
		40:  "SUCCESS AWS::Logs::LogGroup /aws/lambda/orders",
		10:  "SUCCESS /aws/lambda/orders",
	} {
		text, leftOut := p.HistoryView(requests).WithoutHeaders().Table().render(newPalette(stream{}, "never"), width)
		if got := strings.Join(strings.Fields(text), " "); got != want || (len(leftOut) == 0) != (width == 160) {
			t.Errorf("at %d columns: %s, without %s", width, got, leftOut)
		}
	}
}

func TestALongIdentifierGoesBelowItsRowToSaveTheColumns(t *testing.T) {
	const url = "https://sqs.us-east-1.amazonaws.com/123456789012/orders-prod-incoming"
	table := deployedTable([]resource.Resource{
		{Name: "Logs", Type: "AWS::Logs::LogGroup", Identifier: "/aws/lambda/orders"},
		{Name: "IncomingOrdersQueue", Type: "AWS::SQS::Queue", Identifier: url},
	})
	const want = `NAME                 TYPE                 IDENTIFIER
Logs                 AWS::Logs::LogGroup  /aws/lambda/orders
IncomingOrdersQueue  AWS::SQS::Queue
  ` + url + "\n"
	if got, leftOut := table.render(newPalette(stream{}, "never"), 80); got != want || leftOut != nil {
		t.Errorf("without %s:\n%s", leftOut, got)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	table := Table{Rows: [][]string{{"=1+1", " @a", "+1", "-1+2", "\tx", "-5", "a\nb"}}}
	const want = "'=1+1,' @a,'+1,'-1+2,'\tx,-5,\"a\nb\"\n"
	if got := table.csv(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
