package live

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/board/boardtest"
	"podium/internal/store/db"
	"podium/internal/store/db/dbtest"
	"podium/internal/text/fault"
)

func solve(submission, entrant int64) event.Entry {
	return event.Flag(boardtest.Start, submission, entrant, 1, spec.Accepted)
}

func TestALoadedBoardIsReadWithoutAQuery(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	s.read(board.Query{})
	s.write(solve(1, 2))
	before, _ := s.database.Queries()
	page := s.read(board.Query{})
	if after, _ := s.database.Queries(); after != before || page.Rows[0].Name != "bob" {
		t.Fatalf("%d queries for %s", after-before, page.Reply().Plain())
	}
	if s.read(board.Query{Page: 1}) != page {
		t.Fatal("the page was built twice")
	}
}

func TestEachNodeServesItsOwnWritesAndBothEndAlike(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, database *db.DB) {
		nodes := []*site{node(t, database), node(t, database)}
		if err := nodes[0].ledger.Create(t.Context(), contestID); err != nil {
			t.Fatal(err)
		}
		nodes[0].write(running(event.CTF)...)
		var writers sync.WaitGroup
		for id := int64(10); id < 70; id++ {
			writers.Go(func() {
				n, found := nodes[id%2], false
				err := errors.Join(
					n.ledger.Append(t.Context(), contestID, event.SetEntrant(boardtest.Start, id, event.Entrant{}), solve(id, id)),
					n.Read(t.Context(), contestID, func(b *board.Board) { _, found = b.Result(id) }))
				if err != nil || !found {
					t.Errorf("write %d was not served: %v", id, err)
				}
			})
		}
		writers.Wait()
		want := node(t, database).read(board.Query{})
		for _, n := range nodes {
			if err := n.Sync(contestID); err != nil {
				t.Fatal(err)
			}
			if got := n.read(board.Query{}); !bytes.Equal(got.Reply().Plain(), want.Reply().Plain()) || got.Reply().ETag() != want.Reply().ETag() {
				t.Fatalf("got %s\nwant %s", got.Reply().Plain(), want.Reply().Plain())
			}
		}
	})
}

func TestABoardNeverHoldsWhatWasRolledBack(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	undo := errors.New("undo")
	err := s.database.Tx(t.Context(), func(ctx context.Context) error {
		return errors.Join(s.ledger.Append(ctx, contestID, solve(1, 1)), s.Read(ctx, contestID, func(*board.Board) {}), undo)
	})
	if page := s.read(board.Query{}); !errors.Is(err, undo) || page.Tasks[0].Solves != 0 {
		t.Fatalf("%v: %s", err, page.Reply().Plain())
	}
}

func TestALoadingBoardSaysSo(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	s.timing.load = time.Millisecond
	loading := newContest(s.Boards, contestID)
	s.contests[contestID] = loading
	if _, err := s.Page(t.Context(), contestID, board.Query{}); fault.Code(err) != "board_loading" {
		t.Fatalf("got %v", err)
	}
	s.write(solve(1, 1))
	s.timing.load = time.Minute
	s.running.Go(loading.run)
	if page := s.read(board.Query{}); page.Tasks[0].Solves != 1 {
		t.Fatalf("got %s", page.Reply().Plain())
	}
}

func TestAFailedLoadIsTriedAgain(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	setFormat := func(format int) {
		if err := s.database.Exec(t.Context(), "UPDATE ledger_entries SET format = ?", format); err != nil {
			t.Fatal(err)
		}
	}
	setFormat(event.FormatVersion + 1)
	if _, err := s.Page(t.Context(), contestID, board.Query{}); err == nil {
		t.Fatal("entries of a later format were folded")
	}
	setFormat(event.FormatVersion)
	s.read(board.Query{})
}

func TestOnlyAnIdleBoardIsDropped(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	s.timing.idle = 50 * time.Millisecond
	c := s.connect(Watch{})
	time.Sleep(4 * s.timing.idle)
	s.expectSilence(c)
	_ = c.conn.CloseNow()
	s.eventually("the board was dropped", func() bool { return s.loaded(contestID) == nil })
	s.write(solve(1, 1))
	if page := s.read(board.Query{}); page.Tasks[0].Solves != 1 {
		t.Fatalf("got %s", page.Reply().Plain())
	}
}

func TestPagesThatDoNotExistTakeNoMemory(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	for i := range 50 {
		s.read(board.Query{Page: i})
		s.read(board.Query{Group: fmt.Sprint(i)})
	}
	if kept := len(s.loaded(contestID).pages); kept != 1 {
		t.Fatalf("%d pages are kept", kept)
	}
}

func TestAPageIsServedCompressedOrNotAtAll(t *testing.T) {
	page := newSite(t, running(event.CTF)...).read(board.Query{})
	get := func(header, value string) *httptest.ResponseRecorder {
		request, reply := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
		request.Header.Set(header, value)
		page.Reply().ServeHTTP(reply, request)
		return reply
	}
	for _, accepted := range []string{"", "br", "gzip;q=0", "gzip; q=0.000, br"} {
		if reply := get("Accept-Encoding", accepted); !bytes.Equal(reply.Body.Bytes(), page.Reply().Plain()) {
			t.Errorf("%q got %q", accepted, reply.Body)
		}
	}
	for _, accepted := range []string{"gzip", "br, GZIP;q=0.5"} {
		reader, err := gzip.NewReader(get("Accept-Encoding", accepted).Body)
		if err != nil {
			t.Fatal(err)
		}
		if body, err := io.ReadAll(reader); err != nil || !bytes.Equal(body, page.Reply().Plain()) {
			t.Errorf("%q got %q, %v", accepted, body, err)
		}
	}
	if reply := get("If-None-Match", `"other", `+page.Reply().ETag()); reply.Code != http.StatusNotModified || reply.Body.Len() > 0 {
		t.Errorf("a held page got %d", reply.Code)
	}
	if reply := get("If-None-Match", `"other"`); reply.Code != http.StatusOK {
		t.Errorf("another page got %d", reply.Code)
	}
}

