package packages_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"podium/internal/judge/judge"
)

var legacyPackage = `== problem.yaml
source: Spring Cup
keywords: graphs easy
validator_flags: float_absolute_tolerance 1e-3
limits: {memory: 512, time_multiplier: 2.5}
== problem_statement/problem.tex
\problemname{Caf\'e}
Find $x$. \includegraphics{map}
== problem_statement/problem.sv.pdf
%PDF
== problem_statement/map.pdf
== problem_statement/map.png
== problem_statement/editorial.png
== attachments/tool.py
== data/secret/strict/testdata.yaml
output_validator_flags: case_sensitive
== include/python3/helper.py
== submissions/accepted/old.py
print "x"
== submissions/accepted/two/main.cpp
== submissions/accepted/two/lib.h
== submissions/time_limit_exceeded/slow.c
== submissions/misc/either.c
// @EXPECTED_RESULTS@: CORRECT, TIMELIMIT
== submissions/misc/unknown.c
` + pairs(".ans", "data/sample/1", "data/secret/2", "data/secret/10", "data/secret/strict/a", "data/secret/z")

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func (p problem) solutions() string {
	var lines []string
	for _, s := range p.Solutions {
		lines = append(lines, fmt.Sprintf("%v%s%v %v %t", names(s.Program.Files), s.Program.Language, s.Required, s.Permitted, s.Skipped != ""))
	}
	return strings.Join(lines, "\n")
}

func TestKattisLegacy(t *testing.T) {
	for _, text := range []string{legacyPackage, strings.Replace(legacyPackage, "source: Spring Cup\n", "\uFEFFsource: Spring Cup\r\n", 1)} {
		p := read(t, text)
		equal(t, "about", []any{p.Title, p.Source, p.Tags}, "[Café Spring Cup [graphs easy]]")
		equal(t, "limits", []any{p.Revision.Limits, p.TimeRule}, "[{0 524288 8192 128} {2.5 1000}]")
		equal(t, "tests", p.tests(), "sample/1* secret/10 secret/2 secret/strict/a secret/z")
		equal(t, "checker", asJSON(p.Revision.Checker), `{"convention":"tokens","tokens":{"ignore_case":true,"absolute_tolerance":0.001}}`)
		equal(t, "exception", asJSON(p.Revision.Tests[3].Tokens)+asJSON(p.Revision.Tests[2].Tokens), `{"absolute_tolerance":0.001}null`)
		equal(t, "statement", p.Statements[0].Markdown, "Find $x$. <img src=\"map.png\" alt=\"\">\n")
		equal(t, "PDF", p.Statements[1].Language+p.content(*p.Statements[1].PDF), "sv%PDF\n")
		equal(t, "attachments", names(p.Attachments), "[tool.py map.png]")
		equal(t, "include", names(p.Revision.Harness["pypy3"].Files), "[helper.py]")
		equal(t, "solutions", p.solutions(), `[old.py]python2[] [AC] false
[lib.h main.cpp][] [AC] false
[either.c][] [AC TLE] false
[unknown.c][] [] true
[slow.c][TLE] [AC TLE WA OLE] false`)
		p.warns("submissions/misc")
	}
}

func TestDefaultIncludesReachEveryLanguageWithoutItsOwn(t *testing.T) {
	p := read(t, minimal+"== include/default/table.txt\n== include/zig/own.zig\n")
	equal(t, "own", names(judge.Declared{ID: "zig"}.HarnessIn(p.Revision).Files), "[own.zig]")
	catalog, err := judge.Catalog("")
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range append(catalog, judge.Declared{ID: "haskell"}) {
		equal(t, language.ID, names(language.HarnessIn(p.Revision).Files), "[table.txt]")
	}
}

func TestAttachmentsAreTakenUpToTheLimit(t *testing.T) {
	var text strings.Builder
	text.WriteString(minimal)
	for n := range 1000 {
		fmt.Fprintf(&text, "== attachments/%d.txt\n", n)
	}
	equal(t, "attachments", len(read(t, text.String()).Attachments), "1000")
	refused(t, asZip(t, text.String()+"== attachments/more.txt\n"), "too_many_files", "1000 attachments")
}

