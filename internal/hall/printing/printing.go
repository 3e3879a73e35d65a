// Package printing owns the texts that entrants send to the hall's printer, the jury's queue of
// them, and the operator's command that prints them. It knows nothing of printers.
package printing

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/people/audit"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/standings/score"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/limit"
	"podium/internal/store/setting"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

const (
	// Topic is the notice that pages get of a change to a printout.
	Topic = "printouts"
	// DefaultQuota is how many pages an entrant may print in a contest.
	DefaultQuota = 200
)

// Mode says whether a contest's entrants may print.
type Mode string

// The modes.
const (
	Off Mode = "off"
	// AtOnce prints what is sent, and Approved only what the jury lets through.
	AtOnce   Mode = "at_once"
	Approved Mode = "approved"
)

// Rules is what a contest's jury has chosen.
type Rules struct {
	Mode  Mode `json:"mode" enum:"off,at_once,approved"`
	Quota int  `json:"quota,omitempty" minimum:"1" maximum:"100000" doc:"The pages that one entrant may print; 200 by default."`
}

// Status is where a printout stands.
type Status string

// The statuses, in the order in which a printout passes them.
const (
	Held      Status = "held"
	Queued    Status = "queued"
	Printing  Status = "printing"
	Printed   Status = "printed"
	Delivered Status = "delivered"
	Failed    Status = "failed"
	Rejected  Status = "rejected"
)

// Printout is a text that was sent to the printer.
type Printout struct {
	ID        int64   `json:"id" db:"id"`
	ContestID int64   `json:"-" db:"contest_id"`
	EntrantID int64   `json:"entrant" db:"entrant_id"`
	Name      string  `json:"name" db:"name"`
	Pages     int     `json:"pages" db:"pages"`
	Status    Status  `json:"status" db:"status" doc:"held, queued, printing, printed, delivered, failed or rejected."`
	Failure   string  `json:"failure,omitempty" db:"failure" doc:"What the command said; for the jury only."`
	SentAt    db.Time `json:"sent_at" db:"sent_at"`
	// Entrant is nil if it has been removed.
	Entrant *contest.Entrant `json:"-" db:"-"`
}

// Service holds the printouts of a site.
type Service struct {
	db       *db.DB
	bus      *bus.Bus
	ledger   *ledger.Ledger
	boards   *live.Boards
	audit    *audit.Log
	contests *contest.Service

	command Command
	rules   *setting.Store[Rules]
	sent    *limit.Limiter
}

// New returns the printouts of a site. Without a command nobody can print.
func New(
	database *db.DB, messages *bus.Bus, ledgers *ledger.Ledger, boards *live.Boards, log *audit.Log, contests *contest.Service,
	command Command,
) *Service {
	return &Service{
		db:       database,
		bus:      messages,
		ledger:   ledgers,
		boards:   boards,
		audit:    log,
		contests: contests,
		command:  command,
		rules:    setting.New[Rules](database, messages, "printing"),
		sent:     limit.New(10, 30*time.Second).Across(messages, "printouts"),
	}
}

// HasPrinter reports whether the operator has named a command.
func (s *Service) HasPrinter() bool { return len(s.command.Words) > 0 }

// Rules returns a contest's rules, usually without a query.
func (s *Service) Rules(ctx context.Context, contestID int64) (rules Rules, err error) {
	if s.HasPrinter() {
		rules, err = s.rules.Get(ctx, strconv.FormatInt(contestID, 10))
	}
	return Rules{cmp.Or(rules.Mode, Off), cmp.Or(rules.Quota, DefaultQuota)}, err
}

// SetRules stores a judge's choice.
func (s *Service) SetRules(ctx context.Context, seat *contest.Seat, chosen Rules) error {
	if !s.HasPrinter() {
		return fault.Conflict("no_printer", "This site has no printer. Its operator names one with --print-command.")
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		_, err := s.rules.Update(ctx, strconv.FormatInt(seat.ID, 10), func(rules *Rules) error {
			*rules = chosen
			return nil
		})
		if err != nil {
			return err
		}
		return s.audit.Record(ctx, seat.ID, seat.User, audit.Action{
			Code:        "printing_changed",
			Description: locale.Say("Set printing to %s, with %s pages for each entrant.", chosen.Mode, cmp.Or(chosen.Quota, DefaultQuota)),
		})
	})
}

// Send takes a text from the caller's entrant, from before the start, when halls try their printer,
// until the end.
func (s *Service) Send(ctx context.Context, seat *contest.Seat, title, text string) (Printout, error) {
	sent := Printout{ContestID: seat.ID, EntrantID: seat.EntrantID(), Name: title, Status: Queued}
	rules, err := s.Rules(ctx, seat.ID)
	switch {
	case err != nil:
		return sent, err
	case seat.Entrant == nil:
		return sent, contest.ErrNotEntered
	case rules.Mode == Off:
		return sent, fault.Conflict("printing_off", "This contest has no printing.")
	case seat.Clock(seat.Entrant).Phase(time.Now()) == score.Ended:
		return sent, fault.Conflict("contest_ended", "The contest has ended, so nothing more is printed.")
	case rules.Mode == Approved:
		sent.Status = Held
	}
	if text, sent.Pages, err = layOut(text); err != nil {
		return sent, err
	}
	if err := name.Line(locale.Say("The name"), &sent.Name); err != nil {
		return sent, err
	}
	if wait := s.sent.Take(strconv.FormatInt(sent.EntrantID, 10)); wait > 0 {
		return sent, fault.TooFast(wait, "too_many_printouts", "You have sent many printouts. Try again in %d s.", fault.Seconds(wait))
	}
	// The contest's lock keeps teammates from passing the quota together.
	err = s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		if _, err := s.contests.CurrentEntrant(ctx, seat); err != nil {
			return nil, err
		}
		used, err := s.PagesUsed(ctx, seat)
		if err != nil {
			return nil, err
		}
		if used+sent.Pages > rules.Quota {
			return nil, fault.Conflict("print_quota", "This takes %d pages, and you have %d left. Ask the jury for more.", sent.Pages,
				max(0, rules.Quota-used))
		}
		sent.SentAt = db.Now()
		sent.ID, err = s.db.Insert(ctx,
			`INSERT INTO printouts (contest_id, entrant_id, user_id, name, text, pages, status, failure, sent_at, changed_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, '', ?, ?)`, seat.ID, sent.EntrantID, seat.User.ID, sent.Name, text, sent.Pages, string(sent.Status),
			sent.SentAt, sent.SentAt)
		db.AfterCommit(ctx, func() { s.announce(sent) })
		return nil, err
	})
	return sent, err
}

// PagesUsed counts the pages that the caller's entrant has sent, rejected ones aside.
func (s *Service) PagesUsed(ctx context.Context, seat *contest.Seat) (pages int, err error) {
	err = s.db.Get(ctx, &pages, "SELECT COALESCE(SUM(pages), 0) FROM printouts WHERE contest_id = ? AND entrant_id = ? AND status <> ?",
		seat.ID, seat.EntrantID(), string(Rejected))
	return pages, err
}

func (s *Service) announce(p Printout) {
	s.bus.Publish(wakeTopic, "")
	s.boards.Notify(p.ContestID, live.Jury, Topic)
	s.boards.Notify(p.ContestID, live.Entrant(p.EntrantID), Topic)
}
