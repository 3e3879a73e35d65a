package submission

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/account"
	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/fault"
	"podium/internal/job"
	"podium/internal/problem"
	"podium/internal/score"
	"podium/internal/spec"
)

// A run tries a program without submitting it. It goes through the queue as a submission of no
// contest, which only its author can read, and which their next run replaces.
const (
	// onSamples judges the program on the problem's samples.
	onSamples Purpose = "samples"
	// onInput runs it once on the submission's Text.
	onInput Purpose = "input"

	// MaxRunInput bounds the input of a run, in bytes.
	MaxRunInput = 256 << 10
	// A user may start runBurst runs at once, and then one at each runInterval.
	runBurst, runInterval = 20, 5 * time.Second
)

var runPurposes = []string{string(onSamples), string(onInput)}

func (p Purpose) isRun() bool { return p == onSamples || p == onInput }

// RunRequest is a program to try. Without an Input it is tried on the samples.
type RunRequest struct {
	Request
	Input *string
}

// RunView is what its author learns of a run.
type RunView struct {
	ID              int64         `json:"id"`
	Status          Status        `json:"status" doc:"pending, judging or done."`
	Verdict         *spec.Verdict `json:"verdict" doc:"On one's own input nothing is checked, and AC says only that the program ended well."`
	CompilerMessage string        `json:"compiler_message,omitempty"`
	Tests           []TestView    `json:"tests,omitempty" doc:"One for each sample, or one for the input."`
}

// RunInContest tries a program on a task that the caller may submit to.
func (s *Service) RunInContest(ctx context.Context, seat *contest.Seat, request RunRequest) (RunView, error) {
	if err := s.Contests.RefuseIfSitting(ctx, seat.User, seat.ID); err != nil {
		return RunView{}, err
	}
	task, target, err := s.OpenTask(ctx, seat, request.Task)
	if err != nil {
		return RunView{}, err
	}
	if seat.Entrant != nil {
		err = seat.Entrant.RefuseIfBanned()
	}
	if _, refusal := purposeOf(seat, task, seat.Entrant == nil && seat.Phase() == score.Ended, request.ReceivedAt); err != nil || refusal != nil {
		return RunView{}, cmp.Or(err, refusal)
	}
	if !seat.Clock(seat.Entrant).InTime(request.ReceivedAt) {
		if err := s.admitAfterEnd(ctx, seat, task); err != nil {
			return RunView{}, err
		}
	}
	revision, err := s.Problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return RunView{}, err
	}
	if !OffersRuns(seat, revision) {
		return RunView{}, errNoRuns
	}
	return s.StartRun(ctx, seat.User, target, seat.Languages, request)
}

var errNoRuns = fault.Conflict("no_runs", "A program for this problem can only be submitted, not tried.")

// OffersRuns reports whether programs can be tried on a revision, in a contest or for nil outside any.
// A program can print the hidden code that it is built with, so a contest that shows its entrants no
// output offers no runs of a problem that has some.
func OffersRuns(seat *contest.Seat, revision *spec.Revision) bool {
	if seat != nil && !seat.Observes() && seat.FeedbackLevel() == contest.FeedbackVerdict {
		for _, harness := range revision.Harness {
			if len(harness.Files) > 0 || harness.Before+harness.After != "" {
				return false
			}
		}
	}
	return revision.Kind == spec.Batch || revision.Kind == spec.Interactive
}

// StartRun queues a run behind every submission, in one of the allowed languages or, if there are
// none, in any. Whether the user may read the problem is the caller's business.
func (s *Service) StartRun(ctx context.Context, user *account.User, target *problem.Problem, allowed []string, request RunRequest) (RunView, error) {
	revision, err := s.Problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return RunView{}, err
	}
	run := &Submission{Purpose: onSamples, UserID: user.ID, ProblemID: target.ID, Language: request.Language, ReceivedAt: db.At(request.ReceivedAt), Generation: 1}
	if request.Input != nil {
		run.Purpose, run.Text = onInput, *request.Input
	}
	switch {
	case !OffersRuns(nil, revision):
		return RunView{}, errNoRuns
	case !target.Ready:
		return RunView{}, fault.Conflict("not_ready", "The problem cannot be judged yet. Try again later.")
	case len(run.Text) > MaxRunInput:
		return RunView{}, fault.TooLarge("input_too_large", "The input can have at most %d KiB.", MaxRunInput>>10)
	case run.Purpose == onSamples && len(samplesOf(revision)) == 0:
		return RunView{}, fault.Conflict("no_samples", "The problem has no samples. Give an input of your own.")
	}
	if err := s.checkCode(ctx, target.ID, allowed, &request.Request); err != nil {
		return RunView{}, err
	}
	if wait := s.runs.Take(user.Name); wait > 0 {
		return RunView{}, fault.TooFast(wait, "too_many_runs", "You have started many runs. Try again in %d s.", fault.Seconds(wait))
	}
	err = s.DB.Tx(ctx, func(ctx context.Context) error {
		if err := s.dropRuns(ctx, user.ID); err != nil {
			return err
		}
		if err := s.insert(ctx, run, request.Files, retry{}); err != nil {
			return err
		}
		return s.enqueue(ctx, run, run.Generation, trying)
	})
	return RunView{ID: run.ID, Status: Pending}, err
}

