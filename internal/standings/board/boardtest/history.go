// Package boardtest makes random ledgers for property tests. Only tests import it.
package boardtest

import (
	"fmt"
	"math/rand/v2"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
)

// The schedule with which every history begins.
var (
	Start  = time.Date(2030, time.March, 1, 9, 0, 0, 0, time.UTC)
	Freeze = Start.Add(200 * time.Minute)
	End    = Start.Add(300 * time.Minute)
)

// Tasks is the number of tasks in a history. Their ids count from 1, as do those of entrants.
const Tasks = 4

// Shape says what kind of history is wanted.
type Shape struct {
	Rules    event.Rules
	Entrants int
	// Steps is roughly the number of entries after the set-up. They run from before Start to after End.
	Steps int
	// KeepFrozen leaves the schedule alone and never unfreezes, so what is hidden stays hidden.
	KeepFrozen bool
}

type generator struct {
	*rand.Rand
	Shape
	now         time.Time
	submissions int64
	generations map[int64]int32
	entries     []event.Entry
}

// History returns a ledger with everything in it that can go wrong: late, repeated and early
// judgements, ties, bans, rulings, withdrawn tasks and changed times. A seed always gives the same.
func History(seed uint64, shape Shape) []event.Entry {
	g := &generator{
		Rand: rand.New(rand.NewPCG(seed, 0)), Shape: shape, now: Start.Add(-10 * time.Minute), generations: map[int64]int32{},
	}
	g.add(g.settings(false))
	for id := range int64(Tasks) {
		g.add(g.task(id + 1))
	}
	for id := range int64(shape.Entrants) {
		g.add(g.entrant(id + 1))
	}
	for range shape.Steps {
		g.now = g.now.Add(330 * time.Minute / time.Duration(shape.Steps))
		g.step()
	}
	g.add(event.Reach(g.now, event.StepEnd))
	return g.entries
}

func (g *generator) add(entry event.Entry) { g.entries = append(g.entries, entry) }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) minute(below int) time.Time {
	return Start.Add(time.Duration(g.IntN(below)) * time.Minute)
}

func (g *generator) step() {
	entrant, task := 1+g.Int64N(int64(g.Entrants)), 1+g.Int64N(Tasks)
	// Coarse times make ties, and the jitter puts receipts out of the ledger's order.
	received := g.now.Add(-time.Duration(g.IntN(20)) * time.Minute).Truncate(5 * time.Minute).Add(pick(g, 0, 59*time.Second))
	switch roll := g.IntN(100); {
	case roll < 35:
		g.submissions++
		g.add(event.Submit(received, g.submissions, entrant, task))
		if !g.oneIn(4) {
			g.add(event.Judge(g.now, g.judgement(g.submissions)))
		}
		if g.Rules == event.Homework {
			g.gradeAndResend(received, entrant, task)
		}
	case roll < 55:
		g.submissions++
		g.add(event.Flag(received, g.submissions, entrant, task, pick(g, spec.Accepted, spec.WrongAnswer)))
	case roll < 65:
		g.add(event.Judge(g.now, g.judgement(g.someSubmission())))
	case roll < 68:
		g.add(event.Rejudge(g.now, []event.Judgement{g.judgement(g.someSubmission()), g.judgement(g.someSubmission())}))
	case roll < 72:
		g.add(event.Rule(g.now, g.someSubmission(), pick(g,
			event.Ruling{}, event.Ruling{Ignored: true}, event.Ruling{Verdict: spec.Accepted},
			event.Ruling{Verdict: spec.WrongAnswer}, event.Ruling{Score: new(70 * spec.Point)})))
	case roll < 76:
		g.add(event.Adjust(g.now, entrant, event.Adjustment{
			ID: 1 + g.Int64N(2), Score: spec.Score(g.IntN(5)-2) * 25 * spec.Point, Penalty: g.IntN(60) - 20, Revoked: g.oneIn(4),
		}))
	case roll < 79:
		g.add(event.BuyHint(received, entrant, task, task, spec.Score(task-1)*10*spec.Point))
	case roll < 85:
		g.add(g.entrant(entrant))
	case roll < 88:
		g.add(g.task(task))
	case roll < 91:
		if old := g.entries[g.IntN(len(g.entries))]; old.Submission != 0 && old.Kind != event.KindRuling {
			g.add(old)
		}
	case roll < 97:
		g.add(event.Reach(g.now, event.StepRelease))
	case roll < 99 || g.KeepFrozen:
		g.add(g.settings(!g.KeepFrozen))
	default:
		g.add(pick(g, event.Unfreeze, event.Refreeze, event.Finalize, event.Reopen)(g.now))
	}
}

// gradeAndResend may grade the latest submission, and may send the same again.
func (g *generator) gradeAndResend(received time.Time, entrant, task int64) {
	first := g.submissions
	if g.oneIn(2) {
		points := spec.Score(g.IntN(5)) * 10 * spec.Point
		g.add(event.Rule(g.now, first, pick(g,
			event.Ruling{Verdict: spec.WrongAnswer, Score: &points, Competes: true}, event.Ruling{Verdict: spec.WrongAnswer, Score: &points},
			event.Ruling{Added: new(points - 30*spec.Point), Competes: true})))
	}
	for g.oneIn(4) {
		g.submissions++
		g.add(event.Submit(received, g.submissions, entrant, task).Repeating(first))
		g.add(event.Judge(g.now, g.judgement(g.submissions)))
	}
}

