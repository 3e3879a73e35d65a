package enrolment

import (
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/store/personal"
	"podium/internal/text/fault"
)

// mergePeople leaves two accounts that are being merged one entrant in each contest.
func (s *Service) mergePeople(ctx context.Context, pair personal.Pair) error {
	for _, id := range pair.From.Contests {
		err := s.contests.Write(ctx, id, nil, func(ctx context.Context, e *contest.Edit) error {
			if err := s.dropSecondEntrant(ctx, e, pair); err != nil || e.CourseID == 0 {
				return err
			}
			return s.renameStudent(ctx, e, pair)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// dropSecondEntrant takes out whichever account has not competed. Two results cannot become one without changing a board.
func (s *Service) dropSecondEntrant(ctx context.Context, e *contest.Edit, pair personal.Pair) error {
	var seats []*contest.Seat
	for _, person := range []*personal.Person{pair.From, pair.Into} {
		seat, err := s.contests.Seat(ctx, e.Contest, &account.User{ID: person.UserID})
		if err != nil || seat.Entrant == nil {
			return err
		}
		seats = append(seats, seat)
	}
	if seats[0].Entrant.ID == seats[1].Entrant.ID {
		return nil
	}
	for _, seat := range seats {
		if begun, err := s.hasCompeted(ctx, seat.Entrant.ID); err != nil {
			return err
		} else if begun || seat.Entrant.Banned {
			continue
		}
		members, err := s.contests.Members(ctx, seat.Entrant.ID)
		if err != nil {
			return err
		} else if len(members[seat.Entrant.ID]) > 1 {
			return e.RemoveMember(ctx, seat.User.ID)
		}
		return s.deleteEntrant(ctx, e, seat.Entrant, members[seat.Entrant.ID])
	}
	return fault.Conflict("both_competed",
		"Both accounts have taken part in %s (%s), and one person has one result. Take one of them out of it, or of its course, first.",
		e.Title, e.Slug)
}

// renameStudent keeps a student's own entrant theirs: a course knows it by their user name.
func (s *Service) renameStudent(ctx context.Context, e *contest.Edit, pair personal.Pair) error {
	entrants, err := s.contests.AllEntrants(ctx, e.ID)
	find := func(person *personal.Person) int {
		return slices.IndexFunc(entrants, func(entrant *contest.Entrant) bool { return entrant.ExternalID == person.UserName })
	}
	own := find(pair.From)
	if own < 0 || find(pair.Into) >= 0 {
		return err
	}
	entrants[own].ExternalID = pair.Into.UserName
	return e.SaveEntrant(ctx, entrants[own])
}
