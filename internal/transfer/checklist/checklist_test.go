package checklist_test

import (
	"testing"
	"testing/fstest"
	"time"

	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

type M = sitetest.M

func expect(s *sitetest.Site, ready bool, codes string) {
	s.T.Helper()
	s.Admin.Get("/contests/cup/checklist").Expect("findings.*.code", codes, "ready", ready)
}

func TestAProgrammingContestIsReadyOnceItsSolutionsHavePassedOnAWorker(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("cup", M{"visibility": "private", "starts_at": time.Now().Add(time.Hour), "languages": []string{"cpp", "java"}})
	expect(s, false, "[no_tasks no_entrants]")

	s.Admin.Patch("/contests/cup", M{"entry": "code"})
	s.Admin.Post("/contests/cup/tasks", M{"problem": s.Import(sitetest.SumPackage())})
	expect(s, false, "[no_worker no_accepted_solution]")

	solved := sitetest.SumPackage()
	solved["sum/submissions/accepted/sum.cpp"] = &fstest.MapFile{Data: []byte(sitetest.RightCpp)}
	s.Admin.Delete("/contests/cup/tasks/A")
	s.Admin.Post("/contests/cup/tasks", M{"problem": s.Import(solved)})
	s.Worker().Post("/queue/report", job.Report{Slots: 1, Degraded: true, Languages: []job.Language{{ID: "cpp"}}})
	expect(s, false, "[no_worker_for_language solutions_not_run worker_too_old sandbox_degraded]")

	s.Worker().Post("/queue/report", job.Report{Slots: 1, Abilities: judge.Abilities(), Languages: []job.Language{{ID: "cpp"}, {ID: "java"}}})
	for _, run := range []struct {
		result job.Result
		codes  string
	}{
		{job.Result{Verdict: spec.WrongAnswer}, "[no_solution_passes]"},
		{job.Result{Verdict: spec.Accepted, Score: spec.FullScore, TimeMS: 1900}, "[time_limit_tight]"},
		{job.Result{Verdict: spec.Accepted, Score: spec.FullScore, TimeMS: 10}, "[]"},
	} {
		s.Admin.Post("/contests/cup/solutions/run", M{})
		s.Admin.Get("/contests/cup/checklist").Expect("ready", false, "findings.0.code", "solutions_running")
		s.Record(run.result)
		expect(s, run.result.Verdict == spec.Accepted, run.codes)
	}
}

func TestFaultyFlagsAreFoundWithoutAWorker(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("cup", M{"rules": "ctf"})
	for _, one := range []struct {
		slug string
		flag spec.Secret
	}{
		{"sound", spec.Secret{Value: "ctf{first-flag}"}}, {"copy", spec.Secret{Value: "ctf{first-flag}"}},
		{"told", spec.Secret{Value: "ctf{in-the-text}"}},
		{"absent", spec.StandInFlag()}, {"anything", spec.Secret{Value: ".*", Regexp: true}},
	} {
		s.Admin.Post("/problems",
			M{"slug": one.slug, "title": one.slug, "kind": "flag", "flags": []spec.Secret{one.flag}, "description": "Such as ctf{in-the-text}."})
		s.Admin.Post("/contests/cup/tasks", M{"problem": one.slug, "label": one.slug})
	}
	expect(s, false, "[no_flag any_flag_is_right flag_shared flag_in_statement]")
	s.Admin.Get("/contests/cup/checklist").Expect("findings.*.task", "[absent anything copy told]")
}
