package submission

import (
	"context"
	"time"

	"github.com/jmoiron/sqlx"

	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/job"
	"podium/internal/spec"
)

// Scored is all of a stored submission that a board depends on.
type Scored struct {
	// Judgement has the verdict spec.Unjudged while its generation is awaited.
	event.Judgement
	EntrantID, TaskID int64
	ReceivedAt        time.Time
	Flag              bool
	Ruling            event.Ruling
}

// Entries returns what a ledger would record of the submission.
func (s Scored) Entries() []event.Entry {
	entries := []event.Entry{event.Submit(s.ReceivedAt, s.Submission, s.EntrantID, s.TaskID)}
	if s.Flag {
		entries[0] = event.Flag(s.ReceivedAt, s.Submission, s.EntrantID, s.TaskID, s.Verdict)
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

// sentBetween has sums to keep the planner on the indexes of ofEntrantOrUser.
const sentBetween = ofEntrantOrUser + " AND s.user_id + 0 = ? AND s.contest_id + 0 = ? AND s.received_at >= ? AND s.received_at < ?"

// SentBetween returns what the caller sent to a contest from one time up to another, for any purpose.
func (s *Service) SentBetween(ctx context.Context, seat *contest.Seat, from, until time.Time) ([]Scored, error) {
	return s.selectScored(ctx, seat.Contest, sentBetween, seat.EntrantID(), seat.User.ID, seat.User.ID, seat.ID, db.At(from), db.At(until))
}

func (s *Service) selectScored(ctx context.Context, host *contest.Contest, where string, args ...any) (all []Scored, err error) {
	// Whole results are large, and only their subtasks can matter.
	result := "(SELECT j.result FROM judgements j WHERE j.submission_id = s.id AND j.generation = s.generation)"
	if host.PassOrFail() {
		result = "NULL"
	}
	err = s.DB.Each(ctx, func(rows *sqlx.Rows) error {
		var (
			one      Scored
			received db.Time
			kind     spec.Kind
			ruling   db.JSON[event.Ruling]
			judged   db.JSON[struct{ Subtasks []spec.Score }]
		)
		err := rows.Scan(&one.Submission, &one.EntrantID, &one.TaskID, &received, &kind, &one.Generation, &one.Verdict, &one.Score, &ruling, &judged)
		one.ReceivedAt, one.Flag, one.Ruling, one.Subtasks = received.Time, kind == spec.Flag, ruling.V, judged.V.Subtasks
		all = append(all, one)
		return err
	}, `SELECT s.id, s.entrant_id, s.task_id, s.received_at, p.kind, s.generation, s.judged_verdict, s.score, s.ruling, `+result+`
		FROM submissions s JOIN problems p ON p.id = s.problem_id WHERE `+where+" ORDER BY s.id", args...)
	return all, err
}

// Reissue repeats the judgement that counts under a generation above the given one and above all
// that are stored or awaited, so that it outranks what a ledger holds. It needs the contest's lock.
func (s *Service) Reissue(ctx context.Context, judgement event.Judgement, above int32) (event.Judgement, error) {
	id, old := judgement.Submission, judgement.Generation
	var highest int32
	err := s.DB.Get(ctx, &highest, `SELECT COALESCE(MAX(generation), 0) FROM (SELECT generation FROM judgements WHERE submission_id = ?
		UNION ALL SELECT generation FROM jobs WHERE submission_id = ?) known`, id, id)
	if err != nil {
		return judgement, err
	}
	judgement.Generation = max(above, old, highest) + 1
	err = s.DB.Exec(ctx, `INSERT INTO judgements (submission_id, generation, revision_id, worker_id, verdict, score, result, failure, judged_at)
		SELECT submission_id, generation + ?, revision_id, worker_id, verdict, score, result, failure, judged_at
		FROM judgements WHERE submission_id = ? AND generation = ?`, judgement.Generation-old, id, old)
	if err != nil {
		return judgement, err
	}
	return judgement, s.DB.Exec(ctx, "UPDATE submissions SET generation = ? WHERE id = ?", judgement.Generation, id)
}

// LanguagesFrom returns, by id, the language of each submission to a contest from an id on.
func (s *Service) LanguagesFrom(ctx context.Context, contestID, firstID int64) (map[int64]string, error) {
	languages := map[int64]string{}
	err := s.DB.Each(ctx, func(rows *sqlx.Rows) error {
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

// Results returns the judge's whole result for each of a few hundred judgements, by submission.
func (s *Service) Results(ctx context.Context, generations map[int64]int32) (map[int64]job.Result, error) {
	results, ids := map[int64]job.Result{}, []int64{0}
	for id := range generations {
		ids = append(ids, id)
	}
	err := s.DB.Each(ctx, func(rows *sqlx.Rows) error {
		var (
			id         int64
			generation int32
			result     db.JSON[job.Result]
		)
		err := rows.Scan(&id, &generation, &result)
		if generations[id] == generation {
			results[id] = result.V
		}
		return err
	}, "SELECT submission_id, generation, result FROM judgements WHERE submission_id IN (?)", ids)
	return results, err
}

// Foreign is a submission that another system took and judged. It has no files.
type Foreign struct {
	Task       *contest.Task
	EntrantID  int64
	Language   string
	ReceivedAt time.Time
	Verdict    spec.Verdict
	Score      spec.Score
	Ignored    bool
}

// Adopt stores another system's submissions and their entries, under the name of whoever imports them.
func (s *Service) Adopt(ctx context.Context, seat *contest.Seat, submissions []Foreign) error {
	return s.Ledger.Write(ctx, seat.ID, func(ctx context.Context) (entries []event.Entry, err error) {
		for _, foreign := range submissions {
			stored := &Submission{
				Purpose: ForContest, UserID: seat.User.ID, ProblemID: foreign.Task.ProblemID, ContestID: seat.ID, TaskID: foreign.Task.ID,
				EntrantID: foreign.EntrantID, Language: foreign.Language, ReceivedAt: db.At(foreign.ReceivedAt),
				Generation: 1, JudgedVerdict: foreign.Verdict, JudgedScore: foreign.Score,
			}
			if err := s.insert(ctx, stored, nil, retry{}); err != nil {
				return nil, err
			}
			scored := Scored{
				Judgement: event.Judgement{Submission: stored.ID, Generation: 1, Verdict: foreign.Verdict, Score: foreign.Score},
				EntrantID: foreign.EntrantID, TaskID: foreign.Task.ID, ReceivedAt: stored.ReceivedAt.Time, Ruling: event.Ruling{Ignored: foreign.Ignored},
			}
			if foreign.Ignored {
				if err := s.DB.Exec(ctx, "UPDATE submissions SET ruling = ? WHERE id = ?", db.AsJSON(scored.Ruling), stored.ID); err != nil {
					return nil, err
				}
			}
			entries = append(entries, scored.Entries()...)
		}
		return entries, nil
	})
}
