package contest

import (
	"context"
	"slices"
	"strings"
	"time"

	"podium/internal/model/event"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// ChangedTopic is the bus topic that carries a contest's id after each change to it, its tasks or
// its jury.
const ChangedTopic = "contest/changed"

// Edit is one change to a contest, made on a fresh copy under its ledger lock.
type Edit struct {
	*Contest
	// Now is the time of every entry of the change.
	Now     time.Time
	service *Service
	by      *account.User
	entries []event.Entry
	actions []audit.Action
}

// Append adds entries to the ledger when the change commits.
func (e *Edit) Append(entries ...event.Entry) { e.entries = append(e.entries, entries...) }

// Record adds a line to the audit log when the change commits.
func (e *Edit) Record(code, reason string, description locale.Phrase) {
	e.actions = append(e.actions, audit.Action{Code: code, Description: description, Reason: reason})
}

// Write runs work under a contest's lock, and commits the entries and actions that it notes.
func (s *Service) Write(ctx context.Context, id int64, by *account.User, work func(context.Context, *Edit) error) error {
	return s.ledger.Write(ctx, id, func(ctx context.Context) ([]event.Entry, error) {
		contest, err := s.ByID(ctx, id)
		if err != nil {
			return nil, err
		}
		e := &Edit{Contest: contest, service: s, by: by, Now: stored(time.Now())}
		hadEnded := e.Phase() == score.Ended
		if err := work(ctx, e); err != nil {
			return nil, err
		}
		if hadEnded || e.Phase() == score.Ended {
			if err := s.changedAfterEnd(ctx, e.Contest); err != nil {
				return nil, err
			}
		}
		if e.Phase() == score.Upcoming {
			s.firstStarts.Forget(ctx, key(id))
		}
		for _, action := range e.actions {
			if err := s.audit.Record(ctx, id, by, action); err != nil {
				return nil, err
			}
		}
		return e.entries, nil
	})
}

// Change is Write for work on the contest itself. It checks and saves the result, records new
// scoring settings, and takes the timed steps that are due.
func (s *Service) Change(
	ctx context.Context, id int64, by *account.User, work func(context.Context, *Edit) error,
) (changed *Contest, err error) {
	err = s.Write(ctx, id, by, func(ctx context.Context, e *Edit) error {
		oldSlug, oldScoring, wasExam := e.Slug, audit.Snapshot(e.Scoring()), e.Exam
		shared := e.sharing()
		e.noteExamStart(e.StartsAt)
		if err := work(ctx, e); err != nil {
			return err
		}
		if err := e.normalize(); err != nil {
			return err
		}
		if err := s.seal(ctx, e.Contest); err != nil {
			return err
		}
		if len(audit.Changes(oldScoring, audit.Snapshot(e.Scoring()))) > 0 {
			e.Append(event.SetSettings(e.Now, e.Scoring()))
		}
		if e.Exam != wasExam {
			if err := s.listExam(ctx, e.Contest); err != nil {
				return err
			}
		}
		s.followSharing(ctx, shared, e.sharing())
		next := e.takeSteps()
		changed = e.Contest
		s.ids.Forget(ctx, name.Key(oldSlug))
		s.contests.Forget(ctx, key(id))
		s.bus.Announce(ctx, ChangedTopic, key(id))
		err := s.db.Exec(ctx, "UPDATE contests SET slug_key = ?, is_public = ?, settings = ?, state = ?, next_step_at = ? WHERE id = ?",
			name.Key(e.Slug), e.Visibility == Public, db.AsJSON(e.Settings), db.AsJSON(e.State), db.At(next), id)
		return s.explainDuplicate(err, e.Slug)
	})
	return changed, err
}

// WriteEntrants is Write for work on entrants. An end that the jury gives one may move SealedUntil.
func (s *Service) WriteEntrants(ctx context.Context, seat *Seat, work func(context.Context, *Edit) error) error {
	if !seat.Judges() || !seat.Traits().Sealed {
		return s.Write(ctx, seat.ID, seat.User, work)
	}
	_, err := s.Change(ctx, seat.ID, seat.User, work)
	return err
}

func (s *Service) explainDuplicate(err error, slug string) error {
	if s.db.IsDuplicate(err) {
		return fault.Conflict("slug_taken", "There is already a contest called %s. Choose another slug.", slug)
	}
	return err
}

// Create adds a contest, with its creator on the jury. A command passes no user.
func (s *Service) Create(ctx context.Context, by *account.User, settings Settings) (created *Contest, err error) {
	draft := &Contest{Settings: settings}
	if err := draft.normalize(); err != nil {
		return nil, err
	}
	if err := s.checkLanguages(ctx, draft.Languages, nil); err != nil {
		return nil, err
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		id, err := s.db.Insert(ctx,
			"INSERT INTO contests (slug_key, is_public, settings, state, next_step_at, created_at) VALUES (?, FALSE, ?, '{}', 0, ?)",
			name.Key(draft.Slug), db.AsJSON(draft.Settings), db.Now())
		if err != nil {
			return s.explainDuplicate(err, draft.Slug)
		}
		if err := s.ledger.Create(ctx, id); err != nil {
			return err
		}
		created, err = s.Change(ctx, id, by, func(ctx context.Context, e *Edit) error {
			e.Append(event.SetSettings(e.Now, e.Scoring()))
			e.Record("contest_created", "", locale.Say("Created the contest."))
			if e.Exam {
				if err := s.listExam(ctx, e.Contest); err != nil {
					return err
				}
			}
			if by == nil {
				return nil
			}
			return e.SetJuror(ctx, by, Judge)
		})
		return err
	})
	return created, err
}

