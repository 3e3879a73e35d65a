// Package editor edits problems that are solved by code, one part at a time: statements, tests,
// subtasks, programs and reference solutions. A change to the judging is one new revision, or
// none if it is refused. Who may edit is the caller's business.
package editor

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"podium/internal/authoring/reference"
	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/judge/judge"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/store/blob"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Service edits the problems of a site.
type Service struct {
	db         *db.DB
	blobs      *blob.Dir
	audit      *audit.Log
	problems   *problem.Service
	contests   *contest.Service
	references *reference.Service
	catalog    []judge.Declared

	// scratchDir holds uploaded tests while they are read.
	scratchDir string
}

// New returns the editing of problems.
func New(
	database *db.DB, blobs *blob.Dir, log *audit.Log, problems *problem.Service, contests *contest.Service, references *reference.Service,
	catalog []judge.Declared, scratchDir string,
) *Service {
	return &Service{
		db:         database,
		blobs:      blobs,
		audit:      log,
		problems:   problems,
		contests:   contests,
		references: references,
		catalog:    catalog,
		scratchDir: scratchDir,
	}
}

// Editor is one user at work on one problem.
type Editor struct {
	*Service
	by *account.User
	// Problem is the problem as of the editor's last change.
	Problem *problem.Problem
}

// Edit returns the editor of a problem, unless that is solved by a flag.
func (s *Service) Edit(by *account.User, target *problem.Problem) (*Editor, error) {
	if target.Kind.Traits().Sends == spec.SendsFlag {
		return nil, fault.Conflict("not_code", "This problem is solved by a flag, so it has no tests, checker or solutions.")
	}
	return &Editor{s, by, target}, nil
}

// Blank is what a problem is started with.
type Blank struct {
	Slug  string    `json:"slug,omitempty" doc:"Made from the title by default."`
	Title string    `json:"title"`
	Kind  spec.Kind `json:"kind,omitempty"`
}

// Create adds a private problem with the usual limits. It is not ready until it has tests.
func (s *Service) Create(ctx context.Context, by *account.User, blank Blank) (_ *problem.Problem, err error) {
	if blank.Slug == "" {
		if blank.Slug, err = s.problems.FreeSlug(ctx, name.Slug(blank.Title)); err != nil {
			return nil, err
		}
	}
	kind := cmp.Or(blank.Kind, spec.BlankKinds()[0])
	revision := spec.Revision{
		Kind: kind, Checker: spec.Checker{Convention: spec.Lines},
		Limits: spec.Limits{TimeMS: 1000, MemoryKB: 256 << 10, OutputKB: 64 << 10, SourceKB: kind.Traits().SourceKB},
	}
	if kind.Traits().TakesFiles() {
		revision.Limits = spec.Pytest.Limits()
	}
	return s.problems.Create(ctx, by, spec.Package{Slug: blank.Slug, Title: blank.Title, Revision: revision})
}

// Revision returns the problem's present revision, which must not be changed.
func (e *Editor) Revision(ctx context.Context) (*spec.Revision, error) {
	return e.problems.Revision(ctx, e.Problem.RevisionID)
}

// describe changes what decides no verdict, which shows at once and makes no revision.
func (e *Editor) describe(ctx context.Context, change func(*problem.Problem) error) error {
	return e.update(ctx, func(target *problem.Problem, _ *spec.Revision) error { return change(target) })
}

// revise changes the judging.
func (e *Editor) revise(ctx context.Context, change func(*spec.Revision) error) error {
	return e.keepingInputs(ctx, func() error {
		return e.update(ctx, func(_ *problem.Problem, revision *spec.Revision) error { return change(revision) })
	})
}

// update makes a new revision if change leaves it different. The checker and the validators are then run
// again, if they or the tests have changed.
func (e *Editor) update(ctx context.Context, change func(*problem.Problem, *spec.Revision) error) error {
	return e.db.Tx(ctx, func(ctx context.Context) error {
		var revised, retry, revalidate bool
		updated, err := e.contests.UpdateProblem(ctx, e.Problem.ID, func(target *problem.Problem, revision *spec.Revision) (bool, error) {
			whole, tried, inputs := encode(revision), checked(revision), validated(target, revision)
			err := change(target, revision)
			revised, retry, revalidate = whole != encode(revision), tried != checked(revision), inputs != validated(target, revision)
			return revised, err
		})
		if err != nil {
			return err
		}
		e.Problem = updated
		if retry {
			err = e.references.TryChecker(ctx, e.by, updated)
		}
		if revalidate && err == nil {
			err = e.references.ValidateInputs(ctx, e.by, updated)
		}
		if err != nil || !revised {
			return err
		}
		return e.recordRevision(ctx)
	})
}

func (e *Editor) recordRevision(ctx context.Context) error {
	return e.audit.Record(ctx, 0, e.by,
		audit.Action{Code: "problem_revised", Description: locale.Say("Changed the judging of the problem %s.", e.Problem.Slug)})
}

// encode gives the stored form, in which an empty list and a missing one are the same.
func encode(value any) string {
	// Revisions come from JSON and hold nothing that it cannot express.
	text, _ := json.Marshal(value)
	return string(text)
}

// checked returns all that a checker's trial depends on.
func checked(revision *spec.Revision) string {
	return encode([]any{revision.Kind, revision.Checker, revision.Blobs()})
}

// validated returns all that the validators' run depends on.
func validated(target *problem.Problem, revision *spec.Revision) string {
	return encode([]any{target.Validators, inputsOf(revision)})
}

// Restore makes a new revision that judges as an earlier one did.
func (e *Editor) Restore(ctx context.Context, revisionID int64) error {
	earlier, err := e.problems.OwnRevision(ctx, e.Problem.ID, revisionID)
	if err != nil {
		return err
	}
	return e.revise(ctx, func(revision *spec.Revision) error {
		restored := *earlier
		restored.Limits.TimeMS = cmp.Or(restored.Limits.TimeMS, revision.Limits.TimeMS)
		*revision = restored
		return nil
	})
}

// put replaces the first item that matches, or else appends, unless that would pass the limit.
func put[T any](items *[]T, item T, limit int, matches func(T) bool) error {
	switch at := slices.IndexFunc(*items, matches); {
	case at >= 0:
		(*items)[at] = item
	case len(*items) >= limit:
		return fault.TooLarge("too_many", "A problem can have at most %d of these.", limit)
	default:
		*items = append(*items, item)
	}
	return nil
}

// remove takes out the item that matches, or says that nothing has that name.
func remove[T any](items *[]T, called string, matches func(T) bool) error {
	at := slices.IndexFunc(*items, matches)
	if at < 0 {
		return missing(called)
	}
	*items = slices.Delete(*items, at, at+1)
	return nil
}

func missing(called string) error {
	return fault.NotFound("part_not_found", "The problem has nothing called %s there. Load the page again.", called)
}
