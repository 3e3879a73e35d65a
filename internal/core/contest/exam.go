package contest

import (
	"context"
	"net/netip"
	"slices"
	"strings"
	"time"

	"podium/internal/people/account"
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
	Exam         bool     `json:"exam,omitempty" doc:"Closes the forum, the archive and other submissions to those who sit it."`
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

// AwaitsStart reports whether the contest has a personal timer that the caller has not started.
// Until they do, or until it ends, they see no task.
func (s *Seat) AwaitsStart() bool {
	return s.TimerMinutes > 0 && (s.Entrant == nil || s.Entrant.StartsAt == nil) && s.Clock(s.Entrant).Phase(time.Now()) != score.Ended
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
		return e.SaveEntrant(ctx, entrant)
	})
	return entrant, err
}

// Sitting returns the exams that a user is sitting now, usually without a query. A visitor sits none.
func (s *Service) Sitting(ctx context.Context, user *account.User) (exams []*Contest, err error) {
	if user == nil {
		return nil, nil
	}
	ids, err := s.exams.Get(ctx, key(user.ID), func(ctx context.Context) (ids []int64, err error) {
		err = s.db.Select(ctx, &ids,
			"SELECT m.contest_id FROM entrant_members m JOIN exams x ON x.contest_id = m.contest_id WHERE m.user_id = ?", user.ID)
		return ids, err
	})
	for _, id := range ids {
		seat, err := s.SeatByID(ctx, id, user)
		if err != nil {
			return nil, err
		}
		if seat.Entrant != nil && !seat.Observes() && !seat.AwaitsStart() && underWay(seat.Clock(seat.Entrant).Phase(time.Now())) {
			exams = append(exams, seat.Contest)
		}
	}
	return exams, err
}

// RefuseIfSitting refuses a user who is sitting an exam what belongs to another contest, or for the
// id 0 to none.
func (s *Service) RefuseIfSitting(ctx context.Context, user *account.User, contestID int64) error {
	exams, err := s.Sitting(ctx, user)
	if len(exams) == 0 || slices.ContainsFunc(exams, func(exam *Contest) bool { return exam.ID == contestID }) {
		return err
	}
	return fault.Forbidden("sitting_exam", "This is closed to you while you sit %s.", exams[0].Title)
}

// listExam brings the table of exams up to date with a contest that has become one, or ceased to be.
func (s *Service) listExam(ctx context.Context, contest *Contest) error {
	var users []int64
	if err := s.db.Select(ctx, &users, "SELECT user_id FROM entrant_members WHERE contest_id = ?", contest.ID); err != nil {
		return err
	}
	for _, user := range users {
		s.exams.Forget(ctx, key(user))
	}
	if contest.Exam {
		return s.db.Exec(ctx, "INSERT INTO exams (contest_id) VALUES (?)", contest.ID)
	}
	return s.db.Exec(ctx, "DELETE FROM exams WHERE contest_id = ?", contest.ID)
}
