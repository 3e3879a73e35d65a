package identity

import (
	"slices"

	"podium/internal/people/account"
	"podium/internal/text/fault"
)

// Groups maps a provider's groups to roles. Its tags make the flags; a DN has commas of its own.
type Groups struct {
	AdminGroups  []string `help:"Members of these groups are administrators." sep:";" placeholder:"GROUP"`
	StaffGroups  []string `help:"Members of these groups are staff." sep:";" placeholder:"GROUP"`
	MemberGroups []string `help:"If set, only members of these groups and those above may sign in." sep:";" placeholder:"GROUP"`
}

func (g Groups) all() []string { return slices.Concat(g.AdminGroups, g.StaffGroups, g.MemberGroups) }

// role returns the role of someone in these groups. It is empty if no group gives one, so that roles
// are left to the administrators.
func (g Groups) role(groups []string) (account.Role, error) {
	in := func(wanted []string) bool {
		return slices.ContainsFunc(wanted, func(group string) bool { return slices.Contains(groups, group) })
	}
	switch {
	case in(g.AdminGroups):
		return account.Admin, nil
	case in(g.StaffGroups):
		return account.Staff, nil
	case len(g.MemberGroups) > 0 && !in(g.MemberGroups):
		return "", fault.Forbidden("not_in_group", "Your account is in none of the groups that may sign in here.")
	case len(g.AdminGroups)+len(g.StaffGroups) > 0:
		return account.Member, nil
	}
	return "", nil
}

// apply gives an identity the role of its groups. Microsoft Entra withholds them all from someone who is in very many, which
// must not read as being in none.
func (g Groups) apply(identity *account.Identity, groups []string, withheld bool) (err error) {
	if withheld && len(g.all()) > 0 {
		identity.GroupsWithheld, identity.NeedsGroup = true, len(g.MemberGroups) > 0
		return nil
	}
	identity.Role, err = g.role(groups)
	return err
}
