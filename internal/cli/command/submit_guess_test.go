package command

import (
	"strings"
	"testing"

	"podium/internal/model/job"
	"podium/internal/model/spec"
)

func TestATaskIsGuessedOnlyWhenOneFits(t *testing.T) {
	tasks := []remoteTask{
		{
			"A",
			"Black Friday",
			spec.Batch,
		},
		{"B", "A1 Paper", spec.Batch},
		{"C", "Paper Cuts", spec.Batch},
		{"C2", "两数之和", spec.Batch},
		{"warm-up", "Hello", spec.Flag},
	}
	for path, want := range map[string]string{
		"a.cpp": "A", "B.PY": "B", "a_slow.py": "A", "b2.cpp": "B", "c2.cpp": "C2", "blackfriday.cpp": "A", "a1paper.java": "B", "friday.c": "A",
		"cup/c/Main.java": "C", "两数之和.py": "C2",
		"paper.cpp": "--task: B (A1 Paper), C (Paper Cuts).", "b/a.cpp": "--task: A (Black Friday), B (A1 Paper).",
		"main.cpp": "C (Paper Cuts), C2 (两数之和).",
	} {
		task, err := chooseTask(tasks, "", []string{path})
		if err == nil && task.Label != want || err != nil && (len(want) < 3 || !strings.HasSuffix(err.Error(), want)) {
			t.Errorf("%s goes to %q (%v), not %q", path, task.Label, err, want)
		}
	}
	if task, err := chooseTask(tasks, "", nil); task.Label != "warm-up" {
		t.Errorf("a flag goes to %q (%v)", task.Label, err)
	}
	if _, err := chooseTask(tasks[:1], "", nil); err == nil || !strings.Contains(err.Error(), "No open task takes that") {
		t.Errorf("a flag for a contest of programs gives %v", err)
	}
	if task, err := chooseTask(tasks, "black friday", []string{"b.cpp"}); task.Label != "A" {
		t.Errorf("a named task gives way to %q (%v)", task.Label, err)
	}
}

func TestALanguageIsGuessedAmongThoseAllowed(t *testing.T) {
	offered := []job.Language{
		{ID: "cpp", Extensions: []string{".cpp"}},
		{ID: "python3", Extensions: []string{".py"}},
		{ID: "pypy3", Extensions: []string{".py"}},
	}
	for _, c := range []struct{ file, allowed, want string }{{"a.cpp", "", "cpp"}, {"a.py", "", "python3"}, {"a.py", "cpp pypy3", "pypy3"},
		{"a.py", "cpp", ""}} {
		if got, err := guessLanguage(offered, strings.Fields(c.allowed), []job.File{{Name: c.file}}); got != c.want ||
			(err != nil) != (got == "") {
			t.Errorf("%+v gives %q, %v", c, got, err)
		}
	}
}
