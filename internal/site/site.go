// Package site puts Podium's services together over one database and one file store. All wiring is here:
// build.go gives each service what it needs, and connect.go tells each of what happens in the others. It
// has no rules of its own, and knows nothing of HTTP.
package site

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"podium/internal/authoring/editor"
	"podium/internal/authoring/reference"
	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/core/examdevice"
	"podium/internal/core/merging"
	"podium/internal/core/privacy"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/rejudge"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/core/testrun"
	"podium/internal/ctf/challenge"
	"podium/internal/ctf/ctfdapi"
	"podium/internal/ctf/entryform"
	"podium/internal/ctf/flagcheck"
	"podium/internal/ctf/instance"
	"podium/internal/ctf/showcase"
	"podium/internal/ctf/webhook"
	"podium/internal/ctf/writeup"
	"podium/internal/hall/balloon"
	"podium/internal/hall/claim"
	"podium/internal/hall/clarification"
	"podium/internal/hall/clicsapi"
	"podium/internal/hall/emblem"
	"podium/internal/hall/printing"
	"podium/internal/hall/resubmission"
	"podium/internal/hall/results"
	"podium/internal/hall/shadow"
	"podium/internal/hall/triage"
	"podium/internal/hall/verification"
	"podium/internal/hall/virtual"
	"podium/internal/judge/judge"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/people/brand"
	"podium/internal/people/identity"
	"podium/internal/people/inbox"
	"podium/internal/people/mailing"
	"podium/internal/people/picture"
	"podium/internal/practice/archive"
	"podium/internal/practice/forum"
	"podium/internal/practice/search"
	"podium/internal/practice/training"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/blob"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/disk"
	"podium/internal/store/outbox"
	"podium/internal/store/personal"
	"podium/internal/store/retry"
	"podium/internal/store/sweep"
	"podium/internal/teaching/course"
	"podium/internal/teaching/grading"
	"podium/internal/teaching/invitation"
	"podium/internal/teaching/lms"
	"podium/internal/teaching/quiz"
	"podium/internal/teaching/retention"
	"podium/internal/transfer/checklist"
	"podium/internal/transfer/importing"
	"podium/internal/transfer/staticsite"
)

// Site is every service of one node, in the order of their groups.
type Site struct {
	Config Config
	// ScratchDir holds uploads while they are read.
	ScratchDir string

	DB      *db.DB
	Bus     *bus.Bus
	Blobs   *blob.Dir
	Disk    disk.Folders
	Retries *retry.Store
	Outbox  *outbox.Outbox
	Sweeper *sweep.Sweeper
	Holders *personal.Holders

	Ledger *ledger.Ledger
	Boards *live.Boards

	Accounts *account.Service
	Audit    *audit.Log
	Inbox    *inbox.Service
	Mailing  *mailing.Service
	Brand    *brand.Service
	Pictures *picture.Store
	// Providers are those that the operator has named. SAML is one of them, or nil.
	Providers []identity.Provider
	SAML      *identity.SAML

	Problems    *problem.Service
	Contests    *contest.Service
	Devices     *examdevice.Service
	Tasks       *tasklist.Service
	Queue       *queue.Service
	Submissions *submission.Service
	Runs        *testrun.Service
	Rejudges    *rejudge.Service
	Enrolment   *enrolment.Service
	Privacy     *privacy.Service
	Merging     *merging.Service

	References *reference.Service
	Editors    *editor.Service

	Clarifications *clarification.Service
	Balloons       *balloon.Service
	Printing       *printing.Service
	Results        *results.Service
	Virtual        *virtual.Service
	Clics          *clicsapi.Service
	Claims         *claim.Service
	Verification   *verification.Service
	Triage         *triage.Service
	Resubmissions  *resubmission.Service
	Emblems        *emblem.Service
	Shadows        *shadow.Service

	Flags      *flagcheck.Service
	Instances  *instance.Service
	Challenges *challenge.Service
	Webhooks   *webhook.Service
	EntryForms *entryform.Service
	WriteUps   *writeup.Service
	CTFd       *ctfdapi.Service
	Showcases  *showcase.Service

	Courses *course.Service
	Grading *grading.Service
	Quizzes *quiz.Service

	Invitations *invitation.Service
	LMS         *lms.Service
	Retention   *retention.Service

	Archive  *archive.Service
	Forum    *forum.Service
	Training *training.Service
	Search   *search.Service

	Imports     *importing.Service
	Checklist   *checklist.Service
	StaticSites *staticsite.Service
}

// Open opens a site, creating its folder and its tables if need be.
func Open(ctx context.Context, config Config) (*Site, error) {
	catalog, err := judge.Catalog(config.LanguagesFile)
	if err != nil {
		return nil, err
	}
	deployment, err := config.Services.Open()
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
	s.Disk = disk.Folders{config.DataDir, s.Blobs.Root()}
	if s.DB, err = db.Open(ctx, config.DatabaseURL, config.DataDir); err != nil {
		return nil, err
	}
	if s.Bus, err = bus.Open(ctx, s.DB, config.RedisURL); err != nil {
		return nil, errors.Join(err, s.DB.Close())
	}
	s.build(catalog, deployment)
	s.connect()
	return s, nil
}

// Run does the site's timed work until ctx ends.
func (s *Site) Run(ctx context.Context) {
	var loops sync.WaitGroup
	for _, loop := range []func(context.Context){
		s.Contests.RunClock, s.Results.Run, s.Clics.Run, s.Printing.Run, s.Webhooks.Run, s.Instances.Run, s.Quizzes.Run, s.keepHouse,
		s.Outbox.Run, s.LMS.Run, s.enforcePrivacy,
	} {
		loops.Go(func() { loop(ctx) })
	}
	loops.Wait()
}

// ClearScratch removes what a server that was killed left of its uploads. The folder stays, since a full disk may have
// no room to make it again.
func (s *Site) ClearScratch() error {
	left, err := os.ReadDir(s.ScratchDir)
	for _, entry := range left {
		err = errors.Join(err, os.RemoveAll(filepath.Join(s.ScratchDir, entry.Name())))
	}
	return err
}

// Close ends every socket and closes the database.
func (s *Site) Close() error {
	s.Boards.Close()
	s.Bus.Close()
	return s.DB.Close()
}
