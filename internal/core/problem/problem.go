// Package problem owns problems and their revisions, and says who may see and change them. It
// knows nothing of contests or submissions.
package problem

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/blob"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// Problem is something to solve. Those that a Service returns are shared, and must not be changed.
type Problem struct {
	ID      int64     `db:"id"`
	Slug    string    `db:"slug"`
	Title   string    `db:"title"`
	Kind    spec.Kind `db:"kind"`
	OwnerID int64     `db:"owner_id"`
	Public  bool      `db:"is_public"`
	// RevisionID names the revision that new judgements use.
	RevisionID int64 `db:"revision_id"`
	// Ready is false while that revision lacks a time limit, or is unfinished. Submissions wait meanwhile.
	Ready     bool    `db:"is_ready"`
	CreatedAt db.Time `db:"created_at"`
	Details   `db:"-"`
	// Former says that this is not the problem as it is, but as it last was in public.
	Former bool `db:"-"`
	// coEditors are the users beside its owner who may change it.
	coEditors []int64
	// lastPublic is nil while the problem is public, and if it never was.
	lastPublic *edition
}

// document is what a problem's row holds beside its columns.
type document struct {
	Details
	LastPublic *edition `json:"last_public,omitempty"`
}

// Details is all of a problem that decides no verdict, and so changes without a new revision.
type Details struct {
	Source string   `json:"source,omitempty"`
	Tags   []string `json:"tags,omitempty"`
	// Difficulty is from 1 to MaxDifficulty, or 0 if the setter has not said.
	Difficulty int              `json:"difficulty,omitempty"`
	Color      string           `json:"color,omitempty"`
	Statements []spec.Statement `json:"statements,omitempty"`
	// DefaultTitled says that an editor has given the default statement its title. An imported one only repeats
	// what the problem was called then.
	DefaultTitled bool          `json:"default_titled,omitempty"`
	Attachments   []spec.File   `json:"attachments,omitempty"`
	TimeRule      spec.TimeRule `json:"time_rule,omitzero"`
	// LimitDerived says that the time limit came from the TimeRule.
	LimitDerived bool             `json:"limit_derived,omitempty"`
	Solutions    []spec.Solution  `json:"solutions,omitempty"`
	Validators   []spec.Validator `json:"validators,omitempty"`
	Editorial    []spec.File      `json:"editorial,omitempty"`
	// Warnings name what the imported package held and Podium could not honour.
	Warnings []string `json:"warnings,omitempty"`
}

// MaxDifficulty is that of the hardest problems.
const MaxDifficulty = 5

const summaryColumns = "id, slug, title, kind, owner_id, is_public, revision_id, is_ready, created_at"

// Rows is the view through which other packages' queries read problems.
const Rows = "(SELECT id, slug_key, kind, owner_id, is_public, is_ready, revision_id FROM problems)"

// NeedRows is the view that has the Needs of each revision.
const NeedRows = "(SELECT revision_id, name FROM revision_needs)"

// HidingRows is the view that has each revision that hides tests.
const HidingRows = "(SELECT revision_id FROM hiding_revisions)"

// Needs returns the abilities that the queue demands of a worker for a revision.
func (s *Service) Needs(ctx context.Context, revisionID int64) (needs []string, err error) {
	err = s.db.Select(ctx, &needs, "SELECT name FROM revision_needs WHERE revision_id = ? ORDER BY name", revisionID)
	return needs, err
}

// EditableBy reports whether the user may change the problem and see its tests.
func (p *Problem) EditableBy(user *account.User) bool {
	return user.IsAdmin() || (user.IsStaff() && user.Is(p.OwnerID)) || slices.ContainsFunc(p.coEditors, user.Is)
}

// VisibleTo reports whether the user may read the problem outside any contest.
func (p *Problem) VisibleTo(user *account.User) bool { return p.Public || p.EditableBy(user) }

// Service holds the problems of a site.
type Service struct {
	// Saved runs in the transaction that creates or changes a problem.
	Saved db.Hook[*Problem]
	// Deleting runs under a problem's lock, before it is deleted. Each owner of rows that belong to it deletes them.
	Deleting db.Hook[*Problem]

	db        *db.DB
	bus       *bus.Bus
	blobs     *blob.Dir
	problems  *cache.Cache[*Problem]
	revisions *cache.Cache[*spec.Revision]
	shared    *cache.Cache[spec.Blob]
	coEditors func(context.Context, *Problem) ([]int64, error)
}

