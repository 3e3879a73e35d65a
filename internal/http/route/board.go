package route

import (
	"podium/internal/standings/board"
	"podium/internal/text/fault"
)

// BoardQuery reads the parameters view, group and page. Only the jury gets the jury's view.
func (c *Call) BoardQuery() (query board.Query, err error) {
	if c.Request.URL.RawQuery == "" {
		return board.Query{Page: 1}, nil
	}
	if query.View, err = board.ParseView(c.Query("view")); err != nil {
		return query, err
	}
	if query.View == board.Jury {
		if err := c.Check(Observer); err != nil {
			return query, err
		}
	}
	const lastPage = 1_000_000
	page, err := c.Number("page")
	if err != nil || page > lastPage || (page == 0 && c.Query("page") != "") {
		return query, fault.Invalid("invalid_parameter", "The page must be a number from 1 to %d.", lastPage)
	}
	query.Group, query.Page = c.Query("group"), int(max(1, page))
	return query, nil
}
