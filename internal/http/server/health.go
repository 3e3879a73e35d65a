package server

import (
	"fmt"

	"podium/internal/http/api"
	"podium/internal/http/route"
)

// registerHealth adds the routes that a supervisor and a load balancer ask. A node listens only
// while it serves, so both answer whenever they are reached. One whose database is away stays ready:
// it still serves boards, and every other node is in the same state.
func registerHealth(table *route.Table) {
	for _, path := range []string{"/healthz", "/readyz"} {
		table.Handle(route.Route{Method: "GET", Path: path, Access: route.Anyone | route.Always, Vital: true}, func(c *route.Call) error {
			fmt.Fprintln(c.Writer, "ok")
			return nil
		}, api.Refuse)
	}
}