func TestFoldersOfSolutionsMayBeSpelledAsJuriesDo(t *testing.T) {
	p := read(t, minimal+"== submissions/Wrong-Answer/a.c\n== submissions/runtime_error/b.c\n== submissions/time_limit/c.c\n")
	var required []string
	for _, solution := range p.Solutions {
		required = append(required, fmt.Sprintf("%v", solution.Required))
	}
	equal(t, "required", required, "[[WA OLE] [RE MLE] [TLE]]")
}

var modernPackage = `== problem.yaml
problem_format_version: 2025-09
type: [scoring]
name: {en: Towers, zh: 塔}
source: [{name: Cup}, Camp]
constants: {max_n: 50}
limits: {time_limit: 1.1}
== statement/problem.en.md
At most {{max_n}}. ![](a%20b.png){{nextsample}}
== statement/a b.png
== output_validator/check.cpp
int n = {{max_n}};
== data/secret/test_group.yaml
output_validator_args: [one]
== data/secret/b/test_group.yaml
{max_score: 70, score_aggregation: sum, require_pass: secret/a}
== data/secret/b/3.yaml
output_validator_args: [two words]
== data/secret/a/test_group.yaml
{max_score: 30, require_pass: [sample]}
== submissions/submissions.yaml
"other/{x,y}*": {permitted: [AC, WA], required: [WA], language: pypy3}
== submissions/other/x1.py
== submissions/time_limit_exceeded/slow.c
` + pairs(".ans", "data/sample/1", "data/secret/a/1", "data/secret/b/1", "data/secret/b/2", "data/secret/b/3")

func TestKattis2025(t *testing.T) {
	p := read(t, modernPackage)
	equal(t, "about", []any{p.Title, p.Source, p.Revision.Limits.TimeMS, p.Warnings}, "[Towers Cup; Camp 1100 []]")
	equal(t, "statement", p.Statements[0].Markdown+names(p.Attachments)[0], "At most 50. ![](a%20b.png)\na b.png")
	equal(t, "validator", p.content(p.Revision.Checker.Program.Files[0].Blob), "int n = 50;\n")
	equal(t, "arguments",
		asJSON([][]string{p.Revision.Tests[0].CheckerArgs, p.Revision.Tests[3].CheckerArgs, p.Revision.Tests[4].CheckerArgs}),
		`[null,["one"],["two words"]]`)
	equal(t, "subtasks", p.Revision.Subtasks, "[{sample 0 min 0 []} {a 30 min 0 [sample]} {b 70 sum 0 [a]}]")
	equal(t, "tests", p.tests(), "sample/1*@sample=0 secret/a/1@a=30 secret/b/1@b=23.3333 secret/b/2@b=23.3333 secret/b/3@b=23.3334")
	equal(t, "solutions", p.solutions(), "[x1.py]pypy3[WA OLE] [AC WA OLE] false\n[slow.c][TLE] [AC TLE] false")
}

var scoredPackage = `== problem.yaml
type: scoring
== data/testdata.yaml
{on_reject: continue, grader_flags: ignore_sample, range: 0 100}
== data/secret/testdata.yaml
grader_flags: first_error
== data/secret/g1/testdata.yaml
{grader_flags: min, accept_score: 40, on_reject: break}
== data/secret/g2/testdata.yaml
{grader_flags: min avg, accept_score: 60}
` + pairs(".ans", "data/sample/1", "data/secret/g1/1", "data/secret/g1/deep/1", "data/secret/g2/1", "data/secret/g2/2")

func TestKattisLegacyScoring(t *testing.T) {
	p := read(t, scoredPackage)
	equal(t, "subtasks", p.Revision.Subtasks, "[{g1 40 min 0 []} {g2 60 sum 0 []}]")
	equal(t, "tests", p.tests(), "sample/1* secret/g1/1@g1=40 secret/g1/deep/1@g1=40 secret/g2/1@g2=30 secret/g2/2@g2=30")
	equal(t, "warnings", p.Warnings, "[The package has no statement.]")

	p = read(t, scoredPackage+"== data/secret/g2/testdata.yaml\n{on_reject: break}\n")
	p.warns("add up to 42")
	p = read(t,
		scoredPackage+"== problem.yaml\n{type: scoring, validation: custom score}\n== output_validators/v.py\n"+
			"== data/secret/g2/testdata.yaml\n{grader_flags: max, range: 0 60}\n",
	)
	equal(t, "scores from the validator", p.Revision.Subtasks[1], "{g2 60 max 0 []}")
}

