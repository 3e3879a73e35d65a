// Package examdevice ties each student of an exam to the first device on which they begin it. It does not know how a device is
// told from another.
package examdevice

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Tie is a student's device, and the last other one that was refused.
type Tie struct {
	UserID      int64  `json:"-" db:"user_id"`
	Name        string `json:"name" db:"name"`
	DisplayName string `json:"display_name,omitempty" db:"display_name"`
	Key         string `json:"-" db:"device_key"`
	account.Place
	TiedAt         db.Time `json:"tied_at" db:"tied_at"`
	RefusedBrowser string  `json:"refused_browser,omitempty" db:"refused_browser"`
	RefusedAddress string  `json:"refused_address,omitempty" db:"refused_address"`
	RefusedAt      db.Time `json:"refused_at,omitzero" required:"false" db:"refused_at"`
}

const selectTies = `SELECT d.user_id, u.name, u.display_name, d.device_key, d.browser, d.address, d.tied_at, d.refused_browser,
	d.refused_address, d.refused_at FROM exam_devices d JOIN ` + account.UserRows + " u ON u.id = d.user_id WHERE d.contest_id = ? "

// Service holds the ties of a site.
type Service struct {
	db    *db.DB
	audit *audit.Log
	// ties has the zero Tie for a student who has not begun.
	ties *cache.Cache[Tie]
}

// New returns the ties in a database.
func New(database *db.DB, messages *bus.Bus, log *audit.Log) *Service {
	return &Service{database, log, cache.New[Tie](messages, "exam-devices", 50_000)}
}

func key(contestID, userID int64) string { return fmt.Sprint(contestID, "/", userID) }

func (s *Service) read(ctx context.Context, seat *contest.Seat) (tie Tie, err error) {
	_, err = s.db.Find(ctx, &tie, selectTies+"AND d.user_id = ?", seat.ID, seat.User.ID)
	return tie, err
}

func (s *Service) tieOf(ctx context.Context, seat *contest.Seat) (Tie, error) {
	return s.ties.Get(ctx, key(seat.ID, seat.User.ID), func(ctx context.Context) (Tie, error) { return s.read(ctx, seat) })
}

func refusal(seat *contest.Seat) error {
	return fault.Forbidden("other_device",
		"You began %s on another device or in another browser. Go on there, or ask your teacher to release it.", seat.Title)
}

// Check refuses a caller who is tied to another device, and shows that to the jury. Otherwise it usually makes no query.
func (s *Service) Check(ctx context.Context, seat *contest.Seat) error {
	tie, err := s.tieOf(ctx, seat)
	if err != nil || tie.Key == "" || tie.Key == seat.Device.Key {
		return err
	}
	// A page that stays open asks again and again.
	if time.Since(tie.RefusedAt.Time) > time.Minute {
		err = s.noteRefusal(ctx, seat, tie)
	}
	return cmp.Or(err, refusal(seat))
}

func (s *Service) noteRefusal(ctx context.Context, seat *contest.Seat, tie Tie) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		s.ties.Forget(ctx, key(seat.ID, seat.User.ID))
		noted, err := s.db.Update(ctx, `UPDATE exam_devices SET refused_browser = ?, refused_address = ?, refused_at = ?
			WHERE contest_id = ? AND user_id = ? AND refused_at = ?`,
			seat.Device.Browser, seat.Device.Address, db.Now(), seat.ID, seat.User.ID, tie.RefusedAt)
		if !noted || !tie.RefusedAt.IsZero() {
			return err
		}
		return s.audit.Record(ctx, seat.ID, seat.User,
			audit.Action{Code: "device_refused", Description: locale.Say("%s was refused on a second device.", seat.User.Name)})
	})
}

// Tie makes the device of a caller who is about to see the tasks their only one, unless another came first.
func (s *Service) Tie(ctx context.Context, seat *contest.Seat) error {
	if !seat.NeedsOwnDevice() {
		return nil
	}
	// A search does not say what it comes from, and gets nothing. The server's own work for a student is on no device.
	if seat.Device.Key == "" && !seat.Unwitting {
		return nil
	}
	tie, err := s.tieOf(ctx, seat)
	if err == nil && tie.Key == "" && !seat.Unwitting {
		err = s.db.Tx(ctx, func(ctx context.Context) error {
			s.ties.Forget(ctx, key(seat.ID, seat.User.ID))
			_, err := s.db.InsertNewRows(ctx,
				"exam_devices (contest_id, user_id, device_key, browser, address, tied_at, refused_browser, refused_address, refused_at)",
				[][]any{{seat.ID, seat.User.ID, seat.Device.Key, seat.Device.Browser, seat.Device.Address, db.Now(), "", "", 0}})
			if err == nil {
				tie, err = s.read(ctx, seat)
			}
			return err
		})
	}
	if err == nil && (tie.Key == "" || tie.Key != seat.Device.Key) {
		return refusal(seat)
	}
	return err
}

// List returns a contest's ties, those with the latest refusals first.
func (s *Service) List(ctx context.Context, contestID int64) (ties []Tie, err error) {
	err = s.db.Select(ctx, &ties, selectTies+"ORDER BY d.refused_at DESC, u.name_key", contestID)
	return ties, err
}

// Release unties a student. The next device on which they open a task is theirs.
func (s *Service) Release(ctx context.Context, seat *contest.Seat, student *account.User) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		s.ties.Forget(ctx, key(seat.ID, student.ID))
		released, err := s.db.Update(ctx, "DELETE FROM exam_devices WHERE contest_id = ? AND user_id = ?", seat.ID, student.ID)
		if !released {
			return cmp.Or(err, fault.NotFound("device_not_found", "%s is tied to no device here.", student.Name))
		}
		return s.audit.Record(ctx, seat.ID, seat.User,
			audit.Action{Code: "device_released", Description: locale.Say("Released the device of %s.", student.Name)})
	})
}

// ForgetContest deletes the ties of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	ties, err := s.List(ctx, gone.ID)
	if err != nil {
		return err
	}
	for _, tie := range ties {
		s.ties.Forget(ctx, key(gone.ID, tie.UserID))
	}
	return s.db.Exec(ctx, "DELETE FROM exam_devices WHERE contest_id = ?", gone.ID)
}
