package contest

import (
	"context"
	"time"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// MaxWeight bounds what one homework weighs in its course.
const MaxWeight = 10_000 * spec.Point

// Weighs returns what the contest weighs in its course's total.
func (s *Settings) Weighs() spec.Score {
	if s.Weight == nil {
		return spec.Point
	}
	return *s.Weight
}

// checkCoursework refuses settings that would take homework out of its course's hands.
func (c *Contest) checkCoursework() error {
	if weight := c.Weighs(); weight < 0 || weight > MaxWeight {
		return fault.Invalid("invalid_weight", "The weight must be from 0 to %s.", MaxWeight)
	}
	if c.CourseID != 0 && (!c.Traits().Coursework || c.Visibility != Private || c.EntryMode() != EntryJury) {
		return fault.Invalid("invalid_homework",
			"A course's homework keeps the homework rules, is private, and is done by the course's students.")
	}
	return nil
}

// Stage returns how far the hidden tests have opened for the caller.
func (s *Seat) Stage() spec.Stage {
	return s.Clock(s.Entrant).Stage(new(s.Scoring()), time.Now().UnixMicro())
}

// NoteRelease records that a contest's grades have been released, or taken back.
func (s *Service) NoteRelease(ctx context.Context, id int64, released bool) error {
	_, err := s.Change(ctx, id, nil, func(_ context.Context, e *Edit) error {
		e.GradesReleased = released
		return nil
	})
	return err
}
