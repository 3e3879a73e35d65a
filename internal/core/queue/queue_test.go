package queue_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"podium/internal/core/queue"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// hand is a worker that a test plays.
type hand struct {
	*queue.Session
	s  *sitetest.Site
	id int64
}

// handOffer is that of a worker of the first release.
var handOffer = job.Offer{Languages: []string{"cpp", "python3"}}

func newHand(s *sitetest.Site, name string) hand {
	s.T.Helper()
	added := s.Admin.Post("/workers", sitetest.M{"name": name})
	session, err := s.Queue.SessionOf(s.T.Context(), added.Text("token"))
	s.Must(err)
	s.Must(
		session.Report(s.T.Context(),
			job.Report{Slots: 1, Languages: []job.Language{{ID: "cpp", TimeFactor: 1}, {ID: "python3", TimeFactor: 1}}}),
	)
	return hand{session, s, added.Int("id")}
}

// try returns a job if one is free now.
func (h hand) try() *job.Lease {
	h.s.T.Helper()
	lease, err := h.Lease(h.s.T.Context(), handOffer, time.Nanosecond)
	h.s.Must(err)
	return lease
}

func (h hand) take() *job.Lease {
	h.s.T.Helper()
	lease := h.try()
	if lease == nil {
		h.s.T.Fatal("no job is free")
	}
	return lease
}

func (h hand) expectNone(why string) {
	h.s.T.Helper()
	if h.try() != nil {
		h.s.T.Fatal("got a job, although " + why)
	}
}

func (h hand) finish(lease *job.Lease, verdict spec.Verdict) error {
	result := job.Result{Verdict: verdict}
	if verdict == spec.Accepted {
		result.Score = spec.FullScore
	}
	return h.Finish(h.s.T.Context(), job.Outcome{Ticket: lease.Ticket, Result: &result})
}

// judge gives the next jobs these verdicts.
func (h hand) judge(verdicts ...spec.Verdict) {
	h.s.T.Helper()
	for _, verdict := range verdicts {
		h.s.Must(h.finish(h.take(), verdict))
	}
}

// lapse lets every lease and every wait after a fault run out.
func lapse(s *sitetest.Site) { s.Must(s.DB.Exec(s.T.Context(), "UPDATE jobs SET held_until = 1")) }

// send submits a program that is known by its text.
func send(user *sitetest.Client, contest, text string) int64 {
	user.T.Helper()
	return user.Post("/contests/"+contest+"/submissions", sitetest.M{"task": "A", "language": "cpp", "source": text}).Int("id")
}

func textOf(lease *job.Lease) string { return string(lease.Job.Files[0].Content) }

func statusOf(user *sitetest.Client, id int64) sitetest.Reply {
	user.T.Helper()
	return user.Get(fmt.Sprint("/submissions/", id))
}

// scenarios runs each on every database. They share a site, and each leaves the queue empty.
func scenarios(t *testing.T, all map[string]func(t *testing.T, s *sitetest.Site, contest string)) {
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		number := 0
		for name, scenario := range all {
			number++
			t.Run(name, func(t *testing.T) {
				own := *s
				own.T, own.Admin = t, sitetest.NewClient(t, s.URL, s.Admin.Token)
				contest := fmt.Sprint("c", number)
				own.Contest(contest, nil, "A")
				t.Cleanup(func() { s.Must(s.DB.Exec(s.T.Context(), "DELETE FROM jobs")) })
				scenario(t, &own, contest)
			})
		}
	})
}

func TestTheQueue(t *testing.T) {
	t.Parallel()
	scenarios(t, map[string]func(*testing.T, *sitetest.Site, string){
		"racing workers get each job once, and each job one result":  racingWorkers,
		"a dead worker's job is judged again and its result refused": deadWorker,
		"three faults become SE and block nothing":                   threeFaults,
		"live work goes first and a flood delays only its sender":    priorityAndFairness,
		"a drained or revoked worker gets nothing":                   drainAndRevoke,
		"a time limit is derived before anything is judged":          derivedLimit,
		"reference solutions can be pinned to a worker":              pinnedSolutions,
		"jobs carry the administrator's time factor":                 timeFactor,
	})
}

