package submission

import (
	"context"
	"time"

	"podium/internal/contest"
	"podium/internal/event"
	"podium/internal/fault"
	"podium/internal/spec"
)

// homework waits behind contests and exams, where minutes count, and goes before practice.
const homework priority = 30

func urgencyOf(seat *contest.Seat, entrant *contest.Entrant, received time.Time) priority {
	switch {
	case !seat.Clock(entrant).InTime(received):
		return practice
	case seat.Rules == event.Homework && !seat.Exam:
		return homework
	}
	return liveContest
}

var errNoPractice = fault.Conflict("graded_by_hand", "This problem is graded by hand, so it can only be handed in by an entrant, and not for practice.")

// checkWork is checkCode for what a contest takes, which may also be an answer that a person grades.
func (s *Service) checkWork(ctx context.Context, seat *contest.Seat, submission *Submission, request *Request) error {
	target, err := s.Problems.ByID(ctx, submission.ProblemID)
	if err != nil {
		return err
	}
	if submission.Purpose == ForPractice {
		return s.checkPractice(ctx, target, seat.Languages, request)
	}
	if target.Kind != spec.Manual {
		return s.checkCode(ctx, target.ID, seat.Languages, request)
	}
	revision, err := s.Problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return err
	}
	request.Language, request.byHand = "", true
	return checkFiles(request.Files, revision.Limits.SourceKB)
}

// Overrule puts a grade in the place of a submission's result, or for spec.Unjudged gives the judge's
// back. Whether it is ignored stays. The caller holds the contest's lock, and appends the entry.
func (s *Service) Overrule(ctx context.Context, id int64, verdict spec.Verdict, score *spec.Score) (entry event.Entry, err error) {
	_, err = s.settle(ctx, id, func(submission *Submission) bool {
		submission.Ruling.V.Verdict, submission.Ruling.V.Score = verdict, score
		entry = event.Rule(time.Now(), id, submission.Ruling.V)
		return true
	})
	return entry, err
}

// WithFiles returns the submissions of a contest's entrants but for flags, oldest first.
func (s *Service) WithFiles(ctx context.Context, contestID int64) (found []*Submission, err error) {
	err = s.DB.Select(ctx, &found, selectSubmissions+`WHERE s.contest_id = ? AND s.entrant_id <> 0
		AND EXISTS (SELECT 1 FROM submission_files f WHERE f.submission_id = s.id) ORDER BY s.id`, contestID)
	return found, err
}
