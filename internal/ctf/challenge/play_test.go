package challenge_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

func TestFlagsMatchAsTheirKindSays(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil)
	slug := s.Admin.Post("/problems", M{"slug": "kinds", "title": "Kinds", "kind": "flag", "flags": []M{
		{"value": "Exact"}, {"value": "Änycase", "ignore_case": true}, {"value": `a\d+|b`, "regexp": true},
	}}).Text("slug")
	s.Admin.Post(base+"/tasks", M{"problem": slug, "label": "k"})
	ada := s.Entrant("c", "ada")
	for flag, verdict := range map[string]string{
		"Exact": "AC", " \tExact\r\n\u200b": "AC", "exact": "WA", "Exact ly": "WA", "äNYCASE": "AC", "a12": "AC", "a12x": "WA", "xb": "WA",
		"b\nb": "WA",
	} {
		send(ada, "k", flag).OK().Expect("verdict", verdict, "flag", "")
	}
	send(ada, "k", " ").Refused(422, "empty_submission")
	send(ada, "k", "a\x00").Refused(422, "invalid_text")
	send(ada, "k", strings.Repeat("x", spec.MaxFlagBytes+1)).Refused(413, "flag_too_long")
	s.Admin.Try("PATCH", "/problems/kinds/challenge", M{"flags": []M{{"value": "(?=x)", "regexp": true}}}).Refused(422, "invalid_flag")
}

func TestABanMovesBloodsAndValuesUntilItIsLifted(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, M{"blood_bonus": []int{10}}, "a")
	var players []*sitetest.Client
	for _, name := range []string{"ada", "bob", "cyd", "dan"} {
		players = append(players, s.Entrant("c", name))
		solve(players[len(players)-1], "a")
	}
	before := s.Visitor.Get(base+"/board").Expect("rows.*.score", "[381 371 371 371]", "rows.*.cells.0.blood", "[1 2 3 <nil>]").Text("rows")
	ada := fmt.Sprint(base, "/entrants/", players[0].Entrant)
	s.Admin.Patch(ada, M{"banned": true, "reason": "Shared flags."})
	s.Visitor.Get(base+"/board").Expect("rows.*.name", "[bob cyd dan]", "rows.*.score", "[406 396 396]", "rows.*.cells.0.blood", "[1 2 3]")
	s.Visitor.Try("GET", ada+"/record", nil).Refused(404, "entrant_not_found")
	send(players[0], "a", "flag{a}").Refused(403, "banned")
	s.Admin.Patch(ada, M{"banned": false, "reason": "It was a mistake."})
	s.Visitor.Get(base+"/board").Expect("rows", before)
	s.Admin.Patch(base+"/tasks/a", M{"points": M{"curve": "linear", "initial": 100, "decay": 10}})
	s.Visitor.Get(base+"/board").Expect("rows.*.score", "[80 70 70 70]")
	s.Admin.Patch(base, M{"keep_solve_value": true})
	s.Visitor.Get(
		base+"/ctftime",
	).Expect("tasks", "[Title a]", "standings.*.pos", "[1 2 3 4]", "standings.*.taskStats.Title a.points", "[110 90 80 70]")
	s.Visitor.Get(base+"/graph").Expect("series.*.points.0.score", "[110 90 80 70]")
}

