package live

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"os/exec"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/board/boardtest"
	"podium/internal/standings/score"
	"podium/internal/testing/testenv"
)

func TestOnlyAClientWithAnotherVersionIsReset(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	page := s.read(board.Query{})
	current := s.connect(Watch{Page: &board.Query{}, Version: page.Version})
	stale := s.connect(Watch{Page: &board.Query{}, Version: page.Version - 1})
	if reset := stale.next(); reset.Type != "reset" || !bytes.Contains(reset.raw, page.Reply().Plain()) {
		t.Fatalf("got %s", reset.raw)
	}
	s.write(solve(1, 2))
	for _, c := range []*client{current, stale} {
		if update := c.next(); update.Type != "update" || update.From != page.Version || update.Version != page.Version+1 {
			t.Fatalf("got %s", update.raw)
		}
	}
}

func TestANodeBehindItsClientCatchesUp(t *testing.T) {
	behind := newSite(t, running(event.CTF)...)
	behind.read(board.Query{})
	ahead := node(t, behind.database)
	ahead.write(solve(1, 1))
	version := ahead.read(board.Query{}).Version
	behind.expectSilence(behind.connect(Watch{Page: &board.Query{}, Version: version}))
	if got := behind.read(board.Query{}).Version; got != version {
		t.Fatalf("version %d, want %d", got, version)
	}
}

func TestAReloadResetsSockets(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	c := s.connect(Watch{Page: &board.Query{}})
	c.expect("reset")
	if err := s.database.Exec(t.Context(), "UPDATE ledger_entries SET detail = REPLACE(detail, 'ada', 'erased')"); err != nil {
		t.Fatal(err)
	}
	if err := s.Reload(contestID); err != nil {
		t.Fatal(err)
	}
	if reset := c.next(); reset.Type != "reset" || !bytes.Contains(reset.raw, []byte("erased")) {
		t.Fatalf("got %s", reset.raw)
	}
}

func TestAFrozenVerdictReachesOnlyItsEntrant(t *testing.T) {
	s := newSite(t, running(event.ICPC)...)
	s.write(event.Reach(boardtest.Freeze, event.StepFreeze), event.Submit(boardtest.Freeze, 7, 1, 1))
	version := s.read(board.Query{}).Version
	own := s.connect(Watch{Entrant: 1})
	rival := s.connect(Watch{Entrant: 2, Page: &board.Query{}, Version: version})
	jury := s.connect(Watch{Jury: true, Page: &board.Query{View: board.Jury}})
	jury.expect("reset")

	s.write(event.Judge(boardtest.Freeze, event.Judgement{Submission: 7, Verdict: spec.Accepted}))
	own.expect(`{"type":"verdict","submission":7,"task":"A","verdict":"AC"}`)
	jury.expect("update")
	s.expectSilence(own, rival)

	s.write(event.Unfreeze(boardtest.End), event.Unfreeze(boardtest.End))
	own.expect("unfreeze")
	rival.expect("unfreeze", "update")
	s.expectSilence(own, rival)
}

func TestNoVerdictIsSentUnderOIOrForAWrongFlag(t *testing.T) {
	for rules, verdict := range map[event.Rules]spec.Verdict{event.OI: spec.Accepted, event.CTF: spec.WrongAnswer} {
		s := newSite(t, running(rules)...)
		own := s.connect(Watch{Entrant: 1, Page: &board.Query{}})
		own.expect("reset")
		s.write(event.Flag(boardtest.Start, 1, 1, 1, verdict))
		own.expect(noticeOf("tried-1"))
		s.expectSilence(own)
	}
}

func TestNoticesReachTheirAudience(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	outsider, entrant, jury := s.connect(Watch{}), s.connect(Watch{Entrant: 1}), s.connect(Watch{Jury: true})
	s.Notify(contestID, Entrant(1), "clarifications")
	s.Notify(contestID, Entrant(0), "nobody")
	s.Notify(contestID+1, Everyone, "elsewhere")
	s.Notify(contestID, Jury, "balloons")
	s.write(event.SetTask(boardtest.Start, 2, event.Task{Label: "B", ReleasesAt: &boardtest.Freeze}))
	entrant.expect(noticeOf("clarifications"))
	jury.expect(noticeOf("balloons"), noticeOf("tasks"))
	s.expectSilence(outsider, entrant, jury)

	s.write(event.Reach(boardtest.Freeze, event.StepRelease), event.Reach(boardtest.End, event.StepEnd))
	outsider.expect(noticeOf("tasks"), noticeOf("end"))
}

func TestLosingAccessClosesTheSocket(t *testing.T) {
	for _, every := range []time.Duration{time.Millisecond, time.Hour} {
		s := newSite(t, running(event.CTF)...)
		s.timing.recheck = every
		var banned atomic.Bool
		c := s.connect(Watch{Allowed: func(context.Context) bool { return !banned.Load() }})
		s.Recheck()
		s.expectSilence(c)
		if banned.Store(true); every == time.Hour {
			s.Recheck()
		}
		if _, err := c.receive(); websocket.CloseStatus(err) != websocket.StatusPolicyViolation {
			t.Fatalf("got %v", err)
		}
	}
}

