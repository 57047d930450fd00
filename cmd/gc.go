package cmd

import (
	"os"
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap grow to a size that most runs never reach. The libraries'
// start-up alone nearly fills Go's 4 MB, and a collection then costs a fifth of a short run.
func delayFirstCollection(args []string) {
	if os.Getenv("GOGC") != "" {
		return
	}
	megabytes := 32
	if len(args) > 0 && (args[0] == "validate" || args[0] == "diff") { // which hold all of their input anyway
		megabytes = 128
	}
	const firstGoal = 4 // megabytes, at 100%
	usual := debug.SetGCPercent(100 * megabytes / firstGoal)
	type sentinel struct{ _ *int } // with a pointer, so that it is freed by itself
	runtime.AddCleanup(new(sentinel), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
