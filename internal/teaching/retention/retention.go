// Package retention erases a course's handed-in work some time after its last homework has ended, once its members have had
// notice. It decides when, and package privacy knows how.
package retention

import (
	"context"
	"errors"
	"net/url"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/privacy"
	"podium/internal/core/submission"
	"podium/internal/people/audit"
	"podium/internal/people/inbox"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/teaching/course"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

const (
	// Notice is how long the members know of an erasure, at least.
	Notice = 14 * day
	// MinDays leaves room for the notice and for grading.
	MinDays = 30
	// MaxDays is ten years.
	MaxDays = 3653

	day = 24 * time.Hour
)

// Rule is what a teacher chooses.
type Rule struct {
	Days int `json:"days" db:"days" required:"false" doc:"How long work is kept after the last homework has ended; 0 for good."`
}

// Plan is a course's rule with what follows from it.
type Plan struct {
	Rule
	ErasesAt time.Time `json:"erases_at,omitzero" doc:"Left out while there is no rule, no homework with an end, or nothing left to erase."`
	ErasedAt db.Time   `json:"erased_at,omitzero" db:"erased_at"`

	PlannedAt db.Time `json:"-" db:"planned_at"`
	ToldAt    db.Time `json:"-" db:"told_at"`
}

// Service keeps the rules of a site's courses.
type Service struct {
	// Erasing runs for each homework whose work goes, for what is not kept by submission.
	Erasing db.Hook[*contest.Contest]

	db          *db.DB
	audit       *audit.Log
	inbox       *inbox.Service
	contests    *contest.Service
	submissions *submission.Service
	privacy     *privacy.Service
	courses     *course.Service
}

// New returns the rules in a database.
func New(
	database *db.DB, log *audit.Log, messages *inbox.Service, contests *contest.Service, submissions *submission.Service,
	eraser *privacy.Service, courses *course.Service,
) *Service {
	return &Service{db: database, audit: log, inbox: messages, contests: contests, submissions: submissions, privacy: eraser, courses: courses}
}

// Plan says when a course's work goes, as things stand at a time.
func (s *Service) Plan(ctx context.Context, of *course.Course, now time.Time) (plan Plan, _ error) {
	found, err := s.db.Find(ctx, &plan, "SELECT days, planned_at, told_at, erased_at FROM course_retention WHERE course_id = ?", of.ID)
	if !found {
		return plan, err
	}
	homework, err := s.courses.Homework(ctx, of)
	var lastEnd int64
	for i := 0; i < len(homework) && err == nil; i++ {
		var end int64
		end, err = s.contests.LastEnd(ctx, homework[i])
		lastEnd = max(lastEnd, end)
	}
	if err != nil || len(homework) == 0 || lastEnd == score.Never {
		return Plan{Rule: plan.Rule}, err
	}
	// New homework, an extension or another rule makes a new plan, which needs a notice of its own.
	if planned := db.At(time.UnixMicro(lastEnd).Add(time.Duration(plan.Days) * day)); !planned.Equal(plan.PlannedAt.Time) {
		plan = Plan{Rule: plan.Rule, PlannedAt: planned}
	}
	if plan.ErasedAt.IsZero() {
		told := plan.ToldAt.Time
		if told.IsZero() {
			told = now
		}
		plan.ErasesAt = time.UnixMicro(max(plan.PlannedAt.UnixMicro(), told.Add(Notice).UnixMicro())).UTC()
	}
	return plan, nil
}

// Update stores what apply does to a course's rule.
func (s *Service) Update(ctx context.Context, seat *course.Seat, apply func(*Rule) error) (plan Plan, err error) {
	err = s.underLock(ctx, seat.ID, time.Now(), func(ctx context.Context, of *course.Course, before Plan) error {
		plan = before
		if err := apply(&plan.Rule); err != nil || plan.Rule == before.Rule {
			return err
		}
		if plan.Days != 0 && (plan.Days < MinDays || plan.Days > MaxDays) {
			return fault.Invalid("invalid_retention", "Work can be kept for %d to %d days, or with 0 for good.", MinDays, MaxDays)
		}
		if err := s.ForgetCourse(ctx, of); err != nil {
			return err
		}
		if plan.Days != 0 {
			err := s.db.Exec(ctx, "INSERT INTO course_retention (course_id, days, planned_at, told_at, erased_at) VALUES (?, ?, 0, 0, 0)", of.ID,
				plan.Days)
			if err != nil {
				return err
			}
		}
		if plan, err = s.Plan(ctx, of, time.Now()); err != nil {
			return err
		}
		description := audit.WithChanges(locale.Say("Changed how long the course %s keeps its work.", of.Slug), before.Rule, plan.Rule)
		return s.audit.Record(ctx, 0, seat.User, audit.Action{Code: "retention_changed", Description: description})
	})
	return plan, err
}

// ForgetCourse deletes a course's rule, and takes back its notice.
func (s *Service) ForgetCourse(ctx context.Context, gone *course.Course) error {
	if err := s.inbox.Retract(ctx, inbox.WorkExpiring, gone.ID); err != nil {
		return err
	}
	return s.db.Exec(ctx, "DELETE FROM course_retention WHERE course_id = ?", gone.ID)
}

func (s *Service) underLock(
	ctx context.Context, courseID int64, now time.Time, work func(context.Context, *course.Course, Plan) error,
) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.courses.Lock(ctx, courseID); err != nil {
			return err
		}
		of, err := s.courses.ByID(ctx, courseID)
		if err != nil {
			return err
		}
		plan, err := s.Plan(ctx, of, now)
		if err != nil {
			return err
		}
		return work(ctx, of, plan)
	})
}

