// Package challenge owns what only capture the flag has: writing flag problems, their hints, the list of
// each team's flags, and the feed for CTFtime. Checking a flag is the business of package flagcheck,
// and scoring the board's.
package challenge

import (
	"cmp"
	"context"
	"io"
	"reflect"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/ctf/flagcheck"
	"podium/internal/ctf/instance"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/blob"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Limits of a challenge, beside those of package spec.
const (
	MaxTags            = 50
	MaxAttachments     = 100
	MaxAttachmentBytes = 4 << 30
	maxShortText       = 20_000
)

// Service holds the challenges of a site.
type Service struct {
	db          *db.DB
	blobs       *blob.Dir
	ledger      *ledger.Ledger
	boards      *live.Boards
	audit       *audit.Log
	problems    *problem.Service
	contests    *contest.Service
	tasks       *tasklist.Service
	submissions *submission.Service
	flags       *flagcheck.Service
	instances   *instance.Service
}

// New returns the challenges of a site.
func New(
	database *db.DB, blobs *blob.Dir, ledgers *ledger.Ledger, boards *live.Boards, log *audit.Log, problems *problem.Service,
	contests *contest.Service, tasks *tasklist.Service, submissions *submission.Service, flags *flagcheck.Service,
	instances *instance.Service,
) *Service {
	return &Service{
		db:          database,
		blobs:       blobs,
		ledger:      ledgers,
		boards:      boards,
		audit:       log,
		problems:    problems,
		contests:    contests,
		tasks:       tasks,
		submissions: submissions,
		flags:       flags,
		instances:   instances,
	}
}

// Draft is all of a challenge that its author types.
type Draft struct {
	Slug        string   `json:"slug" required:"false" doc:"Made from the title by default."`
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty" doc:"Markdown."`
	Author      string   `json:"author,omitempty"`
	Tags        []string `json:"tags,omitempty" doc:"The first is the category of a task that names none."`
	spec.Challenge
}

func (d *Draft) normalize() error {
	if len(d.Tags) > MaxTags {
		return fault.Invalid("too_many_tags", "A challenge can have at most %d tags.", MaxTags)
	}
	err := cmp.Or(name.Prose(locale.Say("The description"), d.Description, name.MaxProse), name.Line(locale.Say("The author"), &d.Author),
		name.Prose(locale.Say("The connection"), d.Connection, maxShortText))
	for i := range d.Tags {
		err = cmp.Or(err, name.RequiredLine(locale.Say("A tag"), &d.Tags[i]))
	}
	for i := range d.Hints {
		hint := &d.Hints[i]
		err = cmp.Or(err, name.Line(locale.Say("A hint's title"), &hint.Title), name.Required(locale.Say("A hint's text"), hint.Markdown),
			name.Prose(locale.Say("A hint's text"), hint.Markdown, maxShortText))
	}
	return err
}

func (d *Draft) statements() []spec.Statement {
	if d.Description == "" {
		return nil
	}
	return []spec.Statement{{Language: "en", Markdown: d.Description}}
}

// Create adds a private problem that is solved by a flag.
func (s *Service) Create(ctx context.Context, by *account.User, draft Draft) (_ *problem.Problem, err error) {
	if err := draft.normalize(); err != nil {
		return nil, err
	}
	if draft.Slug == "" {
		if draft.Slug, err = s.problems.FreeSlug(ctx, name.Slug(draft.Title)); err != nil {
			return nil, err
		}
	}
	return s.problems.Create(ctx, by, spec.Package{
		Slug: draft.Slug, Title: draft.Title, Source: draft.Author, Tags: draft.Tags, Statements: draft.statements(),
		Revision: spec.Revision{Kind: spec.Flag, Challenge: &draft.Challenge},
	})
}

// Place is Create for a challenge that becomes a task of a contest at once.
func (s *Service) Place(
	ctx context.Context, seat *contest.Seat, draft Draft, settings contest.TaskSettings,
) (created *problem.Problem, task *contest.Task, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		if created, err = s.Create(ctx, seat.User, draft); err == nil {
			task, err = s.contests.AddTask(ctx, seat, created, settings)
		}
		return err
	})
	return created, task, err
}