// New returns the problems in a database, whose files are in blobs. Whoever changes what coEditors says calls ForgetEditors.
func New(database *db.DB, messages *bus.Bus, blobs *blob.Dir, coEditors func(context.Context, *Problem) ([]int64, error)) *Service {
	return &Service{
		db: database, bus: messages, blobs: blobs, coEditors: coEditors,
		problems:  cache.New[*Problem](messages, "problems", 2000),
		revisions: cache.New[*spec.Revision](messages, "revisions", 500),
		shared:    cache.New[spec.Blob](messages, "shared-files", 10),
	}
}

// ByID returns a problem, usually without a query. Who may see it is the caller's business.
func (s *Service) ByID(ctx context.Context, id int64) (*Problem, error) {
	return s.problems.Get(ctx, strconv.FormatInt(id, 10), func(ctx context.Context) (*Problem, error) {
		return s.load(ctx, id, "")
	})
}

// Lock keeps others from changing a problem until the transaction in ctx ends.
func (s *Service) Lock(ctx context.Context, id int64) error {
	return s.db.Get(ctx, new(int64), "SELECT id FROM problems WHERE id = ?"+s.db.ForUpdate(), id)
}

func (s *Service) load(ctx context.Context, id int64, lock string) (*Problem, error) {
	var row struct {
		Problem
		Document db.JSON[document] `db:"details"`
	}
	if found, err := s.db.Find(ctx, &row, "SELECT "+summaryColumns+", details FROM problems WHERE id = ?"+lock, id); !found {
		return nil, cmp.Or(err, fault.NotFound("problem_not_found", "The problem has been deleted."))
	}
	row.Details, row.lastPublic = row.Document.V.Details, row.Document.V.LastPublic
	var err error
	row.coEditors, err = s.coEditors(ctx, &row.Problem)
	return &row.Problem, err
}

// ForgetEditors has a problem's editors looked up again, once the transaction in ctx has committed.
func (s *Service) ForgetEditors(ctx context.Context, id int64) {
	s.problems.Forget(ctx, strconv.FormatInt(id, 10))
}

// Open returns a problem that the user may read, by its slug in any case.
func (s *Service) Open(ctx context.Context, user *account.User, slug string) (*Problem, error) {
	var id int64
	found, err := s.db.Find(ctx, &id, "SELECT id FROM problems WHERE slug_key = ?", name.Key(slug))
	if err != nil {
		return nil, err
	}
	if found {
		if problem, err := s.ByID(ctx, id); err != nil || problem.VisibleTo(user) {
			return problem, err
		}
	}
	return nil, fault.NotFound("problem_not_found", "There is no problem called %s.", slug)
}

// Revision returns a revision, usually without a query. It is shared, and must not be changed.
func (s *Service) Revision(ctx context.Context, id int64) (*spec.Revision, error) {
	return s.revisions.Get(ctx, strconv.FormatInt(id, 10), func(ctx context.Context) (*spec.Revision, error) {
		var document db.JSON[spec.Revision]
		err := s.db.Get(ctx, &document, "SELECT document FROM problem_revisions WHERE id = ?", id)
		document.V.NumberHints()
		return &document.V, err
	})
}

// Editable lists the problems that a user may change, newest first and without their Details. A search is
// for a part of the title or the slug.
func (s *Service) Editable(
	ctx context.Context, user *account.User, search string, page db.Page,
) (problems []*Problem, next int64, err error) {
	if !user.IsStaff() {
		return nil, 0, nil
	}
	where, args := "owner_id = ? AND", []any{user.ID}
	if user.IsAdmin() {
		where, args = "", nil
	}
	search = strings.TrimSpace(search)
	if search != "" {
		// SQLite lowers only ASCII, so the title is tried as it was typed too.
		where += " (slug_key LIKE ? ESCAPE '!' OR LOWER(title) LIKE ? ESCAPE '!' OR title LIKE ? ESCAPE '!') AND"
		args = append(args, db.Contains(name.Key(search)), db.Contains(strings.ToLower(search)), db.Contains(search))
	}
	err = s.db.Select(ctx, &problems, "SELECT "+summaryColumns+" FROM problems WHERE "+where+" id < ? ORDER BY id DESC LIMIT ?",
		append(args, page.Below(), page.Fetch())...)
	problems, next = db.Cut(page, problems, func(p *Problem) int64 { return p.ID })
	return problems, next, err
}

// OwnedBy lists all of a user's problems, newest first and without their Details.
func (s *Service) OwnedBy(ctx context.Context, userID int64) (problems []*Problem, err error) {
	err = s.db.Select(ctx, &problems, "SELECT "+summaryColumns+" FROM problems WHERE owner_id = ? ORDER BY id DESC", userID)
	return problems, err
}
