package api

import (
	"podium/internal/http/route"
	"podium/internal/practice/search"
	"podium/internal/store/db"
)

func init() {
	subject(func(a *api) {
		handle(a, "GET /search", route.Anyone, "Find the problems and posts that the caller may open, the best first",
			func(c *route.Call, query *findQuery) (searchPage, error) {
				asked := search.Query{Text: query.Text, Kind: query.Kind, User: c.User, Address: c.Address(), Language: c.Language()}
				results, next, err := a.Search.Find(c, asked, query.Page)
				return searchPage{orEmpty(results), moreAfter(next)}, err
			})
	})
}

type findQuery struct {
	Text string `query:"q" doc:"Words, all of which must be in the title or the text."`
	Kind string `query:"kind" doc:"problem or post; both by default."`
	db.Page
}

type searchPage struct {
	Results []search.Result `json:"results"`
	More
}
