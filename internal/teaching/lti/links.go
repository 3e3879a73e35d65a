package lti

import (
	"context"
	"crypto/rand"
	"encoding/json"

	"podium/internal/text/fault"
)

// DeepLinking is what a platform says of the links that it asks for.
type DeepLinking struct {
	ReturnURL      string          `json:"deep_link_return_url"`
	AcceptMultiple Text            `json:"accept_multiple"`
	Data           json.RawMessage `json:"data,omitempty"`
}

// TakesSeveral reports whether more than one link may go back.
func (d *DeepLinking) TakesSeveral() bool { return d.AcceptMultiple == "true" }

// Link is a link to the tool for a platform to show.
type Link struct {
	Title  string
	Custom map[string]string
	// Column is nil for a link without a grade.
	Column *LineItem
}

// AnswerWithLinks returns the token that the browser posts, as the field JWT, to the launch's ReturnURL.
func (t *Tool) AnswerWithLinks(ctx context.Context, platform Registration, launch *Launch, siteURL string, links []Link) (string, error) {
	if len(links) > 1 && !launch.DeepLinking.TakesSeveral() {
		return "", fault.Invalid("one_link_only", "The platform takes only one link here.")
	}
	items := make([]map[string]any, len(links))
	for i, link := range links {
		items[i] = map[string]any{
			"type": "ltiResourceLink", "title": link.Title, "url": siteURL + LaunchPath, "window": map[string]any{"targetName": "_blank"},
		}
		if link.Custom != nil {
			items[i]["custom"] = link.Custom
		}
		if link.Column != nil {
			items[i]["lineItem"] = link.Column
		}
	}
	const linkingPrefix = "https://purl.imsglobal.org/spec/lti-dl/claim/"
	claims := map[string]any{
		"nonce": rand.Text(), claimPrefix + "message_type": "LtiDeepLinkingResponse", claimPrefix + "version": version,
		claimPrefix + "deployment_id": launch.DeploymentID, linkingPrefix + "content_items": items,
	}
	if data := launch.DeepLinking.Data; data != nil {
		claims[linkingPrefix+"data"] = data
	}
	return t.sign(ctx, platform, platform.Issuer, claims)
}
