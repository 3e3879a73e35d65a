//go:build linux

package judge

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"podium/internal/model/job"
	"podium/internal/model/spec"
)

func TestWhoDecidesAfterATestlibInteractor(t *testing.T) {
	f := open(t)
	for _, c := range []struct {
		decider spec.Decider
		checker spec.Checker
		want    spec.Verdict
		needs   string
	}{
		{spec.ByChecker, spec.Checker{Convention: spec.Lines}, spec.WrongAnswer, "interactor-decider"},
		{spec.ByChecker, spec.Checker{Convention: spec.Tokens}, spec.WrongAnswer, "interactor-decider"},
		{"", spec.Checker{Convention: spec.Lines}, spec.Accepted, ""},
		{spec.ByInteractor, spec.Checker{Convention: spec.Lines}, spec.Accepted, ""},
		{"", spec.Checker{Convention: spec.Testlib, Program: f.source("run", "cmp -s $2 $3")}, spec.WrongAnswer, ""},
		{spec.ByInteractor, spec.Checker{Convention: spec.Testlib, Program: f.source("run", "exit 1")}, spec.Accepted, "interactor-decider"},
	} {
		problem := f.problem("", "7\n")
		problem.Kind, problem.Checker = spec.Interactive, c.checker
		problem.Interactor = &spec.Interactor{Convention: spec.Testlib, Program: *f.source("run", "read n; echo $n > $2"), DecidedBy: c.decider}
		f.expect(t, c.want, submit(problem, "sh", "echo 0"))
		f.expect(t, spec.Accepted, submit(problem, "sh", "echo 7"))
		if needs := strings.Join(problem.Needs(), " "); needs != c.needs {
			t.Errorf("%+v needs %q", c, needs)
		}
	}
}

func TestTestlibPointsFollowTheirScale(t *testing.T) {
	f := open(t)
	for scale, want := range map[spec.PointScale]string{
		spec.ShareOrPercent: "[WA 35 AC 70]", spec.AsPoints: "[AC 70 WA 2]", spec.AsPercent: "[WA 35 WA 0.7]",
	} {
		// The two tests differ only in their worth.
		problem := f.problem("", "", "", "")
		problem.Checker = spec.Checker{Convention: spec.Testlib, Points: scale, Program: f.source("run", "echo points $(cat $2) >&2; exit 7")}
		problem.Subtasks = []spec.Subtask{{Name: "all", Points: 70 * spec.Point, Aggregate: spec.Sum}}
		for i, points := range []spec.Score{20, 50} {
			problem.Tests[i].Subtask, problem.Tests[i].Points = "all", points*spec.Point
		}
		var got []any
		for _, given := range []string{"50", "1"} {
			result, err := f.Run(t.Context(), submit(problem, "sh", "echo "+given), f.blobs)
			check(t, err)
			got = append(got, result.Verdict, result.Score)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("the scale %q gives %v, want %s", scale, got, want)
		}
	}
}

func TestASampleDecidesAScoredVerdictOnlyIfItBearsOnTheScore(t *testing.T) {
	t.Parallel()
	all, samples := spec.Subtask{Name: "all", Points: spec.FullScore, Aggregate: spec.Sum}, spec.Subtask{Name: "0", Aggregate: spec.Min}
	dependent := all
	dependent.Requires = []string{"0"}
	for i, c := range []struct {
		subtasks   []spec.Subtask
		in         string
		passOrFail bool
		want       string
	}{
		{[]spec.Subtask{all}, "", false, "AC 100"},
		{[]spec.Subtask{all}, "all", false, "AC 100"},
		{[]spec.Subtask{samples, all}, "0", false, "AC 100"},
		{[]spec.Subtask{samples, dependent}, "0", false, "WA 0"},
		{[]spec.Subtask{all}, "", true, "WA 0"},
		{nil, "", false, "WA 0"},
	} {
		tests := []spec.Test{{Sample: true, Subtask: c.in}, {Subtask: "all", Points: spec.FullScore}}
		sheet := newScoreSheet(job.Job{Revision: spec.Revision{Tests: tests, Subtasks: c.subtasks}, StopAtFailure: c.passOrFail})
		sheet.add(tests[0], job.TestResult{Verdict: spec.WrongAnswer})
		if sheet.wants(tests[1]) {
			sheet.add(tests[1], job.TestResult{Verdict: spec.Accepted, Score: spec.FullScore})
		}
		if result := sheet.result(); fmt.Sprint(result.Verdict, " ", result.Score) != c.want {
			t.Errorf("case %d gives %+v", i, result)
		}
	}
}

