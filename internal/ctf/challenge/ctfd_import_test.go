package challenge_test

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

// tables holds the rows of a CTFd export. A config is written as KEY=VALUE pairs, and a name with a slash is a file.
type tables map[string]string

var smallExport = tables{
	"config":     "user_mode=teams",
	"challenges": `{"id":1,"name":"One","value":100}`,
	"flags":      `{"id":1,"challenge_id":1,"type":"static","content":"yes"}`,
	"hints":      `{"id":4,"challenge_id":1,"content":"Paid.","cost":10}`,
	"teams":      `{"id":1,"name":"Reds","captain_id":1},{"id":2,"name":"Staff","hidden":true}`,
	"users":      `{"id":1,"name":"ada","team_id":1},{"id":2,"name":"root","type":"admin","team_id":2}`,
}

func exportOf(t testing.TB, changes tables) sitetest.Upload {
	all, files := maps.Clone(smallExport), map[string]string{}
	maps.Copy(all, changes)
	all["config"] = strings.TrimPrefix(regexp.MustCompile(`\s*(\w+)=(\S+)`).ReplaceAllString(all["config"], `,{"key":"$1","value":"$2"}`), ",")
	for table, rows := range all {
		if strings.Contains(table, "/") {
			files[table] = rows
		} else {
			files["db/"+table+".json"] = `{"results":[` + rows + `]}`
		}
	}
	return sitetest.Zip(t, sitetest.Files(files))
}

func moveIn(s *sitetest.Site, query string, changes tables) sitetest.Reply {
	s.T.Helper()
	return s.Admin.Post("/contests/import/ctfd?public=true&"+query, exportOf(s.T, changes))
}

func TestAnImportOpensNothingEarlierThanCTFdWould(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	nextWeek := time.Now().AddDate(0, 0, 7).UTC().Truncate(time.Second)
	const tested = `{"id":1,"challenge_id":1,"user_id":2,"team_id":2,"type":"correct","provided":"yes","date":"2024-01-01T10:00:00"}`
	for slug, test := range map[string]struct {
		query   string
		changes tables
		// opened is whether the task and then its paid hint are open to a visitor.
		opened string
	}{
		"no-dates":  {"", nil, "200 [false]"},
		"no-end":    {"", tables{"config": "start=1700000000", "submissions": tested}, "200 [false]"},
		"ended":     {"", tables{"config": "end=1700000000"}, "200 [true]"},
		"next-week": {"", tables{"config": fmt.Sprint("start=", nextWeek.Unix()), "submissions": tested}, "404 "},
		"typed":     {"starts_at=" + nextWeek.Format(time.RFC3339), tables{"config": "freeze=1700000000", "submissions": tested}, "404 "},
		"admins":    {"", tables{"config": "challenge_visibility=admins"}, "404 "},
		"scheduled": {"", tables{"challenges": `{"id":1,"name":"One","scheduled_at":"2999-01-01T00:00:00"}`}, "404 "},
		"module":    {"", tables{"challenges": `{"id":1,"name":"One","module_id":3}`}, "404 "},
		"circle":    {"", tables{"challenges": `{"id":1,"name":"One","requirements":{"prerequisites":[1]}}`}, "404 "},
	} {
		moveIn(s, "slug="+slug+"&"+test.query, test.changes)
		task := s.Visitor.Try("GET", "/contests/"+slug+"/tasks/one", nil)
		if got := fmt.Sprint(task.Status, " ", strings.TrimSuffix(task.Text("hints.*.open"), "[]")); got != test.opened {
			t.Errorf("%s: got %s, want %s", slug, got, test.opened)
		}
	}
	for _, slug := range []string{"next-week", "typed"} {
		s.Admin.Get("/contests/"+slug).Expect("starts_at", nextWeek.Format(time.RFC3339))
	}
	typed := "/contests/import/tasks?title=x&rules=ctf&public=true&starts_at=2998-01-01T00:00:00Z&ends_at=2998-01-03T00:00:00Z&slug="
	for slug, config := range map[string]string{"blank": "", "last-year": "start=1600000000 end=1700000000"} {
		s.Admin.Post(typed+slug, exportOf(t, tables{"config": cmp.Or(config, "user_mode=teams"), "submissions": tested}))
		s.Admin.Get("/contests/"+slug).Expect("starts_at", "2998-01-01T00:00:00Z", "ends_at", "2998-01-03T00:00:00Z")
	}
	s.Admin.Post(typed+"played", exportOf(t, tables{"submissions": strings.ReplaceAll(tested, ":2,", ":1,"), "config": "end=1800000000"}))
	s.Admin.Get("/contests/played").Expect("starts_at", "2024-01-01T10:00:00Z", "ends_at", "2027-01-15T08:00:00Z")
	moveIn(s, "slug=tried", tables{"challenges": `{"id":1,"name":"One","state":"hidden"}`, "submissions": tested})
	s.Admin.Get("/contests/tried/tasks").Expect("tasks.0.settings.held", true, "tasks.0.settings.withdrawn", "")
	moveIn(s, "slug=paused", tables{"config": "paused=1 score_visibility=hidden"})
	s.Admin.Get("/contests/paused").Expect("phase", "paused")
	s.Visitor.Get("/contests/paused/board").Expect("frozen", true)
}

