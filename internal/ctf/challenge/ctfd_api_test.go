package challenge_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

// bot calls CTFd's API of the contest "c" as its tools do.
type bot struct{ *sitetest.Client }

func botOf(user *sitetest.Client) bot {
	return bot{sitetest.NewClient(user.T, user.URL, "").With("Authorization", "Token "+user.Token)}
}

func (b bot) get(path string) sitetest.Reply { return b.Fetch("GET", "/ctfd/c/api/v1"+path, nil) }

func (b bot) attempt(id any, flag string) string {
	reply := b.Fetch("POST", "/ctfd/c/api/v1/challenges/attempt", M{"challenge_id": id, "submission": flag})
	return fmt.Sprint(reply.Status, " ", reply.Text("data.status"))
}

func (b bot) unlock(id int64) sitetest.Reply {
	return b.Fetch("POST", "/ctfd/c/api/v1/unlocks", M{"target": id, "type": "hints"})
}

func TestABotPlaysThroughCTFdsAPI(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		open(s, nil)
		place(s, "a", M{
			"description": "Read it.", "author": "Grace", "connection": "nc host 1", "tags": []string{"web"},
			"points": M{"curve": "static", "initial": 100},
			"hints":  []M{{"id": 1, "markdown": "Paid", "cost": 10}, {"id": 2, "markdown": "Next", "requires": []int{1}}},
		})
		place(s, "b", M{"requires": []string{"a"}, "attempts": 1, "all_flags": true, "flags": []M{{"value": "x"}, {"value": "y"}}})
		place(s, "held", M{"held": true})
		s.Admin.Post("/problems/p-a/challenge/files?name=my%20note.txt", sitetest.CSV("a note"))
		reds, blues := team(s, "reds", 2), team(s, "blues", 1)
		s.Admin.Patch(base, M{"visibility": "private"})
		ada := botOf(reds[0])

		id := ada.get("/challenges").Expect("success", true, "data.*.name", "[Title a]", "data.0.value", 100, "data.0.type", "standard",
			"data.0.category", "web", "data.0.solved_by_me", false).Int("data.0.id")
		expect(s, []int{ada.get(fmt.Sprint("/challenges/", id+1)).Status, ada.get(fmt.Sprint("/challenges/", id+2)).Status}, "[403 404]")
		detail := ada.get(fmt.Sprint("/challenges/", id)).Expect("data.description", "Read it.", "data.attribution", "Grace",
			"data.connection_info", "nc host 1", "data.hints.*.cost", "[10 0]", "data.hints.*.content", "[<nil> <nil>]")

		file := detail.Text("data.files.0")
		expect(s, s.Visitor.Page(file)+s.Visitor.Page("/ctfd/c"+file), "a notea note")
		bare, ticket, _ := strings.Cut(file, "?")
		expect(s, ada.Page(bare), "a note")
		for path, want := range map[string]int{
			bare: 404, strings.Replace(file, "note.txt", "other.txt", 1): 401, file + "x": 401, "/ctfd/c/api/v1/users/me?" + ticket: 403,
		} {
			expect(s, s.Visitor.Fetch("GET", path, nil).Status, want)
		}

		paid, next := detail.Int("data.hints.0.id"), detail.Int("data.hints.1.id")
		ada.get(fmt.Sprint("/hints/", paid)).Expect("data.cost", 10, "data.content", "", "data.html", "")
		ada.get(fmt.Sprint("/hints/", next)).Expect("success", false, "errors.requirements.#", 1)
		ada.unlock(paid).OK().Expect("data.target", paid)
		expect(s, botOf(reds[1]).unlock(paid).Status, 400)
		ada.get(fmt.Sprint("/hints/", next)).Expect("data.content", "Next", "data.challenge_id", id)

		expect(s, ada.attempt(id, "no"), "200 incorrect")
		expect(s, ada.attempt(fmt.Sprint(id), "flag{a}"), "200 correct")
		form := sitetest.Upload{Type: "application/x-www-form-urlencoded", Content: fmt.Append(nil, "submission=flag%7Ba%7D&challenge_id=", id)}
		ada.Fetch("POST", "/ctfd/c/api/v1/challenges/attempt", form).Expect("data.status", "already_solved")
		for _, step := range [][2]string{{"x", "200 partial"}, {"z", "200 incorrect"}, {"y", "403 ratelimited"}} {
			expect(s, ada.attempt(id+1, step[0]), step[1])
		}
		expect(s, bot{s.Visitor}.attempt(id, "x"), "403 authentication_required")

		s.Admin.Patch(base+"/entry-form", M{"divisions": []M{{"name": "Open"}}})
		reds[0].Patch(fmt.Sprint(base, "/entrants/", reds[0].Entrant, "/answers"), M{"division": "Open"})
		s.Admin.Patch(base, M{"freezes_at": time.Now()})
		bob := botOf(blues[0])
		expect(s, bob.attempt(id, "flag{a}"), "200 correct")
		bob.get("/scoreboard").Expect("data.*.name", "[reds]", "data.0.score", 90, "data.0.pos", 1, "data.0.account_type", "team",
			"data.0.bracket_name", "Open")
		bob.get("/scoreboard/top/10?bracket_id=1").Expect("data.1.solves.*.value", "[-10 100]", "data.1.solves.1.challenge_id", id)
		bob.get("/scoreboard/top/10?bracket_id=7").Expect("data", "map[]")
		bob.get(fmt.Sprintf("/challenges/%d/solves", id)).Expect("data.*.name", "[reds]")
		bob.get("/users/me").Expect("data.name", "blues0", "data.team_id", blues[0].Entrant, "data.score", 100, "data.place", "")
		bob.get("/teams/me/solves").Expect("data.*.challenge.name", "[Title a]", "meta.count", 1)
		ada.get(fmt.Sprintf("/teams/%d/solves", blues[0].Entrant)).Expect("success", true, "data.#", 0)
		ada.get("/teams/me").Expect("data.name", "reds", "data.members.#", 2, "data.place", "1st")
		ada.get("/teams/me/awards").Expect("data.*.value", "[-10]")
		ada.get("/teams?per_page=1&page=2").Expect("data.*.name", "[blues]", "meta.pagination.total", 2, "meta.pagination.next", "")

		s.Admin.Post(base+"/announcements", M{"text": "Hello"})
		s.Admin.Post(base+"/announcements", M{"text": "Soon", "task": "held"})
		first := ada.get("/notifications").Expect("data.*.content", "[Hello]").Text("data.0.id")
		ada.get("/notifications/"+first).Expect("data.content", "Hello")
		ada.get("/notifications?since_id="+first).Expect("data.#", 0)
		s.Admin.Post(base+"/pause", M{"reason": "fire"})
		expect(s, ada.attempt(id, "x"), "403 paused")
	})
}

func TestWithoutTeamsCTFdsAccountsAreUsers(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, M{"team_size": 1, "submissions_per_minute": 1}, "a")
	ada := botOf(s.Entrant("c", "ada"))
	expect(s, ada.attempt(1, "flag{a}")+", "+ada.attempt(1, "x"), "200 correct, 429 ratelimited")
	id := ada.get("/users/me").Expect("data.place", "1st").Text("data.id")
	ada.get("/scoreboard").Expect("data.0.account_id", id, "data.0.account_type", "user")
	ada.get("/users/"+id+"/solves").Expect("data.0.user.name", "ada")
	expect(s, ada.get("/teams").Status, 404)
}
