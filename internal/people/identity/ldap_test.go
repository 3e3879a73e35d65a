package identity_test

import (
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"podium/internal/people/identity"
	"podium/internal/site"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

type M = sitetest.M

// The server takes a bind without a password as anonymous, as Active Directory does.
const slapdSettings = `include /etc/ldap/schema/core.schema
include /etc/ldap/schema/cosine.schema
include /etc/ldap/schema/inetorgperson.schema
modulepath /usr/lib/ldap
moduleload back_mdb
allow bind_anon_dn
TLSCertificateFile certificate.pem
TLSCertificateKeyFile key.pem
security ssf=1
database mdb
suffix o=school
directory .
`

const entries = `dn: o=school
objectClass: organization

dn: cn=Ada (Countess),o=school
objectClass: inetOrgPerson
sn: Lovelace
uid: ada
userPassword: ada's secret

dn: cn=Bob,o=school
objectClass: inetOrgPerson
sn: Lee
uid: 007
mail: cyd@example.edu
userPassword: bob's secret

dn: cn=teachers,o=school
objectClass: groupOfNames
member: cn=Ada (Countess),o=school
`

// startDirectory runs a slapd that demands StartTLS.
func startDirectory(t *testing.T) identity.LDAP {
	slapd, folder := testenv.Tool(t, "/usr/sbin/slapd"), t.TempDir()
	// This lends its certificate for 127.0.0.1, and its free port.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, _ := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	for name, content := range map[string][]byte{
		"slapd.conf": []byte(slapdSettings), "entries.ldif": []byte(entries),
		"key.pem":         pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		"certificate.pem": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	address := lender.Listener.Addr().String()
	load, server := exec.Command(slapd, "-Tadd", "-f", "slapd.conf", "-l", "entries.ldif"), exec.CommandContext(t.Context(), slapd, "-d0",
		"-f", "slapd.conf", "-h", "ldap://"+address)
	load.Dir, server.Dir = folder, folder
	if said, err := load.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	sitetest.Eventually(t, "slapd", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return identity.LDAP{
		URL: "ldap://" + address, CA: filepath.Join(folder, "certificate.pem"), Base: "o=school", NameAttribute: "uid",
		BindDN: "cn=Bob,o=school", BindPassword: "bob's secret", Groups: identity.Groups{StaffGroups: []string{"CN=Teachers, o=school"}},
	}
}

func TestSigningInThroughADirectory(t *testing.T) {
	t.Parallel()
	directory := startDirectory(t)
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		s.Config.LDAP = directory
		s.Must(s.Config.Validate())
		s.Restart()
		signIn := func(name, password string) sitetest.Reply {
			return s.Visitor.Try("POST", "/session", M{"name": name, "password": password})
		}
		for _, wrong := range [][2]string{{"ada", ""}, {"ada", "guess"}, {"a*", "ada's secret"}, {"eve", "ada's secret"}} {
			signIn(wrong[0], wrong[1]).Refused(401, "wrong_password")
		}
		// A visitor who took the name first keeps their own account, and gets nothing of hers.
		s.Visitor.Post("/sign-up", M{"name": "ada", "password": "correct horse"})
		signIn("ADA", "ada's secret").Expect("name", "ada-2", "role", "staff", "display_name", "Ada (Countess)")
		s.Admin.Patch("/users/ada-2", M{"role": "member"})
		signIn("ada", "ada's secret").Expect("name", "ada-2", "role", "staff")
		signIn("ada", "correct horse").Expect("name", "ada", "role", "member")

		s.Contest("c", nil)
		slips := s.Admin.Post("/contests/c/entrants/import", sitetest.Upload{Content: []byte("username,email\ncyd,cyd@example.edu\n007,\n")})
		signIn("007", "bob's secret").Expect("name", "007", "origin", "contest:1")
		signIn("007", slips.Text("slips.1.password")).Refused(401, "wrong_password")
		s.Admin.Post("/contests/c/passwords", M{}).Expect("slips.*.username", "[cyd]")
		s.Admin.Patch("/users/007", M{"suspended": true})
		signIn("007", "bob's secret").Refused(403, "suspended")
	})

	directory.CA = ""
	distrustful := sitetest.Start(t, func(config *site.Config) { config.LDAP = directory })
	distrustful.Visitor.Try("POST", "/session", M{"name": "ada", "password": "ada's secret"}).Refused(503, "directory_failed")
}
