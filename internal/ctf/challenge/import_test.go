package challenge_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"podium/internal/format/ctfcli"
	"podium/internal/format/tree"
	"podium/internal/standings/board"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
	"podium/internal/transfer/importing"
)

func TestChallengeFilesImportAndUpdate(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		open(s, nil)
		files := map[string]string{
			"a/challenge.yml": "name: Later\ncategory: web\nvalue: 50\nflags: [later]\nrequirements: [First]\n",
			"b/challenge.yml": "name: First\ncategory: web\nvalue: 100\nflags: [old]\nfiles: [note.txt]\n",
			"b/note.txt":      "a note",
			"c/challenge.yml": "name: First\ncategory: pwn\nvalue: 7\nflags: [twin]\nstate: hidden\n",
			"d/challenge.yml": "name: Broken\nflags: [x]\nvalue: many\n",
		}
		upload := func() sitetest.Reply {
			return s.Admin.Post(base+"/challenges/import", sitetest.Zip(t, sitetest.Files(files)))
		}
		refused := upload().Expect("challenges.*.label", "[later first first-2]", "refused.#", 1).Text("refused.0")
		expect(s, strings.Contains(refused, "d/challenge.yml, line 3"), true)
		ada := s.Entrant("c", "ada")
		ada.Get(base+"/tasks").Expect("tasks.*.missing", "[[first] <nil>]")
		expect(s, string(ada.Get(base+"/tasks/first/files/note.txt").Body), "a note")
		send(ada, "first", "old").OK().Expect("verdict", "AC")

		files["z/challenge.yml"] = "name: First\ncategory: web\nvalue: 200\nflags: [new]\n"
		delete(files, "b/challenge.yml")
		upload().Expect("challenges.*.label", "[later first-2 first]", "challenges.*.updated", "[true true true]")
		s.Visitor.Get(base+"/board").Expect("rows.0.score", 200, "tasks.#", 2)
		send(ada, "first", "old").OK().Expect("verdict", "WA")
		send(ada, "first", "new").OK().Expect("verdict", "AC")
	})
}

func TestRealFoldersImportButForTheInvalidFile(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	for folder, invalid := range map[string]int{"csictf2020": 0, "tcp1p2023": 1} {
		var packed bytes.Buffer
		files := 0
		s.Must(tree.Visit(testenv.Shared(t, "challenges/"+folder), tree.Options{}, func(from *tree.Tree) error {
			files = strings.Count(strings.Join(from.Files(""), " "), "challenge.y")
			return ctfcli.Pack(from, &packed)
		}))
		s.Contest(folder, M{"rules": "ctf"})
		for _, updated := range []bool{false, true} {
			s.Admin.Post("/contests/"+folder+"/challenges/import", sitetest.Upload{Type: "application/zip", Content: packed.Bytes()}).
				Expect("refused.#", invalid, "challenges.*.updated", slices.Repeat([]bool{updated}, files-invalid))
			s.Admin.Get("/contests/"+folder+"/tasks").Expect("tasks.#", files-invalid)
		}
	}
}

func TestAnImportedCTFdExportHasItsOfficialResult(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(testenv.Shared(t, "contests/fallctf2024/expected.csv"))
	if err != nil {
		t.Fatal(err)
	}
	official, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	export := sitetest.Zip(t, os.DirFS(testenv.Shared(t, "contests/fallctf2024/export")))
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Admin.Post("/contests/import/ctfd?slug=c&accounts=true", export).Expect("entrants", 135, "submissions", 3053)
		var rows []board.Row
		s.Must(s.Boards.Read(t.Context(), contestID(s), func(b *board.Board) { rows = b.Table(board.Jury, "").Rows }))
		got := [][]string{official[0]}
		for _, row := range rows {
			entrant, err := s.Contests.Entrant(t.Context(), contestID(s), row.Entrant)
			s.Must(err)
			got = append(got, []string{fmt.Sprint(row.Rank), entrant.ExternalID, row.Score.String()})
		}
		expect(s, got, official)
		expectNoDrift(s)
		s.Admin.Try("POST", "/contests/import/ctfd?slug=c", export).Refused(409, "slug_taken")
	})
}

func TestAnOldExportInUserModeImports(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	admin, err := s.Accounts.FirstAdmin(t.Context())
	s.Must(err)
	imported, err := s.Imports.ImportCTFd(t.Context(), admin, testenv.Shared(t, "contests/practice-ctf"), importing.CTFdOptions{Slug: "c"})
	s.Must(err)
	expect(s, []int{imported.Tasks, imported.Entrants, imported.Accounts, imported.Submissions}, "[251 183 0 12938]")
}

