package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// careful returns a client that asks for cautions, as pages do.
func careful(c *sitetest.Client) *sitetest.Client { return c.With("Prefer", "caution") }

func sumWithAnswer(answer string) fstest.MapFS {
	pack := sitetest.SumPackage()
	pack["sum/data/secret/1.ans"] = &fstest.MapFile{Data: []byte(answer)}
	return pack
}

func expectText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %.2000q", part, text)
		}
	}
}

func TestATestIsMendedAndRejudgedFromThePagesAlone(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	s.Admin.Post("/contests/c/tasks/import", sitetest.Zip(t, sumWithAnswer("wrong\n")))
	ada := s.Entrant("c", "ada")
	ada.Submit("c", "A")
	s.Judge(spec.WrongAnswer)

	w := s.Admin.Window()
	stopJudging := func() {
		w.Go("/contests/c/jury/tasks")
		w.Click("button", "Edit")
		w.Click("[name=judging_stopped]", "")
		w.Fill("reason", "A wrong answer file.")
		w.ClickAndLoad("button", "Save")
	}
	stopJudging()
	waiting := ada.Submit("c", "A")

	w.ClickAndLoad("a", "Problem")
	w.ClickAndLoad(".tabs a", "Tests")
	expectText(t, s.Admin.Fetch("GET", "/api/v1/problems/sum/tests/secret/1.ans", nil).Header.Get("Content-Disposition"), "secret_1.ans")
	w.Choose(".drop input", saved(t, "secret_1.ans", []byte("41337\n")))
	w.See(".consequence", "secret/1: another answer")
	w.ClickAndLoad("button", "Replace")
	w.See(".card-head", "2 tests")

	w.Go("/contests/c/jury/rejudges")
	w.ClickAndLoad("button", "Start the rejudge")
	s.Judge(spec.Accepted)
	ada.Get(fmt.Sprint("/submissions/", waiting)).Expect("status", "pending")
	w.Click("button:enabled", "Apply")
	w.ClickAndLoad(".confirm button", "Apply")
	stopJudging()
	s.Judge(spec.Accepted)
	s.Visitor.Get("/contests/c/board").Expect("rows.0.solved", 1, "rows.0.cells.0.attempts", 1)

	w.Choose("[data-api$='/tasks/import'] input", saved(t, "mended.zip", sitetest.Zip(t, sumWithAnswer("041337\n")).Content))
	w.See(".consequence", "secret/1: another answer, of 7 bytes instead of 6")
	w.ClickAndLoad("button", "Replace")
	s.Admin.Get("/contests/c/tasks").Expect("tasks.#", 1)
	expectText(t, s.Admin.Page("/api/v1/problems/sum/tests/secret/1.ans"), "041337")
}

func TestATestOrAPackageIsReplacedOnRequest(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	const tests = "/problems/sum/tests"
	answer := func() string { return s.Admin.Page("/api/v1" + tests + "/secret/1.ans") }

	expectText(t, s.Admin.Try("POST", tests, testFiles(t, "1.ans", "7")).Refused(422, "missing_file").Text("detail"), "replace=true")
	careful(s.Admin).Try("POST", tests, testFiles(t, "1.in", "3 4", "1.ans", "7")).Refused(409, "test_exists").Expect("go_on_with", "replace")
	s.Admin.Post(tests+"?replace=true", testFiles(t, "1.ans", "mended")).Expect("added", 0, "replaced", 1)
	expectText(t, answer(), "mended")
	s.Admin.Put(tests, M{"name": "extra/1", "input": "1"})
	s.Admin.Try("POST", tests+"?replace=true", testFiles(t, "1.ans", "7")).Refused(422, "ambiguous_test")

	s.Admin.Post("/contests/c/tasks/import?replace=true", sitetest.Zip(t, sumWithAnswer("packed"))).Expect("problems.0.slug", "sum")
	expectText(t, answer(), "packed")
	s.Admin.Get("/contests/c/audit").Expect("entries.0.action", "problem_replaced")
	s.Admin.Post("/problems/import?replace=true", sitetest.Zip(t, sumWithAnswer("again"))).Expect("problems.0.slug", "sum")
	expectText(t, answer(), "again")

	// Nobody replaces what is not theirs, and a program that does not ask gets a second task as ever.
	s.Admin.Post("/users", M{"name": "eve", "role": "staff"})
	s.Admin.Put("/contests/c/jury/eve", M{"role": "judge"})
	s.As("eve").Post("/contests/c/tasks/import?replace=true", sitetest.Zip(t, sumWithAnswer("hers"))).Expect("problems.0.slug", "sum-2")
	s.Admin.Post("/contests/c/tasks/import", sitetest.Zip(t, sitetest.SumPackage())).Expect("problems.0.slug", "sum-3")
	expectText(t, answer(), "again")
}

