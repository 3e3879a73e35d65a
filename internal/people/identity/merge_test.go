package identity_test

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/testing/sitetest"
)

func TestAMergeLeavesOneAccountWithAllThatBothHad(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Class("algo", "007", "bob").Homework("hw", nil, "A")
		atCampus := account.Identity{Provider: "oidc", Subject: "ada", Name: "ada"}
		_, err := s.Accounts.Recognize(t.Context(), atCampus)
		s.Must(err)
		ada, listed, bob := s.As("ada"), s.As("007"), s.As("bob")
		s.Admin.Put("/courses/algo/members/ada", M{})
		s.Contest("open", nil, "A")
		s.Contest("judged", M{"visibility": "private"})
		s.Admin.Put("/contests/judged/jury/ada", M{"role": "observer"})
		listed.Try("GET", "/contests/judged", nil).Refused(404, "contest_not_found")
		ada.Post("/contests/open/entrants", M{})
		slug := s.Import(sitetest.SumPackage())
		s.Admin.Patch("/problems/"+slug, M{"public": true})
		for _, user := range []*sitetest.Client{ada, listed} {
			user.Post("/problems/"+slug+"/submissions", M{"language": "cpp", "source": sitetest.RightCpp})
			s.Judge(spec.Accepted)
		}
		sent := ada.Submit("open", "A")
		s.Judge(spec.Accepted)
		for _, user := range []*sitetest.Client{ada, bob} {
			user.Submit("hw", "A")
			s.Judge(spec.Accepted)
		}

		s.Admin.Try("POST", "/users/ada/merge", M{"into": "bob"}).Refused(409, "both_competed")
		s.Admin.Try("POST", "/users/ada/merge", M{"into": "ADA"}).Refused(422, "same_user")
		s.Admin.With("Prefer", "caution").Try("POST", "/users/ada/merge", M{"into": "007"}).Refused(409, "merges_users")
		ada.Get("/session")
		s.Admin.Post("/users/ada/merge", M{"into": "007"}).Expect("name", "007")

		s.Admin.Try("GET", "/users/ada", nil).Refused(404, "user_not_found")
		ada.Try("GET", "/session", nil).Refused(401, "invalid_token")
		listed.Try("GET", "/session", nil).Refused(401, "invalid_token")
		known, err := s.Accounts.Recognize(t.Context(), atCampus)
		if err != nil || known.Name != "007" {
			t.Fatalf("the provider now leads to %v: %v", known, err)
		}
		kept := s.As("007")
		kept.Get("/contests/judged")
		kept.Get(fmt.Sprint("/submissions/", sent)).Expect("verdict", "AC")
		kept.Submit("open", "A")
		s.Admin.Get("/contests/open/board").Expect("total", 1, "rows.0.solved", 1)
		s.Admin.Get("/contests/hw/board?view=jury").Expect("total", 2, "rows.*.score", "[100 100]")
		s.Admin.Get("/archive/ranking").Expect("rows.*.name", "[007]", "rows.0.solved", 1)
		// The course still knows the work as theirs after they have left and come back.
		s.Admin.Delete("/courses/algo/members/007")
		s.Admin.Put("/courses/algo/members/007", M{})
		s.Admin.Get("/contests/hw/board?view=jury").Expect("total", 2, "rows.*.score", "[100 100]")
	})
}

func TestAMergeKeepsThePersonsOwnPasswordAndSecondFactor(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Class("algo", "007")
	s.Admin.Post("/users", M{"name": "ada", "password": password, "role": "staff"})
	signIn(s, "ada").Post("/session/second-factor", M{"secret": factorSecret, "code": codeIn(factorSecret, 0)})
	s.Admin.Try("POST", "/users/ada/merge", M{"into": "007"}).Refused(409, "higher_role")
	s.Admin.Patch("/users/ada", M{"role": "member"})
	window := s.Admin.Window()
	window.Go("/admin/users/ada")
	window.Fill("into", "007")
	window.Click("button", "Merge")
	window.Click("dialog button", "Go on")
	window.See("h1", "007")
	browser := signIn(s, "ada")
	browser.Try("GET", "/session", nil).Refused(401, "second_factor_needed")
	browser.Post("/session/code", M{"code": codeIn(factorSecret, 30*time.Second)}).Expect("name", "007")
}

func TestAMergeKnowsEveryUniqueKeyThatHasAUser(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	known, needed := map[string]bool{}, map[string]bool{}
	for _, holder := range s.Holders.All() {
		for _, rows := range holder.Rows {
			if rows.User == "" || rows.Unmerged {
				continue
			}
			var keys []sql.NullString
			s.Must(s.DB.Select(t.Context(), &keys, `SELECT (SELECT group_concat(name, ', ') FROM pragma_index_info(l.name))
				FROM pragma_index_list(?) l WHERE l."unique"
				UNION SELECT group_concat(name, ', ') FROM (SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk)`, rows.Table, rows.Table))
			for _, key := range keys {
				if slices.Contains(strings.Split(key.String, ", "), rows.User) {
					needed[rows.Table+" ("+key.String+")"] = true
				}
			}
			if rows.Unique != "" {
				known[rows.Table+" ("+rows.Unique+")"] = true
			}
		}
	}
	for key := range needed {
		if !known[key] {
			t.Errorf("no Rows.Unique names the key %s", key)
		}
	}
	if len(known) != len(needed) {
		t.Errorf("Rows name %d keys, and the schema has %d", len(known), len(needed))
	}
}
