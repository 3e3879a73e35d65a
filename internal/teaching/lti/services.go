package lti

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

const (
	rosterScope        = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
	scoreScope         = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
	lineItemScope      = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
	readLineItemsScope = lineItemScope + ".readonly"
)

// Members returns the active people of a course, each once. It stops at the first page that takes them past a number.
func (t *Tool) Members(ctx context.Context, platform Registration, address string, most int) (people []Person, err error) {
	type page struct {
		Members []struct {
			Person
			Status string `json:"status"`
		} `json:"members"`
	}
	places := map[Text]int{}
	list := request{address: address, accept: "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"}
	err = eachPage(ctx, t, grant{platform, rosterScope}, list, func(some page) bool {
		for _, member := range some.Members {
			if member.Subject == "" || member.Status != "" && !strings.EqualFold(member.Status, "Active") {
				continue
			}
			if at, repeated := places[member.Subject]; repeated {
				people[at].Roles = append(people[at].Roles, member.Roles...)
				continue
			}
			places[member.Subject], people = len(people), append(people, member.Person)
		}
		return len(people) <= most
	})
	return people, err
}

// GradeService is what a launch says of the platform's grade book.
type GradeService struct {
	Scopes []string `json:"scope,omitempty"`
	// LineItems is the address of the course's columns, and LineItem that of the link's own. Either may be empty.
	LineItems string `json:"lineitems,omitempty"`
	LineItem  string `json:"lineitem,omitempty"`
}

// LineItem is a column of a platform's grade book.
type LineItem struct {
	Address        string     `json:"id,omitempty"`
	Label          string     `json:"label"`
	ScoreMaximum   spec.Score `json:"scoreMaximum"`
	ResourceID     Text       `json:"resourceId,omitempty"`
	ResourceLinkID Text       `json:"resourceLinkId,omitempty"`
}

// EnsureLineItem returns the address of the column of a link, or else of a resource, and adds one if there is none.
func (t *Tool) EnsureLineItem(ctx context.Context, platform Registration, service GradeService, wanted LineItem) (string, error) {
	type listed struct {
		Address        string `json:"id"`
		ResourceID     Text   `json:"resourceId"`
		ResourceLinkID Text   `json:"resourceLinkId"`
	}
	allowed := grant{platform, lineItemScope}
	if !slices.Contains(service.Scopes, lineItemScope) && slices.Contains(service.Scopes, readLineItemsScope) {
		allowed.scope = readLineItemsScope
	}
	var found listed
	list := request{address: service.LineItems, accept: "application/vnd.ims.lis.v2.lineitemcontainer+json"}
	err := eachPage(ctx, t, allowed, list, func(page []listed) bool {
		for _, item := range page {
			if wanted.ResourceLinkID != "" && item.ResourceLinkID == wanted.ResourceLinkID {
				found = item
				return false
			} else if item.ResourceID == wanted.ResourceID {
				found = item
			}
		}
		return true
	})
	if err != nil || found.Address != "" {
		return found.Address, err
	}
	if allowed.scope != lineItemScope {
		return "", fault.Conflict("platform_refused", "The platform does not let this site add columns. Add a link to this homework there.")
	}
	body, err := json.Marshal(wanted)
	if err != nil {
		return "", err
	}
	const mediaType = "application/vnd.ims.lis.v2.lineitem+json"
	post := request{address: service.LineItems, accept: mediaType, contentType: mediaType, body: body}
	if _, err := t.call(ctx, allowed, post, &found); err != nil {
		return "", err
	}
	return found.Address, platform.checkService(found.Address)
}

// Score is one person's result in a column. With an OutOf of 0 it takes their result away.
type Score struct {
	Subject       string
	Points, OutOf spec.Score
	// At must be in a later second than that of the last score, for Moodle to take it.
	At time.Time
}

// SendScore sets a person's result in a column.
func (t *Tool) SendScore(ctx context.Context, platform Registration, lineItem string, score Score) error {
	message := map[string]any{
		"userId": score.Subject, "timestamp": score.At.UTC().Format("2006-01-02T15:04:05.000-07:00"),
		"activityProgress": "Initialized", "gradingProgress": "NotReady",
		// Canvas would count each score as an attempt, handed in now and so perhaps late.
		"https://canvas.instructure.com/lti/submission": map[string]any{"new_submission": false},
	}
	if score.OutOf > 0 {
		message["scoreGiven"], message["scoreMaximum"] = max(score.Points, 0), score.OutOf
		message["activityProgress"], message["gradingProgress"] = "Completed", "FullyGraded"
	}
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	if err := platform.checkService(lineItem); err != nil {
		return err
	}
	// The suffix belongs to the path: Moodle's addresses have a query.
	address, _ := url.Parse(lineItem)
	post := request{address: address.JoinPath("scores").String(), contentType: "application/vnd.ims.lis.v1.score+json", body: body}
	_, err = t.call(ctx, grant{platform, scoreScope}, post, nil)
	return err
}
