package contest

import (
	"context"

	"podium/internal/people/account"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// JuryRole says what a user may do in one contest without being an administrator.
type JuryRole string

// A judge may change everything in the contest. An observer sees the same, and changes nothing.
// A grader is an observer who may grade.
const (
	Judge    JuryRole = "judge"
	Grader   JuryRole = "grader"
	Observer JuryRole = "observer"
)

// Juror is a member of a jury.
type Juror struct {
	Name string   `json:"name" db:"name"`
	Role JuryRole `json:"role" db:"role"`
}

func (s *Service) loadJury(ctx context.Context, contest *Contest) error {
	var rows []struct {
		UserID int64    `db:"user_id"`
		Role   JuryRole `db:"role"`
	}
	err := s.db.Select(ctx, &rows, "SELECT user_id, role FROM jurors WHERE contest_id = ?", contest.ID)
	contest.Jury = make(map[int64]JuryRole, len(rows))
	for _, row := range rows {
		contest.Jury[row.UserID] = row.Role
	}
	return err
}

// Jurors lists a contest's jury by name.
func (s *Service) Jurors(ctx context.Context, contestID int64) (jurors []Juror, err error) {
	err = s.db.Select(ctx, &jurors,
		"SELECT u.name, j.role FROM jurors j JOIN "+account.UserRows+" u ON u.id = j.user_id WHERE j.contest_id = ? ORDER BY u.name_key",
		contestID)
	return jurors, err
}

// SetJuror gives a user a role in the jury, or with no role takes them off it.
func (s *Service) SetJuror(ctx context.Context, seat *Seat, userName string, role JuryRole) error {
	if role != Judge && role != Grader && role != Observer && role != "" {
		return fault.Invalid("unknown_role", "%q is not a role in a jury. Use judge, grader or observer.", role)
	}
	user, err := s.accounts.ByName(ctx, userName)
	if err != nil {
		return err
	}
	if seat.User.Is(user.ID) && !user.IsAdmin() && role != Judge {
		return fault.Conflict("own_role", "You cannot give up your own place on the jury. Ask another judge to do it.")
	}
	_, err = s.Change(ctx, seat.ID, seat.User, func(ctx context.Context, e *Edit) error {
		if role == "" {
			e.Record("juror_removed", "", locale.Say("Took %s off the jury.", user.Name))
		} else {
			e.Record("juror_added", "", locale.Say("Put %s on the jury as %s.", user.Name, role))
		}
		return e.SetJuror(ctx, user, role)
	})
	return err
}

// SetJuror gives a user a role in the jury, or with no role takes them off it.
func (e *Edit) SetJuror(ctx context.Context, user *account.User, role JuryRole) error {
	delete(e.Jury, user.ID)
	if err := e.service.db.Exec(ctx, "DELETE FROM jurors WHERE contest_id = ? AND user_id = ?", e.ID, user.ID); err != nil || role == "" {
		return err
	}
	e.Jury[user.ID] = role
	return e.service.db.Exec(ctx, "INSERT INTO jurors (contest_id, user_id, role) VALUES (?, ?, ?)", e.ID, user.ID, string(role))
}

// CheckCustody refuses power over an account that has entered a contest which the keeper does not judge, or
// that sits on any jury but that of the list which made it.
func (s *Service) CheckCustody(ctx context.Context, claim account.Custody) error {
	elsewhere, err := s.db.Find(ctx, new(int64), `SELECT contest_id FROM jurors WHERE user_id = ? AND contest_id <> ?
		UNION ALL SELECT contest_id FROM entrant_members m WHERE user_id = ? AND NOT (? OR EXISTS
			(SELECT 1 FROM jurors j WHERE j.contest_id = m.contest_id AND j.user_id = ? AND j.role = ?)) LIMIT 1`,
		claim.User.ID, claim.User.Origin.ListID("contest"), claim.User.ID, claim.Keeper.IsAdmin(), claim.Keeper.ID, string(Judge))
	if elsewhere {
		return claim.Refusal()
	}
	return err
}
