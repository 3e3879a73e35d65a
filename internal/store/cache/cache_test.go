package cache_test

import (
	"context"
	"testing"

	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db/dbtest"
)

func TestAValueIsKeptUntilTheWriteThatForgetsItCommits(t *testing.T) {
	t.Parallel()
	values, loads := cache.New[int](&bus.Bus{}, "numbers", 10), 0
	expect := func(ctx context.Context, want int) {
		t.Helper()
		got, err := values.Get(ctx, "key", func(context.Context) (int, error) { loads++; return loads, nil })
		if got != want || err != nil {
			t.Fatalf("got %d, %v; want %d", got, err, want)
		}
	}
	expect(t.Context(), 1)
	err := dbtest.SQLite(t).Tx(t.Context(), func(ctx context.Context) error {
		values.Forget(ctx, "key")
		expect(ctx, 2)
		expect(t.Context(), 1)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	expect(t.Context(), 3)
}
