package staticsite

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/text/markup"
)

var (
	//go:embed site.html
	templates string
	//go:embed site.css
	style string

	serverLink = regexp.MustCompile(`href="(/contests/[^"?#]*)`)
)

// add puts a stored file into the site, and returns its address there.
func (site *Site) add(folder string, file spec.File) string {
	place := path.Join(folder, file.Name)
	site.files[place] = file.Hash
	return (&url.URL{Path: place}).EscapedPath()
}

// addNamed is add for the file of a name among some, or returns "".
func (site *Site) addNamed(folder string, files []spec.File, name string) string {
	if i := slices.IndexFunc(files, func(file spec.File) bool { return file.Name == name }); i >= 0 {
		return site.add(folder, files[i])
	}
	return ""
}

// render adds only those of the files that the text refers to, so that a secret's picture stays out with the secret.
func (site *Site) render(markdown, folder string, files []spec.File) template.HTML {
	return markup.Render(markdown, func(name string) string { return site.addNamed(folder, files, name) })
}

func byCategory(all []*challenge) [][]*challenge {
	return board.ByCategory(all, func(one *challenge) string { return one.Category })
}

// The size of a graph, in the units of its picture.
const graphWidth, graphHeight = 1000, 300

// Line returns the points of an entrant's steps in a graph, whose time runs from the first step of any to the last.
func (r ranking) Line(series board.Series) string {
	var first, last time.Time
	highest := spec.Point
	for _, other := range r.Graph {
		for _, point := range other.Points {
			if first.IsZero() || point.At.Before(first) {
				first = point.At
			}
			if point.At.After(last) {
				last = point.At
			}
			highest = max(highest, point.Score)
		}
	}
	points, y := []string{fmt.Sprint("0,", graphHeight)}, float64(graphHeight)
	for _, point := range series.Points {
		x, before := graphWidth*(0.02+0.96*point.At.Sub(first).Seconds()/max(1, last.Sub(first).Seconds())), y
		y = graphHeight * (1 - 0.98*max(0, point.Score.Points())/highest.Points())
		points = append(points, fmt.Sprintf("%.1f,%.1f %.1f,%.1f", x, before, x, y))
	}
	return fmt.Sprintf("%s %d,%.1f", strings.Join(points, " "), graphWidth, y)
}

// document is one page of the site: the template that fills it, and that template's data.
type document struct {
	Site                  *Site
	file, Template, Title string
	Data                  any
}

func (site *Site) documents() []document {
	all := []document{{site, "index.html", "index", "", site}}
	for _, one := range site.Boards {
		all = append(all, document{site, one.File, "board", site.Language.Text("Board"), one})
	}
	for _, one := range site.Pages {
		all = append(all, document{site, one.File, "page", one.Title, one})
	}
	for _, one := range site.Challenges {
		all = append(all, document{site, one.File, "challenge", one.Title, one})
	}
	for _, one := range site.Teams {
		all = append(all, document{site, teamFile(one.Entrant), "team", one.Name, one})
	}
	return all
}

// Zip writes the site as one archive, with index.html at its top.
func (site *Site) Zip(to io.Writer) error {
	set, err := template.New("").Funcs(template.FuncMap{
		"t": site.Language.Text, "teamFile": teamFile, "challengeFile": challengeFile, "byCategory": byCategory,
		"time": func(at time.Time) string { return at.UTC().Format("2006-01-02 15:04 UTC") },
	}).Parse(templates)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(to)
	for _, one := range site.documents() {
		var html bytes.Buffer
		if err := set.ExecuteTemplate(&html, one.Template, one); err != nil {
			return err
		}
		if err := put(archive, one.file, serverLink.ReplaceAllStringFunc(html.String(), site.relink)); err != nil {
			return err
		}
	}
	if err := put(archive, "site.css", style+site.accent); err != nil {
		return err
	}
	for _, place := range slices.Sorted(maps.Keys(site.files)) {
		if err := site.blobs.AddToZip(archive, place, site.files[place]); err != nil {
			return err
		}
	}
	return archive.Close()
}

// relink points a link to one of the contest's pages on the server at its counterpart in the site.
func (site *Site) relink(link string) string {
	if file, known := site.moved[strings.TrimPrefix(link, `href="`)]; known {
		return `href="` + file
	}
	return link
}

func put(archive *zip.Writer, name, content string) error {
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
	if err == nil {
		_, err = io.WriteString(entry, content)
	}
	return err
}
