package enrolment

import (
	"cmp"
	"context"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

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
	FROM adjustments a JOIN ` + contest.EntrantRows + " e ON e.id = a.entrant_id "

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
func (s *Service) Adjust(ctx context.Context, seat *contest.Seat, adjustment Adjustment, reason string) (stored Adjustment, err error) {
	if err := cmp.Or(audit.RequireReason(reason), name.Line(locale.Say("The title"), &adjustment.Title)); err != nil {
		return stored, err
	}
	err = s.WriteEntrant(ctx, seat, adjustment.EntrantID,
		func(ctx context.Context, e *contest.Edit, entrant *contest.Entrant, _ []contest.Member) (err error) {
			switch points := e.Traits().Points; {
			case points && (adjustment.Score == 0 || adjustment.Penalty != 0):
				return fault.Invalid("invalid_adjustment", "These rules count points, so give a score other than 0 and no penalty.")
			case !points && (adjustment.Penalty == 0 || adjustment.Score != 0 || max(adjustment.Penalty, -adjustment.Penalty) > MaxPenalty):
				return fault.Invalid("invalid_adjustment",
					"These rules count minutes, so give a penalty other than 0, of at most %d either way, and no score.", MaxPenalty)
			case points:
				e.Record("entrant_adjusted", reason, locale.Say("Gave %s %s points.", entrant.Name, adjustment.Score))
			default:
				e.Record("entrant_adjusted", reason, locale.Say("Gave %s %s penalty minutes.", entrant.Name, adjustment.Penalty))
			}
			stored = adjustment
			if stored.CreatedAt.IsZero() {
				stored.CreatedAt = db.At(e.Now)
			}
			stored.ID, err = s.db.Insert(ctx,
				"INSERT INTO adjustments (entrant_id, title, score, penalty, is_revoked, created_at) VALUES (?, ?, ?, ?, FALSE, ?)", entrant.ID,
				stored.Title, int64(stored.Score), stored.Penalty, stored.CreatedAt)
			e.Append(event.Adjust(stored.CreatedAt.Time, entrant.ID, stored.Entry()))
			return err
		})
	return stored, err
}

// RevokeAdjustment takes an adjustment back. A repeat does nothing.
func (s *Service) RevokeAdjustment(ctx context.Context, seat *contest.Seat, entrantID, id int64, reason string) error {
	if err := audit.RequireReason(reason); err != nil {
		return err
	}
	return s.WriteEntrant(ctx, seat, entrantID,
		func(ctx context.Context, e *contest.Edit, entrant *contest.Entrant, _ []contest.Member) error {
			var adjustment Adjustment
			if found, err := s.db.Find(ctx, &adjustment, selectAdjustments+"WHERE a.id = ? AND e.id = ?", id, entrantID); !found {
				return cmp.Or(err, fault.NotFound("adjustment_not_found", "%s has no adjustment %d.", entrant.Name, id))
			}
			if adjustment.Revoked {
				return nil
			}
			adjustment.Revoked = true
			e.Append(event.Adjust(e.Now, entrantID, adjustment.Entry()))
			e.Record("adjustment_revoked", reason, locale.Say("Took back adjustment %s of %s.", id, entrant.Name))
			return s.db.Exec(ctx, "UPDATE adjustments SET is_revoked = TRUE WHERE id = ?", id)
		})
}
