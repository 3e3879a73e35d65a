package account

import (
	"context"
	"net/netip"
	"time"

	"podium/internal/db"
)

// AddressLifetime is how long a sign-in's address counts.
const AddressLifetime = 90 * 24 * time.Hour

// network returns an address, or of IPv6 its /64, since each machine there makes up addresses of its own.
func network(address string) string {
	if parsed, err := netip.ParseAddr(address); err == nil && parsed.Unmap().Is6() {
		return netip.PrefixFrom(parsed, 64).Masked().String()
	}
	return address
}

// NoteAddress records where a user signs in from, and forgets their old addresses.
func (s *Service) NoteAddress(ctx context.Context, user *User, address string) error {
	address = network(address)
	return s.db.Tx(ctx, func(ctx context.Context) error {
		// The lock is the user's row: teammates who share an account sign in at the same moment.
		if err := s.db.Get(ctx, new(int64), "SELECT id FROM users WHERE id = ?"+s.db.ForUpdate(), user.ID); err != nil {
			return err
		}
		err := s.db.Exec(ctx, "DELETE FROM user_addresses WHERE user_id = ? AND (address = ? OR seen_at < ?)", user.ID, address, db.At(time.Now().Add(-AddressLifetime)))
		if err != nil {
			return err
		}
		return s.db.Exec(ctx, "INSERT INTO user_addresses (user_id, address, seen_at) VALUES (?, ?, ?)", user.ID, address, db.Now())
	})
}
