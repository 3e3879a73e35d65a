package grading

import (
	"bytes"
	"cmp"
	"context"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Comment adds a remark on a line of one of a submission's files.
func (s *Service) Comment(ctx context.Context, seat *contest.Seat, id int64, comment Comment) (Comment, error) {
	_, err := s.Gradable(ctx, seat, id)
	if err := cmp.Or(
		err,
		name.Required(locale.Say("The remark"), comment.Text),
		name.Prose(locale.Say("The remark"), comment.Text, MaxRemark),
	); err != nil {
		return comment, err
	}
	files, err := s.submissions.Files(ctx, id)
	if err != nil {
		return comment, err
	}
	lines := 0
	if comment.File >= 0 && comment.File < len(files) {
		shown, err := files[comment.File].Head(submission.ShownBytes)
		if err != nil {
			return comment, err
		}
		lines = countLines(shown)
	}
	if comment.Line < 1 || comment.Line > lines {
		return comment, fault.Invalid("invalid_line", "That file of the submission has no line %d.", comment.Line)
	}
	var count int
	if err := s.db.Get(ctx, &count, "SELECT COUNT(*) FROM line_comments WHERE submission_id = ?", id); err != nil || count >= MaxComments {
		return comment, cmp.Or(err, fault.Conflict("too_many_comments", "A submission can have at most %d comments.", MaxComments))
	}
	comment.By = seat.User.Name
	comment.ID, err = s.db.Insert(ctx, "INSERT INTO line_comments (submission_id, position, line, text, user_id) VALUES (?, ?, ?, ?, ?)",
		id, comment.File, comment.Line, comment.Text, seat.User.ID)
	return comment, err
}

func countLines(content []byte) int {
	return 1 + bytes.Count(content, []byte("\n")) + bytes.Count(content, []byte("\r")) - bytes.Count(content, []byte("\r\n"))
}

// RemoveComment takes a comment off a submission. A repeat does nothing.
func (s *Service) RemoveComment(ctx context.Context, seat *contest.Seat, id, commentID int64) error {
	if _, err := s.Gradable(ctx, seat, id); err != nil {
		return err
	}
	return s.db.Exec(ctx, "DELETE FROM line_comments WHERE id = ? AND submission_id = ?", commentID, id)
}
