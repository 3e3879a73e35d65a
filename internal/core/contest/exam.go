package contest

import (
	"context"
	"net/netip"
	"slices"
	"strings"
	"time"

	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// The limits of an exam's settings, and of one entrant's extension.
const (
	MaxNetworks     = 200
	MaxExtraMinutes = 366 * 24 * 60
)

// Proctoring is the part of a contest's settings that makes it an exam.
type Proctoring struct {
	Exam         bool     `json:"exam,omitempty" doc:"Closes the rest of the site to those who sit it, but for handing in other work."`
	TimerMinutes int      `json:"timer_minutes,omitempty" doc:"Gives each entrant so long from when they start, up to the end."`
	Networks     []string `json:"networks,omitempty" doc:"The addresses, or ranges such as 10.2.0.0/16, from which entrants may take part; any if empty."`
}

func (p *Proctoring) checkProctoring() error {
	if p.TimerMinutes < 0 || p.TimerMinutes > MaxExtraMinutes {
		return fault.Invalid("invalid_timer", "The timer must be from 0, for none, to %d minutes.", MaxExtraMinutes)
	}
	if len(p.Networks) > MaxNetworks {
		return fault.Invalid("invalid_network", "A contest can list at most %d address ranges.", MaxNetworks)
	}
	for _, network := range p.Networks {
		if !parseNetwork(network).IsValid() {
			return fault.Invalid("invalid_network", "%q is not an address range. Write it like 10.2.0.0/16 or 10.2.0.7.", network)
		}
	}
	return nil
}

// parseNetwork returns an invalid prefix, which contains nothing, for what it cannot read.
func parseNetwork(text string) netip.Prefix {
	text = strings.TrimSpace(text)
	if address, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(address.Unmap(), address.Unmap().BitLen())
	}
	prefix, _ := netip.ParsePrefix(text)
	return prefix
}

func underWay(phase score.Phase) bool { return phase == score.Running || phase == score.Paused }

// CheckAddress refuses all but the jury from outside the contest's networks, while it is under way.
func (s *Seat) CheckAddress(address string) error {
	if s.Observes() || (!underWay(s.Phase()) && !underWay(s.Clock(s.Entrant).Phase(time.Now()))) {
		return nil
	}
	from, _ := netip.ParseAddr(address)
	if len(s.Networks) == 0 ||
		slices.ContainsFunc(s.Networks, func(network string) bool { return parseNetwork(network).Contains(from.WithZone("")) }) {
		return nil
	}
	return fault.Forbidden("wrong_network", "%s can only be taken from certain addresses, and yours, %s, is not among them.", s.Title, address)
}

// AwaitsStart reports whether the contest has a personal timer, and the caller's time has not begun.
// Until it does, or until the contest is over for everyone, they see no task.
func (s *Seat) AwaitsStart() bool {
	return s.TimerMinutes > 0 && !s.over && (s.Entrant == nil || s.Entrant.StartsAt == nil || s.Entrant.StartsAt.After(time.Now()))
}

// MayStartTimer reports whether the caller has a personal timer that is still theirs to start.
func (s *Seat) MayStartTimer() bool {
	return s.AwaitsStart() && s.Entrant != nil && s.Entrant.StartsAt == nil && s.Clock(s.Entrant).Phase(time.Now()) != score.Ended
}

// StartTimer starts the caller's personal timer. A repeat does nothing.
func (s *Service) StartTimer(ctx context.Context, seat *Seat) (entrant *Entrant, err error) {
	err = s.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *Edit) error {
		if entrant, err = s.CurrentEntrant(ctx, seat); err != nil || entrant.StartsAt != nil {
			return err
		}
		if e.TimerMinutes == 0 {
			return fault.Conflict("no_timer", "This contest has no personal timer.")
		}
		if e.Clock(entrant).Phase(e.Now) != score.Running {
			return fault.Conflict("not_running", "The timer can only be started while the contest runs.")
		}
		entrant.StartsAt = &e.Now
		// One who starts too late for the whole time keeps following the end, which the jury may move.
		limit := e.EndsAt
		if entrant.EndsAt != nil {
			limit = *entrant.EndsAt
		}
		if end := e.Now.Add(time.Duration(e.TimerMinutes) * time.Minute); end.Before(limit) {
			entrant.EndsAt = &end
		}
		e.Record("timer_started", "", locale.Say("%s started the timer.", entrant.Name))
		if err := e.noteOpened(ctx, seat.User.ID); err != nil {
			return err
		}
		return e.SaveEntrant(ctx, entrant)
	})
	return entrant, err
}
