package pages

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"podium/internal/http/route"
	"podium/internal/store/prepared"
	"podium/internal/text/locale"
)

//go:embed templates
var templateFiles embed.FS

type templateKey struct {
	file     string
	language locale.Language
}

// parsed holds a func() (*template.Template, error) for each templateKey that has been used.
var parsed sync.Map

// templateOf returns a page, a panel or a part together with the shared templates, in one language.
func templateOf(file string, language locale.Language) (*template.Template, error) {
	once, _ := parsed.LoadOrStore(templateKey{file, language}, sync.OnceValues(func() (*template.Template, error) {
		return template.New("").Funcs(functions(language)).ParseFS(templateFiles, "templates/shared/*.html", "templates/"+file+".html")
	}))
	return once.(func() (*template.Template, error))()
}

// view is the dot of a page or a panel.
type view struct {
	*route.Call
	pages    *pages
	Language locale.Language
	// Data points to the struct that the loader has filled.
	Data any
	// included holds what the page has marks for.
	included []*packed
}

func (v *view) execute(file, entry string) (*bytes.Buffer, error) {
	set, err := templateOf(file, v.Language)
	if err != nil {
		return nil, err
	}
	html := newBuffer()
	return html, set.ExecuteTemplate(html, entry, v)
}

// render writes a whole page, or with ids only the elements that have them, or nothing.
func (p *pages) render(c *route.Call, status int, name string, data any, ids ...string) error {
	v := &view{Call: c, pages: p, Language: c.Language(), Data: data}
	html, err := v.execute("pages/"+name, "page")
	if err != nil {
		return fmt.Errorf("rendering the page %s: %w", name, err)
	}
	defer buffers.Put(html)
	page, body, header := html.Bytes(), newBuffer(), c.Writer.Header()
	defer buffers.Put(body)
	if len(ids) > 0 {
		page = cutParts(page, ids)
	}
	if prepared.AcceptsGzip(c.Request) {
		header.Set("Content-Encoding", "gzip")
		gzipPage(body, page, v.included)
	} else {
		for piece := range pieces(page, v.included) {
			body.Write(piece.html)
		}
	}
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Length", strconv.Itoa(body.Len()))
	header.Set("Vary", "Accept-Encoding")
	c.Writer.WriteHeader(status)
	_, _ = body.WriteTo(c.Writer) // A reader who has gone needs no answer.
	return nil
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func newBuffer() *bytes.Buffer {
	buffer := buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	return buffer
}

// Panels renders what other features add at a place in a page.
func (v *view) Panels(place string) (template.HTML, error) {
	var all strings.Builder
	for _, panel := range v.pages.panels[place] {
		if !v.Offers(panel.access) {
			continue
		}
		data, shown, err := panel.load(v.Call)
		if err != nil {
			return "", err
		}
		if !shown {
			continue
		}
		html, err := (&view{Call: v.Call, pages: v.pages, Language: v.Language, Data: data}).execute("panels/"+panel.name, "panel")
		if err != nil {
			return "", err
		}
		all.Write(html.Bytes())
		buffers.Put(html)
	}
	return template.HTML(all.String()), nil
}

// Part renders templates/parts/PLACE/NAME.html with the page's own dot. The name is a trait of a kind or of a
// set of rules, and is empty for one that has nothing at that place.
func (v *view) Part(place, name string) (template.HTML, error) {
	if name == "" {
		return "", nil
	}
	html, err := v.execute("parts/"+place+"/"+name, "part")
	if err != nil {
		return "", err
	}
	return template.HTML(html.String()), nil
}

// Base returns the path of the page's contest. Its API is at the same path under /api/v1.
func (v *view) Base() string { return contestPath(v.Seat.Slug) }

func contestPath(slug string) string { return "/contests/" + url.PathEscape(slug) }

// Theme returns "light" or "dark" if the reader has chosen one.
func (v *view) Theme() string {
	if theme := v.Cookie("podium_theme"); theme == "light" || theme == "dark" {
		return theme
	}
	return ""
}

// SignInPath returns the address of the sign-in page, which leads back here.
func (v *view) SignInPath() string {
	if strings.HasPrefix(v.Request.URL.Path, "/sign-") {
		return "/sign-in?next=" + url.QueryEscape(v.NextPath())
	}
	return signInPath(v.Call)
}

// NextPath returns where to go after signing in: the parameter next, if it stays on this site.
func (v *view) NextPath() string {
	next := v.Query("next")
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.ContainsAny(next, "\\\t\r\n{") {
		return "/"
	}
	return next
}

// With returns the page's own address with parameters, given as names and values, changed. An empty
// or zero value removes one.
func (v *view) With(pairs ...any) string {
	query := v.Request.URL.Query()
	for i := 0; i+1 < len(pairs); i += 2 {
		name, value := fmt.Sprint(pairs[i]), fmt.Sprint(pairs[i+1])
		query.Set(name, value)
		if value == "" || value == "0" {
			query.Del(name)
		}
	}
	return (&url.URL{Path: v.Request.URL.Path, RawQuery: query.Encode()}).String()
}
