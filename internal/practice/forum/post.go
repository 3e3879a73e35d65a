package forum

import (
	"cmp"
	"context"
	"fmt"

	"podium/internal/people/account"
	"podium/internal/practice/archive"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Content is what can be changed about a post. Its author may change the text, and moderators hide it.
type Content struct {
	Text   string `json:"text" db:"text" doc:"Markdown. That of a hidden post is empty for all but its author and the moderators."`
	Hidden bool   `json:"hidden" db:"is_hidden"`
}

// Post is the start of a thread, or a reply.
type Post struct {
	ID       int64 `json:"id" db:"id"`
	ThreadID int64 `json:"thread" db:"thread_id"`
	Content
	archive.Person `json:"author"`
	CreatedAt      db.Time `json:"created_at" db:"created_at"`
	EditedAt       db.Time `json:"edited_at,omitzero" db:"edited_at"`

	UserID int64 `json:"-" db:"user_id"`
}

const postColumns = "p.id, p.thread_id, p.user_id, p.text, p.is_hidden, p.created_at, p.edited_at, " + authorColumns

const selectPosts = "SELECT " + postColumns + " FROM posts p JOIN threads t ON t.id = p.thread_id JOIN " +
	account.UserRows + " u ON u.id = p.user_id" + joinRoster

// PostPath returns an address that leads to a post, on whichever page of its thread it is.
func PostPath(threadID, postID int64) string {
	return fmt.Sprintf("/threads/%d?post=%d#post-%[2]d", threadID, postID)
}

// CheckPost refuses a text that cannot be a post.
func CheckPost(text string) error {
	return cmp.Or(name.Required(locale.Say("The post"), text), name.Prose(locale.Say("The post"), text, MaxPost))
}

func (o *Open) refuseIfLocked() error {
	if !o.Writable() {
		return fault.Conflict("thread_locked", "The thread is locked.")
	}
	return nil
}

// Posts returns a thread's posts, oldest first.
func (s *Service) Posts(ctx context.Context, open *Open, page db.Page) (posts []Post, next int64, err error) {
	err = s.db.Select(ctx, &posts, selectPosts+"WHERE p.thread_id = ? AND p.id > ? ORDER BY p.id LIMIT ?", open.ID, page.After, page.Fetch())
	for i, post := range posts {
		open.Board.veil(&posts[i].Person, post.UserID)
		if post.Hidden && !open.Board.Moderates && !open.Board.user.Is(post.UserID) {
			posts[i].Text = ""
		}
	}
	posts, next = db.Cut(page, posts, func(post Post) int64 { return post.ID })
	return posts, next, err
}

// PageOf returns the page of that size on which a thread has a post.
func (s *Service) PageOf(ctx context.Context, open *Open, postID int64, size int) (page db.Page, err error) {
	page.Limit = size
	var before int
	if err := s.db.Get(ctx, &before, "SELECT COUNT(*) FROM posts WHERE thread_id = ? AND id < ?", open.ID,
		min(postID, open.LastPostID)); err != nil ||
		before < size {
		return page, err
	}
	err = s.db.Get(ctx, &page.After, "SELECT id FROM posts WHERE thread_id = ? ORDER BY id LIMIT 1 OFFSET ?", open.ID, before/size*size-1)
	return page, err
}

// post returns a post, whose text may be hidden, in a thread that the user may read.
func (s *Service) post(ctx context.Context, user *account.User, id int64) (post Post, open *Open, err error) {
	if found, err := s.db.Find(ctx, &post, selectPosts+"WHERE p.id = ?", id); !found {
		return post, nil, cmp.Or(err, errNoThread)
	}
	open, err = s.Thread(ctx, user, post.ThreadID)
	return post, open, err
}

// insertPost adds a post, and has its author follow the thread from there on.
func (s *Service) insertPost(ctx context.Context, threadID int64, author *account.User, title, text string) (post Post, err error) {
	id, err := s.db.Insert(ctx, "INSERT INTO posts (thread_id, user_id, text, is_hidden, created_at, edited_at) VALUES (?, ?, ?, FALSE, ?, 0)",
		threadID, author.ID, text, db.Now())
	if err != nil {
		return post, err
	}
	if err := s.follow(ctx, author, threadID, id); err != nil {
		return post, err
	}
	if err := s.Written.Run(ctx, Writing{ID: id, Title: title, Text: text}); err != nil {
		return post, err
	}
	err = s.db.Get(ctx, &post, selectPosts+"WHERE p.id = ?", id)
	return post, err
}

// Reply adds a post to a thread.
func (s *Service) Reply(ctx context.Context, open *Open, text string) (post Post, err error) {
	if err := CheckPost(text); err != nil {
		return post, err
	}
	if err := s.takeTurn(open.Board); err != nil {
		return post, err
	}
	// Under the lock, a thread's posts commit in the order of their ids, so no follower misses one.
	err = s.change(ctx, open, func(ctx context.Context) error {
		if err := open.refuseIfLocked(); err != nil {
			return err
		}
		if post, err = s.insertPost(ctx, open.ID, open.Board.user, "", text); err != nil {
			return err
		}
		if err := s.tellFollowers(ctx, open.ID); err != nil {
			return err
		}
		if err := s.passOnAnswer(ctx, open, post); err != nil {
			return err
		}
		return s.db.Exec(ctx, "UPDATE threads SET replies = replies + 1, last_post_id = ?, active_at = ? WHERE id = ?", post.ID, post.CreatedAt,
			open.ID)
	})
	return post, err
}

// Edit stores what apply does to a post. Hiding one deals with its reports.
func (s *Service) Edit(ctx context.Context, user *account.User, id int64, apply func(*Content) error) (Post, error) {
	post, open, err := s.post(ctx, user, id)
	if err != nil {
		return Post{}, err
	}
	if !open.Board.Moderates && !user.Is(post.UserID) {
		return Post{}, errNotAuthor
	}
	if err := s.takeTurn(open.Board); err != nil {
		return Post{}, err
	}
	err = s.change(ctx, open, func(ctx context.Context) error {
		if err := s.db.Get(ctx, &post, selectPosts+"WHERE p.id = ?", id); err != nil {
			return err
		}
		old := post.Content
		switch err := cmp.Or(open.refuseIfLocked(), apply(&post.Content), CheckPost(post.Text)); {
		case err != nil:
			return err
		case post.Hidden != old.Hidden && !open.Board.Moderates:
			return errNotModerator
		case post.Text != old.Text && !user.Is(post.UserID):
			return errNotAuthor
		}
		return s.savePost(ctx, open, &post, old)
	})
	return post, err
}

var errNotAuthor = fault.Forbidden("not_author", "Only its author can change what a post says.")

func (s *Service) savePost(ctx context.Context, open *Open, post *Post, old Content) error {
	if post.Text != old.Text {
		var title string
		post.EditedAt = db.Now()
		if post.ID == open.FirstPostID {
			title = open.Title
		}
		if err := s.Written.Run(ctx, Writing{ID: post.ID, Title: title, Text: post.Text}); err != nil {
			return err
		}
	}
	if post.Hidden != old.Hidden {
		if err := s.tellFollowers(ctx, open.ID); err != nil {
			return err
		}
		if err := s.db.Exec(ctx, "DELETE FROM post_reports WHERE post_id = ?", post.ID); err != nil {
			return err
		}
	}
	return s.db.Exec(ctx, "UPDATE posts SET text = ?, is_hidden = ?, edited_at = ? WHERE id = ?", post.Text, post.Hidden, post.EditedAt,
		post.ID)
}
