package identity

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/xml"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"time"

	"github.com/crewjam/saml"
	"github.com/crewjam/saml/samlsp"
	dsig "github.com/russellhaering/goxmldsig"
)

// SAMLMetadataPath has this site's metadata. Its address is also the site's entity id.
const SAMLMetadataPath = ReturnPath + "saml/metadata"

// metadataLifetime is how soon a provider's new key is known.
const metadataLifetime = 15 * time.Minute

type knownMetadata struct {
	*saml.EntityDescriptor
	readAt time.Time
}

func (c SAMLConfig) readMetadata(ctx context.Context) (*saml.EntityDescriptor, error) {
	if c.isFetched() {
		address, err := url.Parse(c.Metadata)
		if err != nil {
			return nil, err
		}
		return samlsp.FetchMetadata(ctx, providerClient, *address)
	}
	document, err := os.ReadFile(c.Metadata)
	if err != nil {
		return nil, err
	}
	return samlsp.ParseMetadata(document)
}

// providerMetadata goes on with what it last read while the metadata cannot be had.
func (s *SAML) providerMetadata(ctx context.Context) (*saml.EntityDescriptor, error) {
	known := s.known.Load()
	if known != nil && time.Since(known.readAt) < metadataLifetime {
		return known.EntityDescriptor, nil
	}
	metadata, err := s.config.readMetadata(ctx)
	if err != nil && known == nil {
		return nil, unreachable(s.config.Label, err)
	} else if err != nil {
		slog.Warn("the SAML provider's metadata was not read again", "error", err)
		metadata = known.EntityDescriptor
	}
	s.known.Store(&knownMetadata{metadata, time.Now()})
	return metadata, nil
}

// samlKey signs requests and opens encrypted assertions. It is in the database, so that all nodes have the one that was registered.
type samlKey struct {
	Private     []byte `json:"private"`
	Certificate []byte `json:"certificate"`
}

func (k *samlKey) makeIfAbsent() error {
	if k.Private != nil {
		return nil
	}
	private, err := rsa.GenerateKey(rand.Reader, 3072)
	if err != nil {
		return err
	}
	own := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Podium"}, NotBefore: time.Now().AddDate(0, 0, -1), NotAfter: time.Now().AddDate(20, 0, 0),
	}
	k.Private = x509.MarshalPKCS1PrivateKey(private)
	k.Certificate, err = x509.CreateCertificate(rand.Reader, own, own, private.Public(), private)
	return err
}

// own returns the service provider as far as it is known without the identity provider.
func (s *SAML) own(ctx context.Context) (*saml.ServiceProvider, error) {
	key, err := s.keys.Get(ctx, "")
	if err == nil && key.Private == nil {
		key, err = s.keys.Update(ctx, "", (*samlKey).makeIfAbsent)
	}
	if err != nil {
		return nil, err
	}
	private, keyErr := x509.ParsePKCS1PrivateKey(key.Private)
	certificate, certificateErr := x509.ParseCertificate(key.Certificate)
	callback, err := url.Parse(s.callback)
	if err := errors.Join(keyErr, certificateErr, err); err != nil {
		return nil, err
	}
	return &saml.ServiceProvider{
		EntityID: s.callback + "/metadata", AcsURL: *callback, AssertionConsumerServiceBindings: []string{saml.HTTPPostBinding},
		Key: private, Certificate: certificate, SignatureMethod: dsig.RSASHA256SignatureMethod,
		// A provider refuses a request for a format that it has not been set up for.
		AuthnNameIDFormat: saml.UnspecifiedNameIDFormat,
		// Operators copy metadata once, and it must not run out. A certificate in metadata only holds a key, whatever its dates say.
		MetadataOmitValidUntil: true, IgnoreCertificateExpiry: true,
	}, nil
}

// Metadata returns the document with which the site is registered at the provider.
func (s *SAML) Metadata(ctx context.Context) ([]byte, error) {
	own, err := s.own(ctx)
	if err != nil {
		return nil, err
	}
	return xml.MarshalIndent(own.Metadata(), "", "  ")
}
