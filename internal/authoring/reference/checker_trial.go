package reference

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/text/fault"
)

// mostTriedBytes bounds the answers that a checker is tried on, since they travel in the job.
const mostTriedBytes = 7 << 20

// The texts of the two runs that try a checker. No solution's path starts with a slash.
const (
	rightOutputs = "/checker/right"
	wrongOutputs = "/checker/wrong"
)

// triedTests is how many tests a checker is tried on.
const triedTests = 5

// Finding says what trying a checker has shown.
type Finding string

// The findings.
const (
	CheckerWaiting Finding = "waiting"
	CheckerSound   Finding = "sound"
	// CheckerBroken does not compile, or crashes or exits oddly.
	CheckerBroken       Finding = "broken"
	CheckerRejectsRight Finding = "rejects_answer"
	CheckerAcceptsWrong Finding = "accepts_wrong"
)

// CheckerTrial is the outcome of giving a checker the jury's answers, and then spoilt ones.
type CheckerTrial struct {
	Finding Finding `json:"finding" doc:"waiting, sound, broken, rejects_answer or accepts_wrong."`
	Message string  `json:"message,omitempty"`
}

// triable returns the tests with the shortest answers. It returns none unless the revision has a
// checker program that reads what the submission itself wrote.
func triable(revision *spec.Revision) []spec.Test {
	if revision.Checker.Program == nil || revision.Kind.Traits().Interacts || revision.Kind.Traits().Repeats ||
		slices.ContainsFunc(revision.Subtasks, func(subtask spec.Subtask) bool { return subtask.Aggregate == spec.Threshold }) {
		return nil
	}
	tests := slices.DeleteFunc(slices.Clone(revision.Tests), func(test spec.Test) bool { return test.Answer.Size > mostTriedBytes })
	slices.SortStableFunc(tests, func(a, b spec.Test) int { return cmp.Compare(a.Answer.Size, b.Answer.Size) })
	return tests[:min(len(tests), triedTests)]
}

// TryChecker queues the trial of a problem's checker program, in place of any earlier one.
func (s *Service) TryChecker(ctx context.Context, by *account.User, target *problem.Problem) error {
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return err
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		for _, outputs := range []string{rightOutputs, wrongOutputs} {
			if err := s.ForgetRuns(ctx, target.ID, outputs); err != nil {
				return err
			}
			if len(triable(revision)) == 0 {
				continue
			}
			if err := s.enqueue(ctx, by, &submission.Submission{ProblemID: target.ID, Text: outputs}, nil, queue.Setting, 0); err != nil {
				return err
			}
		}
		return nil
	})
}

// RetryBrokenCheckers tries again each checker that failed in its trial, as one does for as long as
// the site has no testlib.h.
func (s *Service) RetryBrokenCheckers(ctx context.Context, by *account.User) error {
	var ids []int64
	err := s.db.Select(ctx, &ids, "SELECT problem_id FROM "+submission.OffBoardRows+" s WHERE purpose = ? AND verdict = ? AND text = ?",
		string(submission.ForReference), int64(spec.SystemError), rightOutputs)
	for _, id := range ids {
		target, err := s.problems.ByID(ctx, id)
		if err == nil {
			err = s.TryChecker(ctx, by, target)
		}
		if err != nil {
			return err
		}
	}
	return err
}

func (s *Service) checkerJob(revision spec.Revision, wrong bool) (job.Job, error) {
	revision.Tests = triable(&revision)
	if len(revision.Tests) == 0 {
		return job.Job{}, fault.Invalid("nothing_to_judge", "The problem has no tests, so nothing can be judged.")
	}
	// Every test then runs, whatever its subtask requires.
	revision.Subtasks = slices.Clone(revision.Subtasks)
	for i := range revision.Subtasks {
		revision.Subtasks[i].Requires, revision.Subtasks[i].Aggregate = nil, spec.Sum
	}
	work := job.Job{Revision: revision, CheckOnly: true}
	for _, test := range revision.Tests {
		output, err := s.blobs.Read(test.Answer.Hash)
		if err != nil {
			return work, err
		}
		if wrong {
			output = spoil(output)
		}
		work.Files = append(work.Files, job.File{Name: test.Name + ".out", Content: output})
	}
	return work, nil
}

// spoil changes every digit and letter of an answer but keeps its shape, so that a checker which
// only reads the format is found out.
func spoil(answer []byte) []byte {
	spoilt := bytes.Map(func(char rune) rune {
		switch {
		case char == '9':
			return '1'
		case char == 'z' || char == 'Z':
			return char - 25
		case '0' <= char && char < '9', 'a' <= char && char < 'z', 'A' <= char && char < 'Z':
			return char + 1
		}
		return char
	}, answer)
	if bytes.Equal(spoilt, answer) {
		return append([]byte("wrong\n"), answer...)
	}
	return spoilt
}

// CheckerTrial returns what the latest trial of a problem's checker has shown, or nil if there is none.
func (s *Service) CheckerTrial(ctx context.Context, problemID int64) (*CheckerTrial, error) {
	latest, err := s.latestRuns(ctx, problemID)
	if len(latest[rightOutputs]) == 0 || len(latest[wrongOutputs]) == 0 {
		return nil, err
	}
	right, rightErr := s.queue.Judgement(ctx, latest[rightOutputs][0].ID, 1)
	wrong, wrongErr := s.queue.Judgement(ctx, latest[wrongOutputs][0].ID, 1)
	switch {
	case right != nil && right.Failure != "":
		return &CheckerTrial{CheckerBroken, right.Failure}, nil
	case right == nil || wrong == nil:
		return &CheckerTrial{Finding: CheckerWaiting}, cmp.Or(rightErr, wrongErr)
	case wrong.Failure != "":
		return &CheckerTrial{CheckerBroken, wrong.Failure}, nil
	case right.Result.V.Verdict != spec.Accepted:
		return &CheckerTrial{CheckerRejectsRight, right.Explanation()}, nil
	// A checker that scores may accept everything, and tell outputs apart by their points.
	case wrong.Result.V.Verdict == spec.Accepted && wrong.Result.V.Score >= right.Result.V.Score:
		return &CheckerTrial{Finding: CheckerAcceptsWrong}, nil
	}
	return &CheckerTrial{Finding: CheckerSound}, nil
}
