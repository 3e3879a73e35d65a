package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"podium/internal/core/contest"
	"podium/internal/ctf/engine"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// renew gives a row a new run. The keeper removes the old one before it starts that.
func (r *row) renew(made recipe) {
	r.State, r.Cause, r.Run, r.Recipe.V, r.Failures = Starting, "", engine.RandomName(), made, 0
}

// restart keeps the row's ports, as far as the recipe has use for them.
func (s *Service) restart(ctx context.Context, r *row, made recipe) error {
	r.renew(made)
	if err := s.givePorts(ctx, r); err != nil {
		return err
	}
	return s.save(ctx, r)
}

// admit starts those that have waited longest, while there is room. It is called under the lock.
func (s *Service) admit(ctx context.Context) error {
	var running int
	if err := s.db.Get(ctx, &running, "SELECT COUNT(*) FROM instances WHERE state IN ('starting', 'running') AND owner_id <> 0"); err != nil {
		return err
	}
	waiting, err := s.selectRows(ctx, "state = 'queued' ORDER BY asked_at, id LIMIT ?", max(0, s.on.most-running))
	for i := 0; i < len(waiting) && err == nil; i++ {
		r := waiting[i]
		r.State = Starting
		if err = s.givePorts(ctx, r); errors.Is(err, errNoPorts) {
			return nil
		}
		if err == nil {
			err = s.setExpiry(ctx, r)
		}
		if err == nil {
			err = s.save(ctx, r)
		}
	}
	return err
}

var errNoPorts = fault.Conflict("no_free_port", "Every port for challenges is in use.")

// givePorts adds the ports that a row lacks. They are random, so that one team's tells nothing of the next one's.
func (s *Service) givePorts(ctx context.Context, r *row) error {
	needed := len(addresses(r.service(), "", nil))
	var used []db.JSON[[]int]
	if err := s.db.Select(ctx, &used, "SELECT ports FROM instances WHERE "+isLive); err != nil {
		return err
	}
	taken := map[int]bool{}
	for _, ports := range used {
		for _, port := range ports.V {
			taken[port] = true
		}
	}
	for _, offset := range rand.Perm(s.on.LastPort - s.on.FirstPort + 1) {
		if port := s.on.FirstPort + offset; !taken[port] && len(r.Ports.V) < needed {
			r.Ports.V = append(r.Ports.V, port)
		}
	}
	if len(r.Ports.V) < needed {
		return errNoPorts
	}
	r.Ports.V = r.Ports.V[:needed]
	return nil
}

// setExpiry lets an instance run for the contest's lifetime from now. The end of its team's time stops it before that.
func (s *Service) setExpiry(ctx context.Context, r *row) error {
	rules, err := s.Rules(ctx, r.ContestID)
	r.ExpiresAt = db.At(time.Now().Add(time.Duration(rules.Minutes) * time.Minute))
	return err
}

// Rules are what a jury decides about its teams' instances.
type Rules struct {
	PerTeam int `json:"instances_per_team,omitempty" minimum:"1" maximum:"100" doc:"How many a team may have at once; 3 by default."`
	Minutes int `json:"minutes,omitempty" minimum:"1" maximum:"10080" doc:"How long one runs unless it is extended; 60 by default."`
}

// Rules returns a contest's rules, with their defaults.
func (s *Service) Rules(ctx context.Context, contestID int64) (Rules, error) {
	rules, err := s.rules.Get(ctx, fmt.Sprint(contestID))
	return Rules{cmp.Or(rules.PerTeam, 3), cmp.Or(rules.Minutes, 60)}, err
}

// SetRules changes them, for the instances that are started or extended from now on.
func (s *Service) SetRules(ctx context.Context, seat *contest.Seat, rules Rules) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		_, err := s.rules.Update(ctx, fmt.Sprint(seat.ID), func(stored *Rules) error {
			*stored = rules
			return nil
		})
		if err != nil {
			return err
		}
		return s.record(ctx, seat, "instance_rules_changed", locale.Say("Changed the limits of instances."))
	})
}
