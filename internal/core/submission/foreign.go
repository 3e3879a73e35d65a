package submission

import (
	"context"
	"slices"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/queue"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/store/db"
)

// Foreign is a submission that another system took and judged. It has no files.
type Foreign struct {
	Task       *contest.Task
	EntrantID  int64
	Language   string
	ReceivedAt time.Time
	Verdict    spec.Verdict
	Score      spec.Score
	Ignored    bool
}

// Adopt stores another system's submissions and their entries, under the name of whoever imports them.
func (s *Service) Adopt(ctx context.Context, seat *contest.Seat, submissions []Foreign) error {
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) (entries []event.Entry, err error) {
		for _, foreign := range submissions {
			stored := &Submission{
				Purpose: ForContest, UserID: seat.User.ID, ProblemID: foreign.Task.ProblemID, ContestID: seat.ID, TaskID: foreign.Task.ID,
				EntrantID: foreign.EntrantID, Language: foreign.Language, ReceivedAt: db.At(foreign.ReceivedAt),
				Generation: 1, JudgedVerdict: foreign.Verdict, JudgedScore: foreign.Score,
			}
			if err := s.insert(ctx, stored, nil, retry{}); err != nil {
				return nil, err
			}
			scored := Scored{
				Judgement:  event.Judgement{Submission: stored.ID, Generation: 1, Verdict: foreign.Verdict, Score: foreign.Score},
				EntrantID:  foreign.EntrantID,
				TaskID:     foreign.Task.ID,
				ReceivedAt: stored.ReceivedAt.Time,
				Ruling:     event.Ruling{Ignored: foreign.Ignored},
			}
			if foreign.Ignored {
				if err := s.db.Exec(ctx, "UPDATE submissions SET ruling = ? WHERE id = ?", db.AsJSON(scored.Ruling), stored.ID); err != nil {
					return nil, err
				}
			}
			entries = append(entries, scored.Entries()...)
		}
		return entries, nil
	})
}

// ForeignFlag is a flag that another system took and checked.
type ForeignFlag struct {
	Task              *contest.Task
	EntrantID, UserID int64
	Text              string
	ReceivedAt        time.Time
	Right, Part       bool
}

// AdoptFlags stores another system's flags with the verdicts that they got there.
func (s *Service) AdoptFlags(ctx context.Context, contestID int64, foreign []ForeignFlag) error {
	return s.ledger.Write(ctx, contestID, func(ctx context.Context) (entries []event.Entry, err error) {
		for some := range slices.Chunk(foreign, flagsPerBatch) {
			flags := make([]*draft, len(some))
			for i, one := range some {
				text := spec.TrimFlag(strings.ReplaceAll(one.Text, "\x00", ""))
				flags[i] = &draft{kind: spec.Flag.Traits(), Submission: &Submission{
					Purpose:    ForContest,
					UserID:     one.UserID,
					ProblemID:  one.Task.ProblemID,
					ContestID:  contestID,
					TaskID:     one.Task.ID,
					EntrantID:  one.EntrantID,
					Text:       strings.ToValidUTF8(text[:min(len(text), spec.MaxFlagBytes)], ""),
					ReceivedAt: db.At(one.ReceivedAt),
					Part:       one.Part,
				}}
				flags[i].JudgedVerdict, flags[i].JudgedScore = spec.AllOrNothing(one.Right)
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

// Relay stores a program that another system has taken from an entrant, to be judged here too. It counts as received at
// the request's time, under the name of whoever relays it, and no limit of the entrant's applies.
func (s *Service) Relay(ctx context.Context, seat *contest.Seat, entrantID int64, request Request) (*Submission, error) {
	task, target, err := s.tasks.Open(ctx, seat, request.Task)
	if err != nil {
		return nil, err
	}
	d := &draft{Submission: newSubmission(seat.User, target, request), seat: seat, task: task}
	d.Purpose, d.ContestID, d.TaskID, d.EntrantID = ForContest, seat.ID, task.ID, entrantID
	if err := s.takeContent(ctx, d, target, request); err != nil {
		return nil, err
	}
	return d.Submission, s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		err := s.store(ctx, d, queue.LiveContest)
		return d.entries(), err
	})
}
