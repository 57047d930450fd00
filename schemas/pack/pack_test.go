package pack

import (
	"bytes"
	"os"
	"testing"
)

func TestFormat1StillOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/format1.pack")
	if err != nil {
		t.Fatal(err)
	}
	p, err := Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	entry, _ := p.Find("test::SHOP::widget")
	text, err := p.Read(entry)
	if err != nil || entry.Operations != "create,read" || p.Date != "2026-01-02" || p.Source != "fixture" || len(p.Entries) != 2 ||
		text != `{"typeName":"Test::Shop::Widget","properties":{},"handlers":{"create":{},"read":{}}}` {
		t.Errorf("%+v, %+v: %s, %v", p, entry, text, err)
	}
}

func TestEveryTruncationIsNoticed(t *testing.T) {
	data, err := Build("2026-01-02", "test", []Schema{{"B::B::B", "", "{}"}, {"A::A::A", "read", "[]"}})
	if err != nil {
		t.Fatal(err)
	}
	for size := range len(data) + 1 {
		if _, err := Open(bytes.NewReader(data[:size]), int64(size)); (err == nil) != (size == len(data)) {
			t.Errorf("%d of %d bytes: %v", size, len(data), err)
		}
	}
}
