package submission

import (
	"context"
	"strings"
	"unicode"

	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/fault"
	"podium/internal/spec"
)

// TopicSharing is the notice that tells the jury of an entrant who sent another's flag.
const TopicSharing = "sharing"

// trimFlag drops the blanks that come along with a paste, those without width too.
func trimFlag(flag string) string {
	return strings.TrimFunc(flag, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
}

// ChallengeOf returns what a task's problem holds now, or nil if it is not solved by a flag.
func (s *Service) ChallengeOf(ctx context.Context, task *contest.Task) (*spec.Challenge, error) {
	placed, err := s.Problems.ByID(ctx, task.ProblemID)
	if err != nil || placed.Kind != spec.Flag {
		return nil, err
	}
	revision, err := s.Problems.Revision(ctx, placed.RevisionID)
	if err != nil {
		return nil, err
	}
	return revision.Challenge, nil
}

// checkFlag gives a draft its flag and its verdict.
func (s *Service) checkFlag(ctx context.Context, seat *contest.Seat, task *contest.Task, challenge *spec.Challenge, request *Request, draft *Submission) (err error) {
	if len(request.Files) > 0 {
		return fault.Invalid("flag_expected", "Task %s takes a flag, not a program.", task.Label)
	}
	if draft.Text, err = readFlag(request.Flag); err != nil {
		return err
	}
	if request.lock, err = s.LockOf(ctx, seat.ID, task, challenge); err != nil {
		return err
	}
	draft.Generation = 0
	draft.JudgedVerdict, draft.JudgedScore = flagResult(request.lock.opens(draft.Text, seat.EntrantID()))
	return nil
}

// readFlag returns a flag as it is stored and checked, or refuses it.
func readFlag(sent string) (flag string, err error) {
	switch flag = trimFlag(sent); {
	case flag == "":
		err = fault.Invalid("empty_submission", "The flag is empty. Paste it and send it again.")
	case len(flag) > spec.MaxFlagBytes:
		err = fault.TooLarge("flag_too_long", "A flag can have at most %d bytes.", spec.MaxFlagBytes)
	case strings.ContainsRune(flag, 0):
		// The database would refuse it too, but only after others' writes had joined its transaction.
		err = fault.Invalid("invalid_text", "Text must be UTF-8 and cannot hold a NUL character.")
	}
	return flag, err
}

func flagResult(right bool) (spec.Verdict, spec.Score) {
	if right {
		return spec.Accepted, spec.FullScore
	}
	return spec.WrongAnswer, 0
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
	err = s.DB.Select(ctx, &found, `SELECT s.id, s.received_at, s.task_id, s.entrant_id, f.owner_id FROM shared_flags f
		JOIN submissions s ON s.id = f.submission_id WHERE f.contest_id = ? AND f.submission_id < ? ORDER BY f.submission_id DESC LIMIT ?`,
		seat.ID, page.Below(), page.Fetch())
	found, next = db.Cut(page, found, func(sharing Sharing) int64 { return sharing.Submission })
	nameOf := func(id int64) string {
		entrant, failure := s.Contests.Entrant(ctx, seat.ID, id)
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
