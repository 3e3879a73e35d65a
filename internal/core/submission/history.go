package submission

import (
	"context"
	"slices"
	"time"

	"github.com/jmoiron/sqlx"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/store/db"
)

// Scored is all of a stored submission that a board depends on.
type Scored struct {
	// Judgement has the verdict spec.Unjudged while its generation is awaited.
	event.Judgement
	EntrantID, TaskID int64
	ReceivedAt        time.Time
	Flag              bool
	Ruling            event.Ruling
	Repeats           int64
	Veil              *event.Veil
}

// Entries returns what a ledger would record of the submission.
func (s Scored) Entries() []event.Entry {
	entries := []event.Entry{event.Submit(s.ReceivedAt, s.Submission, s.EntrantID, s.TaskID).Repeating(s.Repeats)}
	if s.Flag {
		entries[0] = event.Flag(s.ReceivedAt, s.Submission, s.EntrantID, s.TaskID, s.Verdict)
	}
	if s.Veil != nil {
		entries = append(entries, event.SetVeil(s.ReceivedAt, s.Submission, s.Veil))
	}
	if s.Verdict != spec.Unjudged && (!s.Flag || s.Generation > 0) {
		entries = append(entries, event.Judge(s.ReceivedAt, s.Judgement))
	}
	if s.Ruling != (event.Ruling{}) {
		entries = append(entries, event.Rule(s.ReceivedAt, s.Submission, s.Ruling))
	}
	return entries
}

// OnBoard returns the submissions that a contest's ledger should hold, read from their own tables.
func (s *Service) OnBoard(ctx context.Context, host *contest.Contest) ([]Scored, error) {
	return s.selectScored(ctx, host, "s.contest_id = ? AND s.purpose = ?", host.ID, string(ForContest))
}

// sentBetween finds its rows through ofEntrantOrUser, since the index by contest would walk the whole contest.
var sentBetween = ofEntrantOrUser + " AND " + db.Unindexed("s.user_id") + " = ? AND " + db.Unindexed("s.contest_id") + ` = ?
	AND s.received_at >= ? AND s.received_at < ?`

// SentBetween returns what the caller sent to a contest from one time up to another, for any purpose.
func (s *Service) SentBetween(ctx context.Context, seat *contest.Seat, from, until time.Time) ([]Scored, error) {
	return s.selectScored(ctx, seat.Contest, sentBetween, seat.EntrantID(), seat.User.ID, seat.User.ID, seat.ID, db.At(from), db.At(until))
}

func (s *Service) selectScored(ctx context.Context, host *contest.Contest, where string, args ...any) (all []Scored, err error) {
	// Whole results are large, and only their subtasks can matter.
	result := "(SELECT j.result FROM " + queue.JudgementRows + " j WHERE j.submission_id = s.id AND j.generation = s.generation)"
	if host.Traits().PassOrFail {
		result = "NULL"
	}
	err = s.db.Each(ctx, func(rows *sqlx.Rows) error {
		var (
			one      Scored
			received db.Time
			kind     spec.Kind
			ruling   db.JSON[event.Ruling]
			veil     db.JSON[*event.Veil]
			judged   db.JSON[struct{ Subtasks []spec.Score }]
		)
		err := rows.Scan(&one.Submission, &one.EntrantID, &one.TaskID, &received, &kind, &one.Generation, &one.Verdict, &one.Score, &ruling,
			&one.Repeats, &veil, &judged)
		one.Veil = veil.V
		one.ReceivedAt, one.Flag, one.Ruling, one.Subtasks = received.Time, kind.Traits().Sends == spec.SendsFlag, ruling.V, judged.V.Subtasks
		all = append(all, one)
		return err
	}, `SELECT s.id, s.entrant_id, s.task_id, s.received_at, p.kind, s.generation, s.judged_verdict, s.score, s.ruling, s.repeats,
		s.veil, `+result+` FROM submissions s JOIN `+problem.Rows+` p ON p.id = s.problem_id WHERE `+where+" ORDER BY s.id", args...)
	return all, err
}

