package api

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/http/route"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/store/db"
	"podium/internal/text/locale"
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /users", route.Admin, "Create a user", a.createUser)
		handle(a, "GET /users", route.Admin, "List users", a.listUsers)
		handle(a, "GET /users/{user}", route.Self, "Read a user", func(c *route.Call, _ *nothing) (userReply, error) {
			return userOf(c.Subject), nil
		})
		handleBody(a, "PATCH /users/{user}", route.Self, "Change a user", a.updateUser)
		handleBody(a, "POST /users/{user}/password-link", route.Admin, "Make a one-time link with which a user sets a password", a.passwordLink)
		handleBody(a, "POST /users/{user}/tokens", route.Self|route.Always, "Create an API token", a.createToken)
		handle(a, "GET /users/{user}/tokens", route.Self, "List API tokens", a.listTokens)
		handle(a, "DELETE /users/{user}/tokens/{id}", route.Self, "Revoke an API token", func(c *route.Call, _ *nothing) (nothing, error) {
			return nothing{}, a.Accounts.RevokeToken(c, c.Subject, c.ID("id"))
		})
	})
}

// UserFields is what can change about a user.
type UserFields struct {
	DisplayName string       `json:"display_name,omitempty"`
	Email       string       `json:"email,omitempty"`
	Role        account.Role `json:"role,omitempty" doc:"member, staff or admin. Only an administrator changes it."`
	Suspended   bool         `json:"suspended,omitempty" doc:"Ends the user's sessions, tokens and sockets, and refuses new ones. Only an administrator changes it."`
}

type userReply struct {
	Name string `json:"name"`
	UserFields
	Avatar string         `json:"avatar,omitempty"`
	Origin account.Origin `json:"origin,omitempty" doc:"What made the account, such as sign-up, admin, ldap, oidc or contest:7."`

	HasSecondFactor bool `json:"has_second_factor,omitempty" doc:"If so, a new session works once it has posted to /session/code."`
}

func userOf(user *account.User) userReply {
	return userReply{
		user.Name,
		UserFields{user.DisplayName, user.Email, user.Role, user.Suspended},
		contest.AvatarPath(user.Avatar),
		user.Origin,
		user.HasSecondFactor,
	}
}

type createUserBody struct {
	Name        string       `json:"name"`
	Password    string       `json:"password,omitempty" doc:"Without one, the user can only use tokens and one-time links."`
	DisplayName string       `json:"display_name,omitempty"`
	Email       string       `json:"email,omitempty"`
	Role        account.Role `json:"role,omitempty" doc:"member, staff or admin."`
}

func (a *api) createUser(c *route.Call, body createUserBody) (created userReply, err error) {
	wanted := account.NewUser{
		Name:        body.Name,
		DisplayName: body.DisplayName,
		Email:       body.Email,
		Role:        body.Role,
		Origin:      account.ByAdmin,
		By:          c.User,
	}
	if body.Password != "" {
		if wanted.PasswordHash, err = account.HashPassword(c, body.Password); err != nil {
			return created, err
		}
	}
	err = a.DB.Tx(c, func(ctx context.Context) error {
		user, err := a.Accounts.Create(ctx, wanted)
		if err != nil {
			return err
		}
		created = userOf(user)
		return a.Audit.Record(ctx, 0, c.User,
			audit.Action{Code: "user_created", Description: locale.Say("Created the user %s as %s.", user.Name, user.Role)})
	})
	return created, err
}

type searchQuery struct {
	db.Page
	Search string `query:"q" maxLength:"200" doc:"A part of the name."`
}

type userList struct {
	Users []userReply `json:"users"`
	More
}

func (a *api) listUsers(c *route.Call, query *searchQuery) (userList, error) {
	users, next, err := a.Accounts.List(c, query.Search, query.Page)
	return userList{each(users, userOf), moreAfter(next)}, err
}

