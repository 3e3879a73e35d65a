package results_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/core/submission"
	"podium/internal/format/clics"
	"podium/internal/format/sheet"
	"podium/internal/format/tree"
	"podium/internal/hall/results"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/site"
	"podium/internal/standings/board"
	"podium/internal/store/db/dbtest"
	"podium/internal/testing/testenv"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// finals is a contest that ended an hour ago. Ada solved its task at minute 10, Bob at 70, and Cy failed.
type finals struct {
	*site.Site
	t        *testing.T
	ctx      context.Context
	admin    *account.User
	id       int64
	start    time.Time
	entrants []*contest.Entrant
}

func openSite(t *testing.T, config site.Config) *site.Site {
	s := must(site.Open(t.Context(), config))
	t.Cleanup(func() { s.Close() })
	return s
}

func newFinals(t *testing.T, kind string, rules event.Rules, frozen bool) *finals {
	f := &finals{t: t, ctx: t.Context(), start: time.Now().Add(-3 * time.Hour)}
	f.Site = openSite(t, site.Config{DataDir: t.TempDir(), DatabaseURL: dbtest.URL(t, kind)})
	f.admin = must(f.Accounts.FirstAdmin(f.ctx))
	settings := contest.DefaultSettings()
	settings.Slug, settings.Title, settings.Rules, settings.Visibility = "finals", "Finals", rules, contest.Public
	settings.StartsAt, settings.EndsAt, settings.Medals = f.start, f.start.Add(2*time.Hour), contest.Medals{Gold: 1, Bronze: 5}
	if frozen {
		settings.FreezesAt = new(f.start.Add(time.Hour))
	}
	f.id = must(f.Contests.Create(f.ctx, f.admin, settings)).ID
	must(
		f.Contests.AddTask(f.ctx, f.jury(), must(f.Problems.CreateUntested(f.ctx, f.admin, "sum", "Sum", 1000, spec.FullScore)),
			contest.TaskSettings{}),
	)
	for _, name := range []string{"Ada", "=Bob<b>", "Cy"} {
		f.entrants = append(
			f.entrants,
			must(f.Enrolment.Register(f.ctx, f.jury(), enrolment.Registration{Profile: contest.Profile{Name: name}}))...)
	}
	f.send(0, 10, spec.Accepted)
	f.send(1, 70, spec.Accepted)
	f.send(2, 20, spec.WrongAnswer)
	return f
}

func (f *finals) jury() *contest.Seat    { return must(f.Contests.SeatByID(f.ctx, f.id, f.admin)) }
func (f *finals) visitor() *contest.Seat { return must(f.Contests.SeatByID(f.ctx, f.id, nil)) }

func (f *finals) send(entrant, minute int, verdict spec.Verdict) {
	one := submission.Foreign{
		Task:       f.jury().Tasks[0],
		EntrantID:  f.entrants[entrant].ID,
		ReceivedAt: f.start.Add(time.Duration(minute) * time.Minute),
		Verdict:    verdict,
	}
	if verdict == spec.Accepted {
		one.Score = spec.FullScore
	}
	check(f.t, f.Submissions.Adopt(f.ctx, f.jury(), []submission.Foreign{one}))
}

func (f *finals) change(entrant int, apply func(*contest.EntrantDetails)) {
	must(f.Enrolment.UpdateEntrant(f.ctx, f.jury(), f.entrants[entrant].ID, "because", func(details *contest.EntrantDetails) error {
		apply(details)
		return nil
	}))
}

func (f *finals) page(view board.View) *board.Page {
	return must(f.Boards.Page(f.ctx, f.id, board.Query{View: view})).Page
}

func brief(rows []board.Row) string {
	var parts []string
	for _, row := range rows {
		parts = append(parts, fmt.Sprintf("%d %s %d/%d", row.Rank, row.Name, row.Solved, row.Penalty))
	}
	return strings.Join(parts, ", ")
}

const trueTable = "1 Ada 1/10, 2 =Bob<b> 1/70, 3 Cy 0/0"

func (f *finals) wantRows(rows []board.Row, want string) {
	f.t.Helper()
	if got := brief(rows); got != want {
		f.t.Fatalf("got %s, want %s", got, want)
	}
}

