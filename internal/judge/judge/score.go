package judge

import (
	"slices"

	"podium/internal/model/job"
	"podium/internal/model/spec"
)

// scoreSheet collects the results of a job's tests, and says which tests are still worth running.
type scoreSheet struct {
	job      job.Job
	tests    []job.TestResult
	subtasks map[string]*tally
	failed   bool
	// seeking is set until a test has got one of the job's Seek verdicts, and so for ever with EveryTest.
	seeking bool
}

// tally is a subtask's progress.
type tally struct {
	spec.Subtask
	requires []*tally
	// left counts the tests that have not been run.
	left   int
	scores []spec.Score
	failed bool
	// lost is set once a failed test has brought a Min subtask to nothing.
	lost bool
}

func newScoreSheet(work job.Job) *scoreSheet {
	sheet := &scoreSheet{job: work, subtasks: map[string]*tally{}, seeking: work.EveryTest || len(work.Seek) > 0}
	for _, subtask := range work.Revision.Subtasks {
		t := &tally{Subtask: subtask}
		// Looking up only earlier subtasks rules out a cycle.
		for _, name := range subtask.Requires {
			if required := sheet.subtasks[name]; required != nil {
				t.requires = append(t.requires, required)
			}
		}
		// Folding in the indirect ones here spares every test a walk of the graph.
		for _, direct := range t.requires {
			for _, indirect := range direct.requires {
				if !slices.Contains(t.requires, indirect) {
					t.requires = append(t.requires, indirect)
				}
			}
		}
		sheet.subtasks[subtask.Name] = t
	}
	for _, test := range work.Revision.Tests {
		if t := sheet.subtasks[test.Subtask]; t != nil {
			t.left++
		}
	}
	return sheet
}

func (s *scoreSheet) wants(test spec.Test) bool {
	if s.seeking {
		return true
	}
	if s.failed && s.job.StopAtFailure {
		return false
	}
	t := s.subtasks[test.Subtask]
	// An entrant is shown every sample, whatever it is worth.
	return t == nil || test.Sample || !t.lost && !slices.ContainsFunc(t.requires, func(r *tally) bool { return r.failed })
}

func (s *scoreSheet) add(test spec.Test, result job.TestResult) {
	failed := result.Verdict != spec.Accepted
	s.failed = s.failed || failed
	s.seeking = s.seeking && !slices.Contains(s.job.Seek, result.Verdict)
	if t := s.subtasks[test.Subtask]; t != nil {
		t.left--
		t.scores = append(t.scores, result.Score)
		t.failed = t.failed || failed
		t.lost = t.lost || t.Aggregate == spec.Min && failed && result.Score == 0
	} else {
		result.Score = 0
	}
	s.tests = append(s.tests, result)
}

func (t *tally) score() spec.Score {
	unmet := func(required *tally) bool { return required.failed || required.left > 0 }
	if len(t.scores) == 0 || slices.ContainsFunc(t.requires, unmet) {
		return 0
	}
	var score spec.Score
	switch t.Aggregate {
	case spec.Min:
		if t.left == 0 {
			score = slices.Min(t.scores)
		}
	case spec.Max:
		score = slices.Max(t.scores)
	default:
		for _, part := range t.scores {
			score += part
		}
	}
	return min(score, t.Points)
}

func (s *scoreSheet) result() job.Result {
	result := job.Result{Verdict: spec.Accepted, Tests: s.tests}
	for _, test := range s.tests {
		if result.Verdict == spec.Accepted {
			result.Verdict = test.Verdict
		}
		result.TimeMS, result.MemoryKB = max(result.TimeMS, test.TimeMS), max(result.MemoryKB, test.MemoryKB)
	}
	if s.job.Trial != nil {
		return result
	}
	for _, subtask := range s.job.Revision.Subtasks {
		score := s.subtasks[subtask.Name].score()
		result.Subtasks = append(result.Subtasks, score)
		result.Score += score
	}
	if len(result.Subtasks) == 0 && !s.failed {
		result.Score = spec.FullScore
	}
	return result
}
