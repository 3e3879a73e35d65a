package api

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/http/route"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/people/brand"
	"podium/internal/people/picture"
	"podium/internal/text/locale"
)

func init() {
	subject(func(a *api) {
		handle(a, "GET /site", route.Anyone|route.Always, "Read the site's name, logo and front page",
			func(c *route.Call, _ *nothing) (siteReply, error) {
				return siteOf(a.Brand.Get(c))
			})
		handleBody(a, "PATCH /site", route.Admin, "Change the site's name or front page",
			func(c *route.Call, body patch[brand.Texts]) (siteReply, error) {
				return siteOf(a.Brand.Update(c, c.User, func(b *brand.Brand) error {
					return merge(body, &b.Texts, brand.Texts{}, brand.Texts{Name: b.Shown(), FrontPage: b.FrontPage})
				}))
			})
		handle(a, "PUT /site/logo", route.Admin, "Set the site's logo", a.setLogo, takesPicture)
		handle(a, "DELETE /site/logo", route.Admin, "Remove the site's logo", a.setLogo)
		handle(a, "GET /site/sign-up", route.Anyone, "Read who may sign up", func(c *route.Call, _ *nothing) (account.Policy, error) {
			return a.Accounts.Policy(c)
		})
		handleBody(a, "PATCH /site/sign-up", route.Admin, "Change who may sign up", a.updateSignUp)
	})
}

type siteReply struct {
	brand.Texts
	Logo string `json:"logo,omitempty" doc:"The path of a picture."`
}

func siteOf(b brand.Brand, err error) (siteReply, error) {
	return siteReply{brand.Texts{Name: b.Shown(), FrontPage: b.FrontPage}, contest.AvatarPath(b.Logo)}, err
}

func (a *api) setLogo(c *route.Call, _ *nothing) (siteReply, error) {
	var updated brand.Brand
	err := a.replacePicture(c, picture.Logo, func(replace func(*string)) (err error) {
		updated, err = a.Brand.Update(c, c.User, func(b *brand.Brand) error {
			replace(&b.Logo)
			return nil
		})
		return err
	})
	return siteOf(updated, err)
}

func (a *api) updateSignUp(c *route.Call, body patch[account.Policy]) (policy account.Policy, err error) {
	err = a.DB.Tx(c, func(ctx context.Context) error {
		var before account.Policy
		policy, err = a.Accounts.UpdatePolicy(ctx, func(policy *account.Policy) error {
			before = *policy
			return merge(body, policy, account.Policy{})
		})
		if err != nil {
			return err
		}
		description := audit.WithChanges(locale.Say("Changed who may sign up."), before, policy)
		return a.Audit.Record(ctx, 0, c.User, audit.Action{Code: "sign_up_changed", Description: description})
	})
	return policy, err
}
