package route

import (
	"net/http"
)

// wroteCookie marks, for a moment, a browser that has changed something.
const wroteCookie = "podium_wrote"

// joinNodes makes several nodes look like one, with no sticky sessions. A write first hears all that
// the other nodes have committed, and so does the page that a browser opens after its own write.
// Other reads stay in memory.
func (c *Call) joinNodes() error {
	writes := c.Request.Method != http.MethodGet && c.Request.Method != http.MethodHead
	if !c.site.Bus.Shared() || !writes && c.Cookie(wroteCookie) == "" {
		return nil
	}
	c.site.Bus.CatchUp(c)
	if !writes {
		return nil
	}
	if c.site.Bus.CutOff() {
		return errStorageAway
	}
	if c.bearer() == "" {
		http.SetCookie(c.Writer,
			&http.Cookie{Name: wroteCookie, Value: "1", Path: "/", MaxAge: 2, HttpOnly: true, SameSite: http.SameSiteLaxMode})
	}
	return nil
}