func TestAnExportBringsItsPlayersHintsAndFiles(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		files := map[string]string{"uploads/x/note.txt": "a note"}
		for table, rows := range map[string]string{
			"config":     `{"key":"user_mode","value":"teams"},{"key":"end","value":"4000000000"}`,
			"challenges": `{"id":1,"name":"One","value":100,"connection_info":"nc host 1"}`,
			"flags":      `{"id":1,"challenge_id":1,"type":"static","content":"yes"},{"id":2,"challenge_id":1,"type":"regex","content":"(?!x)"}`,
			"hints":      `{"id":4,"challenge_id":1,"content":"Say yes.","cost":10}`,
			"files":      `{"id":1,"challenge_id":1,"location":"x/note.txt"}`,
			"teams":      `{"id":1,"name":"Reds","captain_id":2}`,
			"users": `{"id":1,"name":"admin","team_id":1,"email":"same@example.org"},{"id":2,"name":"Ada ` +
				`L!","team_id":1,"email":"same@example.org"}`,
			"submissions": `{"id":1,"challenge_id":1,"user_id":2,"team_id":1,"type":"correct","provided":"yes","date":"2024-01-01T10:00:00"}`,
			"unlocks":     `{"id":1,"user_id":2,"team_id":1,"type":"hints","target":4,"date":"2024-01-01T10:00:00"}`,
			"awards":      `{"id":1,"user_id":2,"team_id":1,"name":"Hint 4","value":-10,"date":"2024-01-01T10:00:00"}`,
		} {
			files["db/"+table+".json"] = `{"results":[` + rows + `]}`
		}
		s.Admin.Post("/contests/import/ctfd?slug=c&accounts=true", sitetest.Zip(t, sitetest.Files(files))).Expect("accounts", 2, "warnings.#", 3)
		player := sitetest.NewClient(t, s.URL, s.Admin.Post("/users/admin-2/tokens", M{}).Text("token"))
		player.Get(base+"/board").Expect("rows.0.score", 90)
		player.Get(base+"/tasks/one").Expect("hints.0.markdown", "Say yes.", "connection", "nc host 1", "attachments.0.name", "note.txt")
		player.Get(base+"/submissions").Expect("submissions.*.user", "[ada-l]")
	})
}

func TestAChallengeNeverOpensWithoutItsPrerequisite(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil, "a")
	ada, tooLong := s.Entrant("c", "ada"), strings.Repeat("x", 201)
	needing := func(title, required string) string {
		return fmt.Sprintf("name: %s\nflags: [x]\nrequirements: [%s]\n", title, required)
	}
	sync := func(files map[string]string) sitetest.Reply {
		return s.Admin.Post(base+"/challenges/import", sitetest.Zip(t, sitetest.Files(files)))
	}
	sync(map[string]string{
		"1/challenge.yml": needing("B", tooLong), "2/challenge.yml": needing("C", "Unread"), "3/challenge.yml": needing("D", "7"),
		"4/challenge.yml": needing("E", "Title a"), "5/challenge.yml": needing(tooLong, ""), "6/challenge.yml": "name: Unread\nvalue: many\n",
	}).Expect("refused.#", 2, "challenges.0.warnings.#", 1, "challenges.1.warnings.#", 1, "challenges.3.warnings", "",
		"challenges.2.warnings", "[It requires 7, which the contest does not have. It is held back until the jury releases it.]")
	ada.Get(base+"/tasks").Expect("tasks.*.label", "[a e]", "tasks.*.missing", "[<nil> [a]]")

	sync(map[string]string{"4/challenge.yml": needing("E", "Titel a")}).Expect("challenges.0.warnings.#", 1)
	ada.Get(base+"/tasks").Expect("tasks.*.missing", "[<nil> [a]]")

	contestFile := sitetest.Zip(t, sitetest.Files(map[string]string{
		"podium.yaml": "slug: c\ntasks:\n  - path: all\n", "all/f/challenge.yml": needing("F", "Lost"),
		"all/g/challenge.yml": needing("G", "Title a"),
	}))
	s.Admin.Post("/contests/apply", contestFile)
	s.Admin.Post("/contests/apply", contestFile).Expect("changes.#", 0)
	ada.Get(base+"/tasks").Expect("tasks.*.label", "[a e g]", "tasks.*.missing", "[<nil> [a] [a]]")
}

func TestAServiceThatAnImportLacksStaysWithAWarning(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	open(s, nil)
	sync := func(settings string) sitetest.Reply {
		files := map[string]string{"a/challenge.yml": "name: A\nflags: [x]\nimage: vault:1\nport: 1\n" + settings}
		return s.Admin.Post(base+"/challenges/import", sitetest.Zip(t, sitetest.Files(files)))
	}
	sync("")
	sync("").Expect("challenges.0.warnings", "")
	expect(s, strings.Contains(sync("service: false").Text("challenges.0.warnings"), "the present one stays"), true)
	s.Admin.Get("/problems/a/challenge").Expect("service.image", "vault:1")
}
