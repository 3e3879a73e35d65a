package archive

import (
	"context"
	"slices"

	"podium/internal/core/submission"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/db"
)

// batchSize bounds a list of ids in one statement.
const batchSize = 400

// tally is how a user has done at a problem.
type tally struct {
	UserID    int64 `db:"user_id"`
	ProblemID int64 `db:"problem_id"`
	// Tries counts verdicts up to and including the first accept, so solving a problem again changes nothing.
	Tries  int64 `db:"tries"`
	Solved bool  `db:"is_solved"`
}

func (t tally) record() Record {
	if t.Solved {
		return Record{Solved: 1, Tries: t.Tries}
	}
	return Record{Tries: t.Tries}
}

// catchUp counts again what a transaction has outdated. It reads under the ranking's lock, so of two
// transactions that outdate one tally, the later to commit counts the work of both.
func (s *Service) catchUp(ctx context.Context, changes []outdated) error {
	if err := s.db.Get(ctx, new(int64), "SELECT size FROM ranking_sizes WHERE tier = ? AND bucket = 0"+s.db.ForUpdate(), inAll); err != nil {
		return err
	}
	users := map[int64][]int64{}
	for _, change := range changes {
		affected := []int64{change.userID}
		if change.userID == theCard {
			var err error
			if affected, err = s.storeCard(ctx, change.problemID); err != nil {
				return err
			}
		}
		users[change.problemID] = append(users[change.problemID], affected...)
	}
	for problemID, ids := range users {
		slices.Sort(ids)
		for batch := range slices.Chunk(slices.Compact(ids), batchSize) {
			if err := s.retally(ctx, problemID, batch); err != nil {
				return err
			}
		}
	}
	return nil
}

// storeCard brings a problem's card up to date. If that lists or unlists it, it returns all who have tried it.
func (s *Service) storeCard(ctx context.Context, problemID int64) (affected []int64, err error) {
	saved, err := s.problems.ByID(ctx, problemID)
	if err != nil {
		return nil, err
	}
	if saved.Public {
		document := db.AsJSON(cardOf(saved))
		if listed, err := s.db.Update(ctx, "UPDATE archive_problems SET card = ? WHERE problem_id = ?", document, problemID); listed ||
			err != nil {
			return nil, err
		}
		err = s.db.Exec(ctx, "INSERT INTO archive_problems (problem_id, card, solvers, tries) VALUES (?, ?, 0, 0)", problemID, document)
	} else {
		err = s.db.Exec(ctx, "DELETE FROM archive_problems WHERE problem_id = ?", problemID)
	}
	if err != nil {
		return nil, err
	}
	err = s.db.Select(ctx, &affected, "SELECT DISTINCT user_id FROM archive_submissions WHERE problem_id = ?", problemID)
	return affected, err
}

// retally counts some users' submissions to a problem, and passes the differences on to the problem
// and the ranking.
func (s *Service) retally(ctx context.Context, problemID int64, users []int64) error {
	fresh, err := s.count(ctx, problemID, users)
	if err != nil {
		return err
	}
	var stored []tally
	if err := s.db.Select(ctx, &stored, "SELECT user_id, tries, is_solved FROM archive_tallies WHERE user_id IN (?) AND problem_id = ?",
		users, problemID); err != nil {
		return err
	}
	gains := map[int64]Record{}
	for _, old := range stored {
		gains[old.UserID] = Record{Solved: -old.record().Solved, Tries: -old.Tries}
	}
	var total Record
	var changed []int64
	var rows [][]any
	for _, user := range users {
		now := fresh[user]
		gains[user] = gains[user].plus(now.record())
		if gains[user] == (Record{}) {
			continue
		}
		changed, total = append(changed, user), total.plus(gains[user])
		if now.Tries > 0 {
			rows = append(rows, []any{user, problemID, now.Tries, now.Solved})
		}
	}
	if len(changed) == 0 {
		return nil
	}
	if err := s.db.Exec(ctx, "DELETE FROM archive_tallies WHERE user_id IN (?) AND problem_id = ?", changed, problemID); err != nil {
		return err
	}
	if err := s.db.InsertRows(ctx, "archive_tallies (user_id, problem_id, tries, is_solved)", rows); err != nil {
		return err
	}
	if err := s.db.Exec(ctx, "UPDATE archive_problems SET solvers = solvers + ?, tries = tries + ? WHERE problem_id = ?", total.Solved,
		total.Tries, problemID); err != nil {
		return err
	}
	return s.rerank(ctx, changed, gains)
}

// count makes tallies from the submissions. A problem that is not public has none.
func (s *Service) count(ctx context.Context, problemID int64, users []int64) (map[int64]tally, error) {
	var verdicts []struct {
		UserID  int64        `db:"user_id"`
		Verdict spec.Verdict `db:"verdict"`
	}
	err := s.db.Select(ctx, &verdicts,
		"SELECT a.user_id, s.verdict"+fromShown+`AND a.user_id IN (?) AND a.problem_id = ? AND s.verdict NOT IN (0, ?)
		ORDER BY s.received_at, s.id`, users, problemID, int64(spec.SystemError))
	tallies := map[int64]tally{}
	for _, sent := range verdicts {
		if before := tallies[sent.UserID]; !before.Solved {
			tallies[sent.UserID] = tally{Tries: before.Tries + 1, Solved: sent.Verdict == spec.Accepted}
		}
	}
	return tallies, err
}

// fromShown is the source of every figure and list: the submissions s that anyone may know of, with
// their authors u. Further conditions follow it.
const fromShown = ` FROM archive_submissions a JOIN archive_problems p ON p.problem_id = a.problem_id
	JOIN ` + submission.Rows + ` s ON s.id = a.submission_id
	JOIN ` + account.UserRows + ` u ON u.id = a.user_id WHERE a.is_shown `
