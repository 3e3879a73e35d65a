package problem

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/blob"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// ChangedTopic is the bus topic that carries a problem's id after each change to it.
const ChangedTopic = "problem/changed"

// KeepFiles copies a package's files from the scratch store that it was read into to the site's.
// It comes before Create, outside the transaction, since it may take minutes.
func (s *Service) KeepFiles(ctx context.Context, pack spec.Package, from *blob.Dir) error {
	for _, stored := range pack.Blobs() {
		if err := ctx.Err(); err != nil {
			return err
		}
		file, err := from.Open(stored.Hash)
		if err != nil {
			return err
		}
		_, err = s.blobs.Put(file)
		file.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// FreeSlug returns a slug that no problem has, as near to the wanted one as it can.
func (s *Service) FreeSlug(ctx context.Context, wanted string) (string, error) {
	base := wanted
	if name.CheckSlug(locale.Phrase{}, wanted+"-1000000") != nil || wanted == "" {
		base = cmp.Or(name.Slug(wanted), "problem")
	}
	var keys []string
	// The range holds the base itself and all that continue it with a dash.
	err := s.db.Select(ctx, &keys, "SELECT slug_key FROM problems WHERE slug_key >= ? AND slug_key < ?", name.Key(base), name.Key(base)+".")
	taken := make(map[string]bool, len(keys))
	for _, key := range keys {
		taken[key] = true
	}
	slug := base
	for suffix := 2; taken[name.Key(slug)]; suffix++ {
		slug = fmt.Sprintf("%s-%d", base, suffix)
	}
	return slug, err
}

// Create adds a private problem under the package's slug. Its files must be in the site's store.
func (s *Service) Create(ctx context.Context, owner *account.User, pack spec.Package) (*Problem, error) {
	problem := &Problem{
		Slug: pack.Slug, Title: pack.Title, Kind: pack.Revision.Kind, OwnerID: owner.ID, CreatedAt: db.Now(),
		Details: Details{
			Source: pack.Source, Tags: pack.Tags, Color: pack.Color, Statements: pack.Statements, Attachments: pack.Attachments,
			TimeRule: pack.TimeRule, Solutions: pack.Solutions, Validators: pack.Validators, Editorial: pack.Editorial, Warnings: pack.Warnings,
		},
	}
	if err := problem.normalize(); err != nil {
		return nil, err
	}
	return problem, s.db.Tx(ctx, func(ctx context.Context) (err error) {
		problem.ID, err = s.db.Insert(ctx,
			`INSERT INTO problems (slug, slug_key, title, kind, owner_id, is_public, revision_id, is_ready, details, created_at)
			VALUES (?, ?, '', '', ?, FALSE, 0, FALSE, '', ?)`, problem.Slug, name.Key(problem.Slug), owner.ID, problem.CreatedAt)
		if err != nil {
			return s.explainDuplicate(err, problem)
		}
		return s.save(ctx, problem, &pack.Revision)
	})
}

// Edit changes a problem. It gets copies of its own, and returns whether it changed the revision.
type Edit func(problem *Problem, revision *spec.Revision) (revised bool, err error)

// Update stores what edit does, with a new revision if it says so. A problem that may be in a
// contest is changed through contest.Service.UpdateProblem instead.
func (s *Service) Update(ctx context.Context, id int64, edit Edit) (problem *Problem, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		if problem, err = s.load(ctx, id, s.db.ForUpdate()); err != nil {
			return err
		}
		revision, err := s.Revision(ctx, problem.RevisionID)
		if err != nil {
			return err
		}
		hadLimit, wasPublic := !needsTimeLimit(revision), problem.Public
		if revised, err := edit(problem, revision); err != nil {
			return err
		} else if !revised {
			revision = nil
		} else if hadLimit && needsTimeLimit(revision) {
			return fault.Invalid("invalid_limit", "The time limit must be at least 1 ms.")
		}
		if err := problem.normalize(); err != nil {
			return err
		}
		if problem.Public {
			problem.lastPublic = nil
		} else if wasPublic {
			if err := s.KeepEdition(ctx, problem); err != nil {
				return err
			}
		}
		return s.save(ctx, problem, revision)
	})
	return problem, err
}

func (p *Problem) normalize() error {
	p.Tags = name.Tags(p.Tags)
	return cmp.Or(name.CheckSlug(locale.Say("The slug"), p.Slug), name.RequiredLine(locale.Say("The title"), &p.Title))
}

// save writes a problem's row and, unless it is nil, its new revision.
func (s *Service) save(ctx context.Context, problem *Problem, revision *spec.Revision) (err error) {
	if revision != nil {
		revision.NumberHints()
		if err := revision.ValidateDraft(); err != nil {
			return err
		}
		problem.Kind, problem.Ready = revision.Kind, !needsTimeLimit(revision) && revision.Unfinished() == nil
		problem.RevisionID, err = s.db.Insert(ctx, "INSERT INTO problem_revisions (problem_id, document, created_at) VALUES (?, ?, ?)",
			problem.ID, db.AsJSON(revision), db.Now())
		if err != nil {
			return err
		}
		if revision.HidesTests() {
			if err := s.db.Exec(ctx, "INSERT INTO hiding_revisions (revision_id) VALUES (?)", problem.RevisionID); err != nil {
				return err
			}
		}
		for _, need := range revision.Needs() {
			if err := s.db.Exec(ctx, "INSERT INTO revision_needs (revision_id, name) VALUES (?, ?)", problem.RevisionID, need); err != nil {
				return err
			}
		}
	}
	s.problems.Forget(ctx, strconv.FormatInt(problem.ID, 10))
	s.bus.Announce(ctx, ChangedTopic, strconv.FormatInt(problem.ID, 10))
	err = s.db.Exec(ctx,
		`UPDATE problems SET slug = ?, slug_key = ?, title = ?, kind = ?, is_public = ?, revision_id = ?, is_ready = ?, details = ?
		WHERE id = ?`, problem.Slug, name.Key(problem.Slug), problem.Title, string(problem.Kind), problem.Public, problem.RevisionID,
		problem.Ready, db.AsJSON(document{problem.Details, problem.lastPublic}), problem.ID)
	if err != nil {
		return s.explainDuplicate(err, problem)
	}
	return s.Saved.Run(ctx, problem)
}

func (s *Service) explainDuplicate(err error, problem *Problem) error {
	if s.db.IsDuplicate(err) {
		return fault.Conflict("slug_taken", "There is already a problem called %s. Choose another slug.", problem.Slug)
	}
	return err
}

func needsTimeLimit(revision *spec.Revision) bool {
	return revision.Limits.TimeMS == 0 && revision.Kind.Traits().Sends == spec.SendsProgram
}

// Calibrators returns the solutions from whose times a missing time limit is derived.
func (p *Problem) Calibrators() (solutions []spec.Solution) {
	for _, solution := range p.Solutions {
		if solution.MustPass() {
			solutions = append(solutions, solution)
		}
	}
	return solutions
}
