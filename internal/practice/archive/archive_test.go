package archive_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"podium/internal/core/submission"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

type M = sitetest.M

var program = M{"language": "cpp", "source": sitetest.RightCpp}

// publish imports a public problem. Their slugs are sum, sum-2 and so on.
func publish(s *sitetest.Site, settings M) string {
	slug := s.Import(sitetest.SumPackage())
	settings["public"] = true
	s.Admin.Patch("/problems/"+slug, settings)
	return slug
}

func send(s *sitetest.Site, user *sitetest.Client, slug string, verdicts ...spec.Verdict) {
	for _, verdict := range verdicts {
		user.Post("/problems/"+slug+"/submissions", program)
		s.Judge(verdict)
	}
}

func TestPracticeAtAnUnfinishedProblemIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ada := s.User("ada")
	refused := func(cause string) {
		t.Helper()
		if detail := ada.Try("POST", "/problems/blank/submissions", program).Refused(409, "not_ready").Text(
			"detail",
		); !strings.Contains(detail, cause) {
			t.Errorf("%q does not say %q", detail, cause)
		}
	}
	s.Admin.Post("/problems/blank", M{"title": "Blank"})
	s.Admin.Patch("/problems/blank", M{"public": true})
	refused("no tests")
	s.Contest("over", M{"ends_at": time.Now().Add(-time.Minute)})
	s.Admin.Post("/contests/over/tasks", M{"problem": "blank", "label": "A"})
	ada.Try("POST", "/contests/over/submissions", M{"task": "A", "language": "cpp", "source": "x", "practice": true}).Refused(409, "not_ready")
	s.Admin.Put("/problems/blank/tests", M{"input": "1 2", "answer": "3"})
	s.Admin.Post("/problems/blank/subtasks", M{"name": "empty", "points": 100})
	refused("not finished")
	ada.Get("/archive/status").Expect("submissions.#", 0)
	s.Admin.Delete("/problems/blank/subtasks?name=empty")
	send(s, ada, "blank", spec.Accepted)
}

func TestARunUsesUpNoneOfAMinutesSubmissions(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ada, path := s.User("ada"), "/problems/"+publish(s, M{})
	ada.Post(path+"/runs", program)
	for range submission.PracticePerMinute {
		ada.Post(path+"/submissions", program)
	}
	ada.Try("POST", path+"/submissions", program).Refused(429, "too_many_submissions")
}

func TestTheListHoldsPublicProblemsAndFiltersThem(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		publish(s, M{"title": "Two Piles", "tags": []string{"Math", "easy"}, "difficulty": 1})
		publish(s, M{"title": "最短路", "tags": []string{"math"}, "difficulty": 3})
		publish(s, M{"title": "Kites"})
		s.Admin.Patch("/problems/"+s.Import(sitetest.SumPackage()), M{"tags": []string{"secret"}})
		ada := s.User("ada")
		send(s, ada, "sum", spec.WrongAnswer, spec.SystemError, spec.Accepted, spec.WrongAnswer)
		send(s, ada, "sum-2", spec.TimeLimit)

		ada.Get(
			"/archive/problems",
		).Expect("total", 3, "problems.*.progress", "[solved tried <nil>]", "problems.*.solved", "[1 0 0]", "problems.*.tries", "[2 1 0]")
		for query, want := range map[string]string{
			"q=PILE": "[sum]", "q=短路": "[sum-2]", "tag=MATH": "[sum sum-2]", "tag=secret": "[]", "difficulty=3": "[sum-2]",
			"progress=solved": "[sum]", "progress=tried": "[sum-2]", "progress=unsolved": "[sum-2 sum-3]", "limit=1&after=1": "[sum-2]",
		} {
			ada.Get("/archive/problems?"+query).Expect("problems.*.slug", want)
		}
		ada.Try("GET", "/archive/problems?progress=maybe", nil).Refused(422, "invalid_parameter")
		s.Admin.Try("PATCH", "/problems/sum", M{"difficulty": 6}).Refused(422, "invalid_difficulty")
		s.Visitor.Get("/archive/tags").Expect("tags.*.name", "[Math easy]", "tags.*.problems", "[2 1]")

		s.Admin.Patch("/problems/sum", M{"public": false})
		s.Visitor.Get("/archive/problems").Expect("problems.*.slug", "[sum-2 sum-3]")
		s.Visitor.Get("/archive/status").Expect("submissions.*.problem", "[sum-2]")
		s.Visitor.Get("/archive/ranking").Expect("total", 0)
	})
}

