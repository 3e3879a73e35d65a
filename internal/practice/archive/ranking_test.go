package archive_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"podium/internal/core/submission"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/practice/archive"
	"podium/internal/store/db"
	"podium/internal/testing/sitetest"
)

// try is a submission as the test remembers it.
type try struct {
	id         int64
	user, slug string
	verdict    spec.Verdict
}

// recount ranks from nothing, and shares no code with the archive.
func recount(tries []try, public map[string]bool) (rows []string) {
	solved, counted, done := map[string]int{}, map[string]int{}, map[[2]string]bool{}
	for _, t := range tries {
		if cell := [2]string{t.user, t.slug}; public[t.slug] && t.verdict != spec.SystemError && !done[cell] {
			counted[t.user]++
			if done[cell] = t.verdict == spec.Accepted; done[cell] {
				solved[t.user]++
			}
		}
	}
	for user, count := range solved {
		rank := 1
		for other, theirs := range solved {
			if theirs > count || (theirs == count && counted[other] < counted[user]) {
				rank++
			}
		}
		rows = append(rows, fmt.Sprintf("%02d %s %d/%d", rank, user, count, counted[user]))
	}
	slices.Sort(rows)
	return rows
}

// readRanking walks the ranking in pages so small that ties span them.
func readRanking(s *sitetest.Site, limit int) (rows []string) {
	for after := "0"; after != ""; {
		reply := s.Visitor.Get(fmt.Sprintf("/archive/ranking?limit=%d&after=%s", limit, after))
		var page archive.Ranking
		reply.Into(&page)
		for _, row := range page.Rows {
			rows = append(rows, fmt.Sprintf("%02d %s %d/%d", row.Rank, row.Name, row.Solved, row.Tries))
		}
		if after = reply.Text("next"); after == "" {
			reply.Expect("total", len(rows))
		}
	}
	return rows
}

func TestTheRankingEqualsARecountAfterRandomSubmissionsAndRejudges(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		random := rand.New(rand.NewPCG(5, 0))
		var users []*sitetest.Client
		for i := range 9 {
			users = append(users, s.User(fmt.Sprint("user", i)))
		}
		slugs := []string{publish(s, M{}), publish(s, M{}), publish(s, M{})}
		public := map[string]bool{slugs[0]: true, slugs[1]: true, slugs[2]: true}
		verdicts := []spec.Verdict{spec.Accepted, spec.Accepted, spec.WrongAnswer, spec.WrongAnswer, spec.CompileError, spec.SystemError}
		var tries []try
		for step := range 150 {
			slug, verdict := slugs[random.IntN(len(slugs))], verdicts[random.IntN(len(verdicts))]
			switch roll := random.IntN(20); {
			case roll == 0 || !public[slug]:
				public[slug] = !public[slug]
				s.Admin.Patch("/problems/"+slug, M{"public": public[slug]})
			case roll < 7 && len(tries) > 0:
				old := &tries[random.IntN(len(tries))]
				id := s.Admin.Post("/problems/"+old.slug+"/rejudges", M{"submission": old.id, "reason": "new tests"}).Text("id")
				s.Judge(verdict)
				decision := []string{"/apply", "/apply", "/discard"}[random.IntN(3)]
				if s.Admin.Post("/rejudges/"+id+decision, M{}); decision == "/apply" && verdict != spec.SystemError {
					old.verdict = verdict
				}
			default:
				user := users[random.IntN(len(users))]
				tries = append(tries, try{user.Post("/problems/"+slug+"/submissions", program).Int("id"), user.Name, slug, verdict})
				s.Judge(verdict)
			}
			if got, want := readRanking(s, 2+step%7), recount(tries, public); !slices.Equal(got, want) {
				t.Fatalf("after step %d the ranking is\n%q, and a recount gives\n%q", step, got, want)
			}
		}
		if len(readRanking(s, 100)) < len(users)/2 {
			t.Error("hardly anyone was ranked")
		}
	})
}

