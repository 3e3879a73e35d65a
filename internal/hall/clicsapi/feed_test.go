package clicsapi_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"podium/internal/core/contest"
	"podium/internal/format/clics"
	"podium/internal/hall/clicsapi"
	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/site"
	"podium/internal/standings/board"
	"podium/internal/standings/board/boardtest"
	"podium/internal/standings/score"
	"podium/internal/testing/sitetest"
	"podium/internal/text/fault"
)

// stage is a contest whose ledger a test writes by itself.
type stage struct {
	*site.Site
	t            *testing.T
	public, jury *contest.Seat
}

func openSite(t *testing.T) *site.Site {
	s, err := site.Open(t.Context(), site.Config{DataDir: t.TempDir()})
	check(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStage(t *testing.T, s *site.Site, slug string, entries []event.Entry) *stage {
	admin, err := s.Accounts.FirstAdmin(t.Context())
	check(t, err)
	settings := contest.DefaultSettings()
	settings.Slug, settings.Title, settings.Rules, settings.Visibility = slug, "Finals", event.ICPC, contest.Public
	settings.StartsAt, settings.EndsAt, settings.Medals = boardtest.Start, boardtest.End, contest.Medals{Gold: 1, Silver: 2}
	host, err := s.Contests.Create(t.Context(), admin, settings)
	check(t, err)
	// The entries of the contest's creation have the present time, and the history must begin without them.
	check(t, s.DB.Exec(t.Context(), "DELETE FROM ledger_entries WHERE contest_id = ?", host.ID))
	st := &stage{s, t, &contest.Seat{Contest: host}, &contest.Seat{Contest: host, User: admin}}
	st.append(entries)
	return st
}

func (st *stage) append(entries []event.Entry) {
	check(st.t, st.Ledger.Append(st.t.Context(), st.jury.ID, slices.Clone(entries)...))
}

func (st *stage) feed(seat *contest.Seat, token string) string {
	feed, err := st.Clics.OpenFeed(st.t.Context(), seat, token)
	check(st.t, err)
	var out bytes.Buffer
	check(st.t, feed.Send(st.t.Context(), &out))
	return out.String()
}

func eachHistory(rules []event.Rules, keepFrozen bool, test func(slug string, history []event.Entry)) {
	for _, rules := range rules {
		for seed := range uint64(6) {
			test(fmt.Sprint(rules, seed), boardtest.History(seed, boardtest.Shape{Rules: rules, Entrants: 8, Steps: 300, KeepFrozen: keepFrozen}))
		}
	}
}

type line struct {
	Type, ID, Token string
	Data            json.RawMessage
}

func linesOf(t *testing.T, feed string) (lines []line) {
	for text := range strings.Lines(feed) {
		var l line
		check(t, json.Unmarshal([]byte(text), &l))
		lines = append(lines, l)
	}
	return lines
}

// client keeps objects as a tool does.
type client map[string]string

func (c client) take(t *testing.T, lines []line) {
	for _, l := range lines {
		switch {
		case string(l.Data) == "null":
			delete(c, l.Type+"/"+l.ID)
		case l.Data[0] == '[':
			maps.DeleteFunc(c, func(key, _ string) bool { return strings.HasPrefix(key, l.Type+"/") })
			var objects []json.RawMessage
			check(t, json.Unmarshal(l.Data, &objects))
			for _, object := range objects {
				var named struct{ ID string }
				check(t, json.Unmarshal(object, &named))
				c[l.Type+"/"+named.ID] = string(object)
			}
		default:
			c[l.Type+"/"+l.ID] = string(l.Data)
		}
	}
}

func TestResumingFromAnyTokenEndsWhereAFreshFeedDoes(t *testing.T) {
	t.Parallel()
	s := openSite(t)
	eachHistory(score.Names(), false, func(slug string, history []event.Entry) {
		st := newStage(t, s, slug, history[:len(history)/2])
		seats := []*contest.Seat{st.public, st.jury}
		early := [][]line{linesOf(t, st.feed(st.public, "")), linesOf(t, st.feed(st.jury, ""))}
		st.append(history[len(history)/2:])
		// Another service has folded nothing yet, as after a restart.
		st.Clics = clicsapi.New(s.Bus, s.Ledger, s.Problems, s.Contests, s.Queue, s.Submissions, s.Clarifications)
		for i, seat := range seats {
			want := client{}
			want.take(t, linesOf(t, st.feed(seat, "")))
			for cut := len(early[i]); cut > 0; cut -= 23 {
				got := client{}
				got.take(t, early[i][:cut])
				got.take(t, linesOf(t, st.feed(seat, early[i][cut-1].Token)))
				for key := range got {
					if got[key] != want[key] {
						t.Fatalf("%s, after line %d, %s:\n got %s\nwant %s", slug, cut, key, got[key], want[key])
					}
				}
				if len(got) != len(want) {
					t.Fatalf("%s, after line %d: %d objects, want %d", slug, cut, len(got), len(want))
				}
			}
		}
	})
}

func TestNoObjectComesBeforeOneThatItRefersTo(t *testing.T) {
	t.Parallel()
	s := openSite(t)
	references := map[string]string{
		"team_id": "teams", "problem_id": "problems", "language_id": "languages", "submission_id": "submissions",
		"judgement_type_id": "judgement-types", "organization_id": "organizations",
	}
	eachHistory(score.Names(), false, func(slug string, history []event.Entry) {
		st := newStage(t, s, slug, history)
		for _, seat := range []*contest.Seat{st.public, st.jury} {
			seen := map[string]bool{}
			for _, l := range linesOf(t, st.feed(seat, "")) {
				var object map[string]any
				check(t, json.Unmarshal(l.Data, &object))
				for property, kind := range references {
					if id, refers := object[property].(string); refers && !seen[kind+"/"+id] {
						t.Fatalf("%s: %s comes before its %s", slug, l.Data, property)
					}
				}
				seen[l.Type+"/"+l.ID] = true
			}
		}
	})
}

// withOtherHiddenResults drops each frozen flag and ruling, and turns each frozen verdict round.
func withOtherHiddenResults(history []event.Entry) (other []event.Entry) {
	hidden := map[int64]bool{}
	for _, entry := range history {
		if entry.Kind == event.KindSubmission || entry.Kind == event.KindFlag {
			hidden[entry.Submission] = !entry.Time().Before(boardtest.Freeze)
		}
	}
	for _, entry := range history {
		switch {
		case !hidden[entry.Submission] || entry.Kind == event.KindSubmission:
		case entry.Kind != event.KindJudgement:
			continue
		case entry.Verdict == spec.Accepted:
			entry.Verdict, entry.Score, entry.Detail = spec.WrongAnswer, 0, nil
		default:
			entry.Verdict, entry.Score, entry.At = spec.Accepted, spec.FullScore, entry.At+1e6
		}
		other = append(other, entry)
	}
	return other
}

func TestHiddenResultsChangeNoPublicByteOrToken(t *testing.T) {
	t.Parallel()
	one, another := openSite(t), openSite(t)
	record := func(st *stage, seat *contest.Seat) string {
		scoreboard, err := st.Clics.Scoreboard(t.Context(), seat, "")
		check(t, err)
		text := scoreboard.Plain()
		return st.feed(seat, "") + st.feed(seat, linesOf(t, st.feed(seat, ""))[0].Token[:1]+"5") + string(text)
	}
	eachHistory(score.Names(), true, func(slug string, history []event.Entry) {
		a, b := newStage(t, one, slug, history), newStage(t, another, slug,
			append(withOtherHiddenResults(history), event.Finalize(boardtest.End)))
		if record(a, a.jury) == record(b, b.jury) {
			t.Fatalf("%s: the histories do not differ, so the test proves nothing", slug)
		}
		if record(a, a.public) != record(b, b.public) {
			t.Fatalf("%s: the public can tell the histories apart", slug)
		}
	})
}

// expressible leaves out what the specification has no object for.
func expressible(history []event.Entry) (kept []event.Entry) {
	for _, entry := range history {
		switch entry.Kind {
		case event.KindAdjustment, event.KindHint, event.KindFlag:
			continue
		case event.KindSettings:
			settings := *entry.Detail.Settings
			settings.BestPerSubtask = false
			entry = event.SetSettings(entry.Time(), settings)
		case event.KindEntrant:
			entrant := *entry.Detail.Entrant
			entrant.StartsAt, entrant.EndsAt, entrant.Unofficial = nil, nil, false
			entry = event.SetEntrant(entry.Time(), entry.Entrant, entrant)
		}
		kept = append(kept, entry)
	}
	return kept
}

func TestReplayingTheFeedGivesTheBoardItCameFrom(t *testing.T) {
	t.Parallel()
	s := openSite(t)
	summary := func(table *board.Page, id func(int64) string) (rows []string) {
		for _, row := range table.Rows {
			text := fmt.Sprint(id(row.Entrant), row.Rank, row.Name, row.Score, row.Penalty)
			for _, cell := range row.Cells {
				text += fmt.Sprint(" ", cell.Task, cell.Attempts, cell.Pending, cell.Score)
			}
			rows = append(rows, text)
		}
		return rows
	}
	eachHistory([]event.Rules{event.ICPC, event.IOI}, false, func(slug string, history []event.Entry) {
		history = expressible(history)
		st := newStage(t, s, slug, history)
		for view, seat := range map[board.View]*contest.Seat{board.Public: st.public, board.Jury: st.jury} {
			record, err := clics.ReadFeed(strings.NewReader(st.feed(seat, "")))
			check(t, err)
			got := summary(board.Fold(record.Entries()).Table(board.Jury, ""), func(id int64) string { return record.Teams[id-1].ID })
			want := summary(board.Fold(history).Table(view, ""), func(id int64) string { return fmt.Sprint(id) })
			if !slices.Equal(got, want) || len(record.Warnings) > 0 {
				t.Fatalf("%s, view %d, warnings %q:\n got %q\nwant %q", slug, view, record.Warnings, got, want)
			}
		}
	})
}

func TestATokenOfAnotherViewOrFromTheFutureIsRefused(t *testing.T) {
	t.Parallel()
	st := newStage(t, openSite(t), "finals", boardtest.History(1, boardtest.Shape{Rules: event.ICPC, Entrants: 2, Steps: 10}))
	for _, token := range []string{"j1", "p999", "p-1", "p", "1", "p1x"} {
		if _, err := st.Clics.OpenFeed(t.Context(), st.public, token); fault.Code(err) != "invalid_feed_token" {
			t.Errorf("%s: got %v", token, err)
		}
	}
}

func TestEveryEventHasATokenOfItsOwnAndOldTokensStillResume(t *testing.T) {
	s := openSite(t)
	eachHistory([]event.Rules{event.ICPC}, false, func(slug string, history []event.Entry) {
		st := newStage(t, s, slug, history)
		lines, seen := linesOf(t, st.feed(st.jury, "")), map[string]bool{}
		for _, l := range lines {
			if seen[l.Token] {
				t.Fatalf("%s: the token %s is given twice", slug, l.Token)
			}
			seen[l.Token] = true
		}
		token := lines[len(lines)/2].Token
		asFirstReleased, _, _ := strings.Cut(token, "-")
		if st.feed(st.jury, asFirstReleased) != st.feed(st.jury, token) {
			t.Errorf("%s: %s resumes elsewhere than %s", slug, asFirstReleased, token)
		}
	})
}

func TestARejudgeDeletesTheSupersededJudgementAndItsRuns(t *testing.T) {
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	s.Entrant("c", "ada").Submit("c", "A")
	s.Record(job.Result{Verdict: spec.WrongAnswer, Tests: []job.TestResult{{Verdict: spec.Accepted}, {Verdict: spec.WrongAnswer}}})
	feed := func(token string) []line {
		return linesOf(t, s.Admin.Page("/api/clics/contests/c/event-feed?stream=false&since_token="+token))
	}
	before := feed("")
	rejudge := s.Admin.Post("/contests/c/rejudges", sitetest.M{}).Text("id")
	s.Record(job.Result{Verdict: spec.Accepted, Score: spec.FullScore, Tests: []job.TestResult{{Verdict: spec.Accepted}}})
	s.Admin.Post("/rejudges/"+rejudge+"/apply", sitetest.M{})

	tool := client{}
	tool.take(t, append(before, feed(before[len(before)-1].Token)...))
	held := slices.DeleteFunc(slices.Sorted(maps.Keys(tool)), func(key string) bool {
		return !strings.HasPrefix(key, "judgements/") && !strings.HasPrefix(key, "runs/")
	})
	if want := []string{"judgements/1-2", "runs/1-2-1"}; !slices.Equal(held, want) {
		t.Errorf("the tool holds %v, want %v", held, want)
	}
}