func (f *finals) wantRefusal(code string) {
	f.t.Helper()
	if _, err := f.Results.Finalize(f.ctx, f.id, f.admin); fault.Code(err) != code || f.page(board.Jury).Final {
		f.t.Fatalf("got %v, want the refusal %s", err, code)
	}
}

func eachDatabase(t *testing.T, test func(t *testing.T, kind string)) {
	for _, kind := range dbtest.Kinds {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

func TestFinalizingIsRefusedUntilNothingIsInTheWay(t *testing.T) {
	t.Parallel()
	f := newFinals(t, "sqlite", event.ICPC, true)
	f.change(2, func(d *contest.EntrantDetails) { d.EndsAt = new(time.Now().Add(time.Hour)) })
	f.wantRefusal("not_ended")
	f.change(2, func(d *contest.EntrantDetails) { d.EndsAt, d.ExtraMinutes = nil, 120 })
	f.wantRefusal("not_ended")
	f.change(2, func(d *contest.EntrantDetails) { d.ExtraMinutes = 0 })
	for i, verdict := range []spec.Verdict{spec.Unjudged, spec.SystemError} {
		f.send(2, 30, verdict)
		f.wantRefusal("unsettled_submissions")
		must(f.Submissions.Rule(f.ctx, f.jury(), int64(4+i), event.Ruling{Ignored: true}, "broken"))
	}
	f.send(2, 130, spec.Unjudged) // It came after the end, and so is no obstacle.
	must(f.Results.Finalize(f.ctx, f.id, f.admin))
	f.wantRows(must(f.Results.Table(f.ctx, f.jury(), 0)).Rows, trueTable)
}

func TestThePublicLearnsNothingOfFinalResultsBeforeTheUnfreeze(t *testing.T) {
	t.Parallel()
	f := newFinals(t, "sqlite", event.ICPC, true)
	before := string(f.page(board.Public).AppendJSON(nil))
	must(f.Results.Finalize(f.ctx, f.id, f.admin))
	if after := string(f.page(board.Public).AppendJSON(nil)); after != before || !f.page(board.Jury).Final {
		t.Fatalf("the public board went from %s to %s", before, after)
	}
	for number := range int64(3) {
		if _, err := f.Results.Table(f.ctx, f.visitor(), number); fault.Code(err) != "not_final" {
			t.Fatalf("table %d: got %v", number, err)
		}
	}
	must(f.Contests.Unfreeze(f.ctx, f.jury()))
	table := must(f.Results.Table(f.ctx, f.visitor(), 0))
	if f.wantRows(table.Rows, trueTable); table.Number != 1 || !f.page(board.Public).Final {
		t.Fatalf("the unfreeze made table %d", table.Number)
	}
}

func TestEachLaterCorrectionMakesATableAndKeepsTheOld(t *testing.T) {
	t.Parallel()
	eachDatabase(t, func(t *testing.T, kind string) {
		f := newFinals(t, kind, event.ICPC, false)
		must(f.Results.Finalize(f.ctx, f.id, f.admin))
		must(f.Results.Finalize(f.ctx, f.id, f.admin))
		wanted := []string{trueTable}
		for _, step := range []struct {
			correct func()
			want    string
		}{
			{func() { f.change(0, func(d *contest.EntrantDetails) { d.Banned = true }) }, "1 =Bob<b> 1/70, 2 Cy 0/0"},
			{func() { f.change(0, func(d *contest.EntrantDetails) { d.Banned, d.Cheated = false, true }) }, trueTable},
			{func() {
				must(f.Enrolment.Adjust(f.ctx, f.jury(), enrolment.Adjustment{EntrantID: f.entrants[0].ID, Penalty: 100}, "late"))
			}, "1 =Bob<b> 1/70, 2 Ada 1/110, 3 Cy 0/0"},
			{func() { must(f.Submissions.Rule(f.ctx, f.jury(), 3, event.Ruling{Verdict: spec.Accepted}, "appeal")) },
				"1 Cy 1/20, 2 =Bob<b> 1/70, 3 Ada 1/110"},
		} {
			step.correct()
			wanted = append(wanted, step.want)
			f.wantRows(must(f.Results.Table(f.ctx, f.visitor(), 0)).Rows, step.want)
		}
		f.send(2, 130, spec.Accepted) // It changes nothing, and so makes no table.
		if history := must(f.Results.History(f.ctx, f.jury().Contest)); len(history) != len(wanted) {
			t.Fatalf("got %d tables, want %d", len(history), len(wanted))
		}
		for i, want := range wanted {
			table := must(f.Results.Table(f.ctx, f.jury(), int64(i+1)))
			if f.wantRows(table.Rows, want); table.Rows[0].Cheated != (i == 2) {
				t.Errorf("table %d has the wrong mark", i+1)
			}
		}
		if _, err := f.Results.Table(f.ctx, f.visitor(), 1); fault.Code(err) != "table_not_found" {
			t.Errorf("a visitor asked for an old table and got %v", err)
		}
	})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came about that %s", what)
		}
	}
}

