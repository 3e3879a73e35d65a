package pages

import (
	"podium/internal/http/route"
	"podium/internal/practice/search"
)

func init() {
	subject(func(p *pages) {
		p.page("/search", route.Anyone, "search", p.loadSearch)
		p.panel("top-bar", 10, route.Anyone, "search-link", func(c *route.Call) (values, error) { return onlyIf(p.outsideExams(c)), nil })
	})
}

func (p *pages) loadSearch(c *route.Call) (values, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	page.Limit = 20
	results, next, err := p.Search.Find(c,
		search.Query{Text: c.Query("q"), Kind: c.Query("kind"), User: c.User, Address: c.Address(), Language: c.Language()}, page)
	return values{"Results": results, "Next": next}, err
}
