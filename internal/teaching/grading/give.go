package grading

import (
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Given is a grade as a grader gives it: either the whole mark, or its part by hand.
type Given struct {
	Score     *spec.Score `json:"score,omitempty" doc:"The whole mark, on the problem's own scale. Any late penalty is taken from it."`
	HandScore *spec.Score `json:"hand_score,omitempty" doc:"In place of score: points of either sign on top of the judge's and the items'."`
	Items     []int64     `json:"items,omitempty" maxItems:"100" doc:"In place of score: the ids of the rubric's items that apply."`
	Remark    string      `json:"remark,omitempty" doc:"Markdown."`
}

func (g Given) hasParts() bool { return g.HandScore != nil || g.Items != nil }

// Given returns the grade as it was given. That of nil is empty.
func (g *Grade) Given() Given {
	switch {
	case g == nil:
		return Given{}
	case g.Parts.V == nil:
		return Given{Score: &g.Score, Remark: g.Remark}
	}
	return Given{HandScore: &g.Parts.V.HandScore, Items: g.Parts.V.Items, Remark: g.Remark}
}

// Amend is Grade for a grade that has been read, changed in some fields and sent back. Where it now has both a whole
// score and parts, the new of the two holds. One that is left as it is stays its grader's.
func (s *Service) Amend(ctx context.Context, seat *contest.Seat, id int64, wanted Given) error {
	stored, err := s.GradeOf(ctx, id)
	if err != nil {
		return err
	}
	old := stored.Given()
	if stored != nil && len(audit.Changes(audit.Snapshot(old), audit.Snapshot(wanted))) == 0 {
		return nil
	}
	if wanted.Score != nil && wanted.hasParts() {
		if old.Score != nil && *old.Score == *wanted.Score {
			wanted.Score = nil
		} else {
			wanted.HandScore, wanted.Items = nil, nil
		}
	}
	return s.Grade(ctx, seat, id, wanted)
}

// Grade gives a submission a grade and a remark, in place of any earlier ones.
func (s *Service) Grade(ctx context.Context, seat *contest.Seat, id int64, given Given) error {
	if err := name.Prose(locale.Say("The remark"), given.Remark, MaxRemark); err != nil {
		return err
	}
	if given.hasParts() == (given.Score != nil) {
		return fault.Invalid("invalid_score", "A grade needs either a whole score, or points by hand and items of the rubric.")
	}
	caller := ctx
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		graded, err := s.Gradable(ctx, seat, id)
		if err != nil {
			return nil, err
		}
		if err := s.cautionIfTooLate(ctx, caller, seat, graded); err != nil {
			return nil, err
		}
		rubric, err := s.rubricFor(ctx, graded)
		if err != nil {
			return nil, err
		}
		grade := &Grade{Competes: true}
		var description locale.Phrase
		if given.Score != nil {
			err = rubric.scoreWhole(grade, seat, graded, *given.Score)
			description = locale.Say("Graded submission %s with %s.", id, grade.Score)
		} else {
			err = rubric.scoreParts(grade, seat, given)
			description = locale.Say("Gave submission %s %s by hand.", id, grade.Score)
		}
		if err != nil {
			return nil, err
		}
		if old, err := s.GradeOf(ctx, id); err != nil {
			return nil, err
		} else if old != nil {
			description = audit.WithOld(description, old.Score)
		}
		if err := s.db.Exec(ctx, "DELETE FROM grades WHERE submission_id = ?", id); err != nil {
			return nil, err
		}
		err = s.db.Exec(ctx, `INSERT INTO grades (submission_id, contest_id, score, verdict, remark, user_id, graded_at, competes, parts)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			id, seat.ID, int64(grade.Score), int64(grade.Verdict), given.Remark, seat.User.ID, db.Now(), grade.Competes, grade.Parts)
		if err != nil {
			return nil, err
		}
		return s.publish(ctx, seat, id, grade.ruling(), description)
	})
}

func (r *Rubric) scoreWhole(grade *Grade, seat *contest.Seat, graded *submission.Submission, score spec.Score) error {
	if score < 0 || score > r.OutOf {
		return fault.Invalid("invalid_score", "The score must be from 0 to %s.", r.OutOf)
	}
	grade.Score, grade.Verdict = score, graded.JudgedVerdict
	if score >= r.OutOf-r.HandPoints {
		grade.Verdict = spec.Accepted
	} else if grade.Verdict == spec.Unjudged || grade.Verdict == spec.SystemError || seat.Traits().PassOrFail || graded.Veil.V != nil {
		// Under a veil, the judge's verdict may be that of a hidden test.
		grade.Verdict = spec.WrongAnswer
	}
	return nil
}

func (r *Rubric) scoreParts(grade *Grade, seat *contest.Seat, given Given) error {
	if !seat.Traits().Coursework {
		return errNotCoursework
	}
	parts := &Parts{Items: slices.Compact(slices.Sorted(slices.Values(given.Items)))}
	if given.HandScore != nil {
		parts.HandScore = *given.HandScore
	}
	if parts.HandScore < -r.OutOf || parts.HandScore > r.MostByHand {
		return fault.Invalid("invalid_score", "The points by hand must be from %s to %s. A teacher can allow more under Rubrics.",
			-r.OutOf, r.MostByHand)
	}
	if len(r.applied(parts)) != len(parts.Items) {
		return fault.Invalid("unknown_rubric_item", "One of those items is not in this task's rubric. It may just have been removed.")
	}
	grade.Parts.V = parts
	r.sum(grade)
	return nil
}
