// Benches races the Go module against encoding/json. Start it with the script beside it.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"math"
	"os"
	"runtime/pprof"
	"strings"
	"time"
)

// An entrant goes through every message of a case, and must give an answer that was worked out some other way.
type entrant struct {
	work   func() int
	answer int
}

type race struct {
	name, subject string
	messages      int
	ours, peer    entrant
}

// turn is short, so that one is likely to escape the machine's other work. Most turns also escape the
// garbage collector, which favours whoever allocates more.
const turn = time.Millisecond

func (e entrant) time(runs int) time.Duration {
	start := time.Now()
	for range runs {
		if got := e.work(); got != e.answer {
			log.Fatalf("the answer is %d, not %d", got, e.answer)
		}
	}
	return time.Since(start)
}

// best gives each entrant's least time for one message, in nanoseconds. They take turns for about budget.
func (r race) best(budget time.Duration) [2]float64 {
	best := [2]float64{math.Inf(1), math.Inf(1)}
	for start, rounds := time.Now(), 0; rounds < 3 || time.Since(start) < budget; rounds++ {
		for index, entrant := range []entrant{r.ours, r.peer} {
			// The first run refills the caches, and says how many runs make a turn.
			runs := 1 + int(turn/max(entrant.time(1), turn/10000))
			best[index] = min(best[index], float64(entrant.time(runs))/float64(runs*r.messages))
		}
	}
	return best
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "run the races whose name/case holds this text")
	budget := flag.Duration("budget", 600*time.Millisecond, "the time for each race")
	profile := flag.String("profile", "", "write a CPU profile to this file")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("give one folder of JSON Lines")
	}
	races := typedRaces()
	if !isPeerV2 {
		races = append(trafficRaces(flag.Arg(0)), races...)
	}
	if *profile != "" {
		must(0, pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	type row struct {
		Name   string  `json:"name"`
		Case   string  `json:"case"`
		OursNS float64 `json:"ours_ns"`
		Peer   string  `json:"peer"`
		PeerNS float64 `json:"peer_ns"`
	}
	for _, r := range races {
		if name := r.name + "/" + r.subject; strings.Contains(name, *only) {
			log.SetPrefix(name + ": ")
			best := r.best(*budget)
			tenths := func(ns float64) float64 { return math.Round(10*ns) / 10 }
			must(0, json.NewEncoder(os.Stdout).Encode(row{r.name, r.subject, tenths(best[0]), typedPeer.name, tenths(best[1])}))
		}
	}
}
