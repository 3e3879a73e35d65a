// Package pages holds the pages. They only read: their forms call the API, so that each write and its
// permission exist once. A page's loader has no SQL and no rules. README.md explains how to add one.
package pages

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"podium/internal/http/route"
	"podium/internal/site"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// pages is what loaders reach the site through.
type pages struct {
	*site.Site
	table  *route.Table
	menus  map[menu][]*menuItem
	panels map[string][]panel
}

var subjects []func(*pages)

// subject has a file's pages registered with every site.
func subject(register func(*pages)) { subjects = append(subjects, register) }

// Register adds the pages and their files to a table.
func Register(table *route.Table, s *site.Site) {
	p := &pages{Site: s, table: table, menus: map[menu][]*menuItem{}, panels: map[string][]panel{}}
	for _, register := range subjects {
		register(p)
	}
	for _, items := range p.menus {
		slices.SortStableFunc(items, func(a, b *menuItem) int { return cmp.Compare(a.order, b.order) })
	}
	for _, panels := range p.panels {
		slices.SortStableFunc(panels, func(a, b panel) int { return cmp.Compare(a.order, b.order) })
	}
	table.Handle(route.Route{Method: http.MethodGet, Path: "/static/{build}/{file...}", Access: route.Anyone}, serveStatic, p.refuse)
	table.Handle(route.Route{Path: "/", Access: route.Anyone}, func(*route.Call) error { return errNoPage }, p.refuse)
}

var errNoPage = fault.NotFound("page_not_found", "There is no page at this address.")

// values is what a loader hands its template, as .Data.
type values map[string]any

// loader reads what a page or a panel shows.
type loader func(*route.Call) (values, error)

// page registers templates/pages/NAME.html at a path. The loader may be nil.
func (p *pages) page(path string, access route.Access, name string, load loader) *menuItem {
	p.file(path, access, func(c *route.Call) (err error) {
		var data values
		if load != nil {
			if data, err = load(c); err != nil {
				return err
			}
		}
		return p.render(c, http.StatusOK, name, data)
	})
	return &menuItem{pages: p, pattern: strings.TrimSuffix(path, "{$}"), access: access}
}

// file registers a handler that writes its own reply, and whose refusals are shown as pages.
func (p *pages) file(path string, access route.Access, handle route.Handler) {
	p.table.Handle(route.Route{Method: http.MethodGet, Path: path, Access: access}, handle, p.refuse)
}

// panel is a part of a page that another feature adds.
type panel struct {
	order  int
	access route.Access
	name   string
	load   loader
}

// panel shows templates/panels/NAME.html wherever a page asks for .Panels of that place, to callers
// with the access. A loader that returns nil values leaves it out.
func (p *pages) panel(place string, order int, access route.Access, name string, load loader) {
	p.panels[place] = append(p.panels[place], panel{order, access, name, load})
}

func (p *pages) refuse(c *route.Call, refusal *fault.Error) {
	if refusal.Kind == fault.KindSignedOut {
		http.Redirect(c.Writer, c.Request, signInPath(c), http.StatusSeeOther)
		return
	}
	back := ""
	if c.Seat != nil && c.Seat.Knows() && c.Request.URL.Path != contestPath(c.Seat.Slug) {
		back = contestPath(c.Seat.Slug)
	}
	// The frame of a contest or a problem would show what the refusal withholds.
	c.Seat, c.Problem, c.Course = nil, nil, nil
	c.Writer.Header().Del("Content-Disposition")
	status := refusal.Kind.Status()
	data := values{"Status": status, "Message": c.Language().Refusal(refusal), "Retry": refusal.Kind == fault.KindUnavailable, "Contest": back}
	if err := p.render(c, status, "error", data); err != nil {
		http.Error(c.Writer, locale.English.Refusal(c.Refusal(err)), http.StatusServiceUnavailable)
	}
}

func signInPath(c *route.Call) string {
	return "/sign-in?next=" + url.QueryEscape(c.Request.URL.RequestURI())
}

// listPage reads which part of a list is asked for.
func listPage(c *route.Call) (db.Page, error) {
	after, err := c.Number("after")
	return db.Page{After: after}, err
}
