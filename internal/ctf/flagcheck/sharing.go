package flagcheck

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/standings/live"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// TopicSharing is the notice that tells the jury of an entrant who sent another's flag.
const TopicSharing = "sharing"

// noteSharing records a submission that held the flag of an entrant, unless that is its own.
func (s *Service) noteSharing(ctx context.Context, sent *submission.Submission, ownerID int64) error {
	if sent.Purpose != submission.ForContest || sent.EntrantID == ownerID {
		return nil
	}
	db.AfterCommit(ctx, func() { s.boards.Notify(sent.ContestID, live.Jury, TopicSharing) })
	return s.db.Exec(ctx, "INSERT INTO shared_flags (contest_id, submission_id, owner_id) VALUES (?, ?, ?)", sent.ContestID, sent.ID, ownerID)
}

// Sharing is a submission that held the flag of another entrant, its owner.
type Sharing struct {
	Submission int64   `json:"submission" db:"id"`
	ReceivedAt db.Time `json:"received_at" db:"received_at"`
	TaskID     int64   `json:"-" db:"task_id"`
	Task       string  `json:"task"`
	Sender     int64   `json:"sender" db:"entrant_id"`
	SenderName string  `json:"sender_name"`
	Owner      int64   `json:"owner" db:"owner_id"`
	OwnerName  string  `json:"owner_name" doc:"Empty if that entrant has been removed."`
}

// SharedFlags lists who sent whose flag, newest first. It is for the jury.
func (s *Service) SharedFlags(ctx context.Context, seat *contest.Seat, page db.Page) (found []Sharing, next int64, err error) {
	err = s.db.Select(ctx, &found, `SELECT s.id, s.received_at, s.task_id, s.entrant_id, f.owner_id FROM shared_flags f
		JOIN `+submission.Rows+` s ON s.id = f.submission_id WHERE f.contest_id = ? AND f.submission_id < ?
		ORDER BY f.submission_id DESC LIMIT ?`,
		seat.ID, page.Below(), page.Fetch())
	found, next = db.Cut(page, found, func(sharing Sharing) int64 { return sharing.Submission })
	nameOf := func(id int64) string {
		entrant, failure := s.contests.Entrant(ctx, seat.ID, id)
		if failure == nil {
			return entrant.Name
		}
		if fault.As(failure) == nil {
			err = failure
		}
		return ""
	}
	for i := range found {
		sharing := &found[i]
		sharing.Task, sharing.SenderName, sharing.OwnerName = seat.TaskByID(sharing.TaskID).Label, nameOf(sharing.Sender), nameOf(sharing.Owner)
	}
	return found, next, err
}
