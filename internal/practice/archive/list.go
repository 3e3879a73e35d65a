package archive

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// card is what lists show of a problem. Every node keeps them all in memory, so a list never loads a statement.
type card struct {
	ID         int64                      `json:"id"`
	Slug       string                     `json:"slug"`
	Titles     map[locale.Language]string `json:"titles"`
	Kind       spec.Kind                  `json:"kind"`
	Tags       []string                   `json:"tags,omitempty"`
	Difficulty int                        `json:"difficulty,omitempty"`

	// names and tagKeys are what filters compare with.
	names   []string
	tagKeys []string
}

func cardOf(p *problem.Problem) card {
	titles := map[locale.Language]string{}
	// Cards are stored, so they also keep the titles for languages that the pages may speak later.
	for _, statement := range p.Statements {
		titles[locale.Language(statement.Language)] = p.TitleIn(locale.Language(statement.Language))
	}
	for _, language := range locale.Languages() {
		titles[language] = p.TitleIn(language)
	}
	return card{ID: p.ID, Slug: p.Slug, Titles: titles, Kind: p.Kind, Tags: p.Tags, Difficulty: p.Difficulty}
}

func (c card) title(language locale.Language) string {
	base, _, _ := strings.Cut(string(language), "-")
	return cmp.Or(c.Titles[language.Plain()], c.Titles[locale.Language(base)], c.Titles[locale.English])
}

// allCards returns the public problems by id. The slice is shared, and must not be changed.
func (s *Service) allCards(ctx context.Context) ([]card, error) {
	return s.cards.Get(ctx, "", func(ctx context.Context) ([]card, error) {
		var documents []db.JSON[card]
		err := s.db.Select(ctx, &documents, "SELECT card FROM archive_problems ORDER BY problem_id")
		cards := make([]card, len(documents))
		for i, document := range documents {
			c := document.V
			for _, text := range append(slices.Collect(maps.Values(c.Titles)), c.Slug) {
				c.names = append(c.names, name.Key(text))
			}
			for _, tag := range c.Tags {
				c.tagKeys = append(c.tagKeys, name.Key(tag))
			}
			cards[i] = c
		}
		return cards, err
	})
}

// findCard returns the zero card for a problem that has only just become public.
func findCard(cards []card, id int64) card {
	if at, found := slices.BinarySearchFunc(cards, id, func(c card, id int64) int { return cmp.Compare(c.ID, id) }); found {
		return cards[at]
	}
	return card{}
}

// Progress says how far a user has come with a problem.
type Progress string

// A problem that has had no try has no progress. Unsolved is only for filters.
const (
	Solved   Progress = "solved"
	Tried    Progress = "tried"
	Unsolved Progress = "unsolved"
)

func (s *Service) progressOf(ctx context.Context, user *account.User) (map[int64]Progress, error) {
	if user == nil {
		return nil, nil
	}
	var tallies []tally
	err := s.db.Select(ctx, &tallies, "SELECT problem_id, is_solved FROM archive_tallies WHERE user_id = ?", user.ID)
	progress := make(map[int64]Progress, len(tallies))
	for _, t := range tallies {
		progress[t.ProblemID] = t.progress()
	}
	return progress, err
}

func (t tally) progress() Progress {
	if t.Solved {
		return Solved
	}
	return Tried
}

// ProgressOfUsers returns how far some users have come with some problems, by user and then by problem.
func (s *Service) ProgressOfUsers(ctx context.Context, userIDs, problemIDs []int64) (map[int64]map[int64]Progress, error) {
	var tallies []tally
	err := s.db.Select(ctx, &tallies, "SELECT user_id, problem_id, is_solved FROM archive_tallies WHERE user_id IN (?) AND problem_id IN (?)",
		append([]int64{0}, userIDs...), append([]int64{0}, problemIDs...))
	progress := map[int64]map[int64]Progress{}
	for _, t := range tallies {
		if progress[t.UserID] == nil {
			progress[t.UserID] = map[int64]Progress{}
		}
		progress[t.UserID][t.ProblemID] = t.progress()
	}
	return progress, err
}

// Filter narrows the list of problems. Its zero fields narrow nothing.
type Filter struct {
	Text       string   `query:"q" doc:"A part of the title or the slug."`
	Tag        string   `query:"tag"`
	Difficulty int      `query:"difficulty"`
	Progress   Progress `query:"progress" doc:"The caller's: solved, tried (and not solved) or unsolved."`
}

// takes expects the filter's texts as keys.
func (f Filter) takes(c card, progress Progress) bool {
	return (f.Difficulty == 0 || f.Difficulty == c.Difficulty) && (f.Tag == "" || slices.Contains(c.tagKeys, f.Tag)) &&
		(f.Progress == "" || f.Progress == progress || (f.Progress == Unsolved && progress != Solved)) &&
		slices.ContainsFunc(c.names, func(text string) bool { return strings.Contains(text, f.Text) })
}

