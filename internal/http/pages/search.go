package pages

import (
	"podium/internal/http/route"
	"podium/internal/practice/search"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/search", route.Anyone, "search", p.loadSearch)
		addPanel(p, "top-bar", 10, route.Anyone, "search-link", nothing)
	})
}

type searchData struct {
	Results []search.Result
	Next    int64
}

func (p *pages) loadSearch(c *route.Call) (*searchData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	page.Limit = 20
	results, next, err := p.Search.Find(c,
		search.Query{Text: c.Query("q"), Kind: c.Query("kind"), User: c.User, Address: c.Address(), Language: c.Language()}, page)
	return &searchData{Results: results, Next: next}, err
}
