package sandbox_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"

	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/sandboxtest"
	"ccctl/internal/sandbox/store"
)

const stateFile = region + ".sandbox"

// TestFormat1 opens a file written at noon on 1 January 2026. It has the widget
// s|w, made with the client token "first", and a create of s|next with a minute to run.
func TestFormat1(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "format1"))); err != nil {
		t.Fatal(err)
	}
	now := time.Date(2026, 1, 1, 12, 0, 30, 0, time.UTC)
	c := widgets(t, sandbox.Options{Dir: dir, Now: func() time.Time { return now }})
	wantEqual(t, c.read("s|w").Get("Arn").Scalar(), "arn:aws:shop:us-east-1:123456789012:widget/s/w")
	wantEqual(t, outcome(c.mustAccept(c.createWith(`{"Shop":"s","Name":"w","Owner":"o"}`, "first"))), "SUCCESS")
	wantEqual(t, fmt.Sprint(c.list(`{"Shop":"s","Owner":"o"}`), c.list(`{"Shop":"s","Owner":"p"}`)), "[s|w] []")
	wantPrefix(t, errorText(c.delete("s|next")), "ConcurrentOperationException")
	now = now.Add(time.Minute)
	c.mustSucceed(c.delete("s|next"))
	wantEqual(t, fmt.Sprint(c.requests(&types.ResourceRequestStatusFilter{})), "[DELETE s|next CREATE s|next CREATE s|w]")
}

func TestSecretsNeverReachTheDisk(t *testing.T) {
	dir := t.TempDir()
	c := widgets(t, sandbox.Options{Dir: dir})
	id := c.mustSucceed(c.create(strings.Replace(widget, "{", `{"Owner":"hush",`, 1)))
	c.mustSucceed(c.update(id, `[{"op":"add","path":"/Login/Password","value":"hush"},{"op":"add","path":"/Note","value":"loud"}]`))
	data, _ := os.ReadFile(filepath.Join(dir, stateFile))
	wantEqual(t, fmt.Sprint(bytes.Contains(data, []byte("loud")), bytes.Contains(data, []byte("hush"))), "true false")
}

func TestDamageIsReportedAndLeftAlone(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"text":      func([]byte) []byte { return []byte("not a database") },
		"empty":     func([]byte) []byte { return nil },
		"cut short": func(data []byte) []byte { return data[:3*4096] },
		"overwritten": func(data []byte) []byte {
			return append(data[:2*4096], bytes.Repeat([]byte{0xAB}, len(data)-2*4096)...)
		},
		"bad value": func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(`{"Prop`), []byte(`["Prop`)) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, stateFile)
			c := connect(t, logGroup, sandbox.Options{Dir: dir})
			c.mustSucceed(c.create(audit))
			data, _ := os.ReadFile(path)
			data = damage(data)
			if err := os.WriteFile(path, data, 0o600); err != nil {
				t.Fatal(err)
			}
			got := errorText(c.delete("audit"))
			wantPrefix(t, got, "SandboxException: the sandbox's state is damaged")
			wantEqual(t, strings.HasSuffix(got, "ccctl sandbox reset"), true)
			after, _ := os.ReadFile(path)
			wantEqual(t, bytes.Equal(after, data), true)
			if _, err := sandbox.Reset(dir); err != nil {
				t.Fatal(err)
			}
			c.mustSucceed(c.create(audit))
		})
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	if err := store.OnDisk(dir).Update(region, func(tx store.Tx) error {
		tx.Put("meta", "version", []byte("2"))
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	if got := errorText(connect(t, logGroup, sandbox.Options{Dir: dir}).create(audit)); !strings.Contains(got, "format 2, from a newer ccctl") {
		t.Error(got)
	}
}

func TestResetTouchesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	other := filepath.Join(dir, "notes.txt")
	if err := os.WriteFile(other, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	c := connect(t, logGroup, sandbox.Options{Dir: dir})
	c.mustSucceed(c.create(audit))
	regions, err := sandbox.Reset(dir, "eu-west-1")
	wantEqual(t, fmt.Sprint(regions, err, c.list("")), "[] <nil> [audit]")
	regions, err = sandbox.Reset(dir)
	_, kept := os.Stat(other)
	wantEqual(t, fmt.Sprint(regions, err, kept, c.list("")), "[us-east-1] <nil> <nil> []")
}

// createAtOnce starts n creates together, through two sandboxes that share a folder.
func createAtOnce(tb testing.TB, n int) client {
	opts := sandbox.Options{Dir: tb.TempDir()}
	clients := []client{connect(tb, logGroup, opts), connect(tb, logGroup, opts)}
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() {
			if _, err := clients[i%2].create(`{}`); err != nil {
				tb.Error(err)
			}
		})
	}
	all.Wait()
	return clients[0]
}

func TestParallelWritesAreAllKept(t *testing.T) {
	wantEqual(t, len(createAtOnce(t, 200).list("")), 200)
}

func BenchmarkThousandParallelCreates(b *testing.B) {
	for b.Loop() {
		createAtOnce(b, 1000)
	}
}

// BenchmarkBySize shows that a call costs the same however much the sandbox holds.
func BenchmarkBySize(b *testing.B) {
	for _, size := range []int{100, 100_000} {
		c := connect(b, logGroup, sandbox.Options{Dir: b.TempDir()})
		start := time.Now()
		sandboxtest.SeedLogGroups(c, c.server, size)
		b.Logf("seeded %d in %v", size, time.Since(start))
		for _, call := range []struct {
			name string
			run  func()
		}{
			{"get", func() { c.read("g000050") }},
			{"page", func() {
				ids, _, _ := c.page("", "")
				wantEqual(b, len(ids), sandbox.DefaultPageSize)
			}},
			{"create", func() { c.mustSucceed(c.create(`{}`)) }},
		} {
			b.Run(fmt.Sprint(size, "/", call.name), func(b *testing.B) {
				for b.Loop() {
					call.run()
				}
			})
		}
	}
}

// BenchmarkRealisticBySize shows that looking for references does not scan the resources.
func BenchmarkRealisticBySize(b *testing.B) {
	for _, size := range []int{100, 100_000} {
		c := connect(b, logGroup, sandbox.Options{Dir: b.TempDir()}).inject("realistic")
		sandboxtest.SeedLogGroups(c, c.server, size)
		c.mustSucceed(c.delete("g000000")) // builds the index
		b.Run(fmt.Sprint(size, "/create and delete"), func(b *testing.B) {
			for b.Loop() {
				c.mustSucceed(c.delete(c.mustSucceed(c.create(`{}`))))
			}
		})
	}
}
