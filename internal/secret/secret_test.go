package secret

import (
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func TestAnIdentifierStaysReadable(t *testing.T) {
	var r Redactor
	r.Add("production")
	r.AddIdentifier("production-logs")
	if got := r.Redact("get production-logs: bad value production"); got != "get production-logs: bad value ********" {
		t.Error(got)
	}
}

func TestMarkLive(t *testing.T) {
	typ := testenv.Schema(t, `{"typeName": "Test::Shop::Thing", "readOnlyProperties": ["/properties/Arn"],
		"properties": {"Arn": {}, "Name": {}, "User": {}, "Note": {}}}`, schema.Folder)
	for name, c := range map[string]struct{ desired, live, want string }{
		"AWS holds an older secret":        {"{User: admin}", "{User: older}", `{"User":"********"}`},
		"AWS copies the secret":            {"{User: admin}", "{Arn: 'a/admin'}", `{"Arn":"********"}`},
		"another resource added it":        {"{}", "{Note: 'to admin'}", `{"Note":"********"}`},
		"a public value only looks alike":  {"{Name: admin-db, User: admin}", "{Name: admin-db, Arn: 'a/admin-db'}", `{"Name":"admin-db","Arn":"a/admin-db"}`},
		"an unrelated ARN happens to hold": {"{}", "{Arn: 'a/admin'}", `{"Arn":"a/admin"}`},
	} {
		desired := testenv.Doc(t, c.desired)
		desired.Get("User").MarkSensitive()
		marked := MarkLive(typ, testenv.Doc(t, c.live), []*document.Node{desired}, []string{"admin"})
		if got := marked.Masked().JSON(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
