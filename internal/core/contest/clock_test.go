package contest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/site"
	"podium/internal/store/db"
	"podium/internal/testing/sitetest"
)

func TestSealedResultsOpenOnlyWhenTheLastEntrantHasEnded(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", sitetest.M{"rules": "oi"})
		addChallenge(s)
		ada := s.Entrant("c", "ada")
		sent := fmt.Sprint("/submissions/", ada.Post("/contests/c/submissions", sitetest.M{"task": "A", "flag": "flag"}).Int("id"))
		s.Admin.Patch(entrantPath(ada), sitetest.M{"extra_minutes": 30})
		s.Admin.Patch("/contests/c", sitetest.M{"ends_at": time.Now().Add(-time.Minute)})
		ada.Get(sent).Expect("verdict", "")
		s.Visitor.Get("/contests/c/board").Expect("frozen", true, "rows.0.score", 0)
		s.Admin.Try("POST", "/contests/c/finalize", sitetest.M{}).Refused(409, "not_ended")

		s.Admin.Patch(entrantPath(ada), sitetest.M{"extra_minutes": nil, "ends_at": time.Now().Add(time.Second)})
		sitetest.Eventually(t, "the final board", func() bool { return s.Visitor.Get("/contests/c/board").Text("final") == "true" })
		ada.Get(sent).Expect("verdict", "AC")
		s.Admin.Post("/contests/c/rebuild", sitetest.M{}).Expect("found", 0, "rows.#", 0)
	})
}

func TestTimesOutsideTheCalendarAreRefused(t *testing.T) {
	t.Parallel()
	const past9999, before0 = "9999-12-31T23:59:59-23:00", "0000-01-01T00:00:00+23:00"
	s := sitetest.Start(t)
	s.Contest("c", sitetest.M{"rules": "ctf"})
	addChallenge(s)
	ada := s.Entrant("c", "ada")
	s.Admin.Try("PATCH", "/contests/c", sitetest.M{"starts_at": "9999-01-01T00:00:00Z", "ends_at": past9999}).Refused(422, "invalid_time")
	s.Admin.Try("PATCH", "/contests/c/tasks/A", sitetest.M{"releases_at": past9999}).Refused(422, "invalid_time")
	s.Admin.Try("PATCH", entrantPath(ada), sitetest.M{"starts_at": before0}).Refused(422, "invalid_time")
	s.Admin.Try("PATCH", entrantPath(ada), sitetest.M{"ends_at": "8000-01-01T00:00:00Z"}).Refused(422, "invalid_schedule")
	s.Admin.Try("POST", "/contests/c/pauses", sitetest.M{"from": past9999, "until": past9999, "reason": "never"}).Refused(422, "invalid_time")
}

func TestACancelledFreezeIsNotAnnouncedAndHoldsNoResultsBack(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", sitetest.M{"freezes_at": time.Now().Add(time.Hour)})
	announced := func() bool { return strings.Contains(s.Visitor.Page("/contests/c"), "The board freezes") }
	if !announced() {
		t.Fatal("the rules do not mention the freeze")
	}
	if s.Admin.Post("/contests/c/unfreeze", sitetest.M{}); announced() {
		t.Fatal("the rules mention a freeze that will not come")
	}
	// A new freeze time would bring the freeze back, so the stored one is moved to the past.
	host, err := s.Contests.BySlug(t.Context(), "c")
	s.Must(err)
	passed, state := host.Settings, host.State
	passed.FreezesAt, state.UnfrozenAt = new(time.Now().Add(-time.Minute).Truncate(time.Second)), time.Now().Add(-2*time.Minute)
	s.Must(s.DB.Exec(t.Context(), "UPDATE contests SET settings = ?, state = ?", db.AsJSON(passed), db.AsJSON(state)))
	s.Admin.Patch("/contests/c", sitetest.M{"ends_at": time.Now()})
	sitetest.Eventually(t, "the final board", func() bool { return s.Visitor.Get("/contests/c/board").Text("final") == "true" })
}

