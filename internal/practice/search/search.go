// Package search finds problems and posts by their words. It owns an inverted index in a plain table,
// so every database gives the same results in the same order. It decides nothing about access: it
// opens each match as the reader, and drops those that refuse.
package search

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/tasklist"
	"podium/internal/people/account"
	"podium/internal/practice/forum"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/limit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

const (
	// MaxResults is how far a search can be paged.
	MaxResults = 1000
	// Burst is how often a user, or all the visitors at one address, may search at once; then once at each interval.
	Burst    = 120
	interval = 500 * time.Millisecond
)

// The kinds of result.
const (
	Problem = "problem"
	Post    = "post"
)

// Service searches a site.
type Service struct {
	db       *db.DB
	problems *problem.Service
	contests *contest.Service
	tasks    *tasklist.Service
	forum    *forum.Service

	searches *limit.Limiter
}

// New returns the search. It finds what its Index methods have been told of.
func New(
	database *db.DB, messages *bus.Bus, problems *problem.Service, contests *contest.Service, tasks *tasklist.Service, posts *forum.Service,
) *Service {
	return &Service{
		db:       database,
		problems: problems,
		contests: contests,
		tasks:    tasks,
		forum:    posts,
		searches: limit.New(Burst, interval).Across(messages, "searches"),
	}
}

// Query is what somebody looks for.
type Query struct {
	Text string
	// Kind is Problem, Post, or empty for both.
	Kind string
	// User is nil for a visitor. Their Address matters to contests that admit only some.
	User     *account.User
	Address  string
	Language locale.Language
}

func (q Query) asker() string {
	if q.User == nil {
		return "address " + limit.Network(q.Address)
	}
	return "user " + q.User.Name
}

// Result is something that the reader may open.
type Result struct {
	Kind    string  `json:"kind" doc:"problem or post."`
	Title   string  `json:"title"`
	URL     string  `json:"url" doc:"The path of its page."`
	Within  string  `json:"within,omitempty" doc:"The title of the contest, or of the course or problem whose board it is on."`
	Excerpt []Piece `json:"excerpt,omitempty"`
}

// match is a subject that has every term. The last two fields are a post's.
type match struct {
	Kind     int   `db:"kind"`
	ID       int64 `db:"id"`
	Score    int64 `db:"score"`
	ThreadID int64 `db:"thread_id"`
	forum.Place
}

// hit is a match that the reader may open, with the texts to take its excerpt from.
type hit struct {
	Result
	texts func() ([]string, error)
}

// Find returns what has all the words of a query, the best first. Its pages go by position.
func (s *Service) Find(ctx context.Context, query Query, page db.Page) (results []Result, next int64, err error) {
	if err := name.Prose(locale.Say("The search"), query.Text, name.MaxLine); err != nil {
		return nil, 0, err
	}
	if query.Kind != "" && query.Kind != Problem && query.Kind != Post {
		return nil, 0, fault.Invalid("invalid_parameter", "The parameter kind must be problem or post.")
	}
	terms := termsOf(query.Text)
	if len(terms) == 0 || page.After >= MaxResults {
		return nil, 0, nil
	}
	if wait := s.searches.Take(query.asker()); wait > 0 {
		return nil, 0, fault.TooFast(wait, "too_many_searches", "You are searching very fast. Try again in %d s.", fault.Seconds(wait))
	}
	matches, err := s.matches(ctx, query, terms)
	if err != nil {
		return nil, 0, err
	}
	hits, err := s.open(ctx, query, matches, min(MaxResults, int(page.After)+page.Fetch()))
	hits, next = db.Cut(page, hits[min(len(hits), int(page.After)):], func(*hit) int64 { return page.After + int64(page.Size()) })
	for i := 0; i < len(hits) && err == nil; i++ {
		var texts []string
		if texts, err = hits[i].texts(); err == nil {
			hits[i].Excerpt = excerpt(terms, texts...)
		}
		results = append(results, hits[i].Result)
	}
	return results, next, err
}

func termsOf(query string) (terms []string) {
	for t := range tokens(query) {
		if !t.covered && !slices.Contains(terms, t.term) {
			terms = append(terms, t.term)
		}
	}
	return terms
}

// matches leaves out what is plainly not the reader's, only to spare opening it.
func (s *Service) matches(ctx context.Context, query Query, terms []string) (matches []match, err error) {
	const having = `(SELECT kind, subject_id AS id, SUM(weight) AS score FROM search_terms WHERE kind = ? AND term IN (?)
		GROUP BY kind, subject_id HAVING COUNT(*) = ?) m`
	// A reply has the words of its thread's title too, which weigh less there than in the first post.
	havingWithTitles := `(SELECT kind, id, SUM(weight) AS score FROM (SELECT kind, id, MAX(weight) AS weight FROM (
			SELECT kind, subject_id AS id, term, weight FROM search_terms WHERE kind = ? AND term IN (?)
			UNION ALL SELECT t.kind, r.id, t.term, ` + strconv.Itoa(titleWeight) + ` FROM search_terms t
				JOIN ` + forum.ShownPostRows + ` f ON f.id = t.subject_id JOIN ` + forum.ShownPostRows + ` r ON r.thread_id = f.thread_id
				WHERE t.kind = ? AND t.term IN (?) AND t.weight >= ? AND ? AND r.id <> f.id
		) found GROUP BY kind, id, term) best GROUP BY kind, id HAVING COUNT(*) = ?) m`
	var posts []match
	if query.Kind != Post {
		err = s.db.Select(ctx, &matches, "SELECT m.kind, m.id, m.score FROM "+having+` JOIN `+problem.Rows+` p ON p.id = m.id
			WHERE p.is_public OR ? OR p.owner_id = ? OR EXISTS (SELECT 1 FROM `+contest.TaskRows+` t WHERE t.problem_id = p.id)`,
			problemKind, terms, len(terms), query.User.IsAdmin(), query.User.Ref())
	}
	if query.Kind != Problem && err == nil {
		err = s.db.Select(ctx, &posts, "SELECT m.kind, m.id, m.score, p.thread_id, p.course_id, p.problem_id FROM "+havingWithTitles+
			" JOIN "+forum.ShownPostRows+" p ON p.id = m.id", postKind, terms, postKind, terms, titleWeight, len(terms) > 1, len(terms))
	}
	matches = append(matches, posts...)
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), a.Kind-b.Kind, cmp.Compare(b.ID, a.ID))
	})
	return matches, err
}
