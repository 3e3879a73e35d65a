package archive

import (
	"context"
	"maps"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/submission"
	"podium/internal/model/spec"
	"podium/internal/store/db"
)

// The functions here run in the transaction of the change that they follow, so the archive is never
// behind it. Each notes which tallies it has outdated, and those are counted again before the commit.

const submissionColumns = "archive_submissions (submission_id, contest_id, user_id, problem_id, only_if_right, is_shown)"

// FollowNew takes in a submission that was sent outside any contest.
func (s *Service) FollowNew(ctx context.Context, sent *submission.Submission) error {
	if sent.Verdict() != spec.Unjudged {
		s.outdate(ctx, sent.ProblemID, sent.UserID)
	}
	return s.db.InsertRows(ctx, submissionColumns, [][]any{{sent.ID, 0, sent.UserID, sent.ProblemID, false, true}})
}

// FollowVerdict counts a submission again, if it is one of the archive's.
func (s *Service) FollowVerdict(ctx context.Context, changed *submission.Submission) error {
	known, err := s.db.Update(ctx, "UPDATE archive_submissions SET is_shown = (? AND (? OR NOT only_if_right)) WHERE submission_id = ?",
		!changed.Ruling.V.Ignored, changed.Verdict() == spec.Accepted, changed.ID)
	if !known {
		return err
	}
	s.outdate(ctx, changed.ProblemID, changed.UserID)
	if changed.Verdict() == spec.SystemError {
		return s.noteJudgeError(ctx, changed.ID)
	}
	return nil
}

// FollowProblem lists, updates or unlists a problem that has been saved.
func (s *Service) FollowProblem(ctx context.Context, saved *problem.Problem) error {
	// The problem's own row is locked, so nobody else is changing this.
	listed, err := s.db.Find(ctx, new(int64), "SELECT problem_id FROM archive_problems WHERE problem_id = ?", saved.ID)
	if err != nil || (!listed && !saved.Public) {
		return err
	}
	s.cards.Forget(ctx, "")
	s.outdate(ctx, saved.ID, theCard)
	if listed == saved.Public {
		return nil
	}
	contests, err := s.contests.Using(ctx, saved.ID)
	for i := 0; i < len(contests) && err == nil; i++ {
		err = s.FollowContest(ctx, contests[i])
	}
	return err
}

// FollowContest takes in, or lets go of, the submissions to a contest whose lock the caller holds.
func (s *Service) FollowContest(ctx context.Context, host *contest.Contest) error {
	published, err := s.submissions.Published(ctx, host)
	if err != nil {
		return err
	}
	wanted := make(map[int64]*submission.Submission, len(published))
	for _, sent := range published {
		wanted[sent.ID] = sent
	}
	var present []submission.Submission
	err = s.db.Select(ctx, &present, "SELECT submission_id AS id, user_id, problem_id FROM archive_submissions WHERE contest_id = ?", host.ID)
	if err != nil {
		return err
	}
	var gone []int64
	for _, sent := range present {
		if wanted[sent.ID] == nil {
			gone = append(gone, sent.ID)
			s.outdate(ctx, sent.ProblemID, sent.UserID)
		}
		delete(wanted, sent.ID)
	}
	for ids := range slices.Chunk(gone, batchSize) {
		if err := s.db.Exec(ctx, "DELETE FROM archive_submissions WHERE submission_id IN (?)", ids); err != nil {
			return err
		}
	}
	var rows [][]any
	onlyIfRight := host.Traits().SolvesOnly
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		sent := wanted[id]
		shown := !sent.Ruling.V.Ignored && (sent.Verdict() == spec.Accepted || !onlyIfRight)
		rows = append(rows, []any{id, host.ID, sent.UserID, sent.ProblemID, onlyIfRight, shown})
		s.outdate(ctx, sent.ProblemID, sent.UserID)
	}
	return s.db.InsertRows(ctx, submissionColumns, rows)
}

// outdated names a tally, or for the user theCard a problem's card.
type outdated struct{ problemID, userID int64 }

const theCard = 0

func (s *Service) outdate(ctx context.Context, problemID, userID int64) {
	db.Gather(ctx, s, outdated{problemID, userID}, s.catchUp)
}
