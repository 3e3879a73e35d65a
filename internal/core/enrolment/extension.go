package enrolment

import (
	"cmp"
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/text/name"
)

// Extension is more time for one entrant.
type Extension struct {
	Days         int    `json:"days,omitempty" minimum:"0" maximum:"366"`
	Hours        int    `json:"hours,omitempty" minimum:"0" maximum:"10000"`
	Minutes      int    `json:"minutes,omitempty" minimum:"0" maximum:"1000000"`
	TimerMinutes *int   `json:"timer_minutes,omitempty" doc:"How much longer a personal timer runs; by default, the extension less its whole days."`
	Zone         string `json:"zone,omitempty" doc:"A zone such as Europe/Berlin, in whose calendar the days are counted; UTC by default."`
	Reason       string `json:"reason,omitempty" doc:"For the audit log."`
}

// Extend gives a user's entrant more time than the others, in place of any earlier extension. Its days
// leave the deadline at the same time of day, also across a change of the clocks.
func (s *Service) Extend(ctx context.Context, seat *contest.Seat, userName string, extension Extension) (*contest.Entrant, error) {
	zone, err := name.Zone(extension.Zone)
	if err != nil {
		return nil, err
	}
	entrant, err := s.EntrantOfUser(ctx, seat.Contest, userName)
	if err != nil {
		return nil, err
	}
	return s.UpdateEntrant(ctx, seat, entrant.ID, extension.Reason, func(details *contest.EntrantDetails) error {
		deadline := cmp.Or(seat.DueAt, details.EndsAt, &seat.EndsAt).In(zone)
		days := int(deadline.AddDate(0, 0, extension.Days).Sub(deadline) / time.Minute)
		details.ExtraMinutes = days + extension.Hours*60 + extension.Minutes
		details.ClockChange = days - extension.Days*24*60
		details.ExtraTimerMinutes = extension.TimerMinutes
		return nil
	})
}

// ExtensionOf splits the minutes that an entrant has been given into days, hours and minutes.
func ExtensionOf(minutes int) Extension {
	return Extension{Days: minutes / (24 * 60), Hours: minutes / 60 % 24, Minutes: minutes % 60}
}

// EntrantOfUser returns the entrant that a user belongs to.
func (s *Service) EntrantOfUser(ctx context.Context, host *contest.Contest, userName string) (*contest.Entrant, error) {
	theirs, err := s.contests.SeatOfEntrant(ctx, host, userName)
	if err != nil {
		return nil, err
	}
	return theirs.Entrant, nil
}
