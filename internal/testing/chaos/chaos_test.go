//go:build linux

package chaos

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/store/db"
	"podium/internal/testing/sitetest"
)

var (
	seeds     = flag.Int("seeds", 1, "how many seeds to run on each database")
	databases = flag.String("databases", "postgres", "mysql, postgres or both, with a comma")
)

func TestNothingAcknowledgedIsLostWhileEveryPartFails(t *testing.T) {
	for seed := range uint64(*seeds) {
		for kind := range strings.SplitSeq(*databases, ",") {
			t.Run(fmt.Sprint(kind, "/", seed), func(t *testing.T) {
				t.Parallel()
				run(t, newCluster(t, kind), seed)
			})
		}
	}
}

func run(t *testing.T, c *cluster, seed uint64) {
	c.Contest("c", M{"rules": "ctf"}, "A")
	for i := range flagTasks {
		label := fmt.Sprint("F", i)
		c.Admin.Post("/problems", M{"slug": label, "title": label, "kind": "flag", "flags": []M{{"value": "AC"}}})
		c.Admin.Post("/contests/c/tasks",
			M{"problem": label, "label": label, "points": M{"curve": "linear", "initial": 500, "minimum": 100, "decay": 20}})
	}
	entrants := make([]*sitetest.Client, 10)
	for i := range entrants {
		entrants[i] = c.Entrant("c", fmt.Sprint("entrant", i))
	}
	c.Worker().Post("/queue/report",
		job.Report{Slots: 1, Languages: []job.Language{{ID: "python3", Name: "Python", Extensions: []string{".py"}, TimeFactor: 1}}})
	sitetest.Eventually(t, "the workers' languages", func() bool { return c.Admin.Get("/languages").Int("languages.#") == 2 })

	replies := &record{t: t, statuses: map[int]int{}, verdicts: map[int64]string{}}
	var watching, playing sync.WaitGroup
	t.Cleanup(watching.Wait)
	t.Cleanup(playing.Wait)
	viewers := make([]viewer, 6)
	for i := range viewers {
		watching.Go(func() { viewers[i].watch(t.Context(), c.URL) })
	}
	replies.submit(entrants[0], "overslept", M{"task": "A", "language": "python3", "source": sitetest.RightPython}, "AC")
	playing.Go(func() { replies.oversleep(c.Worker()) })
	load, stopLoad := context.WithCancel(t.Context())
	for i, entrant := range entrants {
		playing.Go(func() { replies.play(load, entrant, rand.New(rand.NewPCG(seed, uint64(i)+1))) })
	}

	c.breakEverything(rand.New(rand.NewPCG(seed, 0)))
	stopLoad()
	playing.Wait()
	if left := c.cutter.lost.Swap(0) + c.cutter.inDoubt.Swap(0); left > 0 {
		t.Errorf("%d commits were never cut", left)
	}
	t.Logf("%d submissions; replies by status: %v", len(replies.verdicts), replies.statuses)
	if !t.Failed() {
		c.checkSubmissions(replies.verdicts)
		c.checkBoards(viewers)
	}
}

// checkSubmissions reads the database itself, past every cache.
func (c *cluster) checkSubmissions(acknowledged map[int64]string) {
	ctx := c.t.Context()
	stored, err := db.Open(ctx, c.databaseURL, "")
	c.Must(err)
	defer stored.Close()
	count := func(query string, args ...any) (count int) {
		c.Must(stored.Get(ctx, &count, "SELECT COUNT(*) FROM "+query, args...))
		return count
	}
	sitetest.Eventually(c.t, "an empty queue", func() bool { return count("jobs") == 0 })
	// Every request was repeated with its key until it was acknowledged, so there can be no other.
	if all := count("submissions"); all != len(acknowledged) {
		c.t.Errorf("%d submissions are stored, and %d were acknowledged", all, len(acknowledged))
	}
	for id, verdict := range acknowledged {
		c.Admin.Get(fmt.Sprint("/submissions/", id)).Expect("verdict", verdict)
		if results := count("ledger_entries WHERE contest_id = 1 AND submission_id = ? AND kind IN (?)", id,
			[]int64{int64(event.KindJudgement), int64(event.KindFlag)}); results != 1 {
			c.t.Errorf("submission %d has %d verdicts", id, results)
		}
	}
	if gaps := count("ledger_counters WHERE last_seq <> (SELECT COUNT(*) FROM ledger_entries)"); gaps > 0 {
		c.t.Error("the ledger has a gap")
	}
}

// checkBoards compares what nodes and viewers held before a rebuild with what it gives.
func (c *cluster) checkBoards(viewers []viewer) {
	// A lost message may cost a second, and no more is needed unless the machine is loaded.
	held := map[string][]byte{}
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(time.Second) {
		versions := map[int64]bool{}
		for i, node := range c.nodes {
			board := sitetest.NewClient(c.t, node.URL(), "").Get("/contests/c/board")
			held[fmt.Sprint("node ", i)], versions[board.Int("version")] = board.Body, true
		}
		for i := range viewers {
			versions[viewers[i].held()] = true
		}
		if len(versions) == 1 || time.Now().After(deadline) {
			break
		}
	}
	for i := range viewers {
		held[fmt.Sprint("viewer ", i)] = viewers[i].page(c.t)
	}
	direct := sitetest.NewClient(c.t, c.nodes[0].URL(), c.Admin.Token)
	direct.Post("/contests/c/rebuild", M{}).Expect("differences.#", 0, "rows.#", 0)
	var rebuilt any
	direct.Get("/contests/c/board").Into(&rebuilt)
	for who, text := range held {
		var board any
		if c.Must(json.Unmarshal(text, &board)); !reflect.DeepEqual(board, rebuilt) {
			c.t.Errorf("%s held\n%.1000s\nand a rebuild gives\n%.1000v", who, text, rebuilt)
		}
	}
}
