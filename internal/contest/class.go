package contest

import (
	"cmp"
	"context"
	"reflect"

	"podium/internal/account"
	"podium/internal/event"
	"podium/internal/fault"
	"podium/internal/spec"
)

// MaxWeight bounds what one homework weighs in its course.
const MaxWeight = 10_000 * spec.Point

// Weighs returns what the contest weighs in its course's total.
func (s *Settings) Weighs() spec.Score {
	if s.Weight == nil {
		return spec.Point
	}
	return *s.Weight
}

// checkCoursework refuses settings that would take homework out of its course's hands.
func (c *Contest) checkCoursework() error {
	if weight := c.Weighs(); weight < 0 || weight > MaxWeight {
		return fault.Invalid("invalid_weight", "The weight must be from 0 to %s.", MaxWeight)
	}
	if c.CourseID != 0 && (c.Rules != event.Homework || c.Visibility != Private || c.EntryMode() != EntryJury || c.TeamSize != 1) {
		return fault.Invalid("invalid_homework", "A course's homework keeps the homework rules, is private, and is done by the course's students, each alone.")
	}
	return nil
}

// Classmate is a user's place in a course's homework. One who is neither a student nor on the jury
// has left.
type Classmate struct {
	User    *account.User
	Student bool
	Jury    JuryRole
	// Name and Section are a student's.
	Name, Section string
}

// SeatClass makes a contest a course's, or for 0 no course's, and gives these users their places in
// it. A student who leaves keeps a hidden entrant, so that their work is there if they come back.
func (s *Service) SeatClass(ctx context.Context, id, courseID int64, by *account.User, class []Classmate) (*Contest, error) {
	return s.change(ctx, id, by, func(ctx context.Context, e *edit) error {
		e.CourseID = courseID
		entrants, err := s.AllEntrants(ctx, id)
		if err != nil {
			return err
		}
		byUserName := map[string]*Entrant{}
		for _, entrant := range entrants {
			byUserName[entrant.ExternalID] = entrant
		}
		for _, mate := range class {
			if e.Jury[mate.User.ID] != mate.Jury {
				if err := s.setJuror(ctx, e, mate.User, mate.Jury); err != nil {
					return err
				}
			}
			if err := s.seatStudent(ctx, e, mate, byUserName[mate.User.Name]); err != nil {
				return err
			}
		}
		return nil
	})
}

// seatStudent enters or takes out one user. former is the entrant that they once had, or nil.
func (s *Service) seatStudent(ctx context.Context, e *edit, mate Classmate, former *Entrant) error {
	seat, err := s.Seat(ctx, e.Contest, mate.User)
	if err != nil || (seat.Entrant == nil && !mate.Student) {
		return err
	}
	entrant := seat.Entrant
	if !mate.Student {
		entrant.Hidden, entrant.ExternalID = true, mate.User.Name
		if err := s.deleteMember(ctx, e.ID, mate.User.ID); err != nil {
			return err
		}
		return s.saveEntrant(ctx, e, entrant)
	}
	if entrant == nil {
		if entrant = former; entrant == nil {
			entrant = &Entrant{}
		}
		entrant.Hidden = false
	}
	before := entrant.EntrantDetails
	entrant.Name, entrant.ExternalID, entrant.Groups = mate.Name, mate.User.Name, nil
	if mate.Section != "" {
		entrant.Groups = []string{mate.Section}
	}
	if seat.Entrant != nil && reflect.DeepEqual(before, entrant.EntrantDetails) {
		return nil
	}
	if err := s.saveEntrant(ctx, e, entrant); err != nil || seat.Entrant != nil {
		return err
	}
	return s.insertMember(ctx, entrant, mate.User.ID, e.now)
}

// Extend gives a user's entrant so many minutes more than the others, in place of any earlier extension.
func (s *Service) Extend(ctx context.Context, seat *Seat, userName string, minutes int, reason string) (*Entrant, error) {
	user, err := s.accounts.ByName(ctx, userName)
	if err != nil {
		return nil, err
	}
	id, err := s.entrantOf(ctx, seat.ID, user.ID)
	if err != nil || id == 0 {
		return nil, cmp.Or(err, fault.NotFound("entrant_not_found", "%s has not entered this contest.", user.Name))
	}
	return s.UpdateEntrant(ctx, seat, id, reason, func(details *EntrantDetails) error {
		details.ExtraMinutes = minutes
		return nil
	})
}
