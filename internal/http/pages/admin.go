package pages

import (
	"podium/internal/http/route"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/people/brand"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		users := addPage(p, "/admin", route.Admin, "admin-users", p.loadUsers)
		users.in(siteMenu, 90, locale.Say("Admin"))
		users.in(adminMenu, 10, locale.Say("Users"))
		addPage(p, "/admin/users/{user}", route.Admin, "admin-user", func(c *route.Call) (*userData, error) {
			user, err := p.Accounts.ByName(c, c.Path("user"))
			return &userData{Subject: user}, err
		})
		addPage(p, "/admin/site", route.Admin, "admin-site", p.loadWaysIn).in(adminMenu, 15, locale.Say("Site"))
		addPage(p, "/admin/audit", route.Admin, "audit", func(c *route.Call) (*auditData, error) { return p.loadAudit(c, 0) }).
			in(adminMenu, 90, locale.Say("Audit log"))
	})
}

type userData struct{ Subject *account.User }

type usersData struct {
	Users []*account.User
	Next  int64
}

func (p *pages) loadUsers(c *route.Call) (*usersData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	users, next, err := p.Accounts.List(c, c.Query("q"), page)
	return &usersData{Users: users, Next: next}, err
}

type auditData struct {
	Entries []audit.Entry
	Next    int64
}

func (p *pages) loadAudit(c *route.Call, contestID int64) (*auditData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	entries, next, err := p.Audit.List(c, contestID, page)
	return &auditData{Entries: entries, Next: next}, err
}

// Brand returns the site's name, logo and front page. If the database is away a page does without.
func (v *view) Brand() brand.Brand {
	chosen, _ := v.pages.Brand.Get(v)
	return chosen
}
