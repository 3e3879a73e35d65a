package identity

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/oauth2"

	"podium/internal/text/fault"
)

// Registration is this site's at a provider.
type Registration struct {
	ClientID     string `name:"client-id" help:"The id under which this site is registered there." placeholder:"ID"`
	ClientSecret string `help:"Its secret." placeholder:"SECRET"`
}

// KnownProvider is one whose addresses and profile Podium knows.
type KnownProvider struct {
	Registration
	URL string `help:"Another server that answers as the provider does, such as GitHub Enterprise Server or a proxy." placeholder:"URL"`
}

// OAuthProfile says where a provider tells who someone is. A field may be a path with dots.
type OAuthProfile struct {
	UserURL       string `help:"Where an access token gives the person's profile, as JSON." placeholder:"URL"`
	IDField       string `name:"id-field" help:"The profile's field with an id that never changes hands." default:"id" placeholder:"FIELD"`
	NameField     string `help:"Its field with the name for a new account." default:"username" placeholder:"FIELD"`
	EmailField    string `help:"Its field with the email address." default:"email" placeholder:"FIELD"`
	VerifiedField string `help:"Its field that is true if that address is verified. Without one, the address is not used." placeholder:"FIELD"`
}

// OtherProvider is any provider of plain OAuth 2.0.
type OtherProvider struct {
	Registration
	Label    string   `help:"What the sign-in button calls the provider. The default is its host." placeholder:"TEXT"`
	AuthURL  string   `help:"Where people are sent to sign in." placeholder:"URL"`
	TokenURL string   `help:"Where a code gives an access token." placeholder:"URL"`
	Scopes   []string `help:"What to ask for." placeholder:"SCOPE"`
	OAuthProfile
	Trusted bool `help:"Everyone with an account there may have one here, whatever the rules of sign-up say."`
}

// OAuthConfig names the providers of plain OAuth 2.0. Its tags make the flags.
type OAuthConfig struct {
	CTFtime KnownProvider `embed:"" prefix:"ctftime-" group:"CTFtime"`
	GitHub  KnownProvider `embed:"" prefix:"github-" group:"GitHub"`
	Other   OtherProvider `embed:"" prefix:"oauth-" group:"OAuth 2.0"`
}

// Check refuses settings that cannot work. No provider is no fault.
func (c OAuthConfig) Check() error {
	for _, provider := range c.registered("") {
		for _, address := range []string{provider.client.Endpoint.AuthURL, provider.client.Endpoint.TokenURL, provider.profile.UserURL} {
			if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || provider.client.ClientSecret == "" {
				return fault.Invalid("invalid_oauth", "--%[1]s-client-id needs --%[1]s-client-secret, and whole URLs for the provider.", provider.name)
			}
		}
	}
	return nil
}

// Providers returns those that have a client id, for the site at an address.
func (c OAuthConfig) Providers(siteURL string) (providers []Provider) {
	for _, flow := range c.registered(siteURL) {
		providers = append(providers, Provider{"oauth/" + flow.name, flow.label, flow})
	}
	return providers
}

func (c OAuthConfig) registered(siteURL string) (providers []*oauth) {
	add := func(provider oauth, own Registration, endpoint oauth2.Endpoint, scopes ...string) {
		provider.client = oauth2.Config{
			ClientID: own.ClientID, ClientSecret: own.ClientSecret, Endpoint: endpoint, Scopes: scopes,
			RedirectURL: siteURL + ReturnPath + "oauth/" + provider.name,
		}
		if own.ClientID != "" {
			providers = append(providers, &provider)
		}
	}
	inBody := func(auth, token string) oauth2.Endpoint {
		return oauth2.Endpoint{AuthURL: auth, TokenURL: token, AuthStyle: oauth2.AuthStyleInParams}
	}

	ctftime := cmp.Or(strings.TrimSuffix(c.CTFtime.URL, "/"), "https://oauth.ctftime.org")
	add(oauth{
		name: "ctftime", label: "CTFtime", openToAll: true, profile: OAuthProfile{UserURL: ctftime + "/user", IDField: "id", NameField: "name"},
	}, c.CTFtime.Registration, inBody(ctftime+"/authorize", ctftime+"/token"), "profile:read")

	github, api := "https://github.com", "https://api.github.com"
	if c.GitHub.URL != "" {
		github = strings.TrimSuffix(c.GitHub.URL, "/")
		api = github + "/api/v3"
	}
	add(oauth{
		name: "github", label: "GitHub", openToAll: true, emailsURL: api + "/user/emails",
		profile: OAuthProfile{UserURL: api + "/user", IDField: "id", NameField: "login"},
	}, c.GitHub.Registration, inBody(github+"/login/oauth/authorize", github+"/login/oauth/access_token"), "user:email")

	add(oauth{name: "oauth", label: labelOr(c.Other.Label, c.Other.AuthURL), openToAll: !c.Other.Trusted, profile: c.Other.OAuthProfile},
		c.Other.Registration, oauth2.Endpoint{AuthURL: c.Other.AuthURL, TokenURL: c.Other.TokenURL}, c.Other.Scopes...)
	return providers
}
