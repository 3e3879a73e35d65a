package clarification

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/people/audit"
	"podium/internal/standings/live"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

const (
	// MaxText bounds a message, in characters.
	MaxText = 8000
	// MaxWaiting bounds the unanswered questions of one entrant.
	MaxWaiting = 20
)

// Ask sends the caller's question to the jury. The label is empty for a general one.
func (s *Service) Ask(ctx context.Context, seat *contest.Seat, label, text string) (Message, error) {
	if seat.Entrant == nil {
		return Message{}, contest.ErrNotEntered
	}
	if wait := s.questions.Take(strconv.FormatInt(seat.Entrant.ID, 10)); wait > 0 {
		return Message{}, fault.TooFast(wait, "too_many_questions", "You have sent many questions. Try again in %d s.", fault.Seconds(wait))
	}
	return s.send(ctx, seat, label, text, func(ctx context.Context, question *Message) error {
		entrant, err := s.contests.CurrentEntrant(ctx, seat)
		if err != nil {
			return err
		}
		host, err := s.contests.ByID(ctx, seat.ID)
		if err != nil {
			return err
		}
		if !host.FinalizedAt.IsZero() {
			return fault.Conflict("contest_final", "The results are final, so the jury takes no more questions here.")
		}
		var waiting int
		err = s.db.Get(ctx, &waiting, "SELECT COUNT(*) FROM clarifications WHERE contest_id = ? AND is_waiting = ? AND entrant_id = ?", seat.ID,
			true, entrant.ID)
		if waiting >= MaxWaiting {
			return fault.Conflict("too_many_waiting", "%d of your questions have no answer yet. Wait for the jury before you ask more.", waiting)
		}
		question.EntrantID, question.IsQuestion, question.Waiting = entrant.ID, true, true
		return err
	})
}

// Answer replies, for a judge, to the entrant who asked. An answer to everyone publishes the
// question too, but not who asked it, nor earlier private answers.
func (s *Service) Answer(ctx context.Context, seat *contest.Seat, questionID int64, text string, everyone bool) (Message, error) {
	return s.send(ctx, seat, "", text, func(ctx context.Context, answer *Message) error {
		question, err := s.Question(ctx, seat, questionID)
		if err != nil {
			return err
		}
		if err := s.Answering.Run(ctx, contest.Act{Seat: seat, On: question.ID}); err != nil {
			return err
		}
		answer.ReplyTo, answer.TaskID, answer.EntrantID, answer.Public = question.ID, question.TaskID, question.EntrantID, everyone
		if err := s.db.Exec(ctx, "UPDATE clarifications SET is_waiting = FALSE, is_public = ? WHERE id = ?", question.Public || everyone,
			question.ID); err != nil {
			return err
		}
		return s.audit.Record(ctx, seat.ID, seat.User,
			audit.Action{Code: "question_answered", Description: locale.Say("Answered question %s.", question.ID)})
	})
}

// Announce sends a judge's message to one entrant, or for the id 0 to everyone. One about a task
// that is not released stays unseen until it is.
func (s *Service) Announce(ctx context.Context, seat *contest.Seat, label string, entrantID int64, text string) (Message, error) {
	return s.send(ctx, seat, label, text, func(ctx context.Context, message *Message) error {
		message.EntrantID, message.Public = entrantID, entrantID == 0
		description := locale.Say("Made an announcement.")
		if entrantID != 0 {
			entrant, err := s.contests.Entrant(ctx, seat.ID, entrantID)
			if err != nil {
				return err
			}
			description = locale.Say("Sent a message to %s.", entrant.Name)
		}
		return s.audit.Record(ctx, seat.ID, seat.User, audit.Action{Code: "announced", Description: description})
	})
}

// send stores the message that complete fills in. It holds the contest's lock, under which
// finalizing counts the unanswered questions.
func (s *Service) send(
	ctx context.Context, seat *contest.Seat, label, text string, complete func(context.Context, *Message) error,
) (Message, error) {
	message := Message{Text: strings.TrimSpace(text)}
	if err := cmp.Or(
		name.Required(locale.Say("The message"), text),
		name.Prose(locale.Say("The message"), message.Text, MaxText),
	); err != nil {
		return message, err
	}
	if label != "" {
		task, err := seat.OpenTask(label)
		if err != nil {
			return message, err
		}
		message.TaskID = task.ID
	}
	err := s.ledger.Write(ctx, seat.ID, func(ctx context.Context) (_ []event.Entry, err error) {
		if err := complete(ctx, &message); err != nil {
			return nil, err
		}
		message.At = db.Now()
		message.ID, err = s.db.Insert(ctx, `INSERT INTO clarifications
			(contest_id, reply_to, task_id, entrant_id, user_id, is_question, is_public, is_waiting, text, sent_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			seat.ID, message.ReplyTo, message.TaskID, message.EntrantID, seat.User.ID, message.IsQuestion, message.Public, message.Waiting,
			message.Text, message.At)
		if err != nil {
			return nil, err
		}
		db.AfterCommit(ctx, func() { s.notify(seat.Contest, message) })
		s.bus.Announce(ctx, SentTopic, strconv.FormatInt(seat.ID, 10))
		return nil, s.passOn(ctx, seat.Contest, message)
	})
	return message, err
}

// notify wakes only those who can read the message now: even an empty notice would tell of a
// task that is not released.
func (s *Service) notify(host *contest.Contest, message Message) {
	open := message.TaskID == 0
	if task := host.TaskByID(message.TaskID); task != nil {
		open = task.Withdrawn == "" && task.ReleasedBy(message.At.Time) && !message.At.Before(host.StartsAt)
	}
	if message.Public && open {
		s.boards.Notify(host.ID, live.Everyone, Topic)
		return
	}
	s.boards.Notify(host.ID, live.Jury, Topic)
	if open || message.IsQuestion || message.ReplyTo != 0 {
		s.boards.Notify(host.ID, live.Entrant(message.EntrantID), Topic)
	}
}
