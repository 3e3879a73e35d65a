package showcase

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/markup"
	"podium/internal/text/name"
)

// MaxPages bounds the pages of one contest.
const MaxPages = 50

// Audience says who reads a page. The jury reads all.
type Audience string

// The audiences. Everyone is all who may read the contest.
const (
	Everyone Audience = "everyone"
	Entrants Audience = "entrants"
	Jury     Audience = "jury"
)

// Page is a text of the host's own.
type Page struct {
	id int64
	// files holds the names that its text refers to.
	files map[string]bool

	Slug     string   `json:"slug" required:"false" doc:"Made from the title by default."`
	Title    string   `json:"title"`
	Markdown string   `json:"markdown,omitempty" doc:"It names the contest's files as they were uploaded."`
	Audience Audience `json:"audience" required:"false" doc:"everyone, the default; entrants; or jury, for a draft."`
	Unlisted bool     `json:"unlisted,omitempty" doc:"Leaves it out of the menu."`
	Order    int      `json:"order,omitempty" minimum:"-1000000" maximum:"1000000" doc:"Lower comes first."`
}

func (p Page) readBy(seat *contest.Seat) bool {
	return seat.Observes() || seat.Reads() && (p.Audience == Everyone || p.Audience == Entrants && seat.Entrant != nil)
}

func (p *Page) normalize(all []Page) error {
	if p.Slug == "" {
		stem := cmp.Or(name.Slug(p.Title), "page")
		p.Slug = stem
		for suffix := 2; place(all, p.Slug) >= 0; suffix++ {
			p.Slug = fmt.Sprint(stem, "-", suffix)
		}
	}
	p.Audience = cmp.Or(p.Audience, Everyone)
	if !slices.Contains([]Audience{Everyone, Entrants, Jury}, p.Audience) {
		return fault.Invalid("invalid_audience", "%q is not an audience. Use everyone, entrants or jury.", p.Audience)
	}
	if other := place(all, p.Slug); other >= 0 && all[other].id != p.id {
		return fault.Conflict("slug_taken", "There is already a page called %s. Choose another slug.", p.Slug)
	}
	return cmp.Or(name.RequiredLine(locale.Say("The title"), &p.Title), name.CheckSlug(locale.Say("The slug"), p.Slug),
		name.Prose(locale.Say("The text"), p.Markdown, name.MaxProse))
}

func place(pages []Page, slug string) int {
	return slices.IndexFunc(pages, func(page Page) bool { return name.Key(page.Slug) == name.Key(slug) })
}

func (s *Service) allPages(ctx context.Context, contestID int64) ([]Page, error) {
	return s.pages.Get(ctx, key(contestID), func(ctx context.Context) (pages []Page, _ error) {
		var rows []struct {
			ID   int64         `db:"id"`
			Page db.JSON[Page] `db:"page"`
		}
		err := s.db.Select(ctx, &rows, "SELECT id, page FROM contest_pages WHERE contest_id = ? ORDER BY id", contestID)
		for _, row := range rows {
			row.Page.V.id, row.Page.V.files = row.ID, markup.Files(row.Page.V.Markdown)
			pages = append(pages, row.Page.V)
		}
		slices.SortStableFunc(pages, func(a, b Page) int { return cmp.Compare(a.Order, b.Order) })
		return pages, err
	})
}

// Pages lists, in order and usually without a query, the pages that the caller may read.
func (s *Service) Pages(ctx context.Context, seat *contest.Seat) ([]Page, error) {
	pages, err := s.allPages(ctx, seat.ID)
	return slices.DeleteFunc(slices.Clone(pages), func(page Page) bool { return !page.readBy(seat) }), err
}

// Page returns a page that the caller may read.
func (s *Service) Page(ctx context.Context, seat *contest.Seat, slug string) (Page, error) {
	pages, err := s.Pages(ctx, seat)
	if i := place(pages, slug); i >= 0 {
		return pages[i], err
	}
	return Page{}, cmp.Or(err, fault.NotFound("page_not_found", "There is no page %s, or it is not open to you.", slug))
}

// AddPage gives a contest a page.
func (s *Service) AddPage(ctx context.Context, seat *contest.Seat, page Page) (Page, error) {
	err := s.write(ctx, seat, func(ctx context.Context, e *contest.Edit) error {
		all, err := s.allPages(ctx, e.ID)
		if err != nil {
			return err
		} else if len(all) >= MaxPages {
			return fault.Conflict("too_many_pages", "A contest can have at most %d pages.", MaxPages)
		}
		if err := page.normalize(all); err != nil {
			return err
		}
		e.Record("page_added", "", locale.Say("Added the page %s.", page.Title))
		return s.db.Exec(ctx, "INSERT INTO contest_pages (contest_id, page) VALUES (?, ?)", e.ID, db.AsJSON(page))
	})
	return page, err
}

// UpdatePage stores what apply does to a page.
func (s *Service) UpdatePage(ctx context.Context, seat *contest.Seat, slug string, apply func(*Page) error) (page Page, err error) {
	err = s.write(ctx, seat, func(ctx context.Context, e *contest.Edit) error {
		if page, err = s.Page(ctx, seat, slug); err != nil {
			return err
		}
		id := page.id
		if err := apply(&page); err != nil {
			return err
		}
		page.id = id
		all, err := s.allPages(ctx, e.ID)
		if err != nil {
			return err
		}
		if err := page.normalize(all); err != nil {
			return err
		}
		e.Record("page_changed", "", locale.Say("Changed the page %s.", page.Title))
		return s.db.Exec(ctx, "UPDATE contest_pages SET page = ? WHERE id = ?", db.AsJSON(page), id)
	})
	return page, err
}

// RemovePage deletes a page. Its pictures stay.
func (s *Service) RemovePage(ctx context.Context, seat *contest.Seat, slug string) error {
	return s.write(ctx, seat, func(ctx context.Context, e *contest.Edit) error {
		page, err := s.Page(ctx, seat, slug)
		if err != nil {
			return err
		}
		e.Record("page_removed", "", locale.Say("Removed the page %s.", page.Title))
		return s.db.Exec(ctx, "DELETE FROM contest_pages WHERE id = ?", page.id)
	})
}