func (f *finals) restart() {
	f.Site = openSite(f.t, f.Config)
	ctx, stop := context.WithCancel(f.ctx)
	done := make(chan struct{})
	go func() {
		f.Run(ctx)
		close(done)
	}()
	f.t.Cleanup(func() {
		stop()
		<-done
	})
}

func TestAContestWithoutAFreezeFinalizesItselfAndThenMakesNoQuery(t *testing.T) {
	t.Parallel()
	eachDatabase(t, func(t *testing.T, kind string) {
		synctest.Test(t, func(t *testing.T) {
			f := newFinals(t, kind, event.ICPC, false)
			f.restart()
			eventually(t, "it is final after the restart", func() bool { return f.page(board.Public).Final })

			moveEnd := func(end time.Time) {
				must(f.Contests.Update(f.ctx, f.jury(), func(s *contest.Settings) error { s.EndsAt = end; return nil }))
			}
			moveEnd(time.Now().Add(time.Hour))
			f.send(2, 30, spec.Unjudged)
			moveEnd(f.start.Add(2 * time.Hour))
			time.Sleep(5 * time.Second)
			if f.page(board.Public).Final {
				t.Fatal("it is final with a submission unjudged")
			}
			must(f.Submissions.Rule(f.ctx, f.jury(), 4, event.Ruling{Verdict: spec.Accepted}, "by hand"))
			eventually(t, "it is final again", func() bool { return f.page(board.Public).Final })

			f.change(0, func(d *contest.EntrantDetails) { d.Banned = true })
			eventually(t, "the ban made a table with nobody reading", func() bool {
				var count int
				return f.DB.Get(f.ctx, &count, "SELECT COUNT(*) FROM final_tables") == nil && count == 3
			})
			if f.DB.Shared() {
				return // Its nodes poll for each other's messages.
			}
			synctest.Wait()
			before, _ := f.DB.Queries()
			time.Sleep(time.Minute)
			if after, _ := f.DB.Queries(); after != before {
				t.Errorf("the idle site made %d queries in a minute", after-before)
			}
		})
	})
}

func TestAContestWithAFreezeWaitsForTheJury(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		f := newFinals(t, "sqlite", event.ICPC, true)
		f.restart()
		must(f.Contests.Unfreeze(f.ctx, f.jury()))
		time.Sleep(time.Hour)
		if f.page(board.Jury).Final {
			t.Fatal("it finalized itself")
		}
	})
}

