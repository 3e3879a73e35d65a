package submission

import (
	"context"
	"slices"
	"strings"
	"time"

	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/live"
	"podium/internal/spec"
)

// storeFlags stores admitted flags of one contest under its ledger lock, and returns their entries.
func (s *Service) storeFlags(ctx context.Context, flags []*sentFlag) (entries []event.Entry, err error) {
	if err := s.insertFlags(ctx, flags); err != nil {
		return nil, err
	}
	var right []*Submission
	var shared [][]any
	for _, flag := range flags {
		entries = append(entries, event.Flag(flag.ReceivedAt.Time, flag.ID, flag.EntrantID, flag.TaskID, flag.JudgedVerdict))
		if flag.JudgedVerdict == spec.Accepted {
			right = append(right, flag.Submission)
		} else if owner := flag.lock.owner(flag.Text); owner != 0 && owner != flag.EntrantID {
			shared = append(shared, []any{flag.ContestID, flag.ID, owner})
			db.AfterCommit(ctx, func() { s.Boards.Notify(flag.ContestID, live.Jury, TopicSharing) })
		}
	}
	if err := s.DB.InsertRows(ctx, "shared_flags (contest_id, submission_id, owner_id)", shared); err != nil {
		return nil, err
	}
	return entries, s.noteSolves(ctx, right)
}

// insertFlags gives flags their rows and ids.
func (s *Service) insertFlags(ctx context.Context, flags []*sentFlag) error {
	switch len(flags) {
	case 0:
		return nil
	case 1:
		return s.insert(ctx, flags[0].Submission, nil, flags[0].retry)
	}
	rows := make([][]any, len(flags))
	for i, flag := range flags {
		rows[i] = flag.row(flag.retry)
	}
	if err := s.DB.InsertRows(ctx, submissionColumns, rows); err != nil {
		return err
	}
	// Ids rise in the order of the rows, and under the lock nobody else adds one that has an entrant.
	var ids []int64
	err := s.DB.Select(ctx, &ids, "SELECT id FROM submissions WHERE contest_id = ? AND entrant_id + 0 <> 0 ORDER BY id DESC LIMIT ?", flags[0].ContestID, len(flags))
	for i, id := range ids {
		flags[len(flags)-1-i].ID = id
	}
	return err
}

// noteSolves keeps each right flag as its entrant's solve, unless one was received earlier. Requests
// do not commit in the order of receipt, so a flag may replace a solve.
func (s *Service) noteSolves(ctx context.Context, right []*Submission) error {
	rows := make([][]any, len(right))
	for i, flag := range right {
		rows[i] = []any{flag.EntrantID, flag.TaskID, flag.ID, flag.ReceivedAt}
	}
	added, err := s.DB.InsertNewRows(ctx, "solves (entrant_id, task_id, submission_id, received_at)", rows)
	for i := 0; added < len(right) && i < len(right) && err == nil; i++ {
		flag := right[i]
		err = s.DB.Exec(ctx, "UPDATE solves SET submission_id = ?, received_at = ? WHERE entrant_id = ? AND task_id = ? AND received_at > ?",
			flag.ID, flag.ReceivedAt, flag.EntrantID, flag.TaskID, flag.ReceivedAt)
	}
	return err
}

// ForeignFlag is a flag that another system took and checked.
type ForeignFlag struct {
	Task              *contest.Task
	EntrantID, UserID int64
	Text              string
	ReceivedAt        time.Time
	Right             bool
}

// AdoptFlags stores another system's flags with the verdicts that they got there.
func (s *Service) AdoptFlags(ctx context.Context, contestID int64, foreign []ForeignFlag) error {
	return s.Ledger.Write(ctx, contestID, func(ctx context.Context) (entries []event.Entry, err error) {
		for some := range slices.Chunk(foreign, flagsPerBatch) {
			flags := make([]*sentFlag, len(some))
			for i, one := range some {
				text := trimFlag(strings.ReplaceAll(one.Text, "\x00", ""))
				flags[i] = &sentFlag{Submission: &Submission{
					Purpose: ForContest, UserID: one.UserID, ProblemID: one.Task.ProblemID, ContestID: contestID, TaskID: one.Task.ID, EntrantID: one.EntrantID,
					Text: strings.ToValidUTF8(text[:min(len(text), spec.MaxFlagBytes)], ""), ReceivedAt: db.At(one.ReceivedAt),
				}}
				flags[i].JudgedVerdict, flags[i].JudgedScore = flagResult(one.Right)
			}
			stored, err := s.storeFlags(ctx, flags)
			if err != nil {
				return nil, err
			}
			entries = append(entries, stored...)
		}
		return entries, nil
	})
}
