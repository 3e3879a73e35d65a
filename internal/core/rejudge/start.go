package rejudge

import (
	"cmp"
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// StartInContest starts judging some of a contest's programs again, behind all other work.
func (s *Service) StartInContest(ctx context.Context, seat *contest.Seat, request Request) (*Rejudge, error) {
	where, args := "s.contest_id = ?", []any{seat.ID}
	if request.Task != "" {
		task, err := seat.OpenTask(request.Task)
		if err != nil {
			return nil, err
		}
		where, args, request.Task = where+" AND s.task_id = ?", append(args, task.ID), task.Label
	}
	return s.start(ctx, seat.User, &Rejudge{ContestID: seat.ID, Request: db.AsJSON(request)}, []int64{seat.ID}, where, args)
}

// StartForProblem is StartInContest for a problem's submissions: those outside contests, and those in
// the contests that the user judges.
func (s *Service) StartForProblem(ctx context.Context, by *account.User, target *problem.Problem, request Request) (*Rejudge, error) {
	if request.Task != "" {
		return nil, fault.Invalid("invalid_rejudge", "A task can be chosen only in a contest's rejudge.")
	}
	hosts, err := s.contests.Using(ctx, target.ID)
	if err != nil {
		return nil, err
	}
	var judged []int64
	for _, host := range hosts {
		seat, err := s.contests.Seat(ctx, host, by)
		if err != nil {
			return nil, err
		}
		if seat.Judges() {
			judged = append(judged, host.ID)
		}
	}
	return s.start(ctx, by, &Rejudge{ProblemID: target.ID, Request: db.AsJSON(request)}, judged,
		"s.id IN (SELECT id FROM (SELECT id FROM "+submission.OffBoardRows+" o WHERE problem_id = ? AND "+db.Unindexed("contest_id")+` = 0
			UNION ALL SELECT id FROM `+submission.Rows+" c WHERE contest_id IN (?) AND problem_id = ?) chosen)",
		[]any{target.ID, append([]int64{-1}, judged...), target.ID})
}

// narrow adds the request's conditions, and leaves out what has no program to run.
func (r Request) narrow(where string, args []any) (string, []any, error) {
	and := func(condition string, values ...any) { where, args = where+" AND "+condition, append(args, values...) }
	and("s.purpose IN (?, ?) AND EXISTS (SELECT 1 FROM "+submission.FileRows+" f WHERE f.submission_id = s.id)",
		string(submission.ForContest), string(submission.ForPractice))
	// No worker knows what the request decides, even where that is sent as files.
	and("s.problem_id NOT IN (SELECT id FROM "+problem.Rows+" p WHERE kind IN (?))", spec.KindsDecided(spec.ByRequest))
	// One that still waits will meet the present tests anyway. One that is being judged may not have.
	and("(s.judged_verdict <> 0 OR " + submission.IsUnconfirmed + " OR EXISTS (SELECT 1 FROM " + queue.JobRows +
		" j WHERE j.submission_id = s.id AND j.is_leased))")
	if r.Submission != 0 {
		and("s.id = ?", r.Submission)
	}
	if r.Entrant != 0 {
		and("s.entrant_id = ?", r.Entrant)
	}
	if r.Language != "" {
		and("s.language = ?", r.Language)
	}
	var verdict spec.Verdict
	err := verdict.UnmarshalText([]byte(r.Verdict))
	if verdict != spec.Unjudged {
		// A verdict that is not confirmed yet stands only in its judgement.
		and("(s.judged_verdict = ? OR EXISTS (SELECT 1 FROM "+queue.JudgementRows+
			" v WHERE v.submission_id = s.id AND v.generation = s.generation AND v.verdict = ?))", int64(verdict), int64(verdict))
	}
	return where, args, cmp.Or(err, name.Prose(locale.Say("The reason"), r.Reason, 2000))
}

func (s *Service) start(
	ctx context.Context, by *account.User, rejudge *Rejudge, contestIDs []int64, where string, args []any,
) (*Rejudge, error) {
	where, args, err := rejudge.Request.V.narrow(where, args)
	if err != nil {
		return nil, err
	}
	rejudge.UserID, rejudge.Author, rejudge.State, rejudge.CreatedAt = by.ID, by.Name, Open, db.Now()
	err = s.db.Tx(ctx, func(ctx context.Context) (err error) {
		if err := s.contests.Lock(ctx, contestIDs); err != nil {
			return err
		}
		if err := s.checkChosen(ctx, where, args); err != nil {
			return err
		}
		rejudge.ID, err = s.db.Insert(ctx,
			"INSERT INTO rejudges (contest_id, problem_id, user_id, request, state, created_at) VALUES (?, ?, ?, ?, ?, ?)", rejudge.ContestID,
			rejudge.ProblemID, by.ID, rejudge.Request, string(rejudge.State), rejudge.CreatedAt)
		if err != nil {
			return err
		}
		// A discarded rejudge leaves judgements above the one that counts.
		err = s.db.Exec(ctx, `INSERT INTO rejudge_items (rejudge_id, submission_id, generation)
			SELECT ?, s.id, 1 + COALESCE((SELECT MAX(g.generation) FROM `+queue.JudgementRows+` g
				 WHERE g.submission_id = s.id AND g.generation > s.generation), s.generation)
			FROM `+submission.Rows+` s WHERE `+where, slices.Concat([]any{rejudge.ID}, args)...)
		if err != nil {
			return err
		}
		err = s.queueItems(ctx, rejudge.ID)
		if s.db.IsDuplicate(err) {
			return fault.Conflict("rejudge_overlaps", "Someone has just started to rejudge the same submissions.")
		} else if err != nil {
			return err
		}
		return s.audit.Record(ctx, rejudge.ContestID, by, audit.Action{
			Code: "rejudge_started", Reason: rejudge.Request.V.Reason, Description: locale.Say("Started rejudge %s.", rejudge.ID),
		})
	})
	return rejudge, err
}

// checkChosen refuses a choice that is empty, too large, or shares a submission with an open rejudge.
func (s *Service) checkChosen(ctx context.Context, where string, args []any) error {
	var count int
	switch err := s.db.Get(ctx, &count, "SELECT COUNT(*) FROM "+submission.Rows+" s WHERE "+where, args...); {
	case err != nil:
		return err
	case count == 0:
		return fault.Invalid("nothing_to_rejudge", "No judged program matches, so there is nothing to rejudge.")
	case count > MaxSubmissions:
		return fault.TooLarge("too_many_rejudged", "%d submissions match, and one rejudge takes at most %d. Narrow it by task or language.",
			count, MaxSubmissions)
	}
	var other int64
	overlaps, err := s.db.Find(
		ctx,
		&other,
		`SELECT r.id FROM rejudges r JOIN rejudge_items i ON i.rejudge_id = r.id JOIN `+submission.Rows+` s ON s.id = i.submission_id
		WHERE r.state = 'open' AND `+where+" LIMIT 1",
		args...)
	if overlaps {
		return fault.Conflict("rejudge_overlaps", "Some of these submissions are in rejudge %d. Apply or discard that first.", other)
	}
	return err
}
