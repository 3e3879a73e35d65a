package contest

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	"podium/internal/people/account"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

// The limits of an exam's settings, and of one entrant's extension.
const (
	MaxNetworks     = 200
	MaxExtraMinutes = 366 * 24 * 60
)

// Timer is how an entrant's own time stands. Package enrolment starts, moves and stops it.
type Timer struct {
	Started  bool       `json:"started,omitempty"`
	EndsAt   *time.Time `json:"ends_at,omitempty" doc:"Nothing counts from then on, unless the entrant's end comes sooner."`
	Finished bool       `json:"finished,omitempty" doc:"The entrant has finished early."`
}

// Proctoring is the part of a contest's settings that makes it an exam.
type Proctoring struct {
	Exam         bool     `json:"exam,omitempty" doc:"Closes the rest of the site to those who sit it, but for handing in other work."`
	TimerMinutes int      `json:"timer_minutes,omitempty" doc:"Gives each entrant so long from when they start, up to the end."`
	Networks     []string `json:"networks,omitempty" doc:"The addresses, or ranges such as 10.2.0.0/16, from which entrants may take part; any if empty."`
	OneDevice    bool     `json:"one_device,omitempty" doc:"Ties each entrant's member to the first device on which they open a task or start the timer."`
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

// Device is a browser or a program. Package examdevice ties an exam to one.
type Device struct {
	Key string
	account.Place
}

// NeedsOwnDevice reports whether the caller may now take part from one device only.
func (s *Seat) NeedsOwnDevice() bool {
	return s.OneDevice && s.Entrant != nil && !s.Observes() && underWay(s.Clock(s.Entrant).Phase(time.Now()))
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
