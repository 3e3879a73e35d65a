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
	// verdict is that of the first test that failed and decides.
	verdict spec.Verdict
	// seeking is set until a test has got one of the job's Seek verdicts, and so for ever with EveryTest.
	seeking bool
}

// tally is a subtask's progress.
type tally struct {
	spec.Subtask
	requires []*tally
	// left counts the tests that have not been run.
	left int
	// required says that another subtask requires this one.
	required bool
	scores   []spec.Score
	failed   bool
	// lost is set once a failed test has brought a Min subtask to nothing.
	lost bool
}

func newScoreSheet(work job.Job) *scoreSheet {
	sheet := &scoreSheet{job: work, subtasks: map[string]*tally{}, verdict: spec.Accepted}
	sheet.seeking = work.EveryTest || len(work.Seek) > 0
	for _, subtask := range work.Revision.Subtasks {
		t := &tally{Subtask: subtask}
		// Looking up only earlier subtasks rules out a cycle.
		for _, name := range subtask.Requires {
			if required := sheet.subtasks[name]; required != nil {
				t.requires, required.required = append(t.requires, required), true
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
	if s.seeking || s.job.Revision.Grader != nil {
		return true
	}
	if s.failed && s.job.StopAtFailure {
		return false
	}
	t := s.subtasks[test.Subtask]
	// An entrant is shown every sample, whatever it is worth.
	return t == nil || test.Sample || !t.lost && !slices.ContainsFunc(t.requires, func(r *tally) bool { return r.failed })
}

// decides is false for a sample that has no bearing on the score, where the score is what counts.
func (s *scoreSheet) decides(test spec.Test) bool {
	if !test.Sample || len(s.subtasks) == 0 || s.job.StopAtFailure {
		return true
	}
	t := s.subtasks[test.Subtask]
	return t != nil && (t.required || t.Points > 0 && (test.Points > 0 || t.Aggregate.NeedsAll()))
}

func (s *scoreSheet) add(test spec.Test, result job.TestResult) {
	failed := result.Verdict != spec.Accepted
	if s.verdict == spec.Accepted && s.decides(test) {
		s.verdict = result.Verdict
	}
	s.failed = s.failed || failed
	s.seeking = s.seeking && !slices.Contains(s.job.Seek, result.Verdict)
	if t := s.subtasks[test.Subtask]; t != nil {
		t.left--
		t.scores = append(t.scores, result.Score)
		t.failed = t.failed || failed
		t.lost = t.lost || t.Aggregate.NeedsAll() && failed && result.Score == 0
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
	case spec.Product:
		share := 1.0
		for _, part := range t.scores {
			share *= float64(part) / float64(max(t.Points, 1))
		}
		if t.left == 0 {
			score = spec.RoundScore(share * t.Points.Points())
		}
	case spec.Min, spec.Threshold:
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
	result := job.Result{Verdict: s.verdict, Tests: s.tests}
	for _, test := range s.tests {
		result.TimeMS, result.MemoryKB = max(result.TimeMS, test.TimeMS), max(result.MemoryKB, test.MemoryKB)
	}
	if s.job.Trial != nil {
		return result
	}
	for _, subtask := range s.job.Revision.Subtasks {
		score := s.subtasks[subtask.Name].score()
		if s.job.Revision.Grader != nil {
			score = 0
		} else if places := s.job.Revision.Precision; places != nil && score < subtask.Points {
			score = min(score.Round(*places), subtask.Points)
		}
		result.Subtasks = append(result.Subtasks, score)
		result.Score += score
	}
	if len(result.Subtasks) == 0 && !s.failed {
		result.Score = spec.FullScore
	}
	return result
}
