package identity

import (
	"cmp"
	"slices"
	"strings"

	"podium/internal/people/account"
)

// Addresses says which of a provider's email addresses prove who someone is. Its tags make the flags.
type Addresses struct {
	TrustedDomains []string `help:"Addresses at these domains count as verified, because people cannot choose theirs there." placeholder:"DOMAIN"`
}

func (a Addresses) trusts(email string) bool {
	return slices.ContainsFunc(a.TrustedDomains, func(domain string) bool {
		return strings.HasSuffix(strings.ToLower(email), "@"+strings.ToLower(strings.TrimLeft(domain, " @")))
	})
}

// Attributes says which attributes of CAS or SAML hold what. Its tags make the flags.
type Attributes struct {
	NameAttribute        string `help:"An attribute with a user name that people cannot choose. Listed accounts of that name are linked." placeholder:"NAME"`
	DisplayNameAttribute string `help:"The attribute with the full name, unless it is displayName or cn." placeholder:"NAME"`
	EmailAttribute       string `help:"The attribute with the email address, unless it is mail." placeholder:"NAME"`
	GroupsAttribute      string `help:"The attribute that lists a person's groups." default:"memberOf" placeholder:"NAME"`
	Addresses
	Groups
}

// released is what a provider has said of a person, by attribute.
type released map[string][]string

func (r released) add(attribute, value string) {
	value = strings.TrimSpace(value)
	if attribute != "" && value != "" {
		r[attribute] = append(r[attribute], value)
	}
}

// first returns a value of the first of these attributes that has one.
func (r released) first(attributes ...string) string {
	for _, attribute := range attributes {
		if values := r[attribute]; len(values) > 0 {
			return values[0]
		}
	}
	return ""
}

// The names that attributes have in LDAP, as object identifiers in SAML, and at Microsoft.
var (
	displayNames = []string{
		"displayName", "urn:oid:2.16.840.1.113730.3.1.241", "http://schemas.microsoft.com/identity/claims/displayname", "cn", "urn:oid:2.5.4.3",
	}
	emailNames = []string{"mail", "urn:oid:0.9.2342.19200300.100.1.3", "http://schemas.xmlsoap.org/ws/2005/05/identity/claims/emailaddress"}
)

const groupsOverage = "http://schemas.microsoft.com/claims/groups.link"

// describe completes an identity, whose name is the protocol's own if it has one, with the person's attributes.
func (a Attributes) describe(identity account.Identity, said released) (account.Identity, error) {
	identity.DisplayName = cmp.Or(said.first(a.DisplayNameAttribute), said.first(displayNames...))
	identity.Email = cmp.Or(said.first(a.EmailAttribute), said.first(emailNames...))
	identity.EmailVerified = a.trusts(identity.Email)
	mailbox, _, _ := strings.Cut(identity.Email, "@")
	// Where an attribute has the listed names, a login that lacks it may spell another person's.
	ownName := identity.Name
	if a.NameAttribute != "" {
		ownName = said.first(a.NameAttribute)
	}
	identity.Name, identity.NameIsTheirs = cmp.Or(ownName, identity.Name, mailbox), ownName != ""
	err := a.apply(&identity, said[a.GroupsAttribute], said.first(groupsOverage) != "")
	return identity, err
}
