package results

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/standings/board"
	"podium/internal/text/locale"
)

// MaxReported bounds each list of a Report. Everything is repaired, whether listed or not.
const MaxReported = 1000

// Report says what a rebuild found.
type Report struct {
	Submissions int `json:"submissions" doc:"How many stored submissions were scored."`
	// Found and Unrepaired count all differences, listed or not.
	Found       int          `json:"found"`
	Unrepaired  int          `json:"unrepaired"`
	Differences []Difference `json:"differences" doc:"Where the ledger disagreed with what is stored; at most 1000."`
	Rows        []RowChange  `json:"rows" doc:"The rows of the jury's board that the rebuilt one has otherwise; at most 1000."`
}

// Difference is one thing that the ledger has otherwise than its own table.
type Difference struct {
	Subject string `json:"subject" doc:"settings, unfrozen, final, task, entrant, adjustment, submission, judgement or ruling."`
	ID      int64  `json:"id,omitempty"`
	// Ledger and Stored are nil where that side lacks the thing.
	Ledger   any  `json:"ledger"`
	Stored   any  `json:"stored"`
	Repaired bool `json:"repaired"`
}

// RowChange is a row as it was served and as it was rebuilt. Either is nil where there was no row.
type RowChange struct {
	Entrant int64     `json:"entrant"`
	Name    string    `json:"name"`
	Served  *Standing `json:"served,omitempty"`
	Rebuilt *Standing `json:"rebuilt,omitempty"`
}

// Standing is the sum of a row.
type Standing struct {
	Rank    int        `json:"rank"`
	Solved  int        `json:"solved"`
	Penalty int        `json:"penalty"`
	Score   spec.Score `json:"score"`
}

// Rebuild scores a contest afresh from its stored settings, tasks, entrants, adjustments and
// submissions. It reports where the ledger and the served board differ from that, appends the entries
// that repair the ledger, and folds it again.
func (s *Service) Rebuild(ctx context.Context, seat *contest.Seat) (report Report, err error) {
	// Loading a board may take seconds, which must not pass under the lock.
	if err := s.boards.Read(ctx, seat.ID, func(*board.Board) {}); err != nil {
		return report, err
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
			c := &comparison{service: s, now: time.Now(), ledger: newLedgerState(), report: Report{Differences: []Difference{}}}
			if err := s.ledger.Read(ctx, seat.ID, 0, c.ledger.apply); err != nil {
				return nil, err
			}
			if err := c.compare(ctx, seat.ID); err != nil {
				return nil, err
			}
			served, err := s.servedRows(ctx, seat.ID)
			if err != nil {
				return nil, err
			}
			report = c.report
			report.Rows = changedRows(served, board.Fold(append(c.rebuilt, c.ledger.carried...)).Table(board.Jury, "").Rows)
			description := locale.Say("Rebuilt the board. Differences: %s; rows changed: %s.", report.Found, len(report.Rows))
			return c.repairs, s.audit.Record(ctx, seat.ID, seat.User, audit.Action{Code: "board_rebuilt", Description: description})
		})
	})
	if err != nil {
		return report, err
	}
	return report, s.boards.Reload(seat.ID)
}

func (s *Service) servedRows(ctx context.Context, contestID int64) (rows []board.Row, err error) {
	// The last commit may not have reached the board yet.
	if err := s.boards.Sync(contestID); err != nil {
		return nil, err
	}
	err = s.boards.Read(ctx, contestID, func(b *board.Board) { rows = b.Table(board.Jury, "").Rows })
	return rows, err
}

func changedRows(served, rebuilt []board.Row) []RowChange {
	standing := func(row board.Row) *Standing { return &Standing{row.Rank, row.Solved, row.Penalty, row.Score} }
	changes, unmatched := []RowChange{}, map[int64]board.Row{}
	for _, row := range served {
		unmatched[row.Entrant] = row
	}
	for _, row := range rebuilt {
		if old, found := unmatched[row.Entrant]; !found {
			changes = append(changes, RowChange{row.Entrant, row.Name, nil, standing(row)})
		} else if !same(old, row) {
			changes = append(changes, RowChange{row.Entrant, row.Name, standing(old), standing(row)})
		}
		delete(unmatched, row.Entrant)
	}
	for _, row := range served {
		if _, gone := unmatched[row.Entrant]; gone {
			changes = append(changes, RowChange{row.Entrant, row.Name, standing(row), nil})
		}
	}
	return changes[:min(len(changes), MaxReported)]
}

// same compares in the stored form, where an empty list is a missing one and a time has no zone object.
func same(a, b any) bool {
	x, errX := json.Marshal(a)
	y, errY := json.Marshal(b)
	return errX == nil && errY == nil && bytes.Equal(x, y)
}