// BenchmarkLoad is the time from a cold node to the first page of 1,500 teams, from SQLite.
func BenchmarkLoad(b *testing.B) {
	database := newSite(b, boardtest.LargeCTF(1500)...).database
	for b.Loop() {
		n := node(b, database)
		n.read(board.Query{}).Reply().Gzip()
		n.Close()
	}
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	before := heap()
	node(b, database).read(board.Query{})
	b.ReportMetric(heap()-before, "MB")
}

// BenchmarkCachedPage is a read without HTTP.
func BenchmarkCachedPage(b *testing.B) {
	s := newSite(b, boardtest.LargeCTF(150)...)
	s.read(board.Query{})
	before, _ := s.database.Queries()
	for b.Loop() {
		if _, err := s.Page(b.Context(), contestID, board.Query{}); err != nil {
			b.Fatal(err)
		}
	}
	after, _ := s.database.Queries()
	b.ReportMetric(float64(after-before), "queries")
}

// BenchmarkRead reads all 15 pages over HTTP while 20 solves a second arrive. Its baseline serves
// the same bytes from memory, in turns with it.
func BenchmarkRead(b *testing.B) {
	const pages, clients, turn = 15, 8, 500 * time.Millisecond
	s := newSite(b, boardtest.LargeCTF(1500)...)
	var fixed [pages][]byte
	for i := range fixed {
		fixed[i] = s.read(board.Query{Page: i + 1}).Reply().Gzip()
	}
	var turns atomic.Int64
	bare := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		body := fixed[turns.Add(1)%pages]
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body)
	}))
	defer bare.Close()
	served := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.read(board.Query{Page: 1 + int(turns.Add(1)%pages)}).Reply().ServeHTTP(w, r)
	}))
	defer served.Close()

	browser := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	submission := int64(1 << 30)
	run := func(url string, solves bool) float64 {
		var reads atomic.Int64
		var readers sync.WaitGroup
		end := time.Now().Add(turn)
		for range clients {
			readers.Go(func() {
				request, _ := http.NewRequest(http.MethodGet, url, nil)
				request.Header.Set("Accept-Encoding", "gzip")
				for ; time.Now().Before(end); reads.Add(1) {
					reply, err := browser.Do(request)
					if err != nil {
						b.Error(err)
						return
					}
					_, _ = io.Copy(io.Discard, reply.Body)
					reply.Body.Close()
				}
			})
		}
		for next := time.Now(); solves && next.Before(end); next = next.Add(time.Second / 20) {
			time.Sleep(time.Until(next))
			submission++
			s.write(solve(submission, 1+submission%1500))
		}
		readers.Wait()
		return float64(reads.Load())
	}
	var ours, baseline float64
	for b.Loop() {
		baseline += run(bare.URL, false)
		ours += run(served.URL, true)
	}
	b.ReportMetric(ours/baseline, "of-baseline")
	b.ReportMetric(ours/float64(b.N)/turn.Seconds(), "reads/s")
}

// BenchmarkBroadcast is the time from a solve's commit until the last of 1,500 sockets has its update.
func BenchmarkBroadcast(b *testing.B) {
	const teams = 1500
	s := newSite(b, boardtest.LargeCTF(teams)...)
	s.timing.merge = 0
	var received sync.WaitGroup
	for number := 1; number <= teams/board.PageSize; number++ {
		query := board.Query{Page: number}
		url := s.listen(Watch{Page: &query, Version: s.read(query).Version})
		for range board.PageSize {
			go func(c *client) {
				for _, err := c.receive(); err == nil; _, err = c.receive() {
					received.Done()
				}
			}(s.dial(url))
		}
	}
	for earlier := int64(1); b.Loop(); earlier++ {
		received.Add(teams)
		s.write(event.Flag(boardtest.Start.Add(time.Duration(1e5-earlier)*time.Microsecond), 1<<30+earlier, 1+earlier%teams, 1, spec.Accepted))
		received.Wait()
	}
}

// BenchmarkVersion is all the work that one solve causes if every page is then read.
func BenchmarkVersion(b *testing.B) {
	contest := board.Fold(boardtest.LargeCTF(1500))
	submission, size := int64(1<<30), 0
	for b.Loop() {
		before := contest.Page(board.Query{})
		submission++
		contest.Apply(event.Flag(boardtest.Start.Add(time.Minute-time.Duration(submission-1<<30)*time.Microsecond),
			submission, 1+submission%1500, 1+submission%49, spec.Accepted))
		for number := range 15 {
			(&Page{Page: contest.Page(board.Query{Page: number + 1})}).Reply().Gzip()
		}
		size += len(changeMessage(&Page{Page: before}, &Page{Page: contest.Page(board.Query{})}))
	}
	b.ReportMetric(float64(size)/float64(b.N), "bytes/update")
}
