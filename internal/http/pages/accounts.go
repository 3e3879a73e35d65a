package pages

import (
	"podium/internal/http/route"
	"podium/internal/people/account"
	"podium/internal/people/identity"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/sign-in", route.Anyone|route.Always, "sign-in", p.loadWaysIn)
		addPage(p, "/sign-up", route.Anyone, "sign-up", p.loadWaysIn)
		addPage(p, "/sign-up/confirmed", route.Anyone, "sign-up", func(*route.Call) (*waysInData, error) {
			return &waysInData{Confirmed: true}, nil
		})
		addPage(p, "/password/forgotten", route.Anyone|route.Always, "password-forgotten", p.loadWaysIn)
		addPage(p, "/setup", route.Anyone, "setup", nothing)
		addPage(p, "/password", route.Anyone|route.Always, "password", nothing)
		addPage(p, "/settings", route.SignedIn, "settings", func(c *route.Call) (*tokensData, error) {
			tokens, err := p.Accounts.Tokens(c, c.User)
			return &tokensData{Tokens: tokens}, err
		})
	})
}

type tokensData struct{ Tokens []account.Credential }

type waysInData struct {
	Policy                account.Policy
	HasMail, HasDirectory bool
	Providers             []identity.Provider
	// Confirmed says that the reader has come by a mailed link.
	Confirmed bool
}

func (p *pages) loadWaysIn(c *route.Call) (*waysInData, error) {
	policy, err := p.Accounts.Policy(c)
	return &waysInData{Policy: policy, HasMail: p.Accounts.HasMail(), HasDirectory: p.Accounts.HasDirectory(), Providers: p.Providers}, err
}
