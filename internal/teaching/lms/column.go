package lms

import (
	"cmp"
	"context"
	"fmt"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/store/db"
	"podium/internal/store/outbox"
	"podium/internal/teaching/lti"
	"podium/internal/text/name"
)

// column is a homework's place in its platform's grade book.
type column struct {
	ContestID    int64  `db:"contest_id"`
	CourseID     int64  `db:"course_id"`
	LineItem     string `db:"line_item"`
	Named        bool   `db:"is_named"`
	ResourceLink string `db:"resource_link"`
}

// columnOf returns nil for homework that has none. In a transaction, it locks the column and with it its grades.
func (s *Service) columnOf(ctx context.Context, contestID int64) (*column, error) {
	query := "SELECT contest_id, course_id, line_item, is_named, resource_link FROM lms_columns WHERE contest_id = ?"
	if db.InTx(ctx) {
		query += s.db.ForUpdate()
	}
	var stored column
	if found, err := s.db.Find(ctx, &stored, query, contestID); !found {
		return nil, err
	}
	return &stored, nil
}

func batchOf(contestID int64) string { return fmt.Sprint("grades/", contestID) }

// addColumns gives homework of a linked course the rows that it lacks.
func (s *Service) addColumns(ctx context.Context, courseID int64, contestIDs ...int64) error {
	rows := make([][]any, len(contestIDs))
	for i, id := range contestIDs {
		rows[i] = []any{id, courseID, "", false, "", false, 0, 0, 0}
	}
	_, err := s.db.InsertNewRows(ctx,
		"lms_columns (contest_id, course_id, line_item, is_named, resource_link, is_released, reviewed_seq, review_at, requests)", rows)
	return err
}

// learnColumn keeps the column that a launch names. Where several links lead to one homework, students' clicks must not move
// its grades to and fro, so only the staff's replace a column that a launch has named.
func (s *Service) learnColumn(ctx context.Context, homework *contest.Contest, launch *lti.Launch, byStaff bool) error {
	if launch.AsksForLinks() {
		return nil
	}
	if err := s.addColumns(ctx, homework.CourseID, homework.ID); err != nil {
		return err
	}
	known, err := s.columnOf(ctx, homework.ID)
	if known == nil {
		return err
	}
	named, resourceLink := launch.Grades.LineItem, name.ForeignLine(string(launch.ResourceLink["id"]))
	if named == "" && known.ResourceLink == "" {
		return s.db.Exec(ctx, "UPDATE lms_columns SET resource_link = ? WHERE contest_id = ?", resourceLink, homework.ID)
	}
	if named == "" || known.Named && (named == known.LineItem || !byStaff) {
		return nil
	}
	err = s.db.Exec(ctx, "UPDATE lms_columns SET line_item = ?, is_named = TRUE, resource_link = ? WHERE contest_id = ?",
		named, resourceLink, homework.ID)
	if err != nil || named == known.LineItem {
		return err
	}
	return s.sendAll(ctx, homework.ID)
}

// lineItemOf describes a homework's column. A platform scales each score to its column, so one without tasks can have any size.
func (s *Service) lineItemOf(ctx context.Context, homework *contest.Contest) (lti.LineItem, error) {
	outOf, err := s.grading.Worth(ctx, homework.ID)
	return lti.LineItem{Label: homework.Title, ScoreMaximum: cmp.Or(outOf, 100*spec.Point), ResourceID: lti.Text(homework.Slug)}, err
}

// findColumn looks a homework's column up at the platform, or adds it there.
func (s *Service) findColumn(ctx context.Context, link *Link, homework *contest.Contest, known *column) error {
	if known.LineItem != "" {
		return outbox.ErrObsolete
	}
	wanted, err := s.lineItemOf(ctx, homework)
	if err != nil {
		return err
	}
	wanted.ResourceLinkID = lti.Text(known.ResourceLink)
	address, err := s.Tool.EnsureLineItem(ctx, link.Platform.Registration, link.Context.Grades, wanted)
	if err != nil {
		return err
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		unknown, err := s.db.Update(ctx, "UPDATE lms_columns SET line_item = ? WHERE contest_id = ? AND NOT is_named", address, homework.ID)
		if !unknown {
			return err
		}
		return s.sendAll(ctx, homework.ID)
	})
}

// ForgetContest deletes the column of homework that is being deleted. The platform keeps its own.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.forgetColumn(ctx, gone.ID)
}

func (s *Service) forgetColumn(ctx context.Context, contestID int64) error {
	err := s.db.ExecEach(ctx,
		[]string{"DELETE FROM lms_columns WHERE contest_id = ?", "DELETE FROM lms_grades WHERE contest_id = ?"}, contestID)
	if err != nil {
		return err
	}
	return s.outbox.Forget(ctx, batchOf(contestID))
}
