package pages

import (
	"podium/internal/http/route"
	"podium/internal/people/identity"
)

func init() {
	subject(func(p *pages) {
		p.page("/sign-in", route.Anyone, "sign-in", p.loadWaysIn)
		p.page("/sign-up", route.Anyone, "sign-up", p.loadWaysIn)
		p.page("/sign-up/confirmed", route.Anyone, "sign-up", func(*route.Call) (values, error) { return values{"Confirmed": true}, nil })
		p.page(identity.CallbackPath, route.Anyone, "sign-in-return", nil)
		p.page("/password/forgotten", route.Anyone, "password-forgotten", p.loadWaysIn)
		p.page("/setup", route.Anyone, "setup", nil)
		p.page("/password", route.Anyone, "password", nil)
		p.page("/settings", route.SignedIn, "settings", func(c *route.Call) (values, error) {
			tokens, err := p.Accounts.Tokens(c, c.User)
			return values{"Tokens": tokens}, err
		})
	})
}

func (p *pages) loadWaysIn(c *route.Call) (values, error) {
	policy, err := p.Accounts.Policy(c)
	data := values{"Policy": policy, "HasMail": p.Accounts.HasMail(), "HasDirectory": p.Accounts.HasDirectory()}
	if p.OpenID != nil {
		data["Provider"] = p.OpenID.Label()
	}
	return data, err
}