// dropRuns deletes a user's runs, so that nobody has more than one in the queue. One that is being
// judged cannot be called back, so it is waited for.
func (s *Service) dropRuns(ctx context.Context, userID int64) error {
	var ids []int64
	if err := s.DB.Select(ctx, &ids, "SELECT id FROM submissions WHERE "+offBoard+" AND user_id = ? AND purpose IN (?)", userID, runPurposes); len(ids) == 0 {
		return err
	}
	if busy, err := s.DB.Find(ctx, new(int64), "SELECT id FROM jobs WHERE submission_id IN (?) AND lease <> '' AND held_until > ?", ids, db.Now()); busy || err != nil {
		return cmp.Or(err, fault.Conflict("run_in_progress", "Your last run is still going. Wait until it ends."))
	}
	for _, rows := range []string{"jobs WHERE submission_id", "judgements WHERE submission_id", "submission_files WHERE submission_id", "submissions WHERE id"} {
		if err := s.DB.Exec(ctx, "DELETE FROM "+rows+" IN (?)", ids); err != nil {
			return err
		}
	}
	return nil
}

// samplesOf returns a revision's samples, taken out of their subtasks.
func samplesOf(revision *spec.Revision) (samples []spec.Test) {
	for _, test := range revision.Tests {
		if test.Sample {
			test.Subtask = ""
			samples = append(samples, test)
		}
	}
	return samples
}

// narrowToRun takes all that is secret about the tests out of a job, if it is a run's.
func narrowToRun(work *job.Job, queued queued) {
	switch queued.Purpose {
	case onSamples:
		work.Revision.Tests = samplesOf(&work.Revision)
	case onInput:
		work.Revision.Tests, work.Trial = nil, &job.Trial{Input: []byte(queued.Text)}
	default:
		return
	}
	work.Revision.Subtasks, work.StopAtFailure = nil, false
}

// LatestRun returns the user's latest run, if that has the id.
func (s *Service) LatestRun(ctx context.Context, user *account.User, id int64) (RunView, error) {
	exams, err := s.Contests.Sitting(ctx, user)
	if err != nil {
		return RunView{}, err
	}
	var stored Submission
	found, err := s.DB.Find(ctx, &stored, selectSubmissions+"WHERE s.id = ? AND s.user_id = ? AND s.purpose IN (?)", id, user.ID, runPurposes)
	// The output of a run from before an exam would be a note to take into it.
	if !found || slices.ContainsFunc(exams, func(exam *contest.Contest) bool { return stored.ReceivedAt.Before(exam.StartsAt) }) {
		return RunView{}, cmp.Or(err, fault.NotFound("run_not_found", "There is no run %d. Only your latest one is kept.", id))
	}
	var view View
	view.showResult(&stored, sight{})
	run := RunView{ID: id, Status: view.Status, Verdict: view.Verdict}
	if run.Status != Done {
		return run, nil
	}
	judgement, err := s.Judgement(ctx, id, stored.Generation)
	if judgement == nil {
		return run, err
	}
	revision, err := s.Problems.Revision(ctx, judgement.RevisionID)
	if err != nil {
		return run, err
	}
	run.CompilerMessage = judgement.Result.V.CompilerMessage
	samples := samplesOf(revision)
	for i, result := range judgement.Result.V.Tests {
		test := TestView{Number: i + 1, Verdict: result.Verdict, TimeMS: result.TimeMS, MemoryKB: result.MemoryKB, Message: result.EntrantMessage}
		test.Sample = stored.Purpose == onSamples
		// The sample of an interactive problem is the interactor's secret.
		if !test.Sample || revision.Kind != spec.Interactive {
			test.Output, test.Errors = result.Output, result.Errors
		}
		if test.Sample && revision.Kind != spec.Interactive && i < min(len(samples), testsWithTexts) {
			if test.Answer, err = s.Problems.Excerpt(samples[i].Answer, job.ExcerptBytes); err != nil {
				return run, err
			}
		}
		run.Tests = append(run.Tests, test)
	}
	return run, nil
}

// takeRun is take for a run. Runs get at most half of a worker's slots, so that a submission finds
// one free; full says that they have them.
func (q *Queue) takeRun(ctx context.Context, candidate queued) (lease *job.Lease, full bool, err error) {
	s := q.service
	s.leasingRuns.Lock()
	defer s.leasingRuns.Unlock()
	worker, err := s.worker(ctx, q.workerID)
	if err != nil {
		return nil, false, err
	}
	var held int
	err = s.DB.Get(ctx, &held, "SELECT COUNT(*) FROM jobs WHERE priority = ? AND worker_id = ? AND lease <> '' AND held_until > ?", int64(trying), q.workerID, db.Now())
	if full = held >= max(1, worker.Report.V.Slots/2); full || err != nil {
		return nil, full, err
	}
	lease, err = q.take(ctx, candidate)
	return lease, false, err
}
