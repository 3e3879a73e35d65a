// Package flagcheck says whether a flag is right. It owns the keys from which each team's flags are
// derived and the record of who sent another's, and checks stored flags again after a correction. It
// knows nothing of points or hints.
package flagcheck

import (
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/submission"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Service checks the flags of a site.
type Service struct {
	db          *db.DB
	ledger      *ledger.Ledger
	boards      *live.Boards
	audit       *audit.Log
	problems    *problem.Service
	contests    *contest.Service
	submissions *submission.Service
}

// New returns the checking of flags.
func New(
	database *db.DB, ledgers *ledger.Ledger, boards *live.Boards, log *audit.Log, problems *problem.Service, contests *contest.Service,
	submissions *submission.Service,
) *Service {
	return &Service{
		db:          database,
		ledger:      ledgers,
		boards:      boards,
		audit:       log,
		problems:    problems,
		contests:    contests,
		submissions: submissions,
	}
}

// ChallengeOf returns what a task's problem holds now, or nil if it is not solved by a flag.
func (s *Service) ChallengeOf(ctx context.Context, task *contest.Task) (*spec.Challenge, error) {
	placed, err := s.contests.ProblemOf(ctx, task)
	if err != nil || placed.Kind.Traits().Sends != spec.SendsFlag {
		return nil, err
	}
	revision, err := s.problems.Revision(ctx, placed.RevisionID)
	if err != nil {
		return nil, err
	}
	return revision.Challenge, nil
}

// Decide is the submission.Decider of flags.
func (s *Service) Decide(ctx context.Context, attempt submission.Attempt) (decision submission.Decision, err error) {
	matcher, err := s.matcherFor(ctx, attempt)
	if err != nil {
		return decision, err
	}
	right := matcher.hits(attempt.Flag, attempt.EntrantID, map[int]bool{})
	decision.Part = right && matcher.needsAll
	decision.Verdict, decision.Score = spec.AllOrNothing(right && !decision.Part)
	if decision.Part {
		decision.Stored = func(ctx context.Context, sent *submission.Submission) error {
			return s.completeParts(ctx, matcher, attempt.EntrantID, sent)
		}
	} else if owner := matcher.owner(attempt.Flag); owner != 0 && !right {
		decision.Stored = func(ctx context.Context, sent *submission.Submission) error { return s.noteSharing(ctx, sent, owner) }
	}
	return decision, nil
}

func (s *Service) matcherFor(ctx context.Context, attempt submission.Attempt) (Matcher, error) {
	challenge := attempt.Revision.Challenge
	if attempt.Task != nil {
		return s.MatcherOf(ctx, attempt.ContestID, attempt.Task, challenge)
	}
	// Outside contests there is no team to have a flag of its own.
	common := slices.DeleteFunc(slices.Clone(challenge.Flags), PerTeam)
	if len(common) == 0 || challenge.AllFlags && len(common) < len(challenge.Flags) {
		return Matcher{}, fault.Conflict("team_flags_only",
			"Each team has its own flag for this challenge, so it can only be solved in a contest.")
	}
	return Matcher{flags: common, needsAll: needsAll(challenge)}, nil
}
