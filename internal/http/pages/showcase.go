package pages

import (
	"cmp"
	"html/template"
	"slices"
	"strings"

	"podium/internal/ctf/showcase"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

func init() {
	const jury = "/contests/{contest}/jury/pages"
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/pages/{page}", route.Reader, "host-page", p.loadHostPage)
		addPage(p, jury, route.Judge, "jury-pages", p.loadShowcase).notInCourses().in(juryMenu, settingUp+50, locale.Say("Pages and look"))
		addPage(p, jury+"/{page}", route.Judge, "jury-page", p.loadHostPage)
		p.file("/static/{build}/accent/{colour}", route.Anyone|route.Always, serveAccent)
	})
}

type hostPageData struct {
	Page showcase.Page
	HTML template.HTML
}

func hostFiles(c *route.Call) string { return "/api/v1" + contestPath(c.Seat.Slug) + "/files/" }

func (p *pages) loadHostPage(c *route.Call) (*hostPageData, error) {
	page, err := p.Showcases.Page(c, c.Seat, c.Path("page"))
	return &hostPageData{page, renderText(page.Markdown, hostFiles(c))}, err
}

type showcaseData struct {
	Pages           []showcase.Page
	Files, Pictures []spec.File
}

func (p *pages) loadShowcase(c *route.Call) (*showcaseData, error) {
	pages, err := p.Showcases.Pages(c, c.Seat)
	if err != nil {
		return nil, err
	}
	files, err := p.Showcases.Files(c, c.Seat.ID)
	pictures := slices.DeleteFunc(slices.Clone(files), func(file spec.File) bool { return !showcase.IsPicture(file.Name) })
	return &showcaseData{pages, files, pictures}, err
}

func serveAccent(c *route.Call) error {
	style := showcase.AccentStyle("#" + strings.TrimSuffix(c.Path("colour"), ".css"))
	if style == "" {
		return errNoPage
	}
	c.Writer.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	c.Writer.Header().Set("Content-Type", staticTypes[".css"])
	_, _ = c.Writer.Write([]byte(style))
	return nil
}

// contestLook is a showcase.Look with the addresses of its parts, which are empty where it has none.
type contestLook struct {
	showcase.Look
	Style, Picture string
}

// Colour returns the accent as a colour field shows it.
func (l contestLook) Colour() string { return cmp.Or(l.Accent, showcase.UsualAccent) }

// Look returns that of the page's contest. A page is shown without one rather than not at all.
func (v *view) Look() (shown contestLook) {
	if v.Seat == nil || !v.Seat.Reads() {
		return shown
	}
	shown.Look, _ = v.pages.Showcases.Look(v.Call, v.Seat.ID)
	if shown.Accent != "" {
		shown.Style = staticPath("accent/" + shown.Accent[1:] + ".css")
	}
	if shown.Banner != "" {
		shown.Picture = hostFiles(v.Call) + filePath(shown.Banner)
	}
	return shown
}

// withHostPages puts the host's own pages into a contest's menu, before the jury's link.
func (v *view) withHostPages(links []link) []link {
	pages, _ := v.pages.Showcases.Pages(v.Call, v.Seat)
	if len(pages) == 0 || !v.Offers(route.Reader) {
		return links
	}
	isOnOne := v.isUnder(string(contestMenu) + "/pages")
	var own []link
	for _, page := range pages {
		if !page.Unlisted && page.Audience != showcase.Jury {
			own = append(own, link{Path: v.Base() + "/pages/" + page.Slug, Label: page.Title, Current: isOnOne && page.Slug == v.Path("page")})
		}
	}
	at := len(links)
	for i := range links {
		links[i].Current = links[i].Current && !isOnOne
		if links[i].Path == v.fill(string(juryMenu)) {
			at = i
		}
	}
	return slices.Insert(links, at, own...)
}
