package grading

import (
	"context"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// PersonalAdjustment is what one student gets on top of their group's mark for a whole homework.
type PersonalAdjustment struct {
	Points spec.Score `json:"points,omitempty" db:"points" doc:"Of either sign. None takes the adjustment away."`
	Reason string     `json:"reason,omitempty" db:"reason" doc:"Only that student and the staff see it."`
}

func (a PersonalAdjustment) applied(total spec.Score) spec.Score {
	// An adjustment takes nobody below 0, though a penalty of the jury may have.
	return max(min(total, 0), total+a.Points)
}

// Share is one student's part in a row.
type Share struct {
	User       string             `json:"user"`
	UserID     int64              `json:"-"`
	Name       string             `json:"name"`
	Section    string             `json:"section,omitempty"`
	Adjustment PersonalAdjustment `json:"adjustment,omitzero" required:"false"`
	Total      spec.Score         `json:"total" doc:"The row's, with the adjustment."`
	Cheated    bool               `json:"cheated,omitempty"`
}

// shares returns a row's Members, or the one whose row it is.
func (r Row) shares() []Share {
	if len(r.Members) > 0 {
		return r.Members
	}
	return []Share{{
		User: r.User, UserID: r.UserID, Name: r.Name, Section: strings.Join(r.Entrant.Groups, ", "), Total: r.Total, Cheated: r.Entrant.Cheated,
	}}
}

type storedAdjustment struct {
	PersonalAdjustment
	ContestID int64 `db:"contest_id"`
	UserID    int64 `db:"user_id"`
}

func (s *Service) selectAdjustments(ctx context.Context, rest string, args ...any) (found []storedAdjustment, err error) {
	err = s.db.Select(ctx, &found, "SELECT a.contest_id, a.user_id, a.points, a.reason FROM personal_adjustments a "+rest, args...)
	return found, err
}

// adjustmentsIn returns a contest's adjustments, by user id.
func (s *Service) adjustmentsIn(ctx context.Context, contestID int64) (map[int64]PersonalAdjustment, error) {
	stored, err := s.selectAdjustments(ctx, "WHERE a.contest_id = ?", contestID)
	adjustments := map[int64]PersonalAdjustment{}
	for _, one := range stored {
		adjustments[one.UserID] = one.PersonalAdjustment
	}
	return adjustments, err
}

// addMembers gives the Members to the rows of groups, and of students who have an adjustment.
func (s *Service) addMembers(ctx context.Context, host *contest.Contest, rows []Row) error {
	if host.CourseID == 0 {
		return nil
	}
	adjustments, err := s.adjustmentsIn(ctx, host.ID)
	if err != nil || len(adjustments) == 0 && !slices.ContainsFunc(rows, func(row Row) bool { return row.Entrant.IsWorkGroup() }) {
		return err
	}
	byEntrant := map[int64]*Row{}
	for i := range rows {
		byEntrant[rows[i].ID] = &rows[i]
	}
	students, err := s.enrolment.Students(ctx, host)
	for _, student := range students {
		adjustment, adjusted := adjustments[student.UserID]
		if row := byEntrant[student.In.ID]; row != nil && (adjusted || student.Group != "") {
			row.Group = student.Group
			row.Members = append(row.Members, Share{
				User: student.User, UserID: student.UserID, Name: student.Name, Section: student.Section, Adjustment: adjustment,
				Total: adjustment.applied(row.Total), Cheated: student.In.Cheated || student.Own.Cheated,
			})
		}
	}
	return err
}

// OwnAdjustments returns those of a user's adjustments that are released, by contest id.
func (s *Service) OwnAdjustments(ctx context.Context, user *account.User) (map[int64]PersonalAdjustment, error) {
	stored, err := s.selectAdjustments(ctx, "JOIN grade_releases r ON r.contest_id = a.contest_id WHERE a.user_id = ?", user.ID)
	own := map[int64]PersonalAdjustment{}
	for _, one := range stored {
		own[one.ContestID] = one.PersonalAdjustment
	}
	return own, err
}

// AdjustmentOf returns a student's adjustment, which is empty if they have none.
func (s *Service) AdjustmentOf(ctx context.Context, host *contest.Contest, userName string) (PersonalAdjustment, error) {
	student, err := s.contests.SeatOfEntrant(ctx, host, userName)
	if err != nil {
		return PersonalAdjustment{}, err
	}
	stored, err := s.selectAdjustments(ctx, "WHERE a.contest_id = ? AND a.user_id = ?", host.ID, student.User.ID)
	return append(stored, storedAdjustment{})[0].PersonalAdjustment, err
}

// Adjust replaces a student's adjustment. It stays theirs if they change groups.
func (s *Service) Adjust(ctx context.Context, seat *contest.Seat, userName string, adjustment PersonalAdjustment) error {
	if seat.CourseID == 0 {
		return fault.Conflict("not_homework", "Only a course's homework has groups.")
	}
	if err := name.Prose(locale.Say("The reason"), adjustment.Reason, MaxRemark); err != nil {
		return err
	}
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		theirs, err := s.contests.SeatOfEntrant(ctx, seat.Contest, userName)
		if err != nil {
			return nil, err
		}
		student := theirs.User
		err = s.db.Exec(ctx, "DELETE FROM personal_adjustments WHERE contest_id = ? AND user_id = ?", seat.ID, student.ID)
		if err == nil && adjustment.Points != 0 {
			err = s.db.Exec(ctx, "INSERT INTO personal_adjustments (contest_id, user_id, points, reason) VALUES (?, ?, ?, ?)",
				seat.ID, student.ID, int64(adjustment.Points), adjustment.Reason)
		}
		if err != nil {
			return nil, err
		}
		if err := s.Adjusted.Run(ctx, seat.ID); err != nil {
			return nil, err
		}
		return nil, s.audit.Record(ctx, seat.ID, seat.User, audit.Action{
			Code: "student_adjusted", Description: locale.Say("Set the personal adjustment of %s to %s.", student.Name, adjustment.Points),
		})
	})
}
