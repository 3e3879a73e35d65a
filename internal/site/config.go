package site

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"

	"podium/internal/ctf/instance"
	"podium/internal/hall/printing"
	"podium/internal/people/identity"
	"podium/internal/people/mail"
	"podium/internal/text/fault"
)

// Config is what an operator decides about a node.
type Config struct {
	DataDir string
	// DatabaseURL and BlobsURL are empty for SQLite and a folder, both in DataDir.
	DatabaseURL string
	BlobsURL    string
	// RedisURL, if set, lets nodes wake each other and share rate limits.
	RedisURL string
	// TrustedProxies may name the client for whom they call. MaxSockets, unless 0, caps this node's sockets.
	TrustedProxies []netip.Prefix
	MaxSockets     int
	// LanguagesFile, if set, adds to the built-in languages.
	LanguagesFile string
	// Services names the engine that runs challenges, if there is one.
	Services instance.Config
	// Environments holds, by name, the folders of dependencies that the site's own worker has.
	Environments map[string]string
	// AddressDays, unless 0, is how long network addresses are kept.
	AddressDays uint16
	Connections
}

// Connections names the printer and the servers for mail and sign-in. Its tags make the flags.
type Connections struct {
	PrintCommand printing.Command `help:"The program that prints its standard input, such as \"lp -d hall\". No shell reads it." placeholder:"COMMAND"`
	// PublicURL is never taken from a request, whose Host a stranger could choose.
	PublicURL string               `help:"Where users reach the site, such as https://podium.example.edu. Mail and providers of sign-in need it." placeholder:"URL"`
	Mail      mail.Config          `embed:"" group:"Mail"`
	OIDC      identity.OIDCConfig  `embed:"" prefix:"oidc-" group:"OpenID Connect"`
	CAS       identity.CASConfig   `embed:"" prefix:"cas-" group:"CAS"`
	SAML      identity.SAMLConfig  `embed:"" prefix:"saml-" group:"SAML 2"`
	OAuth     identity.OAuthConfig `embed:""`
	LDAP      identity.LDAP        `embed:"" prefix:"ldap-" group:"LDAP"`
}

// Validate refuses settings that cannot work. It asks no server, so a site starts while one is away.
func (c Connections) Validate() error {
	if cmp.Or(c.PublicURL, c.Mail.Server, c.OIDC.Issuer, c.CAS.URL, c.SAML.Metadata) != "" || len(c.OAuth.Providers("")) > 0 {
		parsed, err := url.Parse(c.PublicURL)
		if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Host == "" ||
			strings.TrimSuffix(c.PublicURL, "/") != parsed.Scheme+"://"+parsed.Host {
			return fault.Invalid("invalid_public_url", "Mail and providers of sign-in need --public-url, written like https://podium.example.edu.")
		}
	}
	return cmp.Or(c.Mail.Check(), c.OIDC.Check(), c.CAS.Check(), c.SAML.Check(), c.OAuth.Check(), c.LDAP.CheckSettings())
}
