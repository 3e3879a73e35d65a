// Package enrolment is about those who enter a contest: getting in, alone, as a team, from the jury's
// list or with a class; changing a team; and what the jury does to an entrant. It owns the adjustments,
// and makes every other change through a contest.Edit. It knows nothing of tasks or of boards.
package enrolment

import (
	"context"
	"strconv"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/people/account"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/limit"
	"podium/internal/text/fault"
)

// Service enters people into the contests of a site.
type Service struct {
	// Entering runs in the transaction in which someone enters by themselves, and may refuse it.
	Entering db.Hook[Entered]
	// CountriesNamed runs before the entrants of a list or a registration are saved.
	CountriesNamed db.Hook[Countries]

	db          *db.DB
	accounts    *account.Service
	contests    *contest.Service
	submissions *submission.Service
	// hasBoughtHints reports whether an entrant has paid for any hint.
	hasBoughtHints func(ctx context.Context, entrantID int64) (bool, error)

	// entryGuesses counts each user's wrong entry and invitation codes.
	entryGuesses *limit.Limiter
	ownChanges   *limit.Limiter
	imports      imports
}

// New returns the enrolment of a site.
func New(
	database *db.DB, messages *bus.Bus, accounts *account.Service, contests *contest.Service, submissions *submission.Service,
	hasBoughtHints func(ctx context.Context, entrantID int64) (bool, error),
) *Service {
	return &Service{
		db: database, accounts: accounts, contests: contests, submissions: submissions, hasBoughtHints: hasBoughtHints,
		entryGuesses: limit.New(30, 10*time.Second).Across(messages, "entry-codes"),
		ownChanges:   limit.New(60, 10*time.Second).Across(messages, "own-changes"),
	}
}

func key(id int64) string { return strconv.FormatInt(id, 10) }

// countOwnChange limits what entrants do to their own row, since each change is kept in the ledger
// and sent to everyone who watches the board.
func (s *Service) countOwnChange(userID int64) error {
	if wait := s.ownChanges.Take(key(userID)); wait > 0 {
		return fault.TooFast(wait, "too_many_changes", "You have made many changes. Try again in %d s.", fault.Seconds(wait))
	}
	return nil
}

var errEnded = fault.Conflict("contest_ended", "The contest has ended, so only the jury can change its entrants.")

var errNotCaptain = fault.Forbidden("not_captain", "Only the team's captain or the jury can do that.")

// WriteEntrant is contest.Service.WriteEntrants for work on one entrant, which it loads with its members.
func (s *Service) WriteEntrant(
	ctx context.Context, seat *contest.Seat, id int64, work func(context.Context, *contest.Edit, *contest.Entrant, []contest.Member) error,
) error {
	if !seat.Judges() {
		if err := s.countOwnChange(seat.User.ID); err != nil {
			return err
		}
	}
	return s.contests.WriteEntrants(ctx, seat, func(ctx context.Context, e *contest.Edit) error {
		entrant, err := s.contests.Entrant(ctx, e.ID, id)
		if err != nil {
			return err
		}
		members, err := s.contests.Members(ctx, id)
		if err != nil {
			return err
		}
		return work(ctx, e, entrant, members[id])
	})
}
