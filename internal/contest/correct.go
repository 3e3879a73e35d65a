package contest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"podium/internal/audit"
	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/fault"
	"podium/internal/locale"
	"podium/internal/name"
	"podium/internal/score"
	"podium/internal/spec"
)

// UpdateEntrant stores what the jury does to an entrant. A ban and a cheat mark need a reason.
func (s *Service) UpdateEntrant(ctx context.Context, seat *Seat, id int64, reason string, apply func(*EntrantDetails) error) (updated *Entrant, err error) {
	err = s.writeEntrant(ctx, seat, id, func(ctx context.Context, e *edit, entrant *Entrant, _ []Member) error {
		updated = entrant
		old, before := entrant.Placement, fields(entrant.EntrantDetails)
		if err := cmp.Or(apply(&entrant.EntrantDetails), entrant.normalize(e.Contest)); err != nil {
			return err
		}
		changes := changedFields(before, fields(entrant.EntrantDetails))
		if len(changes) == 0 {
			return nil
		}
		if err := audit.RequireReason(reason); err != nil && ((entrant.Banned && !old.Banned) || (entrant.Cheated && !old.Cheated)) {
			return err
		}
		switch {
		case entrant.Banned && !old.Banned:
			entrant.BanReason = reason
			e.record("entrant_banned", reason, locale.Say("Banned %s.", entrant.Name))
		case old.Banned && !entrant.Banned:
			entrant.BanReason = ""
			e.record("entrant_unbanned", reason, locale.Say("Lifted the ban on %s.", entrant.Name))
		}
		switch {
		case entrant.Cheated && !old.Cheated:
			entrant.CheatReason = reason
			e.record("entrant_marked", reason, locale.Say("Marked %s as cheating.", entrant.Name))
		case old.Cheated && !entrant.Cheated:
			entrant.CheatReason = ""
			e.record("entrant_unmarked", reason, locale.Say("Took the cheat mark off %s.", entrant.Name))
		}
		changes = slices.DeleteFunc(changes, func(change string) bool {
			return strings.HasPrefix(change, "banned ") || strings.HasPrefix(change, "cheated ")
		})
		if len(changes) > 0 {
			e.record("entrant_changed", reason, locale.Say("Changed %s: %s.", entrant.Name, strings.Join(changes, ", ")))
		}
		return s.saveEntrant(ctx, e, entrant)
	})
	return updated, err
}

// UpdateProfile stores what a captain does to the profile and avatar of their own entrant, until
// the contest ends. One who entered alone has the name of their account.
func (s *Service) UpdateProfile(ctx context.Context, seat *Seat, id int64, apply func(profile *Profile, avatar *string) error) (updated *Entrant, err error) {
	err = s.writeEntrant(ctx, seat, id, func(ctx context.Context, e *edit, entrant *Entrant, members []Member) error {
		if !seat.Captains(members) {
			return errNotCaptain
		}
		if e.Clock(entrant).Phase(e.now) == score.Ended {
			return errEnded
		}
		updated = entrant
		oldName := entrant.Name
		if err := cmp.Or(entrant.RefuseIfBanned(), apply(&entrant.Profile, &entrant.Avatar), entrant.normalize(e.Contest)); err != nil {
			return err
		}
		if entrant.Name != oldName {
			if !entrant.IsTeam() {
				return fault.Invalid("not_a_team", "You entered alone, so change your display name in your settings instead.")
			}
			if err := s.checkNameIsFree(ctx, e.ID, entrant); err != nil {
				return err
			}
		}
		return s.saveEntrant(ctx, e, entrant)
	})
	return updated, err
}

// MaxPenalty bounds one adjustment, in minutes either way.
const MaxPenalty = 1_000_000

// Adjustment is an award or a penalty from the jury.
type Adjustment struct {
	ID        int64 `json:"id" db:"id"`
	EntrantID int64 `json:"entrant" db:"entrant_id"`
	// Title is public, unlike the reason.
	Title     string     `json:"title,omitempty" db:"title"`
	Score     spec.Score `json:"score" db:"score"`
	Penalty   int        `json:"penalty" db:"penalty"`
	Revoked   bool       `json:"revoked,omitempty" db:"is_revoked"`
	CreatedAt db.Time    `json:"created_at" db:"created_at"`
}