func TestAVirtualRunWaitsForTheLastEntrant(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	ada, late := s.Entrant("c", "ada"), s.User("late")
	s.Admin.Patch(entrantPath(ada), sitetest.M{"extra_minutes": 30})
	s.Admin.Patch("/contests/c", sitetest.M{"ends_at": time.Now().Add(-time.Minute)})
	late.Try("POST", "/contests/c/virtual", sitetest.M{}).Refused(409, "not_ended")
	s.Admin.Patch(entrantPath(ada), sitetest.M{"extra_minutes": nil})
	late.Post("/contests/c/virtual", sitetest.M{})
}

func TestAServerTakesTheStepsOfAContestThatACommandMade(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("known", nil)
	command, err := site.Open(t.Context(), s.Config)
	s.Must(err)
	settings := contest.DefaultSettings()
	settings.Slug, settings.Title, settings.Rules = "c", "Imported", event.CTF
	settings.StartsAt, settings.EndsAt = time.Now().Add(-time.Hour), time.Now().Add(time.Second)
	_, err = command.Contests.Create(t.Context(), nil, settings)
	s.Must(errors.Join(err, command.Close()))
	sitetest.Eventually(t, "the final board", func() bool { return s.Admin.Get("/contests/c/board").Text("final") == "true" })
}

func addChallenge(s *sitetest.Site) {
	s.Admin.Post("/contests/c/challenges", sitetest.M{
		"title": "Riddle",
		"label": "A",
		"flags": []sitetest.M{{"value": "flag"}},
		"hints": []sitetest.M{{"markdown": "Four letters.", "cost": 50}},
	})
}

func entrantPath(user *sitetest.Client) string {
	return fmt.Sprint("/contests/c/entrants/", user.Entrant)
}

func TestTheJuryStartsFreezesAndEndsAContestAtOnce(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	start := time.Now().Add(time.Hour).Truncate(time.Second)
	s.Contest("c", sitetest.M{"rules": "ctf", "starts_at": start, "freezes_at": start.Add(4 * time.Hour), "ends_at": start.Add(5 * time.Hour)})
	addChallenge(s)
	ada, bob, eve := s.Entrant("c", "ada"), s.Entrant("c", "bob"), s.Entrant("c", "eve")
	solve := sitetest.M{"task": "A", "flag": "flag"}
	s.Admin.Try("POST", "/contests/c/end", sitetest.M{}).Refused(409, "not_running")

	var times struct {
		Start  time.Time `json:"starts_at"`
		Freeze time.Time `json:"freezes_at"`
		End    time.Time `json:"ends_at"`
	}
	s.Admin.Post("/contests/c/start", sitetest.M{}).Expect("phase", "running").Into(&times)
	if times.Freeze.Sub(times.Start) != 4*time.Hour || times.End.Sub(times.Start) != 5*time.Hour {
		t.Errorf("the contest has not kept its length: %+v", times)
	}
	s.Admin.Try("POST", "/contests/c/start", sitetest.M{}).Refused(409, "already_started")
	ada.Post("/contests/c/submissions", solve)

	frozenAt := s.Admin.Post("/contests/c/freeze", sitetest.M{}).Text("freezes_at")
	bob.Post("/contests/c/submissions", solve)
	// A second judge who presses the same button must not uncover that solve.
	s.Admin.Post("/contests/c/freeze", sitetest.M{}).Expect("freezes_at", frozenAt)
	s.Admin.Post("/contests/c/end", sitetest.M{}).Expect("phase", "ended")
	eve.Post("/contests/c/submissions", solve).Expect("expired", true)
	s.Visitor.Get("/contests/c/board").Expect("frozen", true, "rows.*.solved", "[1 0 0]")
	s.Admin.Get("/contests/c/board?view=jury").Expect("rows.*.solved", "[1 1 0]")

	s.Contest("d", sitetest.M{"freezes_at": time.Now().Add(time.Hour)})
	s.Admin.Post("/contests/d/end", sitetest.M{}).Expect("freezes_at", "")
}
