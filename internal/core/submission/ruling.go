package submission

import (
	"cmp"
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Rule replaces the jury's word on a submission: to ignore it, or to override its verdict and
// score. It outranks every judgement, later ones too. The zero ruling gives the judge's result back.
func (s *Service) Rule(
	ctx context.Context, seat *contest.Seat, id int64, ruling event.Ruling, reason string,
) (ruled *Submission, err error) {
	if err := audit.RequireReason(reason); err != nil {
		return nil, err
	}
	err = s.ledger.Write(ctx, seat.ID, func(ctx context.Context) (_ []event.Entry, err error) {
		if ruled, err = s.OnBoardByID(ctx, seat.ID, id); err != nil {
			return nil, err
		}
		if ruled.Ruling.V, err = s.withScore(ctx, ruling, ruled); err != nil {
			return nil, err
		}
		if err := s.Deciding.Run(ctx, contest.Act{Seat: seat, On: id}); err != nil {
			return nil, err
		}
		if err := s.audit.Record(ctx, seat.ID, seat.User, describeRuling(id, ruled.Ruling.V, reason)); err != nil {
			return nil, err
		}
		if err := s.BeforeRuling.Run(ctx, ruled); err != nil {
			return nil, err
		}
		_, err = s.settle(ctx, id, func(submission *Submission) bool {
			submission.Ruling = ruled.Ruling
			return true
		})
		return []event.Entry{event.Rule(time.Now(), id, ruled.Ruling.V)}, err
	})
	return ruled, err
}

// OnBoardByID returns a submission of a contest that its jury can decide on.
func (s *Service) OnBoardByID(ctx context.Context, contestID, id int64) (*Submission, error) {
	found, err := s.ByID(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case found.ContestID != contestID:
		return nil, notFound(id)
	case found.Purpose != ForContest:
		return nil, fault.Conflict("not_on_board", "Submission %d is on no board, so there is nothing to rule on.", id)
	}
	return found, nil
}

// withScore gives an overriding verdict its score: the one asked for, or all or nothing.
func (s *Service) withScore(ctx context.Context, ruling event.Ruling, ruled *Submission) (event.Ruling, error) {
	if ruling.Verdict == spec.Unjudged {
		if ruling.Score != nil {
			return ruling, fault.Invalid("invalid_ruling", "A score needs a verdict beside it.")
		}
		return ruling, nil
	}
	if ruling.Verdict == spec.SystemError {
		return ruling, fault.Invalid("invalid_ruling", "SE is not a result. Ignore the submission instead.")
	}
	target, err := s.contests.ProblemIn(ctx, ruled.ContestID, ruled.ProblemID)
	if err != nil {
		return ruling, err
	}
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return ruling, err
	}
	full, usual := revision.MaxScore(), spec.Score(0)
	if ruling.Verdict == spec.Accepted {
		usual = full
	}
	ruling.Score = cmp.Or(ruling.Score, &usual)
	if *ruling.Score < 0 || *ruling.Score > full {
		return ruling, fault.Invalid("invalid_ruling", "The score must be from 0 to %s.", full)
	}
	return ruling, nil
}

func describeRuling(id int64, ruling event.Ruling, reason string) audit.Action {
	switch {
	case ruling.Ignored:
		return audit.Action{Code: "submission_ignored", Reason: reason, Description: locale.Say("Ignored submission %s.", id)}
	case ruling.Verdict != spec.Unjudged:
		return audit.Action{Code: "verdict_overridden", Reason: reason,
			Description: locale.Say("Set submission %s to %s, with a score of %s.", id, ruling.Verdict, ruling.Score)}
	}
	return audit.Action{Code: "ruling_undone", Reason: reason, Description: locale.Say("Gave submission %s the judge's result back.", id)}
}

// Overrule makes a grade a submission's ruling, or for the zero ruling gives the judge's result back. Whether
// it is ignored stays. The caller holds the contest's lock, and appends the entry.
func (s *Service) Overrule(ctx context.Context, id int64, grade event.Ruling) (entry event.Entry, err error) {
	_, err = s.settle(ctx, id, func(submission *Submission) bool {
		grade.Ignored = submission.Ruling.V.Ignored
		submission.Ruling.V, entry = grade, event.Rule(time.Now(), id, grade)
		return true
	})
	return entry, err
}
