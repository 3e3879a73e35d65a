package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"mime/multipart"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/internal/model/job"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

// splitChecker accepts any two positive numbers that add up to the input, by the testlib convention.
const splitChecker = `import sys
total = int(open(sys.argv[1]).read())
parts = [int(word) for word in open(sys.argv[2]).read().split()]
sys.exit(0 if len(parts) == 2 and min(parts) > 0 and sum(parts) == total else 1)
`

// Programs for that problem. The second passes only small tests.
const (
	splitRight   = "print(1, int(input()) - 1)\n"
	splitPartial = "print(1, min(int(input()), 50) - 1)\n"
)

// testFiles packs names and contents, in pairs, as the tests page sends them.
func testFiles(t *testing.T, pairs ...string) sitetest.Upload {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(pairs); i += 2 {
		part, err := form.CreateFormFile("files", pairs[i])
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(part, pairs[i+1])
	}
	if err := form.Close(); err != nil {
		t.Fatal(err)
	}
	return sitetest.Upload{Type: form.FormDataContentType(), Content: body.Bytes()}
}

func rawFile(content string) sitetest.Upload {
	return sitetest.Upload{Type: "application/octet-stream", Content: []byte(content)}
}

func TestEditingTestsAndSubtasksMakesRevisions(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		const p = "/problems/two-parts"
		admin := s.Admin
		admin.Post("/problems/blank", M{"title": "Two parts"}).Expect("slug", "two-parts", "ready", false)
		admin.Try("GET", p+"/export", nil).Refused(422, "no_tests")
		admin.Post(p+"/subtasks", M{"name": "small", "points": 30})
		admin.Post(p+"/subtasks", M{"name": "large", "points": 70, "aggregate": "sum", "requires": []string{"small"}})
		admin.Try("POST", p+"/subtasks",
			M{"was": "small", "name": "small", "points": 30, "requires": []string{"large"}}).Refused(422, "invalid_subtask")
		admin.Try("POST", p+"/tests", testFiles(t, "1.in", "2\n", "1.out", "1 1\n", "2.in", "3\n")).Refused(422, "missing_file")
		admin.Try("POST", p+"/tests", testFiles(t, "notes.txt", "")).Refused(422, "no_tests")
		cut := testFiles(t, "1.in", "2\n", "1.out", "1 1\n")
		cut.Content = cut.Content[:len(cut.Content)-20]
		admin.Try("POST", p+"/tests", cut).Refused(422, "invalid_request")
		malformed := sitetest.Upload{Type: "multipart/form-data; boundary=b", Content: []byte("--b\r\nno header\r\n\r\n")}
		admin.Try("POST", p+"/tests", malformed).Refused(422, "invalid_request")

		packed := sitetest.Zip(t, sitetest.Files(map[string]string{
			"data/large_10.IN":     "900\n",
			"data/large_10.ANS":    "1 899\n",
			"data/large_2.in":      "800\n",
			"data/large_2.out":     "1 799\n",
			"__MACOSX/data/._x.in": "",
		}))
		admin.Post(p+"/tests",
			testFiles(t, "more.zip", string(packed.Content), "small-1.in", "5\n", "small-1.out", "0 0\n", "sample.in", "2\n", "sample.out", "1 1\n",
				"notes.txt", "")).Expect("added", 4, "ignored", "[notes.txt]")
		admin.Get(
			p+"/judging",
		).Expect("unfinished", "", "revision.tests.*.name", "[sample small-1 large_2 large_10]", "revision.tests.*.points", "[<nil> 30 35 35]")
		admin.Post(p+"/tests", testFiles(t, "small-1.ans", "2 3\n")).Expect("added", 0, "replaced", 1)
		if got := string(admin.Get(p + "/tests/small-1.ans").Body); got != "2 3\n" {
			t.Fatalf("the answer is %q", got)
		}

		revisions := admin.Get(p+"/revisions").Expect("revisions.*.number", "[5 4 3 2 1]", "revisions.0.parts", "[tests]")
		admin.Put(p+"/statements/ZH", M{"title": "两部分", "markdown": "拆分 $n$。"})
		admin.Patch(p+"/tests", M{"names": []string{"sample"}, "sample": true})
		admin.Get(p+"/revisions").Expect("revisions.#", 5)
		admin.Get(p).Expect("statements.0.language", "zh", "samples.0.input.text", "2\n")

		admin.Patch(p+"/tests", M{"names": []string{"small-1"}, "remove": true}).Expect("ready", false)
		admin.Delete(p+"/subtasks?name=small").Expect("ready", true)
		admin.Get(p+"/judging").Expect("revision.subtasks.*.requires", "[<nil>]")
		admin.Post(p+"/revisions/"+revisions.Text("revisions.0.id")+"/restore", nil)
		admin.Get(p+"/judging").Expect("revision.tests.#", 4, "revision.subtasks.1.requires", "[small]")

		admin.Put(p+"/checker", M{"convention": "testlib", "name": "check.cpp", "source": "#include \"testlib.h\"\n"})
		admin.Get(p+"/judging").Expect("lacks_testlib", true, "checker_trial.finding", "waiting")
		for range 2 {
			s.Worker().Post("/queue/finish", job.Outcome{Ticket: s.Lease().Ticket, Failure: "no testlib.h"})
		}
		admin.Get(p+"/judging").Expect("checker_trial.finding", "broken")
		admin.Try("PUT", "/testlib", rawFile("<!DOCTYPE html> registerTestlibCmd")).Refused(422, "not_testlib")
		admin.Put("/testlib", rawFile("void registerTestlibCmd();\n"))
		admin.Get(p+"/judging").Expect("lacks_testlib", "", "checker_trial.finding", "waiting")
		if files := s.Lease().Job.Revision.Checker.Program.Files; len(files) != 2 || files[1].Name != "testlib.h" {
			t.Fatalf("the checker goes out with %v", files)
		}
		for _, page := range []string{"", "/text", "/text?text=fr", "/tests", "/programs", "/solutions", "/revisions", "/rejudges", "/edit"} {
			admin.Page(p + page)
		}
		admin.Patch(p, M{"input_file": "in.txt"})
		admin.Try("PATCH", p, M{"kind": "flag"}).Refused(422, "invalid_kind")
		admin.Patch(p, M{"kind": "interactive"}).Expect("ready", false)
		admin.Get(p).Expect("input_file", "")
		admin.Page(p + "/programs")
	})
}