var interactivePackage = minimal + `== problem.yaml
validation: custom interactive
== output_validators/talk/talk.cpp
== problem_statement/problem.md
Guess.
== data/sample/1.in
the secret
== data/sample/1.interaction
>5
<a<b
`

func TestKattisInteractiveShowsTheDialogueAndNotTheInput(t *testing.T) {
	p := read(t, interactivePackage)
	equal(t, "interactor", []any{p.Revision.Kind, names(p.Revision.Interactor.Program.Files), p.tests()},
		"[interactive [talk.cpp] sample/1 secret/1]")
	if !strings.Contains(p.Statements[0].Markdown, "<tr><td></td><td><pre>5</pre></td></tr>\n<tr><td><pre>a&lt;b</pre></td>") {
		t.Errorf("got %s", p.Statements[0].Markdown)
	}
	equal(t, "submit-answer", read(t, minimal+"== problem.yaml\n{problem_format_version: 2025-09, type: submit-answer}\n").Revision.Kind,
		"output")
}

var domjudgePackage = pairs(".ans",
	"data/secret/1",
) + "== problem.pdf\n== .timelimit\n2.5\n== domjudge-problem.ini\nname = \"Hello\"\ntimelimit='2.5'\nshort-name=H\ncolor=#f00\n" +
	"special_compare=compare\nallow_submit=0\n"

func TestOnlyLinkedFilesOfTheStatementFolderArePublished(t *testing.T) {
	p := read(t, minimal+"== statement/problem.en.md\n![](./a(1).png) <img src='b c.png'> [x](../data/secret/1.ans) d.png\n\n[e]: img/e.png\n"+
		"== statement/a(1).png\n== statement/b c.png\n== statement/d.png\n== statement/img/e.png\n")
	equal(t, "attachments", names(p.Attachments), "[a(1).png b c.png img/e.png]")
}

func TestDOMjudge(t *testing.T) {
	p := read(t, domjudgePackage)
	equal(t, "settings", []any{p.Title, p.Slug, p.Color, p.Revision.Limits.TimeMS, p.Statements[0].PDF != nil}, "[Hello H #f00 2500 true]")
	p.warns("allow_submit")
}

func TestBrokenKattisPackagesAreRefusedByName(t *testing.T) {
	for _, c := range []struct{ change, code, naming string }{
		{"== data/secret/1.ans\nabsent\n", "missing_file", "data/secret/1.ans"},
		{"== data/secret/1.in\nabsent\n", "missing_file", "data/secret/1.in"},
		{"== data/secret/1.in\nabsent\n== data/secret/1.ans\nabsent\n", "no_tests", "Tiny Sum"},
		{"== problem.yaml\na: b\nc: d: e\n", "invalid_yaml", "line 2"},
		{"== problem.yaml\nproblem_format_version: 2099\n", "unknown_format_version", "2099"},
		{"== problem.yaml\nvalidation: custom\n", "missing_validator", "problem.yaml"},
		{"== problem.yaml\nlimits: {memory: lots}\n", "invalid_setting", "limits.memory"},
		{"== problem.yaml\nvalidator_flags: float_tolerance\n", "invalid_setting", "float_tolerance"},
		{"== problem.yaml\ntype: multi-pass\n", "missing_validator", "output validator"},
		{"== .timelimit\nNaN\n", "invalid_setting", ".timelimit"},
		{"== .timelimit\n9999\n", "invalid_limit", "Tiny Sum"},
		{"== .timelimit\n1\n== domjudge-problem.ini\ntimelimit=2\n", "conflicting_time_limits", "domjudge-problem.ini"},
	} {
		refused(t, asZip(t, minimal+c.change), c.code, c.naming)
	}
}

func FuzzKattis(f *testing.F) {
	fuzzPackages(f, legacyPackage, modernPackage, scoredPackage, interactivePackage, domjudgePackage)
}
