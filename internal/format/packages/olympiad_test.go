package packages_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"podium/internal/format/packages"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

func readFolder(t *testing.T, files map[string]string) (spec.Package, error) {
	folder := fstest.MapFS{}
	for name, content := range files {
		folder[name] = &fstest.MapFile{Data: []byte(content)}
	}
	packs, err := packages.ReadProblemsFS(folder, ".", newStore(t))
	if err != nil {
		return spec.Package{}, err
	}
	return packs[0], nil
}

func recipesOf(p spec.Package) (text string) {
	for _, test := range p.Revision.Tests {
		text += fmt.Sprintf("%s@%s", test.Name, test.Subtask)
		if r := test.Recipe; r != nil {
			text += fmt.Sprintf("(%s%q %s)", r.Generator, r.Args, r.Solution)
		}
		text += " "
	}
	return strings.TrimSpace(text)
}

func TestACMSContestGivesItsTasksInTheOrderOfItsFile(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"tasks", "problemi"} {
		folder := fstest.MapFS{"day1/contest.yaml": {Data: []byte("name: day1\n" + key + ": [zoo, ant]\nusers: [{username: u1}]\n")}}
		for _, task := range []string{"ant", "spare", "zoo"} {
			for name, content := range map[string]string{
				"task.yaml": "name: " + task + "\ntime_limit: 1\nmemory_limit: 64\nn_input: 1\n", "input/input0.txt": "1", "output/output0.txt": "1",
			} {
				folder["day1/"+task+"/"+name] = &fstest.MapFile{Data: []byte(content)}
			}
		}
		packs, err := packages.ReadProblemsFS(folder, ".", newStore(t))
		check(t, err)
		var got []any
		for _, p := range packs {
			got = append(got, p.Slug, p.Unlisted)
		}
		equal(t, key, got, "[zoo false ant false spare true]")
	}
}

func TestAnItalianTaskKeepsItsSubtasksAndMakesWhatItLacks(t *testing.T) {
	files := map[string]string{
		"task.yaml":        "\uFEFFnome_breve: sum\r\nnome: Somma\r\ntimeout: 0.5\r\nmemlimit: 64\r\ntoken_mode: infinite\r\n",
		"gen/GEN":          "# ST: 40\r\n#COPY: testo/a.txt\r\n1 2 # small\r\n\r\n#ST:60\r\n# a note\r\n3 4\r\n",
		"gen/generator.py": "import limits", "gen/limits.py": "", "gen/valida.py": "", "testo/a.txt": "1", "testo/testo.pdf": "%PDF",
		"input/input2.txt": "3 4", "output/output2.txt": "7", "cor/correttore": "\x7fELF\r\n",
		"sol/soluzione.cpp": "", "sol/slow.cpp": "", "sol/grader.cpp": "", "sol/sum.h": "",
	}
	p, err := readFolder(t, files)
	check(t, err)
	r := p.Revision
	equal(t, "tests", recipesOf(p), `000@1([] sol/soluzione.cpp) 001@1(gen/generator.py["1" "2"] sol/soluzione.cpp) 002@2`)
	equal(t, "settings", []any{p.Slug, p.Title, r.Limits.TimeMS, r.InputFile, r.MaxScore(), r.SourceStem, *r.Precision, p.Warnings},
		"[sum Somma 500 input.txt 100 sum 0 []]")
	equal(t, "files", []int{len(r.Generators["gen/generator.py"].Files), len(r.Harness["cpp"].Files), int(r.Checker.Program.Files[0].Size)},
		"[2 2 6]")
	equal(t, "validator", p.Validators[0].Args, "map[000:[1] 001:[1] 002:[2]]")
	equal(t, "solutions", []bool{p.Solutions[0].MustPass(), p.Solutions[1].MustPass()}, "[false true]")

	files["task.yaml"] += "score_type: GroupThreshold\nscore_type_parameters: [[30, '00[01]', 2.5], [70, '.*', 1]]\n"
	files["check/manager.cpp"], files["sol/stub.cpp"] = "", ""
	p, err = readFolder(t, files)
	check(t, err)
	r = p.Revision
	equal(t, "stated groups", []any{len(r.Tests), r.Tests[2].Name, r.Subtasks[0].Threshold, r.Kind, r.Interactor.FIFOs},
		"[5 2/000 2.5 communication true]")
}

