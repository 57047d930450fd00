package cmd

import (
	"os"
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 32 MB, which most commands never do. The
// libraries' start-up alone nearly fills Go's 4 MB, and a collection then costs a fifth of a short run.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(800)
	type sentinel struct{ _ *int } // with a pointer, so that it is freed by itself
	runtime.AddCleanup(new(sentinel), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
