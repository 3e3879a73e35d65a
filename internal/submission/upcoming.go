package submission

import (
	"context"
	"slices"
	"time"

	"podium/internal/db"
	"podium/internal/job"
	"podium/internal/score"
)

const (
	// lookAhead is how long before a contest's start workers get ready for it.
	lookAhead = time.Hour
	// proofTime is what proving every language may take. Any nearer to the start, it would hold up
	// the first submissions.
	proofTime = 3 * time.Minute
)

// Upcoming returns what the contests that start soon will need, the soonest first.
func (q *Queue) Upcoming(ctx context.Context) (upcoming job.Upcoming, err error) {
	s := q.service
	var ids []int64
	err = s.DB.Select(ctx, &ids, "SELECT id FROM contests WHERE next_step_at > 0 AND next_step_at <= ? ORDER BY next_step_at", db.At(time.Now().Add(lookAhead)))
	if err != nil {
		return upcoming, err
	}
	for _, id := range ids {
		host, err := s.Contests.ByID(ctx, id)
		if err != nil {
			return upcoming, err
		}
		if host.Phase() != score.Upcoming {
			continue
		}
		known := len(upcoming.Blobs)
		for _, task := range host.Tasks {
			target, err := s.Problems.ByID(ctx, task.ProblemID)
			if err != nil {
				return upcoming, err
			}
			revision, err := s.Problems.ForJudging(ctx, target.RevisionID)
			if err != nil {
				return upcoming, err
			}
			upcoming.Blobs = append(upcoming.Blobs, revision.Blobs()...)
		}
		if len(upcoming.Blobs) == known || time.Until(host.StartsAt) < proofTime {
			continue
		}
		languages, err := s.LanguagesAmong(ctx, host.Languages)
		if err != nil {
			return upcoming, err
		}
		for _, language := range languages {
			if !slices.Contains(upcoming.Languages, language.ID) {
				upcoming.Languages = append(upcoming.Languages, language.ID)
			}
		}
	}
	return upcoming, nil
}
