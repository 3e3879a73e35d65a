// Package server is one node of a site: its routes, its timers and the worker inside it, from the
// first request to a clean shutdown. It has no rules of its own.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"podium/internal/http/api"
	"podium/internal/http/pages"
	"podium/internal/http/route"
	"podium/internal/site"
)

// shutdownPatience is how long requests in progress may take once the server is told to stop.
const shutdownPatience = 5 * time.Second

// Routes returns every route of a site.
func Routes(s *site.Site) *route.Table {
	table := route.NewTable(s)
	api.Register(table, s)
	pages.Register(table, s)
	registerHealth(table)
	registerMetrics(table, s)
	return table
}

const maxHeaderBytes = 64 << 10

// Serve answers on the listener and runs the site's timers, and any further work, until ctx ends.
func Serve(ctx context.Context, s *site.Site, listener net.Listener, alongside ...func(context.Context) error) error {
	requests, abortRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer abortRequests()
	server := &http.Server{
		Handler:           Routes(s),
		BaseContext:       func(net.Listener) context.Context { return requests },
		ConnContext:       route.ConnContext,
		ReadHeaderTimeout: 30 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, work := range alongside {
		group.Go(func() error { return work(ctx) })
	}
	group.Go(func() error {
		s.Run(ctx)
		return nil
	})
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		s.Queue.StopLeasing()
		patience, cancel := context.WithTimeout(requests, shutdownPatience)
		defer cancel()
		if server.Shutdown(patience) != nil {
			return server.Close()
		}
		return nil
	})
	return group.Wait()
}
