package lms

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"podium/internal/people/account"
	"podium/internal/standings/ledger"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/outbox"
	"podium/internal/teaching/course"
	"podium/internal/teaching/grading"
)

// This file finds the grades that must go to a platform. A mark follows from a board, so it is not known in the transaction
// that changes it. What that transaction does store is the need for a review: an entry in the ledger beyond the column's
// reviewed_seq or, for what is in no ledger, the column's review_at. A review compares each mark with the last that was
// queued, and puts a message for each that differs into the outbox. So no way of changing a mark has to know of platforms.

const (
	reviewTopic = "lms/review"
	// reviewPause lets the entries of a busy homework share a review.
	reviewPause = 250 * time.Millisecond
)

// FollowHomework has a contest's grades reviewed if its course is linked, in the transaction that changes them.
func (s *Service) FollowHomework(ctx context.Context, contestID int64) error {
	homework, err := s.contests.ByID(ctx, contestID)
	if err != nil {
		return err
	}
	if link, err := s.LinkOf(ctx, homework.CourseID); link == nil {
		return err
	}
	if err := s.addColumns(ctx, homework.CourseID, contestID); err != nil {
		return err
	}
	return s.askForReview(ctx, "contest_id", contestID)
}

func (s *Service) reviewCourse(ctx context.Context, courseID int64) error {
	taught, err := s.courses.ByID(ctx, courseID)
	if err != nil {
		return err
	}
	if err := s.addColumns(ctx, courseID, taught.ContestIDs...); err != nil {
		return err
	}
	return s.askForReview(ctx, "course_id", courseID)
}

func (s *Service) askForReview(ctx context.Context, by string, id int64) error {
	err := s.db.Exec(ctx, "UPDATE lms_columns SET review_at = ?, requests = requests + 1 WHERE "+by+" = ?", db.Now(), id)
	s.bus.Announce(ctx, reviewTopic, "")
	return err
}

// Wake is told that a contest's ledger has grown.
func (s *Service) Wake(contestID int64) {
	if watched := s.watched.Load(); watched == nil || (*watched)[contestID] {
		s.wake()
	}
}

func (s *Service) wake() {
	select {
	case s.grown <- struct{}{}:
	default:
	}
}

// Run reviews grades until ctx ends. Any number of nodes may run it. While no released homework changes it makes no query.
func (s *Service) Run(ctx context.Context) {
	for _, topic := range []string{reviewTopic, bus.MissedTopic} {
		defer s.bus.Subscribe(topic, func(string) { s.wake() })()
	}
	outbox.Attend(ctx, "reviewing grades for learning platforms", s.grown, func() (time.Time, error) {
		next, err := s.reviewDue(ctx)
		select {
		case <-ctx.Done():
		case <-time.After(reviewPause):
		}
		return next, err
	})
}

// progress is how far a column's reviews have come.
type progress struct {
	ContestID   int64   `db:"contest_id"`
	ReviewedSeq int64   `db:"reviewed_seq"`
	LastSeq     int64   `db:"last_seq"`
	ReviewAt    db.Time `db:"review_at"`
	Requests    int64   `db:"requests"`
}

// reviewDue makes the reviews that are due, and returns when to look again.
func (s *Service) reviewDue(ctx context.Context) (next time.Time, err error) {
	var columns []progress
	err = s.db.Select(ctx, &columns, "SELECT c.contest_id, c.reviewed_seq, l.last_seq, c.review_at, c.requests FROM lms_columns c JOIN "+
		ledger.LengthRows+" l ON l.contest_id = c.contest_id WHERE c.is_released OR c.review_at > 0")
	if err != nil {
		return next, err
	}
	watched := map[int64]bool{}
	for _, one := range columns {
		watched[one.ContestID] = true
	}
	s.watched.Store(&watched)
	// A review counts for all that is in the ledger, so it must not rest on what this node remembers from before.
	if len(columns) > 0 {
		s.bus.CatchUp(ctx)
	}
	for _, one := range columns {
		due := one.ReviewAt.Time
		if one.LastSeq != one.ReviewedSeq || !due.IsZero() && !due.After(time.Now()) {
			// The next look finds what has changed meanwhile, and when the review wants to be repeated.
			due, err = time.Now(), errors.Join(err, s.review(ctx, one))
		}
		if !due.IsZero() && (next.IsZero() || due.Before(next)) {
			next = due
		}
	}
	return next, err
}