// Enforce gives the notices and does the erasures that are due at a time. Any number of nodes may do so at once.
func (s *Service) Enforce(ctx context.Context, now time.Time) error {
	var ids []int64
	failures := s.db.Select(ctx, &ids, "SELECT course_id FROM course_retention ORDER BY course_id")
	for _, id := range ids {
		failures = errors.Join(failures, s.enforce(ctx, id, now))
	}
	return failures
}

func (p Plan) needsNotice(now time.Time) bool {
	return !p.ErasesAt.IsZero() && p.ToldAt.IsZero() && !now.Add(Notice).Before(p.PlannedAt.Time)
}

func (p Plan) isDue(now time.Time) bool { return !p.ErasesAt.IsZero() && !now.Before(p.ErasesAt) }

func (s *Service) enforce(ctx context.Context, courseID int64, now time.Time) error {
	of, err := s.courses.ByID(ctx, courseID)
	if err != nil {
		return err
	}
	// Most looks find nothing to do, and need no lock.
	if plan, err := s.Plan(ctx, of, now); err != nil || !plan.needsNotice(now) && !plan.isDue(now) {
		return err
	}
	return s.underLock(ctx, courseID, now, func(ctx context.Context, of *course.Course, plan Plan) (err error) {
		switch {
		case plan.needsNotice(now):
			plan.ToldAt, err = db.At(now), s.tell(ctx, of)
		case plan.isDue(now):
			plan.ErasedAt, err = db.At(now), s.erase(ctx, of)
		}
		if err != nil {
			return err
		}
		return s.db.Exec(ctx, "UPDATE course_retention SET planned_at = ?, told_at = ?, erased_at = ? WHERE course_id = ?", plan.PlannedAt,
			plan.ToldAt, plan.ErasedAt, courseID)
	})
}

func (s *Service) tell(ctx context.Context, of *course.Course) error {
	members, err := s.courses.Members(ctx, of.ID)
	if err != nil {
		return err
	}
	userIDs := make([]int64, len(members))
	for i, member := range members {
		userIDs[i] = member.UserID
	}
	if err := s.inbox.Retract(ctx, inbox.WorkExpiring, of.ID); err != nil {
		return err
	}
	notice := inbox.Message{Kind: inbox.WorkExpiring, SubjectID: of.ID, Title: of.Title, Path: "/courses/" + url.PathEscape(of.Slug)}
	return s.inbox.Send(ctx, notice, userIDs)
}

// erase spares only what the present staff have sent, so the work of students who have left goes too.
func (s *Service) erase(ctx context.Context, of *course.Course) error {
	homework, err := s.courses.Homework(ctx, of)
	if err != nil {
		return err
	}
	count := 0
	for _, host := range homework {
		ids, err := s.submissions.SentTo(ctx, host.ID, func(userID int64) bool { return host.Jury[userID] == "" })
		if err != nil {
			return err
		}
		if err := s.privacy.EraseWork(ctx, ids); err != nil {
			return err
		}
		if err := s.Erasing.Run(ctx, host); err != nil {
			return err
		}
		count += len(ids)
	}
	if err := s.inbox.Retract(ctx, inbox.WorkExpiring, of.ID); err != nil {
		return err
	}
	return s.audit.Record(ctx, 0, nil, audit.Action{
		Code: "work_erased", Description: locale.Say("Erased the students' work in the course %s. Submissions: %s.", of.Slug, count),
	})
}
