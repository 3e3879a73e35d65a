package challenge_test

import (
	"fmt"
	"testing"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/testing/sitetest"
)

func TestRacesTakeEffectOnce(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		open(s, nil, "a", "b", "retried")
		place(s, "limited", M{"attempts": 3, "hints": []M{{"markdown": "Look closer.", "cost": 30}}})
		mates := team(s, "mates", 50)

		expect(s, atOnce(50, func(i int) sitetest.Reply { return send(mates[i], "a", "flag{a}") }), "map[200AC:50]")
		s.Visitor.Get(base+"/board").Expect("rows.0.solved", 1, "rows.0.score", 459, "tasks.0.solves", 1)
		expect(s, column(s, "SELECT COUNT(DISTINCT user_id) FROM submissions"), "[50]")

		expect(s, atOnce(20, func(i int) sitetest.Reply { return send(mates[i], "limited", fmt.Sprint(i)) }),
			"map[200WA:3 409no_attempts_left:17]")
		send(mates[0], "limited", "flag{limited}").Refused(409, "no_attempts_left")
		mates[1].Get(base+"/tasks/limited").Expect("attempts_left", 0, "hints.0.markdown", "")

		expect(s, atOnce(20, func(i int) sitetest.Reply { return mates[i].Try("POST", base+"/tasks/limited/hints/1", M{}) }), "map[200:20]")
		mates[49].Get(base+"/tasks/limited").Expect("hints.0.markdown", "Look closer.", "hints.0.bought", true)
		s.Visitor.Get(base+"/board").Expect("rows.0.score", 429)

		retrying := mates[0].With("Idempotency-Key", "k")
		expect(s, atOnce(20, func(int) sitetest.Reply { return send(retrying, "retried", "no") }), "map[200WA:20]")
		send(retrying, "retried", "no").OK()
		send(retrying, "retried", "other").Refused(422, "idempotency_key_reused")
		expect(s, column(s, "SELECT COUNT(*) FROM submissions WHERE text = 'no'"), "[1]")

		rivals := make([]*sitetest.Client, 50)
		for i := range rivals {
			rivals[i] = s.Entrant("c", fmt.Sprint("rival", i))
		}
		ids := make([]int64, len(rivals))
		expect(s, atOnce(50, func(i int) sitetest.Reply {
			reply := send(rivals[i], "b", "flag{b}")
			ids[i] = reply.Int("id")
			return reply
		}), "map[200AC:50]")
		for i, rival := range rivals {
			rival.Get(fmt.Sprint("/submissions/", ids[i])).Expect("user", rival.Name)
		}
		earliest := column(s, "SELECT entrant_id FROM submissions WHERE text = 'flag{b}' ORDER BY received_at, id LIMIT 3")
		s.Visitor.Get(base+"/bloods").Expect("bloods.*.blood", "[1 1 2 3]", "bloods.*.entrant", append([]int64{mates[0].Entrant}, earliest...))
		s.Visitor.Get(base+"/tasks").Expect("tasks.1.solves", 50, "tasks.1.points", 125)

		s.Admin.Patch(base, M{"submissions_per_minute": 5})
		pair := team(s, "pair", 2)
		expect(s, atOnce(20, func(i int) sitetest.Reply { return send(pair[i%2], "a", "no") }), "map[200WA:5 429too_many_submissions:15]")
		expectNoDrift(s)
	})
}

func TestAFlagThatWasReceivedEarlierReplacesTheSolve(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		open(s, nil, "a")
		ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
		solve(bob, "a")
		solve(ada, "a")
		_, err := s.Submissions.Submit(t.Context(), seatOf(s, "ada"),
			submission.Request{Task: "a", Flag: "flag{a}", ReceivedAt: time.Now().Add(-time.Minute)})
		s.Must(err)
		s.Visitor.Get(base+"/bloods").Expect("bloods.*.name", "[ada bob]")
	})
}

func seatOf(s *sitetest.Site, name string) *contest.Seat {
	user, err := s.Accounts.ByName(s.T.Context(), name)
	s.Must(err)
	seat, err := s.Contests.SeatByID(s.T.Context(), contestID(s), user)
	s.Must(err)
	return seat
}

func TestAFlagCostsOneRead(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, M{"submissions_per_minute": 100}, "a", "b")
	ada := s.Entrant("c", "ada")
	send(ada, "b", "warms the caches").OK()
	// The site's background work may read meanwhile, so the least of some tries counts.
	least := int64(1000)
	for i := range 10 {
		before, _ := s.DB.Queries()
		solve(ada.With("Idempotency-Key", fmt.Sprint(i)), "b")
		after, _ := s.DB.Queries()
		least = min(least, after-before)
	}
	expect(s, least, 1)
}
