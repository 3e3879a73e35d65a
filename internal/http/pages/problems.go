package pages

import (
	"cmp"

	"podium/internal/authoring/editor"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		p.page("/library", route.Staff, "library", p.loadLibrary).in(siteMenu, 40, locale.Say("Library"))
		p.page("/problems/{problem}", route.ProblemReader, "problem", p.loadProblem).in(problemMenu, 10, locale.Say("Statement"))
		p.page("/problems/{problem}/edit", route.ProblemEditor, "problem-edit", p.loadProblemSettings).in(problemMenu, 50, locale.Say("Settings"))
	})
}

func (p *pages) loadLibrary(c *route.Call) (values, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	problems, next, err := p.Problems.Editable(c, c.User, page)
	return values{"Problems": problems, "Next": next}, err
}

func (p *pages) loadProblemSettings(c *route.Call) (values, error) {
	if !takesCode(c) {
		return nil, nil
	}
	return p.withEditor(func(c *route.Call, e *editor.Editor, data values) (err error) {
		if data["Status"].(editor.Status).Unfinished == "" && c.Problem.Kind.Traits().DecidedBy != spec.ByPerson {
			data["ExportWarnings"], err = e.ExportWarnings(c)
		}
		return err
	})(c)
}

// Starter returns what the editor holds at first in a language, or else in that whose dialect it is.
func (v *view) Starter(starters map[string]string, id string) string {
	for _, language := range v.pages.Queue.Catalog() {
		if language.ID == id {
			return cmp.Or(starters[id], starters[language.DialectOf])
		}
	}
	return starters[id]
}
