// Package webhook tells other systems of a contest's bloods and released tasks. All that it says comes
// from the public board, and it says nothing while that is frozen. It knows no submission and no flag.
package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"slices"
	"strconv"
	"sync"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// MaxPerContest bounds a contest's webhooks.
const MaxPerContest = 10

// Format is the form of a message.
type Format string

// The formats.
const (
	Plain   Format = "json"
	Discord Format = "discord"
)

// Settings is what a jury chooses for a webhook.
type Settings struct {
	URL      string `json:"url" maxLength:"2000"`
	Format   Format `json:"format,omitempty" enum:"json,discord" doc:"json by default."`
	Bloods   *int   `json:"bloods,omitempty" minimum:"0" maximum:"3" doc:"How many of each task's first solves are announced; 3 by default."`
	Releases bool   `json:"releases,omitempty" doc:"Announces tasks as they open."`
}

// Hook is a stored webhook.
type Hook struct {
	ID       int64             `db:"id"`
	Settings db.JSON[Settings] `db:"settings"`
	// Secret signs its messages.
	Secret  string `db:"secret"`
	Trusted bool   `db:"is_trusted"`
}

// Service holds the webhooks of a site.
type Service struct {
	db       *db.DB
	ledger   *ledger.Ledger
	boards   *live.Boards
	audit    *audit.Log
	contests *contest.Service

	hooks *cache.Cache[[]Hook]

	mu      sync.Mutex
	stirred map[int64]bool
	wake    chan struct{}
}

// New returns the webhooks in a database. They are called once Run is.
func New(
	database *db.DB, messages *bus.Bus, ledgers *ledger.Ledger, boards *live.Boards, log *audit.Log, contests *contest.Service,
) *Service {
	return &Service{
		db:       database,
		ledger:   ledgers,
		boards:   boards,
		audit:    log,
		contests: contests,
		hooks:    cache.New[[]Hook](messages, "webhooks", 2000),
		stirred:  map[int64]bool{},
		wake:     make(chan struct{}, 1),
	}
}

// Follow is told of the entries that this node commits, and looks for news unless all are wrong flags.
func (s *Service) Follow(contestID int64, entries []event.Entry) {
	if slices.ContainsFunc(entries, func(e event.Entry) bool { return e.Kind != event.KindFlag || e.Verdict == spec.Accepted }) {
		s.stir(contestID)
	}
}

func (s *Service) of(ctx context.Context, contestID int64) ([]Hook, error) {
	return s.hooks.Get(ctx, strconv.FormatInt(contestID, 10), func(ctx context.Context) (hooks []Hook, err error) {
		err = s.db.Select(ctx, &hooks, "SELECT id, settings, secret, is_trusted FROM webhooks WHERE contest_id = ? ORDER BY id", contestID)
		return hooks, err
	})
}

func (s *Service) byID(ctx context.Context, contestID, id int64) (Hook, error) {
	hooks, err := s.of(ctx, contestID)
	if i := slices.IndexFunc(hooks, func(hook Hook) bool { return hook.ID == id }); i >= 0 {
		return hooks[i], nil
	}
	return Hook{}, cmp.Or(err, fault.NotFound("webhook_not_found", "The contest has no webhook %d.", id))
}

// Host is the part of the address that may be shown. The rest is often a secret.
func (h Hook) Host() string {
	address, err := url.Parse(h.Settings.V.URL)
	if err != nil {
		return ""
	}
	return address.Host
}

