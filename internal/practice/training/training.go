// Package training owns ordered lists of public problems, for the site or for a course. It stores no progress: that is
// the archive's, so a list can tell nothing that the archive hides.
package training

import (
	"cmp"
	"context"
	"slices"

	"podium/internal/core/problem"
	"podium/internal/people/account"
	"podium/internal/practice/archive"
	"podium/internal/store/db"
	"podium/internal/teaching/course"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Limits of the lists of one course or of the site, of the problems of one list, and of its description in characters.
const (
	MaxLists       = 500
	MaxProblems    = 200
	MaxDescription = 10_000
)

// Service holds the lists of a site.
type Service struct {
	db       *db.DB
	problems *problem.Service
	archive  *archive.Service
	courses  *course.Service
}

// New returns the lists.
func New(database *db.DB, problems *problem.Service, public *archive.Service, courses *course.Service) *Service {
	return &Service{db: database, problems: problems, archive: public, courses: courses}
}

// Reader is who asks, and where. Course is nil for the site's lists, and otherwise one that they may read.
type Reader struct {
	User     *account.User
	Course   *course.Seat
	Language locale.Language
}

func (r Reader) courseID() int64 {
	if r.Course == nil {
		return 0
	}
	return r.Course.ID
}

// Writes reports whether the reader may add a list here.
func (r Reader) Writes() bool {
	if r.Course != nil {
		return r.Course.Teaches()
	}
	return r.User.IsStaff()
}

func (r Reader) edits(list stored) bool {
	return r.Writes() && (r.Course != nil || r.User.IsAdmin() || r.User.Is(list.OwnerID))
}

// Settings are what a list's editors write.
type Settings struct {
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty" doc:"Markdown."`
	Problems    []string `json:"problems,omitempty" maxItems:"200" doc:"The slugs of public problems, in order."`
}

type stored struct {
	ID          int64            `db:"id"`
	OwnerID     int64            `db:"owner_id"`
	Title       string           `db:"title"`
	Description string           `db:"description"`
	Problems    db.JSON[[]int64] `db:"problems"`
}

// Summary is a list among others.
type Summary struct {
	ID     int64  `json:"id"`
	Title  string `json:"title"`
	Size   int    `json:"size" doc:"How many problems it has."`
	Solved int    `json:"solved" doc:"By the caller."`
}

// List is one list as its reader sees it. A problem that is no longer public is left out for as long as that lasts.
type List struct {
	ID int64 `json:"id"`
	Settings
	Entries  []archive.Entry `json:"entries"`
	Solved   int             `json:"solved" doc:"By the caller."`
	Editable bool            `json:"editable"`
}

// All returns the lists of the reader's place, oldest first.
func (s *Service) All(ctx context.Context, r Reader) ([]Summary, error) {
	var lists []stored
	if err := s.db.Select(
		ctx,
		&lists,
		"SELECT id, title, problems FROM training_lists WHERE course_id = ? ORDER BY id",
		r.courseID(),
	); err != nil {
		return nil, err
	}
	groups := make([][]int64, len(lists))
	for i, list := range lists {
		groups[i] = list.Problems.V
	}
	public, solved, err := s.archive.Tally(ctx, r.User, groups)
	summaries := make([]Summary, len(lists))
	for i, list := range lists {
		summaries[i] = Summary{list.ID, list.Title, public[i], solved[i]}
	}
	return summaries, err
}

func (s *Service) load(ctx context.Context, r Reader, id int64, lock string) (list stored, err error) {
	found, err := s.db.Find(
		ctx,
		&list,
		"SELECT id, owner_id, title, description, problems FROM training_lists WHERE id = ? AND course_id = ?"+lock,
		id,
		r.courseID(),
	)
	if !found {
		return list, cmp.Or(err, fault.NotFound("list_not_found", "There is no such list of problems."))
	}
	return list, nil
}

// One returns a list.
func (s *Service) One(ctx context.Context, r Reader, id int64) (List, error) {
	list, err := s.load(ctx, r, id, "")
	if err != nil {
		return List{}, err
	}
	return s.show(ctx, r, list)
}

func (s *Service) show(ctx context.Context, r Reader, list stored) (shown List, err error) {
	shown = List{ID: list.ID, Settings: Settings{Title: list.Title, Description: list.Description}, Editable: r.edits(list)}
	shown.Entries, err = s.archive.Entries(ctx, r.User, r.Language, list.Problems.V)
	for _, entry := range shown.Entries {
		shown.Problems = append(shown.Problems, entry.Slug)
		if entry.Progress == archive.Solved {
			shown.Solved++
		}
	}
	return shown, err
}

var errNotEditor = fault.Forbidden("not_editor", "Only the list's author, or in a course its teachers, can change it.")

// Create adds a list.
func (s *Service) Create(ctx context.Context, r Reader, settings Settings) (shown List, err error) {
	if !r.Writes() {
		return List{}, errNotEditor
	}
	err = s.db.Tx(ctx, func(ctx context.Context) (err error) {
		if r.Course != nil {
			if err := s.courses.Lock(ctx, r.Course.ID); err != nil {
				return err
			}
		}
		var count int
		if err := s.db.Get(ctx, &count, "SELECT COUNT(*) FROM training_lists WHERE course_id = ?", r.courseID()); err != nil {
			return err
		} else if count >= MaxLists {
			return fault.Conflict("too_many_lists", "There can be at most %d lists here.", MaxLists)
		}
		id, err := s.db.Insert(ctx, "INSERT INTO training_lists (course_id, owner_id, title, description, problems) VALUES (?, ?, '', '', '[]')",
			r.courseID(), r.User.ID)
		if err == nil {
			shown, err = s.Update(ctx, r, id, func(blank *Settings) error {
				*blank = settings
				return nil
			})
		}
		return err
	})
	return shown, err
}

func (s *Service) edit(ctx context.Context, r Reader, id int64, work func(context.Context, stored) error) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		list, err := s.load(ctx, r, id, s.db.ForUpdate())
		if err != nil {
			return err
		} else if !r.edits(list) {
			return errNotEditor
		}
		return work(ctx, list)
	})
}

