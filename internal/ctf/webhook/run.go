package webhook

import (
	"context"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/store/db"
)

const (
	// settling is how old a solve is before it is announced, and the pause between two looks at a contest.
	settling = time.Second
	// lease is how long a node that has begun to send a message keeps it from the others.
	lease = 3 * postTimeout
	// maxTries is reached after some six minutes, as the pauses triple from a second.
	maxTries = 7
)

func (s *Service) stir(contestID int64) {
	s.mu.Lock()
	s.stirred[contestID] = true
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Run announces what happens until ctx ends. Any number of nodes may run it: a message is queued under
// the ledger lock, and claimed before it is sent. While nothing happens it makes no query.
func (s *Service) Run(ctx context.Context) {
	var unfinished []int64
	err := s.db.Select(ctx, &unfinished, `SELECT DISTINCT w.contest_id FROM webhooks w JOIN `+contest.ScheduleRows+` c ON c.id = w.contest_id
		WHERE c.next_step_at > 0 OR EXISTS (SELECT 1 FROM webhook_deliveries d WHERE d.webhook_id = w.id AND d.due_at > 0)`)
	if err != nil && ctx.Err() == nil {
		slog.Error("looking for webhooks with something to send failed", "error", err)
	}
	for _, id := range unfinished {
		s.stir(id)
	}
	// Each contest is attended by a goroutine of its own, so a slow receiver delays no other contest.
	var attending sync.WaitGroup
	defer attending.Wait()
	busy, finished := map[int64]bool{}, make(chan int64)
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		case id := <-finished:
			delete(busy, id)
		}
		s.mu.Lock()
		for id := range s.stirred {
			if busy[id] {
				continue
			}
			busy[id] = true
			delete(s.stirred, id)
			attending.Go(func() {
				s.attend(ctx, id)
				select {
				case finished <- id:
				case <-ctx.Done():
				}
			})
		}
		s.mu.Unlock()
	}
}

// attend does what is due for a contest, and then rests, which merges the wake-ups of a busy one.
func (s *Service) attend(ctx context.Context, contestID int64) {
	more, err := s.announce(ctx, contestID)
	if err != nil && ctx.Err() == nil {
		slog.Error("calling a contest's webhooks failed; trying again", "contest", contestID, "error", err)
	}
	if more || err != nil {
		s.stir(contestID)
	}
	select {
	case <-time.After(settling):
	case <-ctx.Done():
	}
}

// announce queues a contest's news and sends what is due. It says whether anything is left for later.
func (s *Service) announce(ctx context.Context, contestID int64) (more bool, err error) {
	hooks, err := s.of(ctx, contestID)
	if len(hooks) == 0 {
		return false, err
	}
	host, err := s.contests.ByID(ctx, contestID)
	if err != nil {
		return false, err
	}
	latest, err := s.news(ctx, contestID)
	if err != nil || latest.frozen {
		return false, err
	}
	latest, more = latest.settled()
	for _, hook := range hooks {
		if err := s.queueNews(ctx, host, hook, latest); err != nil {
			return false, err
		}
		waiting, err := s.deliver(ctx, hook)
		if err != nil {
			return false, err
		}
		more = more || waiting
	}
	return more, nil
}

func (s *Service) queueNews(ctx context.Context, host *contest.Contest, hook Hook, latest news) error {
	unsaid := func(ctx context.Context) ([]message, error) {
		var subjects []string
		err := s.db.Select(ctx, &subjects, "SELECT subject FROM webhook_deliveries WHERE webhook_id = ?", hook.ID)
		known := make(map[string]bool, len(subjects))
		for _, subject := range subjects {
			known[subject] = true
		}
		return latest.messages(host, hook.Settings.V, known), err
	}
	// Most looks find nothing, and need no lock.
	if messages, err := unsaid(ctx); err != nil || len(messages) == 0 {
		return err
	}
	return s.ledger.Write(ctx, host.ID, func(ctx context.Context) ([]event.Entry, error) {
		if there, err := s.db.Find(ctx, new(int64), "SELECT id FROM webhooks WHERE id = ?", hook.ID); !there {
			return nil, err
		}
		messages, err := unsaid(ctx)
		if err != nil {
			return nil, err
		}
		return nil, s.enqueue(ctx, hook, messages)
	})
}

func (s *Service) enqueue(ctx context.Context, hook Hook, messages []message) error {
	rows := make([][]any, len(messages))
	for i, one := range messages {
		var due db.Time
		if one.body != "" {
			due = db.Now()
		}
		rows[i] = []any{hook.ID, one.subject, one.body, 0, due, ""}
	}
	return s.db.InsertRows(ctx, "webhook_deliveries (webhook_id, subject, body, tries, due_at, failure)", rows)
}

type delivery struct {
	ID      int64   `db:"id"`
	Body    string  `db:"body"`
	Tries   int     `db:"tries"`
	DueAt   db.Time `db:"due_at"`
	Failure string  `db:"failure"`
}

// deliver sends a webhook's messages in order, and says whether one has to wait.
func (s *Service) deliver(ctx context.Context, hook Hook) (waiting bool, err error) {
	for {
		var next delivery
		found, err := s.db.Find(ctx, &next,
			"SELECT id, body, tries, due_at FROM webhook_deliveries WHERE webhook_id = ? AND due_at > 0 ORDER BY id LIMIT 1", hook.ID)
		if !found || next.DueAt.After(time.Now()) {
			return found, err
		}
		claimed, err := s.db.Update(ctx, "UPDATE webhook_deliveries SET tries = tries + 1, due_at = ? WHERE id = ? AND tries = ?",
			db.At(time.Now().Add(lease)), next.ID, next.Tries)
		if !claimed {
			return true, err
		}
		// A shutdown lets the message finish, or the next start would send it again.
		sending := context.WithoutCancel(ctx)
		var due db.Time
		if wait, failure := post(sending, hook, strconv.FormatInt(next.ID, 10), next.Body); failure != nil {
			next.Failure = strings.ToValidUTF8(strings.ReplaceAll(failure.Error(), "\x00", ""), "")
			if next.Tries+1 < maxTries {
				due = db.At(time.Now().Add(max(wait, pauseAfter(next.Tries))))
			}
		}
		if err := s.db.Exec(sending, "UPDATE webhook_deliveries SET due_at = ?, failure = ? WHERE id = ?", due, next.Failure,
			next.ID); err != nil {
			return true, err
		}
	}
}

func pauseAfter(earlierTries int) time.Duration {
	pause := time.Second
	for range earlierTries {
		pause *= 3
	}
	return pause
}