func TestAClientThatAnswersNoPingIsDropped(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	s.timing.ping = 250 * time.Millisecond
	// The library answers pings only while it is reading.
	answering := s.connect(Watch{}).conn.CloseRead(t.Context())
	s.connect(Watch{})
	s.eventually("a socket was dropped", func() bool { return s.Sockets() < 2 })
	time.Sleep(s.timing.ping)
	if answering.Err() != nil || s.Sockets() != 1 {
		t.Fatal("the client that answers was dropped")
	}
}

func TestASlowClientIsDroppedAndDelaysNobody(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	s.timing.write = time.Hour
	s.connect(Watch{})
	quick, large := s.connect(Watch{}), strings.Repeat("x", 1<<18)
	for sent := 0; s.Sockets() == 2; sent++ {
		if sent > 400 {
			t.Fatal("100 MB wait for the slow client")
		}
		s.Notify(contestID, Everyone, large)
		quick.expect("notice")
	}
	s.expectSilence(quick)
}

func TestAnotherOriginGetsNoSocket(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"https://elsewhere.example"}}}
	_, reply, err := websocket.Dial(t.Context(), s.listen(Watch{}), options) //nolint:bodyclose // Dial owns the body.
	if err == nil || reply.StatusCode != http.StatusForbidden {
		t.Fatalf("got %v", err)
	}
}

func TestClosingSaysGoodbye(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	c := s.connect(Watch{})
	s.Close()
	if _, err := c.receive(); websocket.CloseStatus(err) != websocket.StatusGoingAway {
		t.Fatalf("got %v", err)
	}
}

func TestClosingWaitsUntilTheGoodbyesAreAnswered(t *testing.T) {
	s := newSite(t, running(event.CTF)...)
	s.timing.goodbye = time.Minute
	url := s.listen(Watch{})
	for range 50 {
		s.dial(url).conn.CloseRead(t.Context())
	}
	watched := s.loaded(contestID)
	s.Close()
	if open := watched.sockets.count(); open > 0 {
		t.Fatalf("%d sockets are still open", open)
	}
}

func TestTheBrowsersModuleEndsWithThePageOfAFreshRead(t *testing.T) {
	nodeJS := testenv.Tool(t, "node")
	var transcript bytes.Buffer
	var want [][]byte
	for _, rules := range score.Names() {
		for seed, entrants := range []int{6, 9, 150} {
			history := boardtest.History(uint64(seed), boardtest.Shape{Rules: rules, Entrants: entrants, Steps: 300})
			want = append(want, watchHistory(t, history, &transcript)...)
		}
	}
	follow := exec.CommandContext(t.Context(), nodeJS, "testdata/follow.mjs")
	var problems bytes.Buffer
	follow.Stdin, follow.Stderr = &transcript, &problems
	output, err := follow.Output()
	got := bytes.Split(bytes.TrimSpace(output), []byte("\n"))
	if err != nil || len(got) != len(want) {
		t.Fatalf("%d pages for %d messages: %v\n%s", len(got), len(want), err, &problems)
	}
	for i := range want {
		var browser, server any
		if want[i] != nil && (json.Unmarshal(got[i], &browser) != nil || json.Unmarshal(want[i], &server) != nil ||
			!reflect.DeepEqual(browser, server)) {
			t.Fatalf("after message %d:\n got %s\nwant %s", i, got[i], want[i])
		}
	}
}

// watchHistory writes a history while sockets watch, and adds their messages to the transcript, one
// socket after another. For each message it returns the page that a read then gave, if there was one.
func watchHistory(t *testing.T, history []event.Entry, transcript *bytes.Buffer) (want [][]byte) {
	type watcher struct {
		*client
		query    board.Query
		version  int64
		messages bytes.Buffer
		pages    [][]byte
	}
	s := newSite(t, history[0])
	s.timing.merge = 0
	var watchers []*watcher
	for _, query := range []board.Query{{}, {Page: 2}, {View: board.Jury}, {Group: "north"}} {
		watchers = append(watchers, &watcher{client: s.connect(Watch{Page: &query}), query: query})
	}
	for rest := history[1:]; len(rest) > 0; {
		count := min(len(rest), 1+len(rest)%7)
		s.write(rest[:count]...)
		rest = rest[count:]
		for _, w := range watchers {
			for page := s.read(w.query); w.version != page.Version; {
				m := w.next()
				w.messages.Write(append(m.raw, '\n'))
				w.version, w.pages = max(w.version, m.Version), append(w.pages, nil)
				if w.version == page.Version {
					w.pages[len(w.pages)-1] = page.Reply().Plain()
				}
			}
		}
	}
	for _, w := range watchers {
		_ = w.conn.CloseNow()
		transcript.Write(w.messages.Bytes())
		want = append(want, w.pages...)
	}
	return want
}
