package challenge_test

import (
	"strings"
	"testing"

	"podium/internal/testing/sitetest"
)

func TestTheTilesWaitForAPersonalTimerAsTheBoardDoes(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, M{"timer_minutes": 60}, "A")
	ada := team(s, "ada", 1)[0]
	if overview := ada.Page(base); strings.Contains(overview, base+"/challenges") || !strings.Contains(overview, "Start the timer") {
		t.Errorf("the overview should lead to the timer alone:\n%s", overview)
	}
	if refusal := ada.Fetch("GET", base+"/challenges", nil); refusal.Status != 403 ||
		!strings.Contains(string(refusal.Body), "start your timer") {
		t.Errorf("got %d: %s", refusal.Status, refusal.Body)
	}
	ada.Post(base+"/timer", M{})
	if !strings.Contains(ada.Page(base), base+"/challenges") || !strings.Contains(ada.Page(base+"/challenges"), "Title A") {
		t.Error("the challenges did not appear")
	}
}
