package document

import (
	"errors"
	"io"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync"
)

// The YAML library has no limit on nodes and no public event stream: it builds
// a whole document before one node can be counted, which takes gigabytes for
// 16 MiB of tiny ones. So its input is cut off once it holds more memory than
// MaxNodes nodes can need, which is 400 MiB when each has a key and two anchors.
// The library's record of comments and its look-ahead count too: see Limits in docs/validation.md.
const (
	maxParserHeap = 420 << 20
	maxGarbage    = 80 << 20 // allowed on top, so that collections are rare
)

var errParserHeap = errors.New("the YAML parser is over its memory limit")

// heapLimitMu lets one heapLimitReader run at a time, since they would count each other's memory.
var heapLimitMu sync.Mutex

// needsHeapLimit reports whether text has enough punctuation to make more than MaxNodes nodes.
func needsHeapLimit(text string) bool {
	count := 0
	for _, indicator := range []string{"-", "?", ":", ",", "[", "{"} {
		count += strings.Count(text, indicator)
	}
	return count > MaxNodes
}

// heapLimitReader fails with errParserHeap once the live heap is over limit.
type heapLimitReader struct {
	io.Reader
	limit uint64
}

func limitHeap(input io.Reader) io.Reader {
	return heapLimitReader{Reader: input, limit: liveHeap() + maxParserHeap}
}

func (r heapLimitReader) Read(p []byte) (int, error) {
	if allocatedHeap() > r.limit+maxGarbage && liveHeap() > r.limit {
		return 0, errParserHeap
	}
	return r.Reader.Read(p)
}

// allocatedHeap is cheap to read, but includes garbage.
func allocatedHeap() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func liveHeap() uint64 {
	debug.FreeOSMemory() // collects, and keeps the freed pages from adding to the peak
	return allocatedHeap()
}
