package challenge_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

var threeHints = []M{{"markdown": "Free"}, {"markdown": "Cheap", "cost": 10}, {"markdown": "Dear", "cost": 50}}

func TestABoughtHintStaysBoughtWhenOthersAreRemoved(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		open(s, nil)
		place(s, "a", M{"hints": threeHints})
		ada := s.Entrant("c", "ada")
		ada.Post(base+"/tasks/a/hints/2", M{}).Expect("id", 2, "markdown", "Cheap")
		// The first release stored hints without ids.
		s.Must(s.DB.Exec(t.Context(), `UPDATE problem_revisions SET document = ?`, `{"kind":"flag","challenge":{"flags":[{"value":"x"}],
			"hints":[{"markdown":"Free"},{"markdown":"Cheap","cost":10},{"markdown":"Dear","cost":50}]}}`))
		s.Restart()

		s.Admin.Patch("/problems/p-a/challenge", M{"hints": threeHints[1:]})
		ada.Get(base+"/tasks/a").Expect("hints.*.id", "[2 3]", "hints.*.markdown", "[Cheap <nil>]")
		ada.Post(base+"/tasks/a/hints/by-id/3", M{}).Expect("number", 2, "markdown", "Dear")
		ada.Try("POST", base+"/tasks/a/hints/by-id/1", M{}).Refused(404, "hint_not_found")

		s.Admin.Patch("/problems/p-a/challenge", M{"hints": []M{{"id": 2, "markdown": "Reworded", "cost": 10}}})
		s.Admin.Patch("/problems/p-a/challenge", M{"hints": []M{{"id": -1, "markdown": "New", "cost": 50}, {"id": 2, "markdown": "Reworded"}}})
		expectNoDrift(s)
		ada.Get(base+"/tasks/a").Expect("hints.*.id", "[4 2]", "hints.*.bought", "[<nil> true]")
		ada.Post(base+"/tasks/a/hints/1", M{}).Expect("markdown", "New")
		ada.Get(base+"/board").Expect("rows.0.score", -110)
	})
}

func TestAHintWaitsForThoseThatItRequires(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil)
	sync := func(hints string) sitetest.Reply {
		files := map[string]string{"a/challenge.yml": "name: A\nflags: [x]\nhints:\n" + hints}
		return s.Admin.Post(base+"/challenges/import", sitetest.Zip(t, sitetest.Files(files)))
	}
	const chain = "- {key: one, content: One, cost: 30}\n- {key: two, content: Two, requirements: [one]}\n" +
		"- {content: Three, cost: 5, requirements: [two]}\n"
	sync("- Zero\n" + chain)
	ada := s.Entrant("c", "ada")
	ada.Get(base+"/tasks/a").Expect("hints.*.markdown", "[Zero <nil> <nil> <nil>]", "hints.*.after", "[<nil> <nil> [2] [3]]")
	ada.Try("POST", base+"/tasks/a/hints/3", M{}).Refused(403, "hint_locked")
	ada.Try("POST", base+"/tasks/a/hints/4", M{}).Refused(403, "hint_locked")
	ada.Post(base+"/tasks/a/hints/2", M{})
	sync(chain)
	ada.Get(base+"/tasks/a").Expect("hints.*.markdown", "[One Two <nil>]", "hints.*.after", "[<nil> <nil> <nil>]")
	sync("- {content: One, requirements: [typo]}").Expect("refused.#", 1)
	s.Admin.Try("PATCH", "/problems/a/challenge", M{"hints": []M{{"id": 2, "markdown": "x", "requires": []int{2}}}}).
		Refused(422, "invalid_hint")
	s.Admin.Patch("/problems/a/challenge", M{"hints": []M{{"id": 3, "markdown": "Two", "requires": []int{2}}}})
	s.Visitor.Get(base+"/tasks/a").Expect("hints.*.markdown", "[Two]")

	s.Admin.Post(base+"/challenges/import", sitetest.Zip(t, os.DirFS(testenv.Shared(t, "cases/other/hint-chain"))))
	ada.Get(base+"/tasks/cipher").Expect("hints.*.open", "[false false]")
	ada.Post(base+"/tasks/cipher/hints/1", M{})
	ada.Get(base+"/tasks/cipher").Expect("hints.*.open", "[true true]")
}

