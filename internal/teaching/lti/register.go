package lti

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"podium/internal/text/fault"
)

// Offer is a platform's invitation to register with it.
type Offer struct{ ConfigurationURL, Token string }

// Register enters the site, under a name, at a platform that has offered that.
func Register(ctx context.Context, offer Offer, siteURL, siteName string) (Registration, error) {
	if err := checkAddress(offer.ConfigurationURL, true); err != nil {
		return Registration{}, err
	}
	var platform struct {
		Issuer      string   `json:"issuer"`
		AuthURL     string   `json:"authorization_endpoint"`
		TokenURL    string   `json:"token_endpoint"`
		KeysURL     string   `json:"jwks_uri"`
		RegisterURL string   `json:"registration_endpoint"`
		Scopes      []string `json:"scopes_supported"`
	}
	// A platform may want the token here too.
	if _, err := (request{address: offer.ConfigurationURL, token: offer.Token}).do(ctx, &platform); err != nil {
		return Registration{}, err
	}
	// Otherwise one platform could pass itself off as another, and sign in as its people.
	if hostOf(platform.Issuer) != hostOf(offer.ConfigurationURL) {
		return Registration{}, fault.Invalid("wrong_issuer",
			"The platform calls itself %s, which is not where its configuration is.", platform.Issuer)
	}
	made := Registration{Issuer: platform.Issuer, AuthURL: platform.AuthURL, TokenURL: platform.TokenURL, KeysURL: platform.KeysURL}
	if err := made.checkService(platform.RegisterURL); err != nil {
		return made, err
	}
	body, err := json.Marshal(describeTool(siteURL, siteName, platform.Scopes))
	if err != nil {
		return made, err
	}
	var answer struct {
		ClientID Text   `json:"client_id"`
		Tool     Object `json:"https://purl.imsglobal.org/spec/lti-tool-configuration"`
	}
	post := request{address: platform.RegisterURL, token: offer.Token, contentType: "application/json", body: body}
	if _, err := post.do(ctx, &answer); err != nil {
		return made, err
	}
	made.ClientID, made.DeploymentID = string(answer.ClientID), string(answer.Tool["deployment_id"])
	return made, nil
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Host)
}

func describeTool(siteURL, siteName string, offered []string) map[string]any {
	scopes := slices.DeleteFunc([]string{lineItemScope, readLineItemsScope, scoreScope, rosterScope}, func(scope string) bool {
		return offered != nil && !slices.Contains(offered, scope)
	})
	launchURL := siteURL + LaunchPath
	return map[string]any{
		"application_type": "web", "response_types": []string{"id_token"}, "grant_types": []string{"implicit", "client_credentials"},
		"token_endpoint_auth_method": "private_key_jwt", "client_name": siteName, "scope": strings.Join(scopes, " "),
		"initiate_login_uri": siteURL + LoginPath, "redirect_uris": []string{launchURL}, "jwks_uri": siteURL + KeysPath,
		"https://purl.imsglobal.org/spec/lti-tool-configuration": map[string]any{
			"domain": hostOf(siteURL), "target_link_uri": launchURL,
			"claims": []string{"iss", "sub", "name", "given_name", "family_name", "email"},
			// Canvas goes by this and by the placements, which others ignore.
			"https://canvas.instructure.com/lti/privacy_level": "public",
			"messages": []map[string]any{
				{"type": resourceLinkRequest, "target_link_uri": launchURL, "placements": []string{"course_navigation"}},
				{"type": deepLinkingRequest, "target_link_uri": launchURL, "placements": []string{"assignment_selection", "link_selection"}},
			},
		},
	}
}
