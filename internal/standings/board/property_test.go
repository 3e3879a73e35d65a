package board_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/board/boardtest"
	"podium/internal/standings/score"
)

var bothViews = []board.View{board.Public, board.Jury}

func eachHistory(t *testing.T, seeds uint64, keepFrozen bool, test func(t *testing.T, seed uint64, history []event.Entry)) {
	for _, rules := range score.Names() {
		t.Run(string(rules), func(t *testing.T) {
			for seed := range seeds {
				test(t, seed, boardtest.History(seed, boardtest.Shape{Rules: rules, Entrants: 7, Steps: 150, KeepFrozen: keepFrozen}))
			}
		})
	}
}

func unversioned(page *board.Page) string {
	copied := *page
	copied.Version = 0
	return string(copied.AppendJSON(nil))
}

func encode(t *testing.T, values ...any) string {
	t.Helper()
	data, err := json.Marshal(values)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheFoldAgreesWithItsNaiveTwin(t *testing.T) {
	eachHistory(t, 40, false, func(t *testing.T, seed uint64, history []event.Entry) {
		b := board.New()
		for i, entry := range history {
			b.Apply(entry)
			for _, view := range bothViews {
				// Reading after every entry fills the caches that a wrong fold would leave stale.
				group := []string{"", "north"}[i%2]
				got := b.Table(view, group)
				if page := b.Page(board.Query{View: view, Group: group}); unversioned(page) != unversioned(got) {
					t.Fatalf("seed %d, entry %d, view %d:\n page %s\ntable %s", seed, i, view, unversioned(page), unversioned(got))
				}
				if i%7 != 0 && i != len(history)-1 {
					continue
				}
				if want := naiveTable(history[:i+1], view, group); unversioned(got) != unversioned(want) {
					t.Fatalf("seed %d, entry %d, view %d:\n got %s\nwant %s", seed, i, view, unversioned(got), unversioned(want))
				}
			}
		}
	})
}

func TestAVersionNamesOneBoard(t *testing.T) {
	eachHistory(t, 30, false, func(t *testing.T, seed uint64, history []event.Entry) {
		b, seen := board.New(), [2]map[int64]string{{}, {}}
		for i, entry := range history {
			b.Apply(entry)
			// A copy has no cache, so it shows a change that failed to raise the version.
			fresh := b.With()
			for _, view := range bothViews {
				page := string(fresh.Table(view, "").AppendJSON(nil))
				if before, found := seen[view][b.Version(view)]; found && before != page {
					t.Fatalf("seed %d, entry %d changed view %d under its version:\n%s\n%s", seed, i, view, before, page)
				}
				seen[view][b.Version(view)] = page
			}
		}
	})
}

func TestStoredEntriesGiveTheSameBytes(t *testing.T) {
	eachHistory(t, 20, false, func(t *testing.T, seed uint64, history []event.Entry) {
		stored := slices.Clone(history)
		for i := range stored {
			data, err := event.EncodeDetail(stored[i].Detail)
			if err != nil {
				t.Fatal(err)
			}
			if stored[i].Detail, err = event.DecodeDetail(event.FormatVersion, data); err != nil {
				t.Fatal(err)
			}
		}
		for _, view := range bothViews {
			if encode(t, board.Fold(history).Table(view, "")) != encode(t, board.Fold(stored).Table(view, "")) {
				t.Fatalf("seed %d, view %d differs after storing", seed, view)
			}
		}
	})
}

func TestResultsMayArriveInAnyOrderAndTwice(t *testing.T) {
	eachHistory(t, 40, false, func(t *testing.T, seed uint64, history []event.Entry) {
		random := rand.New(rand.NewPCG(seed, 1))
		var ordered, loose []event.Entry
		for _, entry := range history {
			switch entry.Kind {
			case event.KindSubmission, event.KindJudgement, event.KindFlag, event.KindRejudge, event.KindHint:
				loose = append(loose, entry, entry)
			default:
				ordered = append(ordered, entry)
			}
		}
		for _, entry := range loose {
			ordered = slices.Insert(ordered, random.IntN(len(ordered)+1), entry)
		}
		for _, view := range bothViews {
			got, want := unversioned(board.Fold(ordered).Table(view, "")), unversioned(board.Fold(history).Table(view, ""))
			if got != want {
				t.Fatalf("seed %d, view %d:\n got %s\nwant %s", seed, view, got, want)
			}
		}
	})
}

// otherResults returns a history with other results from a time on, and a task that is never released.
func otherResults(random *rand.Rand, history []event.Entry, from time.Time) (other []event.Entry) {
	hidden := map[int64]bool{}
	for _, e := range history {
		if (e.Kind == event.KindSubmission || e.Kind == event.KindFlag) && !e.Time().Before(from) {
			hidden[e.Submission] = true
		}
	}
	verdict := func() spec.Verdict { return spec.Verdicts()[random.IntN(3)*3%7] }
	const secretTask, freshIDs = 99, 10_000
	for i, e := range history {
		switch {
		case e.Kind == event.KindFlag && hidden[e.Submission], e.Kind == event.KindRuling && hidden[e.Submission]:
		case e.Kind == event.KindJudgement && hidden[e.Submission]:
			if random.IntN(2) == 0 {
				e.Verdict, e.Score, e.Detail = verdict(), spec.Score(random.IntN(101))*spec.Point, nil
				other = append(other, e)
			}
		case e.Kind == event.KindSubmission && hidden[e.Submission]:
			other = append(other, e, event.Rule(from, e.Submission, event.Ruling{Ignored: random.IntN(2) == 0, Verdict: verdict()}))
		default:
			other = append(other, e)
		}
		id, entrant, task := int64(freshIDs+i), 1+random.Int64N(7), 1+random.Int64N(boardtest.Tasks)
		at := from.Add(time.Duration(random.IntN(60)) * time.Minute)
		other = append(other, []event.Entry{
			event.Flag(at, id, entrant, task, spec.Accepted),
			event.BuyHint(at, entrant, task, id, spec.Point),
			event.Adjust(at, entrant, event.Adjustment{ID: id, Score: spec.Point, Penalty: 1}),
			event.Flag(boardtest.Start, id, entrant, secretTask, spec.Accepted),
			event.SetTask(time.Unix(0, 0), secretTask, event.Task{Label: "secret", Held: true}),
		}[random.IntN(5)])
	}
	return other
}

// publicRecord returns all that the public can learn, at every version.
func publicRecord(t *testing.T, history []event.Entry) (record []string) {
	b := board.New()
	for _, entry := range history {
		b.Apply(entry)
		seen := encode(t, b.Version(board.Public), b.Page(board.Query{}), b.Page(board.Query{Group: "north"}), b.Groups(),
			b.Graph(board.Public, ""), b.Bloods(board.Public), b.Solves(board.Public, 0), b.Gains(board.Public, 1),
			b.TableAt(board.Public, "", 250*time.Minute))
		if len(record) == 0 || record[len(record)-1] != seen {
			record = append(record, seen)
		}
	}
	return record
}

func TestHiddenResultsChangeNoPublicByteOrVersion(t *testing.T) {
	eachHistory(t, 8, true, func(t *testing.T, seed uint64, history []event.Entry) {
		from := boardtest.Freeze
		if history[0].Detail.Settings.Rules == event.OI && seed%2 == 0 {
			from = boardtest.Start.Add(-time.Hour)
			history = history[:slices.IndexFunc(history, func(e event.Entry) bool { return !e.Time().Before(boardtest.End) })]
		}
		other := otherResults(rand.New(rand.NewPCG(seed, 2)), history, from)
		if unversioned(board.Fold(history).Table(board.Jury, "")) == unversioned(board.Fold(other).Table(board.Jury, "")) {
			t.Fatalf("seed %d: the histories do not differ, so the test proves nothing", seed)
		}
		if !slices.Equal(publicRecord(t, history), publicRecord(t, other)) {
			t.Fatalf("seed %d: the public can tell the histories apart", seed)
		}
	})
}

func TestARivalsHiddenResultsChangeNoOwnRow(t *testing.T) {
	eachHistory(t, 20, true, func(t *testing.T, seed uint64, history []event.Entry) {
		b := board.Fold(history)
		var extra []event.Entry
		for task := range int64(boardtest.Tasks) {
			extra = append(extra, event.Flag(boardtest.Freeze, 10_000+task, 2, task+1, spec.Accepted))
		}
		own := func(b *board.Board) string {
			row, _ := b.OwnRow(1, time.Time{})
			return encode(t, row, b.OwnGains(1, time.Time{}))
		}
		if got, want := own(b.With(extra...)), own(b); got != want {
			t.Fatalf("seed %d:\n got %s\nwant %s", seed, got, want)
		}
	})
}

func TestACopyWithMoreEntriesIsTheLongerFoldAndLeavesTheOriginal(t *testing.T) {
	eachHistory(t, 20, false, func(t *testing.T, seed uint64, history []event.Entry) {
		half := len(history) / 2
		b := board.Fold(history[:half])
		preview := b.With(history[half:]...)
		for _, view := range bothViews {
			if encode(t, preview.Table(view, "")) != encode(t, board.Fold(history).Table(view, "")) {
				t.Fatalf("seed %d: the preview is not the whole fold", seed)
			}
			if encode(t, b.TableAt(view, "", 24*time.Hour)) != encode(t, board.Fold(history[:half]).Table(view, "")) {
				t.Fatalf("seed %d: the preview changed the board", seed)
			}
		}
	})
}

func TestGainsAddUpToTheRow(t *testing.T) {
	eachHistory(t, 30, false, func(t *testing.T, seed uint64, history []event.Entry) {
		b := board.Fold(history)
		for _, view := range bothViews {
			for _, row := range b.Table(view, "").Rows {
				var sum board.Gain
				for _, gain := range b.Gains(view, row.Entrant) {
					sum.Score, sum.Penalty = sum.Score+gain.Score, sum.Penalty+gain.Penalty
				}
				if sum.Score != row.Score || sum.Penalty != row.Penalty {
					t.Fatalf("seed %d: gains add up to %+v for the row %+v", seed, sum, row)
				}
			}
		}
	})
}

func TestARevealEndsWithTheUnfrozenTable(t *testing.T) {
	eachHistory(t, 40, true, func(t *testing.T, seed uint64, history []event.Entry) {
		b := board.Fold(history)
		reveal := b.Reveal("")
		rows, settled := slices.Clone(reveal.Start.Rows), 0
		for _, step := range reveal.Steps {
			if rows[step.From].Entrant != step.Entrant {
				t.Fatalf("seed %d: step %+v names another row", seed, step)
			}
			rows = slices.Insert(slices.Delete(rows, step.From, step.From+1), step.To, step.Row)
			if step.Settled {
				settled++
			}
		}
		want := b.With(event.Unfreeze(boardtest.End)).Table(board.Public, "").Rows
		if settled != len(rows) || encode(t, rows) != encode(t, want) {
			t.Fatalf("seed %d, %d settled:\n got %s\nwant %s", seed, settled, encode(t, rows), encode(t, want))
		}
	})
}

func TestHandWrittenJSONIsThatOfTheLibrary(t *testing.T) {
	eachHistory(t, 10, false, func(t *testing.T, seed uint64, history []event.Entry) {
		page := board.Fold(history).Table(board.Jury, "")
		if got, want := "["+string(page.AppendJSON(nil))+"]", encode(t, page); got != want {
			t.Fatalf("seed %d:\n got %s\nwant %s", seed, got, want)
		}
	})
}
