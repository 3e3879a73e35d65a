// Package site puts Podium's services together over one database and one file store. It has no
// rules of its own, and knows nothing of HTTP.
package site

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"podium/internal/account"
	"podium/internal/archive"
	"podium/internal/audit"
	"podium/internal/authoring"
	"podium/internal/balloon"
	"podium/internal/blob"
	"podium/internal/brand"
	"podium/internal/bus"
	"podium/internal/challenge"
	"podium/internal/clarification"
	"podium/internal/clicsapi"
	"podium/internal/contest"
	"podium/internal/course"
	"podium/internal/db"
	"podium/internal/forum"
	"podium/internal/grading"
	"podium/internal/identity"
	"podium/internal/judge"
	"podium/internal/ledger"
	"podium/internal/live"
	"podium/internal/mail"
	"podium/internal/picture"
	"podium/internal/printing"
	"podium/internal/problem"
	"podium/internal/results"
	"podium/internal/search"
	"podium/internal/submission"
	"podium/internal/transfer"
	"podium/internal/virtual"
	"podium/internal/webhook"
)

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

	Archive        *archive.Service
	Authoring      *authoring.Service
	Balloons       *balloon.Service
	Brand          *brand.Service
	Challenges     *challenge.Service
	Clarifications *clarification.Service
	Clics          *clicsapi.Service
	Courses        *course.Service
	CTFImport      *transfer.CTF
	Forum          *forum.Service
	Grading        *grading.Service
	Pictures       *picture.Store
	Printing       *printing.Service
	Results        *results.Service
	Search         *search.Service
	Transfer       *transfer.Service
	Virtual        *virtual.Service
	Webhooks       *webhook.Service
	// OpenID is nil unless the operator has named a provider.
	OpenID *identity.OpenID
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
	s.Contests.KnownLanguages = s.knownLanguages
	s.addFeatures()
	s.connect(config.Connections)
	return s, nil
}

// knownLanguages has those of the catalogue, installed or not, and those that only a worker declares.
func (s *Site) knownLanguages(ctx context.Context) (ids []string, err error) {
	for _, declared := range s.Submissions.Catalog {
		ids = append(ids, declared.ID)
	}
	offered, err := s.Submissions.Languages(ctx)
	for _, language := range offered {
		if !slices.Contains(ids, language.ID) {
			ids = append(ids, language.ID)
		}
	}
	return ids, err
}

func (s *Site) addFeatures() {
	submissions, parts := s.Submissions, s.Submissions.Parts
	s.Authoring = &authoring.Service{Parts: parts, Submissions: submissions, ScratchDir: s.ScratchDir}
	s.Transfer = &transfer.Service{Parts: parts, Submissions: submissions, ScratchDir: s.ScratchDir}
	s.Pictures = picture.New(s.DB)
	s.Brand = brand.New(s.DB, s.Bus, s.Audit)

	s.Clarifications = clarification.New(parts)
	s.Balloons = &balloon.Service{Parts: parts}
	s.Printing = printing.New(parts, s.Config.PrintCommand)
	s.Results = results.New(submissions, s.Clarifications)
	s.Virtual = &virtual.Service{Parts: parts, Submissions: submissions}
	s.Clics = clicsapi.New(submissions, s.Clarifications)

	s.Challenges = &challenge.Service{Parts: parts, Submissions: submissions}
	s.CTFImport = &transfer.CTF{Service: s.Transfer, Challenges: s.Challenges}
	s.Webhooks = webhook.New(parts)

	s.Courses = course.New(course.Parts{
		DB: s.DB, Bus: s.Bus, Ledger: s.Ledger, Audit: s.Audit, Accounts: s.Accounts, Problems: s.Problems, Contests: s.Contests,
	})
	s.Grading = grading.New(submissions, s.Courses)
	s.Archive = archive.New(submissions)
	s.Forum = forum.New(submissions, s.Courses)
	s.Search = search.New(submissions, s.Forum)
}

func (s *Site) connect(to Connections) {
	publicURL := strings.TrimSuffix(to.PublicURL, "/")
	if to.Mail.Server != "" {
		s.Accounts.Mailer = &mail.Mailer{Config: to.Mail, SiteURL: publicURL}
	}
	s.Accounts.OnGroupRole = s.Audit.RecordGroupRole
	if to.LDAP.URL != "" {
		s.Accounts.Directory = to.LDAP.Check
	}
	if to.OIDC.Issuer != "" {
		s.OpenID = identity.NewOpenID(to.OIDC, publicURL)
	}
}

// Run does the site's timed work until ctx ends.
func (s *Site) Run(ctx context.Context) {
	var loops sync.WaitGroup
	for _, loop := range []func(context.Context){s.Contests.RunClock, s.Results.Run, s.Clics.Run, s.Printing.Run, s.Webhooks.Run} {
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
