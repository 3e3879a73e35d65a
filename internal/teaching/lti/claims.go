package lti

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-jose/go-jose/v4/jwt"
)

const (
	claimPrefix = "https://purl.imsglobal.org/spec/lti/claim/"
	version     = "1.3.0"

	resourceLinkRequest, deepLinkingRequest = "LtiResourceLinkRequest", "LtiDeepLinkingRequest"
)

// Text is an id or a value that should be a string, and that some platforms send as a number.
type Text string

// UnmarshalJSON takes any value, and keeps those of other types as they were written.
func (t *Text) UnmarshalJSON(value []byte) error {
	if json.Unmarshal(value, (*string)(t)) != nil {
		*t = Text(value)
	}
	return nil
}

// Object is a claim whose members are open. PHP writes an empty one as [].
type Object map[string]Text

// UnmarshalJSON leaves out whatever is no object.
func (o *Object) UnmarshalJSON(value []byte) error {
	if value[0] != '{' {
		return nil
	}
	return json.Unmarshal(value, (*map[string]Text)(o))
}

// Profile is what a platform says of a person, all of which it may withhold.
type Profile struct {
	Name       string `json:"name"`
	GivenName  string `json:"given_name"`
	FamilyName string `json:"family_name"`
	Email      string `json:"email"`
}

// FullName returns the person's name, or "".
func (p Profile) FullName() string {
	return cmp.Or(p.Name, strings.TrimSpace(p.GivenName+" "+p.FamilyName))
}

// Person is somebody in a course of a platform.
type Person struct {
	Profile
	Subject Text  `json:"user_id"`
	Roles   Roles `json:"roles"`
	// SchoolID is the id in the school's register. Only Moodle gives a UserName.
	SchoolID Text `json:"lis_person_sourcedid"`
	UserName Text `json:"ext_user_username"`
}

// Launch is a platform's message that somebody has clicked a link to the tool, or wants to make one.
type Launch struct {
	jwt.Claims
	Profile
	Nonce           string `json:"nonce"`
	AuthorizedParty string `json:"azp"`

	Type         string `json:"https://purl.imsglobal.org/spec/lti/claim/message_type"`
	Version      string `json:"https://purl.imsglobal.org/spec/lti/claim/version"`
	DeploymentID Text   `json:"https://purl.imsglobal.org/spec/lti/claim/deployment_id"`
	Roles        Roles  `json:"https://purl.imsglobal.org/spec/lti/claim/roles"`
	Context      Object `json:"https://purl.imsglobal.org/spec/lti/claim/context"`
	ResourceLink Object `json:"https://purl.imsglobal.org/spec/lti/claim/resource_link"`
	Custom       Object `json:"https://purl.imsglobal.org/spec/lti/claim/custom"`
	Register     Object `json:"https://purl.imsglobal.org/spec/lti/claim/lis"`
	Extensions   Object `json:"https://purl.imsglobal.org/spec/lti/claim/ext"`

	Grades      GradeService `json:"https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"`
	Roster      Object       `json:"https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"`
	DeepLinking *DeepLinking `json:"https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"`
}

// Person returns who has clicked.
func (l *Launch) Person() Person {
	return Person{l.Profile, Text(l.Subject), l.Roles, l.Register["person_sourcedid"], l.Extensions["user_username"]}
}

// ContextID returns the platform's id for the course, or "" for a link outside any.
func (l *Launch) ContextID() string { return string(l.Context["id"]) }

// MembersURL returns where the course's roster is, or "".
func (l *Launch) MembersURL() string { return string(l.Roster["context_memberships_url"]) }

// AsksForLinks reports whether the launch is one of deep linking.
func (l *Launch) AsksForLinks() bool { return l.Type == deepLinkingRequest }

// Roles holds a person's roles in the course, the school and the platform.
type Roles []string

const membership = "http://purl.imsglobal.org/vocab/lis/v2/membership"

// Has reports whether the person has a main role in the course, such as Instructor, with or without a role beneath it. A role
// in the school does not count. Moodle's rosters have the bare names.
func (r Roles) Has(main string) bool {
	return slices.ContainsFunc(r, func(role string) bool {
		role = strings.TrimSpace(role)
		return role == main || role == membership+"#"+main || strings.HasPrefix(role, membership+"/"+main+"#")
	})
}

// Assists reports whether the person is a grader or any kind of teaching assistant, which the standard puts beneath Instructor.
func (r Roles) Assists() bool {
	return r.Has("TeachingAssistant") || slices.ContainsFunc(r, func(role string) bool {
		beneath, instructs := strings.CutPrefix(strings.TrimSpace(role), membership+"/Instructor#")
		return instructs && (beneath == "Grader" || strings.HasPrefix(beneath, "TeachingAssistant"))
	})
}
