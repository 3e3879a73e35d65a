// Package clarification owns what entrants ask the jury of a contest, the jury's answers, and its
// announcements. It does not know how they are shown.
package clarification

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/people/audit"
	"podium/internal/people/inbox"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/limit"
	"podium/internal/text/fault"
)

const (
	// SentTopic is the bus topic that carries a contest's id after each message.
	SentTopic = "clarification/sent"
	// Topic is the notice that pages get of a new message.
	Topic = "clarifications"
)

// Message is a question, an answer or an announcement.
type Message struct {
	ID int64 `db:"id"`
	// ReplyTo is the question that an answer belongs to, and otherwise 0.
	ReplyTo int64 `db:"reply_to"`
	// TaskID is 0 for a general matter.
	TaskID int64 `db:"task_id"`
	// EntrantID is who asked or is answered. It is 0 for an announcement to all, and for a reader
	// who is neither that entrant nor on the jury.
	EntrantID  int64   `db:"entrant_id"`
	IsQuestion bool    `db:"is_question"`
	Public     bool    `db:"is_public"`
	Waiting    bool    `db:"is_waiting"`
	Text       string  `db:"text"`
	At         db.Time `db:"sent_at"`
}

// From returns the entrant who wrote the message, or 0.
func (m Message) From() int64 {
	if m.IsQuestion {
		return m.EntrantID
	}
	return 0
}

// To returns the entrant who alone was sent the message, or 0.
func (m Message) To() int64 {
	if m.IsQuestion || m.Public {
		return 0
	}
	return m.EntrantID
}

// Thread is a question with its answers, oldest first, or an announcement.
type Thread struct {
	Message
	Answers []Message
	// Task and Entrant are nil where there is none, or none that the reader may know of.
	Task    *contest.Task
	Entrant *contest.Entrant
}

// Service holds the clarifications of a site.
type Service struct {
	// Answering runs before a judge's answer changes anything, and may refuse that judge.
	Answering db.Hook[contest.Act]

	db       *db.DB
	bus      *bus.Bus
	ledger   *ledger.Ledger
	boards   *live.Boards
	audit    *audit.Log
	contests *contest.Service
	inbox    *inbox.Service

	questions *limit.Limiter
}

// New returns the clarifications in a database.
func New(
	database *db.DB, messages *bus.Bus, ledgers *ledger.Ledger, boards *live.Boards, log *audit.Log, contests *contest.Service,
	news *inbox.Service,
) *Service {
	return &Service{
		db:        database,
		bus:       messages,
		ledger:    ledgers,
		boards:    boards,
		audit:     log,
		contests:  contests,
		inbox:     news,
		questions: limit.New(20, 15*time.Second).Across(messages, "questions"),
	}
}

// Unanswered counts a contest's questions that wait for the jury.
func (s *Service) Unanswered(ctx context.Context, contestID int64) (count int, err error) {
	err = s.db.Get(ctx, &count, "SELECT COUNT(*) FROM clarifications WHERE contest_id = ? AND is_waiting = ?", contestID, true)
	return count, err
}

// readable returns the FROM and WHERE of the messages that a seat may read. Every read goes through
// it, so it alone keeps private answers and unreleased tasks from leaking.
func readable(seat *contest.Seat) (query string, args []any) {
	query, args = "FROM clarifications WHERE contest_id = ? ", []any{seat.ID}
	if !seat.Observes() {
		tasks := []int64{0}
		for _, task := range seat.VisibleTasks() {
			tasks = append(tasks, task.ID)
		}
		// An entrant keeps its own questions, and their answers, when their task is withdrawn.
		query += "AND ((is_public AND task_id IN (?)) OR (entrant_id = ? AND entrant_id <> 0 AND (is_question OR reply_to <> 0 OR task_id " +
			"IN (?)))) "
		args = append(args, tasks, seat.EntrantID(), tasks)
		// What the jury says to all while others are at work tells of the paper.
		if !seat.Begun(time.Now()) {
			query, args = query+"AND (sent_at < ? OR (entrant_id = ? AND entrant_id <> 0)) ", append(args, db.At(seat.StartsAt), seat.EntrantID())
		}
	}
	return query, args
}

