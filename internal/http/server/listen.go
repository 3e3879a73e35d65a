package server

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
	"golang.org/x/time/rate"

	"podium/internal/http/route"
)

// Listen opens a listener that drops clients who stop reading. With a configuration it speaks TLS.
func Listen(address string, secure *tls.Config) (net.Listener, error) {
	plain, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	var listener net.Listener = route.Listener{TCPListener: plain.(*net.TCPListener)}
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	return listener, nil
}

// GivenCertificate serves a certificate from PEM files, which it reads again each minute, so that
// renewing them needs no restart.
func GivenCertificate(certFile, keyFile string) (*tls.Config, error) {
	var current atomic.Pointer[tls.Certificate]
	read := func() error {
		certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
		if err == nil {
			current.Store(&certificate)
		}
		return err
	}
	if err := read(); err != nil {
		return nil, fmt.Errorf("reading the certificate: %w", err)
	}
	sometimes := &rate.Sometimes{Interval: time.Minute}
	return &tls.Config{NextProtos: []string{"h2", "http/1.1"}, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		sometimes.Do(func() {
			if err := read(); err != nil {
				slog.Warn("the certificate cannot be read again, so the old one stays", "error", err)
			}
		})
		return current.Load(), nil
	}}, nil
}

// ACMECertificate gets and renews certificates for the domains from the authority with that directory
// URL, and keeps them in a folder. The domains must reach this listener on port 443.
func ACMECertificate(directory string, domains []string, folder string) *tls.Config {
	// Each authority has its own place, or a trial's certificate would be served after the change to the real one.
	cache := autocert.DirCache(filepath.Join(folder, url.QueryEscape(directory)))
	return (&autocert.Manager{
		Client: &acme.Client{DirectoryURL: directory}, Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(domains...), Cache: cache,
	}).TLSConfig()
}
