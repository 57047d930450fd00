package simulation

import (
	"flag"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/simulation/model"
	"ccctl/internal/testenv"
)

const defaultSeeds = 200

var (
	seeds = flag.Uint64("seeds", defaultSeeds, "how many seeds to run")
	first = flag.Uint64("first", 1, "the first seed")
	tell  = flag.Bool("tell", false, "log the steps of seeds that pass too")
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // the heap is small, and collecting it would take a fifth of the time
	testenv.RunOffline(m)
}

// sights are texts in the steps which show that the seeds still reach what they are meant to.
var sights = []string{
	"ccctl apply", "ccctl delete", "ccctl diff", ": CreateResource", ": UpdateResource", ": DeleteResource",
	"fault: ", "the run was killed", "someone ", "! replace", " is retained", "still refers to it",
	"may be half made", "is locked by", "--plan has stopped", "CreateResource " + model.Policy,
}

func TestSeeds(t *testing.T) {
	counts := map[string]int{}
	for seed := *first; seed < *first+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			told := strings.Join(simulate(t, seed).steps, "\n")
			for _, sight := range sights {
				counts[sight] += strings.Count(told, sight)
			}
		})
	}
	for _, sight := range sights {
		t.Logf("%6d %q", counts[sight], sight)
		if counts[sight] == 0 && *seeds >= defaultSeeds && !t.Failed() {
			t.Errorf("no seed came to %q", sight)
		}
	}
}

func TestASeedReplaysExactly(t *testing.T) {
	for seed := *first; seed < *first+*seeds/20; seed++ {
		if !slices.Equal(simulate(t, seed).calls, simulate(t, seed).calls) {
			t.Errorf("seed %d made other calls the second time", seed)
		}
	}
}

func simulate(t *testing.T, seed uint64) *world {
	recordIn := inMemory
	switch seed % 20 {
	case 0:
		recordIn = inS3
	case 10:
		recordIn = inFile
	}
	return inWorld(t, seed, recordIn, (*world).randomStory)
}
