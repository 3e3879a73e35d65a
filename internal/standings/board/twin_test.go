package board_test

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
)

// twin computes a table from nothing, the slow and obvious way. Of the code under test it shares
// only the curves, which are checked against their originals elsewhere.
type twin struct {
	entries         []event.Entry
	public          bool
	settings        event.Settings
	tasks           map[int64]event.Task
	entrants        map[int64]event.Entrant
	now             time.Time
	unfrozen, final bool
}

type twinTry struct {
	at       time.Time
	id       int64
	minute   int
	verdict  spec.Verdict
	score    spec.Score
	subtasks []spec.Score
	ruled    bool
	competes bool
	// judged is the score without any part by hand.
	judged  spec.Score
	added   bool
	repeats int64
	copied  bool
}

func (t twinTry) pending() bool { return t.verdict == spec.Unjudged || t.verdict == spec.SystemError }

func byReceipt(a, b twinTry) int { return cmp.Or(a.at.Compare(b.at), cmp.Compare(a.id, b.id)) }

type twinCell struct {
	board.Cell
	deciding twinTry
	waiting  []twinTry
	raw      spec.Score
	penalty  int
}

type twinRow struct {
	board.Row
	lastMinute int
	lastGain   *twinTry
}

func (r *twinRow) gain(points spec.Score, when twinTry) {
	r.Score += points
	if points != 0 && (r.lastGain == nil || byReceipt(*r.lastGain, when) < 0) {
		r.lastGain = &when
	}
}

func naiveTable(entries []event.Entry, view board.View, group string) *board.Page {
	w := &twin{entries: entries, public: view == board.Public, tasks: map[int64]event.Task{}, entrants: map[int64]event.Entrant{}}
	for _, e := range entries {
		switch e.Kind {
		case event.KindSettings:
			w.settings = *e.Detail.Settings
		case event.KindTask:
			w.tasks[e.Task] = *e.Detail.Task
		case event.KindUnfreeze:
			w.unfrozen = e.Detail == nil
		case event.KindFinal:
			w.final = e.Detail == nil
		case event.KindEntrant:
			w.entrants[e.Entrant] = *e.Detail.Entrant
			continue
		case event.KindStep:
		default:
			continue
		}
		if e.Time().After(w.now) {
			w.now = e.Time()
		}
	}
	maps.DeleteFunc(w.entrants, func(_ int64, e event.Entrant) bool { return e.Banned || e.Hidden || e.Removed })
	return w.table(group)
}

// reached reports whether a scheduled time has come by t. An open pause before it keeps it away.
func (w *twin) reached(scheduled, t time.Time) bool {
	for _, pause := range w.settings.Pauses {
		if pause.Until == nil && pause.From.Before(scheduled) {
			return false
		}
	}
	return !t.Before(scheduled)
}

func (w *twin) secret(t time.Time) bool {
	if w.settings.Rules == event.OI && !w.reached(w.settings.EndsAt, w.now) || w.settings.Rules == event.Homework && !w.settings.OpenBoard {
		return true
	}
	return w.settings.FreezesAt != nil && !w.unfrozen && w.reached(*w.settings.FreezesAt, t)
}

func (w *twin) minute(entrant int64, t time.Time) (minute int, inTime bool) {
	start := *cmp.Or(w.entrants[entrant].StartsAt, &w.settings.StartsAt)
	end := *cmp.Or(w.entrants[entrant].EndsAt, &w.settings.EndsAt)
	end = end.Add(time.Duration(w.entrants[entrant].ExtraMinutes) * time.Minute)
	if timer := w.entrants[entrant].TimerEndsAt; timer != nil && timer.Before(end) {
		end = *timer
	}
	// The generator's schedules are in whole minutes.
	for m := start; !m.Add(time.Minute).After(t); m = m.Add(time.Minute) {
		if !slices.ContainsFunc(w.settings.Pauses, func(p event.Pause) bool {
			return !m.Before(p.From) && (p.Until == nil || m.Before(*p.Until))
		}) {
			minute++
		}
	}
	return minute, !t.Before(start) && !w.reached(end, t)
}