// read returns the messages that a seat may read, narrowed and ordered by the rest of a query.
func (s *Service) read(ctx context.Context, seat *contest.Seat, rest string, restArgs ...any) (messages []Message, err error) {
	from, args := readable(seat)
	err = s.db.Select(
		ctx,
		&messages,
		"SELECT id, reply_to, task_id, entrant_id, is_question, is_public, is_waiting, text, sent_at "+from+rest,
		append(args, restArgs...)...)
	for i := range messages {
		if !seat.Observes() && messages[i].EntrantID != seat.EntrantID() {
			messages[i].EntrantID = 0
		}
	}
	return messages, err
}

// Messages lists all that a seat may read, oldest first.
func (s *Service) Messages(ctx context.Context, seat *contest.Seat) ([]Message, error) {
	return s.read(ctx, seat, "ORDER BY id")
}

// Question returns one that a seat may read.
func (s *Service) Question(ctx context.Context, seat *contest.Seat, id int64) (Message, error) {
	found, err := s.read(ctx, seat, "AND id = ? AND is_question", id)
	if len(found) == 0 {
		return Message{}, cmp.Or(err, fault.NotFound("question_not_found", "The contest has no question %d.", id))
	}
	return found[0], err
}

// Latest returns the newest message that calls for a seat's attention, or nil: for the jury a
// question that waits, and for anyone else a word from the jury. It also counts such messages, since
// one that has waited for its task's release need not be the newest.
func (s *Service) Latest(ctx context.Context, seat *contest.Seat) (latest *Message, count int, err error) {
	wanted := "NOT is_question"
	if seat.Observes() {
		wanted = "is_waiting"
	}
	messages, err := s.read(ctx, seat, "AND "+wanted+" ORDER BY id DESC LIMIT 1")
	if len(messages) == 0 {
		return nil, 0, err
	}
	from, args := readable(seat)
	err = s.db.Get(ctx, &count, "SELECT COUNT(*) "+from+"AND "+wanted, args...)
	return &messages[0], count, err
}

// Filter narrows a list of threads.
type Filter struct {
	db.Page
	Task    string `query:"task" doc:"Only those about the task of this label."`
	Waiting bool   `query:"waiting" doc:"Only questions that have no answer yet."`
}

// Threads lists what a seat may read, newest first.
func (s *Service) Threads(ctx context.Context, seat *contest.Seat, filter Filter) (threads []Thread, next int64, err error) {
	where, args := "AND reply_to = 0 AND id < ? ", []any{filter.Below()}
	if filter.Task != "" {
		task, err := seat.OpenTask(filter.Task)
		if err != nil {
			return nil, 0, err
		}
		where, args = where+"AND task_id = ? ", append(args, task.ID)
	}
	if filter.Waiting {
		where += "AND is_waiting "
	}
	heads, err := s.read(ctx, seat, where+"ORDER BY id DESC LIMIT ?", append(args, filter.Fetch())...)
	if len(heads) == 0 {
		return nil, 0, err
	}
	heads, next = db.Cut(filter.Page, heads, func(m Message) int64 { return m.ID })
	ids := make([]int64, len(heads))
	for i, head := range heads {
		thread := Thread{Message: head}
		if task := seat.TaskByID(head.TaskID); task != nil && seat.Sees(task) {
			thread.Task = task
		}
		if thread.Entrant, err = s.contests.EntrantIfAny(ctx, seat.ID, head.EntrantID); err != nil {
			return nil, 0, err
		}
		ids[i], threads = head.ID, append(threads, thread)
	}
	answers, err := s.read(ctx, seat, "AND reply_to IN (?) ORDER BY id", ids)
	for _, answer := range answers {
		thread := &threads[slices.Index(ids, answer.ReplyTo)]
		thread.Answers = append(thread.Answers, answer)
	}
	return threads, next, err
}