func TestDoubtfulResultsAreHeldUpAndAStoredTableNeverChanges(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		const c = "/contests/c"
		s.Contest("c", M{"medals": M{"gold": 1}}, "A")
		ada := s.Entrant("c", "ada")
		s.Admin.Try("GET", c+"/ceremony", nil).Refused(409, "nothing_solved")
		ada.Submit("c", "A")
		s.Admin.Try("GET", c+"/ceremony", nil).Refused(409, "unsettled_submissions").Expect("go_on_with", "force")
		s.Judge(spec.Accepted)

		rejudge := func() string {
			path := "/rejudges/" + s.Admin.Post(c+"/rejudges", M{}).Text("id")
			s.Judge(spec.Accepted)
			return path
		}
		first := rejudge()
		s.Admin.Put("/problems/sum/tests", M{"input": "2 2", "answer": "4"})
		s.Admin.Get(first).Expect("outdated", true)
		s.Admin.Try("POST", first+"/apply", M{}).Refused(409, "rejudge_outdated")
		s.Admin.Post(first+"/apply?force=true", M{})

		second := rejudge()
		s.Admin.Patch(c, M{"ends_at": time.Now()})
		s.Admin.Try("POST", c+"/finalize", M{}).Refused(409, "open_rejudge")
		s.Admin.Try("GET", c+"/ceremony", nil).Refused(409, "open_rejudge")
		s.Admin.Get(c+"/ceremony?force=true").Expect("provisional", true, fmt.Sprint("medals.", ada.Entrant), "")
		s.Admin.Post(second+"/apply", M{})
		s.Admin.Get(c+"/ceremony").Expect(fmt.Sprint("medals.", ada.Entrant), "gold")
		s.Admin.Post(c+"/finalize", M{})

		s.Admin.Patch(c, M{"medals": M{"silver": 1}})
		s.Admin.Get(c+"/results").Expect("number", 2, "medals.silver", 1)
		expectText(t, s.Admin.Page("/api/v1"+c+"/results/export?table=1"), "gold")
		expectText(t, s.Admin.Page("/api/v1"+c+"/results/export?table=2"), "silver")
	})
}

func TestARulingThatTakesNothingAwayKeepsTheSubtasksAndCanBeUndone(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", M{"rules": "ioi", "best_per_subtask": true}, "A")
	ada := s.Entrant("c", "ada")
	const half = 50 * spec.Point
	for _, subtasks := range [][]spec.Score{{half, 0}, {0, half}} {
		ada.Submit("c", "A")
		s.Record(job.Result{Verdict: spec.WrongAnswer, Score: half, Subtasks: subtasks})
	}
	for _, step := range [][2]int{{50, 100}, {60, 100}, {20, 50}} {
		s.Admin.Put("/contests/c/submissions/1/ruling", M{"verdict": "WA", "score": step[0], "reason": "Why not."})
		s.Visitor.Get("/contests/c/board").Expect("rows.0.score", step[1])
	}
	w := s.Admin.Window()
	w.Go("/submissions/1")
	w.Click("button", "Correct")
	w.Fill("verdict", "", "reason", "Undone.")
	w.ClickAndLoad("button", "Save")
	s.Visitor.Get("/contests/c/board").Expect("rows.0.score", 100)
}

func TestOnlyTheJuryChangesAListedTeam(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", M{"team_size": 3})
	ada, list := s.User("ada"), sitetest.CSV("team,username\nRed,ada\n")
	s.Admin.Post("/contests/c/entrants/import", list)
	team := "/contests/c/entrants/" + ada.Get("/contests/c").Text("entrant")
	ada.Try("PATCH", team+"/profile", M{"name": "Blue"}).Refused(403, "listed_by_jury")
	ada.Try("DELETE", team+"/members/ada", nil).Refused(403, "listed_by_jury")
	s.Admin.Post("/contests/c/entrants/import", list).Expect("added", 0, "changed", 0)

	bob := s.User("bob")
	own := bob.Post("/contests/c/entrants", M{"team": "Green"}).Text("id")
	bob.Patch("/contests/c/entrants/"+own+"/profile", M{"name": "Teal"})
	s.Admin.Get("/contests/c/audit").Expect("entries.0.description", "Renamed Green to Teal.")
}