func TestImportedPlayersSignInAsTheyDid(t *testing.T) {
	t.Parallel()
	// Made by passlib 1.7.4, which CTFd uses.
	const (
		second = "$bcrypt-sha256$v=2,t=2b,r=4$wRWGhN4QePje38tiwEZ6Lu$xzm5Zlsu.m0jCU1PAW8eNQMWAtAbyCW"
		first  = "$bcrypt-sha256$2b,5$x56vic1iUfIhrkWw2Mqxde$VwXBflhbuPkMAUFYJwXvIjMXivA.aaq"
	)
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Admin.Post("/users", M{"name": "bob", "password": "the first bob"})
		export := tables{
			"config": "user_mode=teams team_size=4",
			"users": `{"id":1,"name":"Ada L!","team_id":1,"email":"ada@example.org","password":"` + second + `"},
				{"id":2,"name":"bob","password":"` + first + `"},{"id":3,"name":"eve","team_id":1,"banned":true,"password":"` + second + `"}`,
		}
		// A trial leaves nobody with two accounts.
		moveIn(s, "slug=trial&accounts=true", export)
		moveIn(s, "slug=c&accounts=true", export).Expect("accounts", 3)
		s.Admin.Get("/users").Expect("users.*.name", "[admin bob ada-l bob-2 eve]")
		signIn := func(name, password string) sitetest.Reply {
			return s.Visitor.Try("POST", "/session", M{"name": name, "password": password})
		}
		signIn("Ada L!", "wrong").Refused(401, "wrong_password")
		for _, name := range []string{"Ada L!", "ada@example.org", "ada-l"} {
			signIn(name, "pw").OK().Expect("name", "ada-l")
		}
		ada, err := s.Accounts.ByName(t.Context(), "ada-l")
		s.Must(err)
		expect(s, strings.HasPrefix(ada.PasswordHash, "$argon2id$"), true)
		signIn("bob", "pässword one").OK().Expect("name", "bob-2")
		signIn("bob", "the first bob").OK().Expect("name", "bob")
		s.As("bob").Try("POST", "/password", M{"present": "pässword one", "password": "taken over"}).Refused(422, "wrong_password")
		signIn("eve", "pw").Refused(403, "suspended")

		s.Admin.Get(base).Expect("team_size", 4, "entry", "open")
		s.As("bob-2").Post(base+"/entrants", M{"invitation": s.Admin.Get(base + "/entrants").Text("entrants.0.invitation")})
		s.As("bob").Post(base+"/entrants", M{"team": "Newcomers"})
		moveIn(s, "slug=code", tables{"config": "registration_code=sesame"})
		s.Admin.Get("/contests/code").Expect("entry", "code", "entry_code", "sesame")
		moveIn(s, "slug=shut", tables{"config": "registration_visibility=private"})
		s.Admin.Get("/contests/shut").Expect("entry", "jury")
	})
}

