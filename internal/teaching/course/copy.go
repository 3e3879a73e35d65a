package course

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/text/name"
)

// Sequel says what a copy of a course is called, and how much later it runs.
type Sequel struct {
	Slug  string `json:"slug"`
	Title string `json:"title,omitempty" doc:"The same by default."`
	Term  string `json:"term,omitempty"`
	Days  int    `json:"days" minimum:"-36500" maximum:"36500" doc:"How far every date moves."`
	Zone  string `json:"zone,omitempty" doc:"A zone such as Europe/Berlin, in which times of day stay the same; UTC by default."`
}

// CopiedTask is a task and its copy in another term.
type CopiedTask struct {
	From           *contest.Contest
	Into           *contest.Seat
	Original, Copy *contest.Task
}

// Copy makes a course with the same homework and tasks at later dates, all or nothing. Its only
// member is the caller.
func (s *Service) Copy(ctx context.Context, seat *Seat, sequel Sequel) (copied *Seat, err error) {
	zone, err := name.Zone(sequel.Zone)
	if err != nil {
		return nil, err
	}
	shift := func(t *time.Time) *time.Time {
		if t == nil {
			return nil
		}
		return new(t.In(zone).AddDate(0, 0, sequel.Days))
	}
	homework, err := s.Homework(ctx, seat.Course)
	if err != nil {
		return nil, err
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		copied, err = s.Create(ctx, seat.User, Settings{
			Slug: sequel.Slug, Title: cmp.Or(sequel.Title, seat.Title), Term: sequel.Term, Description: seat.Description, Joinable: seat.Joinable,
		})
		for _, original := range homework {
			if err == nil {
				err = s.copyHomework(ctx, copied, original, shift)
			}
		}
		return err
	})
	return copied, err
}

func (s *Service) copyHomework(ctx context.Context, into *Seat, original *contest.Contest, shift func(*time.Time) *time.Time) error {
	settings := original.Settings
	settings.Slug, settings.StartsAt, settings.EndsAt = "", *shift(&settings.StartsAt), *shift(&settings.EndsAt)
	settings.DueAt, settings.FreezesAt = shift(settings.DueAt), shift(settings.FreezesAt)
	assigned, err := s.Assign(ctx, into, settings)
	if err != nil {
		return err
	}
	seat := &contest.Seat{Contest: assigned, User: into.User}
	for _, task := range original.Tasks {
		same := task.TaskSettings
		same.ReleasesAt, same.Requires, same.SubmittingStopped, same.JudgingStopped = shift(same.ReleasesAt), nil, false, false
		copied, err := s.contests.CopyTask(ctx, seat, task, same)
		if err != nil {
			return err
		}
		if err := s.TaskCopied.Run(ctx, CopiedTask{From: original, Original: task, Into: seat, Copy: copied}); err != nil {
			return err
		}
	}
	// A task may require one that comes after it.
	for _, task := range original.Tasks {
		if len(task.Requires) == 0 {
			continue
		}
		_, err := s.contests.UpdateTask(ctx, seat, task.Label, "", func(settings *contest.TaskSettings) error {
			settings.Requires = slices.Clone(task.Requires)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