func TestAChallengeThatNeedsAllFlagsIsSolvedByTheLast(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		open(s, nil)
		place(s, "a", M{"all_flags": true, "attempts": 2, "flags": []M{{"value": "x"}, {"value": "y"}, {"value": "z"}}})
		reds, bob := team(s, "reds", 2), s.Entrant("c", "bob")
		for range 2 {
			send(reds[0], "a", "x").OK().Expect("verdict", "WA", "part", true)
		}
		send(reds[0], "a", "w").OK().Expect("verdict", "WA", "part", "")
		send(bob, "a", "y").OK().Expect("verdict", "WA", "part", true)
		reds[1].Get(base+"/tasks/a").Expect("parts.found", 1, "parts.needed", 3, "attempts_left", 1)
		expect(s, atOnce(2, func(i int) sitetest.Reply { return send(reds[i], "a", []string{"y", "z"}[i]) }), "map[200AC:1 200WA:1]")
		s.Visitor.Get(base+"/board").Expect("rows.*.solved", "[1 0]")
		expectNoDrift(s)
		s.Admin.Post(base+"/tasks/a/recheck", M{"preview": true}).Expect("now_right", 0, "now_wrong", 0, "applied", false)
		s.Admin.Patch("/problems/p-a/challenge", M{"flags": []M{{"value": "x"}, {"value": "w"}}})
		s.Admin.Post(base+"/tasks/a/recheck", M{"reason": "typo"}).Expect("now_right", 1, "now_wrong", 1, "applied", true)
		s.Visitor.Get(base+"/board").Expect("rows.*.solved", "[1 0]")
		send(bob, "a", "w").OK().Expect("verdict", "WA", "part", true)

		s.Admin.Post("/problems/p-a/submissions", M{"flag": "x"}).Expect("verdict", "WA", "part", true)
		s.Admin.Post("/problems/p-a/submissions", M{"flag": "w"}).Expect("verdict", "AC")
	})
}

func TestATeammateJoinsLateUnlessTheyHavePlayedElsewhere(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		open(s, nil, "a")
		reds, blues := team(s, "reds", 1), team(s, "blues", 2)
		solve(reds[0], "a")
		solve(blues[0], "a")
		path := func(member *sitetest.Client) string { return fmt.Sprint(base, "/entrants/", member.Entrant) }
		invitation := func(member *sitetest.Client) M { return M{"invitation": member.Get(path(member)).Text("invitation")} }
		s.User("late").Post(base+"/entrants", invitation(reds[0])).Expect("members.#", 2)
		blues[1].Try("DELETE", path(blues[0])+"/members/blues1", nil).Refused(409, "roster_fixed")
		s.Admin.Delete(path(blues[0]) + "/members/blues1")
		blues[1].Try("POST", base+"/entrants", invitation(reds[0])).Refused(409, "roster_fixed")
		blues[1].Post(base+"/entrants", invitation(blues[0]))
	})
}

func TestHeldTasksAreReleasedTogether(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil, "open")
	for _, label := range []string{"a", "b", "c"} {
		place(s, label, M{"held": true})
	}
	s.Admin.Try("POST", base+"/tasks/release", M{"labels": []string{"a", "none"}}).Refused(404, "task_not_found")
	s.Admin.Post(base+"/tasks/release", M{"labels": []string{"open", "c"}, "at": time.Now().Add(time.Hour)})
	s.Visitor.Get(base+"/tasks").Expect("tasks.*.label", "[open]")
	s.Admin.Post(base+"/tasks/release", M{"labels": []string{"a", "b"}})
	s.Visitor.Get(base+"/board").Expect("tasks.*.label", "[open a b]")
	s.Admin.Get(base+"/tasks").Expect("tasks.3.settings.held", "")
}

func TestImportingAgainKeepsAttachmentsAndFindsPathsFromTheRoot(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil)
	const listed = "name: A\nflags: [x]\nfiles: [web/a/dist/app.zip, README.md]\n"
	sync := func(files map[string]string) sitetest.Reply {
		return s.Admin.Post(base+"/challenges/import", sitetest.Zip(t, sitetest.Files(files)))
	}
	sync(map[string]string{"repo/web/a/challenge.yml": listed, "repo/web/a/dist/app.zip": "one", "repo/README.md": "secret"})
	s.Admin.Post("/problems/a/challenge/files?name=extra.txt", sitetest.CSV("extra"))
	sync(map[string]string{"a/challenge.yml": listed})
	s.Visitor.Get(base+"/tasks/a").Expect("attachments.*.name", "[app.zip extra.txt]")
	sync(map[string]string{"a/challenge.yml": listed, "a/dist/app.zip": "two"})
	expect(s, string(s.Visitor.Get(base+"/tasks/a/files/app.zip").Body), "two")
	s.Visitor.Get(base+"/tasks/a").Expect("attachments.#", 2)

	sync(map[string]string{"b/challenge.yml": "name: B\nflags: [x, y]\nlogic: all\nscheduled_at: 2999-06-15T14:00:00+02:00"})
	s.Admin.Get(base+"/tasks").Expect("tasks.1.settings.releases_at", "2999-06-15T12:00:00Z")
	s.Admin.Get(base+"/tasks/b").Expect("parts.needed", 2)
	sync(map[string]string{"c/challenge.yml": "name: C\nflags: [x]\nscheduled_at: 2999-06-15 14:00:00"}).Expect("refused.#", 1)
}