// Update stores what apply does to a contest's settings. The rules can change only before the
// first submission.
func (s *Service) Update(ctx context.Context, seat *Seat, apply func(*Settings) error) (*Contest, error) {
	return s.update(ctx, seat, func(e *Edit) error { return apply(&e.Settings) })
}

func (s *Service) update(ctx context.Context, seat *Seat, apply func(*Edit) error) (*Contest, error) {
	caller := ctx
	return s.Change(ctx, seat.ID, seat.User, func(ctx context.Context, e *Edit) error {
		oldStart, oldEnd, oldTimer := e.StartsAt, e.EndsAt, e.TimerMinutes
		before, oldRules, oldFreeze, oldLanguages := audit.Snapshot(e.Settings), e.Rules, e.FreezesAt, slices.Clone(e.Languages)
		if err := apply(e); err != nil {
			return err
		}
		if err := e.normalize(); err != nil {
			return err
		}
		if err := s.checkLanguages(ctx, e.Languages, oldLanguages); err != nil {
			return err
		}
		if e.Rules != oldRules {
			if begun, err := s.ask.HasSubmissions(ctx, e.ID, 0); err != nil {
				return err
			} else if begun {
				return fault.Conflict("rules_fixed", "The rules cannot change after the first submission.")
			}
		}
		if expiring, err := s.countExpiring(ctx, e.Contest, oldStart, oldEnd); err != nil {
			return err
		} else if expiring > 0 {
			err := fault.Caution(caller, "expires_submissions",
				"%d submissions were sent outside the new times. They will no longer count, unless their entrants have times of their own.", expiring)
			if err != nil {
				return err
			}
		}
		newFreeze := e.FreezesAt != nil && (oldFreeze == nil || !oldFreeze.Equal(*e.FreezesAt))
		if !e.UnfrozenAt.IsZero() && newFreeze {
			e.UnfrozenAt = time.Time{}
			e.Append(event.Refreeze(e.Now))
		}
		if changes := audit.Changes(before, audit.Snapshot(e.Settings)); len(changes) > 0 {
			e.Record("contest_changed", "", locale.Say("Changed the settings: %s.", strings.Join(changes, ", ")))
		}
		if e.TimerMinutes != oldTimer {
			return s.TimerChanged.Run(ctx, e)
		}
		return nil
	})
}

// countExpiring counts the submissions that were sent between a contest's old times, and not between its new ones.
func (s *Service) countExpiring(ctx context.Context, c *Contest, oldStart, oldEnd time.Time) (early int, err error) {
	var late int
	if c.StartsAt.After(oldStart) {
		early, err = s.ask.CountSubmissions(ctx, c.ID, oldStart, slices.MinFunc([]time.Time{c.StartsAt, oldEnd}, time.Time.Compare))
	}
	if c.EndsAt.Before(oldEnd) && err == nil {
		late, err = s.ask.CountSubmissions(ctx, c.ID, slices.MaxFunc([]time.Time{c.EndsAt, oldStart}, time.Time.Compare), oldEnd)
	}
	return early + late, err
}

// Lock takes the ledger locks of contests until the transaction in ctx ends. Every transaction takes
// them in the order of their ids, so that none waits for another in a circle.
func (s *Service) Lock(ctx context.Context, contestIDs []int64) error {
	for _, contestID := range slices.Sorted(slices.Values(contestIDs)) {
		if err := s.ledger.Append(ctx, contestID); err != nil {
			return err
		}
	}
	return nil
}
