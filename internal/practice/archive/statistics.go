package archive

import (
	"context"

	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// fastestShown is the length of a problem's list of fastest programs.
const fastestShown = 10

// Statistics is how a problem has been solved in the archive.
type Statistics struct {
	Record
	Submissions int64           `json:"submissions" doc:"All that have a verdict."`
	Verdicts    []VerdictCount  `json:"verdicts"`
	Languages   []LanguageCount `json:"languages"`
	Fastest     []Line          `json:"fastest" doc:"Each user's best accepted program: by time, and then memory."`
}

// VerdictCount is how many submissions got a verdict.
type VerdictCount struct {
	Verdict     spec.Verdict `json:"verdict" db:"verdict"`
	Submissions int64        `json:"submissions" db:"submissions"`
}

// LanguageCount is how many judged programs were in a language.
type LanguageCount struct {
	Language    string `json:"language" db:"language"`
	Submissions int64  `json:"submissions" db:"submissions"`
	Accepted    int64  `json:"accepted" db:"accepted"`
}

// Statistics counts the submissions to a problem. One that is not public has none.
func (s *Service) Statistics(ctx context.Context, language locale.Language, target *problem.Problem) (Statistics, error) {
	const judged = fromShown + "AND a.problem_id = ? AND s.verdict <> 0 "
	records, err := s.recordsOf(ctx, target.ID)
	if err != nil {
		return Statistics{}, err
	}
	statistics := Statistics{Record: records[target.ID], Verdicts: []VerdictCount{}, Languages: []LanguageCount{}}
	if err := s.db.Select(ctx, &statistics.Verdicts,
		"SELECT s.verdict, COUNT(*) AS submissions"+judged+"GROUP BY s.verdict ORDER BY s.verdict", target.ID); err != nil {
		return Statistics{}, err
	}
	err = s.db.Select(ctx, &statistics.Languages,
		"SELECT s.language, COUNT(*) AS submissions, COUNT(CASE WHEN s.verdict = ? THEN 1 END) AS accepted"+judged+
			"AND s.language <> '' GROUP BY s.language ORDER BY COUNT(*) DESC, s.language", int64(spec.Accepted), target.ID)
	if err != nil {
		return Statistics{}, err
	}
	for _, count := range statistics.Verdicts {
		statistics.Submissions += count.Submissions
	}
	// A program that only the jury accepted has no time for all the tests.
	statistics.Fastest, err = s.lines(ctx, language,
		`SELECT id, problem_id, language, verdict, time_ms, memory_kb, received_at, name, display_name, avatar
		FROM (SELECT `+lineColumns+", ROW_NUMBER() OVER (PARTITION BY a.user_id ORDER BY s.time_ms, s.memory_kb, s.id) AS own_place"+judged+
			`AND s.verdict = ? AND s.judged_verdict = s.verdict AND s.language <> '') accepted WHERE own_place = 1
				ORDER BY time_ms, memory_kb, id LIMIT ?`,
		target.ID, int64(spec.Accepted), fastestShown)
	return statistics, err
}
