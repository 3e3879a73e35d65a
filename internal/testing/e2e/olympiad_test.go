package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/internal/testing/sitetest"
)

func TestARemoteWorkerMakesAndValidatesAPackagesTests(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", M{})
	files := sitetest.Files(map[string]string{
		"problem.yaml":               "problem_format_version: 2025-09\nname: Double\n",
		"generators/generators.yaml": "data: {sample: {data: [a: gen.py 1]}, secret: {data: [b: gen.py 20]}}",
		"generators/gen.py":          "import sys; print(sys.argv[1])",
		"input_validators/v.py":      "int(input()); exit(42)",
		"submissions/accepted/a.py":  "print(2 * int(input()))",
	})
	slug := s.Import(files)
	problem := "/problems/" + slug
	s.Admin.Post("/contests/c/tasks", M{"problem": slug, "label": "A"})
	player := s.Entrant("c", "ada")
	player.Page("/contests/c/tasks/A")
	early := player.Post("/contests/c/submissions", M{"task": "A", "language": "python3", "source": "print(int(input()) * 2)"}).Int("id")
	window := s.Admin.Window()
	window.Go(problem + "/tests")
	window.See("#readiness", "made 0 of 2 tests")

	token := s.Admin.Post("/workers", M{"name": "far"}).Text("token")
	sitetest.Spawn(t, "worker", "--server", s.URL, "--token", token, "--data", t.TempDir(), "--slots", "1", "--cache", sitetest.JudgeCache(t))
	player.Await(early).Expect("verdict", "AC")
	if answer := s.Admin.Get(problem + "/tests/secret/2-b.ans").Body; string(answer) != "40\n" {
		t.Errorf("the answer is %q", answer)
	}
	revisions := s.Admin.Get(problem + "/revisions").Int("revisions.#")
	s.Admin.Post("/problems/import?replace=true", sitetest.Zip(t, files)).Expect("problems.0.slug", slug)
	s.Admin.Get(problem+"/revisions").Expect("revisions.#", revisions)
	s.Admin.Put(problem+"/tests", M{"name": "fruit", "input": "banana", "answer": "2"})
	sitetest.Eventually(t, "the validator", func() bool { return s.Admin.Get(problem+"/judging").At("validation.invalid.fruit") != nil })
	window.Go(problem + "/tests")
	window.Click("summary", "Invalid input")
	window.See("pre", "banana")
	if found := s.Admin.Get("/contests/c/checklist").Body; !strings.Contains(string(found), "invalid_inputs") {
		t.Errorf("the checklist says %s", found)
	}
}

func TestEachKindOfAnOlympiadCanBeWrittenInTheBrowser(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.StartJudge(1)
	window := s.Admin.Window()
	const repeats = `import sys, os
first = not os.path.exists("kept"); open("kept", "w")
%s
if input() != ("1" if first else "2"): exit(43)
if first: open("nextpass.in", "w").write("2")
exit(42)`
	for _, c := range []struct{ kind, form, program, grader string }{
		{kind: "multi-pass", form: "#checker", program: strings.Replace(repeats, "%s", "", 1)},
		{kind: "interactive-multi-pass", form: "#interactor", program: strings.Replace(repeats, "%s", "print(2 - first, flush=True)", 1)},
		{kind: "communication", form: "#interactor", program: `import sys
to, back = open(sys.argv[2], "w"), open(sys.argv[1])
print(input(), file=to, flush=True); print(int(back.readline() == "1\n"))`},
		{kind: "two-steps", grader: `import sys
if sys.argv[1] == "0": sys.stdout = open(sys.argv[2], "w")
else: sys.stdin = open(sys.argv[2])
import solution`},
	} {
		problem := "/problems/" + c.kind
		s.Admin.Post("/problems/blank", M{"slug": c.kind, "title": c.kind, "kind": c.kind})
		s.Admin.Put(problem+"/tests", M{"input": "1", "answer": "1"})
		window.Go(problem + "/programs?language=python3")
		if c.form == "#checker" {
			window.Fill("convention", "kattis")
		}
		if c.form == "" {
			path := filepath.Join(t.TempDir(), "manager.py")
			s.Must(os.WriteFile(path, []byte(c.grader), 0o600))
			window.Choose("#graders input[type=file]", path)
		} else {
			window.Fill("name", "jury.py")
			window.Write(c.program)
			window.Click(c.form+" button", "Save")
		}
		awaitReady(t, s.Admin, problem)
		for source, verdict := range map[string]string{"print(input())": "AC", "input(); print(3)": "WA"} {
			s.Admin.Await(s.Admin.Post(problem+"/submissions", M{"language": "python3", "source": source}).Int("id")).Expect("verdict", verdict)
		}
	}
}
