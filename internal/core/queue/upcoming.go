package queue

import (
	"context"
	"slices"
	"time"

	"podium/internal/model/job"
)

const (
	// lookAhead is how long before a contest's start workers get ready for it.
	lookAhead = time.Hour
	// proofTime is what proving every language may take. Any nearer to the start, it would hold up
	// the first submissions.
	proofTime = 3 * time.Minute
)

// Upcoming returns what the contests that start soon will need, the soonest first.
func (q *Session) Upcoming(ctx context.Context) (upcoming job.Upcoming, err error) {
	s := q.service
	starting, err := s.contests.StartingWithin(ctx, lookAhead)
	if err != nil {
		return upcoming, err
	}
	for _, host := range starting {
		known := len(upcoming.Blobs)
		for _, task := range host.Tasks {
			target, err := s.contests.ProblemOf(ctx, task)
			if err != nil {
				return upcoming, err
			}
			revision, err := s.problems.ForJudging(ctx, target.RevisionID)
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
