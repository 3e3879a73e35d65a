//go:build linux

package command

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/internal/model/job"
	"podium/internal/testing/testenv"
)

// judgingPackage writes a Kattis package that asks for the double of a number.
func judgingPackage(t *testing.T, extra map[string]string) string {
	testenv.Tool(t, "python3")
	dir := filepath.Join(t.TempDir(), "double")
	for _, files := range []map[string]string{{
		"problem.yaml": "name: Double\n", ".timelimit": "5\n",
		"problem_statement/problem.tex":     `\problemname{Double} Double it.`,
		"data/secret/1.in":                  "21\n",
		"data/secret/1.ans":                 "42\n",
		"submissions/accepted/right.py":     "print(2 * int(input()))",
		"submissions/accepted/other.erl":    "main() -> ok.",
		"submissions/wrong_answer/wrong.py": "print(0)",
	}, extra} {
		for name, content := range files {
			path := filepath.Join(dir, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}

// runJudging runs a command with --json, and decodes what it prints.
func runJudging(t *testing.T, into any, args ...string) error {
	output, err := os.Create(filepath.Join(t.TempDir(), "stdout"))
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	stdout := os.Stdout
	os.Stdout = output
	failure := run(t.Context(), append(args, "--json", "--cache", t.TempDir()))
	os.Stdout = stdout
	if failure != nil && strings.Contains(failure.Error(), "making namespaces") {
		testenv.Missing(t, "no sandbox: %v", failure)
	}
	printed, err := os.ReadFile(output.Name())
	if err != nil || json.Unmarshal(printed, into) != nil {
		t.Fatalf("printed %q, and failed with %v", printed, failure)
	}
	return failure
}

func TestJudgeFailsOnlyForASystemError(t *testing.T) {
	sound := judgingPackage(t, nil)
	broken := judgingPackage(t, map[string]string{"problem.yaml": "validation: custom\n", "output_validators/check.py": "exit(0)"})
	for _, c := range []struct {
		pkg, source, verdict string
		score                float64
	}{
		{sound, "accepted/right.py", "AC", 100},
		{sound, "wrong_answer/wrong.py", "WA", 0},
		{broken, "accepted/right.py", "SE", 0},
	} {
		var got map[string]any
		err := runJudging(t, &got, "judge", c.pkg, filepath.Join(c.pkg, "submissions", c.source))
		if got["verdict"] != c.verdict || got["score"] != c.score || got["time_ms"] == nil || got["memory_kb"] == nil ||
			(err != nil) != (c.verdict == "SE") {
			t.Errorf("%s gives %v and %v", c.source, got, err)
		}
	}
}

func TestAllTestsGoesOnInASubtaskThatIsLost(t *testing.T) {
	pkg := judgingPackage(t, map[string]string{
		"problem.yaml": "name: Double\ntype: scoring\n", "data/secret/testdata.yaml": "grader_flags: min\n",
		"data/secret/2.in": "4\n", "data/secret/2.ans": "8\n",
	})
	for flag, want := range map[string]int{"--all-tests=false": 1, "--all-tests": 2} {
		var got job.Result
		if err := runJudging(t, &got, "judge", flag, pkg, filepath.Join(pkg, "submissions/wrong_answer/wrong.py")); err != nil {
			t.Fatal(err)
		}
		if len(got.Subtasks) != 1 || len(got.Tests) != want {
			t.Errorf("%s gives %+v, want %d tests of one subtask", flag, got, want)
		}
	}
}

func TestVerifyFailsOnlyForASolutionThatRanAndDisagrees(t *testing.T) {
	for _, mislabelled := range []bool{false, true} {
		extra := map[string]string{}
		if mislabelled {
			extra["submissions/wrong_answer/wrong.py"] = "print(42)"
		}
		var got struct {
			Solutions []struct {
				Path, Expected, Verdict, Skipped string
				OK                               bool
			}
		}
		err := runJudging(t, &got, "problem", "verify", judgingPackage(t, extra))
		if (err != nil) != mislabelled || len(got.Solutions) != 3 {
			t.Fatalf("got %+v and %v", got, err)
		}
		other, right, wrong := got.Solutions[0], got.Solutions[1], got.Solutions[2]
		if other.Skipped == "" || !right.OK || right.Verdict != "AC" || wrong.OK == mislabelled || wrong.Expected != "wrong_answer" {
			t.Errorf("got %+v", got)
		}
	}
}
