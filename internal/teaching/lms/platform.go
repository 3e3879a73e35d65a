package lms

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"slices"
	"time"

	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/store/db"
	"podium/internal/teaching/lti"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// PlatformSettings is what an administrator says of a platform.
type PlatformSettings struct {
	Name string `json:"name,omitempty" doc:"What pages call it. The default is its host."`
	lti.Registration
}

// Platform is one deployment of the tool in a learning platform.
type Platform struct {
	ID int64 `json:"id"`
	PlatformSettings
}

// provider is under what the platform's people are linked. Their ids are the issuer's, so they outlast a registration.
func (p PlatformSettings) provider() account.Origin {
	return account.Origin("lti-" + account.HashSecret(p.Issuer)[:32])
}

func (p PlatformSettings) key() string {
	return account.HashSecret(p.Issuer + "\n" + p.ClientID + "\n" + p.DeploymentID)
}

func (p *PlatformSettings) normalize() error {
	if err := cmp.Or(p.Normalize(), name.Line(locale.Say("The name"), &p.Name)); err != nil {
		return err
	}
	auth, err := url.Parse(p.AuthURL)
	if err == nil {
		p.Name = cmp.Or(p.Name, auth.Hostname())
	}
	return err
}

func (s *Service) selectPlatforms(ctx context.Context, rest string, args ...any) ([]Platform, error) {
	var rows []struct {
		ID       int64                     `db:"id"`
		Settings db.JSON[PlatformSettings] `db:"settings"`
	}
	err := s.db.Select(ctx, &rows, "SELECT id, settings FROM lti_platforms "+rest, args...)
	platforms := make([]Platform, len(rows))
	for i, row := range rows {
		platforms[i] = Platform{row.ID, row.Settings.V}
	}
	return platforms, err
}

// Platforms lists the registered platforms, the oldest first.
func (s *Service) Platforms(ctx context.Context) ([]Platform, error) {
	return s.selectPlatforms(ctx, "ORDER BY id")
}

// Platform returns one platform.
func (s *Service) Platform(ctx context.Context, id int64) (Platform, error) {
	found, err := s.selectPlatforms(ctx, "WHERE id = ?", id)
	if len(found) == 0 {
		return Platform{}, cmp.Or(err, fault.NotFound("platform_not_found", "There is no learning platform %d.", id))
	}
	return found[0], nil
}

// registered returns the deployments of a client at an issuer, or for "" of all its clients. There is at least one.
func (s *Service) registered(ctx context.Context, issuer, clientID string) ([]Platform, error) {
	all, err := s.Platforms(ctx)
	all = slices.DeleteFunc(all, func(p Platform) bool { return p.Issuer != issuer || clientID != "" && p.ClientID != clientID })
	if len(all) == 0 {
		return nil, cmp.Or(err, fault.Forbidden("unknown_platform",
			"No platform is registered here with the issuer %q and the client ID %q. Tell an administrator of this site.",
			name.ForeignLine(issuer), name.ForeignLine(clientID)))
	}
	return all, nil
}

// AddPlatform registers a platform, which can from then on sign its people in.
func (s *Service) AddPlatform(ctx context.Context, by *account.User, settings PlatformSettings) (Platform, error) {
	platform := Platform{PlatformSettings: settings}
	if err := platform.normalize(); err != nil {
		return platform, err
	}
	what := locale.Say("Registered the learning platform %s.", platform.Issuer)
	err := s.changePlatform(ctx, by, what, func(ctx context.Context) (err error) {
		platform.ID, err = s.db.Insert(ctx, "INSERT INTO lti_platforms (registration_key, settings) VALUES (?, ?)",
			platform.key(), db.AsJSON(platform.PlatformSettings))
		return err
	})
	return platform, err
}

// SavePlatform replaces a platform's settings.
func (s *Service) SavePlatform(ctx context.Context, by *account.User, platform Platform) error {
	if err := platform.normalize(); err != nil {
		return err
	}
	return s.changePlatform(ctx, by, locale.Say("Changed the learning platform %s.", platform.Issuer), func(ctx context.Context) error {
		return s.db.Exec(ctx, "UPDATE lti_platforms SET registration_key = ?, settings = ? WHERE id = ?",
			platform.key(), db.AsJSON(platform.PlatformSettings), platform.ID)
	})
}

// RemovePlatform unlinks a platform's courses and forgets it. Their members and all accounts stay.
func (s *Service) RemovePlatform(ctx context.Context, by *account.User, id int64) error {
	platform, err := s.Platform(ctx, id)
	if err != nil {
		return err
	}
	return s.changePlatform(ctx, by, locale.Say("Removed the learning platform %s.", platform.Issuer), func(ctx context.Context) error {
		var courseIDs []int64
		if err := s.db.Select(ctx, &courseIDs, "SELECT course_id FROM lms_links WHERE platform_id = ?", id); err != nil {
			return err
		}
		for _, courseID := range courseIDs {
			if err := s.forgetLink(ctx, courseID); err != nil {
				return err
			}
		}
		return s.db.Exec(ctx, "DELETE FROM lti_platforms WHERE id = ?", id)
	})
}

func (s *Service) changePlatform(ctx context.Context, by *account.User, what locale.Phrase, work func(context.Context) error) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := work(ctx); s.db.IsDuplicate(err) {
			return fault.Conflict("platform_exists", "A platform with this issuer, client ID and deployment ID is registered already.")
		} else if err != nil {
			return err
		}
		return s.audit.Record(ctx, 0, by, audit.Action{Code: "platform_changed", Description: what})
	})
}

// RegistrationLink returns the path of a link with which one platform registers itself, within a day. A platform opens it in a
// frame, where the administrator's session is not sent.
func (s *Service) RegistrationLink(ctx context.Context, admin *account.User) (string, error) {
	code := rand.Text()
	_, err := s.keep(ctx, registrationLink, code, admin.ID, time.Now().Add(24*time.Hour))
	return lti.RegisterPath + "?code=" + code, err
}

var errBadRegistrationLink = fault.Forbidden("invalid_link",
	"This link has been used or has expired. An administrator of this site makes one under Admin, Learning platforms.")

// Register uses a registration link on a platform's offer. A refusal leaves the link good.
func (s *Service) Register(ctx context.Context, code string, offer lti.Offer, siteURL, siteName string) (platform Platform, err error) {
	var adminID db.JSON[int64]
	const ticket = " FROM lti_tickets WHERE secret_hash = ? AND expires_at > ?"
	if found, err := s.db.Find(ctx, &adminID, "SELECT document"+ticket, registrationLink.hash(code), db.Now()); !found {
		return platform, cmp.Or(err, errBadRegistrationLink)
	}
	admin, err := s.accounts.ByID(ctx, adminID.V)
	if err != nil || !admin.IsAdmin() || admin.Suspended {
		return platform, cmp.Or(err, errBadRegistrationLink)
	}
	if offer.ConfigurationURL == "" {
		return platform, fault.Invalid("missing_field",
			"Paste this link into the learning platform, where it asks for a tool's registration URL.")
	}
	registration, err := lti.Register(ctx, offer, siteURL, siteName)
	if err != nil {
		return platform, err
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		if unused, err := s.db.Update(ctx, "DELETE"+ticket, registrationLink.hash(code), db.Now()); !unused {
			return cmp.Or(err, errBadRegistrationLink)
		}
		platform, err = s.AddPlatform(ctx, admin, PlatformSettings{Registration: registration})
		return err
	})
	return platform, err
}
