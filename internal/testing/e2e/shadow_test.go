package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"podium/internal/cli/client"
	"podium/internal/cli/shadowing"
	"podium/internal/hall/shadow"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// judgeAsWritten gives each of the next jobs the verdict that its source begins with.
func judgeAsWritten(s *sitetest.Site, count int) {
	for range count {
		lease, result := s.Lease(), job.Result{}
		s.Must(result.Verdict.UnmarshalText(lease.Job.Files[0].Content))
		s.Worker().Post("/queue/finish", job.Outcome{Ticket: lease.Ticket, Result: &result})
	}
}

// startShadow follows an origin until stop is called or the feed ends. Wait returns the error with which it ended.
func startShadow(s *sitetest.Site, address, password string) (stop func(), wait func() error) {
	origin, err := shadowing.NewOrigin(address, "shadow", password)
	s.Must(err)
	server, err := client.New(s.URL, s.Admin.Token)
	s.Must(err)
	ctx, stop := context.WithTimeout(s.T.Context(), 2*time.Minute)
	ended := make(chan error, 1)
	go func() {
		_, err := (&shadowing.Shadowing{Origin: origin, Server: server, ServerURL: s.URL, Watch: func(shadow.Report) {}}).Run(ctx)
		if err != nil && ctx.Err() == nil {
			s.T.Error(err)
		}
		ended <- err
	}()
	return stop, func() error { return <-ended }
}

func awaitShadow(s *sitetest.Site, path, want string) {
	s.T.Helper()
	sitetest.Eventually(s.T, path+" to be "+want, func() bool { return s.Admin.Try("GET", "/contests/c/shadow", nil).Text(path) == want })
}

func TestOnePodiumShadowsAnotherAndFindsExactlyThePlantedDifferences(t *testing.T) {
	t.Parallel()
	there, here := sitetest.Start(t), sitetest.Start(t)
	there.Contest("c", M{"freezes_at": time.Now().Add(time.Hour), "penalty_minutes": 10}, "A", "B")
	here.Contest("c", M{"visibility": "private", "rules": "ioi"}, "A", "B")
	observer := there.User("shadow")
	there.Admin.Put("/contests/c/jury/shadow", M{"role": "observer"})
	ada, bob, cy := there.Entrant("c", "ada"), there.Entrant("c", "bob"), there.Entrant("c", "cy")
	send := func(team *sitetest.Client, task string, theirs, ours spec.Verdict) int64 {
		id := team.Post("/contests/c/submissions", M{"task": task, "language": "cpp", "source": ours.String()}).Int("id")
		there.Judge(theirs)
		return id
	}

	var down, resumed atomic.Bool
	var fetched atomic.Int64
	target, err := url.Parse(there.URL)
	there.Must(err)
	forward := httputil.NewSingleHostReverseProxy(target)
	line := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			panic(http.ErrAbortHandler)
		}
		resumed.CompareAndSwap(false, r.URL.Query().Has("since_token"))
		if strings.HasSuffix(r.URL.Path, "/files") {
			fetched.Add(1)
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(line.Close)
	address := line.URL + "/api/clics/contests/c"

	send(ada, "A", spec.WrongAnswer, spec.WrongAnswer)
	send(ada, "A", spec.Accepted, spec.Accepted)
	rejudged := send(ada, "B", spec.WrongAnswer, spec.Accepted)
	withdrawn := send(bob, "A", spec.Accepted, spec.Accepted)
	stop, wait := startShadow(here, address, observer.Token)
	judgeAsWritten(here, 4)
	awaitShadow(here, "agreed", "3")
	here.Admin.Get("/contests/c/shadow").Expect("verdicts.*.origin_id", []int64{rejudged}, "ranks.*.name", "[bob ada]")

	there.Admin.Patch("/contests/c", M{"freezes_at": time.Now()})
	slow := send(cy, "A", spec.Accepted, spec.TimeLimit)
	judgeAsWritten(here, 1)
	down.Store(true)
	line.CloseClientConnections()
	rejudge := there.Admin.Post("/contests/c/rejudges", M{"submission": rejudged}).Text("id")
	there.Judge(spec.Accepted)
	there.Admin.Post("/rejudges/"+rejudge+"/apply", M{})
	there.Admin.Put(onSubmission(withdrawn, "ruling"), M{"ignored": true, "reason": "sent for another team"})
	crashed := send(bob, "B", spec.WrongAnswer, spec.RuntimeError)
	down.Store(false)
	judgeAsWritten(here, 1)
	awaitShadow(here, "verdicts.*.origin_id", fmt.Sprint([]int64{slow, crashed}))
	here.Admin.Get("/contests/c/board").Expect("frozen", true)
	if !resumed.Load() {
		t.Error("the feed was read again from its beginning")
	}

	stop()
	_ = wait() // It was interrupted.
	dee := there.Entrant("c", "dee")
	send(dee, "A", spec.Accepted, spec.Accepted)
	there.Admin.Patch(fmt.Sprint("/contests/c/entrants/", dee.Entrant), M{"unofficial": true})
	there.Admin.Post(fmt.Sprintf("/contests/c/entrants/%d/adjustments", ada.Entrant), M{"penalty": 5, "title": "Noise", "reason": "Noise"})
	there.Admin.Patch("/contests/c", M{"ends_at": time.Now().Add(time.Millisecond)})
	stop, wait = startShadow(here, address, observer.Token)
	defer stop()
	judgeAsWritten(here, 1)
	there.Admin.Post("/contests/c/unfreeze", M{})
	there.Admin.Post("/contests/c/finalize", M{})
	here.Must(wait())

	report := here.Admin.Get("/contests/c/shadow").Expect("agreed", 4, "waiting_here", 0, "waiting_there", 0, "unjudged.#", 0,
		"verdicts.*.origin_id", []int64{slow, crashed}, "verdicts.*.there.verdict", "[AC WA]", "verdicts.*.here.verdict", "[TLE RE]",
		"verdicts.*.scoring", "[true false]", "ranks.*.name", "[ada cy bob]", "ranks.*.there.rank", "[1 2 3]", "ranks.*.here.rank", "[1 2 2]",
		"ranks.*.here.solved", "[2 <nil> <nil>]")
	if gap := report.Int("ranks.0.there.penalty") - report.Int("ranks.0.here.penalty"); gap != 5 || fetched.Load() != 7 {
		t.Errorf("the penalties differ by %d, and %d sources were fetched", gap, fetched.Load())
	}
	expectText(t, here.Admin.Page("/contests/c/jury/shadow"), "Time limit", "Runtime error", "Standings that differ")
	here.Admin.Post("/contests/c/rebuild", M{}).Expect("found", 0)

	stdout, stderr, status := sitetest.Run(t, "contest", "shadow", address+"/event-feed", "--once", "--feed-password", observer.Token,
		"--server", here.URL, "--token", here.Admin.Token)
	expectText(t, strings.Join(strings.Fields(stdout), " "), "submission 5 cy, task A there AC here TLE", "4 agree, 2 differ", "3 of 3 differ")
	if status != 1 || !strings.Contains(stderr, "/contests/c/jury/shadow") {
		t.Errorf("the command ended with %d: %s", status, stderr)
	}
	_, stderr, _ = sitetest.Run(t, "contest", "shadow", here.URL+"/api/clics/contests/c", "--once", "--feed-password", here.Admin.Token,
		"--server", here.URL, "--token", here.Admin.Token)
	expectText(t, stderr, "cannot shadow itself")
}

