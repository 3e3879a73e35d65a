// Package identity asks a provider of OpenID, OAuth, CAS or SAML, or an LDAP directory who someone is. It knows nothing of
// which account that is here.
package identity

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"podium/internal/people/account"
	"podium/internal/text/fault"
)

// patience bounds each request to a provider or a directory.
const patience = 15 * time.Second

var providerClient = &http.Client{Timeout: patience}

// ReturnPath is followed by a provider's name in the page to which that sends people back.
const ReturnPath = "/sign-in/"

// Provider is a site to which people are sent to sign in.
type Provider struct {
	// Name is in the provider's routes, such as cas or oauth/github, and Label on its button.
	Name, Label string
	Flow
}

// Flow is one protocol's way there and back.
type Flow interface {
	// Begin returns where to send the browser, and the secret that it must bring back.
	Begin(ctx context.Context) (address, secret string, err error)
	// Finish returns who has signed in, given that secret and what the provider has sent the browser back with.
	Finish(ctx context.Context, secret, state, code string) (account.Identity, error)
}

// An attempt's state, nonce and verifier all derive from one secret that stays in the browser's
// cookie. So only the browser that began a sign-in can finish it, and it can at any node.
func derive(purpose, secret string) string { return account.HashSecret(purpose + " " + secret) }

var errExpired = fault.Forbidden("sign_in_expired", "This sign-in was begun in another browser, or too long ago. Begin again.")

func errRefusedBy(provider string) error {
	return fault.Forbidden("provider_refused", "%s did not confirm the sign-in. Begin again; the server's log has the cause.", provider)
}

func unreachable(provider string, cause error) error {
	slog.Error("asking a provider of sign-in failed", "provider", provider, "error", cause)
	return fault.Unavailable("provider_failed", "%s cannot be reached. Try again later.", provider)
}

// labelOr returns the label that the operator gave a provider, or else the host of its address.
func labelOr(label, address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return label
	}
	return cmp.Or(label, parsed.Hostname())
}

// isGuarded reports whether nobody on the way can answer in place of the server at an address.
func isGuarded(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return false
	}
	host, _ := netip.ParseAddr(parsed.Hostname())
	return parsed.Scheme == "https" || parsed.Scheme == "http" && (host.IsLoopback() || parsed.Hostname() == "localhost")
}
