package secrecy

import (
	"fmt"
	"strings"
	"testing"

	"podium/internal/testing/sitetest"
)

func useLink(s *sitetest.Site, link sitetest.Reply) sitetest.Reply {
	_, code, _ := strings.Cut(link.Text("path"), "#")
	return s.Visitor.Try("POST", "/password/reset", M{"code": code, "password": password})
}

func TestAPasswordLinkWorksOnlyWhileItsIssuerCouldIssueIt(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		c := s.Class("cs", "promoted", "adopted", "orphaned", "plain")
		link := func(name string) sitetest.Reply { return c.Teacher.Post(c.Path+"/members/"+name+"/password-link", M{}) }
		promoted, adopted, orphaned := link("promoted"), link("adopted"), link("orphaned")
		useLink(s, link("plain")).OK()

		s.Admin.Patch("/users/promoted", M{"role": "admin"})
		useLink(s, promoted).Refused(403, "invalid_link")
		s.Class("other", "adopted")
		useLink(s, adopted).Refused(403, "invalid_link")
		byFormerAdmin := s.As("promoted").Post("/users/plain/password-link", M{})
		s.Admin.Patch("/users/promoted", M{"role": "staff"})
		useLink(s, byFormerAdmin).Refused(403, "invalid_link")
		c.Teacher.Put(c.Path+"/members/promoted", M{"role": "teacher"})
		s.Admin.Delete(c.Path + "/members/" + c.Teacher.Name)
		useLink(s, orphaned).Refused(403, "invalid_link")
	})
}

func TestWhoeverMadeAnAccountKeepsItOnlyWhileItBelongsToNothingElse(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		judge := staff(s, "judge")
		bait := host(judge, "bait", nil)
		judge.Post(bait+"/entrants/import", sitetest.CSV("username,name\n2026001,One\n2026002,Two\n"))
		judge.Post(host(judge, "own", nil)+"/registrations", M{"members": []string{"2026002"}})
		judge.Post(bait+"/passwords", M{}).Expect("slips.#", 2)
		first := s.Class("first", "2026003")
		s.Class("cs", "2026001", "2026003")
		judge.Post(bait+"/passwords", M{}).Expect("slips.*.username", "[2026002]")
		first.Teacher.Try("POST", first.Path+"/members/2026003/password-link", M{}).Refused(403, "not_your_account")
		first.Teacher.Try("POST", first.Path+"/password-links", M{}).Refused(409, "no_listed_accounts")
		first.Teacher.Post(first.Path+"/roster", sitetest.CSV("username\n2026004\n"))
		first.Teacher.Post(first.Path+"/password-links", M{}).Expect("links.*.name", "[2026004]", "withheld", "[2026003]")
		s.As("2026002").Post(host(first.Teacher, "elsewhere", nil)+"/entrants", M{})
		judge.Try("POST", bait+"/passwords", M{}).Refused(409, "no_listed_accounts")
	})
}

func TestARostersPreviewWarnsOfAccountsThatAnothersListMade(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	judge, c := staff(s, "judge"), s.Class("cs")
	judge.Post(host(judge, "bait", nil)+"/entrants/import", sitetest.CSV("username,name\nlisted,One\n"))
	s.User("typed")
	c.Teacher.Post(c.Path+"/roster?preview=true", sitetest.CSV("username\nlisted\ntyped\nnew\n")).
		Expect("changes.*.shared", "[true <nil> <nil>]")
}

// newTeam returns a CTF with the challenge F, and ada's team in it.
func newTeam(t *testing.T) (s *sitetest.Site, ada *sitetest.Client, team sitetest.Reply) {
	t.Parallel()
	s = sitetest.Start(t)
	s.Contest("c", M{"rules": "ctf", "team_size": 3})
	s.Admin.Post("/contests/c/challenges", M{"label": "F", "title": "F", "flags": []M{{"value": "flag{x}"}}})
	ada = s.User("ada")
	return s, ada, ada.Post("/contests/c/entrants", M{"team": "Alpha Bees"})
}

func TestNobodyOnAJuryScoresForARankedEntrant(t *testing.T) {
	s, ada, team := newTeam(t)
	observer, flag := s.User("observer"), M{"task": "F", "flag": "flag{x}"}
	s.Admin.Put("/contests/c/jury/observer", M{"role": "observer"})
	observer.Try("POST", "/contests/c/entrants", M{"invitation": team.Text("invitation")}).Refused(403, "juror_in_ranking")
	observer.Post("/contests/c/entrants", M{}).Expect("unofficial", true)
	observer.Post("/contests/c/submissions", flag).Expect("verdict", "AC")

	s.Admin.Put("/contests/c/jury/ada", M{"role": "observer"})
	ada.Try("POST", "/contests/c/submissions", flag).Refused(403, "juror_in_ranking")
	s.Admin.Delete("/contests/c/jury/ada")
	ada.Post("/contests/c/submissions", flag)
}

