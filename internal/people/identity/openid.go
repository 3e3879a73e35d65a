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
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"podium/internal/people/account"
	"podium/internal/text/fault"
)

// OIDCConfig names an OpenID provider. Its tags make the flags.
type OIDCConfig struct {
	Issuer       string   `help:"The provider's issuer, exactly as its tokens spell it." placeholder:"URL"`
	ClientID     string   `name:"client-id" help:"The id under which this site is registered there." placeholder:"ID"`
	ClientSecret string   `help:"Its secret." placeholder:"SECRET"`
	Label        string   `help:"What the sign-in button calls the provider. The default is its host." placeholder:"TEXT"`
	Scopes       []string `help:"What to ask for beside openid." default:"profile,email" placeholder:"SCOPE"`
	NameClaim    string   `help:"A claim that holds a user name which people cannot choose. Listed accounts of that name are linked." placeholder:"CLAIM"`
	GroupsClaim  string   `help:"The claim that lists a person's groups." default:"groups" placeholder:"CLAIM"`
	Addresses
	Groups
}

// Check refuses settings that cannot work. No provider is no fault.
func (c OIDCConfig) Check() error {
	if issuer, err := url.Parse(c.Issuer); c.Issuer != "" && (err != nil || issuer.Host == "" || c.ClientID == "") {
		return fault.Invalid("invalid_oidc", "--oidc-issuer must be a URL, and needs --oidc-client-id.")
	}
	return nil
}

// openID signs people in by the authorization code flow of OpenID Connect Core 1.0, with PKCE.
type openID struct {
	config   OIDCConfig
	callback string
	// provider is nil until discovery has succeeded.
	provider atomic.Pointer[oidc.Provider]
}

// Provider returns the provider as the site at an address uses it.
func (c OIDCConfig) Provider(siteURL string) Provider {
	c.Label = labelOr(c.Label, c.Issuer)
	return Provider{"oidc", c.Label, &openID{config: c, callback: siteURL + ReturnPath + "oidc"}}
}

func (o *openID) client(ctx context.Context) (*oauth2.Config, error) {
	if o.provider.Load() == nil {
		provider, err := oidc.NewProvider(oidc.ClientContext(ctx, providerClient), o.config.Issuer)
		if err != nil {
			return nil, unreachable(o.config.Label, err)
		}
		o.provider.Store(provider)
	}
	return &oauth2.Config{
		ClientID: o.config.ClientID, ClientSecret: o.config.ClientSecret, Endpoint: o.provider.Load().Endpoint(), RedirectURL: o.callback,
		Scopes: append([]string{oidc.ScopeOpenID}, o.config.Scopes...),
	}, nil
}

func (o *openID) Begin(ctx context.Context) (address, secret string, err error) {
	client, err := o.client(ctx)
	if err != nil {
		return "", "", err
	}
	secret = rand.Text()
	return client.AuthCodeURL(derive("state", secret), oidc.Nonce(derive("nonce", secret)),
		oauth2.S256ChallengeOption(derive("verifier", secret))), secret, nil
}

func (o *openID) Finish(ctx context.Context, secret, state, code string) (account.Identity, error) {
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
		return account.Identity{}, errRefusedBy(o.config.Label)
	}
	// Section 5.7: only the issuer and the subject together are unique and stable.
	identity := account.Identity{
		Provider: "oidc", Subject: o.config.Issuer + "\n" + subject, DisplayName: said.text("name"),
		Email: said.text("email"), EmailVerified: o.config.trusts(said.text("email")) || slices.ContainsFunc(verifiedClaims, said.isTrue),
	}
	mailbox, _, _ := strings.Cut(identity.Email, "@")
	ownName := said.text(o.config.NameClaim)
	identity.Name, identity.NameIsTheirs = cmp.Or(ownName, said.text("preferred_username"), mailbox), ownName != ""
	err = o.config.apply(&identity, said.list(o.config.GroupsClaim), said.withholds(o.config.GroupsClaim))
	return identity, err
}

func (o *openID) redeem(ctx context.Context, client *oauth2.Config, secret, code string) (subject string, said claims, err error) {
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
	for _, verified := range verifiedClaims {
		if profile["email"] == nil {
			delete(profile, verified)
		} else if !strings.EqualFold(profile.text("email"), said.text("email")) {
			delete(said, verified)
		}
	}
	maps.Copy(said, profile)
	return token.Subject, said, nil
}

// verifiedClaims vouch for an address. In place of the standard's, Microsoft Entra says that the address's domain is the tenant's.
var verifiedClaims = []string{"email_verified", "xms_edov"}

type claims map[string]any

func (c claims) isTrue(claim string) bool {
	value, _ := strconv.ParseBool(c.text(claim))
	return value
}

// withholds reports whether the groups were too many to send. Entra then refers to them as section 5.6.2 has it, or says hasgroups.
func (c claims) withholds(groupsClaim string) bool {
	elsewhere, _ := c["_claim_names"].(map[string]any)
	return c[groupsClaim] == nil && (elsewhere[groupsClaim] != nil || groupsClaim == "groups" && c.isTrue("hasgroups"))
}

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
