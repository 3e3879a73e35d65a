package web

import (
	"net/url"

	"podium/internal/locale"
	"podium/internal/route"
)

func init() {
	subject(func(p *pages) {
		p.page("/library", route.Staff, "library", p.loadLibrary).in(siteMenu, 40, locale.Say("Library"))
		p.page("/problems/{problem}", route.ProblemReader, "problem", func(c *route.Call) (values, error) {
			shown, err := p.statementOf(c, c.Problem, "/problems/"+url.PathEscape(c.Problem.Slug))
			return values{"Statement": shown}, err
		}).in(problemMenu, 10, locale.Say("Statement"))
		p.page("/problems/{problem}/edit", route.ProblemEditor, "problem-edit", func(c *route.Call) (values, error) {
			revision, err := p.Problems.Revision(c, c.Problem.RevisionID)
			return values{"Revision": revision}, err
		}).in(problemMenu, 50, locale.Say("Settings"))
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
