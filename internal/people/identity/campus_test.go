package identity_test

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"podium/internal/people/identity"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv/daemon"
)

// siteAtCampus returns a site that knows one LemonLDAP::NG both as a CAS server and as a SAML provider.
func siteAtCampus(t *testing.T, encryption string) *sitetest.Site {
	s := sitetest.Start(t)
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	s.Must(err)
	daemon.LemonLDAP(t, func(campus string) map[string]any {
		attributes := identity.Attributes{GroupsAttribute: "memberOf", Groups: identity.Groups{StaffGroups: []string{"timelords"}}}
		s.Config.PublicURL, s.Config.CAS = s.URL, identity.CASConfig{URL: campus + "/cas/", Label: "CAS", Attributes: attributes}
		attributes.TrustedDomains = []string{"BadWolf.org"}
		s.Config.SAML = identity.SAMLConfig{Metadata: campus + "/saml/metadata", Label: "SAML", Attributes: attributes}
		s.Must(s.Config.Validate())
		s.Restart()
		return M{
			"issuerDBCASActivation": 1, "casAccessControlPolicy": "error",
			"casAppMetaDataOptions":      M{"podium": M{"casAppMetaDataOptionsService": s.URL + "/sign-in/cas"}},
			"casAppMetaDataExportedVars": M{"podium": M{"cn": "cn", "mail": "mail", "memberOf": "groups"}},

			"issuerDBSAMLActivation": 1, "samlServiceSignatureMethod": "RSA_SHA256",
			"samlServicePrivateKeySig": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
			"samlServicePublicKeySig":  string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})),
			"samlSPMetaDataXML":        M{"podium": M{"samlSPMetaDataXML": s.Visitor.Page(identity.SAMLMetadataPath)}},
			"samlSPMetaDataOptions": M{"podium": M{
				"samlSPMetaDataOptionsNameIDFormat": "email", "samlSPMetaDataOptionsEncryptionMode": encryption,
				"samlSPMetaDataOptionsSignSSOMessage": 1, "samlSPMetaDataOptionsCheckSSOMessageSignature": 1,
			}},
			"samlSPMetaDataExportedAttributes": M{"podium": M{
				"mail": "1;urn:oid:0.9.2342.19200300.100.1.3", "cn": "1;urn:oid:2.5.4.3", "groups": "1;urn:oid:1.2.840.113556.1.2.102;;memberOf",
			}},
		}
	})
	return s
}

func TestCASAndSAMLSignARostersStudentIntoTheirCourse(t *testing.T) {
	t.Parallel()
	s := siteAtCampus(t, "assertion")
	s.Admin.Post("/courses", M{"slug": "algo", "title": "Algorithms"})
	// CAS finds Rose by her name, and SAML Mickey by his address.
	s.Admin.Post("/courses/algo/roster", sitetest.CSV("username,name,email\nRTyler,Rose,\n20260017,Mickey,msmith@badwolf.org\n"))
	// The built binary takes the site over, so that its flags are tried too.
	s.Stop()
	sitetest.Spawn(t, "serve", "--data", s.Config.DataDir, "--listen", strings.TrimPrefix(s.URL, "http://"), "--slots", "0",
		"--public-url", s.URL, "--cas-url", s.Config.CAS.URL, "--cas-label", "CAS",
		"--saml-metadata", s.Config.SAML.Metadata, "--saml-label", "SAML", "--saml-trusted-domains", "BadWolf.org").URL()
	for provider, user := range map[string]string{"CAS": "rtyler", "SAML": "msmith"} {
		window := s.Visitor.Window()
		window.Go("/courses/algo")
		window.Click("button", "Sign in with "+provider)
		window.WaitElsewhere(`document.readyState === "complete" && !!window.userfield`)
		window.Eval(`userfield.value = passwordfield.value = "` + user + `"; userfield.form.submit()`)
		window.See("main", "No homework has been set yet.")
	}
	s.Admin.Get("/users").Expect("users.*.name", "[admin RTyler 20260017]")
	s.Admin.Get("/courses/algo/invitations").Expect("students.#", 0)
	if strings.Contains(s.Admin.Page("/courses/algo/members"), "No password yet") {
		t.Error("students who have come in are shown as lacking a password")
	}
}

