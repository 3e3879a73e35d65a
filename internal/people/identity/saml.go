package identity

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"

	"github.com/crewjam/saml"

	"podium/internal/people/account"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/setting"
	"podium/internal/text/fault"
)

// SAMLConfig names an identity provider of SAML 2. Its tags make the flags.
type SAMLConfig struct {
	Metadata    string `help:"The identity provider's metadata: an https:// address, or a file." placeholder:"URL"`
	Label       string `help:"What the sign-in button calls the provider. The default is its host." placeholder:"TEXT"`
	IDAttribute string `name:"id-attribute" help:"An attribute with an id that never changes hands. The default is the NameID." placeholder:"NAME"`
	Attributes
}

func (c SAMLConfig) isFetched() bool { return strings.Contains(c.Metadata, "://") }

// Check refuses settings that cannot work. No provider is no fault.
func (c SAMLConfig) Check() error {
	if c.Metadata == "" || isGuarded(c.Metadata) {
		return nil
	} else if c.isFetched() {
		return fault.Invalid("invalid_saml", "--saml-metadata must be a file or begin with https://, since it holds the provider's keys.")
	}
	if _, err := c.readMetadata(context.Background()); err != nil {
		return fault.Invalid("invalid_saml", "--saml-metadata cannot be used: %s", err.Error())
	}
	return nil
}

// SAML signs people in by the Web Browser SSO profile of SAML 2. Requests go by redirect, and answers come by a posted form.
type SAML struct {
	config   SAMLConfig
	callback string
	keys     *setting.Store[samlKey]
	// known is nil until the provider's metadata has been read.
	known atomic.Pointer[knownMetadata]
}

// NewSAML returns the service provider that the site at an address is.
func NewSAML(config SAMLConfig, siteURL string, database *db.DB, messages *bus.Bus) *SAML {
	config.Label = cmp.Or(labelOr(config.Label, config.Metadata), "SAML")
	return &SAML{config: config, callback: siteURL + ReturnPath + "saml", keys: setting.New[samlKey](database, messages, "saml-key")}
}

// Provider returns its button and its routes' name.
func (s *SAML) Provider() Provider { return Provider{"saml", s.config.Label, s} }

// client returns the service provider, knowing the identity provider.
func (s *SAML) client(ctx context.Context) (*saml.ServiceProvider, error) {
	own, err := s.own(ctx)
	if err == nil {
		own.IDPMetadata, err = s.providerMetadata(ctx)
	}
	return own, err
}

// requestID is an XML name, which cannot begin with a digit.
func requestID(secret string) string { return "id-" + derive("request of saml", secret) }

// Begin is a Flow's.
func (s *SAML) Begin(ctx context.Context) (address, secret string, err error) {
	client, err := s.client(ctx)
	if err != nil {
		return "", "", err
	}
	destination := client.GetSSOBindingLocation(saml.HTTPRedirectBinding)
	if destination == "" {
		return "", "", unreachable(s.config.Label, errors.New("its metadata has no SingleSignOnService with the HTTP-Redirect binding"))
	}
	request, err := client.MakeAuthenticationRequest(destination, saml.HTTPRedirectBinding, saml.HTTPPostBinding)
	if err != nil {
		return "", "", err
	}
	secret = rand.Text()
	request.ID = requestID(secret)
	redirect, err := request.Redirect(derive("state of saml", secret), client)
	if err != nil {
		return "", "", err
	}
	return redirect.String(), secret, nil
}

// Finish is a Flow's. The state is the form's RelayState, and the response its SAMLResponse.
func (s *SAML) Finish(ctx context.Context, secret, state, response string) (account.Identity, error) {
	if secret == "" || state != derive("state of saml", secret) {
		return account.Identity{}, errExpired
	}
	client, err := s.client(ctx)
	if err != nil {
		return account.Identity{}, err
	}
	identity, said, err := s.read(client, secret, response)
	if invalid, ok := errors.AsType[*saml.InvalidResponseError](err); ok {
		err = invalid.PrivateErr
	}
	if err != nil {
		slog.Warn("a SAML sign-in failed", "error", err)
		return account.Identity{}, errRefusedBy(s.config.Label)
	}
	return s.config.describe(identity, said)
}

func (s *SAML) read(client *saml.ServiceProvider, secret, response string) (identity account.Identity, said released, _ error) {
	document, err := base64.StdEncoding.DecodeString(response)
	if err != nil {
		return identity, nil, err
	}
	// The library checks the signature, issuer, audience, recipient, times and the request that is answered.
	assertion, err := client.ParseXMLResponse(document, []string{requestID(secret)}, client.AcsURL)
	if err != nil {
		return identity, nil, err
	}
	said = released{}
	for _, statement := range assertion.AttributeStatements {
		for _, attribute := range statement.Attributes {
			for _, value := range attribute.Values {
				// The value of eduPersonTargetedID is a NameID of its own.
				if value.NameID != nil {
					value.Value = value.NameID.Value
				}
				said.add(attribute.Name, value.Value)
				said.add(attribute.FriendlyName, value.Value)
			}
		}
	}
	id := said.first(s.config.IDAttribute)
	if nameID := assertion.Subject.NameID; s.config.IDAttribute == "" && nameID != nil && nameID.Format != string(saml.TransientNameIDFormat) {
		id = strings.TrimSpace(nameID.Value)
	}
	if id == "" {
		return identity, nil, errors.New("the assertion has no lasting id: have a NameID sent that is not transient, or the --saml-id-attribute")
	}
	return account.Identity{Provider: "saml", Subject: client.IDPMetadata.EntityID + "\n" + id, Proof: requestID(secret)}, said, nil
}
