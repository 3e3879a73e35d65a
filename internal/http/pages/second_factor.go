package pages

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image/png"

	"podium/internal/http/route"
	"podium/internal/people/account"
	"podium/internal/text/fault"
)

const secondFactorPath = "/sign-in/second-factor"

func init() {
	subject(func(p *pages) {
		addPage(p, secondFactorPath, route.Anyone|route.Always, "second-factor", p.loadSecondFactor)
		addPanel(p, "account", 10, route.SignedIn, "account-security", p.loadSecurity)
		addPanel(p, "admin-site", 10, route.Admin, "factor-policy", func(c *route.Call) (*account.FactorPolicy, error) {
			policy, err := p.Accounts.FactorPolicy(c)
			return &policy, err
		})
	})
}

type secondFactorData struct {
	// Subject is the session's user, or nil if there is no session.
	Subject *account.User
	// Secret and its QR code are new each time, for one who has no second factor.
	Secret  string
	Picture template.URL
}

func (p *pages) loadSecondFactor(c *route.Call) (*secondFactorData, error) {
	_, user, err := p.Accounts.SessionOf(c, c.SessionSecret())
	if fault.Is(err, fault.KindSignedOut) {
		return &secondFactorData{}, nil
	} else if err != nil || user.HasSecondFactor {
		return &secondFactorData{Subject: user}, err
	}
	brand, err := p.Brand.Get(c)
	if err != nil {
		return nil, err
	}
	key, err := account.NewFactorKey(user, brand.Shown())
	if err != nil {
		return nil, err
	}
	picture, err := key.Image(440, 440)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, picture)
	address := template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes()))
	return &secondFactorData{Subject: user, Secret: key.Secret(), Picture: address}, err
}

type securityData struct {
	Subject   *account.User
	CodesLeft int
	Sessions  []account.Credential
}

// loadSecurity is for the caller's own settings, and for an administrator's page of the user in the path.
func (p *pages) loadSecurity(c *route.Call) (_ *securityData, err error) {
	data := &securityData{Subject: c.User}
	if c.Path("user") != "" && c.User.IsAdmin() {
		if data.Subject, err = p.Accounts.ByName(c, c.Path("user")); err != nil {
			return nil, err
		}
	}
	if data.CodesLeft, err = p.Accounts.RecoveryCodesLeft(c, data.Subject); err != nil {
		return nil, err
	}
	data.Sessions, err = p.Accounts.Sessions(c, data.Subject)
	return data, err
}
