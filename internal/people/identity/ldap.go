package identity

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/go-ldap/ldap/v3"

	"podium/internal/people/account"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// LDAP is a directory. Its tags make the flags.
type LDAP struct {
	URL           string `help:"ldap://host (StartTLS), ldaps://host (TLS) or ldap+plain://host (neither)." placeholder:"URL"`
	CA            string `name:"ca" help:"A PEM file of the authority that signed the directory's certificate." type:"path" placeholder:"FILE"`
	BindDN        string `name:"bind-dn" help:"Who searches for people. The default is an anonymous search." placeholder:"DN"`
	BindPassword  string `help:"Its password." placeholder:"PASSWORD"`
	Base          string `help:"Where people are found, such as ou=people,dc=example,dc=edu." placeholder:"DN"`
	NameAttribute string `help:"The attribute that people type as their user name." default:"uid" placeholder:"NAME"`
	Groups
}

// CheckSettings refuses settings that cannot work. No directory is no fault.
func (l LDAP) CheckSettings() error {
	if l.URL == "" {
		return nil
	}
	server, err := url.Parse(l.URL)
	if err != nil || !slices.Contains([]string{"ldap", "ldaps", "ldap+plain"}, server.Scheme) || server.Hostname() == "" {
		return fault.Invalid("invalid_ldap", "--ldap-url must be written like ldap://host, ldaps://host or ldap+plain://host.")
	}
	for _, dn := range append(l.all(), l.Base) {
		if _, err := ldap.ParseDN(dn); err != nil || dn == "" {
			return fault.Invalid("invalid_ldap", "--ldap-base and each LDAP group must be a distinguished name, and %q is none.", dn)
		}
	}
	_, err = l.tlsConfig("")
	return err
}

func (l LDAP) tlsConfig(host string) (*tls.Config, error) {
	config := &tls.Config{ServerName: host}
	if l.CA == "" {
		return config, nil
	}
	certificates, err := os.ReadFile(l.CA)
	config.RootCAs = x509.NewCertPool()
	if err == nil && !config.RootCAs.AppendCertsFromPEM(certificates) {
		err = fmt.Errorf("%s holds no PEM certificate", l.CA)
	}
	return config, err
}

// Check is an account.Directory. It finds the person's entry and binds as that.
func (l LDAP) Check(ctx context.Context, userName, password string) (*account.Identity, error) {
	// RFC 4513, 5.1.2: a bind with a name and no password is anonymous, and may succeed.
	if password == "" || name.CheckUser(userName) != nil {
		return nil, nil //nolint:nilerr // No account can have such a name.
	}
	identity, err := l.check(ctx, userName, password)
	if err != nil && fault.As(err) == nil {
		slog.Error("asking the directory failed", "error", err)
		return nil, fault.Unavailable("directory_failed", "The directory could not be asked for your account. Try again later.")
	}
	return identity, err
}

func (l LDAP) check(ctx context.Context, userName, password string) (*account.Identity, error) {
	server, err := url.Parse(l.URL)
	if err != nil {
		return nil, err
	}
	secured, err := l.tlsConfig(server.Hostname())
	if err != nil {
		return nil, err
	}
	conn, err := ldap.DialURL(strings.TrimSuffix(server.Scheme, "+plain")+"://"+server.Host,
		ldap.DialWithTLSConfig(secured), ldap.DialWithDialer(&net.Dialer{Timeout: patience}))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	conn.SetTimeout(patience)
	if server.Scheme == "ldap" {
		err = conn.StartTLS(secured)
	}
	if err == nil && l.BindDN != "" {
		err = conn.Bind(l.BindDN, l.BindPassword)
	}
	if err != nil {
		return nil, err
	}
	entry, ownName, err := l.find(conn, userName)
	if entry == nil {
		return nil, err
	}
	// The groups come first, since the person may not be allowed to read them.
	groups, err := l.groupsOf(conn, entry.DN, ownName)
	if err != nil {
		return nil, err
	}
	if err := conn.Bind(entry.DN, password); ldap.IsErrorAnyOf(err, ldap.LDAPResultInvalidCredentials,
		ldap.LDAPResultInappropriateAuthentication) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	value := entry.GetEqualFoldAttributeValue
	// A directory does not say that an address was verified, and often lets people edit their own.
	identity := &account.Identity{
		Provider: "ldap", Name: ownName, NameIsTheirs: true, DisplayName: cmp.Or(value("displayName"), value("cn")), Email: value("mail"),
		// An entry keeps its entryUUID (RFC 4530) or, in Active Directory, its objectGUID when it is moved.
		Subject: cmp.Or(value("entryUUID"), hex.EncodeToString(entry.GetEqualFoldRawAttributeValue("objectGUID")), strings.ToLower(entry.DN)),
	}
	identity.Role, err = l.role(groups)
	return identity, err
}

// find returns the one entry of a name, and the name as the directory spells it.
func (l LDAP) find(conn *ldap.Conn, userName string) (*ldap.Entry, string, error) {
	found, err := conn.Search(&ldap.SearchRequest{
		BaseDN: l.Base, Scope: ldap.ScopeWholeSubtree, SizeLimit: 2, Filter: fmt.Sprintf("(%s=%s)", l.NameAttribute, ldap.EscapeFilter(userName)),
		Attributes: []string{l.NameAttribute, "displayName", "cn", "mail", "entryUUID", "objectGUID"},
	})
	if err != nil || len(found.Entries) == 0 {
		return nil, "", err
	} else if len(found.Entries) > 1 {
		return nil, "", fmt.Errorf("several entries have the name %s", userName)
	}
	// A directory may match more spellings than the throttle counts as one.
	for _, spelled := range found.Entries[0].GetEqualFoldAttributeValues(l.NameAttribute) {
		if name.Key(spelled) == name.Key(userName) {
			return found.Entries[0], spelled, nil
		}
	}
	return nil, "", nil
}

// groupsOf asks each mapped group, as groupOfNames, groupOfUniqueNames (RFC 4519) or posixGroup
// (RFC 2307), whether it lists the person. That needs no memberOf, which is no standard.
func (l LDAP) groupsOf(conn *ldap.Conn, dn, userName string) (groups []string, err error) {
	filter := fmt.Sprintf("(|(member=%[1]s)(uniqueMember=%[1]s)(memberUid=%[2]s))", ldap.EscapeFilter(dn), ldap.EscapeFilter(userName))
	for _, group := range l.all() {
		// The attribute 1.1 asks for none (RFC 4511, 4.5.1.8).
		found, err := conn.Search(&ldap.SearchRequest{BaseDN: group, Scope: ldap.ScopeBaseObject, Filter: filter, Attributes: []string{"1.1"}})
		if ldap.IsErrorWithCode(err, ldap.LDAPResultNoSuchObject) {
			slog.Warn("the directory has no such group", "group", group)
		} else if err != nil {
			return nil, err
		} else if len(found.Entries) > 0 {
			groups = append(groups, group)
		}
	}
	return groups, nil
}
