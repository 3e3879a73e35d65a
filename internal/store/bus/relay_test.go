package bus_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"

	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/db/dbtest"
)

// node is a bus that keeps what it hears.
type node struct {
	*bus.Bus
	mu    sync.Mutex
	heard []string
}

func (n *node) expect(t *testing.T, want ...string) {
	t.Helper()
	// CatchUp gives up after a second, which a loaded machine can take.
	for range 3 {
		n.CatchUp(t.Context())
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if got := slices.Compact(n.heard); !slices.Equal(got, want) {
		t.Fatalf("heard %q, want %q", got, want)
	}
	n.heard = nil
}

func twoNodes(t *testing.T, test func(t *testing.T, database *db.DB, a, b *node)) {
	dbtest.Each(t, func(t *testing.T, database *db.DB) {
		if !database.Shared() {
			return
		}
		open := func() *node {
			opened, err := bus.Open(t.Context(), database, "")
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(opened.Close)
			n := &node{Bus: opened}
			for _, topic := range []string{"news", bus.MissedTopic} {
				n.Subscribe(topic, func(message string) {
					n.mu.Lock()
					defer n.mu.Unlock()
					n.heard = append(n.heard, topic+" "+message)
				})
			}
			return n
		}
		test(t, database, open(), open())
	})
}

func TestAMessageReachesEveryNodeExactlyIfItsTransactionCommits(t *testing.T) {
	t.Parallel()
	twoNodes(t, func(t *testing.T, database *db.DB, a, b *node) {
		for _, outcome := range []error{errors.New("rolled back"), nil} {
			_ = database.Tx(t.Context(), func(ctx context.Context) error {
				a.Announce(ctx, "news", "first")
				b.expect(t)
				a.expect(t)
				return outcome
			})
		}
		a.expect(t, "news first")
		b.expect(t, "news first")
	})
}

func TestAMessageThatCommitsAfterALaterOneIsStillHeard(t *testing.T) {
	t.Parallel()
	twoNodes(t, func(t *testing.T, database *db.DB, a, b *node) {
		err := database.Tx(t.Context(), func(ctx context.Context) error {
			a.Announce(ctx, "news", "slow")
			// This runs once the slow message has its id, and before its commit.
			db.Gather(ctx, t, 0, func(context.Context, []int) error {
				a.Publish("news", "quick")
				b.expect(t, "news quick")
				return nil
			})
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		b.expect(t, "news slow")
	})
}

func TestANodeThatFellTooFarBehindIsToldSo(t *testing.T) {
	t.Parallel()
	twoNodes(t, func(t *testing.T, database *db.DB, _, b *node) {
		if err := database.Exec(t.Context(), `INSERT INTO bus_messages (id, messages) VALUES (1, '[]'), (50000, '[]')`); err != nil {
			t.Fatal(err)
		}
		b.expect(t, "bus/missed ")
		var oldest int64
		if err := database.Get(t.Context(), &oldest, "SELECT MIN(id) FROM bus_messages"); err != nil || oldest != 50000 {
			t.Errorf("the oldest row is %d, %v", oldest, err)
		}
	})
}
