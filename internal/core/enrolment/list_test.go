package enrolment_test

import (
	"bytes"
	"strings"
	"testing"

	"podium/internal/format/sheet"
	"podium/internal/testing/sitetest"
)

const importPath = "/contests/c/entrants/import"

func listFile(text string) sitetest.Upload { return sitetest.Upload{Content: []byte(text)} }

func signInWithSlip(s *sitetest.Site, reply sitetest.Reply, slip string) sitetest.Reply {
	return s.Visitor.Try("POST", "/session", sitetest.M{"name": reply.Text(slip + ".username"), "password": reply.Text(slip + ".password")})
}

func TestAListMakesTeamsAndAccountsAndASecondImportChangesNothing(t *testing.T) {
	t.Parallel()
	const list = "team,username,name,password,id,organization,seat,groups\n" +
		"Bees,ada,Ada,correct horse,017,Lund,B4,Students\nbees,,Bob,,,,,Guests\nAnts,,,,18,,B5,\n,old,,,,,C1,\n,,Cyd,,,,,\n"
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		s.Contest("c", nil)
		s.User("old")
		made := s.Admin.Post(importPath, listFile(list)).Expect("added", 4, "existing", "[old]",
			"slips.*.username", "[ada c-001 c-002 c-003]", "slips.*.entrant", "[Bees Bees Cyd Ants]", "slips.0.location", "B4")
		signInWithSlip(s, made, "slips.0").OK()
		signInWithSlip(s, made, "slips.3").OK()
		s.Admin.Get("/contests/c/entrants").Expect("entrants.*.name", "[Bees Ants old Cyd]", "entrants.0.external_id", "017",
			"entrants.0.groups", "[Guests Students]", "entrants.0.members.*.display_name", "[Ada Bob]", "entrants.2.location", "C1")

		version := s.Visitor.Get("/contests/c/board").Expect("total", 4).Text("version")
		s.Admin.Post(importPath, listFile(list)).Expect("added", 0, "changed", 0, "slips.#", 0)
		s.Visitor.Get("/contests/c/board").Expect("version", version)
		s.Admin.Post(importPath, listFile("id,team,seat\n18,Termites,D9\n")).Expect("added", 0, "changed", 1, "slips.#", 0)

		s.Admin.Patch("/users/c-001", sitetest.M{"role": "staff"})
		renewed := s.Admin.Post("/contests/c/passwords", sitetest.M{}).Expect("slips.*.username", "[ada c-003 c-002]", "slips.1.location", "D9")
		signInWithSlip(s, made, "slips.0").Refused(401, "wrong_password")
		signInWithSlip(s, renewed, "slips.0").OK()
	})
}

