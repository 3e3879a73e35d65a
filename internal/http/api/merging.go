package api

import "podium/internal/http/route"

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /users/{user}/merge", route.Admin, "Merge a user into another account of the same person", a.mergeUser)
	})
}

type mergeBody struct {
	Into string `json:"into" maxLength:"256" doc:"The user name of the account that stays."`
}

func (a *api) mergeUser(c *route.Call, body mergeBody) (userReply, error) {
	from, err := a.Accounts.ByName(c, c.Path("user"))
	if err != nil {
		return userReply{}, err
	}
	into, err := a.Accounts.ByName(c, body.Into)
	if err != nil {
		return userReply{}, err
	}
	return userOf(into), a.Merging.Merge(c, c.User, from, into)
}