// subjects returns the platform's id for each of a course's students who has one, or with userIDs only for those.
func (s *Service) subjects(ctx context.Context, link *Link, userIDs ...int64) (map[int64]string, error) {
	query := "SELECT m.user_id, i.subject FROM " + course.RosterRows + " m JOIN " + account.SubjectRows +
		" i ON i.user_id = m.user_id WHERE m.course_id = ? AND m.role = 'student' AND i.provider = ?"
	args := []any{link.CourseID, string(link.Platform.provider())}
	if userIDs != nil {
		query, args = query+" AND m.user_id IN (?)", append(args, userIDs)
	}
	var rows []struct {
		UserID  int64  `db:"user_id"`
		Subject string `db:"subject"`
	}
	err := s.db.Select(ctx, &rows, query, args...)
	subjects := make(map[int64]string, len(rows))
	for _, row := range rows {
		subjects[row.UserID] = row.Subject
	}
	return subjects, err
}

func (s *Service) review(ctx context.Context, begun progress) error {
	homework, link, err := s.linkedHomework(ctx, begun.ContestID)
	if errors.Is(err, outbox.ErrObsolete) {
		return s.forgetColumn(ctx, begun.ContestID)
	} else if err != nil {
		return err
	}
	subjects, err := s.subjects(ctx, link)
	if err != nil {
		return err
	}
	students := slices.Sorted(maps.Keys(subjects))
	marks, next, err := s.grading.ReleasedMarks(ctx, homework, students)
	if err != nil {
		return err
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		known, err := s.columnOf(ctx, homework.ID)
		if known == nil {
			return err
		}
		if err := s.queueChanges(ctx, link, known, students, marks); err != nil {
			return err
		}
		return s.db.Exec(ctx, "UPDATE lms_columns SET is_released = ?, reviewed_seq = ?, review_at = ? WHERE contest_id = ? AND requests = ?",
			marks != nil, begun.LastSeq, db.At(next), homework.ID, begun.Requests)
	})
}

// queuedGrade is the mark that the platform has or is about to get.
type queuedGrade struct {
	UserID int64 `db:"user_id"`
	grading.ReleasedMark
	StampedAt db.Time `db:"stamped_at"`
}

const selectGrades = "SELECT user_id, points, out_of, stamped_at FROM lms_grades WHERE contest_id = ?"

func (s *Service) queuedGrades(ctx context.Context, contestID int64) (map[int64]queuedGrade, error) {
	var rows []queuedGrade
	err := s.db.Select(ctx, &rows, selectGrades, contestID)
	queued := make(map[int64]queuedGrade, len(rows))
	for _, row := range rows {
		queued[row.UserID] = row
	}
	return queued, err
}

func (s *Service) storeMark(ctx context.Context, contestID, userID int64, mark grading.ReleasedMark) error {
	return s.db.Exec(ctx, "UPDATE lms_grades SET points = ?, out_of = ? WHERE contest_id = ? AND user_id = ?",
		int64(mark.Points), int64(mark.OutOf), contestID, userID)
}

func (s *Service) queueChanges(
	ctx context.Context, link *Link, known *column, students []int64, marks map[int64]grading.ReleasedMark,
) error {
	queued, err := s.queuedGrades(ctx, known.ContestID)
	if err != nil {
		return err
	}
	var changed []int64
	var added [][]any
	for _, userID := range students {
		mark := marks[userID]
		before, stored := queued[userID]
		if mark == before.ReleasedMark {
			continue
		}
		changed = append(changed, userID)
		if !stored {
			added = append(added, []any{known.ContestID, userID, int64(mark.Points), int64(mark.OutOf), 0})
		} else if err := s.storeMark(ctx, known.ContestID, userID, mark); err != nil {
			return err
		}
	}
	if err := s.db.InsertRows(ctx, "lms_grades (contest_id, user_id, points, out_of, stamped_at)", added); err != nil {
		return err
	}
	if known.LineItem != "" {
		return s.queue(ctx, known.ContestID, changed...)
	}
	if len(queued)+len(added) == 0 || link.Context.Grades.LineItems == "" {
		return nil
	}
	// The column comes first. As a message, it is added by one node only.
	statuses, err := s.outbox.Statuses(ctx, batchOf(known.ContestID))
	if asked := statuses[wholeColumn]; err != nil || asked != nil && asked.State != outbox.Sent {
		return err
	}
	return s.queue(ctx, known.ContestID, wholeColumn)
}

// wholeColumn stands in place of a user in the message that finds a column.
const wholeColumn = 0

func (s *Service) queue(ctx context.Context, contestID int64, userIDs ...int64) error {
	messages := make([]outbox.Message, len(userIDs))
	for i, userID := range userIDs {
		messages[i] = outbox.Message{
			Key: fmt.Sprint(contestID, "/", userID), Batch: batchOf(contestID), UserID: userID, Document: fmt.Sprint(contestID),
		}
	}
	return s.outbox.Put(ctx, Grades, messages...)
}

// sendAll queues every grade of a column, under its lock.
func (s *Service) sendAll(ctx context.Context, contestID int64) error {
	queued, err := s.queuedGrades(ctx, contestID)
	if err != nil {
		return err
	}
	return s.queue(ctx, contestID, slices.Sorted(maps.Keys(queued))...)
}
