package enrolment

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/people/account"
)

// Classmate is a user's place in a course's homework. One who is neither a student nor on the jury
// has left.
type Classmate struct {
	User    *account.User
	Student bool
	Jury    contest.JuryRole
	// Name and Section are a student's.
	Name, Section string
	// Willing says that the student came into the course by their own act.
	Willing bool
}

// SeatClass makes a contest a course's, or for 0 no course's, and gives these users their places in
// it. A student who leaves keeps a hidden entrant, so that their work is there if they come back.
func (s *Service) SeatClass(ctx context.Context, id, courseID int64, by *account.User, class []Classmate) (*contest.Contest, error) {
	return s.contests.Change(ctx, id, by, func(ctx context.Context, e *contest.Edit) error {
		e.CourseID = courseID
		entrants, err := s.contests.AllEntrants(ctx, id)
		if err != nil {
			return err
		}
		byUserName := map[string]*contest.Entrant{}
		for _, entrant := range entrants {
			byUserName[entrant.ExternalID] = entrant
		}
		for _, mate := range class {
			if e.Jury[mate.User.ID] != mate.Jury {
				if err := e.SetJuror(ctx, mate.User, mate.Jury); err != nil {
					return err
				}
			}
			if err := s.seatStudent(ctx, e, mate, byUserName[mate.User.Name]); err != nil {
				return err
			}
		}
		if slices.ContainsFunc(entrants, (*contest.Entrant).IsWorkGroup) {
			return s.tidyGroups(ctx, e)
		}
		return nil
	})
}

// seatStudent enters or takes out one user. former is the entrant that they once had, or nil.
func (s *Service) seatStudent(ctx context.Context, e *contest.Edit, mate Classmate, former *contest.Entrant) error {
	seat, err := s.contests.Seat(ctx, e.Contest, mate.User)
	if err != nil || (seat.Entrant == nil && !mate.Student) {
		return err
	}
	entrant := seat.Entrant
	if entrant != nil && entrant.IsWorkGroup() {
		if !mate.Student {
			return e.RemoveMember(ctx, mate.User.ID)
		}
		entrant = cmp.Or(former, &contest.Entrant{})
		entrant.Hidden = true
	}
	if !mate.Student {
		entrant.Hidden, entrant.ExternalID = true, mate.User.Name
		if err := e.RemoveMember(ctx, mate.User.ID); err != nil {
			return err
		}
		return e.SaveEntrant(ctx, entrant)
	}
	if entrant == nil {
		entrant = cmp.Or(former, &contest.Entrant{})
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
	if err := e.SaveEntrant(ctx, entrant); err != nil || seat.Entrant != nil {
		return err
	}
	if err := e.AddMember(ctx, entrant, mate.User.ID, e.Now); err != nil || !mate.Willing {
		return err
	}
	return e.NoteWilling(ctx, mate.User.ID)
}
