package api

import (
	"context"

	"podium/internal/http/route"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/text/locale"
)

func init() {
	subject(func(a *api) {
		// Until it has given a code, a session's browser is a visitor.
		const anyone = route.Anyone | route.Always
		handleBody(a, "POST /session/code", anyone, "Give this session's second factor", func(c *route.Call, body codeBody) (userReply, error) {
			user, err := a.Accounts.GiveCode(c, c.SessionSecret(), body.Code)
			if err != nil {
				return userReply{}, err
			}
			return userOf(user), nil
		})
		handleBody(a, "POST /session/second-factor", anyone, "Set up a second factor for this session's user, which ends their other sessions",
			func(c *route.Call, body newFactorBody) (recoveryReply, error) {
				codes, err := a.Accounts.AddSecondFactor(c, c.SessionSecret(), body.Secret, body.Code)
				return recoveryReply{codes}, err
			})
		handleBody(a, "POST /users/{user}/second-factor/recovery-codes", route.Self, "Replace the recovery codes",
			func(c *route.Call, body codeBody) (recoveryReply, error) {
				codes, err := a.Accounts.RenewRecoveryCodes(c, c.Subject, body.Code)
				return recoveryReply{codes}, err
			})
		handleBody(a, "POST /users/{user}/second-factor/remove", route.Self, "Remove a second factor; one's own takes a code",
			func(c *route.Call, body codeBody) (nothing, error) {
				return nothing{}, a.Accounts.RemoveSecondFactor(c, c.User, c.Subject, body.Code)
			})
		handle(a, "GET /site/second-factor", route.Admin, "Read who must have a second factor",
			func(c *route.Call, _ *nothing) (account.FactorPolicy, error) { return a.Accounts.FactorPolicy(c) })
		handleBody(a, "PATCH /site/second-factor", route.Admin, "Change who must have a second factor", a.updateFactorPolicy)
	})
}

type codeBody struct {
	Code string `json:"code,omitempty" maxLength:"64" doc:"The authenticator's six digits, or a recovery code. Each works once."`
}

type newFactorBody struct {
	Secret string `json:"secret" pattern:"^[A-Z2-7]{32}$" doc:"160 random bits in base 32, for TOTP with SHA-1, six digits and 30 seconds."`
	Code   string `json:"code" maxLength:"64" doc:"Its present code."`
}

type recoveryReply struct {
	RecoveryCodes []string `json:"recovery_codes" doc:"They cannot be read again."`
}

func (a *api) updateFactorPolicy(c *route.Call, body patch[account.FactorPolicy]) (updated account.FactorPolicy, err error) {
	err = a.DB.Tx(c, func(ctx context.Context) error {
		var before account.FactorPolicy
		updated, err = a.Accounts.UpdateFactorPolicy(ctx, func(policy *account.FactorPolicy) error {
			before = *policy
			return merge(body, policy, account.FactorPolicy{})
		})
		if err != nil || updated == before {
			return err
		}
		description := locale.Say("No longer demands a second factor of staff.")
		if updated.DemandedOfStaff {
			description = locale.Say("Demanded a second factor of staff.")
		}
		return a.Audit.Record(ctx, 0, c.User, audit.Action{Code: "second_factor_policy_changed", Description: description})
	})
	return updated, err
}
