package flagcheck

import (
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Rechecked counts what a recheck does to a task's stored flags.
type Rechecked struct {
	Checked  int  `json:"checked"`
	NowRight int  `json:"now_right"`
	NowWrong int  `json:"now_wrong"`
	Applied  bool `json:"applied" doc:"False for a preview, which changes nothing."`
	// parts holds the flags that have become, or are no longer, a part of a challenge that needs all.
	parts map[int64]bool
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
	matcher, err := s.MatcherOf(ctx, seat.ID, task, challenge)
	if err != nil {
		return report, err
	}
	if preview {
		_, report, err = s.checkAgain(ctx, seat.ID, matcher)
		return report, err
	}
	if err := audit.RequireReason(reason); err != nil {
		return report, err
	}
	err = s.ledger.Write(ctx, seat.ID, func(ctx context.Context) (entries []event.Entry, err error) {
		var changes []event.Judgement
		if changes, report, err = s.checkAgain(ctx, seat.ID, matcher); err != nil {
			return nil, err
		}
		report.Applied = true
		for id, part := range report.parts {
			if err := s.submissions.SetPart(ctx, id, part); err != nil {
				return nil, err
			}
		}
		if len(changes) > 0 {
			entries = append(entries, event.Rejudge(time.Now(), changes))
		}
		for _, change := range changes {
			if err := s.submissions.Replace(ctx, submission.Result{Judgement: change}); err != nil {
				return nil, err
			}
		}
		description := locale.Say("Rechecked the flags of task %s. Now right: %s; now wrong: %s.", task.Label, report.NowRight, report.NowWrong)
		return entries, s.audit.Record(ctx, seat.ID, seat.User, audit.Action{Code: "flags_rechecked", Reason: reason, Description: description})
	})
	return report, err
}

// checkAgain returns the verdicts of a task's flags that would differ now.
func (s *Service) checkAgain(
	ctx context.Context, contestID int64, matcher Matcher,
) (changes []event.Judgement, report Rechecked, err error) {
	var flags []*submission.Submission
	// An import may know a verdict without what was sent.
	err = s.db.Select(ctx, &flags, "SELECT id, entrant_id, text, generation, judged_verdict, is_part FROM "+submission.Rows+` s
		WHERE contest_id = ? AND task_id = ? AND purpose = ? AND text <> '' ORDER BY id`, contestID, matcher.taskID,
		string(submission.ForContest))
	report.Checked, report.parts = len(flags), map[int64]bool{}
	found := map[int64]map[int]bool{}
	for _, flag := range flags {
		if found[flag.EntrantID] == nil {
			found[flag.EntrantID] = map[int]bool{}
		}
		right := matcher.hits(flag.Text, flag.EntrantID, found[flag.EntrantID])
		if part := right && matcher.needsAll; part != flag.Part {
			report.parts[flag.ID] = part
		}
		verdict, points := spec.AllOrNothing(right && matcher.solves(found[flag.EntrantID]))
		switch verdict {
		case flag.JudgedVerdict:
			continue
		case spec.Accepted:
			report.NowRight++
		default:
			report.NowWrong++
		}
		changes = append(changes, event.Judgement{Submission: flag.ID, Generation: flag.Generation + 1, Verdict: verdict, Score: points})
	}
	return changes, report, err
}
