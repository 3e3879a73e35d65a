package identity

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"podium/internal/people/account"
	"podium/internal/text/fault"
)

// CallbackPath is the page to which a provider sends people back.
const CallbackPath = "/sign-in/oidc"

// OIDCConfig names an OpenID provider. Its tags make the flags.
type OIDCConfig struct {
	Issuer       string   `help:"The provider's issuer, exactly as its tokens spell it." placeholder:"URL"`
	ClientID     string   `name:"client-id" help:"The id under which this site is registered there." placeholder:"ID"`
	ClientSecret string   `help:"Its secret." placeholder:"SECRET"`
	Label        string   `help:"What the sign-in button calls the provider. The default is its host." placeholder:"TEXT"`
	Scopes       []string `help:"What to ask for beside openid." default:"profile,email" placeholder:"SCOPE"`
	NameClaim    string   `help:"A claim that holds a user name which people cannot choose. Listed accounts of that name are linked." placeholder:"CLAIM"`
	GroupsClaim  string   `help:"The claim that lists a person's groups." default:"groups" placeholder:"CLAIM"`
	Groups
}

// Check refuses settings that cannot work. No provider is no fault.
func (c OIDCConfig) Check() error {
	if issuer, err := url.Parse(c.Issuer); c.Issuer != "" && (err != nil || issuer.Host == "" || c.ClientID == "") {
		return fault.Invalid("invalid_oidc", "--oidc-issuer must be a URL, and needs --oidc-client-id.")
	}
	return nil
}

// OpenID signs people in by the authorization code flow of OpenID Connect Core 1.0, with PKCE.
type OpenID struct {
	config   OIDCConfig
	callback string
	// provider is nil until discovery has succeeded.
	provider atomic.Pointer[oidc.Provider]
}

// NewOpenID returns the client of a provider for the site at an address.
func NewOpenID(config OIDCConfig, siteURL string) *OpenID {
	return &OpenID{config: config, callback: siteURL + CallbackPath}
}

// Label returns what the provider is called.
func (o *OpenID) Label() string {
	issuer, _ := url.Parse(o.config.Issuer)
	return cmp.Or(o.config.Label, issuer.Hostname())
}

var providerClient = &http.Client{Timeout: patience}

func (o *OpenID) client(ctx context.Context) (*oauth2.Config, error) {
	if o.provider.Load() == nil {
		provider, err := oidc.NewProvider(oidc.ClientContext(ctx, providerClient), o.config.Issuer)
		if err != nil {
			slog.Error("discovering the OpenID provider failed", "error", err)
			return nil, fault.Unavailable("provider_failed", "%s cannot be reached. Try again later.", o.Label())
		}
		o.provider.Store(provider)
	}
	return &oauth2.Config{
		ClientID: o.config.ClientID, ClientSecret: o.config.ClientSecret, Endpoint: o.provider.Load().Endpoint(), RedirectURL: o.callback,
		Scopes: append([]string{oidc.ScopeOpenID}, o.config.Scopes...),
	}, nil
}

// An attempt's state, nonce and verifier all derive from one secret that stays in the browser's
// cookie. So only the browser that began a sign-in can finish it, and it can at any node.
func derive(purpose, secret string) string { return account.HashSecret(purpose + " " + secret) }

var errExpired = fault.Forbidden("sign_in_expired", "This sign-in was begun in another browser, or too long ago. Begin again.")

func errRefusedBy(provider string) error {
	return fault.Forbidden("provider_refused", "%s did not confirm the sign-in. Begin again; the server's log has the cause.", provider)
}

// Begin returns where to send the browser, and the secret that it must bring back.
func (o *OpenID) Begin(ctx context.Context) (address, secret string, err error) {
	client, err := o.client(ctx)
	if err != nil {
		return "", "", err
	}
	secret = rand.Text()
	return client.AuthCodeURL(derive("state", secret), oidc.Nonce(derive("nonce", secret)),
		oauth2.S256ChallengeOption(derive("verifier", secret))), secret, nil
}

// Finish returns who has signed in at the provider.
func (o *OpenID) Finish(ctx context.Context, secret, state, code string) (account.Identity, error) {
	if secret == "" || state != derive("state", secret) {
		return account.Identity{}, errExpired
	}
	client, err := o.client(ctx)
	if err != nil {
		return account.Identity{}, err
	}
	subject, said, err := o.redeem(oidc.ClientContext(ctx, providerClient), client, secret, code)
	if err != nil {
		slog.Warn("an OpenID sign-in failed", "error", err)
		return account.Identity{}, errRefusedBy(o.Label())
	}
	// Section 5.7: only the issuer and the subject together are unique and stable.
	identity := account.Identity{
		Provider: "oidc", Subject: o.config.Issuer + "\n" + subject, DisplayName: said.text("name"),
		Email: said.text("email"), EmailVerified: said.text("email_verified") == "true",
	}
	mailbox, _, _ := strings.Cut(identity.Email, "@")
	ownName := said.text(o.config.NameClaim)
	identity.Name, identity.NameIsTheirs = cmp.Or(ownName, said.text("preferred_username"), mailbox), ownName != ""
	identity.Role, err = o.config.role(said.list(o.config.GroupsClaim))
	return identity, err
}

func (o *OpenID) redeem(ctx context.Context, client *oauth2.Config, secret, code string) (subject string, said claims, err error) {
	tokens, err := client.Exchange(ctx, code, oauth2.VerifierOption(derive("verifier", secret)))
	if err != nil {
		return "", nil, err
	}
	provider := o.provider.Load()
	signed, _ := tokens.Extra("id_token").(string)
	// The library checks the signature, issuer, audience and expiry; the rest of 3.1.3.7 is here.
	token, err := provider.Verifier(&oidc.Config{ClientID: o.config.ClientID}).Verify(ctx, signed)
	if err == nil {
		err = token.Claims(&said)
	}
	switch {
	case err != nil:
		return "", nil, err
	case token.Nonce != derive("nonce", secret) || token.Subject == "":
		return "", nil, errors.New("the ID token has another nonce, or no subject")
	case (len(token.Audience) > 1 || said["azp"] != nil) && said.text("azp") != o.config.ClientID:
		return "", nil, errors.New("the ID token was issued to another client")
	case provider.UserInfoEndpoint() == "":
		return token.Subject, said, nil
	}
	// Section 5.4: in this flow, a provider may give the profile only at its UserInfo endpoint.
	var profile claims
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err == nil {
		err = info.Claims(&profile)
	}
	if err != nil {
		return "", nil, err
	} else if info.Subject != token.Subject {
		return "", nil, errors.New("the UserInfo endpoint spoke of another subject")
	}
	// The word "verified" holds only for the address that came with it.
	if profile["email"] != nil && profile.text("email") != said.text("email") {
		delete(said, "email_verified")
	} else if profile["email"] == nil {
		delete(profile, "email_verified")
	}
	maps.Copy(said, profile)
	return token.Subject, said, nil
}

type claims map[string]any

// text also spells out numbers and truth values, which some providers send as strings.
func (c claims) text(claim string) string {
	switch value := c[claim].(type) {
	case string, bool, json.Number:
		return fmt.Sprint(value)
	case float64:
		return fmt.Sprintf("%.0f", value)
	}
	return ""
}

// list takes a lone value as a list of one.
func (c claims) list(claim string) (texts []string) {
	items, isList := c[claim].([]any)
	if !isList {
		return []string{c.text(claim)}
	}
	for _, item := range items {
		texts = append(texts, fmt.Sprint(item))
	}
	return texts
}
