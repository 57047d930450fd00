package deploy_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"ccctl/internal/document"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/sandbox"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// The server here only has to give the recorded read back, so it accepts any desired state.
const acceptsAnything = `{"typeName": %q, "properties": {"TestId": {"type": "string"}}, "primaryIdentifier": ["/properties/TestId"],
	"readOnlyProperties": ["/properties/TestId"], "handlers": {"create": {}, "read": {}, "update": {}, "delete": {}}}`

func TestRecordedPairsSettle(t *testing.T) {
	const wantPairs, wantRespelled = 461, 1
	var pairs []struct {
		SourceFile, TypeName string
		Declared, Read       *document.Node
	}
	testenv.ReadJSON(t, testenv.Corpus(t, "recorded/cdk-real-drift/declared-vs-read.json"), &pairs)
	types := testenv.AWSTypes(t)
	var settled, respelled atomic.Int32
	var group errgroup.Group
	group.SetLimit(32) // each mostly waits for its first poll
	for _, pair := range pairs {
		group.Go(func() error {
			t.Run(pair.SourceFile, func(t *testing.T) {
				w := applyTwice(t, types[pair.TypeName], pair.Declared, pair.Read)
				settled.Add(1)
				if strings.Contains(w.RecordText(), "Respelled") {
					respelled.Add(1)
				}
			})
			return nil
		})
	}
	_ = group.Wait()
	// Any read at all would settle, by being remembered as AWS's spelling.
	if settled.Load() != wantPairs || respelled.Load() != wantRespelled {
		t.Errorf("%d pairs settle after one apply, and %d need a remembered respelling; want %d and %d",
			settled.Load(), respelled.Load(), wantPairs, wantRespelled)
	}
}

// applyTwice wants the second apply to be empty, when the service answers with a recorded read.
func applyTwice(t *testing.T, typ *schema.Type, declared, read *document.Node) *enginetest.World {
	inSandboxAccount := strings.NewReplacer("111111111111", sandbox.DefaultAccount).Replace
	answer := testenv.Doc(t, inSandboxAccount(read.JSON()))
	w := enginetest.New(t, sandbox.Options{
		Schemas: func(name string) (*schema.Type, error) {
			return schema.Parse(fmt.Sprintf(acceptsAnything, name), schema.Folder)
		},
		Read: func(_, _ string, _ *document.Node) *document.Node { return answer.Clone() },
	})
	w.AddSchema("recorded.json", typ.Document.JSON())
	file := fmt.Sprintf(`{"Type": %q, "Properties": %s}`, typ.Name, inSandboxAccount(declared.JSON()))
	w.Apply(file, ":create")
	w.Apply(file, ":none")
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
	enginetest.OnFakeClock(t, sandbox.Options{Delay: 15 * time.Second, Faults: faults}, func(w *enginetest.World) {
		start := time.Now()
		w.Apply(things("A: {}", "B: {Parent: !Ref A}", "C: {Parent: !Ref B}")+"  Slow: {Type: AWS::Logs::LogGroup}", "A:create B:create C:create Slow:create")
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
				w := enginetest.New(b, sandbox.Options{Delay: delay})
				start := time.Now()
				_, err := w.Run(layered(name != "plain"), nil)
				ratios = append(ratios, float64(time.Since(start))/float64(layers*delay))
				if err != nil || len(w.Resources(enginetest.Thing)) != layers*perLayer {
					b.Fatalf("%d resources, and the error %v", len(w.Resources(enginetest.Thing)), err)
				}
			}
			b.ReportMetric(slices.Max(ratios), "x-critical-path")
		})
	}
}
