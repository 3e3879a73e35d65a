package submission

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/db"
)

// Filter narrows a contest's submissions. Its zero fields narrow nothing.
type Filter struct {
	Task     string `query:"task"`
	Entrant  int64  `query:"entrant"`
	Language string `query:"language"`
	Verdict  string `query:"verdict" doc:"A verdict, or pending. Only the jury can filter by it."`
	// Mine is what every caller but the jury gets anyway.
	Mine bool `query:"mine" doc:"Only those of the caller's entrant, and the caller's own practice."`
}

// List returns the submissions to a contest that the caller may see, newest first.
func (s *Service) List(ctx context.Context, seat *contest.Seat, filter Filter, page db.Page) (views []View, next int64, err error) {
	where, args, err := filter.clause(seat)
	if err != nil {
		return nil, 0, err
	}
	var found []*Submission
	err = s.db.Select(
		ctx,
		&found,
		selectSubmissions+"WHERE "+where+" AND s.id < ? ORDER BY s.id DESC LIMIT ?",
		append(args, page.Below(), page.Fetch())...)
	if err != nil {
		return nil, 0, err
	}
	found, next = db.Cut(page, found, func(submission *Submission) int64 { return submission.ID })
	views = make([]View, len(found))
	for i, submission := range found {
		if views[i], err = s.View(ctx, seat.User, submission); err != nil {
			return nil, 0, err
		}
	}
	return views, next, nil
}

// ofEntrantOrUser matches an entrant's submissions, and those of a user that are on no board. The union
// lets each half use its own index, where an OR would walk the whole contest.
const ofEntrantOrUser = `s.id IN (SELECT id FROM (SELECT id FROM submissions WHERE entrant_id = ? AND entrant_id <> 0
	UNION ALL SELECT id FROM submissions WHERE user_id = ? AND ` + offBoard + ") own)"

func (f Filter) clause(seat *contest.Seat) (where string, args []any, err error) {
	where, args = "s.contest_id = ?", []any{seat.ID}
	and := func(condition string, values ...any) { where, args = where+" AND "+condition, append(args, values...) }
	if f.Mine || !seat.Observes() {
		and(ofEntrantOrUser, seat.EntrantID(), seat.User.ID)
	}
	if f.Task != "" {
		task, err := seat.OpenTask(f.Task)
		if err != nil {
			return "", nil, err
		}
		and("s.task_id = ?", task.ID)
	}
	if f.Entrant != 0 {
		and("s.entrant_id = ?", f.Entrant)
	}
	if f.Language != "" {
		and("s.language = ?", f.Language)
	}
	// For an entrant, the filter would give away a result that the rules withhold.
	if f.Verdict != "" && seat.Observes() {
		var verdict spec.Verdict
		if f.Verdict != string(Pending) {
			err = verdict.UnmarshalText([]byte(f.Verdict))
		}
		and("s.verdict = ?", int64(verdict))
	}
	return where, args, err
}

// Attention counts a contest's submissions that its jury should know of.
type Attention struct {
	Pending int `json:"pending" db:"pending"`
	// Failed counts those that ended as SE and have no ruling.
	Failed int `json:"failed" db:"failed"`
}

// Attention counts the submissions to a contest that wait for a judge or for the jury.
func (s *Service) Attention(ctx context.Context, contestID int64) (attention Attention, err error) {
	err = s.db.Get(ctx, &attention,
		`SELECT COUNT(CASE WHEN verdict = 0 THEN 1 END) AS pending, COUNT(CASE WHEN verdict = ? AND ruling IS NULL THEN 1 END) AS failed
		FROM submissions WHERE contest_id = ? AND entrant_id <> 0 AND problem_id NOT IN (SELECT id FROM `+problem.Rows+" p WHERE kind IN (?))",
		int64(spec.SystemError), contestID, append(spec.KindsDecided(spec.ByPerson), spec.KindsDecided(spec.ByRequest)...))
	return attention, err
}

// OwnOutsideContests returns a user's latest submissions to a problem outside any contest.
func (s *Service) OwnOutsideContests(ctx context.Context, user *account.User, problemID int64, count int) ([]View, error) {
	var found []*Submission
	err := s.db.Select(ctx, &found, selectSubmissions+"WHERE "+offBoard+" AND s.user_id = ? AND "+db.Unindexed("s.problem_id")+" = ? AND "+
		db.Unindexed("s.contest_id")+" = 0 AND s.purpose = ? ORDER BY s.id DESC LIMIT ?",
		user.ID, problemID, string(ForPractice), count)
	views := make([]View, len(found))
	for i := 0; i < len(found) && err == nil; i++ {
		views[i], err = s.View(ctx, user, found[i])
	}
	return views, err
}