// Update changes a list.
func (s *Service) Update(ctx context.Context, r Reader, id int64, apply func(*Settings) error) (shown List, err error) {
	err = s.edit(ctx, r, id, func(ctx context.Context, list stored) error {
		before, err := s.show(ctx, r, list)
		if err != nil {
			return err
		}
		wanted := before.Settings
		wanted.Problems = slices.Clone(wanted.Problems)
		if err := apply(&wanted); err != nil {
			return err
		}
		err = cmp.Or(name.RequiredLine(locale.Say("The title"), &wanted.Title),
			name.Prose(locale.Say("The description"), wanted.Description, MaxDescription))
		if err == nil && !slices.Equal(wanted.Problems, before.Problems) {
			list.Problems.V, err = s.idsOf(ctx, wanted.Problems)
		}
		if err != nil {
			return err
		}
		list.Title, list.Description = wanted.Title, wanted.Description
		if shown, err = s.show(ctx, r, list); err != nil {
			return err
		}
		return s.db.Exec(ctx, "UPDATE training_lists SET title = ?, description = ?, problems = ? WHERE id = ?",
			list.Title, list.Description, db.AsJSON(list.Problems.V), id)
	})
	return shown, err
}

func (s *Service) idsOf(ctx context.Context, slugs []string) ([]int64, error) {
	if len(slugs) > MaxProblems {
		return nil, fault.Invalid("too_many_problems", "A list can have at most %d problems.", MaxProblems)
	}
	ids := []int64{}
	for _, slug := range slugs {
		// A visitor can open only what is public.
		found, err := s.problems.Open(ctx, nil, slug)
		if fault.Is(err, fault.KindNotFound) {
			return nil, fault.Invalid("problem_not_public", "There is no public problem called %s. Make it public in its settings first.", slug)
		} else if err != nil {
			return nil, err
		} else if slices.Contains(ids, found.ID) {
			return nil, fault.Invalid("problem_repeated", "The list has %s twice.", slug)
		}
		ids = append(ids, found.ID)
	}
	return ids, nil
}

// Delete removes a list. What people have solved stays in the archive.
func (s *Service) Delete(ctx context.Context, r Reader, id int64) error {
	return s.edit(ctx, r, id, func(ctx context.Context, _ stored) error {
		return s.db.ExecEach(ctx, []string{"DELETE FROM training_members WHERE list_id = ?", "DELETE FROM training_lists WHERE id = ?"}, id)
	})
}

// ForgetCourse deletes the lists of a course that is being deleted.
func (s *Service) ForgetCourse(ctx context.Context, gone *course.Course) error {
	return s.db.Exec(ctx, "DELETE FROM training_lists WHERE course_id = ?", gone.ID)
}
