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

// OAuthCallbackPath is followed by a provider's name in the page to which that sends people back.
const OAuthCallbackPath = "/sign-in/oauth/"

// OAuth signs people in by the authorization code flow of RFC 6749, with PKCE, and then asks the provider who they are.
type OAuth struct {
	// Name is in the provider's routes, and Label on its button.
	Name, Label string
	client      oauth2.Config
	profile     OAuthProfile
	// emailsURL, if set, lists the person's addresses as GitHub does.
	emailsURL string
	openToAll bool
}

// Begin returns where to send the browser, and the secret that it must bring back.
func (o *OAuth) Begin(context.Context) (address, secret string, _ error) {
	secret = rand.Text()
	return o.client.AuthCodeURL(o.state(secret), oauth2.S256ChallengeOption(derive("verifier", secret))), secret, nil
}

// state names the provider, so that one's answer is never taken for another's.
func (o *OAuth) state(secret string) string { return derive("state of "+o.Name, secret) }

// Finish returns who has signed in at the provider. An address that it has not verified is left out.
func (o *OAuth) Finish(ctx context.Context, secret, state, code string) (account.Identity, error) {
	if secret == "" || state != o.state(secret) {
		return account.Identity{}, errExpired
	}
	identity, err := o.redeem(context.WithValue(ctx, oauth2.HTTPClient, providerClient), secret, code)
	if err != nil {
		slog.Warn("an OAuth sign-in failed", "provider", o.Name, "error", err)
		return account.Identity{}, errRefusedBy(o.Label)
	}
	return identity, nil
}

func (o *OAuth) redeem(ctx context.Context, secret, code string) (identity account.Identity, _ error) {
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
		Provider: account.Origin(o.Name), Subject: o.client.Endpoint.TokenURL + "\n" + id, OpenToAll: o.openToAll,
		Name: cmp.Or(said.at(o.profile.NameField), o.Name+"-"+id),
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

func (o *OAuth) primaryEmail(ctx context.Context, token *oauth2.Token) (string, error) {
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