// Entry is a problem in the list.
type Entry struct {
	ID         int64     `json:"-"`
	Slug       string    `json:"slug"`
	Title      string    `json:"title"`
	Kind       spec.Kind `json:"kind"`
	Tags       []string  `json:"tags,omitempty"`
	Difficulty int       `json:"difficulty,omitempty"`
	Progress   Progress  `json:"progress,omitempty" doc:"The caller's: solved or tried."`
	Record
}

// Listing is a page of the public problems, oldest first.
type Listing struct {
	Total    int     `json:"total" doc:"How many the filter takes."`
	Problems []Entry `json:"problems"`
}

// List returns the public problems that a filter takes.
func (s *Service) List(
	ctx context.Context, user *account.User, language locale.Language, filter Filter, page db.Page,
) (listing Listing, next int64, err error) {
	if !slices.Contains([]Progress{"", Solved, Tried, Unsolved}, filter.Progress) {
		return listing, 0, fault.Invalid("invalid_parameter", "The parameter progress must be solved, tried or unsolved.")
	}
	cards, cardsErr := s.allCards(ctx)
	progress, progressErr := s.progressOf(ctx, user)
	if err := cmp.Or(cardsErr, progressErr); err != nil {
		return listing, 0, err
	}
	filter.Text, filter.Tag = name.Key(filter.Text), name.Key(filter.Tag)
	var ids []int64
	for _, c := range cards {
		if filter.takes(c, progress[c.ID]) {
			listing.Total++
			if c.ID > page.After && len(ids) < page.Fetch() {
				ids = append(ids, c.ID)
			}
		}
	}
	ids, next = db.Cut(page, ids, func(id int64) int64 { return id })
	listing.Problems, err = s.entries(ctx, cards, progress, language, ids)
	return listing, next, err
}

// Entries returns those of some problems that are public, in the order given.
func (s *Service) Entries(ctx context.Context, user *account.User, language locale.Language, ids []int64) ([]Entry, error) {
	cards, cardsErr := s.allCards(ctx)
	progress, progressErr := s.progressOf(ctx, user)
	if err := cmp.Or(cardsErr, progressErr); err != nil {
		return nil, err
	}
	return s.entries(ctx, cards, progress, language, ids)
}

// Tally counts those of each group of problems that are public, and those of them that the user has solved.
func (s *Service) Tally(ctx context.Context, user *account.User, groups [][]int64) (public, solved []int, err error) {
	cards, cardsErr := s.allCards(ctx)
	progress, progressErr := s.progressOf(ctx, user)
	public, solved = make([]int, len(groups)), make([]int, len(groups))
	for i, ids := range groups {
		for _, id := range ids {
			if findCard(cards, id).ID != 0 {
				public[i]++
			}
			if progress[id] == Solved {
				solved[i]++
			}
		}
	}
	return public, solved, cmp.Or(cardsErr, progressErr)
}

func (s *Service) entries(
	ctx context.Context, cards []card, progress map[int64]Progress, language locale.Language, ids []int64,
) ([]Entry, error) {
	records, err := s.recordsOf(ctx, ids...)
	entries := []Entry{}
	for _, id := range ids {
		if c := findCard(cards, id); c.ID != 0 {
			entries = append(entries, Entry{id, c.Slug, c.title(language), c.Kind, c.Tags, c.Difficulty, progress[id], records[id]})
		}
	}
	return entries, err
}

func (s *Service) recordsOf(ctx context.Context, problemIDs ...int64) (map[int64]Record, error) {
	var rows []struct {
		ID int64 `db:"problem_id"`
		Record
	}
	err := s.db.Select(ctx, &rows, "SELECT problem_id, solvers AS solved, tries FROM archive_problems WHERE problem_id IN (?)",
		append([]int64{0}, problemIDs...))
	records := make(map[int64]Record, len(rows))
	for _, row := range rows {
		records[row.ID] = row.Record
	}
	return records, err
}

// Tag is a tag with the number of public problems that have it, in any letter case.
type Tag struct {
	Name     string `json:"name"`
	Problems int    `json:"problems"`
}

// Tags returns the tags of the public problems, the most used first.
func (s *Service) Tags(ctx context.Context) ([]Tag, error) {
	cards, err := s.allCards(ctx)
	if err != nil {
		return nil, err
	}
	tags := map[string]Tag{}
	for _, c := range cards {
		for i, key := range c.tagKeys {
			if slices.Index(c.tagKeys, key) == i {
				tags[key] = Tag{cmp.Or(tags[key].Name, c.Tags[i]), tags[key].Problems + 1}
			}
		}
	}
	return slices.SortedFunc(maps.Values(tags), func(a, b Tag) int { return cmp.Or(b.Problems-a.Problems, cmp.Compare(a.Name, b.Name)) }), nil
}
