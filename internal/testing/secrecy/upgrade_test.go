package secrecy

import (
	"encoding/json"
	"testing"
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
