// Package privacy exports and erases a user, and erases work that has had its time. It takes the locks, asks first and keeps the
// record. What is held, and what becomes of it, each owner of a table says through package personal.
package privacy

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/people/picture"
	"podium/internal/standings/live"
	"podium/internal/store/db"
	"podium/internal/store/personal"
	"podium/internal/store/sweep"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Service exports and erases what a site holds of people.
type Service struct {
	db       *db.DB
	holders  *personal.Holders
	sweeper  *sweep.Sweeper
	boards   *live.Boards
	audit    *audit.Log
	pictures *picture.Store
	contests *contest.Service
	// exporting has the id of each user whose export this node is writing.
	exporting sync.Map
	// unpurged is set while the database's log may hold what has been erased.
	unpurged atomic.Bool
}

// New returns the privacy of a site.
func New(
	database *db.DB, holders *personal.Holders, sweeper *sweep.Sweeper, boards *live.Boards, log *audit.Log, pictures *picture.Store,
	contests *contest.Service,
) *Service {
	return &Service{db: database, holders: holders, sweeper: sweeper, boards: boards, audit: log, pictures: pictures, contests: contests}
}

// Export hands deliver the writer of a zip with what the site holds of a user, as far as they may see it now.
func (s *Service) Export(ctx context.Context, by, user *account.User, deliver func(write func(io.Writer) error)) error {
	if _, running := s.exporting.LoadOrStore(user.ID, true); running {
		return fault.TooFast(10*time.Second, "export_running", "This user's data is being downloaded already. Wait until that has ended.")
	}
	defer s.exporting.Delete(user.ID)
	person, err := s.holders.Find(ctx, user.ID)
	if err == nil && !by.Is(user.ID) {
		err = s.audit.Record(ctx, 0, by, audit.Action{Code: "user_exported", Description: locale.Say("Downloaded the data of %s.", user.Name)})
	}
	if err == nil {
		deliver(func(to io.Writer) error { return s.holders.Export(ctx, person, to) })
	}
	return err
}

// Erase erases a user, all or nothing, and returns the placeholder that is left of their name.
func (s *Service) Erase(ctx context.Context, by, user *account.User) (placeholder string, _ error) {
	person, err := s.holders.Find(ctx, user.ID)
	if err != nil {
		return "", err
	}
	if err := s.caution(ctx, person); err != nil {
		return "", err
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.contests.Lock(ctx, person.Contests); err != nil {
			return err
		}
		// They may have sent more before the locks were taken.
		person, err := s.holders.Find(ctx, user.ID)
		if err != nil {
			return err
		}
		if err := s.holders.Erase(ctx, person); err != nil {
			return err
		}
		for _, hash := range person.Pictures {
			if err := s.pictures.Release(ctx, hash); err != nil {
				return err
			}
		}
		if err := s.leaveToTidy(ctx, &person.Work); err != nil {
			return err
		}
		description := locale.Say("Erased a user, who is now %s. Submissions: %s.", person.Placeholder(), len(person.Submissions))
		return s.audit.Record(ctx, 0, by, audit.Action{Code: "user_erased", Description: description})
	})
	if err != nil {
		return "", err
	}
	s.boards.Recheck()
	// The erasure stands, and the next tidying tries again.
	if err := s.Tidy(context.WithoutCancel(ctx), time.Now()); err != nil {
		slog.Warn("the files of an erased user were not removed yet", "error", err)
	}
	return person.Placeholder(), nil
}

// caution says what goes, and what is still under way.
func (s *Service) caution(ctx context.Context, person *personal.Person) error {
	var running []string
	for _, id := range person.Contests {
		host, err := s.contests.ByID(ctx, id)
		if err != nil {
			return err
		}
		if over, err := s.contests.Over(ctx, host); err != nil {
			return err
		} else if !over {
			running = append(running, host.Title)
		}
	}
	what := locale.Say("%s will be erased for good: the name, addresses and picture, and the content of all posts and submissions, "+
		"also of those sent for a team or a group. Submissions: %d. Boards keep their ranks under a placeholder.",
		person.UserName, len(person.Submissions))
	if len(running) > 0 {
		what = locale.Say("%s\nThese have not ended, and what still waits for its verdict there will be ignored: %s", what,
			strings.Join(running, ", "))
	}
	return fault.Caution(ctx, "erases_user", "%s", what)
}

// EraseWork erases the content of submissions, in a transaction that holds their contests' locks. Tidy removes their files.
func (s *Service) EraseWork(ctx context.Context, submissionIDs []int64) error {
	work := &personal.Work{Submissions: submissionIDs}
	if err := s.holders.EraseWork(ctx, work); err != nil {
		return err
	}
	return s.leaveToTidy(ctx, work)
}

func (s *Service) leaveToTidy(ctx context.Context, erased *personal.Work) error {
	db.AfterCommit(ctx, func() { s.unpurged.Store(true) })
	return s.sweeper.NoteErased(ctx, erased.Files)
}

// Tidy removes from the disk what erasures have left there. Any number of nodes may do so at once.
func (s *Service) Tidy(ctx context.Context, now time.Time) error {
	err := s.sweeper.SweepErased(ctx, now)
	if s.unpurged.Swap(false) {
		done, failure := s.db.PurgeLog(ctx)
		s.unpurged.CompareAndSwap(false, !done)
		err = errors.Join(err, failure)
	}
	return err
}
