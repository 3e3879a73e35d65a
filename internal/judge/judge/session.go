package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

// session is one job in one slot.
type session struct {
	*Judge
	slot *slot
	// dir is removed when the job ends.
	dir   string
	job   job.Job
	blobs *blob.Dir
	// built and compilerMessage are set once the submission has been built. The job's further lanes share the program.
	built           *submission
	compilerMessage string
	// found holds the tests of a suite whose list is not fixed yet.
	found []spec.Test
	// conceal takes the setter's hidden code out of text that the entrant may read.
	conceal concealer
	// selfTesting is set if the job is a language's self-test.
	selfTesting bool
}

func (s *session) judgeJob(ctx context.Context) (job.Result, error) {
	switch {
	case s.job.Revision.Unmade() > 0 && len(s.job.Files) > 0:
		// Making them would pass for the program's own success.
		return job.Result{}, fault.Invalid("nothing_to_judge", "The problem has no tests, so nothing can be judged.")
	case s.job.Revision.Unmade() > 0:
		return s.makeTests(ctx)
	case len(s.job.Validators) > 0:
		return s.validateInputs(ctx)
	}
	kind, tests, err := s.plan()
	if err != nil {
		return job.Result{}, err
	}
	err = kind.prepare(ctx, s)
	if s.job.Revision.Suite != nil {
		// Only now are its tests known.
		tests = s.cases()
	}
	sheet := newScoreSheet(s.job)
	if failure, ok := errors.AsType[*compileError](err); ok {
		result := sheet.result()
		result.Verdict, result.Score, result.CompilerMessage = spec.CompileError, 0, s.conceal.apply(failure.message)
		return result, nil
	}
	if errors.Is(err, errStaticData) {
		kind = unloadable{kind}
	} else if err != nil {
		return job.Result{}, err
	}
	// Only a program's runs are slow enough to share out.
	another := kinds[s.job.Revision.Kind]
	if s.built == nil || len(tests) == 1 {
		another = nil
	}
	if err := s.runTests(ctx, kind, another, tests, sheet); err != nil {
		return job.Result{}, err
	}
	result := sheet.result()
	result.CompilerMessage, result.Found = s.conceal.apply(s.compilerMessage), s.found
	if s.job.Revision.Grader != nil && len(result.Subtasks) > 0 && !s.job.CheckOnly {
		if err := s.regrade(ctx, &result); err != nil {
			return job.Result{}, err
		}
	}
	return result, nil
}

func inTest(name string, err error) error {
	if refusal := fault.As(err); refusal != nil {
		return fault.Invalid(refusal.Code, "In test %s: %s", name, refusal)
	}
	return fmt.Errorf("test %s: %w", name, err)
}

// plan picks the kind and its tests, and refuses a job that cannot be finished.
func (s *session) plan() (kind, []testCase, error) {
	revision := s.job.Revision
	if s.job.Trial != nil {
		return planTrial(s)
	}
	newKind, known := kinds[revision.Kind]
	if s.job.CheckOnly {
		newKind, known = kinds[spec.OutputOnly], true
	}
	if !known {
		return nil, nil, fault.Invalid("kind_not_judged", "This judge cannot run a problem of the kind %q.", string(revision.Kind))
	}
	if len(revision.Tests) == 0 && revision.Suite == nil {
		return nil, nil, fault.Invalid("nothing_to_judge", "The problem has no tests, so nothing can be judged.")
	}
	for _, test := range revision.Tests {
		for _, file := range []spec.Blob{test.Input, test.Answer} {
			if file.Hash != "" && !s.blobs.Has(file.Hash) {
				return nil, nil, fmt.Errorf("test %s: the file %s is not in the store", test.Name, file.Hash)
			}
		}
	}
	return newKind(), s.cases(), nil
}

func (s *session) cases() []testCase {
	tests := make([]testCase, len(s.job.Revision.Tests))
	for i, test := range s.job.Revision.Tests {
		tests[i] = testCase{Test: test, inputPath: s.pathOf(test.Input), answerPath: s.pathOf(test.Answer)}
	}
	return tests
}

// pathOf gives an empty file for a blob that a test does without, as an interactive one may.
func (s *session) pathOf(file spec.Blob) string {
	if file.Hash == "" {
		return os.DevNull
	}
	return s.blobs.Path(file.Hash)
}

func (s *session) report(test testCase, tried attempt) job.TestResult {
	subtask := s.subtaskCalled(test.Subtask)
	if subtask.Aggregate == spec.Threshold {
		tried.ruling = tried.againstThreshold(subtask.Threshold)
	}
	result := job.TestResult{
		Name: test.Name, Verdict: tried.verdict, TimeMS: tried.timeMS, MemoryKB: tried.memoryKB,
		Score:          spec.RoundScore(test.Points.Points() * tried.share),
		JuryMessage:    excerpt([]byte(tried.juryMessage), job.ExcerptBytes),
		EntrantMessage: excerpt([]byte(tried.entrantMessage), job.ExcerptBytes),
	}
	if tried.points != nil && s.job.Revision.Grader != nil {
		// The grader may scale it.
		result.Score = *tried.points
	} else if tried.points != nil {
		result.Score = min(*tried.points, cmp.Or(test.Points, subtask.Points))
	}
	if test.Sample || tried.verdict != spec.Accepted {
		result.Output = excerpt(tried.output, s.outputExcerptBytes())
		result.Errors = excerpt([]byte(s.conceal.apply(string(tried.errors))), job.ExcerptBytes)
	}
	return result
}

func (s *session) subtaskCalled(name string) spec.Subtask {
	subtasks := s.job.Revision.Subtasks
	if at := slices.IndexFunc(subtasks, func(subtask spec.Subtask) bool { return subtask.Name == name }); at >= 0 {
		return subtasks[at]
	}
	return spec.Subtask{}
}

func (s *session) outputExcerptBytes() int {
	if s.job.Trial != nil {
		return job.TrialOutputBytes
	}
	return job.ExcerptBytes
}
