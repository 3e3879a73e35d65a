package identity_test

import (
	"testing"

	"podium/internal/people/account"
	"podium/internal/testing/sitetest"
)

func TestAListThatPairsOnePersonsNameWithAnothersAddressMakesNoSharedAccount(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", nil)
		s.Admin.Post("/contests/c/entrants/import",
			sitetest.CSV("username,email\nada,eve@example.edu\nmal,bob@example.edu\ncyd,Cyd@example.edu\ndan,dan@example.edu\n"))
		byName := func(name string) account.Identity {
			return account.Identity{Provider: "cas", Subject: name, Name: name, NameIsTheirs: true, Email: name + "@example.edu"}
		}
		byAddress := func(name string) account.Identity {
			return account.Identity{Provider: "oidc", Subject: name, Name: name, Email: name + "@example.edu", EmailVerified: true}
		}
		for _, step := range []struct {
			who  account.Identity
			gets string
		}{
			{byAddress("eve"), "ada"},
			{byName("ada"), "ada-2"},
			{byName("mal"), "mal"},
			{byAddress("bob"), "bob"},
			{byName("cyd"), "cyd"},
			{byAddress("cyd"), "cyd"},
			{byAddress("dan"), "dan"},
			{byName("dan"), "dan"},
		} {
			if user, err := s.Accounts.Recognize(t.Context(), step.who); err != nil || user.Name != step.gets {
				t.Errorf("%s at %s got %v (%v), want %s", step.who.Name, step.who.Provider, user, err, step.gets)
			}
		}
	})
}