func TestNewTimesAndAVirtualRunSayWhatWouldNotCount(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A", "B")
	ada := s.Entrant("c", "ada")
	ada.Submit("c", "A")
	s.Judge(spec.Accepted)
	careful(s.Admin).Patch("/contests/c", M{"starts_at": time.Now().Add(-time.Minute)})
	later := careful(s.Admin).Try("PATCH", "/contests/c", M{"starts_at": time.Now()}).Refused(409, "expires_submissions")
	expectText(t, later.Text("detail"), "1 submission was sent")
	careful(s.Admin).Patch("/contests/c", M{"ends_at": time.Now()})

	s.Contest("other", nil)
	s.Admin.Post("/contests/other/tasks", M{"problem": "sum"})
	expectText(t, careful(ada).Try("POST", "/contests/c/virtual", M{}).Refused(409, "tasks_closed").Text("detail"), "A: A contest")
	careful(ada).Post("/contests/c/virtual?force=true", M{})
	ada.Post("/contests/c/virtual/finish", M{})
	s.Admin.Post("/contests/other/tasks", M{"problem": "sum-2"})
	expectText(t, careful(ada).Try("POST", "/contests/c/virtual", M{}).Refused(409, "tasks_closed").Text("detail"), "No task takes")
	// A program that asks for no cautions starts its run.
	ada.Post("/contests/c/virtual", M{})
}

func TestAProblemsEditorsHearOfAJudgeErrorInTheArchive(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		for _, name := range []string{"owner", "other"} {
			s.Admin.Post("/users", M{"name": name, "role": "staff"})
		}
		owner, ada := s.As("owner"), s.User("ada")
		owner.Post("/problems/import", sitetest.Zip(t, sitetest.SumPackage()))
		owner.Patch("/problems/sum", M{"public": true})
		owner.Get("/notifications").Expect("judge_errors", "")
		id := ada.Post("/problems/sum/submissions", M{"language": "cpp", "source": sitetest.RightCpp}).Text("id")
		s.Judge(spec.SystemError)

		expectText(t, ada.Page("/submissions/"+id), "editors have been told")
		expectText(t, owner.Page("/library"), `id="bell"`)
		expectText(t, owner.Page("/notifications"), `href="/submissions/`+id)
		owner.Page("/submissions/" + id)
		s.As("other").Get("/notifications").Expect("judge_errors", "")

		rejudge := owner.Post("/problems/sum/rejudges", M{"verdict": "SE"}).Text("id")
		s.Judge(spec.Accepted)
		owner.Post("/rejudges/"+rejudge+"/apply", M{})
		owner.Get("/notifications").Expect("judge_errors", "")
	})
}

func TestTheEditorKeepsTitlesInputsAndLimitsRight(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	const p = "/problems/p"
	s.Admin.Post("/problems/blank", M{"slug": "p", "title": "求和", "kind": "output"})
	s.Admin.Put(p+"/statements/zh", M{"markdown": "求和。"})
	s.Admin.Put(p+"/statements/en", M{"title": "Addition", "markdown": "Add."})
	s.Admin.Put(p+"/tests", M{"name": "1", "input": "old", "answer": "1"})
	s.Admin.Patch(p, M{"public": true})
	s.Admin.Get("/audit").Expect("entries.0.action", "problem_published",
		"entries.0.description", "Changed the problem p: public = true (was false).")
	s.Visitor.Get("/search?q=addition").Expect("results.0.title", "Addition")
	expectText(t, s.Visitor.Page("/archive?q=addition"), "<bdi>Addition</bdi>")
	expectText(t, s.Visitor.With("Accept-Language", "zh-CN").Page(p), "<bdi>求和</bdi>")

	s.Admin.Post(p+"/attachments/inputs", M{})
	s.Admin.Put(p+"/tests", M{"name": "1", "input": "new", "answer": "1"})
	packed := s.Visitor.Fetch("GET", "/api/v1"+p+"/files/inputs.zip", nil).OK().Body
	inputs, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	s.Must(err)
	input, err := fs.ReadFile(inputs, "1.in")
	s.Must(err)
	expectText(t, string(input), "new")
	s.Admin.Patch(p, M{"kind": "batch"})
	s.Visitor.Try("GET", p+"/files/inputs.zip", nil).Refused(404, "file_not_found")

	expectText(t, s.Admin.Try("PATCH", p, M{"memory_kb": 256}).Refused(422, "invalid_limit").Text("detail"), "256 MiB give 262144")
	s.Import(sitetest.SumPackage())
	s.Admin.Get("/problems?q=SU").Expect("problems.*.slug", "[sum]")
	s.Admin.Get("/problems?q=和").Expect("problems.*.slug", "[p]")
}

func TestSearchJoinsAThreadsTitleWithItsReplies(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Admin.Post("/forum/threads", M{"title": "Slow Dijkstra", "text": "It times out."})
		s.Admin.Post("/threads/1/posts", M{"text": "Try lazy deletion."})
		for query, want := range map[string]string{"dijkstra+lazy": "#post-2", "slow+dijkstra": "#post-1", "dijkstra": "#post-1"} {
			expectText(t, s.Visitor.Get("/search?q="+query).Expect("results.#", 1).Text("results.0.url"), want)
		}
		s.Visitor.Get("/search?q=times+lazy").Expect("results.#", 0)
	})
}
