package lms

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"podium/internal/core/contest"
	"podium/internal/store/db"
	"podium/internal/store/outbox"
	"podium/internal/teaching/course"
	"podium/internal/teaching/grading"
	"podium/internal/teaching/lti"
	"podium/internal/text/fault"
)

// Grades is the outbox's kind for what goes to a platform's grade book.
const Grades outbox.Kind = "grade"

// linkedHomework returns outbox.ErrObsolete for a contest that is no longer homework of a linked course.
func (s *Service) linkedHomework(ctx context.Context, contestID int64) (*contest.Contest, *Link, error) {
	homework, err := s.contests.ByID(ctx, contestID)
	if fault.Is(err, fault.KindNotFound) {
		return nil, nil, outbox.ErrObsolete
	} else if err != nil {
		return nil, nil, err
	}
	link, err := s.LinkOf(ctx, homework.CourseID)
	if link == nil {
		return nil, nil, cmp.Or(err, outbox.ErrObsolete)
	}
	return homework, link, nil
}

// Send is the outbox's sender of Grades. A message holds no mark: it sends the one that is released now, so a grade that was
// taken back during an outage never leaves, and an old one never follows a new one.
func (s *Service) Send(ctx context.Context, message outbox.Message) error {
	contestID, err := strconv.ParseInt(message.Document, 10, 64)
	if err != nil {
		return err
	}
	homework, link, err := s.linkedHomework(ctx, contestID)
	if err != nil {
		return err
	}
	known, err := s.columnOf(ctx, contestID)
	switch {
	case known == nil:
		return cmp.Or(err, outbox.ErrObsolete)
	case message.UserID == wholeColumn:
		return s.findColumn(ctx, link, homework, known)
	case known.LineItem == "":
		return outbox.ErrObsolete
	}
	score, err := s.scoreOf(ctx, link, homework, message.UserID)
	if err != nil {
		return err
	}
	return s.Tool.SendScore(ctx, link.Platform.Registration, known.LineItem, score)
}

// scoreOf returns what to tell the platform of a student now, and notes that it may get that.
func (s *Service) scoreOf(ctx context.Context, link *Link, homework *contest.Contest, userID int64) (score lti.Score, _ error) {
	var queued queuedGrade
	if found, err := s.db.Find(ctx, &queued, selectGrades+" AND user_id = ?", homework.ID, userID); !found {
		return score, cmp.Or(err, outbox.ErrObsolete)
	}
	time.Sleep(min(time.Until(queued.StampedAt.Truncate(time.Second).Add(time.Second)), time.Second))
	subjects, err := s.subjects(ctx, link, userID)
	if err != nil {
		return score, err
	} else if subjects[userID] == "" {
		// They have left the course. Should they return, a review must not take their grade for sent.
		return score, cmp.Or(s.storeMark(ctx, homework.ID, userID, grading.ReleasedMark{}), outbox.ErrObsolete)
	}
	marks, _, err := s.grading.ReleasedMarks(ctx, homework, []int64{userID})
	if err != nil {
		return score, err
	}
	mark := marks[userID]
	score = lti.Score{Subject: subjects[userID], Points: mark.Points, OutOf: mark.OutOf, At: time.Now()}
	if !score.At.After(queued.StampedAt.Time) {
		// The last node's clock was ahead of this one's.
		score.At = queued.StampedAt.Add(time.Second)
	}
	nothingToClear := mark.OutOf == 0 && queued.StampedAt.IsZero()
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		if known, err := s.columnOf(ctx, homework.ID); known == nil {
			return cmp.Or(err, outbox.ErrObsolete)
		}
		if mark != queued.ReleasedMark {
			// The mark may change back before a review has seen this one.
			if err := s.storeMark(ctx, homework.ID, userID, mark); err != nil {
				return err
			}
			if err := s.askForReview(ctx, "contest_id", homework.ID); err != nil {
				return err
			}
		}
		if nothingToClear {
			return nil
		}
		return s.db.Exec(ctx, "UPDATE lms_grades SET stamped_at = ? WHERE contest_id = ? AND user_id = ?", db.At(score.At), homework.ID, userID)
	})
	if err == nil && nothingToClear {
		err = outbox.ErrObsolete
	}
	return score, err
}

// SendAgain queues all grades of a homework anew, for after a refusal or a change in the platform. A column that no launch has
// named is looked up again.
func (s *Service) SendAgain(ctx context.Context, seat *course.Seat, slug string) error {
	homework, err := s.contests.BySlug(ctx, slug)
	if err != nil || homework.CourseID != seat.ID {
		return cmp.Or(err, contest.NotFound(slug))
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		known, err := s.columnOf(ctx, homework.ID)
		if known == nil {
			return cmp.Or(err, fault.Conflict("not_released", "This homework has no grades for the platform. Release them first."))
		}
		if known.Named {
			return s.sendAll(ctx, homework.ID)
		}
		if err := s.db.Exec(ctx, "UPDATE lms_columns SET line_item = '' WHERE contest_id = ?", homework.ID); err != nil {
			return err
		}
		if err := s.outbox.Forget(ctx, batchOf(homework.ID)); err != nil {
			return err
		}
		return s.askForReview(ctx, "contest_id", homework.ID)
	})
}
