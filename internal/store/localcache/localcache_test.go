package localcache

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"
)

func TestAStaleValueOutlivesAFailedLoadButNotOneThatSaysItIsGone(t *testing.T) {
	values := New[int](Limits{Size: 10, Fresh: time.Millisecond})
	values.Get("key", func() int { return 1 })
	var loads atomic.Int64
	failing := func(cause error) (int, error) {
		time.Sleep(time.Millisecond)
		return values.Load(t.Context(), "key", func(context.Context) (int, error) { loads.Add(1); return 0, cause })
	}
	for loads.Load() < 3 {
		if value, err := failing(errors.New("away")); value != 1 || err != nil {
			t.Fatalf("got %d, %v", value, err)
		}
	}
	for deadline := time.Now().Add(time.Minute); ; {
		if _, err := failing(ErrGone); errors.Is(err, ErrGone) {
			return
		} else if time.Now().After(deadline) {
			t.Fatal("the value stayed")
		}
	}
}
