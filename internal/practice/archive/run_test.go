package archive_test

import (
	"fmt"
	"strings"
	"testing"

	"podium/internal/core/testrun"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

func TestARunGetsNoHiddenTestWaitsForSubmissionsAndCountsNowhere(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		publish(s, M{})
		ada, bob := s.User("ada"), s.User("bob")
		replaced := ada.Post("/problems/sum/runs", program).Int("id")
		id := ada.Post("/problems/sum/runs", program).Int("id")
		bob.Post("/problems/sum/submissions", program)
		s.Judge(spec.WrongAnswer)
		run := fmt.Sprint("/runs/", id)
		ada.Get(run).Expect("status", "pending")

		lease := s.Lease()
		if tests := lease.Job.Revision.Tests; len(tests) != 1 || !tests[0].Sample {
			t.Fatalf("the run has the tests %v", tests)
		}
		ada.Try("POST", "/problems/sum/runs", program).Refused(409, "run_in_progress")
		s.Worker().Post("/queue/finish", job.Outcome{Ticket: lease.Ticket, Result: &job.Result{Verdict: spec.Accepted, Score: spec.FullScore}})
		ada.Get(run).Expect("verdict", "AC")

		ada.Try("GET", fmt.Sprint("/runs/", replaced), nil).Refused(404, "run_not_found")
		bob.Try("GET", run, nil).Refused(404, "run_not_found")
		s.Admin.Try("GET", fmt.Sprint("/submissions/", id), nil).Refused(404, "submission_not_found")
		s.Visitor.Get("/archive/status").Expect("submissions.*.user.name", "[bob]")
		s.Visitor.Get("/archive/ranking").Expect("total", 0)
		ada.Try("POST", "/problems/sum/runs",
			M{"language": "c", "source": "x", "input": strings.Repeat("1", testrun.MaxInput+1)}).Refused(413, "input_too_large")
	})
}

func TestAProblemIsTriedSolvedAndRankedInTheBrowser(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	publish(s, M{})
	s.StartJudge(1)
	w := s.User("ada").Window()
	w.Go("/archive")
	w.ClickAndLoad("td a", "Sum")
	w.Write("print(int(input().split()[0]) * 7)\n")
	w.Fill("language", "python3")
	w.Click("button", "Run on the samples")
	w.See(".run .verdict", "Wrong answer")
	w.See(".run pre", "7")

	w.Write(sitetest.RightPython)
	w.Click("button", "My own input")
	w.Fill("input", "20 22\n")
	w.Click("button", "Run on this input")
	w.See(".run pre", "42")
	w.Click("button.primary", "Submit")
	w.See("#latest-submissions", "Accepted")
	w.Go("/archive/ranking")
	w.ClickAndLoad("a", "Your rank: 1")
	w.See("h2", "1 submission in the last year")
}
