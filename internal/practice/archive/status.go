package archive

import (
	"context"

	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Line is what everyone may know of a submission.
type Line struct {
	ID         int64  `json:"id" db:"id"`
	Problem    string `json:"problem"`
	Title      string `json:"title"`
	Person     `json:"user"`
	Language   string       `json:"language,omitempty" db:"language"`
	Verdict    spec.Verdict `json:"verdict,omitempty" db:"verdict" doc:"Absent while it waits."`
	TimeMS     int64        `json:"time_ms" db:"time_ms"`
	MemoryKB   int64        `json:"memory_kb" db:"memory_kb"`
	ReceivedAt db.Time      `json:"received_at" db:"received_at"`

	ProblemID int64 `json:"-" db:"problem_id"`
}

const lineColumns = "s.id, a.problem_id, s.language, s.verdict, s.time_ms, s.memory_kb, s.received_at, " + PersonColumns

// lines runs a query for lineColumns, and names the problems.
func (s *Service) lines(ctx context.Context, language locale.Language, query string, args ...any) ([]Line, error) {
	lines := []Line{}
	cards, err := s.allCards(ctx)
	if err != nil {
		return nil, err
	}
	err = s.db.Select(ctx, &lines, query, args...)
	for i := range lines {
		c := findCard(cards, lines[i].ProblemID)
		lines[i].Problem, lines[i].Title = c.Slug, c.title(language)
	}
	return lines, err
}

// StatusFilter narrows the status list. Its zero fields narrow nothing.
type StatusFilter struct {
	Problem  string `query:"problem"`
	User     string `query:"user"`
	Language string `query:"language"`
	Verdict  string `query:"verdict" doc:"A verdict, or pending."`
}

// Status returns the archive's submissions, newest first.
func (s *Service) Status(
	ctx context.Context, language locale.Language, filter StatusFilter, page db.Page,
) (lines []Line, next int64, err error) {
	where, args := "AND a.submission_id < ?", []any{page.Below()}
	and := func(condition string, value any) { where, args = where+" AND "+condition, append(args, value) }
	if filter.Problem != "" {
		and("a.problem_id = (SELECT id FROM "+problem.Rows+" named WHERE slug_key = ?)", name.Key(filter.Problem))
	}
	if filter.User != "" {
		and("a.user_id = (SELECT id FROM "+account.UserRows+" named WHERE name_key = ?)", name.Key(filter.User))
	}
	if filter.Language != "" {
		and("s.language = ?", filter.Language)
	}
	if filter.Verdict != "" {
		var verdict spec.Verdict
		if filter.Verdict != "pending" {
			if err := verdict.UnmarshalText([]byte(filter.Verdict)); err != nil {
				return nil, 0, err
			}
		}
		and("s.verdict = ?", int64(verdict))
	}
	lines, err = s.lines(
		ctx,
		language,
		"SELECT "+lineColumns+fromShown+where+" ORDER BY a.submission_id DESC LIMIT ?",
		append(args, page.Fetch())...)
	lines, next = db.Cut(page, lines, func(line Line) int64 { return line.ID })
	return lines, next, err
}
