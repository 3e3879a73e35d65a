package enrolment

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/store/db"
)

// SharedAddress is an address from which members of several entrants have signed in.
type SharedAddress struct {
	Address  string     `json:"address,omitempty" doc:"Shown only to administrators."`
	Entrants int        `json:"entrants"`
	Users    []Sighting `json:"users"`
}

// Sighting is a user's last sign-in from an address.
type Sighting struct {
	Address     string  `json:"-" db:"address"`
	Name        string  `json:"name" db:"name"`
	EntrantID   int64   `json:"entrant" db:"entrant_id"`
	EntrantName string  `json:"entrant_name" db:"-"`
	At          db.Time `json:"at" db:"seen_at"`
}

// SharedAddresses lists them for the jury, those of the fewest entrants first: a hall or a campus
// shares one innocently. Any judge can enter any user, so the addresses themselves are withheld,
// as are sign-ins from before the entry.
func (s *Service) SharedAddresses(ctx context.Context, seat *contest.Seat) (shared []SharedAddress, err error) {
	var sightings []Sighting
	err = s.db.Select(ctx, &sightings, `SELECT a.address, u.name, m.entrant_id, a.seen_at FROM `+contest.MemberRows+` m
		JOIN `+account.AddressRows+` a ON a.user_id = m.user_id JOIN `+account.UserRows+` u ON u.id = m.user_id
		WHERE m.contest_id = ? AND a.seen_at > ? AND a.seen_at >= m.joined_at
		ORDER BY m.entrant_id, u.id`, seat.ID, db.At(time.Now().Add(-account.AddressLifetime)))
	if err != nil {
		return nil, err
	}
	positions := map[string]int{}
	for _, seen := range sightings {
		entrant, err := s.contests.Entrant(ctx, seat.ID, seen.EntrantID)
		if err != nil {
			return nil, err
		}
		seen.EntrantName = entrant.Name
		if _, known := positions[seen.Address]; !known {
			positions[seen.Address], shared = len(shared), append(shared, SharedAddress{})
		}
		group := &shared[positions[seen.Address]]
		if seat.User.IsAdmin() {
			group.Address = seen.Address
		}
		if len(group.Users) == 0 || group.Users[len(group.Users)-1].EntrantID != seen.EntrantID {
			group.Entrants++
		}
		group.Users = append(group.Users, seen)
	}
	shared = slices.DeleteFunc(shared, func(group SharedAddress) bool { return group.Entrants < 2 })
	slices.SortStableFunc(shared, func(a, b SharedAddress) int { return cmp.Compare(a.Entrants, b.Entrants) })
	return shared, nil
}
