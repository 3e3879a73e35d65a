package verification

import (
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/hall/claim"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

const (
	fromUnconfirmed = "FROM " + submission.Rows + " s WHERE s.contest_id = ? AND s.entrant_id <> 0 AND " + submission.IsUnconfirmed
	// A ruling outranks the judge's verdict, which then stays held but waits for nobody.
	fromWaiting = fromUnconfirmed + " AND s.ruling IS NULL"
)

// Waiting is a submission with the result that waits for a judge.
type Waiting struct {
	Submission submission.View `json:"submission"`
	Generation int32           `json:"generation"`
	Verdict    spec.Verdict    `json:"verdict"`
	Score      spec.Score      `json:"score"`
	TimeMS     int64           `json:"time_ms"`
	Claim      *claim.Claim    `json:"claim,omitempty"`
}

// Count returns how many of a contest's verdicts wait for a judge.
func (s *Service) Count(ctx context.Context, contestID int64) (count int, err error) {
	err = s.db.Get(ctx, &count, "SELECT COUNT(*) "+fromWaiting, contestID)
	return count, err
}

// List returns, for the jury, the verdicts that wait, oldest first.
func (s *Service) List(ctx context.Context, seat *contest.Seat, page db.Page) (listed []Waiting, next int64, _ error) {
	var ids []int64
	if err := s.db.Select(ctx, &ids, "SELECT s.id "+fromWaiting+" AND s.id > ? ORDER BY s.id LIMIT ?", seat.ID, page.After,
		page.Fetch()); err != nil {
		return nil, 0, err
	}
	ids, next = db.Cut(page, ids, func(id int64) int64 { return id })
	claims, err := s.claims.On(ctx, seat, claim.Submission)
	if err != nil {
		return nil, 0, err
	}
	for _, id := range ids {
		held, err := s.submissions.ByID(ctx, id)
		if err != nil {
			return nil, 0, err
		}
		view, err := s.submissions.View(ctx, seat.User, held)
		if err != nil {
			return nil, 0, err
		}
		judgement, err := s.queue.Judgement(ctx, id, held.Generation)
		if err != nil {
			return nil, 0, err
		}
		result := judgement.Result.V
		listed = append(listed, Waiting{view, held.Generation, result.Verdict, result.Score, result.TimeMS, claims[id]})
	}
	return listed, next, nil
}

// TakeNext claims, for a judge, the oldest waiting verdict that no other judge has.
func (s *Service) TakeNext(ctx context.Context, seat *contest.Seat) (id int64, err error) {
	err = s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		claims, err := s.claims.On(ctx, seat, claim.Submission)
		if err != nil {
			return nil, err
		}
		var ids []int64
		if err := s.db.Select(ctx, &ids, "SELECT s.id "+fromWaiting+" ORDER BY s.id LIMIT ?", seat.ID, len(claims)+1); err != nil {
			return nil, err
		}
		free := slices.IndexFunc(ids, func(id int64) bool { return claims[id] == nil || claims[id].Mine })
		if free < 0 {
			return nil, fault.Conflict("nothing_to_confirm", "No verdict waits that another judge has not claimed.")
		}
		id = ids[free]
		return nil, s.claims.Take(ctx, seat, claim.Submission, id, false)
	})
	return id, err
}
