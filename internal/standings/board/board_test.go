package board_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/board/boardtest"
)

// contest has the tasks A and B, and entrants named after their ids from "a" on.
type contest struct {
	*board.Board
	last int64
}

func minute(m float64) time.Time { return boardtest.Start.Add(time.Duration(m * float64(time.Minute))) }

func newContest(rules event.Rules, options event.Options, entrants int64) *contest {
	c := &contest{Board: board.New()}
	c.Apply(event.SetSettings(minute(0), event.Settings{
		Rules: rules, StartsAt: boardtest.Start, EndsAt: boardtest.End, FreezesAt: &boardtest.Freeze, Options: options,
	}))
	c.Apply(event.SetTask(minute(0), 1, event.Task{Label: "A"}))
	c.Apply(event.SetTask(minute(0), 2, event.Task{Label: "B"}))
	for id := range entrants {
		c.Apply(event.SetEntrant(minute(0), id+1, event.Entrant{Name: string(rune('a' + id))}))
	}
	return c
}

func (c *contest) code(at float64, entrant, task int64, verdict spec.Verdict, subtasks ...spec.Score) {
	c.last++
	c.Apply(event.Submit(minute(at), c.last, entrant, task))
	judgement := event.Judgement{Submission: c.last, Verdict: verdict}
	for _, points := range subtasks {
		judgement.Score, judgement.Subtasks = judgement.Score+points*spec.Point, append(judgement.Subtasks, points*spec.Point)
	}
	if verdict != spec.Unjudged {
		c.Apply(event.Judge(minute(at), judgement))
	}
}

func (c *contest) flag(at float64, entrant, task int64, verdict spec.Verdict) {
	c.last++
	c.Apply(event.Flag(minute(at), c.last, entrant, task, verdict))
}

