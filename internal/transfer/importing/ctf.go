package importing

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"podium/internal/core/contest"
	"podium/internal/ctf/challenge"
	"podium/internal/model/spec"
	"podium/internal/text/name"
)

// spooled runs work on an upload that has been written to a scratch folder.
func (s *Service) spooled(upload io.Reader, work func(dir, path string) error) error {
	return s.inScratch(func(dir string) error {
		path := filepath.Join(dir, "upload")
		if err := spool(path, upload); err != nil {
			return err
		}
		return work(dir, path)
	})
}

// placeChallenge adds a problem and its task, both named after the title, in the caller's transaction.
func (s *Service) placeChallenge(
	ctx context.Context, seat *contest.Seat, pack spec.Package, settings contest.TaskSettings,
) (_ *contest.Task, err error) {
	if pack.Slug, err = s.problems.FreeSlug(ctx, cmp.Or(name.Slug(pack.Title), "challenge")); err != nil {
		return nil, err
	}
	created, err := s.problems.Create(ctx, seat.User, pack)
	if err != nil {
		return nil, err
	}
	return s.contests.AddTask(ctx, seat, created, settings)
}

// freeName returns the wanted name, or with a number after it, and marks that as taken.
func freeName(wanted string, taken map[string]bool) string {
	free := wanted
	for suffix := 2; taken[name.Key(free)]; suffix++ {
		free = fmt.Sprintf("%s-%d", wanted, suffix)
	}
	taken[name.Key(free)] = true
	return free
}

// challengeTags puts the category first, where a task looks for it.
func challengeTags(category string, tags []string) (kept []string) {
	seen := map[string]bool{"": true}
	for _, tag := range append([]string{category}, tags...) {
		tag = name.ForeignLine(tag)
		if !seen[tag] && len(kept) < challenge.MaxTags {
			seen[tag], kept = true, append(kept, tag)
		}
	}
	return kept
}