func TestVerdictsThatComeAtOnceAreAllCounted(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		slugs := []string{publish(s, M{}), publish(s, M{})}
		for _, user := range []*sitetest.Client{s.User("ada"), s.User("bob")} {
			for i := range 8 {
				user.Post("/problems/"+slugs[i%2]+"/submissions", M{"language": []string{"c", "cpp"}[i/6], "source": "x"})
			}
		}
		var finishing sync.WaitGroup
		worker, start := s.Worker(), make(chan struct{})
		for range 16 {
			lease := s.Lease()
			result := job.Result{Verdict: map[string]spec.Verdict{"c": spec.WrongAnswer, "cpp": spec.Accepted}[lease.Job.Language]}
			finishing.Go(func() {
				<-start
				if reply := worker.Try("POST", "/queue/finish", job.Outcome{Ticket: lease.Ticket, Result: &result}); reply.Status/100 != 2 {
					t.Errorf("got %d %s", reply.Status, reply.Body)
				}
			})
		}
		close(start)
		finishing.Wait()
		if got := fmt.Sprint(readRanking(s, 10)); got != "[01 ada 2/8 01 bob 2/8]" {
			t.Errorf("got %s", got)
		}
		s.Visitor.Get("/archive/problems").Expect("problems.*.solved", "[2 2]", "problems.*.tries", "[8 8]")
	})
}

// crowd ranks that many users by their submissions, most of whom have solved little, as on real sites.
func crowd(b *testing.B, users int) *sitetest.Site {
	s, random := sitetest.Start(b), rand.New(rand.NewPCG(1, 0))
	const problems, firstUser = 30, 1000
	for range problems {
		publish(s, M{})
	}
	var people, sent [][]any
	var archived []*submission.Submission
	for user := int64(firstUser); user < int64(firstUser+users); user++ {
		name := fmt.Sprint("user", user)
		people = append(people, []any{user, name, name, "", "", "", "member", "", false, "", 0, "", 0})
		for problem := int64(1); problem <= problems && (problem == 1 || random.IntN(5) < 3); {
			one := &submission.Submission{ID: int64(len(sent) + 1), UserID: user, ProblemID: problem, JudgedVerdict: spec.WrongAnswer}
			if random.IntN(5) < 3 {
				one.JudgedVerdict = spec.Accepted
				problem++
			}
			verdict := int64(one.JudgedVerdict)
			archived, sent = append(archived, one), append(sent,
				[]any{one.ID, "practice", user, one.ProblemID, 0, 0, 0, "c", "", "", one.ID, 1, verdict, verdict, 0, 0, 0})
		}
	}
	s.Must(s.DB.Tx(b.Context(), func(ctx context.Context) error {
		s.Must(
			s.DB.InsertRows(ctx,
				"users (id, name, name_key, display_name, email, password_hash, role, avatar, is_suspended, origin, created_by, vouched_email, "+
					"created_at)",
				people),
		)
		s.Must(
			s.DB.InsertRows(ctx,
				`submissions (id, purpose, user_id, problem_id, contest_id, task_id, entrant_id, language, text, address, received_at,
			generation, judged_verdict, verdict, score, time_ms, memory_kb)`, sent),
		)
		for _, one := range archived {
			s.Must(s.Archive.FollowNew(ctx, one))
		}
		return nil
	}))
	s.Visitor.Get("/archive/ranking").Expect("total", users)
	return s
}

// pageAt returns the address of the page that lies a share of the way down the ranking.
func pageAt(s *sitetest.Site, users int, share float64) string {
	var after int64
	for range int(float64(users)*share) / db.DefaultPageSize {
		_, next, err := s.Archive.Ranking(s.T.Context(), nil, db.Page{After: after})
		s.Must(err)
		after = next
	}
	return fmt.Sprint("/archive/ranking?after=", after)
}

// The two sites are read in turns, so that whatever else the machine does slows both alike.
func BenchmarkRankingPage(b *testing.B) {
	const few, many = 1000, 100_000
	sites := []*sitetest.Site{crowd(b, few), crowd(b, many)}
	for _, share := range []float64{0, 0.5, 0.9} {
		paths := []string{pageAt(sites[0], few, share), pageAt(sites[1], many, share)}
		b.Run(fmt.Sprint("down=", share), func(b *testing.B) {
			var took [2]time.Duration
			for b.Loop() {
				for i, s := range sites {
					began := time.Now()
					s.Admin.Page(paths[i])
					took[i] += time.Since(began)
				}
			}
			b.ReportMetric(took[0].Seconds()*1000/float64(b.N), "ms/page-of-1000")
			b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms/page-of-100000")
			b.ReportMetric(float64(took[1])/float64(took[0]), "ratio")
		})
	}
}
