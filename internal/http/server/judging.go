package server

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"podium/internal/judge/judge"
	"podium/internal/judge/worker"
	"podium/internal/site"
)

// BuiltInWorker opens the worker that judges inside a server. The caller runs it and closes its
// Judge. With no cacheDir, compiled headers and checkers are kept in the data folder.
func BuiltInWorker(ctx context.Context, s *site.Site, slots int, cacheDir string) (*worker.Worker, error) {
	dataDir, err := filepath.Abs(s.Config.DataDir)
	if err != nil {
		return nil, err
	}
	host, err := os.Hostname()
	if err != nil {
		return nil, err
	}
	opened, err := judge.Open(ctx, judge.Config{
		Dir: filepath.Join(dataDir, "judge"), CacheDir: cacheDir, Slots: slots, LanguagesFile: s.Config.LanguagesFile,
		Environments: s.Config.Environments,
		Hidden:       []string{dataDir, s.Blobs.Root()},
	})
	if err != nil {
		return nil, err
	}
	inside := &worker.Worker{Judge: opened, Slots: slots, Blobs: s.Blobs}
	if inside.Queue, err = s.Queue.BuiltInSession(ctx, host, host+":"+dataDir); err == nil {
		// Reporting now makes the languages known before the first request.
		err = inside.Report(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, opened.Close())
	}
	return inside, nil
}