func (w *twin) tries(entrant, task int64) (tries []twinTry) {
	for _, e := range w.entries {
		isFlag := e.Kind == event.KindFlag
		if e.Kind != event.KindSubmission && !isFlag || e.Entrant != entrant || e.Task != task ||
			slices.ContainsFunc(tries, func(t twinTry) bool { return t.id == e.Submission }) {
			continue
		}
		minute, inTime := w.minute(entrant, e.Time())
		try := twinTry{at: e.Time(), id: e.Submission, minute: minute, repeats: cmp.Or(e.Detail, &event.Detail{}).Repeats}
		switch {
		case !inTime:
		case w.public && w.secret(try.at):
			if !isFlag && (w.settings.Rules == event.ICPC || w.settings.Rules == event.IOI) {
				tries = append(tries, try)
			}
		case w.judge(&try, e):
			tries = append(tries, try)
		}
	}
	slices.SortFunc(tries, byReceipt)
	own := slices.Clone(tries)
	for i, t := range own {
		for _, earlier := range own[:i] {
			if !t.ruled && earlier.ruled && t.repeats != 0 && (t.repeats == earlier.id || t.repeats == earlier.repeats) {
				tries[i] = earlier
				tries[i].at, tries[i].id, tries[i].minute, tries[i].copied = t.at, t.id, t.minute, true
			}
		}
	}
	return tries
}

func (w *twin) full(task int64) spec.Score { return cmp.Or(w.tasks[task].FullScore, spec.FullScore) }

func (w *twin) judge(try *twinTry, submission event.Entry) (counts bool) {
	judgements := []event.Judgement{{Submission: try.id, Verdict: submission.Verdict}}
	var ruling event.Ruling
	for _, e := range w.entries {
		switch {
		case e.Kind == event.KindRejudge:
			judgements = append(judgements, e.Detail.Judgements...)
		case e.Submission != try.id:
		case e.Kind == event.KindJudgement:
			judgements = append(judgements, event.Judgement{
				Submission: try.id, Generation: e.Generation, Verdict: e.Verdict, Score: e.Score,
				Subtasks: cmp.Or(e.Detail, &event.Detail{}).Subtasks,
			})
		case e.Kind == event.KindRuling:
			ruling = *e.Detail.Ruling
		}
	}
	judgements = slices.DeleteFunc(judgements, func(j event.Judgement) bool { return j.Submission != try.id })
	last := slices.MaxFunc(judgements, func(a, b event.Judgement) int { return cmp.Compare(a.Generation, b.Generation) })
	try.verdict, try.ruled = cmp.Or(ruling.Verdict, last.Verdict), ruling.Verdict != spec.Unjudged
	switch {
	case ruling.Score != nil && *ruling.Score >= last.Score:
		try.score, try.subtasks = *ruling.Score, last.Subtasks
	case ruling.Score != nil:
		try.score = *ruling.Score
	case ruling.Verdict == spec.Unjudged && submission.Kind != event.KindFlag:
		try.score, try.subtasks = last.Score, last.Subtasks
	case try.verdict == spec.Accepted:
		try.score = w.full(submission.Task)
	}
	try.judged, try.competes = try.score, ruling.Competes
	if ruling.Added != nil {
		try.score, try.ruled, try.added = max(0, try.score+*ruling.Added), true, true
	}
	return !ruling.Ignored
}

func (w *twin) ioiScore(tries []twinTry) (best spec.Score) {
	var subtasks [3]spec.Score
	for _, t := range tries {
		if !t.pending() {
			best = max(best, t.score)
			for i, s := range t.subtasks {
				subtasks[i] = max(subtasks[i], s)
			}
		}
	}
	if w.settings.BestPerSubtask {
		return max(best, subtasks[0]+subtasks[1]+subtasks[2])
	}
	return best
}

