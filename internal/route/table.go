// Package route is the one door to every page and API route. Each is registered with who may call
// it, and its handler runs only for such a caller. It does not know what a handler does.
package route

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"podium/internal/fault"
	"podium/internal/site"
)

// Route is one line of the table.
type Route struct {
	// Method is empty for a route that takes all.
	Method string
	// Path is a pattern of http.ServeMux. The wildcards {contest}, {problem} and {user} are looked up
	// for the levels of Access that need them.
	Path   string
	Access Access
}

// Handler answers a call. If it returns an error it must have written nothing.
type Handler func(*Call) error

// Table holds every route of a site.
type Table struct {
	site   *site.Site
	mux    *http.ServeMux
	csrf   *http.CrossOriginProtection
	routes []Route
}

// NewTable returns a table with no routes.
func NewTable(s *site.Site) *Table {
	return &Table{site: s, mux: http.NewServeMux(), csrf: http.NewCrossOriginProtection()}
}

// Routes lists what has been registered.
func (t *Table) Routes() []Route { return t.routes }

// Handle adds a route. Whatever goes wrong, before the handler or in it, reaches refuse.
func (t *Table) Handle(route Route, handle Handler, refuse func(*Call, *fault.Error)) {
	if route.Access == 0 {
		panic("route: " + route.Path + " does not say who may call it")
	}
	t.routes = append(t.routes, route)
	t.mux.HandleFunc(route.Method+" "+route.Path, func(w http.ResponseWriter, r *http.Request) {
		call := &Call{Context: r.Context(), Request: r, Writer: w, site: t.site}
		err := t.admit(call, route.Access)
		if err == nil {
			err = handle(call)
		}
		if err != nil {
			refuse(call, call.Refusal(err))
		}
	})
}

func (t *Table) admit(call *Call, access Access) error {
	if t.csrf.Check(call.Request) != nil {
		return fault.Forbidden("cross_origin", "The request came from another site's page, so it was refused.")
	}
	return call.admit(access)
}

const (
	// No page has an inline script or style, or loads anything from another host.
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; connect-src 'self'; " +
		"frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	// bodyPatience is how long a request's body may take, unless its handler allows more.
	bodyPatience = 2 * time.Minute
)

var everyReply = http.Header{
	"Content-Security-Policy": {contentPolicy},
	"X-Content-Type-Options":  {"nosniff"},
	"Referrer-Policy":         {"same-origin"},
	"Cache-Control":           {"no-store"},
}

func (t *Table) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	for name, values := range everyReply {
		header[name] = values
	}
	if r.ContentLength != 0 {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyPatience))
	}
	t.mux.ServeHTTP(w, r)
}

// Refusal returns what the caller is told of an error, and sets the headers that go with it.
// Podium's own failures are logged, and the caller learns only that trying again is safe.
func (c *Call) Refusal(err error) *fault.Error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = fault.TooLarge("too_large", "The upload is larger than the limit of %d KiB.", tooLarge.Limit>>10)
	}
	refusal := fault.As(err)
	if refusal == nil {
		if !errors.Is(err, context.Canceled) {
			slog.Error("a request failed", "route", c.Request.Pattern, "error", err)
		}
		refusal = fault.As(fault.Unavailable("server_error", "The server could not finish the request. Try again; its log has the cause."))
	}
	if refusal.RetryAfter > 0 {
		c.Writer.Header().Set("Retry-After", strconv.Itoa(fault.Seconds(refusal.RetryAfter)))
	}
	return refusal
}
