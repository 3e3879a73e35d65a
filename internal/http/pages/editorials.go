package pages

import (
	"cmp"
	"html/template"
	"net/url"

	"podium/internal/core/problem"
	"podium/internal/http/route"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/problems/{problem}/editorial", route.ProblemReader, "editorial", func(c *route.Call) (*editorialData, error) {
			editorial, err := p.Contests.EditorialOf(c, c.User, c.Problem)
			if err != nil {
				return nil, err
			}
			return p.showEditorial(c, editorial, "/problems/"+url.PathEscape(c.Problem.Slug), c.Problem.EditableBy(c.User))
		}).in(problemMenu, 11, locale.Say("Editorial")).when(func(c *route.Call) bool {
			return len(c.Problem.Editorial) > 0 || c.Problem.EditableBy(c.User)
		})
		addPage(p, "/contests/{contest}/tasks/{label}/editorial", route.Reader, "editorial", func(c *route.Call) (*editorialData, error) {
			editorial, err := p.Tasks.Editorial(c, c.Seat, c.Path("label"))
			if err != nil {
				return nil, err
			}
			return p.showEditorial(c, editorial, "/contests/"+url.PathEscape(c.Seat.Slug)+"/tasks/"+url.PathEscape(c.Path("label")), false)
		})
	})
}

type editorialData struct {
	Editorial problem.Editorial
	// Path is the page of the problem or the task.
	Path string
	// Chosen names the text that is shown.
	Chosen, Markdown string
	HTML             template.HTML
	Editable         bool
}

func (p *pages) showEditorial(c *route.Call, editorial problem.Editorial, path string, editable bool) (_ *editorialData, err error) {
	data := &editorialData{Editorial: editorial, Path: path, Editable: editable}
	data.Chosen = cmp.Or(c.Query("text"), editorial.TextFor(string(c.Language())))
	data.Markdown, err = p.Problems.EditorialText(editorial, data.Chosen)
	data.HTML = renderText(data.Markdown, "/api/v1"+path+"/editorial/files/")
	return data, err
}

// OffersEditorial reports whether the page's task has an editorial that the reader may have.
func (v *view) OffersEditorial(label string) (bool, error) {
	task := v.Seat.Task(label)
	if placed, err := v.pages.Contests.ProblemOf(v, task); err != nil || len(placed.Editorial) == 0 {
		return false, err
	}
	_, err := v.pages.Contests.EditorialOfTask(v, v.Seat, task)
	if fault.Is(err, fault.KindForbidden) {
		return false, nil
	}
	return err == nil, err
}
