package challenge

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/live"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// TopicHints is the notice that tells an entrant's members of a hint that one of them has bought.
const TopicHints = "hints"

// Hint is a hint as one caller may see it.
type Hint struct {
	Number   int        `json:"number" doc:"Counts from 1."`
	Title    string     `json:"title,omitempty"`
	Cost     spec.Score `json:"cost"`
	Bought   bool       `json:"bought,omitempty" doc:"By the caller's entrant."`
	Open     bool       `json:"open" doc:"Whether the caller may read it."`
	Markdown string     `json:"markdown,omitempty"`
}

// Briefing is what a player is told of a challenge, beside its statement.
type Briefing struct {
	Connection   string `json:"connection,omitempty"`
	Hints        []Hint `json:"hints,omitempty"`
	AttemptsLeft *int   `json:"attempts_left,omitempty" doc:"For an entrant, where the task limits them."`
}

// Briefing returns what the caller may know of a task that they have opened, or nil if it is not
// solved by a flag.
func (s *Service) Briefing(ctx context.Context, seat *contest.Seat, task *contest.Task) (*Briefing, error) {
	challenge, err := s.flags.ChallengeOf(ctx, task)
	if challenge == nil {
		return nil, err
	}
	briefing := &Briefing{Connection: challenge.Connection}
	var bought []int
	if seat.Entrant != nil && len(challenge.Hints) > 0 {
		if err := s.db.Select(ctx, &bought, "SELECT hint FROM hint_purchases WHERE entrant_id = ? AND task_id = ?", seat.Entrant.ID,
			task.ID); err != nil {
			return nil, err
		}
	}
	free := seat.Observes() || !seat.Traits().Points || seat.IsOver()
	if free && len(challenge.Hints) > 0 {
		guarded, err := s.contests.Guarded(ctx, seat, task)
		if err != nil {
			return nil, err
		}
		free = !guarded
	}
	for i, hint := range challenge.Hints {
		shown := Hint{Number: i + 1, Title: hint.Title, Cost: hint.Cost, Bought: slices.Contains(bought, i+1)}
		shown.Open = free || shown.Bought || hint.Cost == 0
		if shown.Open {
			shown.Markdown = hint.Markdown
		}
		briefing.Hints = append(briefing.Hints, shown)
	}
	if seat.Entrant != nil && task.Attempts > 0 {
		var left int
		left, _, err = s.submissions.AttemptsLeft(ctx, seat, task, seat.Entrant.ID)
		briefing.AttemptsLeft = &left
	}
	return briefing, err
}

func (s *Service) hint(ctx context.Context, seat *contest.Seat, task *contest.Task, number int64) (Hint, error) {
	briefing, err := s.Briefing(ctx, seat, task)
	if err != nil {
		return Hint{}, err
	}
	if briefing == nil || number < 1 || number > int64(len(briefing.Hints)) {
		return Hint{}, fault.NotFound("hint_not_found", "Task %s has no such hint.", task.Label)
	}
	return briefing.Hints[number-1], nil
}

// BuyHint opens a hint to the caller's entrant, who pays once however often its members ask. If agreed
// is set, a hint that costs anything else by now is not bought.
func (s *Service) BuyHint(ctx context.Context, seat *contest.Seat, label string, number int64, agreed *spec.Score) (Hint, error) {
	now := db.Now()
	task, _, err := s.tasks.Open(ctx, seat, label)
	if err != nil {
		return Hint{}, err
	}
	hint, err := s.hint(ctx, seat, task, number)
	switch {
	case err != nil || hint.Open:
		return hint, err
	case seat.Clock(seat.Entrant).Phase(now.Time) != score.Running:
		return hint, fault.Conflict("not_running", "Hints can be bought only while the contest runs.")
	case agreed != nil && *agreed != hint.Cost:
		return hint, fault.Conflict("cost_changed", "This hint now costs %s points. Nothing was bought.", hint.Cost)
	}
	// A borrower could pay with points that mean nothing.
	if guarded, err := s.contests.Guarded(ctx, seat, task); guarded || err != nil {
		return hint, cmp.Or(err,
			fault.Forbidden("problem_in_use", "Another contest is using this challenge. Until it ends, its hints stay shut here."))
	}
	err = s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		entrant, err := s.contests.CurrentEntrant(ctx, seat)
		if err != nil {
			return nil, err
		}
		const query = "SELECT hint FROM hint_purchases WHERE entrant_id = ? AND task_id = ? AND hint = ?"
		if bought, err := s.db.Find(ctx, new(int), query, entrant.ID, task.ID, number); bought || err != nil {
			return nil, err
		}
		db.AfterCommit(ctx, func() { s.boards.Notify(seat.ID, live.Entrant(entrant.ID), TopicHints) })
		entry := event.BuyHint(now.Time, entrant.ID, task.ID, number, hint.Cost)
		return []event.Entry{entry}, s.NotePurchases(ctx, Purchase{entrant.ID, task.ID, seat.User.ID, hint.Number, hint.Cost, now.Time})
	})
	if err != nil {
		return hint, err
	}
	return s.hint(ctx, seat, task, number)
}

// Purchase says that an entrant has opened a hint.
type Purchase struct {
	EntrantID, TaskID, UserID int64
	Hint                      int
	Cost                      spec.Score
	At                        time.Time
}

// NotePurchases opens hints to entrants, and charges nothing: that is the ledger's part.
func (s *Service) NotePurchases(ctx context.Context, purchases ...Purchase) error {
	rows := make([][]any, len(purchases))
	for i, p := range purchases {
		rows[i] = []any{p.EntrantID, p.TaskID, p.Hint, p.UserID, int64(p.Cost), db.At(p.At)}
	}
	return s.db.InsertRows(ctx, "hint_purchases (entrant_id, task_id, hint, user_id, cost, bought_at)", rows)
}

// HasBoughtHints reports whether an entrant has paid for any hint.
func (s *Service) HasBoughtHints(ctx context.Context, entrantID int64) (bool, error) {
	return s.db.Find(ctx, new(int), "SELECT hint FROM hint_purchases WHERE entrant_id = ? LIMIT 1", entrantID)
}
