package identity_test

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"podium/internal/testing/sitetest"
)

// entraUser has the claims of Microsoft Entra's ID token. Its UserInfo has the address, and no word on whether that is verified.
type entraUser M

func (u entraUser) ID() string { return u["sub"].(string) }

func (u entraUser) Userinfo([]string) ([]byte, error) {
	return json.Marshal(M{"sub": u["sub"], "email": u["email"]})
}

func (u entraUser) Claims(_ []string, standard *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	all := jwt.MapClaims{"iss": standard.Issuer, "aud": standard.Audience, "exp": standard.ExpiresAt, "nonce": standard.Nonce}
	maps.Copy(all, u)
	return all, nil
}

func TestEntraLinksARostersStudentAndKeepsARoleWhoseGroupsItWithholds(t *testing.T) {
	t.Parallel()
	s, provider := siteWithProvider(t)
	s.Config.OIDC.TrustedDomains = []string{"students.example.edu"}
	s.Restart()
	s.Admin.Post("/courses", M{"slug": "algo", "title": "Algorithms"})
	s.Admin.Post("/courses/algo/roster",
		sitetest.CSV("username,name,email\n007,Ada,ada@example.edu\n008,Bob,bob@students.example.edu\n009,Cyd,cyd@oldstudents.example.edu\n"))
	signIn := func(user entraUser) sitetest.Reply {
		browser, answer := visit(s, provider, user)
		return browser.Try("POST", "/session/oidc", answer)
	}
	signIn(entraUser{"sub": "eve", "email": "ada@example.edu", "groups": "students", "xms_edov": false}).Expect("name", "ada")
	signIn(entraUser{"sub": "ada", "email": "Ada@example.edu", "groups": "it", "xms_edov": true}).Expect("name", "007", "role", "admin")
	signIn(entraUser{"sub": "bob", "email": "bob@students.example.edu", "groups": "students"}).Expect("name", "008")
	signIn(entraUser{"sub": "cyd", "email": "cyd@oldstudents.example.edu", "groups": "students"}).Expect("name", "cyd")

	overage, source := M{"groups": "src1"}, M{"src1": M{"endpoint": provider.Issuer() + "/getMemberObjects"}}
	signIn(entraUser{"sub": "ada", "_claim_names": overage, "_claim_sources": source}).Expect("role", "admin")
	signIn(entraUser{"sub": "ada", "hasgroups": true}).Expect("role", "admin")
	s.Admin.Get("/audit").Expect("entries.0.description",
		"007 keeps the role admin: oidc named none of their groups, because there are too many. Have it send only this site's groups.")
	signIn(entraUser{"sub": "dan", "_claim_names": overage, "_claim_sources": source}).Refused(403, "groups_withheld")
	signIn(entraUser{"sub": "ada"}).Refused(403, "not_in_group")
}
