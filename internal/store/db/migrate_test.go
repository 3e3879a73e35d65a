package db

import (
	"math"
	"slices"
	"testing"
)

func TestJobsThatWaitThroughAnUpgradeKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	d, err := connect(t.Context(), "", t.TempDir())
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	defer d.Close()
	const format1 = 17
	must(d.migrate(t.Context(), format1))
	must(d.Exec(t.Context(), "INSERT INTO users VALUES (7, 'ada', 'ada', '', '', '', 'member', '', FALSE, '', 0, '', 0)"))
	must(d.Exec(t.Context(), "INSERT INTO problems VALUES (8, 'p', 'p', '', 'batch', 7, FALSE, 0, TRUE, '{}', 0)"))
	for i, old := range []struct {
		purpose                         string
		contest, task, entrant, rejudge int
	}{
		{"contest", 2, 3, 4, 0}, {"contest", 2, 3, 4, 5}, {"practice", 2, 3, 0, 0}, {purpose: "reference"}, {purpose: "samples"},
		{purpose: "input"},
	} {
		must(d.Exec(t.Context(), "INSERT INTO submissions VALUES (?, ?, 7, 8, ?, ?, ?, 'cpp', '', '', 0, NULL, NULL, 1, 0, 0, 0, 0, NULL, 0)",
			i+1, old.purpose, old.contest, old.task, old.entrant))
		must(d.Exec(t.Context(), "INSERT INTO jobs VALUES (?, ?, 1, 20, 0, 0, '', 0, 0, 0, 0, 0, 0, ?, 0)", i+1, i+1, old.rejudge))
	}
	must(d.migrate(t.Context(), math.MaxInt64))

	var got []string
	must(d.Select(t.Context(), &got,
		"SELECT concat_ws(' ', requester, user_id, problem_id, contest_id, board_task_id, language) FROM jobs ORDER BY id"))
	want := []string{
		"submission 7 8 2 3 cpp", "rejudge 7 8 2 3 cpp", "submission 7 8 2 0 cpp", "reference 7 8 0 0 cpp", "run 7 8 0 0 cpp", "run 7 8 0 0 cpp",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