// Create adds a webhook, which announces what happens from now on.
func (s *Service) Create(ctx context.Context, seat *contest.Seat, settings Settings) (hook Hook, err error) {
	if address, err := url.Parse(
		settings.URL,
	); err != nil || address.Hostname() == "" ||
		(address.Scheme != "http" && address.Scheme != "https") {
		return hook, fault.Invalid("invalid_url", "A webhook's address must begin with https:// or http:// and name a host.")
	}
	settings.Format, settings.Bloods = cmp.Or(settings.Format, Plain), cmp.Or(settings.Bloods, new(3))
	hook = Hook{Settings: db.AsJSON(settings), Secret: rand.Text(), Trusted: seat.User.IsAdmin()}
	past, err := s.news(ctx, seat.ID)
	if err != nil {
		return hook, err
	}
	err = s.change(ctx, seat, "webhook_added", locale.Say("Added a webhook to %s.", hook.Host()), func(ctx context.Context) error {
		if hooks, err := s.of(ctx, seat.ID); err != nil || len(hooks) >= MaxPerContest {
			return cmp.Or(err, fault.Conflict("too_many_webhooks", "A contest can have at most %d webhooks.", MaxPerContest))
		}
		hook.ID, err = s.db.Insert(ctx, "INSERT INTO webhooks (contest_id, settings, secret, is_trusted) VALUES (?, ?, ?, ?)", seat.ID,
			hook.Settings, hook.Secret, hook.Trusted)
		if err != nil {
			return err
		}
		known := past.messages(seat.Contest, settings, nil)
		for i := range known {
			known[i].body = ""
		}
		return s.enqueue(ctx, hook, known)
	})
	return hook, err
}

// Delete removes a webhook with what it has not sent yet.
func (s *Service) Delete(ctx context.Context, seat *contest.Seat, id int64) error {
	hook, err := s.byID(ctx, seat.ID, id)
	if err != nil {
		return err
	}
	return s.change(ctx, seat, "webhook_removed", locale.Say("Removed the webhook to %s.", hook.Host()), func(ctx context.Context) error {
		if err := s.db.Exec(ctx, "DELETE FROM webhook_deliveries WHERE webhook_id = ?", id); err != nil {
			return err
		}
		return s.db.Exec(ctx, "DELETE FROM webhooks WHERE id = ?", id)
	})
}

func (s *Service) change(
	ctx context.Context, seat *contest.Seat, code string, description locale.Phrase, work func(context.Context) error,
) error {
	defer s.stir(seat.ID)
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		if err := work(ctx); err != nil {
			return nil, err
		}
		s.hooks.Forget(ctx, strconv.FormatInt(seat.ID, 10))
		return nil, s.audit.Record(ctx, seat.ID, seat.User, audit.Action{Code: code, Description: description})
	})
}

// Status is a webhook as its jury sees it.
type Status struct {
	ID       int64  `json:"id"`
	Host     string `json:"host"`
	Format   Format `json:"format"`
	Bloods   int    `json:"bloods"`
	Releases bool   `json:"releases"`
	Sent     int    `json:"sent"`
	Waiting  int    `json:"waiting"`
	Failed   int    `json:"failed" doc:"Given up."`
	Failure  string `json:"failure,omitempty" doc:"Why the latest message that has not arrived did not."`
}

// List returns a contest's webhooks, with what became of their messages.
func (s *Service) List(ctx context.Context, contestID int64) (all []Status, err error) {
	hooks, err := s.of(ctx, contestID)
	if err != nil {
		return nil, err
	}
	for _, hook := range hooks {
		var deliveries []delivery
		if err := s.db.Select(ctx, &deliveries, "SELECT due_at, failure FROM webhook_deliveries WHERE webhook_id = ? AND body <> '' ORDER BY id",
			hook.ID); err != nil {
			return nil, err
		}
		settings := hook.Settings.V
		status := Status{ID: hook.ID, Host: hook.Host(), Format: settings.Format, Bloods: *settings.Bloods, Releases: settings.Releases}
		for _, one := range deliveries {
			switch status.Failure = cmp.Or(one.Failure, status.Failure); {
			case !one.DueAt.IsZero():
				status.Waiting++
			case one.Failure != "":
				status.Failed++
			default:
				status.Sent++
			}
		}
		all = append(all, status)
	}
	return all, nil
}

// Test sends a webhook a message at once, and says why it did not arrive.
func (s *Service) Test(ctx context.Context, seat *contest.Seat, id int64) error {
	hook, err := s.byID(ctx, seat.ID, id)
	if err != nil {
		return err
	}
	body := hook.Settings.V.Format.encode(payload{Event: "test", Contest: seat.Slug}, "This is a test from "+escape(seat.Title)+".")
	if _, err := post(ctx, hook, "test-"+rand.Text(), body); err != nil {
		return fault.Conflict("webhook_failed", "The message did not arrive: %s", err.Error())
	}
	return nil
}