// LanguagesFrom returns, by id, the language of each submission to a contest from an id on.
func (s *Service) LanguagesFrom(ctx context.Context, contestID, firstID int64) (map[int64]string, error) {
	languages := map[int64]string{}
	err := s.db.Each(ctx, func(rows *sqlx.Rows) error {
		var (
			id       int64
			language string
		)
		err := rows.Scan(&id, &language)
		languages[id] = language
		return err
	}, "SELECT id, language FROM submissions WHERE contest_id = ? AND id >= ? AND language <> ''", contestID, firstID)
	return languages, err
}

// WithFiles returns the submissions of a contest's entrants but for flags, oldest first.
func (s *Service) WithFiles(ctx context.Context, contestID int64) (found []*Submission, err error) {
	err = s.db.Select(ctx, &found, selectSubmissions+`WHERE s.contest_id = ? AND s.entrant_id <> 0
		AND EXISTS (SELECT 1 FROM submission_files f WHERE f.submission_id = s.id) ORDER BY s.id`, contestID)
	return found, err
}

// Published returns those of a contest's submissions to public problems that its final board tells
// everyone of, oldest first. Of each it has only the ids, the time, the verdict and the ruling.
func (s *Service) Published(ctx context.Context, host *contest.Contest) ([]*Submission, error) {
	if !host.ResultsArePublic() {
		return nil, nil
	}
	var found []*Submission
	err := s.db.Select(ctx, &found, `SELECT s.id, s.user_id, s.problem_id, s.task_id, s.entrant_id, s.received_at, s.judged_verdict, s.ruling
		FROM submissions s JOIN `+problem.Rows+` p ON p.id = s.problem_id
		WHERE s.contest_id = ? AND s.purpose = ? AND p.is_public ORDER BY s.id`, host.ID, string(ForContest))
	if len(found) == 0 {
		return nil, err
	}
	entrants, err := s.contests.AllEntrants(ctx, host.ID)
	clocks, tasks := map[int64]*score.Clock{}, map[int64]bool{}
	for _, entrant := range entrants {
		if !entrant.Hidden && !entrant.Banned && !entrant.Cheated {
			clocks[entrant.ID] = host.Clock(entrant)
		}
	}
	for _, task := range host.Tasks {
		tasks[task.ID] = !task.Held && task.Withdrawn == ""
	}
	return slices.DeleteFunc(found, func(sent *Submission) bool {
		clock := clocks[sent.EntrantID]
		return clock == nil || !clock.InTime(sent.ReceivedAt.Time) || !tasks[sent.TaskID]
	}), err
}

// AnyTo reports whether any entrant has submitted to a task, or for the task 0 to the contest.
func (s *Service) AnyTo(ctx context.Context, contestID, taskID int64) (bool, error) {
	where, args := "contest_id = ? AND purpose = ?", []any{contestID, string(ForContest)}
	if taskID != 0 {
		where, args = where+" AND task_id = ?", append(args, taskID)
	}
	return s.db.Find(ctx, new(int64), "SELECT id FROM submissions WHERE "+where+" LIMIT 1", args...)
}

// AnyBy reports whether an entrant has submitted.
func (s *Service) AnyBy(ctx context.Context, entrantID int64) (bool, error) {
	return s.db.Find(ctx, new(int64), "SELECT id FROM submissions WHERE entrant_id = ? LIMIT 1", entrantID)
}

// CountBetween counts what entrants sent to a contest from one time up to another.
func (s *Service) CountBetween(ctx context.Context, contestID int64, from, until time.Time) (count int, err error) {
	err = s.db.Get(ctx, &count,
		"SELECT COUNT(*) FROM submissions WHERE contest_id = ? AND purpose = ? AND received_at >= ? AND received_at < ?",
		contestID, string(ForContest), db.At(from), db.At(until))
	return count, err
}
