package worker

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"

	"podium/internal/model/spec"
	"podium/internal/store/blob"
)

func TestTheCacheStaysWithinItsLimitButKeepsWhatIsInUse(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server, err := blob.OpenScratch(t.TempDir())
	must(err)
	local, err := blob.OpenScratch(t.TempDir())
	must(err)
	files := make([]spec.Blob, 5)
	for i := range files {
		files[i], err = server.Put(strings.NewReader(strings.Repeat(string(rune('a'+i)), 100)))
		must(err)
	}
	fetched := 0
	open := func(_ context.Context, hash string) (io.ReadCloser, error) { fetched++; return server.Open(hash) }
	cache := &testCache{blobs: local, limit: 250, open: open}
	must(cache.scan())
	hold := func(needed ...spec.Blob) func() {
		t.Helper()
		release, err := cache.hold(t.Context(), needed)
		must(err)
		return release
	}
	expect := func(want ...int) {
		t.Helper()
		for i, file := range files {
			if local.Has(file.Hash) != slices.Contains(want, i) {
				t.Fatalf("the file %d is there: %v; want only %v", i, local.Has(file.Hash), want)
			}
		}
	}

	for _, i := range []int{0, 1, 0, 2} {
		hold(files[i])()
	}
	if expect(0, 2); fetched != 3 {
		t.Fatalf("three files took %d fetches", fetched)
	}
	large := hold(files[:3]...)
	hold(files[3])()
	expect(0, 1, 2)
	if large(); cache.bytes() != 200 {
		t.Fatalf("%d bytes are kept", cache.bytes())
	}

	cache = &testCache{blobs: local, limit: 250, open: open}
	must(cache.scan())
	must(cache.prefetch(t.Context(), []spec.Blob{files[4], files[3], files[0]}))
	expect(3, 4)

	cache.open = func(context.Context, string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("garbled")), nil
	}
	if _, err := cache.hold(t.Context(), files[:1]); err == nil {
		t.Fatal("a garbled download was taken")
	}
}
