package account

import (
	"context"
	"time"

	"podium/internal/store/db"
	"podium/internal/store/limit"
)

// AddressLifetime is how long a sign-in's address counts.
const AddressLifetime = 90 * 24 * time.Hour

// NoteAddress records where a user signs in from, and forgets their old addresses.
func (s *Service) NoteAddress(ctx context.Context, user *User, address string) error {
	address = limit.Network(address)
	return s.db.Tx(ctx, func(ctx context.Context) error {
		// The lock is the user's row: teammates who share an account sign in at the same moment.
		if err := s.db.Get(ctx, new(int64), "SELECT id FROM users WHERE id = ?"+s.db.ForUpdate(), user.ID); err != nil {
			return err
		}
		err := s.db.Exec(ctx, "DELETE FROM user_addresses WHERE user_id = ? AND (address = ? OR seen_at < ?)", user.ID, address,
			db.At(time.Now().Add(-AddressLifetime)))
		if err != nil {
			return err
		}
		return s.db.Exec(ctx, "INSERT INTO user_addresses (user_id, address, seen_at) VALUES (?, ?, ?)", user.ID, address, db.Now())
	})
}
