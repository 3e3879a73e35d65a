package grading

import (
	"cmp"
	"context"
	"fmt"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/people/audit"
	"podium/internal/people/inbox"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Regrade is a student's request that a submission be looked at again. It changes no mark by itself.
type Regrade struct {
	ID         int64   `json:"-" db:"id"`
	Submission int64   `json:"submission" db:"submission_id"`
	Entrant    int64   `json:"entrant" db:"entrant_id"`
	Name       string  `json:"name" db:"-" doc:"The entrant's."`
	TaskID     int64   `json:"-" db:"task_id"`
	Task       string  `json:"task" db:"-"`
	Text       string  `json:"text" db:"text"`
	AskedAt    db.Time `json:"asked_at" db:"asked_at"`
	Answer     string  `json:"answer,omitempty" db:"answer" doc:"Left out while it is open."`
}

const fromRegrades = "FROM regrade_requests r JOIN " + submission.Rows + " s ON s.id = r.submission_id "

func (s *Service) selectRegrades(ctx context.Context, host *contest.Contest, where string, args ...any) (found []Regrade, err error) {
	err = s.db.Select(ctx, &found,
		"SELECT r.id, r.submission_id, s.entrant_id, s.task_id, r.text, r.asked_at, r.answer "+fromRegrades+"WHERE "+where, args...)
	for i := range found {
		entrant, err := s.contests.Entrant(ctx, host.ID, found[i].Entrant)
		if err != nil {
			return nil, err
		}
		found[i].Name = entrant.Name
		if task := host.TaskByID(found[i].TaskID); task != nil {
			found[i].Task = task.Label
		}
	}
	return found, err
}

func (s *Service) regradeOf(ctx context.Context, host *contest.Contest, id int64) (*Regrade, error) {
	found, err := s.selectRegrades(ctx, host, "r.submission_id = ?", id)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// Regrades lists a contest's open requests, or the answered ones, oldest first.
func (s *Service) Regrades(ctx context.Context, host *contest.Contest, answered bool, page db.Page) ([]Regrade, int64, error) {
	state := "r.answered_at = 0"
	if answered {
		state = "r.answered_at <> 0"
	}
	found, err := s.selectRegrades(ctx, host, "r.contest_id = ? AND r.id > ? AND "+state+" ORDER BY r.id LIMIT ?",
		host.ID, page.After, page.Fetch())
	found, next := db.Cut(page, found, func(one Regrade) int64 { return one.ID })
	return found, next, err
}

// OpenRegrades counts a contest's requests that have no answer.
func (s *Service) OpenRegrades(ctx context.Context, contestID int64) (count int, err error) {
	err = s.db.Get(ctx, &count, "SELECT COUNT(*) FROM regrade_requests WHERE contest_id = ? AND answered_at = 0", contestID)
	return count, err
}

// hasMarkToQuestion reports whether a submission is the caller's own homework, and shows them a result.
func hasMarkToQuestion(seat *contest.Seat, view submission.View) bool {
	return seat.Traits().Coursework && seat.Entrant != nil && view.Entrant == seat.Entrant.ID && view.Score != nil
}

// AskRegrade stores the caller's request about one of their submissions. Each can have one, and of a student's
// submissions to a task only one can wait for an answer.
func (s *Service) AskRegrade(ctx context.Context, seat *contest.Seat, id int64, text string) error {
	what := locale.Say("The request")
	if err := cmp.Or(seat.RefuseIfBanned(), name.Required(what, text), name.Prose(what, text, MaxRemark)); err != nil {
		return err
	}
	asked, err := s.submissions.ByID(ctx, id)
	if err != nil {
		return err
	}
	view, err := s.submissions.View(ctx, seat.User, asked)
	if err != nil || !hasMarkToQuestion(seat, view) {
		return cmp.Or(err, fault.Conflict("nothing_to_regrade", "You can ask for a regrade only of your own homework, once it has a score."))
	}
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		found, err := s.db.Find(ctx, new(int64), "SELECT r.id "+fromRegrades+`WHERE r.contest_id = ? AND s.entrant_id = ? AND s.task_id = ?
			AND (r.answered_at = 0 OR r.submission_id = ?) LIMIT 1`, seat.ID, asked.EntrantID, asked.TaskID, id)
		if err != nil || found {
			return nil, cmp.Or(err, fault.Conflict("regrade_asked",
				"You have asked about this submission before, or another request on this task still waits for its answer."))
		}
		return nil, s.db.Exec(ctx, `INSERT INTO regrade_requests (submission_id, contest_id, user_id, text, asked_at, answer, answered_at)
			VALUES (?, ?, ?, ?, ?, '', 0)`, id, seat.ID, seat.User.ID, text, db.Now())
	})
}

// AnswerRegrade closes a request. Its student sees the answer at once, also before the release.
func (s *Service) AnswerRegrade(ctx context.Context, seat *contest.Seat, id int64, answer string) error {
	what := locale.Say("The answer")
	if err := cmp.Or(name.Required(what, answer), name.Prose(what, answer, MaxRemark)); err != nil {
		return err
	}
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		wasOpen, err := s.db.Update(ctx,
			"UPDATE regrade_requests SET answer = ?, answered_at = ? WHERE submission_id = ? AND contest_id = ? AND answered_at = 0",
			answer, db.Now(), id, seat.ID)
		if !wasOpen {
			return nil, cmp.Or(err, fault.Conflict("no_open_regrade", "Submission %d has no open request. It may just have been answered.", id))
		}
		var askers []int64
		err = s.db.Select(ctx, &askers, "SELECT m.user_id FROM "+submission.Rows+" s JOIN "+contest.MemberRows+
			" m ON m.entrant_id = s.entrant_id WHERE s.id = ?", id)
		if err != nil {
			return nil, err
		}
		message := inbox.Message{Kind: inbox.RegradeAnswered, SubjectID: id, Title: seat.Title, Path: fmt.Sprint("/submissions/", id)}
		if err := s.inbox.Send(ctx, message, askers); err != nil {
			return nil, err
		}
		return nil, s.audit.Record(ctx, seat.ID, seat.User, audit.Action{
			Code: "regrade_answered", Description: locale.Say("Answered the request to regrade submission %s.", id),
		})
	})
}
