package quiz

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Draft is what an entrant has answered so far.
type Draft struct {
	Answers Answers `json:"answers"`
	Open    bool    `json:"open" doc:"It has changed since it was handed in, and is handed in when the entrant's time ends."`
}

type draftRow struct {
	EntrantID int64            `db:"entrant_id"`
	TaskID    int64            `db:"task_id"`
	ContestID int64            `db:"contest_id"`
	UserID    int64            `db:"user_id"`
	SavedAt   db.Time          `db:"saved_at"`
	Answers   db.JSON[Answers] `db:"answers"`
	Open      bool             `db:"is_open"`
}

const (
	draftColumns = "entrant_id, task_id, contest_id, user_id, saved_at, answers, is_open"
	selectDraft  = "SELECT " + draftColumns + " FROM quiz_drafts WHERE entrant_id = ? AND task_id = ?"
	openedTopic  = "quiz/draft-opened"
	// lookAgain is how soon an end that has been brought forward is noticed.
	lookAgain = 15 * time.Second
)

// Draft returns the caller's saved answers to a task, but for those that an edit of the quiz has made void.
func (s *Service) Draft(ctx context.Context, seat *contest.Seat, task *contest.Task) (Draft, error) {
	var row draftRow
	if found, err := s.db.Find(ctx, &row, selectDraft, seat.EntrantID(), task.ID); !found {
		return Draft{Answers: Answers{}}, err
	}
	answers, err := s.stillAsked(ctx, task, row)
	return Draft{answers, row.Open}, err
}

func (s *Service) stillAsked(ctx context.Context, task *contest.Task, row draftRow) (Answers, error) {
	revision, err := s.revisionOf(ctx, task)
	if err != nil {
		return nil, err
	}
	answers := Answers{}
	for _, question := range seedOf(task.ID, row.EntrantID, row.UserID).draw(revision) {
		for _, one := range row.Answers.V[question.ID] {
			if longer := append(answers[question.ID], one); checkAnswer(question, longer) == nil {
				answers[question.ID] = longer
			}
		}
	}
	return answers, nil
}

// Save keeps the caller's answer to one question, which was received at a time.
func (s *Service) Save(ctx context.Context, seat *contest.Seat, label, questionID string, given []string, received time.Time) error {
	task, _, err := s.tasks.Open(ctx, seat, label)
	if err != nil {
		return err
	}
	if err := s.admit(ctx, seat, task, received); err != nil {
		return err
	}
	revision, err := s.revisionOf(ctx, task)
	if err != nil {
		return err
	}
	if _, err := fill(seedOf(task.ID, seat.Entrant.ID, seat.User.ID).draw(revision), Answers{questionID: given}); err != nil {
		return err
	}
	return s.editDraft(ctx, draftRow{EntrantID: seat.Entrant.ID, TaskID: task.ID, ContestID: seat.ID}, func(row *draftRow) {
		row.Answers.V[questionID], row.UserID, row.Open = given, seat.User.ID, true
		if received.After(row.SavedAt.Time) {
			row.SavedAt = db.At(received)
		}
	})
}

// admit refuses an answer that could not be handed in, so that nobody is told that it is safe.
func (s *Service) admit(ctx context.Context, seat *contest.Seat, task *contest.Task, received time.Time) error {
	if seat.Entrant == nil {
		return contest.ErrNotEntered
	}
	if !seat.Clock(seat.Entrant).InTime(received) {
		return fault.Conflict("time_over", "Your time is over, so this answer was not saved. Those before it are handed in.")
	}
	if err := cmp.Or(s.submissions.AdmitRun(ctx, seat, task, received), seat.RefuseIfJuror(seat.Entrant)); err != nil || task.Attempts == 0 {
		return err
	}
	left, _, err := s.submissions.AttemptsLeft(ctx, seat, task, seat.Entrant.ID)
	if err == nil && left == 0 {
		return fault.Conflict("no_attempts_left", "You have used every attempt at task %s, which allows %d.", task.Label, task.Attempts)
	}
	return err
}

// editDraft changes a draft under its lock, and starts it if need be.
func (s *Service) editDraft(ctx context.Context, of draftRow, change func(*draftRow)) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		blank := []any{of.EntrantID, of.TaskID, of.ContestID, 0, 0, "{}", false}
		if _, err := s.db.InsertNewRows(ctx, "quiz_drafts ("+draftColumns+")", [][]any{blank}); err != nil {
			return err
		}
		var row draftRow
		if err := s.db.Get(ctx, &row, selectDraft+s.db.ForUpdate(), of.EntrantID, of.TaskID); err != nil {
			return err
		}
		wasOpen := row.Open
		change(&row)
		if row.Open && !wasOpen {
			s.bus.Announce(ctx, openedTopic, "")
		}
		return s.db.Exec(ctx, "UPDATE quiz_drafts SET user_id = ?, saved_at = ?, answers = ?, is_open = ? WHERE entrant_id = ? AND task_id = ?",
			row.UserID, row.SavedAt, row.Answers, row.Open, of.EntrantID, of.TaskID)
	})
}