func TestEveryKindOfListGivesTheSameTeam(t *testing.T) {
	t.Parallel()
	const (
		teams = "\ufeff[\r\n\t{\"id\": 7, \"name\": \"Bees\", \"organization_id\": \"Lund\", \"group_ids\": [\"Students\"], " +
			"\"location\": {\"x\": 1, \"description\": \"B4\"}}\r\n]"
		accounts = "# Made by hand\n- id: t7\n  username: team-007\n  password: 01234567\n  type: team\n  team_id: 7\n"
	)
	var workbook bytes.Buffer
	err := sheet.WriteXLSX(&workbook, sheet.Table{
		Header: []string{"编号", "队名", "学校", "座位", "组别", "用户名", "密码"}, Rows: [][]any{{7, "Bees", "Lund", "B4", "Students", "team-007", "01234567"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for kind, files := range map[string][]sitetest.Upload{
		"csv": {listFile("Our teams\r\n\r\nID;Team Name;School;Seat;Category;Login;Password\r\n" +
			"7;Bees;Lund;B4;Students;team-007;01234567\r\n")},
		"xlsx":      {{Content: workbook.Bytes()}},
		"json yaml": {listFile(teams), listFile(accounts)},
		"tsv": {listFile("File_Version\t2\n007\t447047\tStudents\tBees\tLund\tLU\tSWE\n"),
			listFile("accounts\t1\nteam\tBees\tteam-007\t01234567\n"),
			listFile("id,team,seat\n7,Bees,B4\n")},
		"zip": {sitetest.Zip(t, sitetest.Files(map[string]string{
			"cdp/teams.json": `[{"id": "7", "name": "b", "display_name": "Bees", "label": "B4", "organization_id": "1", "group_ids": ` +
				`["1"], "location": null}]`,
			"cdp/organizations.json": `[{"id": "1", "name": "LU", "formal_name": "Lund"}]`, "cdp/groups.tsv": "File_Version\t1\n1\tStudents\n",
			"cdp/accounts.yaml": accounts,
		}))},
	} {
		t.Run(kind, func(t *testing.T) {
			s := sitetest.Start(t)
			s.Contest("c", nil)
			for _, file := range files {
				s.Admin.Post(importPath, file)
			}
			s.Admin.Get("/contests/c/entrants").Expect("entrants.*.name", "[Bees]", "entrants.0.external_id", 7, "entrants.0.organization", "Lund",
				"entrants.0.location", "B4", "entrants.0.groups", "[Students]", "entrants.0.members.*.name", "[team-007]")
			s.Visitor.Post("/session", sitetest.M{"name": "team-007", "password": "01234567"})
		})
	}
}

func TestAnAccountWithoutATeamIDJoinsTheTeamThatItsNameSays(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	const teams = `[{"id": "1", "name": "Bees"}, {"id": "20", "name": "Ants"}, {"id": "wasps", "name": "Wasps"}]`
	accounts := "- {username: john, type: jury}\n"
	for _, user := range []string{"team001", "Team-20", "wasps"} {
		accounts += "- {id: 1, username: " + user + ", password: correct horse, type: team, ip: 10.10.2.1}\n"
	}
	s.Admin.Post(importPath+"?make_accounts=true",
		sitetest.Zip(t, sitetest.Files(map[string]string{"teams.json": teams, "accounts.yaml": accounts}))).
		Expect("slips.*.username", "[john team001 Team-20 wasps]")
	s.Admin.Get("/contests/c/entrants").Expect("entrants.*.name", "[Bees Ants Wasps]",
		"entrants.0.members.*.name", "[team001]", "entrants.1.members.*.name", "[Team-20]", "entrants.2.members.*.name", "[wasps]")
	s.Admin.Get("/contests/c/jury").Expect("jury.*.name", "[admin john]")
	for _, user := range []string{"ada1", "team002"} {
		refusal := s.Admin.Try("POST", importPath, listFile("- {username: "+user+", type: team}\n")).Refused(422, "unknown_team")
		if detail := refusal.Text("detail"); !strings.Contains(detail, user+" has no team_id") {
			t.Error(detail)
		}
	}
}

func TestCLICSAccountsJoinTheJuryButNeverBecomeAdministrators(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	s.Admin.Post(importPath+"?make_accounts=true", listFile(`[{"id": "1", "name": "Bees"}]`)).Expect("slips.*.username", "[c-001]")
	s.Admin.Post(importPath,
		listFile(`[{"username": "boss", "type": "admin"}, {"username": "tv", "type": "analyst"}, {"username": "cook", "type": "staff"}]`)).
		Expect("slips.*.username", "[boss tv]", "skipped", "[cook]")
	s.Admin.Get("/contests/c/jury").Expect("jury.*.name", "[admin boss tv]", "jury.*.role", "[judge judge observer]")
	s.Admin.Get("/users/boss").Expect("role", "member")
}

func TestABadRowIsNamedByItsLineAndNothingIsImported(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	s.User("stranger")
	const good = "team,username,email,password,seat\nBees,ada,,,B4\n\n"
	for code, list := range map[string]string{
		"invalid_name":     good + "Ants,no spaces,,,",
		"invalid_email":    good + "Ants,bob,bob at home,,",
		"invalid_password": good + "Ants,bob,,short,",
		"repeated_user":    good + "Ants,ADA,,,",
		"team_differs":     good + "Bees,bob,,,B5",
		"name_taken":       good + "Ants,stranger,,correct horse,",
		"missing_field":    good + ",,,,B5",
		"repeated_team":    "[\n{\"id\": \"1\", \"name\": \"Bees\"},\n\n{\"id\": \"1\", \"name\": \"Ants\"}]",
		"unknown_team":     "- username: ada\n  type: judge\n\n- username: bob\n  type: team\n  team_id: 9\n",
	} {
		if detail := s.Admin.Try("POST", importPath, listFile(list)).Refused(422, code).Text("detail"); !strings.HasPrefix(detail, "Line 4: ") {
			t.Errorf("%s: %s", code, detail)
		}
	}
	s.Admin.Try("POST", importPath, listFile(`[{"id": "1", "name": "Bees"}`)).Refused(422, "unreadable_list")
	s.Admin.Try("POST", importPath, listFile("team\n\xb6\xd3\xce\xe9\n")).Refused(422, "charset_needed")
	s.Admin.Get("/users").Expect("users.*.name", "[admin stranger]")
	s.Admin.Get("/contests/c/entrants").Expect("entrants.#", 0)
	s.Admin.Post(importPath+"?charset=GB18030", listFile("team\n\xb6\xd3\xce\xe9\n")).Expect("slips.0.entrant", "队伍")
}

func TestGroupsOrganisationsAndStrayLinesNeverBecomeTeams(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	s.Admin.Try("POST", importPath+"?name=Groups.json", listFile(`[{"id": "3", "name": "Open"}]`)).Refused(422, "not_teams")
	s.Admin.Try("POST", importPath,
		listFile(`[{"id": "kth", "name": "KTH", "formal_name": "Kungliga Tekniska högskolan"}]`)).Refused(422, "not_teams")
	s.Admin.Try("POST", importPath, listFile("File_Version\t1\n3\tOpen\n")).Refused(422, "not_teams")
	s.Admin.Try("POST", importPath, listFile("File_Version\t2\nOur teams\n1\t1001\t3\tBees\tKTH\n")).Refused(422, "unreadable_list")
	s.Admin.Get("/contests/c/entrants").Expect("entrants.#", 0)
}
