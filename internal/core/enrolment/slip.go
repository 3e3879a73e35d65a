package enrolment

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Slip is what is printed for one account and laid at its seat.
type Slip struct {
	UserName    string `json:"username"`
	Password    string `json:"password"`
	DisplayName string `json:"display_name,omitempty"`
	// Entrant is empty for a juror.
	Entrant      string `json:"entrant,omitempty" doc:"The entrant's name."`
	Organization string `json:"organization,omitempty"`
	Location     string `json:"location,omitempty"`
}

func slipOf(user *account.User, password string, entrant *contest.Entrant) Slip {
	slip := Slip{UserName: user.Name, Password: password, DisplayName: user.DisplayName}
	if entrant != nil {
		slip.Entrant, slip.Organization, slip.Location = entrant.Name, entrant.Organization, entrant.Location
	}
	return slip
}

func idsOf(entrants []*contest.Entrant) []int64 {
	ids := make([]int64, len(entrants))
	for i, entrant := range entrants {
		ids[i] = entrant.ID
	}
	return ids
}

// RenewPasswords gives new passwords to the members of one entrant, or for the id 0 of all, and
// signs them out. It touches only accounts that this contest's lists made and still keep.
func (s *Service) RenewPasswords(ctx context.Context, seat *contest.Seat, entrantID int64) (slips []Slip, err error) {
	entrants := make([]*contest.Entrant, 1)
	if entrantID == 0 {
		entrants, err = s.contests.AllEntrants(ctx, seat.ID)
	} else {
		entrants[0], err = s.contests.Entrant(ctx, seat.ID, entrantID)
	}
	if err != nil {
		return nil, err
	}
	members, err := s.contests.Members(ctx, idsOf(entrants)...)
	if err != nil {
		return nil, err
	}
	hashes := map[int64]string{}
	for _, entrant := range entrants {
		for _, member := range members[entrant.ID] {
			user, err := s.accounts.ByID(ctx, member.UserID)
			if err == nil {
				err = s.accounts.CheckCustody(ctx, account.Custody{Keeper: seat.User, User: user}, contest.AccountsOf(seat.ID))
			}
			var password string
			if err == nil {
				password, hashes[user.ID], err = account.NewPassword(ctx)
				slips = append(slips, slipOf(user, password, entrant))
			}
			if err != nil && !fault.Is(err, fault.KindForbidden) {
				return nil, err
			}
		}
	}
	if len(slips) == 0 {
		return nil, fault.Conflict("no_listed_accounts",
			"These accounts were not made by a list of this contest, or take part elsewhere too. Ask an administrator to set their passwords.")
	}
	return slips, s.contests.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		for id, hash := range hashes {
			if err := s.accounts.HandOver(ctx, id, hash); err != nil {
				return err
			}
		}
		if entrantID == 0 {
			e.Record("passwords_renewed", "", locale.Say("Gave new passwords to %s accounts.", len(slips)))
		} else {
			e.Record("passwords_renewed", "", locale.Say("Gave new passwords to %s.", entrants[0].Name))
		}
		return nil
	})
}
