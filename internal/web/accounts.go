package web

import "podium/internal/route"

func init() {
	subject(func(p *pages) {
		p.page("/sign-in", route.Anyone, "sign-in", nil)
		p.page("/sign-up", route.Anyone, "sign-up", nil)
		p.page("/setup", route.Anyone, "setup", nil)
		p.page("/password", route.Anyone, "password", nil)
		p.page("/settings", route.SignedIn, "settings", func(c *route.Call) (values, error) {
			tokens, err := p.Accounts.Tokens(c, c.User)
			return values{"Tokens": tokens}, err
		})
	})
}
