package contest

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"podium/internal/account"
	"podium/internal/audit"
	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/fault"
	"podium/internal/locale"
	"podium/internal/name"
	"podium/internal/score"
)

// ChangedTopic is the bus topic that carries a contest's id after each change to it, its tasks or
// its jury.
const ChangedTopic = "contest/changed"

// edit is one change to a contest, made on a fresh copy under its ledger lock.
type edit struct {
	*Contest
	now     time.Time
	entries []event.Entry
	actions []audit.Action
}

func (e *edit) append(entries ...event.Entry) { e.entries = append(e.entries, entries...) }

func (e *edit) record(code, reason string, description locale.Phrase) {
	e.actions = append(e.actions, audit.Action{Code: code, Description: description, Reason: reason})
}

// write runs work under a contest's lock, and commits the entries and actions that it notes.
func (s *Service) write(ctx context.Context, id int64, by *account.User, work func(context.Context, *edit) error) error {
	return s.ledger.Write(ctx, id, func(ctx context.Context) ([]event.Entry, error) {
		contest, err := s.ByID(ctx, id)
		if err != nil {
			return nil, err
		}
		e := &edit{Contest: contest, now: stored(time.Now())}
		hadEnded := e.Phase() == score.Ended
		if err := work(ctx, e); err != nil {
			return nil, err
		}
		if hadEnded || e.Phase() == score.Ended {
			if err := s.changedAfterEnd(ctx, e.Contest); err != nil {
				return nil, err
			}
		}
		for _, action := range e.actions {
			if err := s.audit.Record(ctx, id, by, action); err != nil {
				return nil, err
			}
		}
		return e.entries, nil
	})
}

// change is write for work on the contest itself. It checks and saves the result, records new
// scoring settings, and takes the timed steps that are due.
func (s *Service) change(ctx context.Context, id int64, by *account.User, work func(context.Context, *edit) error) (changed *Contest, err error) {
	err = s.write(ctx, id, by, func(ctx context.Context, e *edit) error {
		oldSlug, oldScoring, wasExam := e.Slug, fields(e.Scoring()), e.Exam
		if err := work(ctx, e); err != nil {
			return err
		}
		if err := e.normalize(); err != nil {
			return err
		}
		if err := s.seal(ctx, e.Contest); err != nil {
			return err
		}
		if len(changedFields(oldScoring, fields(e.Scoring()))) > 0 {
			e.append(event.SetSettings(e.now, e.Scoring()))
		}
		if e.Exam != wasExam {
			if err := s.listExam(ctx, e.Contest); err != nil {
				return err
			}
		}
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

// writeEntrants is write for work on entrants. An end that the jury gives one may move SealedUntil.
func (s *Service) writeEntrants(ctx context.Context, seat *Seat, work func(context.Context, *edit) error) error {
	if !seat.Judges() || !score.For(seat.Rules).Traits().Sealed {
		return s.write(ctx, seat.ID, seat.User, work)
	}
	_, err := s.change(ctx, seat.ID, seat.User, work)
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
	if err := cmp.Or(draft.normalize(), s.checkLanguages(ctx, draft.Languages, nil)); err != nil {
		return nil, err
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		id, err := s.db.Insert(ctx, "INSERT INTO contests (slug_key, is_public, settings, state, next_step_at, created_at) VALUES (?, FALSE, ?, '{}', 0, ?)",
			name.Key(draft.Slug), db.AsJSON(draft.Settings), db.Now())
		if err != nil {
			return s.explainDuplicate(err, draft.Slug)
		}
		if err := s.ledger.Create(ctx, id); err != nil {
			return err
		}
		created, err = s.change(ctx, id, by, func(ctx context.Context, e *edit) error {
			e.append(event.SetSettings(e.now, e.Scoring()))
			e.record("contest_created", "", locale.Say("Created the contest."))
			if e.Exam {
				if err := s.listExam(ctx, e.Contest); err != nil {
					return err
				}
			}
			if by == nil {
				return nil
			}
			return s.setJuror(ctx, e, by, Judge)
		})
		return err
	})
	return created, err
}

// Update stores what apply does to a contest's settings. The rules can change only before the
// first submission.
func (s *Service) Update(ctx context.Context, seat *Seat, apply func(*Settings) error) (*Contest, error) {
	return s.change(ctx, seat.ID, seat.User, func(ctx context.Context, e *edit) error {
		before, oldRules, oldFreeze, oldLanguages := fields(e.Settings), e.Rules, e.FreezesAt, slices.Clone(e.Languages)
		if err := apply(&e.Settings); err != nil {
			return err
		}
		if err := cmp.Or(e.normalize(), s.checkLanguages(ctx, e.Languages, oldLanguages)); err != nil {
			return err
		}
		if e.Rules != oldRules {
			if begun, err := s.hasSubmissions(ctx, "contest_id = ? AND entrant_id <> 0", e.ID); err != nil {
				return err
			} else if begun {
				return fault.Conflict("rules_fixed", "The rules cannot change after the first submission.")
			}
		}
		newFreeze := e.FreezesAt != nil && (oldFreeze == nil || !oldFreeze.Equal(*e.FreezesAt))
		if !e.UnfrozenAt.IsZero() && newFreeze {
			e.UnfrozenAt = time.Time{}
			e.append(event.Refreeze(e.now))
		}
		if changes := changedFields(before, fields(e.Settings)); len(changes) > 0 {
			e.record("contest_changed", "", locale.Say("Changed the settings: %s.", strings.Join(changes, ", ")))
		}
		return nil
	})
}

// hasSubmissions looks into the table of a higher package, because what a jury or a captain may
// still change depends on it.
func (s *Service) hasSubmissions(ctx context.Context, where string, args ...any) (bool, error) {
	return s.db.Find(ctx, new(int64), "SELECT id FROM submissions WHERE "+where+" LIMIT 1", args...)
}

// fields returns the JSON fields of a struct, as a snapshot that later edits do not reach.
func fields(value any) (snapshot map[string]json.RawMessage) {
	// A time past the year 9999 fails to encode; normalize refuses it.
	if text, err := json.Marshal(value); err == nil {
		_ = json.Unmarshal(text, &snapshot)
	}
	return snapshot
}

// changedFields describes the difference between two snapshots, for the audit log.
func changedFields(before, after map[string]json.RawMessage) (changes []string) {
	const longestShown = 80
	names := maps.Clone(before)
	maps.Copy(names, after)
	for _, field := range slices.Sorted(maps.Keys(names)) {
		switch value := string(after[field]); {
		case value == string(before[field]):
		case value == "":
			changes = append(changes, field+" = null")
		case len(value) > longestShown:
			changes = append(changes, field)
		default:
			changes = append(changes, field+" = "+value)
		}
	}
	return changes
}
