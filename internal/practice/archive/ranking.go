package archive

import (
	"context"
	"fmt"

	"podium/internal/people/account"
	"podium/internal/store/db"
)

// Record is how a user has done at all problems, or all users at one.
type Record struct {
	Solved int64 `json:"solved" db:"solved"`
	Tries  int64 `json:"tries" db:"tries" doc:"Judged submissions, up to each first accept."`
}

func (r Record) plus(other Record) Record {
	return Record{r.Solved + other.Solved, r.Tries + other.Tries}
}

// rate is the acceptance rate in hundredths of a percent, which is as finely as it is ranked and shown.
func (r Record) rate() int64 { return r.Solved * 10_000 / max(1, r.Tries) }

// Rate returns the acceptance rate as a percentage.
func (r Record) Rate() string { return fmt.Sprintf("%g%%", float64(r.rate())/100) }

// A sort key is the number solved, the rate, and the low bits of the user's id, inverted. It is thus
// a page's cursor too, and stays below 2^53 up to 65,535 problems solved.
const rateBits, userBits = 14, 23

// standing is equal for those who share a rank.
func (r Record) standing() int64 { return r.Solved<<rateBits | r.rate() }

func (r Record) sortKey(userID int64) int64 {
	if r.Solved == 0 {
		return 0
	}
	return r.standing()<<userBits | ^userID&(1<<userBits-1)
}

// The tiers of ranking_sizes. They let a rank be summed from a few rows, however many users are ahead.
const (
	byStanding = iota
	bySolved
	inAll
)

type bucket struct{ tier, value int64 }

func (r Record) buckets() []bucket {
	if r.Solved == 0 {
		return nil
	}
	return []bucket{{byStanding, r.standing()}, {bySolved, r.Solved}, {inAll, 0}}
}

// rerank adds to some users' records, under the ranking's lock.
func (s *Service) rerank(ctx context.Context, users []int64, gains map[int64]Record) error {
	var stored []struct {
		UserID int64 `db:"user_id"`
		Record
	}
	if err := s.db.Select(ctx, &stored, "SELECT user_id, solved, tries FROM ranking WHERE user_id IN (?)", users); err != nil {
		return err
	}
	before, growth := map[int64]Record{}, map[bucket]int64{}
	for _, row := range stored {
		before[row.UserID] = row.Record
		for _, left := range row.buckets() {
			growth[left]--
		}
	}
	var rows [][]any
	for _, user := range users {
		now := before[user].plus(gains[user])
		for _, entered := range now.buckets() {
			growth[entered]++
		}
		if now.Tries > 0 {
			rows = append(rows, []any{user, now.Solved, now.Tries, now.sortKey(user)})
		}
	}
	if err := s.db.Exec(ctx, "DELETE FROM ranking WHERE user_id IN (?)", users); err != nil {
		return err
	}
	if err := s.db.InsertRows(ctx, "ranking (user_id, solved, tries, sort_key)", rows); err != nil {
		return err
	}
	return s.resize(ctx, growth)
}

func (s *Service) resize(ctx context.Context, growth map[bucket]int64) error {
	for b, by := range growth {
		if by == 0 {
			continue
		}
		known, err := s.db.Update(ctx, "UPDATE ranking_sizes SET size = size + ? WHERE tier = ? AND bucket = ?", by, b.tier, b.value)
		switch {
		case err != nil:
		case !known:
			err = s.db.Exec(ctx, "INSERT INTO ranking_sizes (tier, bucket, size) VALUES (?, ?, ?)", b.tier, b.value, by)
		case by < 0 && b.tier != inAll:
			err = s.db.Exec(ctx, "DELETE FROM ranking_sizes WHERE tier = ? AND bucket = ? AND size = 0", b.tier, b.value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rankOf returns one more than the number of users with a better record, or 0 if nothing is solved.
func (s *Service) rankOf(ctx context.Context, r Record) (rank int64, err error) {
	if r.Solved == 0 {
		return 0, nil
	}
	const sum = "(SELECT COALESCE(SUM(size), 0) FROM ranking_sizes WHERE tier = ? AND bucket > ?"
	err = s.db.Get(ctx, &rank, "SELECT 1 + "+sum+") + "+sum+" AND bucket < ?)", bySolved, r.Solved, byStanding, r.standing(),
		(r.Solved+1)<<rateBits)
	return rank, err
}

// Place is a user's place in the ranking.
type Place struct {
	Rank int64 `json:"rank" doc:"Equal records share one. It is 0 for one who has solved nothing."`
	Person
	Record
	SortKey int64 `json:"-" db:"sort_key"`
}

// Ranking is a page of all who have solved something: by problems solved, and then by acceptance rate.
type Ranking struct {
	Total int64   `json:"total"`
	Rows  []Place `json:"rows"`
	Own   *Place  `json:"own,omitempty" doc:"The caller's place, if they have one."`
}

// Ranking returns a page of the ranking, in at most six queries.
func (s *Service) Ranking(ctx context.Context, user *account.User, page db.Page) (ranking Ranking, next int64, err error) {
	ranking.Rows = []Place{}
	if err := s.db.Get(ctx, &ranking.Total, "SELECT size FROM ranking_sizes WHERE tier = ? AND bucket = 0", inAll); err != nil {
		return ranking, 0, err
	}
	// The page is cut before the join, so that no planner can choose to start from the users.
	err = s.db.Select(ctx, &ranking.Rows, "SELECT "+PersonColumns+`, r.solved, r.tries, r.sort_key
			FROM (SELECT * FROM ranking WHERE sort_key > 0 AND sort_key < ? ORDER BY sort_key DESC LIMIT ?) r
			JOIN `+account.UserRows+` u ON u.id = r.user_id ORDER BY r.sort_key DESC`, page.Below(), page.Fetch())
	if err != nil {
		return ranking, 0, err
	}
	ranking.Rows, next = db.Cut(page, ranking.Rows, func(place Place) int64 { return place.SortKey })
	if err := s.fillRanks(ctx, ranking.Rows); err != nil || user == nil {
		return ranking, next, err
	}
	own, err := s.placeOf(ctx, user)
	if own.Rank != 0 {
		ranking.Own = &own
	}
	return ranking, next, err
}

// fillRanks looks up the first two standings. The first may have begun on an earlier page, but from
// the second on, ranks follow from positions.
func (s *Service) fillRanks(ctx context.Context, rows []Place) (err error) {
	var lookups int
	var offset int64
	for i := 0; i < len(rows) && err == nil; i++ {
		switch row := &rows[i]; {
		case i > 0 && row.standing() == rows[i-1].standing():
			row.Rank = rows[i-1].Rank
		case lookups < 2:
			row.Rank, err = s.rankOf(ctx, row.Record)
			lookups, offset = lookups+1, row.Rank-int64(i)
		default:
			row.Rank = offset + int64(i)
		}
	}
	return err
}

func (s *Service) placeOf(ctx context.Context, user *account.User) (place Place, err error) {
	place.Person = Person{user.Name, user.DisplayName, user.Avatar, string(user.Role)}
	if _, err := s.db.Find(ctx, &place.Record, "SELECT solved, tries FROM ranking WHERE user_id = ?", user.ID); err != nil {
		return place, err
	}
	place.Rank, err = s.rankOf(ctx, place.Record)
	return place, err
}