// Entry returns the adjustment as the ledger records it.
func (a Adjustment) Entry() event.Adjustment {
	return event.Adjustment{ID: a.ID, Score: a.Score, Penalty: a.Penalty, Title: a.Title, Revoked: a.Revoked}
}

const selectAdjustments = `SELECT a.id, a.entrant_id, a.title, a.score, a.penalty, a.is_revoked, a.created_at
	FROM adjustments a JOIN entrants e ON e.id = a.entrant_id `

// Adjustments lists the adjustments of one entrant, or for 0 of all, oldest first.
func (s *Service) Adjustments(ctx context.Context, contestID, entrantID int64) (adjustments []Adjustment, err error) {
	where, args := "WHERE e.contest_id = ?", []any{contestID}
	if entrantID != 0 {
		where, args = where+" AND e.id = ?", append(args, entrantID)
	}
	err = s.db.Select(ctx, &adjustments, selectAdjustments+where+" ORDER BY a.id", args...)
	return adjustments, err
}

// Adjust adds points or penalty minutes, whichever the rules count, to an entrant. Both are signed.
// It counts as of its CreatedAt if that is set, as in an import, and otherwise as of now.
func (s *Service) Adjust(ctx context.Context, seat *Seat, adjustment Adjustment, reason string) (stored Adjustment, err error) {
	if err := cmp.Or(audit.RequireReason(reason), name.Line(locale.Say("The title"), &adjustment.Title)); err != nil {
		return stored, err
	}
	err = s.writeEntrant(ctx, seat, adjustment.EntrantID, func(ctx context.Context, e *edit, entrant *Entrant, _ []Member) (err error) {
		switch points := score.For(e.Rules).Traits().Points; {
		case points && (adjustment.Score == 0 || adjustment.Penalty != 0):
			return fault.Invalid("invalid_adjustment", "These rules count points, so give a score other than 0 and no penalty.")
		case !points && (adjustment.Penalty == 0 || adjustment.Score != 0 || max(adjustment.Penalty, -adjustment.Penalty) > MaxPenalty):
			return fault.Invalid("invalid_adjustment", "These rules count minutes, so give a penalty other than 0, of at most %d either way, and no score.", MaxPenalty)
		case points:
			e.record("entrant_adjusted", reason, locale.Say("Gave %s %s points.", entrant.Name, adjustment.Score))
		default:
			e.record("entrant_adjusted", reason, locale.Say("Gave %s %s penalty minutes.", entrant.Name, adjustment.Penalty))
		}
		if stored = adjustment; stored.CreatedAt.IsZero() {
			stored.CreatedAt = db.At(e.now)
		}
		stored.ID, err = s.db.Insert(ctx, "INSERT INTO adjustments (entrant_id, title, score, penalty, is_revoked, created_at) VALUES (?, ?, ?, ?, FALSE, ?)",
			entrant.ID, stored.Title, int64(stored.Score), stored.Penalty, stored.CreatedAt)
		e.append(event.Adjust(stored.CreatedAt.Time, entrant.ID, stored.Entry()))
		return err
	})
	return stored, err
}

// RevokeAdjustment takes an adjustment back. A repeat does nothing.
func (s *Service) RevokeAdjustment(ctx context.Context, seat *Seat, entrantID, id int64, reason string) error {
	if err := audit.RequireReason(reason); err != nil {
		return err
	}
	return s.writeEntrant(ctx, seat, entrantID, func(ctx context.Context, e *edit, entrant *Entrant, _ []Member) error {
		var adjustment Adjustment
		if found, err := s.db.Find(ctx, &adjustment, selectAdjustments+"WHERE a.id = ? AND e.id = ?", id, entrantID); !found {
			return cmp.Or(err, fault.NotFound("adjustment_not_found", "%s has no adjustment %d.", entrant.Name, id))
		}
		if adjustment.Revoked {
			return nil
		}
		adjustment.Revoked = true
		e.append(event.Adjust(e.now, entrantID, adjustment.Entry()))
		e.record("adjustment_revoked", reason, locale.Say("Took back adjustment %s of %s.", id, entrant.Name))
		return s.db.Exec(ctx, "UPDATE adjustments SET is_revoked = TRUE WHERE id = ?", id)
	})
}