func TestStatusStatisticsAndProfilesTellOfResultsButNotOfSources(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		publish(s, M{})
		ada, bob, idle := s.User("ada"), s.User("bob"), s.User("idle")
		for _, sent := range []struct {
			user *sitetest.Client
			ms   int64
		}{{ada, 30}, {bob, 20}, {ada, 10}} {
			sent.user.Post("/problems/sum/submissions", program)
			s.Record(job.Result{Verdict: spec.Accepted, Score: spec.FullScore, TimeMS: sent.ms, MemoryKB: 900})
		}
		bob.Post("/problems/sum/submissions", M{"language": "python3", "source": "print(3)"})
		s.Judge(spec.WrongAnswer)
		waiting := bob.Post("/problems/sum/submissions", program).Expect("status", "pending").Int("id")

		s.Visitor.Get(
			"/archive/status",
		).Expect("submissions.*.user.name", "[bob bob ada bob ada]", "submissions.*.verdict", "[<nil> WA AC AC AC]")
		for query, want := range map[string]int{"user=ADA": 2, "user=nobody": 0, "verdict=pending": 1, "language=python3": 1,
			"problem=sum&verdict=AC": 3} {
			s.Visitor.Get("/archive/status?"+query).Expect("submissions.#", want)
		}
		s.Visitor.Get("/problems/sum/statistics").Expect("solved", 2, "submissions", 4, "verdicts.*.submissions", "[3 1]",
			"languages.*.language", "[cpp python3]", "languages.*.accepted", "[3 0]", "fastest.*.time_ms", "[10 20]")
		today := time.Now().UTC().Format("2006-01-02T00:00:00Z")
		s.Visitor.Get(
			"/archive/users/bob",
		).Expect("rank", 1, "solved_problems.*.slug", "[sum]", "activity.0.start", today, "activity.0.submissions", 3)
		s.Visitor.Try("GET", "/archive/users/idle", nil).Refused(404, "profile_not_found")
		idle.Get("/archive/users/idle").Expect("rank", 0)
		ada.Try("GET", fmt.Sprint("/submissions/", waiting, "/files"), nil).Refused(404, "submission_not_found")
		for _, path := range []string{"/archive", "/archive/status", "/archive/ranking", "/archive/users/bob", "/problems/sum",
			"/problems/sum/statistics"} {
			if page := ada.Page(path); strings.Contains(page, "scanf") {
				t.Errorf("%s shows a source", path)
			}
		}
	})
}

func TestARepeatedSubmissionIsStoredOnceAndAFlagCountsAtOnce(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Post("/problems", M{"slug": "f", "title": "F", "kind": "flag", "flags": []M{{"value": "flag{x}"}}})
	ada := s.User("ada")
	ada.Try("POST", "/problems/f/submissions", M{"flag": "flag{x}"}).Refused(404, "problem_not_found")
	s.Admin.Patch("/problems/f", M{"public": true})
	for range 2 {
		ada.With("Idempotency-Key", "k").Post("/problems/f/submissions", M{"flag": "flag{y}"}).Expect("id", 1, "verdict", "WA")
	}
	ada.Post("/problems/f/submissions", M{"flag": " flag{x}\n"}).Expect("verdict", "AC")
	ada.Try("POST", "/problems/f/submissions", program).Refused(422, "flag_expected")
	ada.Get("/archive/ranking").Expect("own.solved", 1, "own.tries", 2)
}

func TestAProblemIsClosedWhileAnyoneCanScoreWithIt(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	publish(s, M{})
	s.Contest("c", M{})
	entrant, outsider := s.Entrant("c", "ada"), s.User("outsider")
	expect := func(when string, closed bool) {
		t.Helper()
		for path, body := range map[string]M{"/submissions": program, "/runs": program, "/forum/threads": {"title": "How?", "text": "So."}} {
			if reply := outsider.Try("POST", "/problems/sum"+path, body); (reply.Text("code") == "problem_in_use") != closed ||
				(reply.Status == 200) == closed {
				t.Errorf("%s, %s gives %d %s", when, path, reply.Status, reply.Body)
			}
		}
	}
	s.Admin.Post("/contests/c/tasks", M{"problem": "sum", "label": "A", "held": true})
	expect("before the task's release", false)
	s.Admin.Patch("/contests/c/tasks/A", M{"held": false})
	expect("in the contest", true)
	outsider.Get("/problems/sum")
	outsider.Try("GET", "/threads/1", nil).Refused(403, "problem_in_use")
	s.Admin.Post("/problems/sum/submissions", program)

	s.Admin.Patch("/contests/c", M{"ends_at": time.Now().Add(-time.Minute)})
	expect("after the end", false)
	s.Admin.Patch(fmt.Sprint("/contests/c/entrants/", entrant.Entrant), M{"extra_minutes": 60, "reason": "illness"})
	expect("in an extension", true)
}

func end(s *sitetest.Site, slug string) {
	s.Admin.Patch("/contests/"+slug, M{"ends_at": time.Now()})
	s.Admin.Post("/contests/"+slug+"/finalize", M{})
}