func (g *generator) someSubmission() int64 { return 1 + g.Int64N(g.submissions+1) }

func (g *generator) judgement(submission int64) event.Judgement {
	g.generations[submission]++
	j := event.Judgement{
		Submission: submission,
		// Each judgement has a generation of its own, but not always a higher one.
		Generation: int32(g.IntN(3))*1000 + g.generations[submission],
		Verdict:    pick(g, append(spec.Verdicts(), spec.Accepted, spec.Accepted, spec.WrongAnswer)...),
	}
	if j.Verdict == spec.CompileError || j.Verdict == spec.SystemError {
		return j
	}
	for _, full := range []spec.Score{20 * spec.Point, 30 * spec.Point, 50 * spec.Point} {
		if j.Verdict != spec.Accepted {
			full = pick(g, 0, full/8, full)
		}
		j.Score, j.Subtasks = j.Score+full, append(j.Subtasks, full)
	}
	return j
}

func (g *generator) settings(reschedule bool) event.Entry {
	settings := event.Settings{Rules: g.Rules, StartsAt: Start, EndsAt: End, FreezesAt: &Freeze, Options: event.Options{
		PenaltyMinutes: pick(g, nil, new(0), new(7)), CompileErrorCosts: g.oneIn(2), BestPerSubtask: g.oneIn(2),
		KeepSolveValue: g.oneIn(2), BloodBonusPercent: g.oneIn(2),
		BloodBonus: []spec.Score{5 * spec.Point, 3 * spec.Point, spec.Point}[:g.IntN(4)],
	}}
	if g.Rules == event.Homework {
		settings.DueAt, settings.LatePercent, settings.LateStepHours = new(
			Start.Add(120*time.Minute),
		), pick(g, nil, []int{10}, []int{0, 25, 100}), 1
		settings.LastCounts, settings.OpenBoard = g.oneIn(2), g.KeepFrozen || !g.oneIn(4)
	}
	if reschedule {
		settings.StartsAt, settings.EndsAt = g.minute(20), End.Add(-time.Duration(g.IntN(40))*time.Minute)
		settings.FreezesAt = pick(g, nil, new(g.minute(200).Add(20*time.Minute)))
		from := g.minute(200).Add(20 * time.Minute)
		settings.Pauses = pick(g, nil, []event.Pause{{From: from, Until: new(from.Add(17 * time.Minute))}}, []event.Pause{{From: from}})
	}
	return event.SetSettings(g.now, settings)
}

func (g *generator) task(id int64) event.Entry {
	task := event.Task{
		Label: string(rune('A' + id - 1)), Title: pick(g, "Sum", `"和" <b>`), Category: pick(g, "", "web"), Order: g.IntN(3),
		FullScore: pick(g, 0, 0, 50*spec.Point), Held: g.oneIn(12), Removed: g.oneIn(20),
	}
	if !g.oneIn(4) {
		task.Points = &event.Points{Curve: pick(g, score.Curves()...), Initial: 300 * spec.Point, Minimum: pick(g, 0, 40*spec.Point), Decay: 3}
	}
	if g.Rules == event.Homework {
		task.HandPoints = pick(g, 0, 10*spec.Point)
	}
	if g.oneIn(4) {
		task.ReleasesAt = new(g.minute(250))
	}
	if g.oneIn(8) {
		task.Withdrawn = pick(g, event.KeepPoints, event.VoidPoints)
	}
	return event.SetTask(g.now, id, task)
}

func (g *generator) entrant(id int64) event.Entry {
	entrant := event.Entrant{
		Name:         pick(g, "ada", "Bob", "Émile", "zoe", "队伍", `<&">`) + fmt.Sprint(g.IntN(3)),
		Organization: pick(g, "", "Uni"), OrganizationKind: pick(g, "", "school"), Avatar: pick(g, "", "/avatars/1"),
		Groups: pick(g, nil, []string{"north"}, []string{"south", "north"}),
		Banned: g.oneIn(8), Cheated: g.oneIn(8), Hidden: g.oneIn(12), Unofficial: g.oneIn(8), Removed: g.oneIn(30),
	}
	if entrant.Organization != "" {
		entrant.Emblem = event.Emblem{Country: "NL", Logo: event.Picture{URL: "/logos/1", Thumbnail: "/logos/2"}}
		entrant.Photo = event.Picture{URL: "/photos/1", Thumbnail: "/photos/2"}
	}
	if g.oneIn(6) {
		entrant.StartsAt, entrant.EndsAt = new(g.minute(100)), new(g.minute(200).Add(120*time.Minute))
	}
	if g.Rules == event.Homework {
		entrant.ExtraMinutes = pick(g, 0, 0, 25)
		entrant.TimerEndsAt = pick(g, nil, nil, new(g.minute(220).Add(120*time.Minute)))
	}
	return event.SetEntrant(g.now, id, entrant)
}
