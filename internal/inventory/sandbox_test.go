package inventory

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/sandboxtest"
	"ccctl/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunOffline(m) }

// readAll lists n log groups in a sandbox with their details, checks that none
// is missing, and returns the time and the calls that it took.
func readAll(tb testing.TB, n, concurrency int, opts sandbox.Options) (took time.Duration, calls int) {
	tb.Helper()
	t := testenv.Type(tb, "AWS::Logs::LogGroup")
	server := sandbox.New(opts)
	sandboxtest.SeedLogGroups(tb, server, n)
	client, err := cloud.Connect(tb.Context(), cloud.Options{Transport: server.Transport(), Region: sandbox.DefaultRegion})
	if err != nil {
		tb.Fatal(err)
	}
	q := Query{Sources: []Source{{API: client, Type: t}}, Details: true, Concurrency: concurrency}
	start := time.Now()
	next := 0
	report, err := Run(tb.Context(), q, func(item Item) error {
		if want := fmt.Sprintf("g%06d", next); item.Identifier != want {
			return fmt.Errorf("got %s, want %s", item.Identifier, want)
		}
		next++
		return nil
	})
	if err != nil || next != n || report.Outcomes[0].Failures > 0 {
		tb.Fatalf("%d of %d resources: %v %v", next, n, err, report.Outcomes[0].Errors)
	}
	return time.Since(start), sandboxtest.TotalCalls(server)
}

const callLimit = 30

// underALimit returns the share of the limit that was put to use, and the
// share of calls beyond those needed, as percentages.
func underALimit(tb testing.TB, n int) (used, extra float64) {
	took, calls := readAll(tb, n, 16, sandbox.Options{RateLimit: callLimit, Latency: 10 * time.Millisecond})
	needed := float64(n + n/sandbox.DefaultPageSize)
	return 100 * needed / took.Seconds() / callLimit, 100 * (float64(calls)/needed - 1)
}

// speedUp compares the default concurrency with one read at a time, at 50 ms a call.
func speedUp(tb testing.TB, n int) float64 {
	slow := sandbox.Options{Latency: 50 * time.Millisecond}
	serial, _ := readAll(tb, n, 1, slow)
	parallel, _ := readAll(tb, n, 16, slow)
	return serial.Seconds() / parallel.Seconds()
}

func TestListingUnderARateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		used, extra := underALimit(t, 1000)
		t.Logf("%.1f%% of the limit used, %.1f%% extra calls", used, extra)
		if used < 99 || extra > 12 { // the order in which the goroutines wake moves both
			t.Error("docs/figures.md says at least 99% and at most 12%")
		}
	})
}

func TestDetailsOverlap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ratio := speedUp(t, 1000)
		t.Logf("%.1f times faster", ratio)
		if ratio < 15.6 {
			t.Error("docs/figures.md says 15.6")
		}
	})
}

func BenchmarkDetails(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(speedUp(b, 1000), "times-faster")
	}
}

func BenchmarkRateLimit(b *testing.B) {
	for b.Loop() {
		used, extra := underALimit(b, 1000)
		b.ReportMetric(used, "%limit-used")
		b.ReportMetric(extra, "%extra-calls")
	}
}
