package enrolment

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// UpdateEntrant stores what the jury does to an entrant. A ban and a cheat mark need a reason.
func (s *Service) UpdateEntrant(
	ctx context.Context, seat *contest.Seat, id int64, reason string, apply func(*contest.EntrantDetails) error,
) (updated *contest.Entrant, err error) {
	err = s.WriteEntrant(ctx, seat, id, func(ctx context.Context, e *contest.Edit, entrant *contest.Entrant, _ []contest.Member) error {
		updated = entrant
		old, before := entrant.EntrantDetails, audit.Snapshot(entrant.EntrantDetails)
		oldGroups := slices.Clone(entrant.Groups)
		// That belongs to the present extension, and must not outlive it.
		entrant.ClockChange = 0
		if err := apply(&entrant.EntrantDetails); err != nil {
			return err
		}
		if entrant.ExtraMinutes == old.ExtraMinutes {
			entrant.ClockChange = cmp.Or(entrant.ClockChange, old.ClockChange)
		}
		followJury(e.Contest, entrant, &old)
		if !slices.Equal(entrant.Groups, oldGroups) {
			if err := s.respellGroups(ctx, entrant); err != nil {
				return err
			}
		}
		if err := entrant.Normalize(e.Contest); err != nil {
			return err
		}
		changes := audit.Changes(before, audit.Snapshot(entrant.EntrantDetails))
		if len(changes) == 0 {
			return nil
		}
		if err := audit.RequireReason(reason); err != nil && ((entrant.Banned && !old.Banned) || (entrant.Cheated && !old.Cheated)) {
			return err
		}
		switch {
		case entrant.Banned && !old.Banned:
			entrant.BanReason = reason
			e.Record("entrant_banned", reason, locale.Say("Banned %s.", entrant.Name))
		case old.Banned && !entrant.Banned:
			entrant.BanReason = ""
			e.Record("entrant_unbanned", reason, locale.Say("Lifted the ban on %s.", entrant.Name))
		}
		switch {
		case entrant.Cheated && !old.Cheated:
			entrant.CheatReason = reason
			e.Record("entrant_marked", reason, locale.Say("Marked %s as cheating.", entrant.Name))
		case old.Cheated && !entrant.Cheated:
			entrant.CheatReason = ""
			e.Record("entrant_unmarked", reason, locale.Say("Took the cheat mark off %s.", entrant.Name))
		}
		changes = slices.DeleteFunc(changes, func(change string) bool {
			return strings.HasPrefix(change, "banned ") || strings.HasPrefix(change, "cheated ")
		})
		if len(changes) > 0 {
			e.Record("entrant_changed", reason, locale.Say("Changed %s: %s.", entrant.Name, strings.Join(changes, ", ")))
		}
		return e.SaveEntrant(ctx, entrant)
	})
	return updated, err
}

// RemoveEntrant deletes an entrant that has not submitted. Any other can only be hidden or banned.
func (s *Service) RemoveEntrant(ctx context.Context, seat *contest.Seat, entrantID int64) error {
	return s.WriteEntrant(ctx, seat, entrantID,
		func(ctx context.Context, e *contest.Edit, entrant *contest.Entrant, members []contest.Member) error {
			if begun, err := s.submissions.AnyBy(ctx, entrant.ID); err != nil {
				return err
			} else if begun {
				return fault.Conflict("entrant_in_use", "%s has submitted, so it cannot be removed. Hide it or ban it instead.", entrant.Name)
			}
			e.Record("entrant_removed", "", locale.Say("Removed %s.", entrant.Name))
			return s.deleteEntrant(ctx, e, entrant, members)
		})
}

func (s *Service) deleteEntrant(ctx context.Context, e *contest.Edit, entrant *contest.Entrant, members []contest.Member) error {
	for _, member := range members {
		if err := s.takeOut(ctx, e, entrant.ID, member.UserID); err != nil {
			return err
		}
	}
	if err := s.db.Exec(ctx, "DELETE FROM adjustments WHERE entrant_id = ?", entrant.ID); err != nil {
		return err
	}
	return e.DeleteEntrant(ctx, entrant.ID)
}
