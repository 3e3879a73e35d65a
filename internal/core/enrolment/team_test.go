package enrolment_test

import (
	"fmt"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

func entrantPath(user *sitetest.Client) string {
	return fmt.Sprint("/contests/c/entrants/", user.Entrant)
}

func leave(user *sitetest.Client) sitetest.Reply {
	return user.Try("DELETE", entrantPath(user)+"/members/"+user.Name, nil)
}

func addChallenge(s *sitetest.Site) {
	s.Admin.Post("/contests/c/challenges", sitetest.M{
		"title": "Riddle",
		"label": "A",
		"flags": []sitetest.M{{"value": "flag"}},
		"hints": []sitetest.M{{"markdown": "Four letters.", "cost": 50}},
	})
}

func TestLeavingAndEnteringAgainShedsNothing(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		s.Contest("c", sitetest.M{"rules": "ctf"})
		addChallenge(s)
		leave(s.Entrant("c", "idle")).OK()

		hinted := s.Entrant("c", "hinted")
		hinted.Post("/contests/c/tasks/A/hints/1", sitetest.M{})
		leave(hinted).Refused(409, "roster_fixed")

		fined := s.Entrant("c", "fined")
		s.Admin.Post(entrantPath(fined)+"/adjustments", sitetest.M{"score": -100, "reason": "scanned the scoreboard"})
		leave(fined).Refused(409, "roster_fixed")

		guest := s.Entrant("c", "guest")
		s.Admin.Patch(entrantPath(guest), sitetest.M{"unofficial": true})
		leave(guest).Refused(409, "roster_fixed")

		timed, last := s.Entrant("c", "timed"), s.Entrant("c", "last")
		s.Admin.Patch(entrantPath(timed), sitetest.M{"starts_at": time.Now().Add(-time.Minute)})
		leave(timed).Refused(409, "roster_fixed")

		s.Admin.Patch("/contests/c", sitetest.M{"ends_at": time.Now().Add(-time.Second)})
		leave(last).Refused(409, "contest_ended")
	})
}

func TestAnInvitationOpensNoContestThatOnlyTheJuryEnters(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", sitetest.M{"entry": "jury", "team_size": 3})
	ada, ringer := s.User("ada"), s.User("ringer")
	team := s.Admin.Post("/contests/c/registrations", sitetest.M{"name": "Bees", "members": []string{"ada"}})
	ada.Entrant = team.Int("id")
	ringer.Try("POST", "/contests/c/entrants", sitetest.M{"invitation": team.Text("invitation")}).Refused(403, "entry_closed")
	leave(ada).Refused(403, "entry_closed")
}

func TestNamesDifferByMoreThanInvisibleCharacters(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", sitetest.M{"team_size": 3})
	s.User("ada").Post("/contests/c/entrants", sitetest.M{"team": "Bees"})
	eve := s.User("eve")
	eve.Try("POST", "/contests/c/entrants", sitetest.M{"team": "Be\u200bes\u2060"}).Refused(409, "name_taken")
	eve.Try("POST", "/contests/c/entrants", sitetest.M{"team": "\u3164"}).Refused(422, "missing_field")
	eve.Patch("/users/eve", sitetest.M{"display_name": "\u200b"}).Expect("display_name", "")
	s.Admin.Try("POST", "/users", sitetest.M{"name": "ada\ufe0f"}).Refused(409, "name_taken")
	s.Admin.Try("POST", "/users", sitetest.M{"name": "\u3164"}).Refused(422, "invalid_name")
}

func TestEntrantsCannotFloodTheLedgerWithChangesToTheirRow(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	ada := s.Entrant("c", "ada")
	reply := ada.Patch("/users/ada", sitetest.M{"display_name": "Ada"})
	for i := 0; i < 200 && reply.Status == 200; i++ {
		reply = ada.Try("PATCH", entrantPath(ada)+"/profile", sitetest.M{"organization": fmt.Sprint(i)})
	}
	reply.Refused(429, "too_many_changes")
	s.Admin.Patch(entrantPath(ada), sitetest.M{"organization": "Lund"})
}

func TestAJudgeCannotTakeOverAJurorOfAnotherContest(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	s.Contest("finals", nil)
	s.Admin.Post(importPath, listFile("username\nada\nbob\n"))
	s.Admin.Put("/contests/finals/jury/ada", sitetest.M{"role": "judge"})
	s.Admin.Post("/contests/c/passwords", sitetest.M{}).Expect("slips.*.username", "[bob]")
}

func TestChangingAFlagIsAudited(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", sitetest.M{"rules": "ctf"})
	addChallenge(s)
	s.Admin.Patch("/problems/riddle/challenge", sitetest.M{"flags": []sitetest.M{{"value": "other"}}})
	s.Admin.Get("/contests/c/audit").Expect("entries.0.action", "challenge_changed", "entries.0.user", "admin")
}