func TestARecheckCountsAttemptsAtTheirOwnTimes(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		open(s, nil, "a")
		ada, bob, cyd := s.Entrant("c", "ada"), s.Entrant("c", "bob"), s.Entrant("c", "cyd")
		first := send(ada, "a", "meant").OK().Expect("verdict", "WA").Int("id")
		solve(bob, "a")
		s.Admin.Patch("/problems/p-a/challenge", M{"flags": []M{{"value": "meant"}}})
		send(cyd, "a", "meant").OK().Expect("verdict", "AC")

		s.Admin.Post(base+"/tasks/a/recheck", M{"preview": true}).Expect("checked", 3, "now_right", 1, "now_wrong", 1)
		s.Visitor.Get(base+"/bloods").Expect("bloods.*.name", "[bob cyd]")
		s.Admin.Post(base+"/tasks/a/recheck", M{"reason": "A typo in the flag."}).Expect("now_right", 1, "now_wrong", 1)
		s.Visitor.Get(base+"/bloods").Expect("bloods.*.name", "[ada cyd]")
		ada.Get(fmt.Sprint("/submissions/", first)).Expect("verdict", "AC")
		s.Admin.Post(base+"/tasks/a/recheck", M{"reason": "Again."}).Expect("now_right", 0, "now_wrong", 0)
		expectNoDrift(s)
	})
}

func TestAnotherTeamsFlagIsWrongAndAlertsTheJury(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		open(s, nil, "plain")
		place(s, "own", M{"flags": []M{{"value": "flag{[TEAM_HASH]}"}}})
		ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
		flags := s.Admin.Get(base+"/team-flags").Expect("flags.*.name", "[ada bob]")
		adas := flags.Text("flags.0.flag")
		expect(s, strings.Contains(string(s.Admin.Get(base+"/team-flags.csv").Body), "ada,"+adas+"\r\n"), true)

		jury := s.Admin.Socket(base + "/live")
		jury.Until("reset")
		send(bob, "own", adas).OK().Expect("verdict", "WA")
		jury.Until("notice sharing")
		send(bob, "own", "flag{[TEAM_HASH]}").OK().Expect("verdict", "WA")
		send(ada, "own", adas).OK().Expect("verdict", "AC")
		send(bob, "own", flags.Text("flags.1.flag")).OK().Expect("verdict", "AC")
		s.Admin.Get(base+"/shared-flags").Expect("shared.*.sender_name", "[bob]", "shared.*.owner_name", "[ada]")
		expect(s, strings.Contains(s.Admin.Page(base+"/jury"), "bob sent the flag of ada for own."), true)
		expect(s, strings.Contains(s.Admin.Page(base+"/jury/flags"), "Belongs to"), true)
	})
}

// readable returns all that a player can read about the tasks, pages included.
func readable(player *sitetest.Client, labels ...string) string {
	paths := []string{"", "/challenges", "/board", "/tasks", "/bloods", "/graph", "/ctftime", "/submissions"}
	for _, label := range labels {
		paths = append(paths, "/tasks/"+label, "/challenges?task="+label, "/tasks/"+label+"/solves", "/tasks/"+label+"/files/file.txt")
	}
	var all strings.Builder
	for _, path := range paths {
		all.Write(player.Try("GET", base+path, nil).Body)
		if page := player.Fetch("GET", base+path, nil); page.Status >= 500 {
			player.T.Fatalf("%s: %d", path, page.Status)
		} else {
			all.Write(page.Body)
		}
	}
	return all.String()
}

