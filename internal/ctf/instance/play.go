package instance

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

var errNoEngine = fault.Conflict("no_engine", "This site runs no services. Its operator can name an engine with --containers.")

// open returns a task that the caller may read and that has a service.
func (s *Service) open(ctx context.Context, seat *contest.Seat, label string) (*contest.Task, *spec.Challenge, error) {
	task, _, err := s.tasks.Open(ctx, seat, label)
	if err != nil {
		return nil, nil, err
	}
	challenge, err := s.serviceOf(ctx, task)
	switch {
	case err != nil:
		return nil, nil, err
	case challenge == nil:
		return nil, nil, fault.NotFound("no_service", "Nothing runs for task %s.", task.Label)
	case s.on == nil:
		return nil, nil, errNoEngine
	}
	return task, challenge, nil
}

// Status returns the caller's instance of a task, or the one that all share.
func (s *Service) Status(ctx context.Context, seat *contest.Seat, label string) (*Status, error) {
	task, _, err := s.open(ctx, seat, label)
	if err != nil {
		return nil, err
	}
	return s.StatusIn(ctx, seat, task)
}

// request is a player's wish about their own instance, whose row is read under the lock.
type request struct {
	seat   *contest.Seat
	recipe recipe
	*row
}

// act does something with the caller's own instance, and returns how it then stands.
func (s *Service) act(ctx context.Context, seat *contest.Seat, label string, do func(context.Context, request) error) (*Status, error) {
	task, challenge, err := s.open(ctx, seat, label)
	if err != nil {
		return nil, err
	}
	owner, has := ownerFor(seat, challenge.Service)
	if !has {
		return nil, contest.ErrNotEntered
	}
	if err := seat.RefuseIfBanned(); err != nil {
		return nil, err
	}
	made, err := s.recipeFor(ctx, seat.ID, task, challenge, owner)
	if err != nil {
		return nil, err
	}
	err = s.locked(ctx, func(ctx context.Context) error {
		r, err := s.find(ctx, seat.ID, task.ID, owner)
		if err != nil {
			return err
		}
		return do(ctx, request{seat, made, r})
	})
	if err != nil {
		return nil, err
	}
	return s.StatusIn(ctx, seat, task)
}

// Start gives the caller's team an instance, unless it has one, or all share one. Where the site is full, it waits its turn.
func (s *Service) Start(ctx context.Context, seat *contest.Seat, label string) (*Status, error) {
	return s.act(ctx, seat, label, func(ctx context.Context, r request) error {
		if r.State.Live() || r.Owner == everyone {
			return nil
		}
		if err := s.mayStart(ctx, r); err != nil {
			return err
		}
		r.renew(r.recipe)
		r.State, r.AskedAt, r.Restarts = Queued, db.Now(), 0
		if err := s.save(ctx, r.row); err != nil {
			return err
		}
		return s.admit(ctx)
	})
}

// Restart replaces the team's instance with a fresh one, at the same address and with the same end.
func (s *Service) Restart(ctx context.Context, seat *contest.Seat, label string) (*Status, error) {
	return s.act(ctx, seat, label, func(ctx context.Context, r request) error {
		if err := r.refuseUnlessOwnAndStarted(); err != nil {
			return err
		}
		if err := s.mayStart(ctx, r); err != nil {
			return err
		}
		return s.restart(ctx, r.row, r.recipe)
	})
}

// Extend gives the team's instance its whole lifetime again, from now.
func (s *Service) Extend(ctx context.Context, seat *contest.Seat, label string) (*Status, error) {
	return s.act(ctx, seat, label, func(ctx context.Context, r request) error {
		if err := r.refuseUnlessOwnAndStarted(); err != nil {
			return err
		}
		if err := s.setExpiry(ctx, r.row); err != nil {
			return err
		}
		return s.save(ctx, r.row)
	})
}

// Stop ends the team's instance. A repeat does nothing.
func (s *Service) Stop(ctx context.Context, seat *contest.Seat, label string) (*Status, error) {
	return s.act(ctx, seat, label, func(ctx context.Context, r request) error {
		if r.Owner == everyone {
			return errShared
		}
		if !r.State.Live() {
			return nil
		}
		r.end(Stopped, "")
		return s.save(ctx, r.row)
	})
}

var (
	errShared     = fault.Forbidden("service_shared", "All teams share this service, so no team can change it.")
	errNotStarted = fault.Conflict("instance_not_started", "The instance is not running. Start it first.")
)

func (r request) refuseUnlessOwnAndStarted() error {
	switch {
	case r.Owner == everyone:
		return errShared
	case !r.State.Live() || r.State == Queued:
		return errNotStarted
	}
	return nil
}

func (s *Service) mayStart(ctx context.Context, r request) error {
	if r.Owner != theJury && r.seat.Clock(r.seat.Entrant).Phase(time.Now()) != score.Running {
		return fault.Conflict("not_running", "Instances can be started only while the contest runs.")
	}
	if allowed, err := s.isAllowed(ctx, r.recipe.Service); !allowed {
		return cmp.Or(err, fault.Forbidden("privileges_not_allowed", "It needs privileges that an administrator has yet to allow."))
	}
	if r.Owner == theJury {
		return nil
	}
	rules, err := s.Rules(ctx, r.ContestID)
	if err != nil {
		return err
	}
	others, err := s.selectRows(ctx, "contest_id = ? AND owner_id = ? AND id <> ? AND "+isLive, r.ContestID, r.Owner, r.ID)
	if err != nil {
		return err
	}
	if len(others) >= rules.PerTeam && !r.State.Live() {
		var labels []string
		for _, task := range r.seat.VisibleTasks() {
			if slices.ContainsFunc(others, func(other *row) bool { return other.TaskID == task.ID }) {
				labels = append(labels, task.Label)
			}
		}
		return fault.Conflict("too_many_instances", "Your team has reached its limit of instances, which is %d. Stop one first: %s.",
			rules.PerTeam, strings.Join(labels, ", "))
	}
	if wait := s.starts.Take(fmt.Sprint(r.Owner)); wait > 0 {
		return fault.TooFast(wait, "starting_too_fast", "Your team starts instances too often. Try again in %d s.", fault.Seconds(wait))
	}
	return nil
}
