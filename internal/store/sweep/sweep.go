// Package sweep removes the stored files that nothing refers to. It does not know what refers to one: each
// owner of such rows tells it.
//
// A file goes only when two things have been so for the whole grace: every sweep has found it unused, and
// nobody has stored it. The first spares a backup, which copies files long after it has read their rows. The
// second spares an upload, which stores its files, perhaps over old ones, before any row names them.
package sweep

import (
	"context"
	"slices"
	"time"

	"podium/internal/store/blob"
	"podium/internal/store/db"
)

// Grace is longer than any backup or upload takes.
const Grace = 3 * 24 * time.Hour

// Owner calls keep with the hash of each file that its rows refer to.
type Owner func(ctx context.Context, keep func(hash string)) error

// Sweeper sweeps one file store.
type Sweeper struct {
	db     *db.DB
	blobs  *blob.Dir
	owners []Owner
}

// New returns a sweeper, given everything that can refer to a file.
func New(database *db.DB, blobs *blob.Dir, owners ...Owner) *Sweeper {
	return &Sweeper{database, blobs, owners}
}

// Sweep notes the files that are unused now, and removes and counts those whose grace has passed.
func (s *Sweeper) Sweep(ctx context.Context, now time.Time) (removed int, err error) {
	stored, err := s.blobs.Hashes(ctx)
	if err != nil {
		return 0, err
	}
	used, err := s.used(ctx)
	if err != nil {
		return 0, err
	}
	since, err := s.note(ctx, slices.DeleteFunc(stored, func(hash string) bool { return used[hash] }), now)
	if err != nil {
		return 0, err
	}
	limit := now.Add(-Grace)
	for hash, unused := range since {
		if unused.After(limit) {
			continue
		}
		if gone, err := s.blobs.RemoveIfOlder(ctx, hash, limit); err != nil {
			return removed, err
		} else if gone {
			removed++
		}
	}
	return removed, s.blobs.DropCopies(used, limit)
}

func (s *Sweeper) used(ctx context.Context) (map[string]bool, error) {
	used := map[string]bool{}
	for _, owner := range s.owners {
		if err := owner(ctx, func(hash string) { used[hash] = true }); err != nil {
			return nil, err
		}
	}
	return used, nil
}

// note makes the table hold exactly the unused files, and returns since when each of the earlier ones has been there.
func (s *Sweeper) note(ctx context.Context, unused []string, now time.Time) (map[string]time.Time, error) {
	var noted []struct {
		Hash  string  `db:"hash"`
		Since db.Time `db:"unused_since"`
	}
	if err := s.db.Select(ctx, &noted, "SELECT hash, unused_since FROM unused_files"); err != nil {
		return nil, err
	}
	fresh := make(map[string]bool, len(unused))
	for _, hash := range unused {
		fresh[hash] = true
	}
	since := map[string]time.Time{}
	var outdated []string
	for _, row := range noted {
		if fresh[row.Hash] {
			since[row.Hash] = row.Since.Time
		} else {
			outdated = append(outdated, row.Hash)
		}
		delete(fresh, row.Hash)
	}
	for hashes := range slices.Chunk(outdated, 400) {
		if err := s.db.Exec(ctx, "DELETE FROM unused_files WHERE hash IN (?)", hashes); err != nil {
			return nil, err
		}
	}
	var rows [][]any
	for hash := range fresh {
		rows = append(rows, []any{hash, db.At(now)})
	}
	_, err := s.db.InsertNewRows(ctx, "unused_files (hash, unused_since)", rows)
	return since, err
}
