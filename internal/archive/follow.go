package archive

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/problem"
	"podium/internal/score"
	"podium/internal/spec"
	"podium/internal/submission"
)

// The functions here run in the transaction of the change that they follow, so the archive is never
// behind it. Each notes which tallies it has outdated, and those are counted again before the commit.

const submissionColumns = "archive_submissions (submission_id, contest_id, user_id, problem_id, only_if_right, is_shown)"

func (s *Service) followNew(ctx context.Context, sent *submission.Submission) error {
	if sent.Verdict() != spec.Unjudged {
		s.outdate(ctx, sent.ProblemID, sent.UserID)
	}
	return s.DB.InsertRows(ctx, submissionColumns, [][]any{{sent.ID, 0, sent.UserID, sent.ProblemID, false, true}})
}

func (s *Service) followVerdict(ctx context.Context, changed *submission.Submission) error {
	known, err := s.DB.Update(ctx, "UPDATE archive_submissions SET is_shown = (? AND (? OR NOT only_if_right)) WHERE submission_id = ?",
		!changed.Ruling.V.Ignored, changed.Verdict() == spec.Accepted, changed.ID)
	if known {
		s.outdate(ctx, changed.ProblemID, changed.UserID)
	}
	return err
}

func (s *Service) followProblem(ctx context.Context, saved *problem.Problem) error {
	// The problem's own row is locked, so nobody else is changing this.
	listed, err := s.DB.Find(ctx, new(int64), "SELECT problem_id FROM archive_problems WHERE problem_id = ?", saved.ID)
	if err != nil || (!listed && !saved.Public) {
		return err
	}
	s.cards.Forget(ctx, "")
	s.outdate(ctx, saved.ID, theCard)
	if listed == saved.Public {
		return nil
	}
	contests, err := s.Contests.Using(ctx, saved.ID)
	for i := 0; i < len(contests) && err == nil; i++ {
		err = s.followContest(ctx, contests[i])
	}
	return err
}

// followContest takes in, or lets go of, the submissions to a contest whose lock the caller holds.
func (s *Service) followContest(ctx context.Context, host *contest.Contest) error {
	wanted, err := s.publicSubmissions(ctx, host)
	if err != nil {
		return err
	}
	var present []submission.Submission
	err = s.DB.Select(ctx, &present, "SELECT submission_id AS id, user_id, problem_id FROM archive_submissions WHERE contest_id = ?", host.ID)
	var gone []int64
	for _, sent := range present {
		if wanted[sent.ID] == nil {
			gone = append(gone, sent.ID)
			s.outdate(ctx, sent.ProblemID, sent.UserID)
		}
		delete(wanted, sent.ID)
	}
	for ids := range slices.Chunk(gone, batchSize) {
		err = cmp.Or(err, s.DB.Exec(ctx, "DELETE FROM archive_submissions WHERE submission_id IN (?)", ids))
	}
	if err != nil {
		return err
	}
	var rows [][]any
	onlyIfRight := host.Rules == event.CTF
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		sent := wanted[id]
		shown := !sent.Ruling.V.Ignored && (sent.Verdict() == spec.Accepted || !onlyIfRight)
		rows = append(rows, []any{id, host.ID, sent.UserID, sent.ProblemID, onlyIfRight, shown})
		s.outdate(ctx, sent.ProblemID, sent.UserID)
	}
	return s.DB.InsertRows(ctx, submissionColumns, rows)
}

// publicSubmissions returns, by id, those of a contest's submissions to public problems that its
// final board tells everyone of.
func (s *Service) publicSubmissions(ctx context.Context, host *contest.Contest) (map[int64]*submission.Submission, error) {
	frozen := host.FreezesAt != nil && host.UnfrozenAt.IsZero()
	if host.FinalizedAt.IsZero() || frozen || host.Visibility != contest.Public || score.BoardIsPrivate(host.Rules, &host.Options) {
		return nil, nil
	}
	var found []*submission.Submission
	err := s.DB.Select(ctx, &found, `SELECT s.id, s.user_id, s.problem_id, s.task_id, s.entrant_id, s.received_at, s.judged_verdict, s.ruling
		FROM submissions s JOIN problems p ON p.id = s.problem_id WHERE s.contest_id = ? AND s.entrant_id + 0 <> 0 AND p.is_public`, host.ID)
	if len(found) == 0 {
		return nil, err
	}
	entrants, err := s.Contests.AllEntrants(ctx, host.ID)
	clocks, tasks := map[int64]*score.Clock{}, map[int64]bool{}
	for _, entrant := range entrants {
		if !entrant.Hidden && !entrant.Banned && !entrant.Cheated {
			clocks[entrant.ID] = host.Clock(entrant)
		}
	}
	for _, task := range host.Tasks {
		tasks[task.ID] = !task.Held && task.Withdrawn == ""
	}
	public := map[int64]*submission.Submission{}
	for _, sent := range found {
		if clock := clocks[sent.EntrantID]; clock != nil && clock.InTime(sent.ReceivedAt.Time) && tasks[sent.TaskID] {
			public[sent.ID] = sent
		}
	}
	return public, err
}

// outdated names a tally, or for the user theCard a problem's card.
type outdated struct{ problemID, userID int64 }

const theCard = 0

func (s *Service) outdate(ctx context.Context, problemID, userID int64) {
	db.Gather(ctx, s, outdated{problemID, userID}, s.catchUp)
}
