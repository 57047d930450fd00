package simulation

import (
	"flag"
	"fmt"
	"runtime/debug"
	"slices"
	"testing"

	"ccctl/internal/testenv"
)

var (
	seeds = flag.Uint64("seeds", 200, "how many seeds to run")
	first = flag.Uint64("first", 1, "the first seed")
	tell  = flag.Bool("tell", false, "log the steps of seeds that pass too")
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // the heap is small, and collecting it would take a fifth of the time
	testenv.RunOffline(m)
}

func TestSeeds(t *testing.T) {
	for seed := *first; seed < *first+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { simulate(t, seed) })
	}
}

func TestASeedReplaysExactly(t *testing.T) {
	for seed := *first; seed < *first+*seeds/20; seed++ {
		if !slices.Equal(simulate(t, seed), simulate(t, seed)) {
			t.Errorf("seed %d made other calls the second time", seed)
		}
	}
}

func simulate(t *testing.T, seed uint64) (calls []string) {
	recordIn := inMemory
	switch seed % 20 {
	case 0:
		recordIn = inS3
	case 10:
		recordIn = inFile
	}
	return inWorld(t, seed, recordIn, (*world).randomStory)
}
