package ledger_test

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/ledger"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/db/dbtest"
	"podium/internal/text/fault"
)

func create(t *testing.T, database *db.DB) *ledger.Ledger {
	t.Helper()
	l := ledger.New(database, &bus.Bus{})
	if err := l.Create(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	return l
}

func readAll(t *testing.T, l *ledger.Ledger, after int64) (entries []event.Entry) {
	t.Helper()
	if err := l.Read(t.Context(), 1, after, func(e event.Entry) { entries = append(entries, e) }); err != nil {
		t.Fatal(err)
	}
	return entries
}

func TestEntriesComeBackAsFollowersSawThem(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, database *db.DB) {
		l := create(t, database)
		var followed []event.Entry
		l.Follow(func(_ int64, entries []event.Entry) { followed = append(followed, entries...) })
		now := time.Now()
		err := l.Append(t.Context(), 1,
			event.SetEntrant(now, 7, event.Entrant{Name: "队伍 🎈"}),
			event.Submit(now, 1<<52, 7, 3),
			event.Judge(now, event.Judgement{Submission: 1 << 52, Generation: 2, Verdict: spec.Accepted, Score: -5, Subtasks: []spec.Score{1, 2}}))
		if err != nil {
			t.Fatal(err)
		}
		if stored := readAll(t, l, 0); len(stored) != 3 || !reflect.DeepEqual(stored, followed) {
			t.Fatalf("stored %+v, followed %+v", stored, followed)
		}
		if rest := readAll(t, l, 2); len(rest) != 1 || rest[0].Seq != 3 {
			t.Fatalf("after 2: %+v", rest)
		}
	})
}

func TestFailuresInAGroupLeaveNoTraceAndFailNobodyElse(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, database *db.DB) {
		// Two ledgers stand for two nodes on one database.
		nodes := []*ledger.Ledger{create(t, database), ledger.New(database, &bus.Bus{})}
		if err := database.Exec(t.Context(), "CREATE TABLE marks (id BIGINT PRIMARY KEY)"); err != nil {
			t.Fatal(err)
		}
		refusal := fault.Conflict("refused", "refused")
		var writers sync.WaitGroup
		for i := range int64(200) {
			writers.Go(func() {
				err := nodes[i%2].Write(t.Context(), 1, func(ctx context.Context) ([]event.Entry, error) {
					entries := []event.Entry{event.Submit(time.Now(), i, 1, 1)}
					if i%10 == 1 {
						return entries, refusal
					}
					err := database.Exec(ctx, "INSERT INTO marks (id) VALUES (?)", i)
					switch i % 10 {
					case 2:
						err = refusal
					case 3:
						err = database.Exec(ctx, "INSERT INTO marks (id) VALUES (?)", i)
					case 4:
						panic("a bug")
					}
					return entries, err
				})
				switch kind := i % 10; {
				case (kind == 1 || kind == 2) && !errors.Is(err, refusal), kind == 3 && !database.IsDuplicate(err),
					kind == 4 && err == nil, (kind == 0 || kind > 4) && err != nil:
					t.Errorf("write %d: %v", i, err)
				}
			})
		}
		writers.Wait()

		var marks int
		if err := database.Get(t.Context(), &marks, "SELECT COUNT(*) FROM marks"); err != nil {
			t.Fatal(err)
		}
		entries := readAll(t, nodes[0], 0)
		if marks != 120 || len(entries) != 120 || entries[119].Seq != 120 {
			t.Fatalf("%d rows and %d entries, want 120 of each without gaps", marks, len(entries))
		}
	})
}

func TestAChangeSeesEveryEarlierOne(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, database *db.DB) {
		nodes := []*ledger.Ledger{create(t, database), ledger.New(database, &bus.Bus{})}
		if err := database.Exec(t.Context(), "CREATE TABLE marks (id BIGINT)"); err != nil {
			t.Fatal(err)
		}
		var winners atomic.Int32
		var writers sync.WaitGroup
		for i := range 50 {
			writers.Go(func() {
				err := nodes[i%2].Write(t.Context(), 1, func(ctx context.Context) ([]event.Entry, error) {
					if taken, err := database.Find(ctx, new(int), "SELECT id FROM marks"); taken || err != nil {
						return nil, errors.Join(err, fault.Conflict("taken", "taken"))
					}
					return nil, database.Exec(ctx, "INSERT INTO marks (id) VALUES (1)")
				})
				if err == nil {
					winners.Add(1)
				}
			})
		}
		writers.Wait()
		if winners.Load() != 1 {
			t.Fatalf("%d writers found the place free", winners.Load())
		}
	})
}
