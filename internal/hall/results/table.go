package results

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/standings/board"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Edition says which of a contest's final tables one is.
type Edition struct {
	Number    int64   `json:"number" db:"number" doc:"Counts from 1. The highest stands."`
	CreatedAt db.Time `json:"created_at" db:"created_at"`
}

// Table is a stored final table. Each of its cells spells out its score.
type Table struct {
	Edition
	Rules event.Rules  `json:"rules"`
	Tasks []board.Task `json:"tasks"`
	Rows  []board.Row  `json:"rows"`
	Awards
}

// Awards is stored beside a table, so that later settings leave it as it is.
type Awards struct {
	Medals contest.Medals `json:"medals,omitzero" required:"false"`
}

// document is what is stored of a table.
type document struct {
	Rules event.Rules  `json:"rules"`
	Tasks []board.Task `json:"tasks"`
	Rows  []board.Row  `json:"rows"`
}

func (d document) encode() (text []byte, digest string, err error) {
	text, err = json.Marshal(d)
	sum := sha256.Sum256(text)
	return text, hex.EncodeToString(sum[:]), err
}

func pack(text []byte) []byte {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	// A bytes.Buffer takes every write.
	_, _ = packer.Write(text)
	_ = packer.Close()
	return packed.Bytes()
}

type head struct {
	Edition
	LedgerSeq int64           `db:"ledger_seq"`
	Digest    string          `db:"digest"`
	Awards    db.JSON[Awards] `db:"awards"`
}

// latest returns the head of the table that stands, or the zero head if there is none.
func (s *Service) latest(ctx context.Context, contestID int64) (last head, err error) {
	_, err = s.db.Find(ctx, &last,
		"SELECT number, created_at, ledger_seq, digest, awards FROM final_tables WHERE contest_id = ? ORDER BY number DESC LIMIT 1", contestID)
	return last, err
}

// store adds the fold's table unless it is the one that stands, or a verdict is awaited that would
// at once replace it. It needs the contest's lock, and spoils the fold.
func (s *Service) store(ctx context.Context, contestID int64, f *fold) error {
	last, err := s.latest(ctx, contestID)
	if err != nil {
		return err
	}
	// The public's view after an unfreeze is the truth, less the tasks that were never released.
	f.Apply(event.Unfreeze(time.Now()))
	page := f.Table(board.Public, "")
	for _, row := range page.Rows {
		for i := range row.Cells {
			row.Cells[i].AtValue = false
		}
	}
	text, digest, err := document{page.Rules, page.Tasks, page.Rows}.encode()
	if err != nil {
		return err
	}
	host, err := s.contests.ByID(ctx, contestID)
	if err != nil {
		return err
	}
	if same := digest == last.Digest && host.Medals == last.Awards.V.Medals; last.Number > 0 && (same || f.Unsettled() > 0) {
		return s.db.Exec(ctx, "UPDATE final_tables SET ledger_seq = ? WHERE contest_id = ? AND number = ?", f.seq, contestID, last.Number)
	}
	return s.db.Exec(ctx,
		"INSERT INTO final_tables (contest_id, number, ledger_seq, digest, document, awards, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
		contestID, last.Number+1, f.seq, digest, pack(text), db.AsJSON(Awards{host.Medals}), db.Now())
}

// refresh stores a new table if a final contest's ledger has grown so as to change it, or its medals have changed.
func (s *Service) refresh(ctx context.Context, host *contest.Contest) error {
	if host.FinalizedAt.IsZero() {
		return nil
	}
	last, err := s.latest(ctx, host.ID)
	if err != nil {
		return err
	}
	if seq, err := s.ledger.Last(ctx, host.ID); err != nil || (seq == last.LedgerSeq && host.Medals == last.Awards.V.Medals) {
		return err
	}
	return s.underLock(ctx, host.ID, func(ctx context.Context, f *fold) error {
		if !f.Final(board.Jury) {
			return nil
		}
		return s.store(ctx, host.ID, f)
	})
}

// History lists every table that a contest has had, newest first. It is for the jury.
func (s *Service) History(ctx context.Context, host *contest.Contest) (editions []Edition, err error) {
	if err := s.refresh(ctx, host); err != nil {
		return nil, err
	}
	err = s.db.Select(ctx, &editions, "SELECT number, created_at FROM final_tables WHERE contest_id = ? ORDER BY number DESC", host.ID)
	return editions, err
}

// Table returns a final table, or for 0 the one that stands. Only the jury gets earlier ones, and
// any while the board is frozen.
func (s *Service) Table(ctx context.Context, seat *contest.Seat, number int64) (*Table, error) {
	view, final := board.Public, false
	if seat.Observes() {
		view = board.Jury
	}
	if err := s.boards.Read(ctx, seat.ID, func(b *board.Board) { final = b.Final(view) }); err != nil {
		return nil, err
	}
	if !final && (number == 0 || view == board.Public) {
		return nil, fault.NotFound("not_final", "The contest has no final results yet.")
	}
	if err := s.refresh(ctx, seat.Contest); err != nil {
		return nil, err
	}
	last, err := s.latest(ctx, seat.ID)
	if err != nil {
		return nil, err
	}
	number = cmp.Or(number, last.Number)
	if number < 1 || number > last.Number || (view == board.Public && number != last.Number) {
		return nil, fault.NotFound("table_not_found", "The contest has no final table %d, or only its jury may read it.", number)
	}
	return s.load(ctx, seat.ID, number)
}

func (s *Service) load(ctx context.Context, contestID, number int64) (*Table, error) {
	var row struct {
		Edition
		Document []byte          `db:"document"`
		Awards   db.JSON[Awards] `db:"awards"`
	}
	if err := s.db.Get(ctx, &row, "SELECT number, created_at, document, awards FROM final_tables WHERE contest_id = ? AND number = ?",
		contestID, number); err != nil {
		return nil, err
	}
	text, err := gzip.NewReader(bytes.NewReader(row.Document))
	if err != nil {
		return nil, err
	}
	table := &Table{Edition: row.Edition, Awards: row.Awards.V}
	return table, json.NewDecoder(text).Decode(table)
}

// Medal is gold, silver, bronze, or empty for none.
type Medal string

// MedalOf returns what a row has won. Rows that share a rank share its medal, and none is given for
// nothing.
func MedalOf(medals contest.Medals, row board.Row) Medal {
	switch {
	case row.Rank == 0 || (row.Solved == 0 && row.Score <= 0):
		return ""
	case row.Rank <= medals.Gold:
		return "gold"
	case row.Rank <= medals.Gold+medals.Silver:
		return "silver"
	case row.Rank <= medals.Gold+medals.Silver+medals.Bronze:
		return "bronze"
	}
	return ""
}
