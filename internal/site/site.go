// Package site puts Podium's services together over one database and one file store. It has no
// rules of its own, and knows nothing of HTTP.
package site

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"sync"

	"podium/internal/account"
	"podium/internal/audit"
	"podium/internal/blob"
	"podium/internal/bus"
	"podium/internal/clicsapi"
	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/judge"
	"podium/internal/ledger"
	"podium/internal/live"
	"podium/internal/problem"
	"podium/internal/results"
	"podium/internal/submission"
	"podium/internal/transfer"
	"podium/internal/virtual"
)

// Config says where a site keeps its data.
type Config struct {
	DataDir string
	// DatabaseURL and BlobsURL are empty for SQLite and a folder, both in DataDir.
	DatabaseURL string
	BlobsURL    string
	// RedisURL, if set, lets nodes wake each other and share rate limits.
	RedisURL string
	// TrustedProxies may name the client for whom they call. MaxSockets, unless 0, caps this node's sockets.
	TrustedProxies []netip.Prefix
	MaxSockets     int
	// LanguagesFile, if set, adds to the built-in languages.
	LanguagesFile string
	HallConfig
}

// Site is every service of one node.
type Site struct {
	Config Config
	// ScratchDir holds uploads while they are read.
	ScratchDir string

	DB          *db.DB
	Bus         *bus.Bus
	Blobs       *blob.Dir
	Ledger      *ledger.Ledger
	Boards      *live.Boards
	Audit       *audit.Log
	Accounts    *account.Service
	Problems    *problem.Service
	Contests    *contest.Service
	Submissions *submission.Service
	Transfer    *transfer.Service
	Results     *results.Service
	Virtual     *virtual.Service
	Clics       *clicsapi.Service
	hallServices
	ctfServices
	authoringServices
	communityServices
	teachingServices

	// background holds the loops that Run keeps going.
	background []func(context.Context)
}

// Open opens a site, creating its folder and its tables if need be.
func Open(ctx context.Context, config Config) (*Site, error) {
	catalog, err := judge.Catalog(config.LanguagesFile)
	if err != nil {
		return nil, err
	}
	s := &Site{Config: config, ScratchDir: filepath.Join(config.DataDir, "scratch")}
	if err := os.MkdirAll(s.ScratchDir, 0o700); err != nil {
		return nil, fmt.Errorf("creating the data folder: %w", err)
	}
	if s.Blobs, err = blob.Open(ctx, config.BlobsURL, config.DataDir); err != nil {
		return nil, err
	}
	if s.DB, err = db.Open(ctx, config.DatabaseURL, config.DataDir); err != nil {
		return nil, err
	}
	if s.Bus, err = bus.Open(ctx, s.DB, config.RedisURL); err != nil {
		return nil, errors.Join(err, s.DB.Close())
	}
	s.Ledger = ledger.New(s.DB, s.Bus)
	s.Boards = live.New(s.Ledger, s.Bus)
	s.Audit = audit.New(s.DB)
	s.Accounts = account.New(s.DB, s.Bus)
	s.Problems = problem.New(s.DB, s.Bus, s.Blobs)
	s.Contests = contest.New(s.DB, s.Bus, s.Ledger, s.Audit, s.Accounts, s.Problems)
	s.Submissions = submission.New(submission.Parts{
		DB: s.DB, Bus: s.Bus, Blobs: s.Blobs, Ledger: s.Ledger, Boards: s.Boards, Audit: s.Audit,
		Accounts: s.Accounts, Problems: s.Problems, Contests: s.Contests, Catalog: catalog,
	})
	s.Transfer = &transfer.Service{Parts: s.Submissions.Parts, Submissions: s.Submissions, ScratchDir: s.ScratchDir}
	s.background = append(s.background, s.Contests.RunClock)
	s.openTeaching()
	s.openHall()
	s.Results = results.New(s.Submissions, s.Clarifications)
	s.Virtual = &virtual.Service{Parts: s.Submissions.Parts, Submissions: s.Submissions}
	s.Clics = clicsapi.New(s.Submissions, s.Clarifications)
	s.background = append(s.background, s.Results.Run, s.Clics.Run)
	s.openCTF()
	s.openAuthoring()
	s.openCommunity()
	return s, nil
}

// Run does the site's timed work until ctx ends.
func (s *Site) Run(ctx context.Context) {
	var loops sync.WaitGroup
	for _, loop := range s.background {
		loops.Go(func() { loop(ctx) })
	}
	loops.Wait()
}

// ClearScratch removes what a server that was killed left of its uploads.
func (s *Site) ClearScratch() error {
	return errors.Join(os.RemoveAll(s.ScratchDir), os.Mkdir(s.ScratchDir, 0o700))
}

// Close ends every socket and closes the database.
func (s *Site) Close() error {
	s.Boards.Close()
	s.Bus.Close()
	return s.DB.Close()
}
