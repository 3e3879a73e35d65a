package site

import (
	"strings"

	"podium/internal/balloon"
	"podium/internal/brand"
	"podium/internal/clarification"
	"podium/internal/identity"
	"podium/internal/mail"
	"podium/internal/picture"
	"podium/internal/printing"
)

type hallServices struct {
	Clarifications *clarification.Service
	Balloons       *balloon.Service
	Printing       *printing.Service
	Pictures       *picture.Store
	Brand          *brand.Service
	// OpenID is nil unless the operator has named a provider.
	OpenID *identity.OpenID
}

func (s *Site) openHall() {
	s.Clarifications = clarification.New(s.Submissions.Parts)
	s.Balloons = &balloon.Service{Parts: s.Submissions.Parts}
	s.Printing = printing.New(s.Submissions.Parts, s.Config.PrintCommand)
	s.Pictures = picture.New(s.DB)
	s.Brand = brand.New(s.DB, s.Bus, s.Audit)
	publicURL := strings.TrimSuffix(s.Config.PublicURL, "/")
	if s.Config.Mail.Server != "" {
		s.Accounts.Mailer = &mail.Mailer{Config: s.Config.Mail, SiteURL: publicURL}
	}
	if s.Config.LDAP.URL != "" {
		s.Accounts.Directory = s.Config.LDAP.Check
	}
	if s.Config.OIDC.Issuer != "" {
		s.OpenID = identity.NewOpenID(s.Config.OIDC, publicURL)
	}
	s.background = append(s.background, s.Printing.Run)
}
