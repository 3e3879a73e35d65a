package bench_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"podium/internal/cli/bench"
	"podium/internal/testing/sitetest"
)

func TestAQuickRunChecksItsAnswersGivesNoVerdictAndLeavesNothing(t *testing.T) {
	sitetest.Binary(t)
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	// This would be a real site's, and must not be used.
	t.Setenv("PODIUM_BLOBS", "not a URL")
	output, log, status := sitetest.Run(t, "bench", "--quick", "--json", "--only", "idle,reads,sockets,flags,statements,workers")
	var result struct{ Rows []bench.Row }
	if err := json.Unmarshal([]byte(output), &result); err != nil || status != 0 {
		t.Fatalf("status %d, %v:\n%s", status, err, log)
	}
	rows := map[string]bench.Row{}
	for _, row := range result.Rows {
		if rows[row.Name] = row; row.Verdict != "" {
			t.Errorf("%s has a verdict", row.Name)
		}
	}
	for _, name := range []string{"reads", "sockets", "flags"} {
		if row := rows[name]; row.Podium <= 0 || row.Ratio != row.Podium/row.Baseline {
			t.Errorf("%s is %+v", name, row)
		}
	}
	if row, found := rows["read-statements"]; !found || row.Podium != 0 {
		t.Errorf("board reads: %+v", row)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAnUnknownMeasurementIsRefusedWithTheKnownOnes(t *testing.T) {
	if _, log, status := sitetest.Run(t, "bench", "--only", "speed"); status != 1 || !strings.Contains(log, "idle, reads") {
		t.Errorf("status %d: %s", status, log)
	}
}
