package submission

import (
	"strings"
	"testing"

	"podium/internal/store/db/dbtest"
)

func TestWhatAUserSentIsFoundWithoutWalkingTheSiteOrTheContest(t *testing.T) {
	t.Parallel()
	var plan []struct {
		ID      int    `db:"id"`
		Parent  int    `db:"parent"`
		NotUsed int    `db:"notused"`
		Detail  string `db:"detail"`
	}
	err := dbtest.SQLite(
		t,
	).Select(t.Context(), &plan, "EXPLAIN QUERY PLAN SELECT s.score FROM submissions s WHERE "+sentBetween+" ORDER BY s.id", 1, 1, 1, 1, 0,
		9)
	if err != nil || len(plan) == 0 {
		t.Fatalf("got %v, %v", plan, err)
	}
	for _, step := range plan {
		if strings.HasPrefix(step.Detail, "SCAN s") || strings.Contains(step.Detail, "submissions_by_contest") {
			t.Errorf("the plan has %q", step.Detail)
		}
	}
}
