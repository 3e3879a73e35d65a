package route

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"podium/internal/text/fault"
)

// SiteURL returns where the caller reaches the site, without a slash at its end. Unless the operator has said so it comes from
// the request, so it is only for an answer to that same caller.
func (c *Call) SiteURL() string {
	scheme := "http://"
	if c.cameByHTTPS() {
		scheme = "https://"
	}
	return cmp.Or(strings.TrimSuffix(c.site.Config.PublicURL, "/"), scheme+c.Request.Host)
}

func (c *Call) cameByHTTPS() bool {
	return c.Request.TLS != nil || c.Request.Header.Get("X-Forwarded-Proto") == "https"
}

// maxForm bounds a form that another site's page posts.
const maxForm = 256 << 10

// Form returns the fields of the query string and of a posted form.
func (c *Call) Form() (url.Values, error) {
	c.Request.Body = http.MaxBytesReader(c.Writer, c.Request.Body, maxForm)
	if c.Request.ParseForm() != nil {
		return nil, fault.Invalid("invalid_form", "The form cannot be read, or is larger than %d KiB.", maxForm>>10)
	}
	return c.Request.Form, nil
}

// AllowFraming lets any site show the reply in a frame. It must show nothing of the caller's, and do nothing on a click.
func (c *Call) AllowFraming() { c.loosenPolicy(noFraming, "frame-ancestors *") }

// AllowFormsElsewhere lets the reply post a form to another site.
func (c *Call) AllowFormsElsewhere() { c.loosenPolicy(ownForms, "form-action *") }

func (c *Call) loosenPolicy(strict, loose string) {
	header := c.Writer.Header()
	header.Set("Content-Security-Policy", strings.Replace(header.Get("Content-Security-Policy"), strict, loose, 1))
}