func TestAContestFileKeepsWhatASyncWould(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil)
	apply := func(hints string) sitetest.Reply {
		return s.Admin.Post("/contests/apply", sitetest.Zip(t, sitetest.Files(map[string]string{
			"podium.yaml":         "slug: c\ntasks:\n  - path: all\n",
			"all/a/challenge.yml": "name: A\nflags: [x]\nhints: [" + hints + "]",
			"all/b/challenge.yml": "name: B\nflags: [x]\nscheduled_at: 2999-06-15T14:00:00Z",
		})))
	}
	const paid = "{content: Cheap, cost: 10}, {content: Dear, cost: 50}"
	apply("Free, " + paid)
	s.Admin.Post("/problems/a/challenge/files?name=extra.txt", sitetest.CSV("extra"))
	ada := s.Entrant("c", "ada")
	ada.Post(base+"/tasks/a/hints/2", M{})
	apply(paid)
	apply(paid).Expect("changes.#", 0)
	ada.Get(base+"/tasks").Expect("tasks.*.label", "[a]")
	ada.Get(base+"/tasks/a").Expect("hints.*.markdown", "[Cheap <nil>]", "attachments.*.name", "[extra.txt]")
}

func TestALockNamesTitles(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil, "a")
	place(s, "b", M{"requires": []string{"a"}})
	s.Entrant("c", "ada").Try("GET", base+"/tasks/b", nil).Expect("detail", "Task “Title b” opens once you have solved “Title a”.")
}

func TestARegularExpressionCanHoldATeamsHash(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil)
	place(s, "a", M{"flags": []M{{"value": `flag\{[a-z]+_[TEAM_HASH]\}`, "regexp": true}}})
	ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
	own := s.Admin.Get(base + "/team-flags").Text("flags.0.flag")
	send(ada, "a", "flag{a_T}").OK().Expect("verdict", "WA")
	send(bob, "a", own).OK().Expect("verdict", "WA")
	send(ada, "a", own).OK().Expect("verdict", "AC")
	send(ada, "a", strings.Replace(own, "{a", "{other", 1)).OK().Expect("verdict", "AC")
	s.Admin.Get(base+"/shared-flags").Expect("shared.*.owner_name", "[ada]")
}

func TestTheJuryRunsHintsAndWavesInTheBrowser(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, M{"freezes_at": time.Now().Add(-time.Minute)})
	place(s, "a", M{"hints": threeHints})
	place(s, "b", M{"held": true})
	place(s, "c", M{"held": true})
	ada := team(s, "reds", 1)[0]
	ada.Post(base+"/tasks/a/hints/2", M{})

	w := s.Admin.Window()
	w.Go("/problems/p-a/challenge")
	w.Click(".hint [data-remove]", "")
	w.Click("[data-id='3'] [data-requires] label", "Hint 1")
	w.ClickAndLoad("button", "Save")
	s.Admin.Get("/problems/p-a/challenge").Expect("hints.*.id", "[2 3]", "hints.1.requires", "[2]")

	w.Go(base + "/jury/tasks/new")
	w.Fill("title", "Timed", "releases_at", "2020-01-01T10:00")
	w.Eval("document.querySelector('[data-key=value]').value = 'x'")
	w.ClickAndLoad("button", "Save")
	w.Go(base + "/jury/tasks")
	w.Click("button", "Release several")
	w.Click("label", "All of these")
	w.ClickAndLoad("button.primary", "Release")
	ada.Get(base+"/tasks").Expect("tasks.*.label", "[a b c timed]")

	w.Go(base + "/jury/flags")
	w.See("a[href$='view=jury']", "true scores")
	w.Click("[data-set-label=a]", "")
	w.Click("button", "Only count")
	w.See("p", "This is only a count.")
	w.Fill("reason", "typo")
	w.Click("button.primary", "Recheck")
	w.See("p", "Rechecked.")

	w.Resize(390)
	w.Eval(fmt.Sprintf("document.cookie = 'podium_session=%s; path=/'", ada.Token))
	w.Go(base)
	w.Wait("document.querySelector('code.secret').getBoundingClientRect().bottom < 500")
}
