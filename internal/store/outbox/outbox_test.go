package outbox_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/db/dbtest"
	"podium/internal/store/outbox"
	"podium/internal/text/fault"
)

const kind outbox.Kind = "test"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// each runs a test with the outbox of a node on every database. Its start runs that node and two more.
func each(t *testing.T, test func(t *testing.T, database *db.DB, box *outbox.Outbox, start func(outbox.Sender))) {
	t.Parallel()
	for _, name := range dbtest.Kinds {
		t.Run(name, func(t *testing.T) {
			database, err := db.Open(t.Context(), dbtest.URL(t, name), t.TempDir())
			must(t, err)
			var nodes sync.WaitGroup
			t.Cleanup(func() {
				nodes.Wait()
				database.Close()
			})
			messages := new(bus.Bus)
			test(t, database, outbox.New(database, messages), func(send outbox.Sender) {
				for i := 0; i == 0 || i < 3 && database.Shared(); i++ {
					node := outbox.New(database, messages)
					node.SendWith(kind, send)
					nodes.Go(func() { node.Run(t.Context()) })
				}
			})
		})
	}
}

// settled waits until no message of a batch waits.
func settled(t *testing.T, box *outbox.Outbox, batch string) map[int64]*outbox.Status {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		statuses, err := box.Statuses(t.Context(), batch)
		must(t, err)
		if !slices.ContainsFunc(slices.Collect(maps.Values(statuses)), func(s *outbox.Status) bool { return s.State == outbox.Waiting }) {
			return statuses
		}
	}
	t.Fatal("messages still wait")
	return nil
}

func TestEachMessageIsSentOnceAndOnlyIfItsTransactionCommits(t *testing.T) {
	each(t, func(t *testing.T, database *db.DB, box *outbox.Outbox, start func(outbox.Sender)) {
		sent := make(chan string, 100)
		start(func(_ context.Context, message outbox.Message) error {
			sent <- message.Document
			return nil
		})
		_ = database.Tx(t.Context(), func(ctx context.Context) error {
			must(t, box.Put(ctx, kind, outbox.Message{Key: "undone", Batch: "b", UserID: 99}))
			return errors.New("rolled back")
		})
		var messages []outbox.Message
		for i := range int64(30) {
			messages = append(messages, outbox.Message{Key: fmt.Sprint(i), Batch: "b", UserID: i, Document: "personal"})
		}
		must(t, box.Put(t.Context(), kind, messages...))
		if statuses := settled(t, box, "b"); len(statuses) != 30 || len(sent) != 30 {
			t.Errorf("%d messages were sent %d times", len(statuses), len(sent))
		}
		if kept, err := database.Find(t.Context(), new(int64), "SELECT id FROM outbox WHERE document <> '' LIMIT 1"); kept || err != nil {
			t.Errorf("a document outlives its message: %v", err)
		}
		must(t, box.Expire(t.Context(), kind, time.Now()))
		if left := settled(t, box, "b"); len(left) > 0 {
			t.Errorf("%d have not expired", len(left))
		}
	})
}

func TestAMessageFollowsTheOneOfItsKeyThatIsUnderWay(t *testing.T) {
	each(t, func(t *testing.T, _ *db.DB, box *outbox.Outbox, start func(outbox.Sender)) {
		begun, outcomes := make(chan string, 10), make(chan error)
		start(func(ctx context.Context, message outbox.Message) error {
			begun <- message.Document
			select {
			case outcome := <-outcomes:
				return outcome
			case <-ctx.Done():
				return ctx.Err()
			}
		})
		put := func(document string) {
			must(t, box.Put(t.Context(), kind, outbox.Message{Key: "k", Batch: "b", Document: document}))
		}
		put("first")
		order := []string{<-begun}
		put("replaced")
		put("last")
		outcomes <- fault.Unavailable("away", "Away.")
		for _, outcome := range []error{nil, fault.Conflict("no", "No.")} {
			order = append(order, <-begun)
			outcomes <- outcome
		}
		status := settled(t, box, "b")[0]
		if !slices.Equal(order, []string{"first", "first", "last"}) || status.State != outbox.Refused || status.Failure != "No." {
			t.Errorf("the tries were %v, and the end %+v", order, status)
		}
	})
}

func TestAMessageOutlivesItsNodeAndIsGivenUpAfterAWeek(t *testing.T) {
	each(t, func(t *testing.T, database *db.DB, box *outbox.Outbox, start func(outbox.Sender)) {
		for user := range int64(3) {
			must(t, box.Put(t.Context(), kind, outbox.Message{Key: fmt.Sprint(user), Batch: "b", UserID: user}))
		}
		must(t, database.Exec(t.Context(), "UPDATE outbox SET is_leased = TRUE, tries = 1, due_at = ? WHERE user_id = 0",
			db.At(time.Now().Add(200*time.Millisecond))))
		must(t, database.Exec(t.Context(), "UPDATE outbox SET created_at = 1 WHERE user_id = 1"))
		start(func(_ context.Context, message outbox.Message) error {
			return []error{nil, fault.Unavailable("away", "Away."), outbox.ErrObsolete}[message.UserID]
		})
		if got := settled(t, box, "b"); len(got) != 2 || got[0].State != outbox.Sent || got[1].State != outbox.Refused {
			t.Errorf("they ended as %v", got)
		}
	})
}
