package printing

import (
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

const selectPrintouts = "SELECT id, contest_id, entrant_id, name, pages, status, failure, sent_at FROM printouts "

// Filter narrows a list of printouts.
type Filter struct {
	db.Page
	Open bool `query:"open" doc:"Only those that are neither delivered nor rejected."`
}

// List returns the caller's printouts, or for the jury everyone's, newest first.
func (s *Service) List(ctx context.Context, seat *contest.Seat, filter Filter) (printouts []Printout, next int64, err error) {
	err = s.db.Select(ctx, &printouts,
		selectPrintouts+"WHERE contest_id = ? AND (? OR entrant_id = ?) AND (? OR status NOT IN (?)) AND id < ? ORDER BY id DESC LIMIT ?",
		seat.ID, seat.Observes(), seat.EntrantID(), !filter.Open, []string{string(Delivered), string(Rejected)}, filter.Below(), filter.Fetch())
	printouts, next = db.Cut(filter.Page, printouts, func(p Printout) int64 { return p.ID })
	for i := 0; i < len(printouts) && err == nil; i++ {
		if !seat.Observes() {
			printouts[i].Failure = ""
		}
		printouts[i].Entrant, err = s.contests.EntrantIfAny(ctx, seat.ID, printouts[i].EntrantID)
	}
	return printouts, next, err
}

func (s *Service) find(ctx context.Context, contestID, id int64) (printout Printout, err error) {
	found, err := s.db.Find(ctx, &printout, selectPrintouts+"WHERE id = ? AND contest_id = ?", id, contestID)
	if err == nil && !found {
		err = fault.NotFound("printout_not_found", "The contest has no printout %d.", id)
	}
	return printout, err
}

// Sheet returns a printout as the command gets it, for the jury.
func (s *Service) Sheet(ctx context.Context, seat *contest.Seat, id int64) (string, error) {
	printout, err := s.find(ctx, seat.ID, id)
	if err != nil {
		return "", err
	}
	return s.sheet(ctx, &printout)
}

// movesFrom lists, for each status that the jury can give, those that a printout may have before.
var movesFrom = map[Status][]Status{
	Queued:    {Held, Printed, Delivered, Failed, Rejected},
	Delivered: {Held, Printed, Failed},
	Rejected:  {Held, Queued, Failed},
}

// CanBecome reports whether the jury can give the printout a status.
func (p Printout) CanBecome(status Status) bool { return slices.Contains(movesFrom[status], p.Status) }

// Move lets a judge print a printout, for the first time or again, note its delivery or reject it.
func (s *Service) Move(ctx context.Context, seat *contest.Seat, id int64, apply func(*Status) error) (Printout, error) {
	printout, err := s.find(ctx, seat.ID, id)
	if err != nil {
		return printout, err
	}
	moved, status := false, printout.Status
	if err := apply(&status); err != nil {
		return printout, err
	}
	if printout.CanBecome(status) {
		moved, err = s.advance(ctx, &printout, status, "")
	}
	if err == nil && !moved {
		err = fault.Conflict("printout_moved", "Printout %d has moved on, so that is no longer possible.", id)
	}
	return printout, err
}

// advance changes a printout's status, unless another judge or node has changed it first.
func (s *Service) advance(ctx context.Context, p *Printout, status Status, failure string) (bool, error) {
	moved, err := s.db.Update(ctx, "UPDATE printouts SET status = ?, failure = ?, changed_at = ? WHERE id = ? AND status = ?",
		string(status), failure, db.Now(), p.ID, string(p.Status))
	if moved {
		p.Status, p.Failure = status, failure
		s.announce(*p)
	}
	return moved, err
}