func (a *api) updateUser(c *route.Call, body patch[UserFields]) (updated userReply, err error) {
	err = a.DB.Tx(c, func(ctx context.Context) error {
		user, err := a.Enrolment.UpdateUser(ctx, c.Subject.ID, func(user *account.User) error {
			fields := userOf(user).UserFields
			if err := merge(body, &fields, UserFields{Role: account.Member}); err != nil {
				return err
			}
			if err := c.Check(route.Admin); (fields.Role != user.Role || fields.Suspended != user.Suspended) && err != nil {
				return err
			}
			if fields.Email != user.Email && !c.User.IsAdmin() {
				if err := a.Accounts.CheckOwnEmail(ctx, fields.Email); err != nil {
					return err
				}
			}
			user.DisplayName, user.Email, user.Role, user.Suspended = fields.DisplayName, fields.Email, fields.Role, fields.Suspended
			return nil
		})
		if err != nil {
			return err
		}
		updated = userOf(user)
		if err := a.recordProfileChange(ctx, c, user); err != nil {
			return err
		}
		for _, action := range userChanges(c.Subject, user) {
			db.AfterCommit(ctx, a.Boards.Recheck)
			if err := a.Audit.Record(ctx, 0, c.User, action); err != nil {
				return err
			}
		}
		return nil
	})
	return updated, err
}

// recordProfileChange notes what an administrator has done to another's name, address or picture.
func (a *api) recordProfileChange(ctx context.Context, c *route.Call, changed *account.User) error {
	profile := func(user *account.User) map[string]json.RawMessage {
		return audit.Snapshot(map[string]string{"display_name": user.DisplayName, "email": user.Email, "avatar": user.Avatar})
	}
	changes := audit.Changes(profile(c.Subject), profile(changed))
	if len(changes) == 0 || c.User.Is(changed.ID) {
		return nil
	}
	return a.Audit.Record(ctx, 0, c.User,
		audit.Action{Code: "user_changed", Description: locale.Say("Changed %s: %s.", changed.Name, strings.Join(changes, ", "))})
}

func userChanges(before, user *account.User) (actions []audit.Action) {
	if user.Role != before.Role {
		description := audit.WithOld(locale.Say("Gave %s the role %s.", user.Name, user.Role), before.Role)
		actions = append(actions, audit.Action{Code: "role_changed", Description: description})
	}
	if user.Suspended && !before.Suspended {
		actions = append(actions, audit.Action{Code: "user_suspended", Description: locale.Say("Suspended %s.", user.Name)})
	} else if before.Suspended && !user.Suspended {
		actions = append(actions, audit.Action{Code: "user_restored", Description: locale.Say("Lifted the suspension of %s.", user.Name)})
	}
	return actions
}

type linkReply struct {
	Path string `json:"path" doc:"Good for a day, and for one use."`
}

func (a *api) passwordLink(c *route.Call, _ nothing) (link linkReply, err error) {
	err = a.DB.Tx(c, func(ctx context.Context) error {
		user, err := a.Accounts.ByName(ctx, c.Path("user"))
		if err != nil {
			return err
		}
		if link.Path, err = a.Accounts.PasswordLink(ctx, c.User, user); err != nil {
			return err
		}
		return a.Audit.Record(ctx, 0, c.User,
			audit.Action{Code: "password_link_made", Description: locale.Say("Made a password link for %s.", user.Name)})
	})
	return link, err
}

type createTokenBody struct {
	Label string `json:"label,omitempty" doc:"What the token is for."`
}

type secretReply struct {
	Token string `json:"token" doc:"It cannot be read again."`
}

func (a *api) createToken(c *route.Call, body createTokenBody) (created secretReply, err error) {
	err = a.DB.Tx(c, func(ctx context.Context) (err error) {
		if created.Token, err = a.Accounts.CreateToken(ctx, c.Subject, body.Label); err != nil || c.User.Is(c.Subject.ID) {
			return err
		}
		return a.Audit.Record(ctx, 0, c.User,
			audit.Action{Code: "token_made", Description: locale.Say("Made an API token for %s.", c.Subject.Name)})
	})
	return created, err
}

type tokenReply struct {
	ID        int64     `json:"id"`
	Label     string    `json:"label,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

type tokenList struct {
	Tokens []tokenReply `json:"tokens"`
}

func (a *api) listTokens(c *route.Call, _ *nothing) (tokenList, error) {
	tokens, err := a.Accounts.Tokens(c, c.Subject)
	return tokenList{each(tokens, func(t account.Credential) tokenReply { return tokenReply{t.ID, t.Label, t.CreatedAt.Time} })}, err
}
