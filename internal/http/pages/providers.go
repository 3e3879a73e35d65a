package pages

import (
	"cmp"
	"net/http"
	"strings"

	"podium/internal/http/route"
	"podium/internal/people/identity"
	"podium/internal/text/fault"
)

func init() {
	subject(func(p *pages) {
		const access = route.Anyone | route.Always
		for _, provider := range []string{"oidc", "cas", "oauth/{provider}"} {
			addPage(p, identity.ReturnPath+provider, access, "sign-in-return", func(c *route.Call) (*returnData, error) {
				return &returnData{
					Provider: strings.TrimPrefix(c.Request.URL.EscapedPath(), identity.ReturnPath),
					State:    c.Query("state"), Code: cmp.Or(c.Query("code"), c.Query("ticket")),
				}, nil
			})
		}
		p.table.Handle(route.Route{Method: http.MethodPost, Path: identity.ReturnPath + "saml", Access: access, CrossOrigin: true},
			p.returnFromSAML, p.refuse)
		p.file(identity.SAMLMetadataPath, access, p.serveSAMLMetadata)
	})
}

// returnData is a provider's answer, which the page hands to the API.
type returnData struct{ Provider, State, Code string }

// returnFromSAML only shows the provider's form again as one of this site's, with which the browser sends the attempt's cookie.
func (p *pages) returnFromSAML(c *route.Call) error {
	answer, err := c.Form()
	if err != nil {
		return err
	}
	data := &returnData{Provider: "saml", State: answer.Get("RelayState"), Code: answer.Get("SAMLResponse")}
	return p.render(c, http.StatusOK, "sign-in-return", data)
}

func (p *pages) serveSAMLMetadata(c *route.Call) error {
	if p.SAML == nil {
		return fault.NotFound("no_provider", "This site has no such provider of sign-in.")
	}
	metadata, err := p.SAML.Metadata(c)
	if err == nil {
		c.Writer.Header().Set("Content-Type", "application/samlmetadata+xml")
		_, _ = c.Writer.Write(metadata)
	}
	return err
}
