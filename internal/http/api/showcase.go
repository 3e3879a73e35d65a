package api

import (
	"cmp"

	"podium/internal/ctf/showcase"
	"podium/internal/http/route"
	"podium/internal/model/spec"
)

func init() {
	const pages, files = "/contests/{contest}/pages", "/contests/{contest}/files"
	subject(func(a *api) {
		handle(a, "GET "+pages, route.Reader, "List the host's own pages that the caller may read",
			func(c *route.Call, _ *nothing) (hostPageList, error) {
				found, err := a.Showcases.Pages(c, c.Seat)
				return hostPageList{orEmpty(found)}, err
			})
		handleBody(a, "POST "+pages, route.Judge, "Add a page, such as rules or prizes",
			func(c *route.Call, page showcase.Page) (showcase.Page, error) {
				return a.Showcases.AddPage(c, c.Seat, page)
			},
			bodyLimit(maxPageBytes), onlyOnce)
		handle(a, "GET "+pages+"/{page}", route.Reader, "Read one of the host's pages",
			func(c *route.Call, _ *nothing) (showcase.Page, error) {
				return a.Showcases.Page(c, c.Seat, c.Path("page"))
			})
		handleBody(a, "PATCH "+pages+"/{page}", route.Judge, "Change one of the host's pages",
			func(c *route.Call, body patch[showcase.Page]) (showcase.Page, error) {
				return a.Showcases.UpdatePage(c, c.Seat, c.Path("page"), func(page *showcase.Page) error { return merge(body, page, showcase.Page{}) })
			}, bodyLimit(maxPageBytes))
		handle(a, "DELETE "+pages+"/{page}", route.Judge, "Remove one of the host's pages",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.Showcases.RemovePage(c, c.Seat, c.Path("page"))
			})

		handle(a, "GET "+files, route.Observer, "List the pictures and files of the host's pages",
			func(c *route.Call, _ *nothing) (hostFileList, error) {
				found, err := a.Showcases.Files(c, c.Seat.ID)
				return hostFileList{orEmpty(found)}, err
			})
		handle(a, "POST "+files, route.Judge, "Upload a picture or a file for the host's pages", a.uploadHostFile,
			takes("application/octet-stream"))
		handle(a, "DELETE "+files, route.Judge, "Remove a file of the host's pages",
			func(c *route.Call, query *attachmentQuery) (nothing, error) {
				return nothing{}, a.Showcases.RemoveFile(c, c.Seat, query.Name)
			})
		stream(a, "GET "+files+"/{name...}", route.Reader|route.HandIn, "Download the banner, or a file that a page names", "*/*",
			func(c *route.Call) error {
				file, err := a.Showcases.File(c, c.Seat, c.Path("name"))
				if err != nil {
					return err
				}
				return c.ServeBlob(file)
			})

		handle(a, "GET /contests/{contest}/look", route.Reader, "Read a contest's banner and accent colour",
			func(c *route.Call, _ *nothing) (showcase.Look, error) { return a.Showcases.Look(c, c.Seat.ID) })
		handleBody(a, "PATCH /contests/{contest}/look", route.Judge, "Change a contest's banner or accent colour",
			func(c *route.Call, body patch[showcase.Look]) (showcase.Look, error) {
				return a.Showcases.UpdateLook(c, c.Seat, func(look *showcase.Look) error {
					return merge(body, look, showcase.Look{}, showcase.Look{Accent: cmp.Or(look.Accent, showcase.UsualAccent), Banner: look.Banner})
				})
			})
	})
}

// maxPageBytes bounds the request that holds a page's old and new text.
const maxPageBytes = 2 << 20

type hostPageList struct {
	Pages []showcase.Page `json:"pages"`
}

type hostFileList struct {
	Files []spec.File `json:"files"`
}

func (a *api) uploadHostFile(c *route.Call, query *attachmentQuery) (spec.File, error) {
	upload, err := c.Upload(showcase.MaxFileBytes)
	if err != nil {
		return spec.File{}, err
	}
	return a.Showcases.Upload(c, c.Seat, query.Name, upload)
}