func TestARebuildRepairsEachKindOfDamage(t *testing.T) {
	t.Parallel()
	lose := func(kind event.Kind, column string, id int) string {
		return fmt.Sprintf("UPDATE ledger_entries SET kind = 99 WHERE kind = %d AND %s = %d", kind, column, id)
	}
	eachDatabase(t, func(t *testing.T, kind string) {
		f := newFinals(t, kind, event.IOI, true)
		must(f.Enrolment.Adjust(f.ctx, f.jury(), enrolment.Adjustment{EntrantID: 2, Score: -spec.Point}, "noise"))
		must(f.Submissions.Rule(f.ctx, f.jury(), 3, event.Ruling{Verdict: spec.WrongAnswer, Score: new(5 * spec.Point)}, "appeal"))
		check(t, f.Ledger.Append(f.ctx, f.id, event.BuyHint(f.start.Add(time.Minute), 3, 1, 1, spec.Point)))
		rows := func() string { return string((&board.Page{Rows: f.page(board.Jury).Rows}).AppendJSON(nil)) }
		sound := rows()
		wantSound := func(after string) {
			t.Helper()
			if report := must(f.Results.Rebuild(f.ctx, f.jury())); report.Found+len(report.Rows) > 0 || rows() != sound {
				t.Fatalf("after %s: %+v\n got %s\nwant %s", after, report, rows(), sound)
			}
		}
		wantSound("no damage")
		for _, damage := range []struct {
			subject, statement string
			entries            []event.Entry
		}{
			{subject: "judgement", statement: lose(event.KindJudgement, "submission_id", 1)},
			{subject: "judgement", statement: "UPDATE ledger_entries SET verdict = 2, score = 0 WHERE kind = 5 AND submission_id = 2"},
			{subject: "submission", statement: lose(event.KindSubmission, "submission_id", 2)},
			{subject: "ruling", statement: lose(event.KindRuling, "submission_id", 3)},
			{subject: "adjustment", statement: lose(event.KindAdjustment, "entrant_id", 2)},
			{subject: "entrant", statement: lose(event.KindEntrant, "entrant_id", 1)},
			{subject: "task", statement: lose(event.KindTask, "task_id", 1)},
			{subject: "entrant", entries: []event.Entry{event.SetEntrant(f.start, 77, event.Entrant{Name: "Ghost"})}},
			{subject: "submission", entries: []event.Entry{event.Flag(f.start.Add(time.Minute), 77, 3, 1, spec.Accepted)}},
			{subject: "adjustment", entries: []event.Entry{event.Adjust(f.start, 3, event.Adjustment{ID: 77, Score: spec.Point})}},
			{subject: "settings", entries: []event.Entry{event.SetSettings(f.start,
				event.Settings{Rules: event.ICPC, StartsAt: f.start, EndsAt: time.Now()})}},
		} {
			if damage.statement != "" {
				check(t, f.DB.Exec(f.ctx, damage.statement))
			}
			check(t, f.Ledger.Append(f.ctx, f.id, damage.entries...))
			check(t, f.Boards.Reload(f.id))
			report := must(f.Results.Rebuild(f.ctx, f.jury()))
			if report.Found != 1 || report.Differences[0].Subject != damage.subject || report.Unrepaired > 0 || len(report.Rows) == 0 {
				t.Fatalf("%+v: got %+v", damage, report)
			}
			wantSound(damage.subject)
		}

		check(t, f.DB.Exec(f.ctx, "UPDATE ledger_entries SET happened_at = happened_at + 1 WHERE kind = 4 AND submission_id = 1"))
		if report := must(f.Results.Rebuild(f.ctx, f.jury())); report.Unrepaired != 1 || report.Differences[0].Repaired {
			t.Fatalf("a moved submission: got %+v", report)
		}
	})
}

func TestExportsHoldTheirViewAndKeepNamesAsText(t *testing.T) {
	t.Parallel()
	f := newFinals(t, "sqlite", event.ICPC, true)
	must(f.Results.Finalize(f.ctx, f.id, f.admin))
	csvOf := func(seat *contest.Seat, view board.View, table int64) string {
		var out bytes.Buffer
		check(t, sheet.WriteCSV(&out, must(f.Results.Export(f.ctx, seat, board.Query{View: view}, table)).Sheet()))
		return strings.ReplaceAll(strings.TrimPrefix(out.String(), "\uFEFF"), "\r", "")
	}
	const header = "rank,entrant,name,organization,solved,penalty,medal,note,A tries,A minute\n"
	if got := csvOf(f.visitor(), board.Public, 0); got != header+"1,1,Ada,,1,10,,,1,10\n2,2,'=Bob<b>,,0,0,,,1,\n2,3,Cy,,0,0,,,1,\n" {
		t.Errorf("the public's:\n%s", got)
	}
	const final = header + "1,1,Ada,,1,10,gold,,1,10\n2,2,'=Bob<b>,,1,70,bronze,,1,70\n3,3,Cy,,0,0,,,1,\n"
	if live, stored := csvOf(f.jury(), board.Jury, 0), csvOf(f.jury(), board.Public, 1); live != final || stored != final {
		t.Errorf("the jury's:\n%s\n%s", live, stored)
	}
	var page strings.Builder
	check(t, must(f.Results.Export(f.ctx, f.jury(), board.Query{}, 1)).WriteHTML(&page, locale.English))
	if html := page.String(); !strings.Contains(html, "=Bob&lt;b&gt;") || !strings.Contains(html, "Final results") ||
		strings.Contains(html, "ZgotmplZ") {
		t.Errorf("the page:\n%s", html)
	}
}

