package identity

import (
	"context"
	"crypto/rand"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"podium/internal/people/account"
	"podium/internal/text/fault"
)

// CASConfig names a CAS server. Its tags make the flags.
type CASConfig struct {
	URL      string `help:"The server's address without /login, such as https://cas.example.edu/cas." placeholder:"URL"`
	Label    string `help:"What the sign-in button calls the server. The default is its host." placeholder:"TEXT"`
	Protocol int    `help:"The protocol's version: 3, or 2 for a server without /p3/serviceValidate." default:"3" enum:"2,3" placeholder:"N"`
	Attributes
}

// Check refuses settings that cannot work. No server is no fault.
func (c CASConfig) Check() error {
	if c.URL != "" && !isGuarded(c.URL) {
		return fault.Invalid("invalid_cas", "--cas-url must begin with https://, since nothing else proves that an answer is the server's.")
	}
	return nil
}

// Provider returns the server as the site at an address uses it.
func (c CASConfig) Provider(siteURL string) Provider {
	c.URL, c.Label = strings.TrimSuffix(c.URL, "/"), labelOr(c.Label, c.URL)
	return Provider{"cas", c.Label, cas{c, siteURL + ReturnPath + "cas"}}
}

// cas signs people in by the service tickets of the CAS protocol.
type cas struct {
	config   CASConfig
	callback string
}

// service holds the attempt's state. A ticket is good only for the very service that it was issued to, and so for one browser.
func (c cas) service(secret string) string {
	return c.callback + "?state=" + derive("state of cas", secret)
}

func (c cas) Begin(context.Context) (address, secret string, _ error) {
	secret = rand.Text()
	return c.config.URL + "/login?service=" + url.QueryEscape(c.service(secret)), secret, nil
}

func (c cas) Finish(ctx context.Context, secret, state, ticket string) (account.Identity, error) {
	if secret == "" || state != derive("state of cas", secret) {
		return account.Identity{}, errExpired
	}
	answer, err := c.validate(ctx, c.service(secret), ticket)
	if err != nil {
		return account.Identity{}, unreachable(c.config.Label, err)
	}
	user := strings.TrimSpace(answer.User)
	if user == "" {
		slog.Warn("a CAS sign-in failed", "code", answer.Failure.Code, "error", strings.TrimSpace(answer.Failure.Text))
		return account.Identity{}, errRefusedBy(c.config.Label)
	}
	said := released{}
	for _, attribute := range answer.Attributes.All {
		said.add(attribute.XMLName.Local, attribute.Value)
	}
	// Many servers repeat the name in whatever case it was typed.
	return c.config.describe(account.Identity{Provider: "cas", Subject: c.config.URL + "\n" + strings.ToLower(user), Name: user}, said)
}

type casAnswer struct {
	XMLName    xml.Name `xml:"serviceResponse"`
	User       string   `xml:"authenticationSuccess>user"`
	Attributes struct {
		All []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	} `xml:"authenticationSuccess>attributes"`
	Failure struct {
		Code string `xml:"code,attr"`
		Text string `xml:",chardata"`
	} `xml:"authenticationFailure"`
}

func (c cas) validate(ctx context.Context, service, ticket string) (answer casAnswer, _ error) {
	path := "/p3/serviceValidate"
	if c.config.Protocol == 2 {
		path = "/serviceValidate"
	}
	query := url.Values{"service": {service}, "ticket": {ticket}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.config.URL+path+"?"+query.Encode(), nil)
	if err != nil {
		return answer, err
	}
	response, err := providerClient.Do(request)
	if err != nil {
		// The whole error quotes the ticket, which is still good.
		return answer, errors.Unwrap(err)
	}
	defer response.Body.Close()
	if err := xml.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&answer); err != nil {
		return answer, fmt.Errorf("%s answered %s: %w", path, response.Status, err)
	}
	return answer, nil
}