// expectRows compares rows as "rank name solved penalty score", with a star for each first blood.
func expectRows(t *testing.T, rows []board.Row, want ...string) {
	t.Helper()
	var got []string
	for _, r := range rows {
		got = append(got, fmt.Sprintf("%d %s %d %d %s%s", r.Rank, r.Name, r.Solved, r.Penalty, r.Score, strings.Repeat("*", r.FirstBloods)))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func (c *contest) rows(view board.View) []board.Row { return c.Table(view, "").Rows }

func TestAPageHasThePromisedForm(t *testing.T) {
	c := newContest(event.ICPC, event.Options{}, 1)
	c.code(5, 1, 1, spec.CompileError)
	c.code(10, 1, 1, spec.WrongAnswer)
	c.code(41.9, 1, 1, spec.Accepted)
	c.code(50, 1, 1, spec.WrongAnswer)
	c.code(60, 1, 2, spec.SystemError)
	const want = `{"version":10,"total":1,"frozen":false,"final":false,"next_pull_after":3,"rules":"icpc",` +
		`"tasks":[{"label":"A","value":0,"solves":1},{"label":"B","value":0,"solves":0}],` +
		`"rows":[{"rank":1,"entrant":1,"score":0,"name":"a","solved":1,"penalty":61,"first_bloods":1,` +
		`"last_solve_at":"2030-03-01T09:41:54Z","cells":[{"task":"A","solved":true,"attempts":2,"minute":41,"blood":1},` +
		`{"task":"B","pending":1}]}]}`
	got := c.Page(board.Query{})
	got.Version = 10
	if string(got.AppendJSON(nil)) != want {
		t.Fatalf("got %s", got.AppendJSON(nil))
	}
}

func TestFirstToSolveWaitsForAnEarlierSubmission(t *testing.T) {
	c := newContest(event.ICPC, event.Options{}, 2)
	c.code(1, 1, 1, spec.Unjudged)
	c.code(2, 2, 1, spec.Accepted)
	expectRows(t, c.rows(board.Public), "1 b 1 2 0", "2 a 0 0 0")
	c.Apply(event.Judge(minute(3), event.Judgement{Submission: 1, Verdict: spec.WrongAnswer}))
	expectRows(t, c.rows(board.Public), "1 b 1 2 0*", "2 a 0 0 0")
}

func TestPartialScoresFollowTheirRules(t *testing.T) {
	for _, test := range []struct {
		rules      event.Rules
		perSubtask bool
		want       string
	}{{event.IOI, false, "1 a 1 0 160*"}, {event.IOI, true, "1 a 1 0 190*"}, {event.OI, false, "1 a 1 0 110*"}} {
		c := newContest(test.rules, event.Options{BestPerSubtask: test.perSubtask}, 1)
		c.code(1, 1, 1, spec.WrongAnswer, 30, 0)
		c.code(2, 1, 1, spec.WrongAnswer, 0, 60)
		c.code(3, 1, 1, spec.WrongAnswer, 10, 0)
		c.flag(4, 1, 2, spec.Accepted)
		expectRows(t, c.rows(board.Jury), test.want)
	}
}

func TestOIShowsNothingUntilTheEnd(t *testing.T) {
	c := newContest(event.OI, event.Options{}, 1)
	c.code(1, 1, 1, spec.Accepted, 100)
	if own, _ := c.OwnRow(1, time.Time{}); len(own.Cells) > 0 || c.OwnResultsShown() || !c.Frozen() {
		t.Fatalf("before the end: %+v", own)
	}
	c.Apply(event.Unfreeze(minute(2)))
	expectRows(t, c.rows(board.Public), "1 a 0 0 0")
	c.Apply(event.Reach(boardtest.End, event.StepEnd))
	expectRows(t, c.rows(board.Public), "1 a 1 0 100*")
}

func TestABanMovesBloodsAndValuesAndLiftingItRestoresThem(t *testing.T) {
	c := newContest(event.CTF, event.Options{}, 2)
	c.flag(1, 1, 1, spec.Accepted)
	c.flag(2, 2, 1, spec.Accepted)
	expectRows(t, c.rows(board.Public), "1 a 1 0 425*", "2 b 1 0 425")
	c.Apply(event.SetEntrant(minute(3), 1, event.Entrant{Name: "a", Banned: true}))
	expectRows(t, c.rows(board.Public), "1 b 1 0 459*")
	c.Apply(event.SetEntrant(minute(4), 1, event.Entrant{Name: "a"}))
	expectRows(t, c.rows(board.Public), "1 a 1 0 425*", "2 b 1 0 425")
}

func TestSolversMayKeepTheirValueAndABonus(t *testing.T) {
	c := newContest(event.CTF,
		event.Options{KeepSolveValue: true, BloodBonus: []spec.Score{5 * spec.Point, 2 * spec.Point}, BloodBonusPercent: true}, 2)
	c.flag(2, 2, 1, spec.Accepted)
	c.flag(1, 1, 1, spec.Accepted)
	// 5% of 459 is 22.95, and 2% of 425 is 8.5, which rounds to even.
	expectRows(t, c.rows(board.Public), "1 a 1 0 482*", "2 b 1 0 433")
}

func TestWrongAndRepeatedFlagsRaiseNoVersion(t *testing.T) {
	c := newContest(event.CTF, event.Options{}, 1)
	c.flag(1, 1, 1, spec.Accepted)
	before := c.Version(board.Public)
	c.flag(2, 1, 1, spec.Accepted)
	c.flag(3, 1, 2, spec.WrongAnswer)
	c.code(4, 1, 2, spec.TimeLimit)
	if c.Version(board.Public) != before {
		t.Fatalf("the version went from %d to %d", before, c.Version(board.Public))
	}
}

func TestAnOwnRowHasFrozenSolvesAtPublicValuesAndRank(t *testing.T) {
	c := newContest(event.CTF, event.Options{}, 2)
	c.flag(1, 1, 1, spec.Accepted)
	c.flag(210, 2, 1, spec.Accepted)
	c.flag(220, 2, 2, spec.Accepted)
	own, _ := c.OwnRow(2, time.Time{})
	expectRows(t, []board.Row{own}, "2 b 2 0 959")
	expectRows(t, c.rows(board.Jury), "1 b 2 0 884*", "2 a 1 0 425*")
	if early, _ := c.Result(1); !early.Public {
		t.Fatal("a result from before the freeze is not public")
	}
	if late, _ := c.Result(2); late.Public {
		t.Fatal("a frozen result is public")
	}
}

func TestFinalReachesThePublicWithTheUnfreeze(t *testing.T) {
	c := newContest(event.ICPC, event.Options{}, 1)
	c.code(299, 1, 1, spec.Unjudged)
	c.code(300, 1, 1, spec.Unjudged)
	if late, _ := c.Result(2); c.Unsettled() != 1 || !late.Expired {
		t.Fatalf("%d unsettled, %+v", c.Unsettled(), late)
	}
	c.Apply(event.Finalize(minute(301)))
	if c.Final(board.Public) || !c.Final(board.Jury) {
		t.Fatal("only the jury may see a frozen final")
	}
	c.Apply(event.Unfreeze(minute(302)))
	if page := c.Page(board.Query{}); !page.Final || page.Frozen {
		t.Fatalf("after the unfreeze: %+v", page)
	}
}

func TestAVirtualRunMeetsTheBoardOfItsOwnMinute(t *testing.T) {
	c := newContest(event.ICPC, event.Options{}, 1)
	c.code(30, 1, 1, spec.Accepted)
	c.code(90, 1, 2, spec.Accepted)
	c.Apply(event.Unfreeze(boardtest.End))
	run := c.With(
		event.SetEntrant(minute(1000), 9, event.Entrant{Name: "v", Unofficial: true, StartsAt: new(minute(1000)), EndsAt: new(minute(1300))}),
		event.Flag(minute(1020), 99, 9, 1, spec.Accepted))
	expectRows(t, run.TableAt(board.Public, "", time.Hour).Rows, "0 v 1 20 0", "1 a 1 30 0*")
}

func TestPagesSplitTheTable(t *testing.T) {
	b := board.Fold(boardtest.LargeCTF(250))
	table := b.Table(board.Public, "")
	for number, want := range map[int]int{1: 100, 3: 50, 4: 0, math.MaxInt: 0} {
		if page := b.Page(board.Query{Page: number}); len(page.Rows) != want || page.Total != 250 || page.Pages() != 3 {
			t.Errorf("page %d has %d of %d rows", number, len(page.Rows), page.Total)
		}
	}
	if row, page := b.Find(board.Public, "", table.Rows[200].Entrant); page != 3 || row.Rank != 201 {
		t.Errorf("found rank %d on page %d", row.Rank, page)
	}
	graph := b.Graph(board.Public, "")
	if points := graph[0].Points; len(graph) != 10 || points[len(points)-1].Score != table.Rows[0].Score {
		t.Errorf("the graph has %d lines, and the first is %+v", len(graph), points)
	}
	if bloods, solves := b.Bloods(
		board.Public,
	), b.Solves(board.Public, 0); len(bloods) != 150 || len(solves) != 2500 ||
		bloods[0] != solves[0] {
		t.Errorf("%d bloods of %d solves", len(bloods), len(solves))
	}
}

func BenchmarkFold(b *testing.B) {
	for _, teams := range []int{1500, 15_000} {
		b.Run(fmt.Sprint(teams, " teams"), func(b *testing.B) {
			entries := boardtest.LargeCTF(teams)
			b.ReportAllocs()
			for b.Loop() {
				board.Fold(entries).Page(board.Query{})
			}
		})
	}
}

// BenchmarkSolve is the work between a solve and the first page's update.
func BenchmarkSolve(b *testing.B) {
	for _, teams := range []int64{1500, 10_000} {
		b.Run(fmt.Sprint(teams, " teams"), func(b *testing.B) {
			c := &contest{Board: board.Fold(boardtest.LargeCTF(int(teams))), last: 1 << 30}
			page := c.Page(board.Query{})
			for b.Loop() {
				// Each flag is earlier than the last, so that it always changes its cell.
				c.flag(1-float64(c.last-1<<30)/1e6, 1+c.last%teams, 1+c.last%(boardtest.LargeTasks-1), spec.Accepted)
				next := c.Page(board.Query{})
				board.Diff(page, next)
				page = next
			}
		})
	}
}

func TestALateTryThatGainsNothingLeavesTheWorkOnTime(t *testing.T) {
	c := newContest(event.Homework, event.Options{DueAt: new(minute(60))}, 1)
	c.code(10, 1, 1, spec.WrongAnswer, 50)
	c.code(20, 1, 1, spec.WrongAnswer, 50)
	c.code(70, 1, 1, spec.WrongAnswer, 50)
	if mark := c.Marks()[1].Tasks[1]; mark.Submission != 2 || mark.Late {
		t.Errorf("got %+v", mark)
	}
	c.code(80, 1, 1, spec.WrongAnswer, 60)
	if mark := c.Marks()[1].Tasks[1]; mark.Submission != 4 || !mark.Late {
		t.Errorf("got %+v", mark)
	}
}

func TestAWrongFlagIsKnownThoughItHasNoCell(t *testing.T) {
	c := newContest(event.CTF, event.Options{}, 1)
	c.flag(1, 1, 1, spec.WrongAnswer)
	c.flag(2, 1, 1, spec.WrongAnswer)
	c.flag(3, 1, 1, spec.Accepted)
	if result, known := c.Result(2); !known || result.Verdict != spec.WrongAnswer || result.Task != "A" || result.Entrant != 1 {
		t.Errorf("got %+v", result)
	}
	settings := c.Settings()
	settings.Rules = event.ICPC
	expectRows(t, c.With(event.SetSettings(minute(4), settings)).Table(board.Jury, "").Rows, "1 a 1 43 0*")
	if mark := c.Marks()[1].Tasks[1]; !mark.First.Equal(minute(1)) {
		t.Errorf("got %+v", mark)
	}
}