func (w *twin) due(entrant int64) time.Time {
	return w.settings.DueAt.Add(time.Duration(w.entrants[entrant].ExtraMinutes) * time.Minute)
}

func (w *twin) late(entrant int64, t twinTry) bool { return w.reached(w.due(entrant), t.at) }

// afterLateness relies on the generator's steps of one hour.
func (w *twin) afterLateness(entrant int64, t twinTry) spec.Score {
	steps := w.settings.LatePercent
	if !w.late(entrant, t) || len(steps) == 0 {
		return t.score
	}
	dueMinute, _ := w.minute(entrant, w.due(entrant))
	return spec.Score(math.Round(float64(t.score) * float64(100-steps[min((t.minute-dueMinute)/60, len(steps)-1)]) / 100))
}

// homework returns the try that counts, and the tries without the pending ones that no longer can.
func (w *twin) homework(entrant int64, tries []twinTry) (counted twinTry, kept []twinTry) {
	var judged []twinTry
	outdone := map[int64]bool{}
	worth := func(t twinTry, score spec.Score) spec.Score {
		t.score = score
		return w.afterLateness(entrant, t)
	}
	for i, t := range tries {
		if t.pending() || t.verdict == spec.CompileError && !t.ruled && len(judged) > 0 || t.copied && !w.settings.LastCounts {
			continue
		}
		replacesAll := w.settings.LastCounts || t.ruled && !t.competes
		judged = slices.DeleteFunc(judged, func(earlier twinTry) bool {
			return replacesAll || t.ruled && !earlier.ruled && (!t.added || worth(earlier, earlier.score) <= worth(t, t.judged))
		})
		judged = append(judged, t)
		for _, earlier := range tries[:i] {
			if replacesAll || t.ruled && worth(earlier, spec.FullScore) <= worth(t, spec.FullScore) {
				outdone[earlier.id] = true
			}
		}
	}
	if len(judged) > 0 {
		counted = slices.MaxFunc(judged, func(a, b twinTry) int {
			tie := byReceipt(a, b)
			if w.late(entrant, a) || w.late(entrant, b) {
				tie = -tie
			}
			return cmp.Or(cmp.Compare(w.afterLateness(entrant, a), w.afterLateness(entrant, b)), tie)
		})
	}
	return counted, slices.DeleteFunc(tries, func(t twinTry) bool { return t.pending() && outdone[t.id] })
}

func (w *twin) cell(entrant, task int64) (c twinCell) {
	tries, rules := w.tries(entrant, task), w.settings.Rules
	if rules == event.IOI || rules == event.ICPC && !w.settings.CompileErrorCosts {
		tries = slices.DeleteFunc(tries, func(t twinTry) bool { return t.verdict == spec.CompileError })
	}
	switch rules {
	case event.ICPC, event.CTF:
		if i := slices.IndexFunc(tries, func(t twinTry) bool { return t.verdict == spec.Accepted }); i >= 0 {
			c.Solved, c.deciding, tries = true, tries[i], tries[:i+1]
		}
		if rules == event.CTF {
			tries = nil
		}
	case event.IOI:
		c.raw = w.ioiScore(tries)
		c.Solved = c.raw >= w.full(task)
		for i := 0; c.raw > 0; i++ {
			if w.ioiScore(tries[:i+1]) >= min(c.raw, w.full(task)) {
				if c.deciding = tries[i]; c.Solved {
					tries = tries[:i+1]
				}
				break
			}
		}
	case event.Homework:
		c.deciding, tries = w.homework(entrant, tries)
		c.raw, c.Solved = w.afterLateness(entrant, c.deciding), c.deciding.judged >= w.full(task)
	case event.OI:
		for _, t := range tries {
			if !t.pending() {
				c.deciding, c.raw, c.Solved = t, t.score, t.score >= w.full(task)
			}
		}
		tries = slices.DeleteFunc(tries, func(t twinTry) bool { return t.pending() && byReceipt(t, c.deciding) < 0 })
	}
	c.waiting = slices.DeleteFunc(slices.Clone(tries), func(t twinTry) bool { return !t.pending() })
	c.Task, c.Minute = w.tasks[task].Label, c.deciding.minute
	c.Pending, c.Attempts = len(c.waiting), len(tries)-len(c.waiting)
	if rules == event.ICPC && c.Solved {
		c.penalty = c.Minute + (c.Attempts-1)**cmp.Or(w.settings.PenaltyMinutes, new(20))
	}
	return c
}