func TestATaskShowsOnlyWhatThePlayerHasComeTo(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil, "a")
	place(s, "b", M{
		"title": "TITLE", "description": "TEXT", "connection": "CONNECTION", "held": true, "requires": []string{"a"}, "attempts": 2,
		"flags": []M{{"value": "SECRET"}}, "hints": []M{{"markdown": "FREE"}, {"markdown": "PAID", "cost": 10}},
	})
	s.Admin.Post("/problems/p-b/challenge/files?name=file.txt", sitetest.Upload{Type: "application/octet-stream", Content: []byte("CONTENT")})
	ada := s.Entrant("c", "ada")
	shows := func(want string) {
		t.Helper()
		text, shown := readable(ada, "b"), []string{}
		for _, word := range []string{"TITLE", "TEXT", "CONNECTION", "CONTENT", "FREE", "PAID", "SECRET"} {
			if strings.Contains(text, word) {
				shown = append(shown, word)
			}
		}
		expect(s, strings.Join(shown, " "), want)
	}
	shows("")
	send(ada, "b", "SECRET").Refused(404, "task_not_found")

	socket := ada.Socket(base + "/live")
	socket.Until("reset")
	s.Admin.Patch(base+"/tasks/b", M{"held": false, "releases_at": time.Now().Add(200 * time.Millisecond)})
	socket.Until("notice tasks")
	shows("TITLE")
	send(ada, "b", "SECRET").Refused(403, "task_locked")
	ada.Try("POST", base+"/tasks/b/hints/2", M{}).Refused(403, "task_locked")

	solve(ada, "a")
	shows("TITLE TEXT CONNECTION CONTENT FREE")
	ada.Try("POST", base+"/tasks/b/hints/2", M{"cost": 5}).Refused(409, "cost_changed")
	ada.Try("POST", base+"/tasks/b/hints/3", M{}).Refused(404, "hint_not_found")
	ada.Post(base+"/tasks/b/hints/2", M{"cost": 10}).Expect("markdown", "PAID")
	send(ada, "b", "SECRET").OK()
	shows("TITLE TEXT CONNECTION CONTENT FREE PAID")

	for _, step := range []struct {
		withdrawn any
		score     int
	}{{"keep", 908}, {"void", 459}, {nil, 908}} {
		s.Admin.Patch(base+"/tasks/b", M{"withdrawn": step.withdrawn, "reason": "Its server is down."})
		s.Visitor.Get(base+"/board").Expect("rows.0.score", step.score)
	}
}

func TestNeitherAWrongFlagNorAFrozenOneMovesAnythingPublic(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil, "a")
	place(s, "b", M{"hints": []M{{"markdown": "Paid.", "cost": 10}}})
	ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
	record := fmt.Sprint(base, "/entrants/", ada.Entrant, "/record")
	public := func() (all []string) {
		for _, path := range []string{"/board", "/tasks", "/bloods", "/graph", "/ctftime", "/tasks/a/solves", "/tasks/b", record[len(base):]} {
			all = append(all, string(bob.Get(base+path).Body))
		}
		return all
	}
	solve(bob, "a")
	before := public()
	send(ada, "a", "wrong").OK()
	expect(s, public(), before)

	s.Admin.Patch(base, M{"freezes_at": time.Now()})
	before = public()
	solve(ada, "a")
	solve(ada, "b")
	ada.Post(base+"/tasks/b/hints/1", M{})
	expect(s, public(), before)
	ada.Get(record).Expect("gains.*.score", "[459 500 -10]", "gains.*.blood", "[<nil> <nil> <nil>]", "row.rank", 2)
	s.Admin.Get(record+"?view=jury").Expect("gains.*.score", "[425 459 -10]", "gains.*.blood", "[2 1 <nil>]")
	bob.Try("GET", record+"?view=jury", nil).Refused(403, "not_jury")
}

func TestCodeAndFlagsMix(t *testing.T) {
	t.Parallel()
	for rules, scores := range map[string]string{"ctf": "[459 459]", "ioi": "[100 100]"} {
		s := sitetest.Start(t)
		s.Contest("c", M{"rules": rules}, "code")
		place(s, "a", nil)
		ada := s.Entrant("c", "ada")
		send(ada, "code", "flag{a}").Refused(422, "program_expected")
		ada.Try("POST", base+"/submissions", M{"task": "a", "language": "cpp", "source": "int main() {}"}).Refused(422, "flag_expected")
		ada.Submit("c", "code")
		s.Judge(spec.Accepted)
		solve(ada, "a")
		ada.Get(fmt.Sprint(base, "/entrants/", ada.Entrant, "/record")).Expect("gains.*.score", scores, "row.solved", 2)
		expect(s, strings.Contains(ada.Page(base+"/tasks/a"), "Solved, for"), true)
		expect(s, strings.Contains(ada.Page(base+"/tasks/code"), "Source code"), true)
	}
}
