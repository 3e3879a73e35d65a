package teamlist

import (
	"strings"
	"testing"

	"podium/internal/format/sheet"
	"podium/internal/text/fault"
)

func FuzzRead(f *testing.F) {
	f.Add("Team;School;User name;Seat\r\nAces;Delft;ada;1\r\nAces;;bob;\r\n")
	f.Add(`[{"id": "1", "name": "Aces", "group_ids": ["a"], "location": {"description": "A1"}}]`)
	f.Add("- {id: 1, username: ada, password: secret, type: team, team_id: 1}\n")
	f.Add("accounts\t1\nteam\tAces\tteam-001\tsecret\n")
	f.Add("teams\t1\n1\t7\t3\tAces\tDelft\tTUD\tNLD\n")
	f.Fuzz(func(t *testing.T, content string) {
		list, err := Read(strings.NewReader(content), sheet.Options{})
		if err != nil && fault.As(err) == nil {
			t.Fatalf("not a refusal: %v", err)
		}
		if err == nil && max(len(list.Teams), len(list.Accounts)) > MaxEntries {
			t.Error("the limit on entries did not hold")
		}
	})
}