func (w *twin) value(task int64, solves int) spec.Score {
	switch points := w.tasks[task].Points; {
	case w.settings.Rules == event.ICPC:
		return 0
	case w.settings.Rules == event.CTF:
		return score.Value(*cmp.Or(points, new(score.DefaultPoints())), solves)
	case points != nil:
		return points.Initial
	}
	return w.full(task) + w.tasks[task].HandPoints
}

func (w *twin) released(task event.Task) bool {
	return !task.Held && !w.now.Before(w.settings.StartsAt) && (task.ReleasesAt == nil || !w.now.Before(*task.ReleasesAt))
}

func (w *twin) column(id int64, rows map[int64]*twinRow) board.Task {
	cells := map[int64]twinCell{}
	var solves, waiting []twinTry
	for entrant, e := range w.entrants {
		c := w.cell(entrant, id)
		cells[entrant] = c
		if !e.Unofficial {
			waiting = append(waiting, c.waiting...)
			if c.Solved {
				solves = append(solves, c.deciding)
			}
		}
	}
	value := w.value(id, len(solves))
	for entrant, c := range cells {
		if !c.Solved && c.Attempts+c.Pending == 0 {
			continue
		}
		row := rows[entrant]
		earlier := func(t twinTry) bool { return byReceipt(t, c.deciding) < 0 }
		place := 1 + len(slices.DeleteFunc(slices.Clone(solves), func(t twinTry) bool { return !earlier(t) }))
		if c.Solved && place <= 3 && !row.Unofficial && !slices.ContainsFunc(waiting, earlier) {
			c.Blood = place
		}
		switch w.settings.Rules {
		case event.IOI, event.OI, event.Homework:
			c.Score = spec.Score(math.Round(float64(c.raw) * float64(value) / float64(w.full(id)+w.tasks[id].HandPoints)))
		case event.CTF:
			if c.Score = value; w.settings.KeepSolveValue {
				c.Score = w.value(id, min(place, len(solves)))
			}
			if c.Blood > 0 && c.Blood <= len(w.settings.BloodBonus) {
				bonus := w.settings.BloodBonus[c.Blood-1]
				if w.settings.BloodBonusPercent {
					bonus = spec.Score(math.RoundToEven(c.Score.Points()*bonus.Points()/100)) * spec.Point
				}
				c.Score += bonus
			}
		}
		c.AtValue = c.Score == value && (w.settings.Rules == event.CTF || w.settings.Rules == event.ICPC)
		row.Cells, row.Penalty = append(row.Cells, c.Cell), row.Penalty+c.penalty
		row.gain(c.Score, c.deciding)
		if c.Blood == 1 {
			row.FirstBloods++
		}
		if c.Solved {
			row.Solved, row.lastMinute = row.Solved+1, max(row.lastMinute, c.Minute)
			if c.deciding.at.After(row.LastSolveAt) {
				row.LastSolveAt = c.deciding.at.Truncate(time.Second)
			}
		}
	}
	t := w.tasks[id]
	return board.Task{
		ID: id, Label: t.Label, Title: t.Title, Category: t.Category, Color: t.Color, Value: value, Solves: len(solves),
		Withdrawn: t.Withdrawn != "", Unreleased: !w.released(t),
	}
}

