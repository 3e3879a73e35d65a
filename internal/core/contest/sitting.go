package contest

import (
	"context"
	"time"

	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// LongestSitting is how long one exam can close the site to one user.
const LongestSitting = 7 * 24 * time.Hour

// Sitting is an exam that binds a user now. Package route closes the rest of the site to them.
type Sitting struct {
	*Seat
	// Since is when it began to bind them.
	Since time.Time
}

// candidacy is a user's place in an exam.
type candidacy struct {
	ContestID int64   `db:"contest_id"`
	JoinedAt  db.Time `db:"joined_at"`
	Willing   bool    `db:"is_willing"`
	OpenedAt  db.Time `db:"opened_at"`
}

func (s *Service) candidacies(ctx context.Context, userID int64) ([]candidacy, error) {
	return s.exams.Get(ctx, key(userID), func(ctx context.Context) (all []candidacy, err error) {
		err = s.db.Select(ctx, &all, `SELECT m.contest_id, m.joined_at, m.is_willing, m.opened_at
			FROM entrant_members m JOIN exams x ON x.contest_id = m.contest_id WHERE m.user_id = ? ORDER BY m.contest_id`, userID)
		return all, err
	})
}

// boundSince returns when an exam began to bind one of its entrants, or the zero time if it has not.
// Any judge can enter any user, so that alone binds only the accounts of the exam's own list or roster.
func (c candidacy) boundSince(seat *Seat) time.Time {
	start := time.UnixMicro(seat.Clock(seat.Entrant).Start)
	origin := seat.User.Origin
	isOwn := c.Willing || origin == AccountsOf(seat.ID) || origin == account.ListOf("course", seat.CourseID)
	switch {
	case isOwn && !seat.outlastsFirstWeek():
		if seat.Entrant.StartsAt == nil && c.JoinedAt.After(start) {
			return c.JoinedAt.Time
		}
		return start
	case c.OpenedAt.Before(start):
		// An exam that has been moved to a later time must be opened again.
		return time.Time{}
	}
	return c.OpenedAt.Time
}

// outlastsFirstWeek reports whether the caller's time starts later than the exam first did, and ends more than a week after
// that. It then binds them only once they open it, or a judge could renew the week by moving the start.
func (s *Seat) outlastsFirstWeek() bool {
	first, own := s.firstExamStart(), s.Clock(s.Entrant)
	return own.Start > first.UnixMicro() && own.End > first.Add(LongestSitting).UnixMicro()
}

func (c *Contest) firstExamStart() time.Time {
	if !c.ExamBegan.IsZero() && c.ExamBegan.Before(c.StartsAt) {
		return c.ExamBegan
	}
	return c.StartsAt
}

// noteExamStart keeps a start that may be about to move in ExamBegan, and reports whether that has changed.
func (e *Edit) noteExamStart(start time.Time) bool {
	isFirst := e.Exam && start.Before(e.Now) && (e.ExamBegan.IsZero() || start.Before(e.ExamBegan))
	if isFirst {
		e.ExamBegan = start
	}
	return isFirst
}

// noteOwnExamStart is noteExamStart for the stored start of an entrant who is about to be saved.
func (e *Edit) noteOwnExamStart(ctx context.Context, entrantID int64) error {
	if !e.Exam {
		return nil
	}
	before, err := e.service.selectEntrants(ctx, "id = ?", entrantID)
	if len(before) == 0 || before[0].StartsAt == nil || !e.noteExamStart(*before[0].StartsAt) {
		return err
	}
	e.service.contests.Forget(ctx, key(e.ID))
	return e.service.db.Exec(ctx, "UPDATE contests SET state = ? WHERE id = ?", db.AsJSON(e.State), e.ID)
}

// AccountsOf is the origin of the accounts that a contest's lists have made.
func AccountsOf(contestID int64) account.Origin { return account.ListOf("contest", contestID) }

// takesExam reports whether the caller's own time in an exam is running.
func (s *Seat) takesExam(now time.Time) bool {
	return s.Exam && s.Entrant != nil && !s.Observes() && !s.AwaitsStart() && underWay(s.Clock(s.Entrant).Phase(now))
}

// Sitting returns the exam that a user is sitting now, or nil, usually without a query. Of several it
// is the one that ends first, so that a take-home exam is no place for notes during one in class.
func (s *Service) Sitting(ctx context.Context, user *account.User) (sitting *Sitting, err error) {
	if user == nil {
		return nil, nil
	}
	candidacies, err := s.candidacies(ctx, user.ID)
	now := time.Now()
	for _, candidacy := range candidacies {
		seat, err := s.SeatByID(ctx, candidacy.ContestID, user)
		if err != nil {
			return nil, err
		}
		if !seat.takesExam(now) || (sitting != nil && sitting.Clock(sitting.Entrant).End <= seat.Clock(seat.Entrant).End) {
			continue
		}
		if since := candidacy.boundSince(seat); !since.IsZero() && now.Sub(since) < LongestSitting {
			sitting = &Sitting{Seat: seat, Since: since}
		}
	}
	return sitting, err
}

// BindsOnOpening reports whether the caller would begin to sit an exam by opening one of its tasks.
func (s *Service) BindsOnOpening(ctx context.Context, seat *Seat) (bool, error) {
	if !seat.takesExam(time.Now()) {
		return false, nil
	}
	candidacies, err := s.candidacies(ctx, seat.User.ID)
	for _, candidacy := range candidacies {
		if candidacy.ContestID == seat.ID {
			return candidacy.boundSince(seat).IsZero(), nil
		}
	}
	return false, err
}

// NoteOpening has an exam bind a caller who is about to read one of its tasks.
func (s *Service) NoteOpening(ctx context.Context, seat *Seat) error {
	if err := s.Opening.Run(ctx, seat); err != nil {
		return err
	}
	if binds, err := s.BindsOnOpening(ctx, seat); !binds {
		return err
	}
	if seat.Unwitting {
		return fault.Forbidden("exam_not_begun", "Open a task of %s first, which begins the exam.", seat.Title)
	}
	return s.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *Edit) error {
		e.Record("exam_opened", "", locale.Say("%s opened the exam.", seat.User.Name))
		return e.NoteOpened(ctx, seat.User.ID)
	})
}

// NoteOpened records that a member has seen the tasks, from when an exam binds them.
func (e *Edit) NoteOpened(ctx context.Context, userID int64) error {
	e.service.exams.Forget(ctx, key(userID))
	return e.service.db.Exec(ctx, "UPDATE entrant_members SET opened_at = ? WHERE contest_id = ? AND user_id = ?", db.At(e.Now), e.ID, userID)
}

// NoteWilling records that a member, whom another has just added, had asked for it, as by joining a course.
func (e *Edit) NoteWilling(ctx context.Context, userID int64) error {
	e.service.exams.Forget(ctx, key(userID))
	return e.service.db.Exec(ctx, "UPDATE entrant_members SET is_willing = TRUE WHERE contest_id = ? AND user_id = ?", e.ID, userID)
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
