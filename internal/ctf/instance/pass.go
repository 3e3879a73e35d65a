package instance

import (
	"context"
	"errors"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// wantedService is a task for which something is to run.
type wantedService struct {
	contestID int64
	task      *contest.Task
	challenge *spec.Challenge
}

// need is a service whose images must be there.
type need struct {
	contestID int64
	service   *spec.Service
}

func (s *Service) wantedIn(ctx context.Context, host *contest.Contest) (wanted []wantedService, err error) {
	for _, task := range host.Tasks {
		challenge, err := s.serviceOf(ctx, task)
		if err != nil {
			return nil, err
		}
		if challenge != nil && task.Withdrawn == "" {
			wanted = append(wanted, wantedService{host.ID, task, challenge})
		}
	}
	return wanted, nil
}

// wantedNow returns the services of all contests that are not over. A paused one has no next step, but it has had instances.
func (s *Service) wantedNow(ctx context.Context) (all []wantedService, err error) {
	var ids []int64
	err = s.db.Select(ctx, &ids, "SELECT id FROM "+contest.ScheduleRows+" c WHERE next_step_at > 0 UNION SELECT contest_id FROM instances")
	slices.Sort(ids)
	for _, id := range ids {
		seat, err := s.contests.SeatByID(ctx, id, nil)
		if fault.Is(err, fault.KindNotFound) || err == nil && seat.IsOver() {
			continue
		} else if err != nil {
			return nil, err
		}
		wanted, err := s.wantedIn(ctx, seat.Contest)
		if err != nil {
			return nil, err
		}
		all = append(all, wanted...)
	}
	return all, err
}

// pass makes the rows agree with the contests, and the tenders with the rows. A change that it makes wakes the next.
func (k *keeper) pass() error {
	rows, err := k.selectRows(k.ctx, isLive+" ORDER BY asked_at, id")
	if err != nil {
		return err
	}
	images, err := k.imageRows(k.ctx)
	if err != nil {
		return err
	}
	var (
		needs    []need
		failures []error
		room     = k.on.most
		shared   = map[int64]*row{}
		tended   = map[int64]bool{}
	)
	for _, r := range rows {
		cause, err := k.causeToEnd(r)
		if cause != "" {
			failures = append(failures, k.finish(r, cause))
			continue
		}
		needs, failures = append(needs, need{r.ContestID, r.service()}), append(failures, err)
		if r.Owner == everyone {
			shared[r.TaskID] = r
		} else if r.State != Queued {
			room--
		}
		if r.State != Queued && err == nil {
			failures = append(failures, k.tend(r, images))
		}
		tended[r.ID] = r.State != Queued
	}
	for id := range k.tenders {
		if !tended[id] {
			k.retire(id)
		}
	}
	if room > 0 && slices.ContainsFunc(rows, func(r *row) bool { return r.State == Queued }) {
		failures = append(failures, k.locked(k.ctx, k.admit))
	}
	for _, wanted := range k.wanted {
		needs = append(needs, need{wanted.contestID, wanted.challenge.Service})
		if !wanted.challenge.Service.PerTeam {
			failures = append(failures, k.share(wanted, shared[wanted.task.ID], images))
		}
	}
	k.provideImages(images, needs)
	k.discardImages(images, needs)
	return errors.Join(failures...)
}

// causeToEnd says why an instance must not go on, or nothing if it may.
func (k *keeper) causeToEnd(r *row) (Cause, error) {
	if !r.ExpiresAt.IsZero() && r.ExpiresAt.Before(time.Now()) {
		return expired, nil
	}
	seat, err := k.contests.SeatByID(k.ctx, r.ContestID, nil)
	if fault.Is(err, fault.KindNotFound) || err == nil && seat.TaskByID(r.TaskID) == nil {
		return taskGone, nil
	} else if err != nil {
		return "", err
	}
	task := seat.TaskByID(r.TaskID)
	challenge, err := k.serviceOf(k.ctx, task)
	if err != nil {
		return "", err
	}
	allowed, err := k.isAllowed(k.ctx, r.service())
	switch {
	case err != nil:
		return "", err
	case challenge == nil || challenge.Service.PerTeam == (r.Owner == everyone) || task.Withdrawn != "":
		return closed, nil
	case !allowed:
		return notAllowed, nil
	case r.Owner == everyone && seat.IsOver():
		return timeIsOver, nil
	case r.Owner == everyone || r.Owner == theJury:
		return "", nil
	}
	switch entrant, err := k.contests.EntrantIfAny(k.ctx, r.ContestID, r.Owner); {
	case err != nil:
		return "", err
	case entrant == nil || !task.ReleasedBy(time.Now()):
		return closed, nil
	case entrant.Banned:
		return banned, nil
	case seat.Clock(entrant).Phase(time.Now()) == score.Ended:
		return timeIsOver, nil
	}
	return "", nil
}

func (k *keeper) finish(r *row, cause Cause) error {
	if cause == taskGone {
		return k.db.Exec(k.ctx, "DELETE FROM instances WHERE task_id = ?", r.TaskID)
	}
	return k.change(k.ctx, r, func(_ context.Context, r *row) error {
		// It may have been extended at the last moment.
		if cause != expired || r.ExpiresAt.Before(time.Now()) {
			r.end(Stopped, cause)
		}
		return nil
	})
}

// share starts a shared service, or replaces one whose challenge has changed. What answers stays until its successor can run.
func (k *keeper) share(wanted wantedService, present *row, images imageRows) error {
	made, err := k.recipeFor(k.ctx, wanted.contestID, wanted.task, wanted.challenge, everyone)
	if err != nil {
		return err
	}
	if present != nil && (spec.Digest(present.Recipe.V) == spec.Digest(made) ||
		present.State == Running && images.stateOf(made.Service) != ImageReady) {
		return nil
	}
	allowed, err := k.isAllowed(k.ctx, made.Service)
	if err != nil || !allowed && present != nil {
		return err
	}
	r, err := k.find(k.ctx, wanted.contestID, wanted.task.ID, everyone)
	if err != nil || !allowed && r.Cause == notAllowed {
		return err
	}
	// What was wanted a moment ago may have ended since.
	r.Recipe.V = made
	if cause, err := k.causeToEnd(r); err != nil || cause != "" && cause != notAllowed {
		return err
	}
	return k.locked(k.ctx, func(ctx context.Context) error {
		r, err := k.find(ctx, wanted.contestID, wanted.task.ID, everyone)
		if err != nil {
			return err
		}
		r.AskedAt = db.Now()
		if allowed {
			return k.restart(ctx, r, made)
		}
		r.end(Stopped, notAllowed)
		return k.save(ctx, r)
	})
}

// tend sees that a row's run has a tender, once its images are there.
func (k *keeper) tend(r *row, images imageRows) error {
	present := k.tenders[r.ID]
	if present != nil && present.row.Run == r.Run {
		return nil
	}
	switch state := images.stateOf(r.service()); {
	case state == ImageReady:
		k.retire(r.ID)
		k.tenders[r.ID] = k.startTender(r, k.planOf(r, images), present)
	case state == ImageFailed && r.Cause != noImage:
		return k.change(k.ctx, r, func(_ context.Context, r *row) error {
			r.giveUp(noImage)
			return nil
		})
	}
	return nil
}

// giveUp ends a team's instance. A shared one is never given up for good.
func (r *row) giveUp(cause Cause) {
	if r.Owner == everyone {
		r.State, r.Cause = Down, cause
	} else {
		r.end(Failed, cause)
	}
}

// retire has a row's tender, if it has one, remove its run.
func (k *keeper) retire(id int64) {
	if t := k.tenders[id]; t != nil {
		k.removing[t.row.Run] = true
		t.retire()
		delete(k.tenders, id)
	}
}
