package site

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"podium/internal/core/contest"
	"podium/internal/people/mailing"
	"podium/internal/store/db"
)

// keepHouse removes what is no longer needed: an hour after the start, so that even a server that is stopped
// each evening does, and then daily. Any number of nodes may do so at once.
func (s *Site) keepHouse(ctx context.Context) {
	for wait := time.Hour; ; wait = 24 * time.Hour {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		removed, err := s.Sweeper.Sweep(ctx, time.Now())
		if removed > 0 {
			slog.Info("removed stored files that nothing refers to", "files", removed)
		}
		err = errors.Join(err, s.Retries.Expire(ctx), s.LMS.ExpireTickets(ctx), s.Outbox.Expire(ctx, mailing.News, time.Now()))
		if err != nil && ctx.Err() == nil {
			slog.Warn("old data was not removed", "error", err)
		}
	}
}

// enforcePrivacy calls EnforcePrivacy every hour.
func (s *Site) enforcePrivacy(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour):
		}
		if err := s.EnforcePrivacy(ctx, time.Now()); err != nil && ctx.Err() == nil {
			slog.Error("what has had its time was not erased; trying again in an hour", "error", err)
		}
	}
}

// EnforcePrivacy erases the work, the sessions, the addresses and the files whose time is over. Any number of nodes may do so at once.
func (s *Site) EnforcePrivacy(ctx context.Context, now time.Time) error {
	err := errors.Join(s.Retention.Enforce(ctx, now), s.Accounts.ExpireCredentials(ctx, now))
	if days := int(s.Config.AddressDays); days > 0 {
		err = errors.Join(err, s.Holders.ExpireAddresses(ctx, now.AddDate(0, 0, -days)))
	}
	return errors.Join(err, s.Privacy.Tidy(ctx, now))
}

// releaseAvatars lets go of the pictures of a contest's entrants, once it has been deleted.
func (s *Site) releaseAvatars(ctx context.Context, gone *contest.Contest) error {
	entrants, err := s.Contests.AllEntrants(ctx, gone.ID)
	db.AfterCommit(ctx, func() {
		for _, entrant := range entrants {
			s.Pictures.LetGo(context.Background(), entrant.Pictures()...)
		}
	})
	return err
}