func TestJoiningAndLeavingATeamAreAudited(t *testing.T) {
	s, _, team := newTeam(t)
	bob := s.User("bob")
	bob.Post("/contests/c/entrants", M{"invitation": team.Text("invitation")})
	bob.Delete("/contests/c/entrants/" + team.Text("id") + "/members/bob")
	shows(t, s.Admin, "bob joined Alpha Bees.", "/contests/c/jury/audit")
	shows(t, s.Admin, "bob left Alpha Bees.", "/contests/c/jury/audit")
}

func TestATeamCannotTakeANameThatLooksLikeAnothers(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		s.Contest("c", M{"team_size": 3})
		ada, bob := s.User("ada"), s.User("bob")
		own := "/contests/c/entrants/" + ada.Post("/contests/c/entrants", M{"team": "Alpha Bees"}).Text("id")
		for _, name := range []string{"Alpha  Bees", "\u0410lpha Bees", "Alpha \u0412ees", "AIpha Bees", "Alpha\u2800Bees", "ALPHA BEES"} {
			bob.Try("POST", "/contests/c/entrants", M{"team": name}).Refused(409, "name_taken")
		}
		bob.Try("POST", "/contests/c/entrants", M{"team": "\u2800"}).Refused(422, "missing_field")
		bob.Post("/contests/c/entrants", M{"team": "Alpha Beets"})

		// A name that is there stays valid, whatever it looks like.
		s.Admin.Patch(own, M{"name": "Alpha  Beets"})
		ada.Patch(own+"/profile", M{"organization": "Hive"})
	})
}

func TestStaffHaveABadgeAndACourseShowsItsRostersNames(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		c := s.Class("cs", "ada")
		ada := c.Students[0]
		c.Teacher.Put(c.Path+"/members/ada", M{"display_name": "Ada Lovelace"})
		ada.Patch("/users/ada", M{"display_name": c.Teacher.Name})
		post := M{"title": "The deadline is moved", "text": "Rest."}
		forged := "/threads/" + ada.Post(c.Path+"/forum/threads", post).Text("id")
		genuine := "/threads/" + c.Teacher.Post(c.Path+"/forum/threads", post).Text("id")
		ada.Get(c.Path+"/forum/threads").Expect("threads.*.author.display_name", "[cs-teacher Ada Lovelace]")
		shows(t, c.Assistant, "Ada Lovelace", forged)
		hides(t, c.Assistant, "pill badge", forged)
		shows(t, c.Assistant, `pill badge">Teacher`, genuine, c.Path+"/forum")

		s.Admin.Post("/problems", M{"slug": "f", "title": "F", "kind": "flag", "flags": []M{{"value": "x"}}})
		s.Admin.Patch("/problems/f", M{"public": true})
		ada.Patch("/users/ada", M{"display_name": "admin"})
		ada.Post("/problems/f/submissions", M{"flag": "x"})
		hides(t, s.Visitor, "pill badge", "/archive/ranking")
		s.Admin.Post("/problems/f/submissions", M{"flag": "x"})
		shows(t, s.Visitor, `pill badge">Administrator`, "/archive/ranking")
	})
}

func TestAPasswordResetEndsTokens(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ada := s.User("ada")
	useLink(s, s.Admin.Post("/users/ada/password-link", M{})).OK()
	ada.Try("GET", "/session", nil).Refused(401, "invalid_token")
}

func TestStaffWhoLeaveACourseLoseItsRemovedHomework(t *testing.T) {
	c, ada, _ := newClass(t)
	sent := fmt.Sprint("/submissions/", ada.Submit("old", "A"))
	c.Teacher.Delete(c.Path + "/homework/old")
	c.Assistant.Get(sent)
	c.Teacher.Delete(c.Path + "/members/" + c.Assistant.Name)
	c.Assistant.Try("GET", sent, nil).Refused(404, "submission_not_found")
	c.Assistant.Try("PUT", "/contests/old"+sent+"/grade", M{"score": 0}).Refused(404, "contest_not_found")
	c.Teacher.Get(sent)
	c.Teacher.Get(c.Path+"/homework").Expect("homework.#", 0)
}
