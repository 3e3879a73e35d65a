package secrecy

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"podium/internal/testing/sitetest"
)

// These tests take out of the database what data format 1 did not store.

func TestANameFromBeforeAnUpgradeCannotBeImitated(t *testing.T) {
	s, _, _ := newTeam(t)
	s.Must(s.DB.Exec(t.Context(), "UPDATE entrants SET look_key = ''"))
	s.User("bob").Try("POST", "/contests/c/entrants", M{"team": "\u0410lpha Bees"}).Refused(409, "name_taken")
}

func TestAProblemMadePrivateBeforeAnUpgradeIsLentAsItStoodThen(t *testing.T) {
	s, _, _ := newLoan(t)
	s.Admin.Patch("/problems/sum", M{"public": false, "title": "At the upgrade"})
	var stored []byte
	var details M
	s.Must(s.DB.Get(t.Context(), &stored, "SELECT details FROM problems"))
	s.Must(json.Unmarshal(stored, &details))
	delete(details, "last_public")
	stored, err := json.Marshal(details)
	s.Must(err)
	s.Must(s.DB.Exec(t.Context(), "UPDATE problems SET details = ?", string(stored)))
	s.Admin.Patch("/problems/sum", M{"title": "zqexam"})
	s.Visitor.Get("/contests/own/tasks/A").Expect("title", "At the upgrade")
}

func TestStaffWhoLeaveLoseHomeworkThatWasRemovedBeforeAnUpgrade(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Class("s")
		c := s.Class("cs")
		c.Homework("old", nil)
		c.Teacher.Delete(c.Path + "/homework/old")
		s.Must(s.DB.Exec(t.Context(), "DELETE FROM course_contests"))
		paths, err := filepath.Glob("../../store/db/migrations/*_removed_homework.sql")
		s.Must(err)
		migration, err := os.ReadFile(paths[0])
		s.Must(err)
		s.Must(s.DB.Exec(t.Context(), string(migration)))
		s.Restart()
		c.Assistant.Get("/contests/old")
		c.Teacher.Delete(c.Path + "/members/" + c.Assistant.Name)
		c.Assistant.Try("GET", "/contests/old", nil).Refused(404, "contest_not_found")
		c.Teacher.Get(c.Path+"/homework").Expect("homework.#", 0)
	})
}
