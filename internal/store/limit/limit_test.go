package limit_test

import (
	"testing"
	"time"

	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/db/dbtest"
	"podium/internal/store/limit"
	"podium/internal/testing/testenv/daemon"
)

// passes counts how many of ten tries, made on the limiters in turn, get a turn.
func passes(key string, limiters ...*limit.Limiter) (count int) {
	for i := range 10 {
		if limiters[i%len(limiters)].Take(key) == 0 {
			count++
		}
	}
	return count
}

func TestEachKeyHasItsBurstAndWhatIsRefunded(t *testing.T) {
	t.Parallel()
	l := limit.New(3, time.Hour)
	if first, other := passes("a", l), passes("b", l); first != 3 || other != 3 {
		t.Errorf("%d and %d passed", first, other)
	}
	if wait := l.Take("a"); wait < 59*time.Minute || wait > time.Hour {
		t.Errorf("the wait is %s", wait)
	}
	if l.Refund("a"); passes("a", l) != 1 {
		t.Error("a refund did not give one turn")
	}
}

func TestNodesShareALimitAndKeepTheirOwnWithoutRedis(t *testing.T) {
	t.Parallel()
	server := daemon.Redis(t)
	database, err := db.Open(t.Context(), dbtest.URL(t, "postgres"), "")
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	messages, err := bus.Open(t.Context(), database, "redis://"+server.Address)
	if err != nil {
		t.Fatal(err)
	}
	defer messages.Close()
	a, b := limit.New(3, time.Hour).Across(messages, "tries"), limit.New(3, time.Hour).Across(messages, "tries")
	if got := passes("key", a, b); got != 3 {
		t.Errorf("%d passed on two nodes", got)
	}
	if a.Refund("key"); passes("key", b) != 1 {
		t.Error("one node's refund did not reach the other")
	}
	server.Kill()
	if got := passes("other", a); got != 3 {
		t.Errorf("%d passed without Redis", got)
	}
}
