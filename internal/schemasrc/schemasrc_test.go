package schemasrc

import (
	"archive/zip"
	"bytes"
	"cmp"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
)

func zipOf(t *testing.T, files ...string) []byte {
	t.Helper()
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i := 0; i < len(files); i += 2 {
		f, err := w.Create(files[i])
		if err == nil {
			_, err = f.Write([]byte(files[i+1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

const widget = `{"typeName": "Test::Shop::Widget", "properties": {}}`

func TestDownloads(t *testing.T) {
	good := zipOf(t, "nested/w.json", widget, "package.json", "{}", "__MACOSX/._w.json", "\x00")
	send := func(data []byte, length int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(cmp.Or(length, len(data))))
			_, _ = w.Write(data)
		}
	}
	endless := func(w http.ResponseWriter, _ *http.Request) {
		for range 2 * maxZipSize >> 20 {
			if _, err := w.Write(make([]byte, 1<<20)); err != nil {
				return
			}
		}
	}
	for _, c := range []struct {
		handler http.HandlerFunc
		fault   string
	}{
		{send(good, 0), ""},
		{http.NotFound, "404"},
		{send([]byte("<html>"), 0), "not a zip"},
		{send(good[:50], len(good)), "cut short after 50 bytes"},
		{send(good, maxZipSize+1), "limit of 64 MiB"},
		{endless, "limit of 64 MiB"},
		{send(zipOf(t, "readme.txt", ""), 0), "no resource schemas"},
		{send(zipOf(t, "w.json", widget, "cut.json", widget[:20]), 0), "cut.json"},
		{send(zipOf(t, "bomb.json", strings.Repeat(" ", 17<<20)), 0), "limit of 16 MiB"},
	} {
		server := httptest.NewServer(c.handler)
		var received int64
		set, err := Read(t.Context(), server.URL, func(done, _ int64) { received = done })
		server.Close()
		if c.fault == "" && (err != nil || len(set.Types) != 1 || received != int64(len(good))) {
			t.Errorf("a good zip gave %+v after %d bytes: %v", set, received, err)
		} else if c.fault != "" && (err == nil || !strings.Contains(err.Error(), c.fault)) {
			t.Errorf("got %v, want %q", err, c.fault)
		}
	}
}

func TestChinaHasItsOwnDomain(t *testing.T) {
	for region, host := range map[string]string{"cn-north-1": "cn-north-1.amazonaws.com.cn", "us-gov-west-1": "us-gov-west-1.amazonaws.com"} {
		if got := PublishedURL(region); got != "https://schema.cloudformation."+host+"/CloudformationSchema.zip" {
			t.Error(got)
		}
	}
}
