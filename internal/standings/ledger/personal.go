package ledger

import (
	"context"
	"database/sql"

	"podium/internal/model/event"
	"podium/internal/store/personal"
)

// Personal says what the ledgers hold of people. An erasure is the only rewrite of an entry, and it changes nothing that
// counts: boards that are in memory get the new names from the entries that their owners append.
func (l *Ledger) Personal() personal.Holder {
	return personal.Holder{Find: l.findNames, Erase: l.erase}
}

// storedDetail is the part of an entry that can hold text.
type storedDetail struct {
	ContestID int64          `db:"contest_id"`
	Seq       int64          `db:"seq"`
	EntrantID int64          `db:"entrant_id"`
	Format    int            `db:"format"`
	Text      sql.NullString `db:"detail"`
}

// editDetails visits the entries of entrants and adjustments that match, and stores those that edit changes.
func (l *Ledger) editDetails(ctx context.Context, edit func(entrantID int64, detail *event.Detail), where string, args ...any) error {
	var rows []storedDetail
	err := l.db.Select(ctx, &rows, "SELECT contest_id, seq, entrant_id, format, detail FROM ledger_entries WHERE kind IN (?, ?) AND "+where,
		append([]any{int64(event.KindEntrant), int64(event.KindAdjustment)}, args...)...)
	if err != nil {
		return err
	}
	for _, row := range rows {
		detail, err := event.DecodeDetail(row.Format, []byte(row.Text.String))
		if err != nil {
			return err
		}
		before, _ := event.EncodeDetail(detail) // What has been decoded can be encoded.
		edit(row.EntrantID, detail)
		after, _ := event.EncodeDetail(detail)
		if string(after) == string(before) {
			continue
		}
		err = l.db.Exec(ctx, "UPDATE ledger_entries SET detail = ? WHERE contest_id = ? AND seq = ?", string(after), row.ContestID, row.Seq)
		if err != nil {
			return err
		}
	}
	return nil
}

const ofEntrant = "contest_id = ? AND entrant_id = ?"

func (l *Ledger) findNames(ctx context.Context, person *personal.Person) error {
	for i, entrant := range person.Entrants {
		err := l.editDetails(ctx, func(_ int64, detail *event.Detail) {
			if entrant.Own && detail.Entrant != nil {
				person.Entrants[i].Names = append(person.Entrants[i].Names, detail.Entrant.Name)
			}
		}, ofEntrant, entrant.ContestID, entrant.ID)
		if err != nil {
			return err
		}
	}
	return nil
}

func faceOf(e *event.Entrant) personal.Face {
	return personal.Face{
		Name: &e.Name, Organization: &e.Organization, Avatar: &e.Avatar,
		DropPhoto:       func() { e.Photo = event.Picture{} },
		DropAffiliation: func() { e.OrganizationKind, e.Emblem = "", event.Emblem{} },
	}
}

func (l *Ledger) erase(ctx context.Context, person *personal.Person) error {
	for _, entrant := range person.Entrants {
		err := l.editDetails(ctx, func(_ int64, detail *event.Detail) {
			if detail.Entrant != nil {
				person.Disguise(entrant, faceOf(detail.Entrant))
			} else if entrant.Own && detail.Adjustment.Title != personal.Erased {
				// The title must differ from the one that is appended, or a board that is folded anew would count a version less.
				detail.Adjustment.Title = ""
			}
		}, ofEntrant, entrant.ContestID, entrant.ID)
		if err != nil {
			return err
		}
	}
	return l.blankRemoved(ctx)
}

// blankRemoved takes the names from all entrants that have been removed. Nothing says whose they were, and no board shows them.
func (l *Ledger) blankRemoved(ctx context.Context) error {
	removed := map[int64]bool{}
	err := l.editDetails(ctx, func(entrantID int64, detail *event.Detail) {
		removed[entrantID] = detail.Entrant != nil && detail.Entrant.Removed
	}, "detail LIKE ?", `%"removed":true%`)
	if err != nil || len(removed) == 0 {
		return err
	}
	return l.editDetails(ctx, func(entrantID int64, detail *event.Detail) {
		if removed[entrantID] && detail.Entrant != nil && !detail.Entrant.Removed {
			personal.Blank(entrantID, faceOf(detail.Entrant))
		}
	}, "entrant_id IN (SELECT entrant_id FROM ledger_entries WHERE kind = ? AND detail LIKE ?)", int64(event.KindEntrant), `%"removed":true%`)
}