func TestZipsOfTestsDoNotOverwriteEachOther(t *testing.T) {
	t.Parallel()
	const p = "/problems/p"
	admin := sitetest.Start(t).Admin
	admin.Post("/problems/blank", M{"title": "p"})
	zipOf := func(names ...string) string {
		files := map[string]string{}
		for _, name := range names {
			files[name] = name
		}
		return string(sitetest.Zip(t, sitetest.Files(files)).Content)
	}
	for _, subtask := range []string{"small", "large"} {
		admin.Post(p+"/subtasks", M{"name": subtask, "points": 50})
		admin.Post(p+"/tests", testFiles(t, "a.zip", zipOf("data/"+subtask+"/1.in", "data/"+subtask+"/1.out"))).Expect("added", 1, "replaced", 0)
	}
	admin.Try("POST", p+"/tests",
		testFiles(t, "a.zip", zipOf("a/2.in", "a/2.out"), "b.zip", zipOf("b/2.in", "b/2.out"))).Refused(422, "ambiguous_test")
	admin.Post(p+"/tests?subtask=large",
		testFiles(t, "answers.zip", zipOf("2.out"), "inputs.zip", zipOf("2.in"))).Expect("added", 1, "replaced", 0)
	admin.Get(p+"/judging").Expect("revision.tests.*.name", "[small/1 large/1 2]", "revision.tests.*.subtask", "[small large large]")
}

