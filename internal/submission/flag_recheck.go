package submission

import (
	"context"
	"slices"
	"time"

	"podium/internal/audit"
	"podium/internal/contest"
	"podium/internal/event"
	"podium/internal/fault"
	"podium/internal/locale"
	"podium/internal/spec"
)

// Rechecked counts what a recheck does to a task's stored flags.
type Rechecked struct {
	Checked  int `json:"checked"`
	NowRight int `json:"now_right"`
	NowWrong int `json:"now_wrong"`
}

// Recheck checks every flag that was sent to a task against its present ones. An attempt keeps its
// time and the jury's ruling. A preview only counts.
func (s *Service) Recheck(ctx context.Context, seat *contest.Seat, label, reason string, preview bool) (report Rechecked, err error) {
	task, err := seat.OpenTask(label)
	if err != nil {
		return report, err
	}
	challenge, err := s.ChallengeOf(ctx, task)
	if err != nil {
		return report, err
	}
	if challenge == nil {
		return report, fault.Invalid("program_expected", "Task %s takes a program, not a flag.", task.Label)
	}
	lock, err := s.LockOf(ctx, seat.ID, task, challenge)
	if err != nil {
		return report, err
	}
	if preview {
		_, _, report, err = s.checkAgain(ctx, seat.ID, lock)
		return report, err
	}
	if err := audit.RequireReason(reason); err != nil {
		return report, err
	}
	err = s.Ledger.Write(ctx, seat.ID, func(ctx context.Context) (entries []event.Entry, err error) {
		var flags []*Submission
		var changes []event.Judgement
		if flags, changes, report, err = s.checkAgain(ctx, seat.ID, lock); err != nil {
			return nil, err
		}
		if len(changes) > 0 {
			entries = append(entries, event.Rejudge(time.Now(), changes))
			if err := s.storeRechecked(ctx, task.ID, flags, changes); err != nil {
				return nil, err
			}
		}
		description := locale.Say("Rechecked the flags of task %s. Now right: %s; now wrong: %s.", task.Label, report.NowRight, report.NowWrong)
		return entries, s.Audit.Record(ctx, seat.ID, seat.User, audit.Action{Code: "flags_rechecked", Reason: reason, Description: description})
	})
	return report, err
}

// checkAgain returns a task's flags with the verdicts that they would get now, and those that differ.
func (s *Service) checkAgain(ctx context.Context, contestID int64, lock Lock) (flags []*Submission, changes []event.Judgement, report Rechecked, err error) {
	err = s.DB.Select(ctx, &flags, `SELECT id, entrant_id, task_id, text, received_at, generation, judged_verdict FROM submissions
		WHERE contest_id = ? AND task_id = ? AND purpose = ? ORDER BY id`, contestID, lock.taskID, string(ForContest))
	for _, flag := range flags {
		// An import may know a verdict without what was sent.
		if flag.Text == "" {
			continue
		}
		report.Checked++
		verdict, points := flagResult(lock.opens(flag.Text, flag.EntrantID))
		if verdict == flag.JudgedVerdict {
			continue
		}
		if flag.JudgedVerdict = verdict; verdict == spec.Accepted {
			report.NowRight++
		} else {
			report.NowWrong++
		}
		changes = append(changes, event.Judgement{Submission: flag.ID, Generation: flag.Generation + 1, Verdict: verdict, Score: points})
	}
	return flags, changes, report, err
}

func (s *Service) storeRechecked(ctx context.Context, taskID int64, flags []*Submission, changes []event.Judgement) error {
	for _, change := range changes {
		_, err := s.settle(ctx, change.Submission, func(flag *Submission) bool {
			flag.Generation, flag.JudgedVerdict, flag.JudgedScore = change.Generation, change.Verdict, change.Score
			return true
		})
		if err != nil {
			return err
		}
	}
	if err := s.DB.Exec(ctx, "DELETE FROM solves WHERE task_id = ?", taskID); err != nil {
		return err
	}
	right := slices.DeleteFunc(flags, func(flag *Submission) bool { return flag.JudgedVerdict != spec.Accepted })
	for some := range slices.Chunk(right, flagsPerBatch) {
		if err := s.noteSolves(ctx, some); err != nil {
			return err
		}
	}
	return nil
}
