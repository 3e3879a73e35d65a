package pages

import (
	"cmp"

	"podium/internal/http/route"
	"podium/internal/people/inbox"
	"podium/internal/practice/archive"
	"podium/internal/practice/forum"
	"podium/internal/store/db"
	"podium/internal/text/locale"
)

// postsPerPage keeps a page of long posts quick to render.
const postsPerPage = 30

func init() {
	subject(func(p *pages) {
		addPage(p, "/forum", route.Anyone, "forum", p.loadForum).in(siteMenu, 30, locale.Say("Forum"))
		addPage(p, "/courses/{course}/forum", route.CourseMember, "forum", p.loadForum).in(courseMenu, 30, locale.Say("Forum"))
		addPage(p, "/problems/{problem}/forum", route.ProblemReader, "forum", p.loadForum).in(problemMenu, 14, locale.Say("Forum"))
		addPage(p, "/threads/{id}", route.Anyone, "thread", p.loadThread)
		addPage(p, "/forum/reports", route.SignedIn, "forum-reports", func(c *route.Call) (*reportsData, error) {
			page, err := listPage(c)
			if err != nil {
				return nil, err
			}
			reports, next, err := p.Forum.Reports(c, c.User, page)
			return &reportsData{Reports: reports, Next: next}, err
		})
		addPage(p, "/notifications", route.SignedIn, "notifications", func(c *route.Call) (*notificationsData, error) {
			notifications, err := p.Forum.Notifications(c, c.User)
			if err != nil {
				return nil, err
			}
			messages, err := p.Inbox.Unread(c, c.User)
			if err != nil {
				return nil, err
			}
			failed, err := p.Archive.JudgeErrorsFor(c, c.User)
			return &notificationsData{Notifications: notifications, Messages: messages, JudgeErrors: failed}, err
		})
		addPanel(p, "top-bar", 20, route.SignedIn, "notification-bell", func(c *route.Call) (*bellData, error) {
			// A board must stay up while the database is away, so a failure costs only the bell.
			unread, _ := p.Forum.Unread(c, c.User)
			messages, _ := p.Inbox.Unread(c, c.User)
			unread += len(messages)
			if failed, _ := p.Archive.JudgeErrorsFor(c, c.User); unread+len(failed) > 0 {
				return &bellData{Unread: unread + len(failed)}, nil
			}
			return nil, nil
		})
	})
}

type reportsData struct {
	Reports []forum.Report
	Next    int64
}

type notificationsData struct {
	Notifications []forum.Notification
	Messages      []inbox.Message
	JudgeErrors   []archive.JudgeErrors
}

type bellData struct{ Unread int }

// PostPath returns the address of a post.
func (*view) PostPath(threadID, postID int64) string { return forum.PostPath(threadID, postID) }

type forumData struct {
	Board   *forum.Board
	Threads []forum.Thread
	Reports int
	Next    int64
}

func (p *pages) loadForum(c *route.Call) (*forumData, error) {
	page, pageErr := listPage(c)
	board, err := c.ForumBoard()
	if err := cmp.Or(pageErr, err); err != nil {
		return nil, err
	}
	threads, next, err := p.Forum.Threads(c, board, page)
	if err != nil || !board.Moderates {
		return &forumData{Board: board, Threads: threads, Next: next}, err
	}
	reports, _, err := p.Forum.Reports(c, c.User, db.Page{})
	return &forumData{Board: board, Threads: threads, Next: next, Reports: len(reports)}, err
}

type threadData struct {
	Thread *forum.Open
	Posts  []forum.Post
	Next   int64
	// Later says that this is not the first page.
	Later bool
	// Read is the last post that a follower has read, and Reached the last of this page if it is newer.
	Read, Reached int64
}

func (p *pages) loadThread(c *route.Call) (*threadData, error) {
	open, err := p.Forum.Thread(c, c.User, c.ID("id"))
	if err != nil {
		return nil, err
	}
	page, err := p.threadPage(c, open)
	if err != nil {
		return nil, err
	}
	posts, next, postsErr := p.Forum.Posts(c, open, page)
	read, readErr := p.Forum.ReadUpTo(c, open)
	data := &threadData{Thread: open, Posts: posts, Next: next, Later: page.After != 0, Read: read}
	if last := len(posts) - 1; last >= 0 && read != 0 && posts[last].ID > read {
		data.Reached = posts[last].ID
	}
	// The thread appears in the frame of its board.
	switch {
	case open.ProblemID != 0:
		c.Problem, err = p.Problems.ByID(c, open.ProblemID)
	case open.CourseID != 0:
		c.Course, err = p.Courses.SeatByID(c, open.CourseID, c.User)
	}
	return data, cmp.Or(postsErr, readErr, err)
}

func (p *pages) threadPage(c *route.Call, open *forum.Open) (db.Page, error) {
	after, afterErr := c.Number("after")
	post, err := c.Number("post")
	if err := cmp.Or(afterErr, err); err != nil || post == 0 {
		return db.Page{After: after, Limit: postsPerPage}, err
	}
	return p.Forum.PageOf(c, open, post, postsPerPage)
}
