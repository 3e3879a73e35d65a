package db_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"podium/internal/store/db"
	"podium/internal/store/db/dbtest"
	"podium/internal/text/fault"
)

func TestNodesThatStartTogetherAllMigrate(t *testing.T) {
	t.Parallel()
	for _, kind := range dbtest.Kinds {
		t.Run(kind, func(t *testing.T) {
			address, dir := dbtest.URL(t, kind), t.TempDir()
			var nodes sync.WaitGroup
			for range 3 {
				nodes.Go(func() {
					database, err := db.Open(t.Context(), address, dir)
					if err != nil {
						t.Error(err)
						return
					}
					database.Close()
				})
			}
			nodes.Wait()
		})
	}
}

func TestANewerSchemaIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	database, err := db.Open(t.Context(), "", dir)
	if err != nil {
		t.Fatal(err)
	}
	err = database.Exec(t.Context(), "INSERT INTO schema_versions (version_id, is_applied) VALUES (99999, TRUE)")
	if err := errors.Join(err, database.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := db.Open(t.Context(), "", dir); fault.Code(err) != "newer_database" {
		t.Fatalf("got %v", err)
	}
}

func TestValuesSurviveEveryDatabase(t *testing.T) {
	t.Parallel()
	type row struct {
		Happened db.Time
		Never    db.Time
		Parent   db.Ref
		Document db.JSON[[]string]
	}
	dbtest.Each(t, func(t *testing.T, database *db.DB) {
		ctx := t.Context()
		want := row{Happened: db.At(time.Now()), Document: db.AsJSON([]string{"50%_!", "\x00"})}
		var got row
		err := errors.Join(
			database.Exec(ctx, "CREATE TABLE things (happened BIGINT, never BIGINT, parent BIGINT, document TEXT)"),
			database.Exec(ctx, "INSERT INTO things VALUES (?, ?, ?, ?)", want.Happened, want.Never, want.Parent, want.Document),
			database.Get(ctx, &got, "SELECT * FROM things WHERE parent IS NULL AND never IN (?) AND document LIKE ? ESCAPE '!'",
				[]int64{0, 1}, db.Contains("0%_!")))
		if err != nil || !got.Happened.Equal(want.Happened.Time) || !got.Never.IsZero() || got.Document.V[1] != "\x00" {
			t.Fatalf("got %+v, %v", got, err)
		}
		if matched, err := database.Update(ctx, "UPDATE things SET never = 0"); !matched || err != nil {
			t.Errorf("an update that changes nothing must still match: %v", err)
		}
		for _, text := range []string{"a\x00b", "\xff"} {
			if err := database.Exec(ctx, "UPDATE things SET document = ?", text); fault.Code(err) != "invalid_text" {
				t.Errorf("%q: got %v", text, err)
			}
		}
	})
}

func TestAFailedTransactionUndoesNestedWorkAndItsActions(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, database *db.DB) {
		failure, acted := errors.New("failure"), false
		err := database.Tx(t.Context(), func(ctx context.Context) error {
			return errors.Join(database.Tx(ctx, func(ctx context.Context) error {
				db.AfterCommit(ctx, func() { acted = true })
				return database.Exec(ctx, "INSERT INTO ledger_counters VALUES (1, 0)")
			}), failure)
		})
		found, findErr := database.Find(t.Context(), new(int), "SELECT last_seq FROM ledger_counters")
		if !errors.Is(err, failure) || acted || found || findErr != nil {
			t.Fatalf("err %v, acted %v, found %v, %v", err, acted, found, findErr)
		}
	})
}

func TestAStatementWorksAgainAfterItFailedOrWasForgotten(t *testing.T) {
	t.Parallel()
	d, ctx := dbtest.SQLite(t), t.Context()
	const insert = "INSERT INTO ledger_counters (contest_id, last_seq) VALUES (?, 0)"
	for id := range 500 {
		if err := d.Exec(ctx, insert, id); err != nil {
			t.Fatal(err)
		}
		if err := d.Exec(ctx, insert, id); !d.IsDuplicate(err) {
			t.Fatalf("the repeat of %d: %v", id, err)
		}
		// Each of these is a new statement, so the connection's limit is passed.
		err := d.Tx(ctx, func(ctx context.Context) error {
			var count int
			if err := d.Get(ctx, &count, fmt.Sprint("SELECT COUNT(*) - ", id, " FROM ledger_counters")); err != nil || count == 1 {
				return err
			}
			return fmt.Errorf("%d rows too many", count-1)
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
