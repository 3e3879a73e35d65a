// Package testrun tries a program without submitting it, on the samples or on an input of its author's.
// A run goes through the queue as a submission of no contest, which only its author can read, and which
// their next run replaces. No hidden test ever reaches its job.
package testrun

import (
	"cmp"
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/limit"
	"podium/internal/text/fault"
)

const (
	// MaxInput bounds the input of a run, in bytes.
	MaxInput = 256 << 10
	// A user may start burst runs at once, and then one at each interval.
	burst, interval = 20, 5 * time.Second
)

// Service holds the runs of a site.
type Service struct {
	db          *db.DB
	problems    *problem.Service
	contests    *contest.Service
	tasks       *tasklist.Service
	queue       *queue.Service
	submissions *submission.Service
	starts      *limit.Limiter
}

// New returns the runs in a database.
func New(
	database *db.DB, messages *bus.Bus, problems *problem.Service, contests *contest.Service, tasks *tasklist.Service, jobs *queue.Service,
	submissions *submission.Service,
) *Service {
	return &Service{
		db: database, problems: problems, contests: contests, tasks: tasks, queue: jobs, submissions: submissions,
		starts: limit.New(burst, interval).Across(messages, "runs"),
	}
}

// Request is a program to try. Without an Input it is tried on the samples.
type Request struct {
	submission.Request
	Input *string
	// contestID lets the queue judge the problem as that contest holds it.
	contestID int64
}

var errNoRuns = fault.Conflict("no_runs", "A program for this problem can only be submitted, not tried.")

// Offered reports whether programs can be tried on a revision, in a contest or for nil outside any.
// A program can print the hidden code that it is built with, so a contest that shows its entrants no
// output offers no runs of a problem that has some.
func Offered(seat *contest.Seat, revision *spec.Revision) bool {
	if seat != nil && !seat.Observes() && seat.FeedbackLevel() == contest.FeedbackVerdict {
		for _, harness := range revision.Harness {
			if len(harness.Files) > 0 || harness.Before+harness.After != "" {
				return false
			}
		}
	}
	return revision.Kind.Traits().Sends == spec.SendsProgram
}

// StartInContest tries a program on a task that the caller may submit to.
func (s *Service) StartInContest(ctx context.Context, seat *contest.Seat, request Request) (View, error) {
	task, target, err := s.tasks.Open(ctx, seat, request.Task)
	if err != nil {
		return View{}, err
	}
	if err := s.submissions.AdmitRun(ctx, seat, task, request.ReceivedAt); err != nil {
		return View{}, err
	}
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return View{}, err
	}
	if !Offered(seat, revision) {
		return View{}, errNoRuns
	}
	request.contestID = seat.ID
	return s.Start(ctx, seat.User, target, seat.Languages, request)
}

// Start queues a run behind every submission, in one of the allowed languages or, if there are
// none, in any. Whether the user may read the problem is the caller's business.
func (s *Service) Start(ctx context.Context, user *account.User, target *problem.Problem, allowed []string, request Request) (View, error) {
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return View{}, err
	}
	run := &submission.Submission{
		Purpose:    submission.OnSamples,
		UserID:     user.ID,
		ProblemID:  target.ID,
		Language:   request.Language,
		ReceivedAt: db.At(request.ReceivedAt),
		Generation: 1,
	}
	if request.Input != nil {
		run.Purpose, run.Text = submission.OnInput, *request.Input
	}
	switch {
	case !Offered(nil, revision):
		return View{}, errNoRuns
	case !target.Ready:
		return View{}, fault.Conflict("not_ready", "The problem cannot be judged yet. Try again later.")
	case len(run.Text) > MaxInput:
		return View{}, fault.TooLarge("input_too_large", "The input can have at most %d KiB.", MaxInput>>10)
	case run.Purpose == submission.OnSamples && len(samplesOf(revision)) == 0:
		return View{}, fault.Conflict("no_samples", "The problem has no samples. Give an input of your own.")
	}
	if err := s.submissions.CheckFiles(ctx, revision, allowed, &request.Request); err != nil {
		return View{}, err
	}
	if wait := s.starts.Take(user.Name); wait > 0 {
		return View{}, fault.TooFast(wait, "too_many_runs", "You have started many runs. Try again in %d s.", fault.Seconds(wait))
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.dropRuns(ctx, user.ID); err != nil {
			return err
		}
		if err := s.submissions.Insert(ctx, run, request.Files); err != nil {
			return err
		}
		order := run.Order(Jobs, queue.Trying)
		order.ContestID = request.contestID
		return s.queue.Add(ctx, order)
	})
	return View{ID: run.ID, Status: submission.Pending}, err
}

// dropRuns deletes a user's runs, so that nobody has more than one in the queue. One that is being
// judged cannot be called back, so it is waited for.
func (s *Service) dropRuns(ctx context.Context, userID int64) error {
	var ids []int64
	err := s.db.Select(ctx, &ids, "SELECT id FROM "+submission.OffBoardRows+" s WHERE user_id = ? AND purpose IN (?, ?)",
		userID, string(submission.OnSamples), string(submission.OnInput))
	if len(ids) == 0 {
		return err
	}
	if busy, err := s.queue.BeingJudged(ctx, ids); busy || err != nil {
		return cmp.Or(err, fault.Conflict("run_in_progress", "Your last run is still going. Wait until it ends."))
	}
	return s.submissions.Delete(ctx, ids)
}