// The origin has no MLE, loses one source, and breaks off in the middle of an event.
func TestAFeedOf2020IsShadowedAndResumedByItsEventIDs(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Import(sitetest.SumPackage())
		sent := `{"id":"%d","team_id":"t","problem_id":%q,"language_id":"cxx","contest_time":"0:%02[1]d:00",` +
			`"files":[{"href":"contests/c/submissions/%[1]d/files"}]}`
		var events []string
		for i, event := range [][3]string{
			{"contests", "create", `{"id":"c","name":"Old","start_time":"2020-03-01T10:00:00+01","duration":"5:00:00","penalty_time":20}`},
			{"judgement-types", "create", `{"id":"RTE","penalty":true,"solved":false}`},
			{"problems", "create", `{"id":"sum","label":"A"}`}, {"problems", "create", `{"id":"absent","label":"B"}`},
			{"organizations", "create", `{"id":"o","name":"KTH","country":"SWE"}`},
			{"teams", "create", `{"id":"t","name":"Owls","organization_id":"o"}`},
			{"submissions", "create", fmt.Sprintf(sent, 1, "sum")}, {"submissions", "create", fmt.Sprintf(sent, 2, "sum")},
			{"submissions", "create", fmt.Sprintf(sent, 3, "absent")}, {"submissions", "create", fmt.Sprintf(sent, 4, "sum")},
			{"judgements", "create", `{"id":"1","submission_id":"1"}`},
			{"judgements", "update", `{"id":"1","submission_id":"1","judgement_type_id":"RTE"}`},
			{"submissions", "delete", `{"id":"4"}`}, {"state", "update", `{"end_of_updates":"2020-03-01T16:00:00+01"}`},
		} {
			events = append(events, fmt.Sprintf(`{"id":"e%d","type":%q,"op":%q,"data":%s}`+"\n", i, event[0], event[1], event[2]))
		}
		source := zipOf(t, map[string]string{"a.cc": "MLE"}).Content
		origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch strings.TrimPrefix(r.URL.RequestURI(), "/api/v4/contests/c/") {
			case "event-feed":
				fmt.Fprint(w, strings.Join(events[:11], ""), events[11][:40])
				_ = http.NewResponseController(w).Flush()
				panic(http.ErrAbortHandler)
			case "event-feed?since_id=e10":
				fmt.Fprint(w, strings.Join(events[11:], ""))
			case "scoreboard":
				fmt.Fprint(w, `{"rows":[{"rank":1,"team_id":"t","score":{"num_solved":0,"total_time":0}}]}`)
			case "submissions/1/files", "submissions/3/files":
				_, _ = w.Write(source)
			default:
				http.NotFound(w, r)
			}
		}))
		defer origin.Close()
		stop, wait := startShadow(s, origin.URL+"/api/v4/contests/c/", "")
		defer stop()
		judgeAsWritten(s, 1)
		s.Must(wait())
		report := s.Admin.Get("/contests/c/shadow").Expect("agreed", 1, "verdicts.#", 0, "ranks.#", 0, "ranks_compared", 1,
			"missing_tasks", "[B]", "unjudged.*.origin_id", "[2 3]")
		expectText(t, report.Text("unjudged"), "404 Not Found", "There is no task B")
		s.Admin.Get("/contests/c/board").Expect("rows.0.country", "SE", "rows.0.cells.0.attempts", 1)
		s.Visitor.Try("GET", "/contests/c", nil).Refused(404, "contest_not_found")

		other := M{"url": "https://example.org/api/contests/d", "id": "d", "starts_at": time.Now(), "ends_at": time.Now().Add(time.Hour)}
		s.Admin.Try("PUT", "/contests/c/shadow", other).Refused(409, "other_origin")
		s.Contest("real", nil, "A")
		s.Entrant("real", "ada").Submit("real", "A")
		s.Admin.Try("PUT", "/contests/real/shadow", other).Refused(409, "contest_in_use")
	})
}
