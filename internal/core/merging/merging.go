// Package merging makes one account of two that are the same person's. It takes the locks, asks first and keeps the record. What
// becomes of each table, its owner says through package personal.
package merging

import (
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/people/picture"
	"podium/internal/store/db"
	"podium/internal/store/personal"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Service merges a site's accounts.
type Service struct {
	db       *db.DB
	holders  *personal.Holders
	audit    *audit.Log
	accounts *account.Service
	pictures *picture.Store
	contests *contest.Service
}

// New returns it for a site.
func New(
	database *db.DB, holders *personal.Holders, log *audit.Log, accounts *account.Service, pictures *picture.Store, contests *contest.Service,
) *Service {
	return &Service{database, holders, log, accounts, pictures, contests}
}

// Merge gives into all that from has, and deletes from, all or nothing. The caller is an administrator.
func (s *Service) Merge(ctx context.Context, by, from, into *account.User) error {
	if by.Is(from.ID) {
		return fault.Conflict("own_account", "You are signed in as %s, which would go. Sign in as another administrator.", from.Name)
	}
	known, err := s.find(ctx, from, into)
	if err != nil {
		return err
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.contests.Lock(ctx, slices.Concat(known.From.Contests, known.Into.Contests)); err != nil {
			return err
		}
		// They may have done more before the locks were taken.
		pair, err := s.find(ctx, from, into)
		if err != nil {
			return err
		}
		if err := s.holders.Merge(ctx, pair); err != nil {
			return err
		}
		if err := s.accounts.DeleteMerged(ctx, from); err != nil {
			return err
		}
		if err := s.pictures.Release(ctx, from.Avatar); err != nil {
			return err
		}
		// The question comes last, so that nobody agrees to what is then refused.
		err = fault.Caution(ctx, "merges_users",
			"%s will be deleted for good, and %s will get its sign-ins, courses, entries, posts and submissions. Submissions: %d.",
			from.Name, into.Name, len(pair.From.Submissions))
		if err != nil {
			return err
		}
		return s.audit.Record(ctx, 0, by,
			audit.Action{Code: "users_merged", Description: locale.Say("Merged the account %s into %s.", from.Name, into.Name)})
	})
}

func (s *Service) find(ctx context.Context, from, into *account.User) (pair personal.Pair, err error) {
	if pair.From, err = s.holders.Find(ctx, from.ID); err == nil {
		pair.Into, err = s.holders.Find(ctx, into.ID)
	}
	return pair, err
}
