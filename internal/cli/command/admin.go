package command

import (
	"context"
	"fmt"
	"log/slog"

	"podium/internal/people/account"
	"podium/internal/site"
	"podium/internal/store/db"
)

func init() { register("admin", "Get into a site from the machine that it runs on.", &adminCommand{}) }

type adminCommand struct {
	Token adminTokenCommand `cmd:"" help:"Print an administrator's API token, creating the first administrator if need be."`
	Link  adminLinkCommand  `cmd:"" help:"Print the path of a one-time link that sets a user's password."`

	RemoveSecondFactor adminFactorCommand `cmd:"" help:"Remove a user's second factor, and end their sessions."`
}

// withSite runs work on a site's data, which a server may be using meanwhile.
func (f siteFlags) withSite(ctx context.Context, work func(*site.Site) error) error {
	s, err := site.Open(ctx, f.config())
	if err != nil {
		return err
	}
	defer s.Close()
	return work(s)
}

type adminTokenCommand struct{ siteFlags }

func (c *adminTokenCommand) Run(ctx context.Context) error {
	return c.withSite(ctx, func(s *site.Site) error {
		admin, err := s.Accounts.FirstAdmin(ctx)
		if err != nil {
			return err
		}
		token, err := s.Accounts.CreateToken(ctx, admin, "podium admin token")
		if err == nil {
			fmt.Println(token)
		}
		return err
	})
}

type adminLinkCommand struct {
	siteFlags
	User string `arg:"" optional:"" help:"Whose password. The default is the first administrator's."`
}

func (c *adminLinkCommand) Run(ctx context.Context) error {
	if err := db.RefuseIfAbsent(c.DB, c.Data); err != nil {
		return err
	}
	return c.withSite(ctx, func(s *site.Site) (err error) {
		var user *account.User
		if c.User == "" {
			user, err = s.Accounts.FirstAdmin(ctx)
		} else {
			user, err = s.Accounts.ByName(ctx, c.User)
		}
		if err != nil {
			return err
		}
		link, err := s.Accounts.PasswordLink(ctx, nil, user)
		if err == nil {
			slog.Info("put your site's address before this path, and open it within a day")
			fmt.Println(link)
		}
		return err
	})
}

type adminFactorCommand struct {
	siteFlags
	User string `arg:"" help:"Whose second factor."`
}

func (c *adminFactorCommand) Run(ctx context.Context) error {
	if err := db.RefuseIfAbsent(c.DB, c.Data); err != nil {
		return err
	}
	return c.withSite(ctx, func(s *site.Site) error {
		user, err := s.Accounts.ByName(ctx, c.User)
		if err == nil {
			err = s.Accounts.RemoveSecondFactor(ctx, nil, user, "")
		}
		if err == nil {
			fmt.Println(user.Name, "has no second factor now.")
		}
		return err
	})
}