func (w *twin) award(row *twinRow, shown []int64) {
	first, last, hints := map[int64]time.Time{}, map[int64]*event.Adjustment{}, map[int64]event.Entry{}
	for _, e := range w.entries {
		switch {
		case e.Entrant != row.Entrant:
		case e.Kind == event.KindAdjustment:
			id := e.Detail.Adjustment.ID
			first[id], last[id] = cmp.Or(first[id], e.Time()), e.Detail.Adjustment
		case e.Kind == event.KindHint:
			if bought, found := hints[e.Detail.Hint]; !found || e.At < bought.At {
				hints[e.Detail.Hint] = e
			}
		}
	}
	for id, a := range last {
		switch {
		case a.Revoked || w.public && w.secret(first[id]):
		case w.settings.Rules == event.ICPC:
			row.Penalty += a.Penalty
		default:
			row.gain(a.Score, twinTry{at: first[id], id: id})
		}
	}
	for _, e := range hints {
		_, inTime := w.minute(row.Entrant, e.Time())
		if inTime && w.settings.Rules != event.ICPC && slices.Contains(shown, e.Task) && (!w.public || !w.secret(e.Time())) {
			row.Score -= e.Score
		}
	}
}

func (w *twin) compare(a, b *twinRow) int {
	switch {
	case w.settings.Rules == event.ICPC:
		return cmp.Or(b.Solved-a.Solved, a.Penalty-b.Penalty, a.lastMinute-b.lastMinute)
	case w.settings.Rules != event.CTF || a.Score != b.Score:
		return cmp.Compare(b.Score, a.Score)
	}
	never := &twinTry{at: time.Unix(1<<40, 0)}
	return byReceipt(*cmp.Or(a.lastGain, never), *cmp.Or(b.lastGain, never))
}

var english = collate.New(language.AmericanEnglish)

func (w *twin) table(group string) *board.Page {
	page := &board.Page{Rules: w.settings.Rules, Frozen: w.secret(w.now) && !w.now.Before(w.settings.StartsAt), NextPullAfter: 3}
	if page.Final = w.final && (!w.public || !page.Frozen); page.Final {
		page.NextPullAfter = 30
	}
	rows := map[int64]*twinRow{}
	for id, e := range w.entrants {
		rows[id] = &twinRow{Row: board.Row{Entrant: id, Profile: board.Profile{
			Name: e.Name, Organization: e.Organization, OrganizationKind: e.OrganizationKind, Avatar: cmp.Or(e.Avatar, e.Photo.Thumbnail),
			Country: e.Country, Logo: e.Logo.Thumbnail, Photo: e.Photo.URL, Unofficial: e.Unofficial, Cheated: e.Cheated,
		}}}
	}
	shown := slices.DeleteFunc(slices.Sorted(maps.Keys(w.tasks)), func(id int64) bool {
		t := w.tasks[id]
		return t.Removed || t.Withdrawn == event.VoidPoints || w.public && !w.released(t)
	})
	slices.SortStableFunc(shown, func(a, b int64) int { return w.tasks[a].Order - w.tasks[b].Order })
	if page.Rules == event.CTF {
		byOrder := slices.Clone(shown)
		firstOfCategory := func(id int64) int {
			return slices.IndexFunc(byOrder, func(other int64) bool { return w.tasks[other].Category == w.tasks[id].Category })
		}
		slices.SortStableFunc(shown, func(a, b int64) int { return firstOfCategory(a) - firstOfCategory(b) })
	}
	for _, id := range shown {
		page.Tasks = append(page.Tasks, w.column(id, rows))
	}
	var members []*twinRow
	for id, row := range rows {
		if w.award(row, shown); group == "" || slices.Contains(w.entrants[id].Groups, group) {
			members = append(members, row)
		}
	}
	slices.SortFunc(members, func(a, b *twinRow) int {
		return cmp.Or(w.compare(a, b), english.CompareString(a.Name, b.Name), cmp.Compare(a.Entrant, b.Entrant))
	})
	for _, row := range members {
		if !row.Unofficial {
			row.Rank = 1
			for _, other := range members {
				if !other.Unofficial && w.compare(other, row) < 0 {
					row.Rank++
				}
			}
		}
		page.Rows = append(page.Rows, row.Row)
	}
	page.Total = len(members)
	return page
}
