package reference

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// listIfPassed fixes a suite's list of tests by the run of an accepted solution that has passed them all.
func (s *Service) listIfPassed(ctx context.Context, done queue.Job, path string, result job.Result) error {
	if result.Verdict != spec.Accepted {
		return nil
	}
	target, err := s.problems.ByID(ctx, done.ProblemID)
	if err != nil || !slices.ContainsFunc(target.Calibrators(), func(solution spec.Solution) bool { return solution.Path == path }) {
		return err
	}
	present, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return err
	}
	// A lower full score may clash with grades that were given, so that is for the teacher to confirm.
	if len(present.Tests) > 0 && present.WithList(result.Found).MaxScore() < present.MaxScore() {
		return nil
	}
	if err := s.fixList(ctx, target.ID, done.RevisionID, result); !errors.Is(err, errNoList) {
		return err
	}
	return nil
}

var errNoList = fault.Conflict("no_list", "That run has found no tests in the suite as it is now. Run the solution again.")

// ConfirmList makes the tests that a run of one of its solutions has found those of a suite.
func (s *Service) ConfirmList(ctx context.Context, target *problem.Problem, submissionID int64) error {
	judgement, err := s.queue.Judgement(ctx, submissionID, 1)
	if judgement == nil {
		return cmp.Or(err, errNoList)
	}
	return s.fixList(ctx, target.ID, judgement.RevisionID, judgement.Result.V)
}

func (s *Service) fixList(ctx context.Context, problemID, judgedRevisionID int64, result job.Result) error {
	judged, err := s.problems.OwnRevision(ctx, problemID, judgedRevisionID)
	if err != nil {
		return err
	}
	_, err = s.contests.UpdateProblem(ctx, problemID, func(_ *problem.Problem, revision *spec.Revision) (bool, error) {
		if len(result.Found) == 0 || !reflect.DeepEqual(judged.Suite, revision.Suite) {
			return false, errNoList
		}
		*revision = judge.WithList(*revision, result)
		return true, nil
	})
	return err
}

// Trial is a run of a solution on a suite whose list is still to be fixed.
type Trial struct {
	Path string `json:"path"`
	Run
	Tests []job.TestResult `json:"tests,omitempty"`
	// Confirmable says that it has found tests.
	Confirmable bool `json:"confirmable,omitempty"`
}

// Trials returns each solution's latest run on the suite as it is now.
func (s *Service) Trials(ctx context.Context, target *problem.Problem) (trials []Trial, _ error) {
	table, err := s.SolutionTable(ctx, target)
	if err != nil {
		return nil, err
	}
	for _, row := range table {
		if len(row.Runs) == 0 || row.Runs[0].Stale {
			continue
		}
		trial := Trial{Path: row.Path, Run: row.Runs[0]}
		judgement, err := s.queue.Judgement(ctx, trial.Submission, 1)
		if err != nil {
			return nil, err
		}
		if judgement != nil {
			trial.Tests, trial.Confirmable = judgement.Result.V.Tests, len(judgement.Result.V.Found) > 0
		}
		trials = append(trials, trial)
	}
	return trials, nil
}

// WarnOfEquipment adds to a package's warnings what its tests need and no worker has.
func (s *Service) WarnOfEquipment(ctx context.Context, pack *spec.Package) error {
	needs := pack.Revision.Suite.Equipment()
	if len(needs) == 0 {
		return nil
	}
	lacks, err := s.queue.Lacking(ctx, needs)
	if len(lacks) > 0 {
		pack.Warnings = append(pack.Warnings,
			locale.Say("No worker has all that its tests need, so its submissions would wait. Missing: %s.", strings.Join(lacks, ", ")).String())
	}
	return err
}
