// Package lti speaks LTI 1.3 as a tool: the launch, Deep Linking 2.0, Names and Roles 2.0, Assignment and Grade Services 2.0
// and Dynamic Registration 1.0. It has no database, and knows nothing of courses.
package lti

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"podium/internal/store/limit"
	"podium/internal/text/fault"
)

// The tool's addresses, from the site's root.
const (
	LoginPath    = "/lti/login"
	LaunchPath   = "/lti/launch"
	KeysPath     = "/lti/jwks"
	RegisterPath = "/lti/register"
)

// Registration is what a platform and the tool have agreed on.
type Registration struct {
	Issuer       string `json:"issuer" maxLength:"2000"`
	ClientID     string `json:"client_id" maxLength:"255"`
	DeploymentID string `json:"deployment_id,omitempty" maxLength:"255" doc:"If it is empty, that of the first launch is taken."`
	AuthURL      string `json:"auth_url" maxLength:"2000"`
	TokenURL     string `json:"token_url" maxLength:"2000"`
	KeysURL      string `json:"jwks_url" maxLength:"2000"`
}

// Normalize trims what was pasted, and refuses a registration that cannot work or is not safe.
func (r *Registration) Normalize() error {
	for _, field := range []*string{&r.Issuer, &r.ClientID, &r.DeploymentID, &r.AuthURL, &r.TokenURL, &r.KeysURL} {
		*field = strings.TrimSpace(*field)
	}
	if r.Issuer == "" || r.ClientID == "" {
		return fault.Invalid("missing_field", "A platform needs an issuer and a client ID.")
	}
	for _, address := range []string{r.AuthURL, r.TokenURL, r.KeysURL} {
		if err := checkAddress(address, true); err != nil {
			return err
		}
	}
	return nil
}

func checkAddress(address string, mayBeLocal bool) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "https" && (parsed.Scheme != "http" || !mayBeLocal || !isLoopback(address)) {
		return fault.Invalid("invalid_url", "%q must begin with https://. Plain HTTP is only for a platform at a loopback address.", address)
	}
	return nil
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	return ip.IsLoopback() || parsed.Hostname() == "localhost"
}

// checkService refuses an address that a platform has named, if a token must not be sent there.
func (r Registration) checkService(address string) error {
	return checkAddress(address, isLoopback(r.TokenURL))
}

// Tool is this site's end of all its platforms.
type Tool struct {
	privateKey func(context.Context) ([]byte, error)
	// refetches bounds how often a launch with an unknown key makes the tool ask its platform.
	refetches *limit.Limiter

	mu sync.Mutex
	// keys is by the address of the set, and tokens by registration and scope.
	keys   map[string]keySet
	tokens map[grant]accessToken
}

// NewTool returns a tool whose key, which NewKey has made, comes from a function.
func NewTool(privateKey func(context.Context) ([]byte, error)) *Tool {
	return &Tool{privateKey: privateKey, refetches: limit.New(30, time.Second), keys: map[string]keySet{}, tokens: map[grant]accessToken{}}
}

// NewKey makes a tool's private key.
func NewKey() ([]byte, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	return x509.MarshalPKCS1PrivateKey(key), nil
}

func (t *Tool) signingKey(ctx context.Context) (jose.JSONWebKey, error) {
	key := jose.JSONWebKey{Algorithm: string(jose.RS256), Use: "sig"}
	encoded, err := t.privateKey(ctx)
	if err != nil {
		return key, err
	}
	if key.Key, err = x509.ParsePKCS1PrivateKey(encoded); err != nil {
		return key, err
	}
	thumbprint, err := key.Thumbprint(crypto.SHA256)
	key.KeyID = base64.RawURLEncoding.EncodeToString(thumbprint)
	return key, err
}

// PublicKeys returns what platforms check the tool's signatures with.
func (t *Tool) PublicKeys(ctx context.Context) (jose.JSONWebKeySet, error) {
	key, err := t.signingKey(ctx)
	return jose.JSONWebKeySet{Keys: []jose.JSONWebKey{key.Public()}}, err
}

// sign returns a token of the tool's, for an audience and a few minutes, with further claims.
func (t *Tool) sign(ctx context.Context, platform Registration, audience string, claims map[string]any) (string, error) {
	key, err := t.signingKey(ctx)
	if err != nil {
		return "", err
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, new(jose.SignerOptions).WithType("JWT"))
	if err != nil {
		return "", err
	}
	// Platforms refuse a token from what their clock takes for the future.
	issued := time.Now().Add(-5 * time.Second)
	return jwt.Signed(signer).Claims(claims).Claims(jwt.Claims{
		Issuer: platform.ClientID, Audience: jwt.Audience{audience}, ID: rand.Text(),
		IssuedAt: jwt.NewNumericDate(issued), Expiry: jwt.NewNumericDate(issued.Add(5 * time.Minute)),
	}).Serialize()
}
