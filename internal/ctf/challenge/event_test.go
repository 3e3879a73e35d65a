package challenge_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

var entryForm = M{
	"divisions": []M{{"name": "Students"}, {"name": "Open"}},
	"fields": []M{
		{"label": "Contact", "required": true}, {"label": "Shirt", "choices": []string{"S", "L"}, "each_member": true},
		{"label": "Rules", "checkbox": true, "required": true, "each_member": true},
	},
}

func TestEntrantsChooseADivisionAndFillInTheHostsFields(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		open(s, nil, "a")
		s.Admin.Patch(base+"/entry-form", entryForm).Expect("fields.*.id", "[3 4 5]")
		ada, bob, cyd := s.User("ada"), s.User("bob"), s.User("cyd")
		enter := func(division string, fields M) sitetest.Reply {
			return ada.Try("POST", base+"/entrants", M{"team": "Reds", "division": division, "fields": fields})
		}
		enter("", M{"3": "x", "5": true}).Refused(422, "invalid_division")
		enter("Open", M{"3": " ", "5": true}).Refused(422, "field_required")
		enter("Open", M{"3": "x", "5": false}).Refused(422, "field_required")
		enter("Open", M{"3": "x", "4": "XL", "5": true}).Refused(422, "invalid_answer")
		enter("Open", M{"3": "x", "5": true, "9": "x"}).Refused(422, "unknown_field")
		s.Visitor.Get(base+"/board").Expect("total", 0)
		reds := enter("students", M{"3": "=cmd()", "4": "S", "5": true}).OK().Expect("groups", "[Students]")
		bob.Try("POST", base+"/entrants", M{"invitation": reds.Text("invitation")}).Refused(422, "field_required")
		bob.Post(base+"/entrants", M{"invitation": reds.Text("invitation"), "fields": M{"5": true}})
		alone := cyd.Post(base+"/entrants", M{"division": "Open", "fields": M{"3": "phone", "5": true}})

		answers := base + "/entrants/" + reds.Text("id") + "/answers"
		bob.Patch(answers, M{"fields": M{"4": "L", "5": true}, "expected": M{"fields": M{"4": "", "5": true}}})
		bob.Try("PATCH", answers, M{"fields": M{"3": "mine", "5": true}}).Refused(422, "unknown_field")
		cyd.Try("GET", answers, nil).Refused(404, "entrant_not_found")
		ada.Try("PATCH", answers, M{"division": "Open"}).Refused(409, "division_fixed")
		s.Admin.Patch(base+"/entry-form", M{"divisions": []M{{"id": 1, "name": "Pupils"}, {"id": 2, "name": "Open"}}})
		expect(s, strings.Split(strings.TrimSpace(string(s.Admin.Get(base+"/answers.csv").Body)), "\r\n")[1:],
			fmt.Sprintf("[%d,Reds,,ada,Pupils,'=cmd(),S,yes %[1]d,Reds,,bob,Pupils,'=cmd(),L,yes %d,cyd,,cyd,Open,phone,,yes]",
				reds.Int("id"), alone.Int("id")))

		solve(cyd, "a")
		s.Admin.Patch(base, M{"freezes_at": time.Now()})
		solve(ada, "a")
		s.Visitor.Get(base+"/board?group=Pupils").Expect("rows.*.name", "[Reds]", "rows.0.rank", 1, "rows.0.solved", 0)
		s.Admin.Patch(answers, M{"division": "Open"})
		s.Visitor.Get(base+"/board?group=Open").Expect("rows.*.name", "[cyd Reds]")
		expectNoDrift(s)
		s.Admin.Delete(base + "?force=true")
		expect(s, column(s, "SELECT contest_id FROM entry_answers"), "[]")
	})
}

func TestAHostsPageAndItsPicturesReachOnlyItsAudience(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		open(s, nil)
		for _, audience := range []string{"everyone", "entrants", "jury"} {
			s.Admin.Post(base+"/pages", M{"title": "For " + audience, "audience": audience, "markdown": "![](" + audience + ".png)"})
			s.Admin.Post(base+"/files?name="+audience+".png", sitetest.CSV(audience))
		}
		for caller, want := range map[*sitetest.Client]int{s.Visitor: 1, s.Entrant("c", "ada"): 2, s.Admin: 3} {
			caller.Get(base+"/pages").Expect("pages.#", want)
			for i, audience := range []string{"everyone", "entrants", "jury"} {
				for _, path := range []string{base + "/pages/for-" + audience, "/api/v1" + base + "/files/" + audience + ".png"} {
					expect(s, caller.Fetch("GET", path, nil).Status == 200, i < want)
				}
				expect(s, strings.Contains(caller.Page(base), ">For "+audience+"</a>"), i < min(want, 2))
			}
		}
		s.Admin.Try("PATCH", base+"/pages/for-jury", M{"slug": "FOR-everyone"}).Refused(409, "slug_taken")
		s.Admin.Try("PATCH", base+"/look", M{"accent": "red;}"}).Refused(422, "invalid_color")
		s.Admin.Try("PATCH", base+"/look", M{"banner": "none.png"}).Refused(404, "file_not_found")
		s.Admin.Patch(base+"/look", M{"banner": "jury.png", "accent": "#FFFF00"})
		s.Visitor.Get(base + "/files/jury.png")
		s.Admin.Delete(base + "/files?name=jury.png")
		s.Visitor.Get(base+"/look").Expect("banner", "", "accent", "#ffff00")
		for _, days := range []int{0, 7} {
			_, err := s.Sweeper.Sweep(t.Context(), time.Now().AddDate(0, 0, days))
			s.Must(err)
		}
		expect(s, string(s.Visitor.Get(base+"/files/everyone.png").Body), "everyone")
		s.Admin.Delete(base + "?force=true")
		expect(s, column(s, "SELECT id FROM contest_pages"), "[]")
	})
}

func TestAHostBuildsTheEntryFormAndMovesInInTheBrowser(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil)
	w := s.Admin.Window()
	w.Go(base + "/jury/entry-form")
	w.Click("button", "Add a division")
	w.Click("button", "Add a field")
	w.Eval(`for (const [key, value] of [['name', 'Students'], ['label', 'Shirt'], ['choices', 'S\nL']])
		document.querySelector('[data-key=' + key + ']').value = value`)
	w.ClickAndLoad("button", "Save")

	export := filepath.Join(t.TempDir(), "export.zip")
	s.Must(os.WriteFile(export, exportOf(t, nil).Content, 0o600))
	w.Go("/new/contest")
	w.Fill("starts_at", "2999-01-01T10:00", "ends_at", "2999-01-03T10:00")
	w.Choose("[data-api$=ctfd] [type=file]", export)
	w.Click("[data-api$=ctfd] button", "Import")
	w.See("a", "Imported 1 task")
	s.Admin.Get("/contests/imported").Expect("phase", "upcoming")

	w.Eval(fmt.Sprintf("document.cookie = 'podium_session=%s; path=/'", s.User("ada").Token))
	w.Go(base)
	w.Click("label", "Students")
	w.Fill("fields.2", "L")
	w.ClickAndLoad("button", "Enter the contest")
	w.See("a", "The board of your division, Students")
	w.Go(base + "/team")
	w.Fill("fields.2", "S")
	w.ClickAndLoad("[data-api$=answers] button", "Save")
	s.Admin.Get(base+"/answers").Expect("lines.0.fields.2", "S")
}