func TestAnImportKeepsWhatTheHostHadMade(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		sent := func(id int, kind, text string) string {
			return fmt.Sprintf(`{"id":%d,"challenge_id":1,"user_id":1,"team_id":1,"type":%q,"provided":%q,"date":"2024-01-01T10:00:00"}`,
				id, kind, text)
		}
		moveIn(s, "slug=c&accounts=true", tables{
			"config": "user_mode=teams ctf_name=Autumn ctf_banner=p/top.png theme_header=--theme-color:#ff8800",
			"challenges": `{"id":1,"name":"One","value":100,"logic":"all","max_attempts":2,"attribution":"Grace",
				"description":"![map](/files/a/the%20map.png) <img src=\"https://old.example/files/b/x.png?token=1\">"}`,
			"flags": `{"id":1,"challenge_id":1,"content":"left"},{"id":2,"challenge_id":1,"content":"right"}`,
			"hints": `{"id":4,"challenge_id":1,"content":"![](/files/h/answer.png)","cost":10},
				{"id":5,"challenge_id":1,"content":"Second.","requirements":"{\"prerequisites\": [4, 99]}"}`,
			"submissions": sent(1, "partial", "left") + "," + sent(2, "ratelimited", "x") + "," + sent(3, "incorrect", "y"),
			"pages": `{"title":"Rules","route":"rules","content":"{{ ctf_name }} ![](/files/p/logo.png) [scores](/scoreboard)"},
				{"title":"Soon","route":"prizes/2","content":"<div>\n\n    <b>x</b></div>","format":"html","draft":true}`,
			"brackets": `{"id":1,"name":"Students","type":"teams"},{"id":2,"name":"Solo","type":"users"}`,
			"teams":    `{"id":1,"name":"Reds","bracket_id":1}`,
			"fields": `{"id":7,"name":"Country","type":"team","field_type":"text"},
				{"id":8,"name":"Adult","type":"user","field_type":"boolean","required":1}`,
			"field_entries":         `{"field_id":7,"team_id":1,"value":"\"Peru\""},{"field_id":8,"user_id":1,"value":true}`,
			"uploads/a/the map.png": "map", "uploads/b/x.png": "x", "uploads/h/answer.png": "answer", "uploads/p/logo.png": "logo",
			"uploads/p/top.png": "top",
		})
		ada := s.As("ada")
		ada.Get(base+"/tasks/one").Expect("source", "Grace", "attempts_left", 1, "parts.found", 1, "hints.*.open", "[false false]",
			"attachments.*.name", "[the map.png x.png]")
		pictures := regexp.MustCompile(`src="(/api/v1/contests/c/[^"]*)"`)
		shown := func(path string) (contents []string) {
			for _, found := range pictures.FindAllStringSubmatch(ada.Page(path), -1) {
				contents = append(contents, ada.Page(found[1]))
			}
			return contents
		}
		expect(s, shown(base+"/tasks/one"), "[map x]")
		ada.Post(base+"/tasks/one/hints/1", M{})
		expect(s, shown(base+"/tasks/one"), "[map x answer]")
		ada.Get(base+"/tasks/one").Expect("hints.1.markdown", "Second.")
		send(ada, "one", "left").OK().Expect("verdict", "WA")
		send(ada, "one", "right").OK().Expect("verdict", "AC")

		ada.Get(base+"/pages").Expect("pages.*.markdown", "[Autumn ![](logo.png) [scores](/contests/c/board)]")
		expect(s, shown(base+"/pages/rules"), "[top logo]")
		expect(s, strings.Contains(s.Admin.Page(base+"/pages/prizes-2"), "<b>x</b>"), true)
		ada.Get(base+"/look").Expect("accent", "#ff8800")
		s.Admin.Get(base+"/answers").Expect("form.divisions.*.name", "[Students]", "lines.0.division", "Students",
			"lines.0.fields", "map[2:Peru 3:true]")
		expectNoDrift(s)
	})
}
