// Package brand owns how a site presents itself: its name, its logo and its front page. It does not
// know where they are shown.
package brand

import (
	"cmp"
	"context"

	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/setting"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// MaxFrontPage bounds the front page, in characters.
const MaxFrontPage = 20_000

// Texts is what an administrator types.
type Texts struct {
	Name      string `json:"name,omitempty"`
	FrontPage string `json:"front_page,omitempty" doc:"Markdown, shown above the list of contests."`
}

// Brand is the stored document.
type Brand struct {
	Texts
	// Logo is the hash of a picture, or empty.
	Logo string `json:"logo,omitempty"`
}

// Shown returns the site's name.
func (b Brand) Shown() string { return cmp.Or(b.Name, "Podium") }

// Service holds the brand of a site.
type Service struct {
	stored *setting.Store[Brand]
	db     *db.DB
	audit  *audit.Log
}

// New returns the brand in a database.
func New(database *db.DB, messages *bus.Bus, log *audit.Log) *Service {
	return &Service{setting.New[Brand](database, messages, "brand"), database, log}
}

// Get returns the brand, usually without a query.
func (s *Service) Get(ctx context.Context) (Brand, error) { return s.stored.Get(ctx, "") }

// Update stores what an administrator does to the brand.
func (s *Service) Update(ctx context.Context, by *account.User, edit func(*Brand) error) (updated Brand, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		var before Brand
		updated, err = s.stored.Update(ctx, "", func(b *Brand) error {
			before = *b
			if err := edit(b); err != nil {
				return err
			}
			return cmp.Or(name.Line(locale.Say("The name"), &b.Name), name.Prose(locale.Say("The front page"), b.FrontPage, MaxFrontPage))
		})
		if err != nil {
			return err
		}
		description := audit.WithChanges(locale.Say("Changed the site's name, logo or front page."), before, updated)
		return s.audit.Record(ctx, 0, by, audit.Action{Code: "site_changed", Description: description})
	})
	return updated, err
}

// ShowsPicture reports whether a picture is the site's logo.
func (s *Service) ShowsPicture(ctx context.Context, hash string) (bool, error) {
	chosen, err := s.Get(ctx)
	return chosen.Logo == hash, err
}