func TestVisitorsExportOneAtATimeAndTheJuryDoesNotWait(t *testing.T) {
	t.Parallel()
	f := newFinals(t, "sqlite", event.ICPC, false)
	done := must(f.Results.TakeTurn(f.ctx, f.visitor()))
	impatient, cancel := context.WithTimeout(f.ctx, 10*time.Millisecond)
	defer cancel()
	if _, err := f.Results.TakeTurn(impatient, f.visitor()); fault.Code(err) != "overloaded" {
		t.Errorf("a second visitor got %v", err)
	}
	must(f.Results.TakeTurn(impatient, f.jury()))()
	done()
	must(f.Results.TakeTurn(f.ctx, f.visitor()))()
}

func TestAStoredTableKeepsScoresThatEqualTheirTasksValue(t *testing.T) {
	t.Parallel()
	f := newFinals(t, "sqlite", event.CTF, false)
	must(f.Results.Finalize(f.ctx, f.id, f.admin))
	table := must(f.Results.Table(f.ctx, f.visitor(), 0))
	if cell := table.Rows[0].Cells[0]; cell.Score != table.Tasks[0].Value || cell.Score != 425*spec.Point {
		t.Fatalf("got %+v", cell)
	}
}

func TestAnImportedRecordHasItsOfficialResult(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ folder, path, group, kind string }{
		{"euc2025", "event-feed.ndjson", "", "mysql"}, {"nwerc2017", "api", "12890", "postgres"}, {"spb2022", "event-feed.ndjson", "", "sqlite"},
	} {
		t.Run(c.folder, func(t *testing.T) {
			folder, ctx := testenv.Shared(t, "contests/"+c.folder), t.Context()
			var record *clics.Record
			check(t, tree.Visit(folder+"/"+c.path, tree.Options{}, func(from *tree.Tree) (err error) { record, err = clics.Read(from); return err }))
			s := openSite(t, site.Config{DataDir: t.TempDir(), DatabaseURL: dbtest.URL(t, c.kind)})
			admin := must(s.Accounts.FirstAdmin(ctx))
			host := must(s.Contests.BySlug(ctx, must(s.Results.Import(ctx, admin, record, results.ImportOptions{})).Slug))
			if _, err := s.Results.Import(ctx, admin, record, results.ImportOptions{}); fault.Code(err) != "slug_taken" {
				t.Errorf("a second import: got %v", err)
			}
			if report := must(s.Results.Rebuild(ctx, &contest.Seat{Contest: host, User: admin})); report.Found+len(report.Rows) > 0 {
				t.Errorf("the rebuild found %+v", report)
			}
			group, got := "", map[string]map[string]any{}
			for _, known := range record.Groups {
				if known.ID == c.group {
					group = known.Name
				}
			}
			var table *board.Page
			check(t, s.Boards.Read(ctx, host.ID, func(b *board.Board) { table = b.Table(board.Public, group) }))
			for _, row := range table.Rows {
				id := must(s.Contests.Entrant(ctx, host.ID, row.Entrant)).ExternalID
				got[id] = map[string]any{"external_id": id, "rank": row.Rank, "solved": row.Solved, "penalty": row.Penalty, "score": row.Score}
			}
			official := must(csv.NewReader(bytes.NewReader(must(os.ReadFile(folder + "/expected.csv")))).ReadAll())
			for _, line := range official[1:] {
				row := got[line[slices.Index(official[0], "external_id")]]
				for i, column := range official[0] {
					if fmt.Sprint(row[column]) != line[i] || !table.Final {
						t.Errorf("%v has the %s %v", line, column, row[column])
					}
				}
			}
		})
	}
}
