package apply

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"ccctl/internal/document"
	"ccctl/internal/manifest"
	"ccctl/internal/sandbox"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// The server here only has to give the recorded read back, so it accepts any desired state.
const acceptsAnything = `{"typeName": %q, "properties": {"TestId": {"type": "string"}}, "primaryIdentifier": ["/properties/TestId"],
	"readOnlyProperties": ["/properties/TestId"], "handlers": {"create": {}, "read": {}, "update": {}, "delete": {}}}`

func TestRecordedPairsSettle(t *testing.T) {
	var pairs []struct {
		SourceFile, TypeName string
		Declared, Read       *document.Node
	}
	testenv.ReadJSON(t, testenv.Corpus(t, "recorded/cdk-real-drift/declared-vs-read.json"), &pairs)
	if len(pairs) == 0 {
		t.Fatal("no pairs")
	}
	types := testenv.AWSTypes(t)
	var settled, respelled atomic.Int32
	var group errgroup.Group
	group.SetLimit(32) // each mostly waits for its first poll
	for _, pair := range pairs {
		group.Go(func() error {
			t.Run(pair.SourceFile, func(t *testing.T) {
				w := settles(t, types[pair.TypeName], pair.Declared, pair.Read)
				if settled.Add(1); strings.Contains(w.recordText(), "Respelled") {
					respelled.Add(1)
				}
			})
			return nil
		})
	}
	_ = group.Wait()
	t.Logf("%d of %d pairs settle after one apply; %d need a remembered respelling", settled.Load(), len(pairs), respelled.Load())
}

func settles(t *testing.T, typ *schema.Type, declared, read *document.Node) *world {
	w := newWorld(t, sandbox.Options{
		Schemas: func(name string) (*schema.Type, error) {
			return schema.Parse(fmt.Sprintf(acceptsAnything, name), schema.Folder)
		},
		Read: func(_, _ string, _ *document.Node) *document.Node { return read.Clone() },
	})
	w.opts.Account = "111111111111"
	for _, want := range []string{":create", ":none"} {
		if got, err := w.run(FromResource(manifest.Resource{Properties: declared}, typ), Prepare); got != want || err != nil {
			t.Fatalf("planned %q with the error %v, want %q: %q", got, err, want, w.said)
		}
	}
	return w
}

const layers, perLayer = 4, 50

// layered is a template in which each thing needs two of the layer before.
func layered(secrets bool) string {
	var resources []string
	for layer := range layers {
		for i := range perLayer {
			properties := []string{"Size: 1"}
			if layer > 0 {
				properties = append(properties, fmt.Sprintf("Parent: !Ref L%dN%d, Note: !Ref L%[1]dN%[3]d", layer-1, i, (i+1)%perLayer))
			}
			if secrets {
				properties = append(properties, fmt.Sprintf("Password: secret-%d-%d", layer, i))
			}
			resources = append(resources, fmt.Sprintf("L%dN%d: {%s}", layer, i, strings.Join(properties, ", ")))
		}
	}
	return things(resources...)
}

func TestNoResourceWaitsForItsLayer(t *testing.T) {
	faults := []sandbox.Fault{{Kind: sandbox.Slow, Type: "AWS::*", For: time.Minute}}
	inWorld(t, sandbox.Options{Delay: 15 * time.Second, Faults: faults}, func(w *world) {
		start := time.Now()
		w.apply(things("A: {}", "B: {Parent: !Ref A}", "C: {Parent: !Ref B}")+"  Slow: {Type: AWS::Logs::LogGroup}", "A:create B:create C:create Slow:create")
		if took := time.Since(start); took > 70*time.Second {
			t.Errorf("took %v on a fake clock, and the slowest resource takes a minute", took)
		}
	})
}

// BenchmarkFourLayers applies 200 resources whose creates take 2 s each, with the record on disk.
func BenchmarkFourLayers(b *testing.B) {
	const delay = 2 * time.Second
	for _, name := range []string{"plain", "secret-each"} {
		b.Run(name, func(b *testing.B) {
			var ratios []float64
			for b.Loop() {
				w := newWorld(b, sandbox.Options{Delay: delay})
				w.opts.Concurrency = perLayer * 2
				start := time.Now()
				_, err := w.run(w.desired(layered(name != "plain")), Prepare)
				ratios = append(ratios, float64(time.Since(start))/float64(layers*delay))
				if err != nil || len(w.things()) != layers*perLayer {
					b.Fatalf("%d resources, and the error %v", len(w.things()), err)
				}
			}
			b.ReportMetric(slices.Max(ratios), "x-critical-path")
		})
	}
}
