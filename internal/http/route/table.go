// Package route is the one door to every page and API route. Each is registered with who may call
// it, whether they may while they sit an exam, and from which addresses. Its handler runs only for such a
// caller. It does not know what a handler does.
package route

import (
	"net/http"
	"time"

	"podium/internal/site"
	"podium/internal/text/fault"
)

// Route is one line of the table.
type Route struct {
	// Method is empty for a route that takes all.
	Method string
	// Path is a pattern of http.ServeMux. The wildcards {contest}, {course}, {problem} and {user} are
	// looked up for the levels of Access that need them.
	Path string
	// Access is registered with its waivers. Table.Routes gives the level alone.
	Access  Access
	waivers Access
	// Vital routes are answered under any load.
	Vital bool
	// CrossOrigin routes take a form from another site's page, as a step of signing in. They must not act for the caller's session.
	CrossOrigin bool
}

// Handler answers a call. If it returns an error it must have written nothing.
type Handler func(*Call) error

// Table holds every route of a site.
type Table struct {
	site    *site.Site
	mux     *http.ServeMux
	csrf    *http.CrossOriginProtection
	routes  []Route
	load    load
	intake  intake
	observe func(pattern string, refusal int, took time.Duration)
}

// NewTable returns a table with no routes.
func NewTable(s *site.Site) *Table {
	return &Table{
		site: s, mux: http.NewServeMux(), csrf: http.NewCrossOriginProtection(),
		load: newLoad(), observe: func(string, int, time.Duration) {},
		intake: newIntake(),
	}
}

// Observe has each call reported when it ends, with the status of its refusal or 0. Call it before serving.
func (t *Table) Observe(observe func(pattern string, refusal int, took time.Duration)) {
	t.observe = observe
}

// Routes lists what has been registered.
func (t *Table) Routes() []Route { return t.routes }

// Handle adds a route. Whatever goes wrong, before the handler or in it, reaches refuse.
func (t *Table) Handle(route Route, handle Handler, refuse func(*Call, *fault.Error)) {
	route.Access, route.waivers = route.Access.level(), route.Access&waivers
	if route.Access == 0 {
		panic("route: " + route.Path + " does not say who may call it")
	}
	t.routes = append(t.routes, route)
	t.mux.HandleFunc(route.Method+" "+route.Path, func(w http.ResponseWriter, r *http.Request) {
		call := &Call{Context: newSwitchable(r.Context()), Request: r, Writer: w, site: t.site, turns: t.load.turns, began: time.Now()}
		if err := t.serve(call, route, handle); err != nil {
			refuse(call, call.Refusal(err))
		}
		t.observe(r.Pattern, call.refused, time.Since(call.began))
	})
}

var errCrossOrigin = fault.Forbidden("cross_origin", "The request came from another site's page, so it was refused.")

func (t *Table) serve(call *Call, route Route, handle Handler) (err error) {
	if call.counted, err = t.load.enter(call, route); err != nil {
		return err
	}
	defer func() { leave(call.counted) }()
	call.body.intake, call.body.load = &t.intake, &t.load
	defer call.body.release()
	// The site gives no cookie under a name at which challenges are served.
	if err := t.site.Config.Services.RefuseAsSiteHost(call.Request.Host); err != nil && !route.Vital {
		return err
	}
	if !route.CrossOrigin && t.csrf.Check(call.Request) != nil {
		return errCrossOrigin
	}
	if err := call.joinNodes(); err != nil {
		return err
	}
	if err := call.admit(route.Access | route.waivers); err != nil {
		return err
	}
	return handle(call)
}

const (
	// No page has an inline script or style, or loads anything from another host.
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; connect-src 'self'; " +
		"frame-src 'self'; " + ownForms + "; base-uri 'none'; " + noFraming
	ownForms, noFraming = "form-action 'self'", "frame-ancestors 'none'"
	// bodyPatience is how long a request's body may take, unless its handler allows more.
	bodyPatience = 2 * time.Minute
)

var (
	documentPolicy, sameOrigin = []string{contentPolicy}, []string{"same-origin"}
	noSniffing, noStore        = []string{"nosniff"}, []string{"no-store"}
)

func (t *Table) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header["Content-Security-Policy"], header["Referrer-Policy"] = documentPolicy, sameOrigin
	header["X-Content-Type-Options"], header["Cache-Control"] = noSniffing, noStore
	if r.ContentLength != 0 {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyPatience))
	}
	t.mux.ServeHTTP(w, r)
}
