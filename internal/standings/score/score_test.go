package score_test

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/testing/testenv"
	"podium/internal/text/fault"
)

func points(curve event.Curve, initial, minimum spec.Score, decay float64) event.Points {
	return event.Points{Curve: curve, Initial: initial * spec.Point, Minimum: minimum * spec.Point, Decay: decay}
}

func TestCurvesMatchTheirOriginals(t *testing.T) {
	file, err := os.Open(testenv.Shared(t, "challenges/curves.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		var n [5]int
		for i := range n {
			if n[i], err = strconv.Atoi(row[i+1]); err != nil {
				t.Fatal(err)
			}
		}
		curve := points(event.Curve(row[0]), spec.Score(n[0]), spec.Score(n[1]), float64(n[2]))
		if got := score.Value(curve, n[3]); got != spec.Score(n[4])*spec.Point {
			t.Errorf("%v: got %s", row, got)
		}
	}
}

func TestCurvesGiveTheirKnownValues(t *testing.T) {
	for _, test := range []struct {
		points event.Points
		solves int
		want   spec.Score
	}{
		{score.DefaultPoints(), 0, 500},
		{score.DefaultPoints(), 1, 459},
		{score.DefaultPoints(), 5, 350},
		{score.DefaultPoints(), 10, 275},
		{score.DefaultPoints(), 50, 125},
		{score.DefaultPoints(), 30, 163},
		{points(event.Parabolic, 500, 100, 17), 18, 101},
		{points(event.Static, 7, 0, 0), 900, 7},
		{points(event.Exponential, 0, 0, 5), 3, 0},
	} {
		if got := score.Value(test.points, test.solves); got != test.want*spec.Point {
			t.Errorf("%+v at %d: got %s, want %d", test.points, test.solves, got, test.want)
		}
	}
}

func TestTheReciprocalCurveRoundsAsExactArithmeticDoes(t *testing.T) {
	for hundredths := int64(1); hundredths <= 200; hundredths++ {
		for n := range int64(300) {
			divisor := 100 + n*hundredths
			want := 50 + (2*450*100+divisor)/(2*divisor)
			if got := score.Value(points(event.Reciprocal, 500, 50, float64(hundredths)/100), int(n)); got != spec.Score(want)*spec.Point {
				t.Fatalf("decay %d/100 at %d: got %s, want %d", hundredths, n, got, want)
			}
		}
	}
}

func at(minute int) time.Time { return time.Date(2030, 1, 1, 0, minute, 0, 0, time.UTC) }

func schedule() event.Settings {
	return event.Settings{Rules: event.ICPC, StartsAt: at(0), FreezesAt: new(at(240)), EndsAt: at(300)}
}

func TestTheStartIsInTimeAndTheEndIsNot(t *testing.T) {
	clock := score.NewClock(new(schedule()), nil)
	if clock.InTime(at(0).Add(-time.Microsecond)) || !clock.InTime(at(0)) || !clock.InTime(at(300).Add(-1)) || clock.InTime(at(300)) {
		t.Fatal("a boundary is on the wrong side")
	}
	own := score.NewClock(new(schedule()), &event.Entrant{StartsAt: new(at(60)), EndsAt: new(at(360))})
	if own.InTime(at(59)) || !own.InTime(at(359)) || own.Elapsed(at(70)) != 10*time.Minute {
		t.Fatal("an entrant's own times do not count")
	}
}

func TestAPauseStopsTheClockAndCanBeTakenBack(t *testing.T) {
	paused := score.WithPauses(schedule(), []event.Pause{{From: at(100)}})
	clock := score.NewClock(&paused, nil)
	if clock.Phase(at(500)) != score.Paused || clock.Elapsed(at(500)) != 100*time.Minute || clock.Freeze != score.Never {
		t.Fatalf("during the pause: %+v", clock)
	}
	resumed := score.WithPauses(paused, []event.Pause{{From: at(100), Until: new(at(500))}, {From: at(650), Until: new(at(660))}})
	clock = score.NewClock(&resumed, nil)
	if !resumed.FreezesAt.Equal(at(640)) || !resumed.EndsAt.Equal(at(710)) || clock.Elapsed(resumed.EndsAt) != 300*time.Minute {
		t.Fatalf("after the pauses: %+v", resumed)
	}
	for minute, want := range map[int]score.Phase{-1: score.Upcoming, 500: score.Running, 655: score.Paused, 710: score.Ended} {
		if got := clock.Phase(at(minute)); got != want {
			t.Errorf("minute %d is %s, want %s", minute, got, want)
		}
	}
	if undone := score.WithPauses(resumed, nil); !undone.FreezesAt.Equal(at(240)) || !undone.EndsAt.Equal(at(300)) {
		t.Fatalf("without the pauses: %+v", undone)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for _, test := range []struct {
		code   string
		change func(*event.Settings)
	}{
		{"", func(*event.Settings) {}},
		{"unknown_rules", func(s *event.Settings) { s.Rules = "chess" }},
		{"invalid_schedule", func(s *event.Settings) { s.EndsAt = s.StartsAt }},
		{"invalid_schedule", func(s *event.Settings) { s.EndsAt = s.StartsAt.AddDate(300, 0, 0) }},
		{"invalid_schedule", func(s *event.Settings) { s.FreezesAt = new(at(301)) }},
		{"invalid_pause", func(s *event.Settings) { s.Pauses = []event.Pause{{From: at(1)}, {From: at(2)}} }},
		{"invalid_pause", func(s *event.Settings) { s.Pauses = []event.Pause{{From: at(1), Until: new(at(5))}, {From: at(2)}} }},
		{"invalid_pause", func(s *event.Settings) { s.Pauses = []event.Pause{{From: at(5), Until: new(at(1))}} }},
		{"invalid_penalty", func(s *event.Settings) { s.PenaltyMinutes = new(-1) }},
		{"invalid_bonus", func(s *event.Settings) { s.BloodBonus = make([]spec.Score, 4) }},
		{"invalid_bonus", func(s *event.Settings) { s.BloodBonus, s.BloodBonusPercent = []spec.Score{101 * spec.Point}, true }},
	} {
		settings := schedule()
		test.change(&settings)
		if err := score.ValidateSettings(settings); fault.Code(err) != test.code {
			t.Errorf("%+v: got %v, want %q", settings, err, test.code)
		}
	}
}

func TestBadCurvesAreRefused(t *testing.T) {
	for _, curve := range []event.Points{
		points("steep", 5, 0, 0), points(event.Static, -1, 0, 0), points(event.Linear, 5, 6, 1),
		points(event.Linear, 5, 1, -1), points(event.Linear, 5, 1, math.NaN()), points(event.Exponential, 5, 1, 0),
	} {
		if !fault.Is(score.ValidatePoints(curve), fault.KindInvalid) {
			t.Errorf("%+v is accepted", curve)
		}
	}
	if err := score.ValidatePoints(points(event.Parabolic, 500, 100, 0)); err != nil {
		t.Error(err)
	}
}

func TestRulesAreStatedWithTheirSettings(t *testing.T) {
	for rules, want := range map[event.Rules]string{
		event.ICPC: "plus 7 minutes", event.IOI: "each subtask", event.OI: "last submission", event.CTF: "5%, 2.5%",
	} {
		settings := schedule()
		settings.Rules, settings.Options = rules, event.Options{
			PenaltyMinutes: new(7), BestPerSubtask: true, BloodBonus: []spec.Score{50_000, 25_000}, BloodBonusPercent: true,
		}
		var text string
		for _, sentence := range score.Explain(settings) {
			text += sentence.String()
		}
		if !strings.Contains(text, want) || !strings.Contains(text, "freezes 60 minutes") {
			t.Errorf("%s: %s", rules, text)
		}
	}
}
