package clarification

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/people/inbox"
	"podium/internal/text/fault"
)

// passOn tells students, who do not keep a homework's page open, of the staff's message. What is said in an exam, or only
// at certain addresses, stays in the site.
func (s *Service) passOn(ctx context.Context, host *contest.Contest, message Message) error {
	if message.IsQuestion || host.CourseID == 0 || host.Exam || host.OneDevice || len(host.Networks) > 0 {
		return nil
	}
	var readers []struct {
		UserID    int64 `db:"user_id"`
		EntrantID int64 `db:"entrant_id"`
	}
	err := s.db.Select(ctx, &readers, "SELECT user_id, entrant_id FROM "+contest.MemberRows+" m WHERE contest_id = ?", host.ID)
	if err != nil {
		return err
	}
	told := map[inbox.Kind][]int64{}
	for _, reader := range readers {
		switch theirs := reader.EntrantID == message.EntrantID; {
		case theirs && message.ReplyTo != 0:
			told[inbox.QuestionAnswered] = append(told[inbox.QuestionAnswered], reader.UserID)
		case theirs || message.Public:
			told[inbox.Announced] = append(told[inbox.Announced], reader.UserID)
		}
	}
	news := inbox.Message{SubjectID: message.ID, Title: host.Title, Path: "/contests/" + url.PathEscape(host.Slug) + "/clarifications"}
	for kind, userIDs := range told {
		news.Kind = kind
		if err := s.inbox.PassOn(ctx, news, userIDs); err != nil {
			return err
		}
	}
	return nil
}

var errUnreadable = fault.NotFound("question_not_found", "There is no such message, or it is not yours to read.")

// Quote returns the text of a message that a user may read now, beneath that of its question.
func (s *Service) Quote(ctx context.Context, user *account.User, id int64) (string, error) {
	var contestID int64
	if found, err := s.db.Find(ctx, &contestID, "SELECT contest_id FROM clarifications WHERE id = ?", id); !found {
		return "", cmp.Or(err, errUnreadable)
	}
	seat, err := s.contests.SeatByID(ctx, contestID, user)
	if err != nil {
		return "", err
	}
	found, err := s.read(ctx, seat, "AND id = ?", id)
	if len(found) == 0 || !seat.Reads() {
		return "", cmp.Or(err, errUnreadable)
	}
	questions, err := s.read(ctx, seat, "AND id = ?", found[0].ReplyTo)
	if len(questions) == 0 {
		return found[0].Text, err
	}
	return "> " + strings.ReplaceAll(questions[0].Text, "\n", "\n> ") + "\n\n" + found[0].Text, nil
}
