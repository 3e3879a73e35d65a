package pages

import (
	"testing"

	"podium/internal/core/submission"
)

func TestOnlyASubtaskThatHoldsEveryTestIsLeftOut(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ subtasks, hiddenTests, want int }{{1, 0, 0}, {1, 3, 1}, {2, 0, 2}} {
		detail := submission.Detail{
			Subtasks: make([]submission.SubtaskView, c.subtasks), HiddenTests: c.hiddenTests, Tests: []submission.TestView{{Subtask: "all"}},
		}
		leaveOutOnlySubtask(&detail)
		if len(detail.Subtasks) != c.want || (detail.Tests[0].Subtask == "") != (c.want == 0) {
			t.Errorf("%+v left %+v and %+v", c, detail.Subtasks, detail.Tests)
		}
	}
}