func TestAContestsResultsJoinTheArchiveOnlyWhileTheyArePublicAndFinal(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", M{"freezes_at": time.Now().Add(-time.Minute)}, "A")
		s.Admin.Patch("/problems/sum", M{"public": true})
		ada, bob, ghost := s.Entrant("c", "ada"), s.Entrant("c", "bob"), s.Entrant("c", "ghost")
		s.Admin.Patch(fmt.Sprint("/contests/c/entrants/", ghost.Entrant), M{"hidden": true, "reason": "a tester"})
		var ids []int64
		for _, user := range []*sitetest.Client{ada, bob, ghost} {
			ids = append(ids, user.Submit("c", "A"))
			s.Judge(spec.Accepted)
		}
		expect := func(ranked string, lines int) {
			t.Helper()
			s.Visitor.Get("/archive/ranking").Expect("rows.*.name", ranked)
			s.Visitor.Get("/archive/status").Expect("submissions.#", lines)
		}
		expect("[]", 0)
		end(s, "c")
		s.Visitor.Get("/contests/c/board").Expect("frozen", true)
		expect("[]", 0)
		s.Admin.Post("/contests/c/unfreeze", M{})
		expect("[ada bob]", 2)

		ruling := fmt.Sprintf("/contests/c/submissions/%d/ruling", ids[0])
		s.Admin.Put(ruling, M{"verdict": "WA", "reason": "by eye"})
		expect("[bob]", 2)
		s.Admin.Put(ruling, M{"ignored": true, "reason": "sent for another"})
		expect("[bob]", 1)
		s.Admin.Put(ruling, M{"reason": "a mistake"})
		s.Admin.Patch(fmt.Sprint("/contests/c/entrants/", bob.Entrant), M{"banned": true, "reason": "copied"})
		expect("[ada]", 1)
		s.Admin.Patch("/problems/sum", M{"public": false})
		expect("[]", 0)
		s.Admin.Patch("/problems/sum", M{"public": true})
		expect("[ada]", 1)
		s.Admin.Patch("/contests/c", M{"visibility": "private"})
		expect("[]", 0)
		s.Admin.Patch("/contests/c", M{"visibility": "public"})
		expect("[ada]", 1)
		s.Admin.Patch("/contests/c", M{"ends_at": time.Now().Add(time.Hour)})
		expect("[]", 0)
	})
}

func TestARecheckOfFlagsReachesTheRankingAndWrongFlagsStayPrivate(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", M{"rules": "ctf"})
	s.Admin.Post("/problems", M{"slug": "f", "title": "F", "kind": "flag", "flags": []M{{"value": "flag{old}"}}})
	s.Admin.Patch("/problems/f", M{"public": true})
	s.Admin.Post("/contests/c/tasks", M{"problem": "f", "label": "F"})
	s.Entrant("c", "ada").Post("/contests/c/submissions", M{"task": "F", "flag": "flag{old}"})
	s.Entrant("c", "bob").Post("/contests/c/submissions", M{"task": "F", "flag": "flag{new}"})
	end(s, "c")
	s.Visitor.Get("/archive/status").Expect("submissions.*.user.name", "[ada]")

	s.Admin.Patch("/problems/f/challenge", M{"flags": []M{{"value": "flag{new}"}}})
	s.Admin.Post("/contests/c/tasks/F/recheck", M{"reason": "a typo"})
	s.Visitor.Get("/archive/status").Expect("submissions.*.user.name", "[bob]")
	s.Visitor.Get("/archive/ranking").Expect("rows.*.name", "[bob]")
}

func TestAnExamClosesTheArchiveTheForumAndSearch(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	publish(s, M{})
	s.Contest("exam", M{}, "A")
	ada := s.Entrant("exam", "ada")
	ada.Post("/forum/threads", M{"title": "Notes", "text": "For later."})
	s.Admin.Patch("/contests/exam", M{"exam": true})
	for _, path := range []string{
		"/archive/problems", "/archive/tags", "/archive/status", "/archive/ranking", "/archive/users/ada", "/problems/sum",
		"/problems/sum/statistics",
		"/problems/sum/files/sample-1.in", "/problems/sum/forum/threads", "/forum/threads", "/threads/1", "/notifications", "/forum/reports",
		"/search?q=sum",
	} {
		ada.Try("GET", path, nil).Refused(403, "sitting_exam")
	}
	for path, body := range map[string]M{"/problems/sum/submissions": program, "/problems/sum/runs": program,
		"/threads/1/posts": {"text": "Help!"}} {
		ada.Try("POST", path, body).Refused(403, "sitting_exam")
	}
	if page := ada.Page("/contests/exam"); strings.Contains(page, `href="/archive`) || strings.Contains(page, `href="/search`) {
		t.Error("the menu offers what is closed")
	}
	ada.Post("/contests/exam/runs", M{"task": "A", "language": "cpp", "source": sitetest.RightCpp})
	s.Admin.Patch("/contests/exam", M{"ends_at": time.Now()})
	ada.Get("/threads/1")
}
