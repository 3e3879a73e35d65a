package importing_test

import (
	"maps"
	"strings"
	"testing"

	"podium/internal/testing/sitetest"
)

const head = "slug: cup\ntitle: Cup\nrules: icpc\nvisibility: public\nstarts_at: 2020-01-01 10:00Z\nends_at: 2100-01-01 15:00Z\n"

// repository holds a contest file, the package sum and two challenges, with some files replaced.
func repository(t *testing.T, file string, changed map[string]string) sitetest.Upload {
	files := sitetest.SumPackage()
	maps.Copy(files, sitetest.Files(map[string]string{
		"podium.yaml":            file,
		"web/door/challenge.yml": "name: Door\ncategory: web\ndescription: Knock.\nvalue: 100\nflags: ['ctf{door-is-open}']\nstate: hidden\n",
		"web/safe/challenge.yml": "name: Safe\ncategory: web\ndescription: Crack.\nvalue: 200\nflags: ['ctf{safe-is-open}']\n" +
			"requirements: [Door]\n",
	}))
	maps.Copy(files, sitetest.Files(changed))
	return sitetest.Zip(t, files)
}

func TestAContestFileIsAppliedAgainAndAgain(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		apply := func(query, file string, changed map[string]string) sitetest.Reply {
			return s.Admin.Try("POST", "/contests/apply?"+query, repository(t, file, changed))
		}
		const first = head + "tasks:\n- {path: sum, label: A}\n- {path: web/door, label: B, held: false}\n"
		rehearsed := apply("dry_run=true", first, nil).OK().Expect("changes.*.name", "[cup A B]")
		s.Admin.Try("GET", "/contests/cup", nil).Refused(404, "contest_not_found")
		s.Admin.Get("/problems").Expect("problems.#", 0)
		apply("", first, nil).OK().Expect("changes", rehearsed.Text("changes"))

		ada := s.Entrant("cup", "ada")
		ada.Post("/contests/cup/submissions", sitetest.M{"task": "B", "flag": "ctf{door-is-open}"}).Expect("verdict", "AC")
		version := s.Visitor.Get("/contests/cup/board").Text("version")
		apply("", first, nil).OK().Expect("changes.#", 0, "warnings.#", 0)

		const swapped = head + "team_size: 3\ntasks:\n- {path: web/door, label: A}\n- {path: sum, label: B}\n"
		edits := map[string]string{
			"sum/data/secret/1.ans":  "0\n",
			"web/door/challenge.yml": "name: Door\ncategory: web\ndescription: Knock.\nvalue: 100\nflags: ['ctf{new-secret}']\n",
		}
		rehearsed = apply("dry_run=true", swapped,
			edits).OK().Expect("changes.0.fields.*.name", "[team_size]", "changes.1.content", "[flags]", "changes.2.content", "[tests]")
		if strings.Contains(string(rehearsed.Body), "ctf{") {
			t.Errorf("the difference shows a flag: %s", rehearsed.Body)
		}
		s.Visitor.Get("/contests/cup/board").Expect("version", version, "rows.0.cells.*.task", "[B]")
		s.Visitor.Get("/contests/cup").Expect("team_size", 1)
		apply("", swapped, edits).OK().Expect("changes", rehearsed.Text("changes"))
		s.Visitor.Get("/contests/cup/board").Expect("rows.0.cells.*.task", "[A]")
		s.Admin.Get("/problems").Expect("problems.#", 2)

		apply("", head+"tasks: [web/door]", edits).OK().Expect("changes.#", 0, "warnings.#", 1)
		if refused := apply("prune=true", head+"team_size: 5\ntasks: [sum]", edits); refused.Status != 409 {
			t.Errorf("pruning a task with submissions gives %s", refused.Body)
		}
		s.Visitor.Get("/contests/cup").Expect("team_size", 3)
		apply("prune=true", head+"team_size: null\ntasks: [web/door]", edits).OK().Expect("changes.*.action", "[change remove]")
		s.Visitor.Get("/contests/cup/tasks").Expect("tasks.*.title", "[Door]")
	})
}

func TestAFaultyContestFileChangesNothing(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	for file, cause := range map[string]string{
		head + "freeze_at: 2099-01-01 10:00Z":                               "freeze_at",
		head + "team_size: three":                                           "team_size",
		strings.Replace(head, "rules: icpc", "", 1):                         "no rules",
		strings.Replace(head, "starts_at:", "#", 1):                         "needs a start and an end",
		strings.Replace(head, "ends_at:", "#", 1):                           "needs a start and an end",
		head + "tasks:\n- web\n- {path: sum, colour: red}":                  "Line 9 of the contest file: The request is not valid (colour",
		head + "tasks:\n- {path: web, label: A}":                            "holds 2 tasks",
		head + "tasks:\n- {path: sum, label: A}\n- {problem: absent}":       "absent",
		head + "tasks: [{path: sum, label: A}, {path: web/door, label: a}]": "label",
	} {
		if reply := s.Admin.Try("POST", "/contests/apply", repository(t, file, nil)); reply.Status/100 != 4 ||
			!strings.Contains(reply.Text("detail"), cause) {
			t.Errorf("%q gives %s", strings.TrimPrefix(file, head), reply.Body)
		}
	}
	s.Admin.Get("/contests").Expect("contests.#", 0)
	s.Admin.Get("/problems").Expect("problems.#", 0)
}

func TestAContestFileCannotTakeOverAnothersContestOrProblem(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("cup", nil, "A")
	staff := s.User("staff")
	s.Admin.Patch("/users/staff", sitetest.M{"role": "staff"})
	for file, status := range map[string]int{head: 409, strings.Replace(head, "cup", "own", 1) + "tasks: [{problem: sum}]": 404} {
		if reply := staff.Try("POST", "/contests/apply", repository(t, file, nil)); reply.Status != status {
			t.Errorf("%q gives %s", file, reply.Body)
		}
	}
	s.Admin.Put("/contests/cup/jury/staff", sitetest.M{"role": "judge"})
	staff.Try("POST", "/contests/apply",
		repository(t, head+"tasks: [sum]", map[string]string{"sum/data/secret/1.ans": "0\n"})).Refused(403, "not_editor")
}

func TestAFolderOfChallengesKeepsWhatEachSays(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Post("/contests/apply", repository(t, strings.Replace(head, "icpc", "ctf", 1)+"tasks: [web]", nil))
	s.Admin.Get(
		"/contests/cup/tasks",
	).Expect("tasks.*.label", "[door safe]", "tasks.*.points", "[100 200]", "tasks.1.settings.requires", "[door]", "tasks.0.settings.held",
		true)
}
