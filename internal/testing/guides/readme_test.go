package guides

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

// madeUpFeed returns the record of a contest's first four hours, in which stronger teams solve more and sooner.
func madeUpFeed(start time.Time) []byte {
	var feed bytes.Buffer
	tell := func(kind string, data sitetest.M) {
		_ = json.NewEncoder(&feed).Encode(sitetest.M{"type": kind, "id": data["id"], "data": data})
	}
	tell("contest", sitetest.M{"id": "winter", "name": "Winter Open", "start_time": start, "duration": "4:00:00", "penalty_time": 20})
	difficulties := []int{10, 45, 25, 130, 35, 80, 15, 150, 60, 100}
	for i := range difficulties {
		label := string(rune('A' + i))
		tell("problems", sitetest.M{"id": label, "label": label, "name": label, "ordinal": i})
	}
	random, sent := rand.New(rand.NewPCG(3, 3)), 0
	for rank, team := range []string{
		"Off by One", "Lazy Propagation", "Greedy Geese", "动态规划", "Heap Sheep", "Big Oh No", "Mod Squad", "Null Pointers", "Dangling Else",
	} {
		id := fmt.Sprint(rank + 1)
		tell("teams", sitetest.M{"id": id, "name": team})
		for task, difficulty := range difficulties {
			for minute, verdict := difficulty+random.IntN(difficulty*(rank+2)/3), "WA"; minute < 235 && verdict == "WA"; minute += 25 {
				if sent++; random.IntN(170) > difficulty {
					verdict = "AC"
				}
				at, number := fmt.Sprintf("%d:%02d:00", minute/60, minute%60), fmt.Sprint(sent)
				tell("submissions", sitetest.M{"id": number, "team_id": id, "problem_id": string(rune('A' + task)), "contest_time": at})
				tell("judgements", sitetest.M{"id": number, "submission_id": number, "judgement_type_id": verdict})
			}
		}
	}
	return feed.Bytes()
}

func TestTheBoardOfTheReadme(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	start := time.Now().Add(-4*time.Hour - time.Minute).Truncate(time.Minute)
	s.Admin.Post("/contests/import?slug=winter&public=true", sitetest.Upload{Type: "application/x-ndjson", Content: madeUpFeed(start)})
	s.Admin.Patch("/contests/winter", sitetest.M{"ends_at": start.Add(5 * time.Hour)})
	window := s.Visitor.Window()
	window.Go("/contests/winter/board")
	window.See(".pill", "Live")
	window.See(".board tbody tr:nth-child(9) .solved", "")
	savePicture(t, window, docsPath("pictures", "board.webp"), 1200, 630)
}
