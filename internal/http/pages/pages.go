// Package pages holds the pages. They only read: their forms call the API, so that each write and its
// permission exist once. A page's loader has no SQL and no rules. README.md explains how to add one.
package pages

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"podium/internal/http/route"
	"podium/internal/people/account"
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
	// dataTypes holds the type of .Data for each file of a page or a panel.
	dataTypes map[string]reflect.Type
}

var subjects []func(*pages)

// subject has a file's pages registered with every site.
func subject(register func(*pages)) { subjects = append(subjects, register) }

func newPages(table *route.Table, s *site.Site) *pages {
	p := &pages{Site: s, table: table, menus: map[menu][]*menuItem{}, panels: map[string][]panel{}, dataTypes: map[string]reflect.Type{}}
	p.declare("pages/error", reflect.TypeFor[*errorData]())
	for _, register := range subjects {
		register(p)
	}
	for _, items := range p.menus {
		slices.SortStableFunc(items, func(a, b *menuItem) int { return cmp.Compare(a.order, b.order) })
	}
	for _, panels := range p.panels {
		slices.SortStableFunc(panels, func(a, b panel) int { return cmp.Compare(a.order, b.order) })
	}
	return p
}

// Register adds the pages and their files to a table.
func Register(table *route.Table, s *site.Site) {
	p := newPages(table, s)
	table.Handle(route.Route{Method: http.MethodGet, Path: "/static/{build}/{file...}", Access: route.Anyone | route.Always},
		serveStatic, p.refuse)
	table.Handle(route.Route{Path: "/", Access: route.Anyone | route.Always}, func(*route.Call) error { return errNoPage }, p.refuse)
}

var errNoPage = fault.NotFound("page_not_found", "There is no page at this address.")

// noData is the data of a template that needs none.
type noData struct{}

// nothing is the loader of a page or a panel that has nothing to load.
func nothing(*route.Call) (*noData, error) { return &noData{}, nil }

// onlyIf is the loader of a panel that has nothing to load, and is not always shown.
func onlyIf(shown func(*route.Call) bool) func(*route.Call) (*noData, error) {
	return func(c *route.Call) (*noData, error) {
		if !shown(c) {
			return nil, nil
		}
		return nothing(c)
	}
}

// declare notes the type of a template's .Data. Each template has one, against which it can be checked.
func (p *pages) declare(file string, data reflect.Type) {
	if earlier := p.dataTypes[file]; earlier != nil && earlier != data {
		panic(fmt.Sprintf("the template %s is given both %s and %s", file, earlier, data))
	}
	p.dataTypes[file] = data
}

// addPage registers templates/pages/NAME.html at a path. What load returns is its .Data. With ?part=ID, once
// or several times, the address gives only those elements.
func addPage[Data any](p *pages, path string, access route.Access, name string, load func(*route.Call) (*Data, error)) *menuItem {
	p.declare("pages/"+name, reflect.TypeFor[*Data]())
	page := &menuItem{pages: p, pattern: strings.TrimSuffix(path, "{$}"), access: access}
	p.file(path, access, func(c *route.Call) error {
		if !page.existsFor(c) {
			return errNoPage
		}
		if c.OwesCode && !strings.HasPrefix(path, "/sign-") && !strings.HasPrefix(path, "/password") {
			return account.ErrCodeNeeded
		}
		parts := c.TakeQuery("part")
		leave, err := c.TakeTurn()
		if err != nil {
			return err
		}
		defer leave()
		data, err := load(c)
		if err != nil {
			return err
		}
		return p.render(c, http.StatusOK, name, data, parts...)
	})
	return page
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
	load   func(*route.Call) (data any, shown bool, err error)
}

// addPanel shows templates/panels/NAME.html wherever a page asks for .Panels of that place, to callers
// with the access. A loader that returns nil leaves it out.
func addPanel[Data any](p *pages, place string, order int, access route.Access, name string, load func(*route.Call) (*Data, error)) {
	p.declare("panels/"+name, reflect.TypeFor[*Data]())
	p.panels[place] = append(p.panels[place], panel{order, access, name, func(c *route.Call) (any, bool, error) {
		data, err := load(c)
		return data, data != nil, err
	}})
}

type errorData struct {
	Status  int
	Message string
	Retry   bool
	// Contest is the path of the contest to go back to, if there is one.
	Contest string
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
	message := c.Language().Refusal(refusal)
	// The frame of a contest or a problem would show what the refusal withholds.
	c.Seat, c.Problem, c.Course = nil, nil, nil
	c.Writer.Header().Del("Content-Disposition")
	status := refusal.Kind.Status()
	data := &errorData{Status: status, Message: message, Retry: refusal.Kind == fault.KindUnavailable, Contest: back}
	if err := p.render(c, status, "error", data); err != nil {
		http.Error(c.Writer, locale.English.Refusal(c.Refusal(err)), http.StatusServiceUnavailable)
	}
}

func signInPath(c *route.Call) string {
	path := "/sign-in"
	if c.OwesCode {
		path = secondFactorPath
	}
	return path + "?next=" + url.QueryEscape(c.Request.URL.RequestURI())
}

// listPage reads which part of a list is asked for.
func listPage(c *route.Call) (db.Page, error) {
	after, err := c.Number("after")
	return db.Page{After: after}, err
}