func racingWorkers(t *testing.T, s *sitetest.Site, contest string) {
	ada, worker := s.Entrant(contest, contest+"ada"), newHand(s, "racer")
	const count = 12
	for i := range count {
		send(ada, contest, fmt.Sprint(i))
	}
	var racing sync.WaitGroup
	leases, taken := make(chan *job.Lease, 4*count), make(chan string, 4*count)
	for range 4 {
		racing.Go(func() {
			for {
				lease, err := worker.Lease(t.Context(), handOffer, time.Nanosecond)
				if err != nil {
					t.Error(err)
				}
				if lease == nil {
					return
				}
				leases <- lease
			}
		})
	}
	racing.Wait()
	if close(leases); len(leases) != count {
		t.Fatalf("%d jobs were leased %d times", count, len(leases))
	}
	for lease := range leases {
		for range 2 {
			racing.Go(func() {
				if worker.finish(lease, spec.WrongAnswer) == nil {
					taken <- textOf(lease)
				}
			})
		}
	}
	if racing.Wait(); len(taken) != count {
		t.Fatalf("%d results were taken for %d jobs", len(taken), count)
	}
	s.Admin.Get("/contests/"+contest+"/board").Expect("rows.0.cells.0.attempts", count)
}

func deadWorker(t *testing.T, s *sitetest.Site, contest string) {
	ada, dead, alive := s.Entrant(contest, contest+"ada"), newHand(s, "dead"), newHand(s, "alive")
	id := send(ada, contest, "a")
	statusOf(ada, id).Expect("status", "pending")
	lost := dead.take()
	statusOf(ada, id).Expect("status", "judging")
	lapse(s)
	s.Must(dead.Renew(t.Context(), lost.Ticket))
	alive.expectNone("its lease was renewed")

	lapse(s)
	again := alive.take()
	if dead.Renew(t.Context(), lost.Ticket) == nil || dead.finish(lost, spec.WrongAnswer) == nil {
		t.Fatal("a lease that has gone to another worker was heard")
	}
	s.Must(alive.finish(again, spec.Accepted))
	if dead.finish(lost, spec.WrongAnswer) == nil {
		t.Fatal("a late result was taken")
	}
	statusOf(s.Admin, id).Expect("verdict", "AC", "jury.worker", "alive")
}

func threeFaults(t *testing.T, s *sitetest.Site, contest string) {
	ada, first, second := s.Entrant(contest, contest+"ada"), newHand(s, "first"), newHand(s, "second")
	cursed := send(ada, contest, "cursed")
	send(ada, contest, "sound")
	fail := func(worker hand) {
		lease := worker.take()
		if textOf(lease) != "cursed" {
			t.Fatalf("got %q", textOf(lease))
		}
		s.Must(worker.Finish(t.Context(), job.Outcome{Ticket: lease.Ticket, Failure: "the disk is full"}))
	}
	// A job that is handed back untried has not failed.
	s.Must(first.Finish(t.Context(), job.Outcome{Ticket: first.take().Ticket}))
	fail(first)
	fail(second)
	statusOf(ada, cursed).Expect("status", "pending")
	fail(first)
	statusOf(s.Admin, cursed).Expect("verdict", "SE", "jury.failure", "the disk is full")
	first.judge(spec.Accepted)
	s.Admin.Get("/contests/"+contest+"/board").Expect("rows.0.solved", 1, "rows.0.cells.0.attempts", 1)
}

func priorityAndFairness(t *testing.T, s *sitetest.Site, contest string) {
	ada, bob, worker := s.Entrant(contest, contest+"ada"), s.Entrant(contest, contest+"bob"), newHand(s, "fair")
	send(ada, contest, "rejudged")
	worker.judge(spec.WrongAnswer)
	s.Admin.Post("/contests/"+contest+"/rejudges", nil)
	send(s.Admin, contest, "practice")
	for i := range 5 {
		send(ada, contest, fmt.Sprint("flood", i))
	}
	send(bob, contest, "bob")
	var order []string
	for lease := worker.try(); lease != nil; lease = worker.try() {
		order = append(order, textOf(lease))
	}
	// Only a machine that stalls for ten seconds lets more of the flood go before Bob.
	if len(order) != 8 || slices.Index(order, "bob") > 3 || !slices.Equal(order[5:], []string{"flood4", "practice", "rejudged"}) {
		t.Fatalf("the order is %v", order)
	}
}