func TestEachKindIsWrittenJudgedExportedAndJudgedAlike(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "python3")
	s := sitetest.Start(t)
	s.StartJudge(2)
	s.Contest("c", M{"rules": "ioi"})
	ada, admin := s.Entrant("c", "ada"), s.Admin
	python := func(source string) M { return M{"language": "python3", "source": source} }
	file := func(name string, content []byte) M {
		return M{"files": []M{{"name": name, "base64": base64.StdEncoding.EncodeToString(content)}}}
	}
	outputs := sitetest.Zip(t, sitetest.Files(map[string]string{"mine/1.out": "4\n", "mine/2.txt": "14\n", "mine/1.in": "2\n"}))
	for _, kind := range []struct {
		slug, kind   string
		setUp        func(p string)
		right, wrong M
	}{
		{"files", "batch", func(p string) { admin.Patch(p, M{"input_file": "in.txt", "output_file": "out.txt"}) },
			python("print(2 * int(open('in.txt').read()), file=open('out.txt', 'w'))"), python("print(4)")},
		{"hidden", "batch", func(p string) {
			admin.Put(p+"/harness/python3", M{"starter": "def solve(n): ...", "before": "import helper", "after": "print(solve(helper.read()))"})
			admin.Post(p+"/programs/python3?name=helper.py", rawFile("def read(): return int(input())\n"))
		}, python("def solve(n): return 2 * n"), python("def solve(n): return 4")},
		{"grader", "batch", func(p string) {
			admin.Post(p+"/programs/python3?name=grader.py", rawFile("import solution\nprint(solution.solve(int(input())))\n"))
		}, python("def solve(n): return 2 * n"), python("def solve(n): return 4")},
		{"talk", "interactive", func(p string) {
			admin.Put(p+"/interactor", M{"convention": "kattis", "name": "talk.py",
				"source": "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(42 if int(input()) == 2 * n else 43)\n"})
		}, python("print(2 * int(input()))"), python("input()\nprint(4)")},
		{"answers", "output", func(p string) { admin.Post(p+"/attachments/inputs", nil) }, file("mine.zip", outputs.Content),
			file("1.out", []byte("4\n"))},
		{"shared", "batch", func(p string) {
			admin.Try("PUT", p+"/harness/default", M{"before": "import helper"}).Refused(422, "language_needed")
			admin.Put(p+"/harness/python3", M{"before": "import helper"})
			admin.Post(p+"/programs/default?name=helper.py", rawFile("def read(): return int(input())\n"))
		}, python("print(2 * helper.read())"), python("print(4)")},
	} {
		p := "/problems/" + kind.slug
		admin.Post("/problems/blank", M{"title": kind.slug, "kind": kind.kind})
		admin.Patch(p, M{"time_ms": 5000})
		admin.Post(p+"/subtasks", M{"name": "all", "points": 100, "aggregate": "sum"})
		admin.Post(p+"/tests?subtask=all", testFiles(t, "1.in", "2\n", "1.out", "4\n", "2.in", "7\n", "2.out", "14\n"))
		kind.setUp(p)
		copied := admin.Post("/problems/import", sitetest.Upload{Type: "application/zip", Content: admin.Get(p + "/export").Body}).Text(
			"problems.0.slug",
		)
		for _, slug := range []string{kind.slug, copied} {
			label := admin.Post("/contests/c/tasks", M{"problem": slug}).Text("label")
			kind.right["task"], kind.wrong["task"] = label, label
			right, wrong := ada.Post("/contests/c/submissions", kind.right).Int("id"), ada.Post("/contests/c/submissions", kind.wrong).Int("id")
			ada.Await(right).Expect("verdict", "AC", "score", 100)
			ada.Await(wrong).Expect("verdict", "WA", "score", map[bool]int{true: 0, false: 50}[kind.slug == "files"])
		}
	}
	if page := ada.Page("/contests/c/tasks/C"); !strings.Contains(page, "def solve(n): ...") || strings.Contains(page, "helper") {
		t.Error("the task must show its starter code, and none that is hidden")
	}
	if page := ada.Page("/contests/c/tasks/I"); !strings.Contains(page, "<code>2.out</code>") || !strings.Contains(page, "inputs.zip") {
		t.Error("an output-only task must name its files and offer its inputs")
	}
}

