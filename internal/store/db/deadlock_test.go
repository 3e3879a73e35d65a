package db_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"podium/internal/store/db"
	"podium/internal/store/db/dbtest"
)

// Two transactions take two rows in opposite orders. Their work ignores the failure and goes on
// writing, as careless code would.
func TestADeadlockedTransactionIsRunAgainWhole(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, database *db.DB) {
		if !database.Shared() {
			t.Skip("SQLite has one writer, so it has no deadlocks")
		}
		for _, statement := range []string{
			"CREATE TABLE counters (id INTEGER PRIMARY KEY, total INTEGER)", "INSERT INTO counters VALUES (0, 0), (1, 0)",
			"CREATE TABLE receipts (writer INTEGER)",
		} {
			if err := database.Exec(t.Context(), statement); err != nil {
				t.Fatal(err)
			}
		}
		var writers, bothHoldOne sync.WaitGroup
		var tries, commits atomic.Int64
		bothHoldOne.Add(2)
		for writer := range 2 {
			meet := sync.OnceFunc(func() {
				bothHoldOne.Done()
				bothHoldOne.Wait()
			})
			writers.Go(func() {
				err := database.Tx(t.Context(), func(ctx context.Context) error {
					tries.Add(1)
					db.AfterCommit(ctx, func() { commits.Add(1) })
					_ = database.Exec(ctx, "UPDATE counters SET total = total + 1 WHERE id = ?", writer)
					meet()
					_ = database.Exec(ctx, "UPDATE counters SET total = total + 1 WHERE id = ?", 1-writer)
					return database.Exec(ctx, "INSERT INTO receipts VALUES (?)", writer)
				})
				if err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()

		if tries.Load() != 3 || commits.Load() != 2 {
			t.Errorf("got %d tries and %d commits, want 3 and 2", tries.Load(), commits.Load())
		}
		for query, want := range map[string][]int{"SELECT total FROM counters": {2, 2}, "SELECT writer FROM receipts ORDER BY writer": {0, 1}} {
			var got []int
			if err := database.Select(t.Context(), &got, query); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: got %v, %v, want %v", query, got, err, want)
			}
		}
	})
}
