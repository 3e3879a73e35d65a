// Package showcase owns how a host presents a contest: pages of their own such as rules and prizes, the pictures in them, a
// banner and an accent colour. It knows nothing of tasks or of entrants' results.
package showcase

import (
	"context"
	"strconv"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
	"podium/internal/store/setting"
)

// Service holds the pages, files and looks of a site's contests.
type Service struct {
	db       *db.DB
	blobs    *blob.Dir
	contests *contest.Service
	looks    *setting.Store[Look]
	// Every page of a contest shows its menu, so these are kept by contest.
	pages *cache.Cache[[]Page]
	files *cache.Cache[[]spec.File]
}

// New returns the showcases in a database.
func New(database *db.DB, messages *bus.Bus, blobs *blob.Dir, contests *contest.Service) *Service {
	return &Service{
		db: database, blobs: blobs, contests: contests, looks: setting.New[Look](database, messages, "contest-look"),
		pages: cache.New[[]Page](messages, "contest-pages", 2000), files: cache.New[[]spec.File](messages, "contest-files", 2000),
	}
}

func key(contestID int64) string { return strconv.FormatInt(contestID, 10) }

// write runs a judge's change under the contest's lock.
func (s *Service) write(ctx context.Context, seat *contest.Seat, work func(context.Context, *contest.Edit) error) error {
	return s.contests.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		s.pages.Forget(ctx, key(e.ID))
		s.files.Forget(ctx, key(e.ID))
		return work(ctx, e)
	})
}

// ForgetContest deletes the pages, files and look of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	if err := s.looks.Delete(ctx, key(gone.ID)); err != nil {
		return err
	}
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM contest_pages WHERE contest_id = ?",
		"DELETE FROM contest_files WHERE contest_id = ?",
	}, gone.ID)
}