// closeDraft makes a sheet the entrant's draft, unless they have answered something since.
func (s *Service) closeDraft(ctx context.Context, stored *submission.Submission, sheet Answers) error {
	return s.editDraft(ctx, draftRow{EntrantID: stored.EntrantID, TaskID: stored.TaskID, ContestID: stored.ContestID}, func(row *draftRow) {
		if !row.SavedAt.After(stored.ReceivedAt.Time) {
			row.Answers.V, row.UserID, row.SavedAt, row.Open = sheet, stored.UserID, stored.ReceivedAt, false
		}
	})
}

// Run hands in each open draft when its entrant's time ends, until ctx does. Any number of nodes may run it. While no
// draft is open it makes no query.
func (s *Service) Run(ctx context.Context) {
	opened, cancel := s.bus.Wakeups(openedTopic)
	defer cancel()
	for ctx.Err() == nil {
		wait, err := s.collect(ctx)
		if err != nil && ctx.Err() == nil {
			slog.Error("handing in saved answers failed; trying again", "error", err)
			wait = lookAgain
		}
		var tick <-chan time.Time
		if wait > 0 {
			tick = time.After(wait)
		}
		select {
		case <-tick:
		case <-opened:
		case <-ctx.Done():
		}
	}
}

// collect hands in the drafts whose time has ended. It returns when to look again, or 0 if none is open.
func (s *Service) collect(ctx context.Context) (wait time.Duration, failure error) {
	var open []draftRow
	if err := s.db.Select(ctx, &open, "SELECT entrant_id, task_id, contest_id FROM quiz_drafts WHERE is_open = TRUE"); len(open) == 0 {
		return 0, err
	}
	wait = lookAgain
	for _, row := range open {
		left, err := s.timeLeft(ctx, row)
		if err == nil && left > 0 {
			wait = min(wait, left)
			continue
		}
		if err == nil {
			err = s.handInDraft(ctx, row)
		}
		switch {
		case fault.Is(err, fault.KindTooFast) || fault.Is(err, fault.KindUnavailable):
		case fault.As(err) != nil:
			// The entrant is gone or banned, or the task is.
			slog.Warn("saved answers were not handed in", "entrant", row.EntrantID, "task", row.TaskID, "reason", err)
			err = s.db.Exec(ctx, "UPDATE quiz_drafts SET is_open = FALSE WHERE entrant_id = ? AND task_id = ?", row.EntrantID, row.TaskID)
			fallthrough
		default:
			failure = cmp.Or(failure, err)
		}
	}
	return wait, failure
}

func (s *Service) timeLeft(ctx context.Context, row draftRow) (time.Duration, error) {
	host, err := s.contests.ByID(ctx, row.ContestID)
	if err != nil {
		return 0, err
	}
	entrant, err := s.contests.Entrant(ctx, row.ContestID, row.EntrantID)
	if err != nil {
		return 0, err
	}
	if end := host.Clock(entrant).End; end != score.Never {
		return time.Until(time.UnixMicro(end)), nil
	}
	return lookAgain, nil
}

// handInDraft submits a draft as of its last answer, which decides whether it is late.
func (s *Service) handInDraft(ctx context.Context, row draftRow) error {
	if err := s.db.Get(ctx, &row, selectDraft, row.EntrantID, row.TaskID); err != nil || !row.Open {
		return err
	}
	members, err := s.contests.Members(ctx, row.EntrantID)
	if err != nil {
		return err
	}
	// Whoever gave the last answer may have left the group since.
	isAuthor := func(member contest.Member) bool { return member.UserID == row.UserID }
	if group := members[row.EntrantID]; len(group) > 0 && !slices.ContainsFunc(group, isAuthor) {
		row.UserID = group[0].UserID
	}
	user, err := s.accounts.ByID(ctx, row.UserID)
	if err != nil {
		return err
	}
	seat, err := s.contests.SeatByID(ctx, row.ContestID, user)
	if err != nil {
		return err
	}
	task := seat.TaskByID(row.TaskID)
	if task == nil || seat.EntrantID() != row.EntrantID {
		return contest.ErrNotEntered
	}
	answers, err := s.stillAsked(ctx, task, row)
	if err != nil {
		return err
	}
	// The key makes two nodes hand in one submission.
	key := fmt.Sprint("quiz draft ", row.TaskID, " ", row.SavedAt.UnixMicro())
	request := submission.Request{Task: task.Label, Files: answers.Files(), ReceivedAt: row.SavedAt.Time, RetryKey: key}
	_, err = s.submissions.Submit(ctx, seat, request)
	return err
}

// ForgetContest deletes the drafts of a contest that is being deleted, or whose work is being erased.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.db.Exec(ctx, "DELETE FROM quiz_drafts WHERE contest_id = ?", gone.ID)
}
