package enrolment_test

import (
	"bytes"
	"testing"

	"github.com/xuri/excelize/v2"

	"podium/internal/testing/sitetest"
)

func TestATeamListIsReadHoweverItsColumnsAreCalled(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", sitetest.M{"team_size": 3})
	preview := func(query string, file sitetest.Upload) sitetest.Reply {
		t.Helper()
		return s.Admin.Try("POST", "/contests/c/entrants/import?preview=true"+query, file)
	}

	book := excelize.NewFile()
	for cell, value := range map[string]string{
		"A1": "Teams of 2027", "A2": "Team", "B2": "Login", "C2": "School",
		"A3": "Larks", "B3": "ann", "C3": "East", "B4": "bo", "B5": "cy", "A6": "Wrens", "B6": "di", "B9": "solo",
	} {
		s.Must(book.SetCellStr("Sheet1", cell, value))
	}
	for from, to := range map[string]string{"A1": "C1", "A3": "A5", "C3": "C5", "A6": "A8"} {
		s.Must(book.MergeCell("Sheet1", from, to))
	}
	var merged bytes.Buffer
	s.Must(book.Write(&merged))
	preview("", sitetest.Upload{Content: merged.Bytes()}).OK().
		Expect("entrants.*.name", "[Larks Wrens solo]", "entrants.*.members", "[[ann bo cy] [di] [solo]]", "entrants.0.organization", "East")

	preview("", sitetest.CSV("队伍名称,学校名称,姓,名,学号,尺码\n云雀,东校,王,一,0071,L\n云雀,东校,李,二,0072,M\n")).OK().
		Expect("added", 1, "slips.*.username", "[0071 0072]", "slips.*.display_name", "[王一 李二]", "slips.0.password", "",
			"columns.5.header", "尺码", "columns.5.use", "")

	foreign := sitetest.CSV("Anmeldung\nMannschaft;Kennung;Trikot\nLerchen;k1;L\nLerchen;k2;M\n")
	preview("", foreign).Refused(422, "missing_column")
	s.Admin.Post("/contests/c/entrants/import/columns", foreign).
		Expect("columns.*.header", "[Mannschaft Kennung Trikot]", "columns.1.example", "k1", "uses.0", "username")
	preview("&columns=team,username", foreign).OK().Expect("entrants.*.members", "[[k1 k2]]", "columns.0.use", "team")
	for _, wrong := range []string{"team,team", "team,shirt", "team,username,,seat"} {
		preview("&columns="+wrong, foreign).Refused(422, "invalid_columns")
	}
	preview("", sitetest.CSV("Student ID\n'0071\n")).OK().Expect("slips.0.username", "0071")
	preview("", sitetest.CSV("Student ID\n71.0\n")).Refused(422, "rounded_number")
	preview("", sitetest.CSV("username,password\nann,short\n")).Refused(422, "invalid_password")
	s.Admin.Get("/contests/c/entrants").Expect("entrants.#", 0)
	s.Admin.Try("GET", "/users/ann", nil).Refused(404, "user_not_found")
}

func TestGroupsThatDifferOnlyInCaseAreOne(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", sitetest.M{"team_size": 3})
	s.Admin.Post("/contests/c/entrants/import", sitetest.CSV("team,groups\nLarks,Under 16\nWrens,under 16、Girls\n"))
	s.Admin.Post("/contests/c/entrants/import", sitetest.CSV("team,groups\nRooks,GIRLS\n"))
	s.Admin.Patch(entrantPath(s.Entrant("c", "ada")), sitetest.M{"groups": []string{"UNDER 16"}})
	s.Admin.Get("/contests/c/entrants").Expect("entrants.*.groups", "[[Under 16] [Girls Under 16] [Girls] [Under 16]]")
}

func TestAnExtensionCountsCalendarDaysInItsZone(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	// Berlin's clocks go back on 26 October 2031, so the second of these two days has 25 hours.
	s.Contest("c", sitetest.M{"rules": "homework", "due_at": "2031-10-24T20:00:00+02:00", "ends_at": "2031-10-24T20:00:00+02:00"})
	s.Entrant("c", "ada")
	const path = "/contests/c/extensions/ada"
	s.Admin.Put(path, sitetest.M{"days": 2}).Expect("extra_minutes", 48*60)
	s.Admin.Put(path, sitetest.M{"days": 2, "minutes": 5, "zone": "Europe/Berlin"}).Expect("extra_minutes", 49*60+5)
	s.Admin.Try("PUT", path, sitetest.M{"days": 2, "zone": "Berlin"}).Refused(422, "invalid_zone")
}