func TestGlobalArraysFarPastTheLimitAreMemoryLimit(t *testing.T) {
	f := open(t)
	f.need(t, "c")
	for source, want := range map[string]spec.Verdict{
		"int z[100005][100005]; int main(int n) { z[n][n] = 1; return z[1][2]; }":                      spec.MemoryLimit,
		"int y[40000][40000], z[40000][40000]; int main(int n) { z[n][n] = y[n][0]; return z[1][2]; }": spec.MemoryLimit,
		"int z[10005][10005]; int main(int n) { z[n][n] = 1; return z[1][2]; }":                        spec.Accepted,
		"int z[10005][10005], *volatile p; int main(int n) { z[n][n] = *p; return z[1][2]; }":          spec.RuntimeError,
	} {
		f.expect(t, want, submit(f.problem("", ""), "c", strings.Replace(source, "(int n)", "(int n, char **_)", 1)))
	}
}

func TestASourceInAnotherEncodingIsNamedOnlyIfItCannotRun(t *testing.T) {
	f := open(t)
	f.need(t, "c")
	f.need(t, "python3")
	const gbk, program = "\xc7\xf3\xba\xcd\n", "int main(void) { return 0; }\n"
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + program)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, c := range []struct {
		language, source string
		want             spec.Verdict
		naming           string
	}{
		{"python3", "pass\n# " + gbk, spec.CompileError, "Line 2 of main.py is not UTF-8"},
		{"python3", "# coding: gbk\n# " + gbk, spec.Accepted, ""},
		{"c", "// " + gbk + program, spec.Accepted, ""},
		{"c", string(wide), spec.CompileError, "UTF-16"},
	} {
		if result := f.expect(t, c.want, submit(f.problem("", ""), c.language, c.source)); !strings.Contains(result.CompilerMessage, c.naming) {
			t.Errorf("%q gives: %s", c.source, result.CompilerMessage)
		}
	}
}

// javaShapes fills as many bytes as it is told, in the shape that it is told.
const javaShapes = `public class Main {
  static class Node { Node next; long value; }
  static Object kept;
  public static void main(String[] args) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    int bytes = in.nextInt(), piece = in.nextInt();
    if (piece == 0) for (int i = 0; i < bytes / 24; i++) { Node node = new Node(); node.next = (Node) kept; kept = node; }
    else kept = new byte[bytes / piece][piece];
  }
}`

func TestJavaDataOfAnyShapeFitsUnderTheLimit(t *testing.T) {
	f := open(t)
	f.need(t, "java")
	const most = 64 << 20 * 85 / 100
	var tests []string
	for _, piece := range []int{0, 560_004, 1_100_000, most} {
		tests = append(tests, fmt.Sprintln(most, piece), "")
	}
	result := f.expect(t, spec.MemoryLimit, submit(f.problem(append(tests, fmt.Sprintln(80<<20, 1<<20), "")...), "java", javaShapes))
	for _, test := range result.Tests[:4] {
		if test.Verdict != spec.Accepted {
			t.Errorf("got %+v", test)
		}
	}
}

func TestPythonProgramsStartAtTheirMainModuleOrEntry(t *testing.T) {
	f := open(t)
	f.need(t, "python3")
	f.expect(t, spec.Accepted, submit(f.checked(spec.Kattis, "__init__.py", "", "__main__.py", "exit(42)"), "sh", ":"))

	problem := f.problem("", "7\n")
	driver := f.source("__init__.py", "", "__main__.py", "import solution; print(solution.f())")
	problem.Harness = map[string]spec.Harness{"python3": {Files: driver.Files}}
	f.expect(t, spec.Accepted, submit(problem, "python3", "def f(): return 7"))

	for entry, want := range map[string]string{"": "__main__.py", "b.py": "b.py", "pkg.C": "C.java", "DKt": "d.kt", "Inner": "E.java"} {
		folder := files("a.py", "", "main.py", "", "__main__.py", "", "b.py", "", "C.java", "", "d.kt", "", "E.java", "class Inner {}")
		if EntryFirst(folder, entry); folder[0].Name != want {
			t.Errorf("the entry %q starts at %s", entry, folder[0].Name)
		}
	}
}
