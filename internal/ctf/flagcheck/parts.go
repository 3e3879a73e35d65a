package flagcheck

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/model/spec"
)

func needsAll(challenge *spec.Challenge) bool { return challenge.AllFlags && len(challenge.Flags) > 1 }

// Parts says how far an entrant has come with a challenge that needs all its flags.
type Parts struct {
	Needed int `json:"needed"`
	Found  int `json:"found" doc:"By the caller's entrant; 0 while the rules hide results."`
}

// PartsOf returns nil for a challenge that one flag solves.
func (s *Service) PartsOf(ctx context.Context, seat *contest.Seat, task *contest.Task, challenge *spec.Challenge) (*Parts, error) {
	if !needsAll(challenge) {
		return nil, nil
	}
	parts := &Parts{Needed: len(challenge.Flags)}
	if seat.Entrant == nil || seat.Traits().Sealed {
		return parts, nil
	}
	matcher, err := s.MatcherOf(ctx, seat.ID, task, challenge)
	if err != nil {
		return nil, err
	}
	// A flag that came late may have its result withheld.
	found, err := s.partsAmong(ctx, matcher, seat.Entrant.ID, submission.Rows+" s WHERE entrant_id = ? AND task_id = ? AND received_at < ?",
		seat.Entrant.ID, task.ID, seat.Clock(seat.Entrant).End)
	parts.Found = len(found)
	return parts, err
}

// partsAmong returns the places of the flags that some stored submissions have found.
func (s *Service) partsAmong(ctx context.Context, matcher Matcher, entrantID int64, from string, args ...any) (map[int]bool, error) {
	var texts []string
	err := s.db.Select(ctx, &texts, "SELECT text FROM "+from+" AND (is_part OR judged_verdict = ?)", append(args, int64(spec.Accepted))...)
	found := map[int]bool{}
	for _, text := range texts {
		matcher.hits(text, entrantID, found)
	}
	return found, err
}

// completeParts accepts a part that has just been stored if it was the last one missing. In a contest it runs under the
// ledger's lock, so of two teammates who send the last two at once, one solves.
func (s *Service) completeParts(ctx context.Context, matcher Matcher, entrantID int64, sent *submission.Submission) error {
	from, args := submission.Rows+" s WHERE entrant_id = ? AND task_id = ?", []any{sent.EntrantID, sent.TaskID}
	if sent.Purpose != submission.ForContest {
		from, args = submission.OffBoardRows+" s WHERE user_id = ? AND problem_id = ?", []any{sent.UserID, sent.ProblemID}
	}
	found, err := s.partsAmong(ctx, matcher, entrantID, from, args...)
	if err != nil {
		return err
	}
	sent.JudgedVerdict, sent.JudgedScore = spec.AllOrNothing(matcher.solves(found))
	return s.submissions.Amend(ctx, sent)
}
