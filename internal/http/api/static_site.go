package api

import (
	"podium/internal/http/route"
	"podium/internal/transfer/staticsite"
)

func init() {
	subject(func(a *api) {
		stream(a, "GET /contests/{contest}/site.zip", route.Observer, "Download a finished contest as a site that needs no server",
			"application/zip", a.exportSite,
			parameter("query", "hints", "true adds the hints that cost points or wait for others."),
			parameter("query", "flags", "true adds the flags."),
			parameter("query", "write_ups", "true adds the write-ups."))
	})
}

func (a *api) exportSite(c *route.Call) error {
	extras := staticsite.Extras{Hints: c.Query("hints") == "true", Flags: c.Query("flags") == "true", WriteUps: c.Query("write_ups") == "true"}
	site, err := a.StaticSites.Gather(c, c.Seat, extras, c.Language())
	if err == nil {
		c.Download(c.Seat.Slug+"-site.zip", "application/zip")
		c.Stream(site.Zip)
	}
	return err
}