func drainAndRevoke(t *testing.T, s *sitetest.Site, contest string) {
	ada, worker, other := s.Entrant(contest, contest+"ada"), newHand(s, "leaving"), newHand(s, "staying")
	path := fmt.Sprint("/workers/", worker.id)
	send(ada, contest, "a")
	send(ada, contest, "b")
	held := worker.take()
	s.Admin.Patch(path, sitetest.M{"draining": true})
	worker.expectNone("it is draining")
	s.Must(worker.finish(held, spec.WrongAnswer))
	s.Admin.Patch(path, sitetest.M{"draining": false})
	held = worker.take()

	overview, err := s.Queue.Overview(t.Context())
	s.Must(err)
	if state := overview.Workers[len(overview.Workers)-2]; state.Running != 1 || state.Judged != 1 || overview.Backlog.Live != 1 {
		t.Fatalf("the overview is %+v", overview)
	}
	s.Admin.Delete(path)
	if worker.finish(held, spec.WrongAnswer) == nil {
		t.Fatal("a revoked worker's result was taken")
	}
	worker.expectNone("it was revoked")
	other.judge(spec.Accepted)
}

func withSolutions(settings string) map[string]string {
	return map[string]string{
		"p/problem.yaml": settings, "p/data/secret/1.in": "1 2\n", "p/data/secret/1.ans": "3\n",
		"p/submissions/accepted/fast.cpp": "fast", "p/submissions/accepted/slow.py": "print('slow')",
		"p/submissions/accepted/Absent.java": "class Absent {}", "p/submissions/wrong_answer/wrong.cpp": "wrong",
	}
}

func derivedLimit(t *testing.T, s *sitetest.Site, contest string) {
	ada, worker := s.Entrant(contest, contest+"ada"), newHand(s, "timer")
	slug := s.Import(sitetest.Files(withSolutions("name: Untimed\n")))
	s.Admin.Post("/contests/"+contest+"/tasks", sitetest.M{"problem": slug, "label": "B"})
	ada.Submit(contest, "B")
	s.Admin.Post("/problems/"+slug+"/solutions/run", nil)
	runs := []*job.Lease{worker.take(), worker.take()}
	worker.expectNone("the problem has no time limit yet")
	for i, run := range runs {
		s.Admin.Get("/problems/"+slug).Expect("ready", false)
		s.Must(
			worker.Finish(t.Context(), job.Outcome{Ticket: run.Ticket, Result: &job.Result{Verdict: spec.Accepted, TimeMS: 450 - 400*int64(i)}}),
		)
	}
	// Five times the slowest, rounded up to a second.
	if lease := worker.take(); lease.Job.Revision.Limits.TimeMS != 3000 || textOf(lease) != sitetest.RightCpp {
		t.Fatalf("got %+v", lease.Job)
	}
}

func pinnedSolutions(_ *testing.T, s *sitetest.Site, contest string) {
	chosen, other := newHand(s, "chosen"), newHand(s, "other")
	slug := s.Import(sitetest.Files(withSolutions("problem_format_version: 2025-09\nname: Timed\nlimits: {time_limit: 1}\n")))
	s.Admin.Post("/contests/"+contest+"/tasks", sitetest.M{"problem": slug, "label": "B"})
	s.Admin.Patch(fmt.Sprint("/workers/", chosen.id), sitetest.M{"draining": true})
	for range 2 {
		s.Admin.Post("/contests/"+contest+"/solutions/run", sitetest.M{"worker": chosen.id}).Expect("started", 3)
	}
	other.expectNone("they are pinned to another")
	chosen.judge(spec.Accepted, spec.TimeLimit, spec.WrongAnswer)
	chosen.expectNone("runs that were still waiting were asked for again")
	s.Admin.Get(
		"/contests/"+contest+"/solutions",
	).Expect("tasks.1.solutions.*.runs.0.ok", "[<nil> true false true]", "tasks.1.solutions.1.runs.0.worker", chosen.id)
	s.Admin.Page("/contests/" + contest + "/jury/solutions")

	s.Admin.Patch("/problems/"+slug, sitetest.M{"time_ms": 2000})
	s.Admin.Get("/problems/"+slug+"/solutions").Expect("solutions.1.runs.0.stale", true)
	s.Admin.Delete("/problems/" + slug + "/solutions?name=submissions/accepted/fast.cpp")
	s.Admin.Get("/problems/"+slug+"/solutions").Expect("solutions.#", 3)
}

func timeFactor(t *testing.T, s *sitetest.Site, contest string) {
	ada, worker := s.Entrant(contest, contest+"ada"), newHand(s, "stretched")
	s.Admin.Try("PUT", "/languages/cpp/time-factor", sitetest.M{"time_factor": 1000}).Refused(422, "invalid_time_factor")
	for set, want := range map[float64]float64{2.5: 2.5, 0: 1} {
		s.Admin.Put("/languages/cpp/time-factor", sitetest.M{"time_factor": set})
		send(ada, contest, "a")
		if got := worker.take().Job.TimeFactor; got != want {
			t.Errorf("with %v set, the job has a factor of %v", set, got)
		}
	}
}
