package personal

import (
	"context"
	"slices"
	"strings"
)

// Pair is two accounts of one person. All that From has goes to Into.
type Pair struct{ From, Into *Person }

// Merge moves all that names one account to the other, in the caller's transaction.
func (h *Holders) Merge(ctx context.Context, pair Pair) error {
	for _, holder := range h.all {
		if holder.Merge == nil {
			continue
		}
		if err := holder.Merge(ctx, pair); err != nil {
			return err
		}
	}
	for _, holder := range h.all {
		for _, rows := range holder.Rows {
			if err := h.move(ctx, rows, pair.From.UserID, pair.Into.UserID); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *Holders) move(ctx context.Context, rows Rows, from, into int64) error {
	if rows.User == "" || rows.Unmerged {
		return nil
	}
	own := " WHERE " + rows.User + " = ?"
	if rows.Unique != "" {
		// The constant stands for a key that has no other column. MySQL reads a table that it deletes from only through a copy.
		others := slices.DeleteFunc(strings.Split(rows.Unique, ", "), func(column string) bool { return column == rows.User })
		rest := strings.Join(append([]string{""}, others...), ", ")
		kept := "SELECT * FROM (SELECT DISTINCT 1 AS one" + rest + " FROM " + rows.Table + own + ") kept"
		if err := h.db.Exec(ctx, "DELETE FROM "+rows.Table+own+" AND (1"+rest+") IN ("+kept+")", from, into); err != nil {
			return err
		}
	}
	return h.db.Exec(ctx, "UPDATE "+rows.Table+" SET "+rows.User+" = ?"+own, into, from)
}