func TestASavedCheckerIsTriedOnRightAndWrongAnswers(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "python3")
	s := sitetest.Start(t)
	s.StartJudge(1)
	s.Admin.Post("/problems/blank", M{"title": "p"})
	s.Admin.Put("/problems/p/tests", M{"input": "5", "answer": "2 3"})
	for finding, source := range map[string]string{
		"sound": splitChecker, "accepts_wrong": "pass", "rejects_answer": "raise SystemExit(1)", "broken": "raise SystemExit(3)",
	} {
		s.Admin.Put("/problems/p/checker", M{"convention": "testlib", "name": "check.py", "source": source})
		sitetest.Eventually(t, "the trial", func() bool { return s.Admin.Get("/problems/p/judging").Text("checker_trial.finding") != "waiting" })
		s.Admin.Get("/problems/p/judging").Expect("checker_trial.finding", finding)
	}
	s.Admin.Put("/problems/p/checker", M{"convention": "tokens", "tokens": M{"absolute_tolerance": 1e-6}})
	s.Admin.Get("/problems/p/judging").Expect("checker_trial", "")
}

func TestAProblemIsWrittenInTheBrowserAndSolvedByAnother(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "python3")
	s := sitetest.Start(t)
	s.StartJudge(1)
	dir := t.TempDir()
	saved := func(pairs ...string) (paths []string) {
		for i := 0; i < len(pairs); i += 2 {
			paths = append(paths, filepath.Join(dir, pairs[i]))
			s.Must(os.WriteFile(paths[i/2], []byte(pairs[i+1]), 0o600))
		}
		return paths
	}
	setter := s.Admin.Window()
	setter.Go("/library")
	setter.Click("button", "New problem")
	setter.Fill("title", "Two parts")
	setter.ClickAndLoad("button", "Create")
	setter.Fill("markdown", "Split $n$ into **two** positive parts.")
	setter.See(".statement-preview strong", "two")
	setter.ClickAndLoad("button", "Save")

	setter.ClickAndLoad(".tabs a", "Tests")
	for _, subtask := range [][]string{{"name", "small", "points", "30"}, {"name", "large", "points", "70", "requires", "small"}} {
		setter.Click("button", "Add a subtask")
		setter.Fill(subtask...)
		setter.ClickAndLoad("button", "Save")
	}
	setter.Choose(
		".drop input",
		saved("sample.in", "2\n", "sample.out", "1 1\n", "small-1.in", "9\n", "small-1.out", "4 5\n", "big.in", "900\n", "big.out",
			"450 450\n")...)
	setter.See("#readiness", "The subtask large has no tests")
	setter.Click("[name=names][value=big]", "")
	setter.Eval(
		`((list) => (list.value = '"large"', list.dispatchEvent(new Event('change', {bubbles: true}))))(document.querySelector('.card-head ` +
			`select'))`,
	)
	setter.Wait("!document.querySelector('#readiness .notice')")

	setter.Click("[name=names][value=small-1]", "")
	setter.ClickAndLoad("button", "Make samples")
	setter.Wait("document.querySelectorAll('.list .pill').length === 2")

	setter.ClickAndLoad(".tabs a", "Checker")
	setter.Fill("convention", "testlib")
	setter.Choose("#checker [type=file]", saved("check.py", splitChecker)...)
	setter.Wait("document.querySelector('#checker [name=name]').value === 'check.py'")
	setter.ClickAndLoad("#checker button", "Save")
	setter.See("#checker-trial", "rejects wrong ones")

	setter.ClickAndLoad(".tabs a", "Solutions")
	setter.Choose(".drop input", saved("right.py", splitRight)...)
	setter.See("#solutions .verdict.AC", "")
	setter.ClickAndLoad(".tabs a", "Settings")
	setter.Fill("time_ms", "5000")
	setter.ClickAndLoad("button", "Save")

	s.Contest("c", M{"rules": "ioi"})
	s.Admin.Post("/contests/c/tasks", M{"problem": "two-parts", "label": "A"})
	player := s.Entrant("c", "ada").Window()
	player.Go("/contests/c/tasks/A")
	player.See(".statement", "positive parts")
	player.Fill("language", "python3")
	player.Write(splitPartial)
	player.Click("button", "Submit")
	player.See("#latest-submissions td.number:not(.muted)", "30")
	player.Choose(".editor [type=file]", saved("right.py", splitRight)...)
	player.Click("button", "Submit")
	player.See("#latest-submissions", "Accepted")
	s.Admin.Get("/contests/c/board").Expect("rows.0.score", 100)
}