var hiddenField = regexp.MustCompile(`<input[^>]* name="(\w+)"[^>]* value="([^"]*)"`)

// signInAtCampus begins a sign-in, and returns the browser and what the campus sends it back with.
func signInAtCampus(s *sitetest.Site, provider, user string) (*sitetest.Client, M) {
	begun := s.Visitor.Post("/session/"+provider+"/begin", M{})
	cookie, _, _ := strings.Cut(begun.Header.Get("Set-Cookie"), ";")
	jar, _ := cookiejar.New(nil)
	browser := &http.Client{Jar: jar}
	fieldsOf := func(response *http.Response, err error) url.Values {
		s.Must(err)
		defer response.Body.Close()
		page, _ := io.ReadAll(response.Body)
		fields := url.Values{}
		for _, field := range hiddenField.FindAllStringSubmatch(string(page), -1) {
			fields.Set(field[1], html.UnescapeString(field[2]))
		}
		return fields
	}
	login := fieldsOf(browser.Get(begun.Text("url"))) //nolint:bodyclose // fieldsOf closes it.
	login["user"], login["password"] = []string{user}, []string{user}
	back := fieldsOf(browser.PostForm(begun.Text("url"), login)) //nolint:bodyclose // fieldsOf closes it.
	return s.Visitor.With("Cookie", cookie), M{
		"state": back.Get("state") + back.Get("RelayState"), "code": back.Get("code") + back.Get("SAMLResponse"),
	}
}

func TestACampussAnswerIsGoodOnceAndOnlyInTheBrowserThatAsked(t *testing.T) {
	t.Parallel()
	s := siteAtCampus(t, "none")
	for provider, replayed := range map[string]string{"cas": "provider_refused", "saml": "sign_in_used"} {
		path := "/session/" + provider
		_, hers := signInAtCampus(s, provider, "rtyler")
		browser, his := signInAtCampus(s, provider, "dwho")
		s.Visitor.Try("POST", path, his).Refused(403, "sign_in_expired")
		browser.Try("POST", path, M{"state": his["state"], "code": hers["code"]}).Refused(403, "provider_refused")
		browser.Post(path, his).Expect("display_name", "Doctor Who", "email", "dwho@badwolf.org", "role", "staff", "origin", provider)
		browser.Try("POST", path, his).Refused(403, replayed)
	}

	browser, answer := signInAtCampus(s, "saml", "rtyler")
	signed, err := base64.StdEncoding.DecodeString(answer["code"].(string))
	s.Must(err)
	changed := base64.StdEncoding.EncodeToString([]byte(strings.ReplaceAll(string(signed), "rtyler@", "dwho@")))
	browser.Try("POST", "/session/saml", M{"state": answer["state"], "code": changed}).Refused(403, "provider_refused")
	browser.Post("/session/saml", answer).Expect("name", "rtyler", "role", "member")

	s.Config.CAS.Protocol = 2
	s.Restart()
	browser, answer = signInAtCampus(s, "cas", "msmith")
	browser.Post("/session/cas", answer).Expect("name", "msmith")
}

func TestACampusThatAnyoneOnTheWayCouldPlayIsRefused(t *testing.T) {
	t.Parallel()
	for _, config := range []interface{ Check() error }{
		identity.CASConfig{URL: "http://cas.example.edu"}, identity.SAMLConfig{Metadata: "http://idp.example.edu/metadata"},
		identity.SAMLConfig{Metadata: t.TempDir() + "/absent.xml"},
	} {
		if config.Check() == nil {
			t.Errorf("%+v was taken", config)
		}
	}
}
