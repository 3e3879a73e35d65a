package e2e

import (
	"fmt"
	"testing"

	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// boardReader returns a function that reads a board in every way, and returns the statements so far.
func boardReader(t testing.TB) func() int64 {
	s := sitetest.Start(t)
	s.Contest("c", nil, "A", "B")
	var entrant *sitetest.Client
	for i := range 20 {
		entrant = s.Entrant("c", fmt.Sprint("user", i))
		entrant.Submit("c", "A")
		s.Judge(spec.Accepted)
	}
	read := func() int64 {
		s.Visitor.Get("/contests/c/board")
		entrant.Get("/contests/c/board?page=1&view=public")
		s.Admin.Get("/contests/c/board?view=jury")
		s.Visitor.Page("/contests/c/board")
		entrant.Page("/contests/c/board")
		reads, writes := s.DB.Queries()
		return reads + writes
	}
	read()
	return read
}

func TestABoardReadMakesNoQuery(t *testing.T) {
	t.Parallel()
	read := boardReader(t)
	// Work that the last verdict set off in the background may still be counted at first.
	sitetest.Eventually(t, "twenty reads without a query", func() bool {
		before := read()
		for range 20 {
			read()
		}
		return read() == before
	})
}

func BenchmarkBoardRead(b *testing.B) {
	read := boardReader(b)
	first := read()
	last := first
	for b.Loop() {
		last = read()
	}
	b.ReportMetric(float64(last-first)/float64(b.N), "queries/op")
}