func TestAnExportOfTPSSharesTestsBetweenSubtasks(t *testing.T) {
	files := map[string]string{
		"a/problem.json": `{"code": "msg", "name": "Message", "time_limit": 1.5, "memory_limit": 2147483648, "task_type": "Communication",
			"task_type_params": "{\"task_type_parameters_Communication_num_processes\": 2}"}`,
		"a/graders/manager.cpp":            `#include "testlib.h"`,
		"a/graders/testlib.h":              "",
		"a/graders/stub.cpp":               "",
		"a/graders/msg.h":                  "",
		"a/tests/1-01.in":                  "1",
		"a/tests/1-01.out":                 "",
		"a/tests/2-01.in":                  "2",
		"a/tests/2-01.out":                 "",
		"a/statements/zh_TW.pdf":           "%PDF",
		"a/subtasks/01-few.json":           `{"score": 10, "testcases": ["1-01"]}`,
		"a/subtasks/02-full.json":          `{"score": 90, "testcases": ["1-01", "2-01"]}`,
		"a/solutions/model_solution/a.cpp": "",
		"a/solutions/time_limit/b.cpp":     "",
	}
	p, err := readFolder(t, files)
	check(t, err)
	r := p.Revision
	equal(t, "tests", recipesOf(p), "01-few/1-01@01-few 02-full/1-01@02-full 2-01@02-full")
	equal(t, "settings", []any{r.Limits.TimeMS, r.Limits.MemoryKB, r.Interactor.Processes, r.Interactor.FIFOs, p.Statements[0].Language},
		"[1500 2097152 2 false zh-TW]")
	equal(t, "files", []int{len(r.Interactor.Program.Files), len(r.Harness["cpp"].Files)}, "[2 2]")
	equal(t, "needs", r.Needs(), "[cms-build cms-scoring kind:communication line-spacing]")
	equal(t, "solutions", []any{p.Solutions[0].MustPass(), p.Solutions[1].Required}, "[true [TLE]]")
	delete(files, "a/tests/2-01.in")
	if _, err := readFolder(t, files); err == nil || !strings.Contains(err.Error(), "2-01.in") {
		t.Errorf("a missing test gave %v", err)
	}
}

func TestGeneratorsYAMLAddsTheTestsThatAreNotThere(t *testing.T) {
	files := map[string]string{
		"problem.yaml": "problem_format_version: 2025-09\nname: A\nlimits: {time_limit: 1}", "generators/gen.py": "", "generators/own/a.in": "1",
		"submissions/accepted/a.py": "", "input_validators/v.py": "", "data/secret/1-small/2-big.in": "9", "data/secret/1-small/2-big.ans": "9",
		"generators/generators.yaml": `data:
  sample: {data: [{"": {in: "1", ans: "2"}}]}
  secret:
    data:
      - small:
          test_group.yaml: {input_validator_args: [--small]}
          data: [big: gen.py 9, own: {copy: own/a}]
      - rest:
          include: [big]
          data: [r: {generate: "gen.py 'a b' {seed} {count}", count: 2}]
  invalid_input: {data: {bad: {in: x}}}`,
	}
	p, err := readFolder(t, files)
	check(t, err)
	const solution = " submissions/accepted/a.py)"
	equal(t, "tests", recipesOf(p), `sample/1@ secret/1-small/2-big@ secret/1-small/3-own@([]`+solution+` secret/2-rest/2-big@ `+
		`secret/2-rest/4-r-1@(generators/gen.py["a b" "1258180747" "1"]`+solution+
		` secret/2-rest/5-r-2@(generators/gen.py["a b" "2102446929" "2"]`+solution)
	equal(t, "validator", p.Validators[0].Args, "map[secret/1-small/2-big:[--small] secret/1-small/3-own:[--small]]")

	files["generators/generators.yaml"] = "data: {secret: {data: [a: {generate: gen.py, count: many}]}}"
	if p, err = readFolder(t, files); err != nil || !strings.Contains(strings.Join(p.Warnings, ""), "count: many") {
		t.Errorf("a package with its tests gave %v and %q", err, p.Warnings)
	}
	delete(files, "data/secret/1-small/2-big.in")
	delete(files, "data/secret/1-small/2-big.ans")
	if _, err = readFolder(t, files); fault.Code(err) != "unsupported_problem" || !strings.Contains(err.Error(), "count: many") {
		t.Errorf("a package without them gave %v", err)
	}
}

func TestAStandardPolygonPackageGetsRecipes(t *testing.T) {
	p, err := readFolder(t, map[string]string{
		"problem.xml": `<problem short-name="a"><judging><testset name="tests"><time-limit>1000</time-limit><memory-limit>268435456</memory-limit>
			<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
			<tests><test method="manual"/><test method="generated" cmd="gen 5 x" group="g"/></tests></testset></judging>
			<files><executables><executable><source path="files/gen.cpp" type="cpp.g++17"/></executable></executables></files>
			<assets><validators><validator><source path="files/v.cpp" type="cpp.g++17"/></validator></validators>
			<solutions><solution tag="main"><source path="solutions/a.cpp" type="cpp.g++17"/></solution></solutions></assets></problem>`,
		"tests/01": "1", "files/gen.cpp": "", "files/v.cpp": "", "solutions/a.cpp": "",
	})
	check(t, err)
	equal(t, "tests", recipesOf(p), `1@([] solutions/a.cpp) 2@(files/gen.cpp["5" "x"] solutions/a.cpp)`)
	equal(t, "validator", p.Validators[0].Args, "map[2:[--testset tests --group g]]")
}
