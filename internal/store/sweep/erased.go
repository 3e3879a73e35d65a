package sweep

import (
	"context"
	"slices"
	"time"
)

// A file of someone who has been erased has no grace. It is noted as unused since the time 0, which also keeps it out of backups.

// Settling is how long such a file stays after it was last stored: longer than a submission or a write-up with the same bytes
// can wait for its commit.
const Settling = 10 * time.Minute

// NoteErased marks files in the transaction that erases rows which have named them.
func (s *Sweeper) NoteErased(ctx context.Context, hashes []string) error {
	for _, hash := range slices.Compact(slices.Sorted(slices.Values(hashes))) {
		if err := s.forget(ctx, hash); err != nil {
			return err
		}
		if _, err := s.db.InsertNewRows(ctx, "unused_files (hash, unused_since)", [][]any{{hash, 0}}); err != nil {
			return err
		}
	}
	return nil
}

// SweepErased removes the marked files that have settled, but for those that somebody else's rows name.
func (s *Sweeper) SweepErased(ctx context.Context, now time.Time) error {
	var marked []string
	if err := s.db.Select(ctx, &marked, "SELECT hash FROM unused_files WHERE unused_since = 0"); len(marked) == 0 {
		return err
	}
	used, err := s.used(ctx)
	for i := 0; i < len(marked) && err == nil; i++ {
		hash, done := marked[i], used[marked[i]]
		if !done {
			done, err = s.blobs.RemoveIfOlder(ctx, hash, now.Add(-Settling))
		}
		if done && err == nil {
			err = s.forget(ctx, hash)
		}
	}
	return err
}

func (s *Sweeper) forget(ctx context.Context, hash string) error {
	return s.db.Exec(ctx, "DELETE FROM unused_files WHERE hash = ?", hash)
}
