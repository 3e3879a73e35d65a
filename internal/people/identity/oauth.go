package identity

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"golang.org/x/oauth2"

	"podium/internal/people/account"
)

// oauth signs people in by the authorization code flow of RFC 6749, with PKCE, and then asks the provider who they are.
type oauth struct {
	name, label string
	client      oauth2.Config
	profile     OAuthProfile
	// emailsURL, if set, lists the person's addresses as GitHub does.
	emailsURL string
	openToAll bool
}

func (o *oauth) Begin(context.Context) (address, secret string, _ error) {
	secret = rand.Text()
	return o.client.AuthCodeURL(o.state(secret), oauth2.S256ChallengeOption(derive("verifier", secret))), secret, nil
}

// state names the provider, so that one's answer is never taken for another's.
func (o *oauth) state(secret string) string { return derive("state of "+o.name, secret) }

// Finish leaves out an address that the provider has not verified.
func (o *oauth) Finish(ctx context.Context, secret, state, code string) (account.Identity, error) {
	if secret == "" || state != o.state(secret) {
		return account.Identity{}, errExpired
	}
	identity, err := o.redeem(context.WithValue(ctx, oauth2.HTTPClient, providerClient), secret, code)
	if err != nil {
		slog.Warn("an OAuth sign-in failed", "provider", o.name, "error", err)
		return account.Identity{}, errRefusedBy(o.label)
	}
	return identity, nil
}

func (o *oauth) redeem(ctx context.Context, secret, code string) (identity account.Identity, _ error) {
	token, err := o.client.Exchange(ctx, code, oauth2.VerifierOption(derive("verifier", secret)))
	if err != nil {
		return identity, err
	}
	var said claims
	if err := ask(ctx, token, o.profile.UserURL, &said); err != nil {
		return identity, err
	}
	id := said.at(o.profile.IDField)
	if id == "" {
		return identity, fmt.Errorf("the profile has no field %s", o.profile.IDField)
	}
	identity = account.Identity{
		Provider: account.Origin(o.name), Subject: o.client.Endpoint.TokenURL + "\n" + id, OpenToAll: o.openToAll,
		Name: cmp.Or(said.at(o.profile.NameField), o.name+"-"+id),
	}
	identity.DisplayName = identity.Name
	if said.at(o.profile.VerifiedField) == "true" {
		identity.Email = said.at(o.profile.EmailField)
	}
	if o.emailsURL != "" {
		identity.Email, err = o.primaryEmail(ctx, token)
	}
	identity.EmailVerified = identity.Email != ""
	return identity, err
}

func (o *oauth) primaryEmail(ctx context.Context, token *oauth2.Token) (string, error) {
	var addresses []struct {
		Email             string
		Primary, Verified bool
	}
	err := ask(ctx, token, o.emailsURL, &addresses)
	for _, address := range addresses {
		if address.Primary && address.Verified {
			return address.Email, err
		}
	}
	return "", err
}

func ask(ctx context.Context, token *oauth2.Token, address string, reply any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	token.SetAuthHeader(request)
	request.Header.Set("Accept", "application/json")
	response, err := providerClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(address + " answered " + response.Status)
	}
	decoder := json.NewDecoder(io.LimitReader(response.Body, 1<<20))
	// As floats, two large ids could become the same.
	decoder.UseNumber()
	return decoder.Decode(reply)
}

// at is text for a path with dots, such as data.id.
func (c claims) at(path string) string {
	outer, inner, isNested := strings.Cut(path, ".")
	if !isNested {
		return c.text(outer)
	}
	object, _ := c[outer].(map[string]any)
	return claims(object).at(inner)
}
