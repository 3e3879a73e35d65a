package forum

import (
	"cmp"
	"context"

	"podium/internal/people/account"
	"podium/internal/practice/archive"
	"podium/internal/store/db"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Settings is what can be changed about a thread. Its author may change the title, and moderators all.
type Settings struct {
	Title  string `json:"title" db:"title"`
	Pinned bool   `json:"pinned" db:"is_pinned"`
	Locked bool   `json:"locked" db:"is_locked" doc:"Only moderators can reply or edit."`
	Hidden bool   `json:"hidden" db:"is_hidden" doc:"Only moderators can read it."`
}

// Thread is a thread without its posts.
type Thread struct {
	ID int64 `json:"id" db:"id"`
	Settings
	archive.Person `json:"author"`
	Replies        int     `json:"replies" db:"replies"`
	ActiveAt       db.Time `json:"active_at" db:"active_at"`

	Place
	UserID      int64 `json:"-" db:"user_id"`
	FirstPostID int64 `json:"-" db:"first_post_id"`
	LastPostID  int64 `json:"-" db:"last_post_id"`
}

const selectThreads = `SELECT t.id, t.title, t.is_pinned, t.is_locked, t.is_hidden, t.replies, t.active_at, t.course_id,
	t.problem_id, t.user_id,
	t.first_post_id, t.last_post_id, ` + authorColumns + " FROM threads t JOIN " + account.UserRows + " u ON u.id = t.user_id" + joinRoster

// Open is a thread that the caller may read.
type Open struct {
	Thread
	Board *Board `json:"board"`
}

// Writable reports whether the caller may reply, and edit what is theirs.
func (o *Open) Writable() bool { return o.Board.user != nil && (!o.Locked || o.Board.Moderates) }

// pinnedCursor is added to the cursor of a page that ends among the pinned threads.
const pinnedCursor = 1 << 52

// Threads returns a board's threads: the pinned, and then the latest active first.
func (s *Service) Threads(ctx context.Context, board *Board, page db.Page) (threads []Thread, next int64, err error) {
	below := page.Below()
	for _, pinned := range []bool{true, false} {
		lastPost := below
		if pinned {
			lastPost -= pinnedCursor
		}
		var part []Thread
		err = s.db.Select(ctx, &part, selectThreads+`WHERE t.course_id = ? AND t.problem_id = ? AND t.is_pinned = ? AND t.last_post_id < ?
			AND (? OR NOT t.is_hidden) ORDER BY t.last_post_id DESC LIMIT ?`, board.CourseID, board.ProblemID, pinned, lastPost, board.Moderates,
			page.Fetch())
		if err != nil {
			return nil, 0, err
		}
		threads = append(threads, part...)
	}
	for i := range threads {
		board.veil(&threads[i].Person, threads[i].UserID)
	}
	threads, next = db.Cut(page, threads, func(t Thread) int64 {
		if t.Pinned {
			return pinnedCursor + t.LastPostID
		}
		return t.LastPostID
	})
	return threads, next, err
}

// Thread returns a thread that the user may read.
func (s *Service) Thread(ctx context.Context, user *account.User, id int64) (*Open, error) {
	open := new(Open)
	found, err := s.db.Find(ctx, &open.Thread, selectThreads+"WHERE t.id = ?", id)
	if !found {
		return nil, cmp.Or(err, errNoThread)
	}
	if open.Board, err = s.Board(ctx, user, open.Place); err != nil {
		return nil, err
	}
	if open.Hidden && !open.Board.Moderates {
		return nil, errNoThread
	}
	open.Board.veil(&open.Person, open.UserID)
	return open, nil
}

// Start adds a thread, which its author follows.
func (s *Service) Start(ctx context.Context, board *Board, title, text string) (open *Open, err error) {
	if err := cmp.Or(name.RequiredLine(locale.Say("The title"), &title), CheckPost(text)); err != nil {
		return nil, err
	}
	if err := s.takeTurn(board); err != nil {
		return nil, err
	}
	var id int64
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		id, err = s.db.Insert(
			ctx,
			`INSERT INTO threads (course_id, problem_id, user_id, title, is_pinned, is_locked, is_hidden,
				replies, first_post_id, last_post_id, active_at)
			VALUES (?, ?, ?, ?, FALSE, FALSE, FALSE, 0, 0, 0, ?)`,
			board.CourseID,
			board.ProblemID,
			board.user.ID,
			title,
			db.Now(),
		)
		if err != nil {
			return err
		}
		post, err := s.insertPost(ctx, id, board.user, title, text)
		if err != nil {
			return err
		}
		if err := s.announce(ctx, board, title, post); err != nil {
			return err
		}
		if err := s.tellStaff(ctx, board, id, title); err != nil {
			return err
		}
		return s.db.Exec(ctx, "UPDATE threads SET first_post_id = ?, last_post_id = ? WHERE id = ?", post.ID, post.ID, id)
	})
	if err != nil {
		return nil, err
	}
	return s.Thread(ctx, board.user, id)
}

// change runs work under the thread's lock, with its settings as they are by then.
func (s *Service) change(ctx context.Context, open *Open, work func(context.Context) error) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		err := s.db.Get(ctx, &open.Thread,
			"SELECT title, is_pinned, is_locked, is_hidden, last_post_id FROM threads WHERE id = ?"+s.db.ForUpdate(), open.ID)
		if err != nil {
			return err
		}
		return work(ctx)
	})
}

// Configure stores what apply does to a thread's settings.
func (s *Service) Configure(ctx context.Context, open *Open, apply func(*Settings) error) error {
	if !open.Board.Moderates && !open.Board.user.Is(open.UserID) {
		return errNotModerator
	}
	if err := s.takeTurn(open.Board); err != nil {
		return err
	}
	return s.change(ctx, open, func(ctx context.Context) error {
		old, next := open.Settings, open.Settings
		if err := cmp.Or(open.refuseIfLocked(), apply(&next), name.RequiredLine(locale.Say("The title"), &next.Title)); err != nil {
			return err
		}
		if !open.Board.Moderates && next != (Settings{next.Title, old.Pinned, old.Locked, old.Hidden}) {
			return errNotModerator
		}
		open.Settings = next
		err := s.db.Exec(ctx, "UPDATE threads SET title = ?, is_pinned = ?, is_locked = ?, is_hidden = ? WHERE id = ?", next.Title, next.Pinned,
			next.Locked, next.Hidden, open.ID)
		if err == nil && next.Hidden != old.Hidden {
			if err := s.tellFollowers(ctx, open.ID); err != nil {
				return err
			}
			err = s.db.Exec(ctx, "DELETE FROM post_reports WHERE post_id IN (SELECT id FROM posts WHERE thread_id = ?)", open.ID)
		}
		if err != nil || next.Title == old.Title {
			return err
		}
		var text string
		if err := s.db.Get(ctx, &text, "SELECT text FROM posts WHERE id = ?", open.FirstPostID); err != nil {
			return err
		}
		return s.Written.Run(ctx, Writing{ID: open.FirstPostID, Title: next.Title, Text: text})
	})
}
