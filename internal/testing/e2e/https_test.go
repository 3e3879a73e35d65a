package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv/daemon"
)

// lentCertificate returns a PEM file with a certificate for 127.0.0.1 and its key, and a client that trusts it.
func lentCertificate(t *testing.T) (path string, client *http.Client) {
	t.Helper()
	lender := httptest.NewTLSServer(nil)
	t.Cleanup(lender.Close)
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	path = filepath.Join(t.TempDir(), "both.pem")
	encoded := append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(path, encoded, 0o600); err != nil {
		t.Fatal(err)
	}
	return path, lender.Client()
}

func TestHTTPSIsServedFromGivenFilesAndTheLogHoldsNoSecret(t *testing.T) {
	t.Parallel()
	both, client := lentCertificate(t)
	data, plain := t.TempDir(), daemon.FreeAddress(t)
	server := sitetest.Spawn(t, "serve", "--slots", "0", "--data", data, "--listen", "127.0.0.1:0", "--tls-cert", both, "--tls-key", both,
		"--log-json", "--redirect-http", plain)
	want := server.URL() + "/help?q=a%20b"
	arrived, err := client.Get("http://" + plain + "/help?q=a%20b")
	if err != nil {
		t.Fatal(err)
	}
	if arrived.Body.Close(); arrived.Request.URL.String() != want {
		t.Errorf("plain HTTP led to %s", arrived.Request.URL)
	}
	reply, err := client.Post(server.URL()+"/api/v1/sign-up", "application/json",
		strings.NewReader(`{"name": "ada", "password": "correct horse"}`))
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if cookies := reply.Cookies(); reply.TLS == nil || len(cookies) != 1 || !cookies[0].Secure {
		t.Fatalf("status %d, cookies %v", reply.StatusCode, cookies)
	}
	if log := server.Log(); strings.Contains(log, "correct horse") || strings.Contains(log, reply.Cookies()[0].Value) {
		t.Errorf("the log has a secret: %s", log)
	}
}

func TestACertificateComesFromAnAuthorityAndOutlastsARestart(t *testing.T) {
	t.Parallel()
	both, client := lentCertificate(t)
	address, data := daemon.FreeAddress(t), t.TempDir()
	authority, rootURL := daemon.ACME(t, both, address)
	reply, err := client.Get(rootURL)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	root, err := io.ReadAll(reply.Body)
	trusted := x509.NewCertPool()
	if err != nil || !trusted.AppendCertsFromPEM(root) {
		t.Fatalf("no root certificate: %v", err)
	}
	greet := func(domain string) error {
		conn, err := tls.Dial("tcp", address, &tls.Config{ServerName: domain, RootCAs: trusted})
		if err != nil {
			return err
		}
		return conn.Close()
	}

	for _, when := range []string{"at first", "after a restart, with the authority gone"} {
		server := sitetest.SpawnUnder(t, []string{"env", "SSL_CERT_FILE=" + both}, "serve", "--slots", "0", "--data", data, "--listen", address,
			"--acme", "podium.test", "--acme-directory", "https://"+authority.Address+"/dir")
		server.URL()
		if err := greet("podium.test"); err != nil {
			t.Fatalf("%s: %v", when, err)
		}
		if greet("other.test") == nil {
			t.Errorf("%s, a domain that was not named got a certificate", when)
		}
		server.Kill()
		authority.Kill()
	}
}