func draftOf(p *problem.Problem, revision *spec.Revision) (Draft, error) {
	if revision.Challenge == nil {
		return Draft{}, fault.NotFound("not_a_challenge", "The problem %s is not solved by a flag.", p.Slug)
	}
	return Draft{
		Slug:        p.Slug,
		Title:       p.Title,
		Description: p.Statement().Markdown,
		Author:      p.Source,
		Tags:        p.Tags,
		Challenge:   *revision.Challenge,
	}, nil
}

// Read returns a challenge with its flags, for those who may edit it.
func (s *Service) Read(ctx context.Context, p *problem.Problem) (Draft, error) {
	revision, err := s.problems.Revision(ctx, p.RevisionID)
	if err != nil {
		return Draft{}, err
	}
	return draftOf(p, revision)
}

// Update stores what apply does to a challenge. Attempts that were already made keep their verdicts
// until they are rechecked.
func (s *Service) Update(ctx context.Context, by *account.User, problemID int64, apply func(*Draft) error) (*problem.Problem, error) {
	return s.Revise(ctx, by, problemID, func(p *problem.Problem, revision *spec.Revision) (bool, error) {
		draft, err := draftOf(p, revision)
		if err != nil {
			return false, err
		}
		if err := cmp.Or(apply(&draft), draft.normalize()); err != nil {
			return false, err
		}
		draft.Succeed(revision.Challenge.Hints)
		if draft.Description != p.Statement().Markdown {
			p.Statements = draft.statements()
		}
		p.Slug, p.Title, p.Source, p.Tags = cmp.Or(draft.Slug, p.Slug), draft.Title, draft.Author, draft.Tags
		revised := !reflect.DeepEqual(revision.Challenge, &draft.Challenge)
		revision.Challenge = &draft.Challenge
		return revised, nil
	})
}

// Revise stores an edit of a challenge. One that changes its flags, hints or connection goes to the
// audit log of each contest that has it.
func (s *Service) Revise(ctx context.Context, by *account.User, problemID int64, edit problem.Edit) (updated *problem.Problem, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		var revised bool
		updated, err = s.contests.UpdateProblem(ctx, problemID, func(p *problem.Problem, revision *spec.Revision) (_ bool, err error) {
			revised, err = edit(p, revision)
			return revised, err
		})
		if err != nil || !revised {
			return err
		}
		hosts, err := s.contests.Using(ctx, problemID)
		action := audit.Action{Code: "challenge_changed", Description: locale.Say("Changed the flags, hints or connection of %s.", updated.Title)}
		for i := 0; i < len(hosts) && err == nil; i++ {
			var held *problem.Problem
			if held, err = s.contests.ProblemIn(ctx, hosts[i].ID, problemID); err == nil && !held.Former {
				err = s.audit.Record(ctx, hosts[i].ID, by, action)
			}
		}
		return err
	})
	return updated, err
}

// Attach gives a challenge a file to download, in place of any of the same name.
func (s *Service) Attach(ctx context.Context, target *problem.Problem, fileName string, content io.Reader) (file spec.File, err error) {
	if _, err := s.Read(ctx, target); err != nil {
		return file, err
	}
	if !spec.ValidFileName(fileName) {
		return file, fault.Invalid("invalid_file_name", "%q cannot be the name of an attachment.", fileName)
	}
	file.Name = fileName
	if file.Blob, err = s.blobs.Put(content); err != nil {
		return file, err
	}
	_, err = s.contests.UpdateProblem(ctx, target.ID, func(p *problem.Problem, _ *spec.Revision) (bool, error) {
		p.Attachments = append(without(p.Attachments, fileName), file)
		if len(p.Attachments) > MaxAttachments {
			return false, fault.TooLarge("too_many_attachments", "A challenge can have at most %d attachments.", MaxAttachments)
		}
		return false, nil
	})
	return file, err
}

// Detach takes a file from a challenge. A repeat does nothing.
func (s *Service) Detach(ctx context.Context, target *problem.Problem, fileName string) error {
	_, err := s.contests.UpdateProblem(ctx, target.ID, func(p *problem.Problem, revision *spec.Revision) (bool, error) {
		_, err := draftOf(p, revision)
		p.Attachments = without(p.Attachments, fileName)
		return false, err
	})
	return err
}

func without(files []spec.File, fileName string) []spec.File {
	return slices.DeleteFunc(files, func(file spec.File) bool { return file.Name == fileName })
}
