package challenge

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/ctf/flagcheck"
	"podium/internal/ctf/instance"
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
	ID       int64      `json:"id" doc:"Stays the same when hints are added, removed or moved."`
	Number   int        `json:"number" doc:"Its place, counted from 1."`
	Title    string     `json:"title,omitempty"`
	Cost     spec.Score `json:"cost"`
	Bought   bool       `json:"bought,omitempty" doc:"By the caller's entrant."`
	Open     bool       `json:"open" doc:"Whether the caller may read it."`
	Markdown string     `json:"markdown,omitempty"`
	After    []int      `json:"after,omitempty" doc:"The numbers of the hints that the caller must open before this one."`
}

// RefuseIfWaiting refuses a hint that waits for another.
func (h Hint) RefuseIfWaiting() error {
	if len(h.After) == 0 {
		return nil
	}
	return fault.Forbidden("hint_locked", "Open hint %d first. Nothing was bought.", h.After[0])
}

// Briefing is what a player is told of a challenge, beside its statement.
type Briefing struct {
	Connection   string           `json:"connection,omitempty"`
	Parts        *flagcheck.Parts `json:"parts,omitempty" doc:"Where solving takes several flags."`
	Instance     *instance.Status `json:"instance,omitempty" doc:"The caller's own, or the one that all share."`
	Hints        []Hint           `json:"hints,omitempty"`
	AttemptsLeft *int             `json:"attempts_left,omitempty" doc:"For an entrant, where the task limits them."`
}

// Fill puts the addresses of the challenge's service, if it has one, into its statement.
func (b *Briefing) Fill(markdown string) string {
	if b == nil {
		return markdown
	}
	return b.Instance.Fill(markdown)
}

// Briefing returns what the caller may know of a task that they have opened, or nil if it is not
// solved by a flag.
func (s *Service) Briefing(ctx context.Context, seat *contest.Seat, task *contest.Task) (*Briefing, error) {
	challenge, err := s.flags.ChallengeOf(ctx, task)
	if challenge == nil {
		return nil, err
	}
	briefing := &Briefing{}
	if briefing.Instance, err = s.instances.StatusIn(ctx, seat, task); err != nil {
		return nil, err
	}
	briefing.Connection = briefing.Instance.FillText(challenge.Connection)
	if briefing.Parts, err = s.flags.PartsOf(ctx, seat, task, challenge); err != nil {
		return nil, err
	}
	var bought []int64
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
	briefing.Hints = showHints(challenge, bought, free)
	for i, hint := range briefing.Hints {
		briefing.Hints[i].Markdown = briefing.Fill(hint.Markdown)
	}
	if seat.Entrant != nil && task.Attempts > 0 {
		var left int
		left, _, err = s.submissions.AttemptsLeft(ctx, seat, task, seat.Entrant.ID)
		briefing.AttemptsLeft = &left
	}
	return briefing, err
}

func showHints(challenge *spec.Challenge, bought []int64, free bool) (hints []Hint) {
	open := challenge.OpenHints(bought)
	for i, hint := range challenge.Hints {
		shown := Hint{ID: hint.ID, Number: i + 1, Title: hint.Title, Cost: hint.Cost, Bought: slices.Contains(bought, hint.ID)}
		shown.Open = free || open[hint.ID]
		if shown.Open {
			shown.Markdown = hint.Markdown
		}
		for place, other := range challenge.Hints {
			if !shown.Open && !open[other.ID] && slices.Contains(hint.Requires, other.ID) {
				shown.After = append(shown.After, place+1)
			}
		}
		hints = append(hints, shown)
	}
	return hints
}

// Choice picks one of a task's hints.
type Choice func(Hint) bool

// ByID picks the hint that has an id.
func ByID(id int64) Choice { return func(hint Hint) bool { return hint.ID == id } }

// ByNumber picks the hint that is at a place now.
func ByNumber(number int64) Choice {
	return func(hint Hint) bool { return int64(hint.Number) == number }
}

// Hint returns one of the hints of a task that the caller has opened.
func (s *Service) Hint(ctx context.Context, seat *contest.Seat, task *contest.Task, which Choice) (Hint, error) {
	briefing, err := s.Briefing(ctx, seat, task)
	if err != nil {
		return Hint{}, err
	}
	if briefing == nil || !slices.ContainsFunc(briefing.Hints, which) {
		return Hint{}, fault.NotFound("hint_not_found", "Task %s has no such hint.", task.Label)
	}
	return briefing.Hints[slices.IndexFunc(briefing.Hints, which)], nil
}

// BuyHint opens a hint to the caller's entrant, who pays once however often its members ask. If agreed
// is set, a hint that costs anything else by now is not bought.
func (s *Service) BuyHint(ctx context.Context, seat *contest.Seat, label string, which Choice, agreed *spec.Score) (Hint, error) {
	now := db.Now()
	task, _, err := s.tasks.Open(ctx, seat, label)
	if err != nil {
		return Hint{}, err
	}
	hint, err := s.Hint(ctx, seat, task, which)
	switch {
	case err != nil || hint.Open:
		return hint, err
	case seat.Clock(seat.Entrant).Phase(now.Time) != score.Running:
		return hint, fault.Conflict("not_running", "Hints can be bought only while the contest runs.")
	case len(hint.After) > 0:
		return hint, hint.RefuseIfWaiting()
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
		if bought, err := s.db.Find(ctx, new(int), query, entrant.ID, task.ID, hint.ID); bought || err != nil {
			return nil, err
		}
		db.AfterCommit(ctx, func() { s.boards.Notify(seat.ID, live.Entrant(entrant.ID), TopicHints) })
		entry := event.BuyHint(now.Time, entrant.ID, task.ID, hint.ID, hint.Cost)
		return []event.Entry{entry}, s.NotePurchases(ctx, Purchase{entrant.ID, task.ID, seat.User.ID, hint.ID, hint.Cost, now.Time})
	})
	if err != nil {
		return hint, err
	}
	return s.Hint(ctx, seat, task, ByID(hint.ID))
}

// Purchase says that an entrant has opened a hint.
type Purchase struct {
	EntrantID, TaskID, UserID int64
	HintID                    int64
	Cost                      spec.Score
	At                        time.Time
}

// NotePurchases opens hints to entrants, and charges nothing: that is the ledger's part.
func (s *Service) NotePurchases(ctx context.Context, purchases ...Purchase) error {
	rows := make([][]any, len(purchases))
	for i, p := range purchases {
		rows[i] = []any{p.EntrantID, p.TaskID, p.HintID, p.UserID, int64(p.Cost), db.At(p.At)}
	}
	return s.db.InsertRows(ctx, "hint_purchases (entrant_id, task_id, hint, user_id, cost, bought_at)", rows)
}

// HasBoughtHints reports whether an entrant has paid for any hint.
func (s *Service) HasBoughtHints(ctx context.Context, entrantID int64) (bool, error) {
	return s.db.Find(ctx, new(int), "SELECT hint FROM hint_purchases WHERE entrant_id = ? LIMIT 1", entrantID)
}
