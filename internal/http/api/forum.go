package api

import (
	"podium/internal/http/route"
	"podium/internal/people/inbox"
	"podium/internal/practice/archive"
	"podium/internal/practice/forum"
	"podium/internal/store/db"
	"podium/internal/text/markup"
)

func init() {
	subject(func(a *api) {
		for _, board := range []struct {
			path        string
			read, write route.Access
		}{
			{"/forum", route.Anyone, route.SignedIn},
			{"/courses/{course}/forum", route.CourseMember, route.CourseMember},
			{"/problems/{problem}/forum", route.ProblemReader, route.ProblemSolver},
		} {
			handle(a, "GET "+board.path+"/threads", board.read, "List a board's threads: the pinned, and then the latest active first",
				a.listThreads)
			handleBody(a, "POST "+board.path+"/threads", board.write, "Start a thread", a.startThread, onlyOnce)
		}
		handle(a, "GET /threads/{id}", route.Anyone, "Read a thread and its posts, oldest first", a.readThread)
		handleBody(a, "PATCH /threads/{id}", route.SignedIn, "Rename a thread, or as a moderator pin, lock or hide it",
			inThread(a, func(c *route.Call, open *forum.Open, body patch[forum.Settings]) (*forum.Open, error) {
				return open, a.Forum.Configure(c, open, func(settings *forum.Settings) error { return merge(body, settings, forum.Settings{}) })
			}))
		handleBody(a, "POST /threads/{id}/posts", route.SignedIn, "Reply",
			inThread(a, func(c *route.Call, open *forum.Open, body postBody) (forum.Post, error) {
				return a.Forum.Reply(c, open, body.Text)
			}), onlyOnce)
		handleBody(a, "PUT /threads/{id}/following", route.SignedIn, "Start or stop being told of a thread's replies",
			inThread(a, func(c *route.Call, open *forum.Open, body followingBody) (followingBody, error) {
				return body, a.Forum.SetFollowing(c, open, body.Following)
			}))
		handleBody(a, "PATCH /posts/{id}", route.SignedIn, "Edit or hide a post",
			func(c *route.Call, body patch[forum.Content]) (forum.Post, error) {
				return a.Forum.Edit(c, c.User, c.ID("id"), func(content *forum.Content) error { return merge(body, content, forum.Content{}) })
			})
		handleBody(a, "POST /posts/{id}/read", route.SignedIn, "Mark a post, and those before it, as read",
			func(c *route.Call, _ nothing) (nothing, error) {
				return nothing{}, a.Forum.MarkRead(c, c.User, c.ID("id"))
			})
		handleBody(a, "POST /posts/{id}/reports", route.SignedIn, "Report a post to its board's moderators",
			func(c *route.Call, body postReportBody) (nothing, error) {
				return nothing{}, a.Forum.Report(c, c.User, c.ID("id"), body.Reason)
			})
		handle(a, "DELETE /posts/{id}/reports", route.SignedIn, "As a moderator, dismiss a post's reports",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.Forum.Dismiss(c, c.User, c.ID("id"))
			})
		handle(a, "GET /forum/reports", route.SignedIn, "List the reports on the boards that the caller moderates",
			func(c *route.Call, page *db.Page) (postReportList, error) {
				reports, next, err := a.Forum.Reports(c, c.User, *page)
				return postReportList{orEmpty(reports), moreAfter(next)}, err
			})
		handle(a, "GET /notifications", route.SignedIn, "List unread messages, and the followed threads that have unread replies",
			func(c *route.Call, _ *nothing) (notificationList, error) {
				notifications, err := a.Forum.Notifications(c, c.User)
				if err != nil {
					return notificationList{}, err
				}
				messages, err := a.Inbox.Unread(c, c.User)
				if err != nil {
					return notificationList{}, err
				}
				failed, err := a.Archive.JudgeErrorsFor(c, c.User)
				return notificationList{orEmpty(notifications), messages, failed}, err
			})
		handle(a, "DELETE /notifications/messages/{id}", route.SignedIn, "Mark a message as read",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.Inbox.MarkRead(c, c.User, c.ID("id"))
			})
		handle(a, "DELETE /notifications/messages", route.SignedIn, "Mark all messages as read",
			func(c *route.Call, _ *nothing) (nothing, error) { return nothing{}, a.Inbox.MarkAllRead(c, c.User) })
		handleBody(a, "POST /forum/preview", route.SignedIn, "Render a post without sending it",
			func(_ *route.Call, body postBody) (postPreview, error) {
				if err := forum.CheckPost(body.Text); err != nil {
					return postPreview{}, err
				}
				return postPreview{string(markup.Render(body.Text, nil))}, nil
			})
	})
}

// inThread gives a handler the thread that its path names.
func inThread[B, O any](a *api, run func(*route.Call, *forum.Open, B) (O, error)) func(*route.Call, B) (O, error) {
	return func(c *route.Call, body B) (reply O, err error) {
		open, err := a.Forum.Thread(c, c.User, c.ID("id"))
		if err != nil {
			return reply, err
		}
		return run(c, open, body)
	}
}

type threadList struct {
	Board   *forum.Board   `json:"board"`
	Threads []forum.Thread `json:"threads"`
	More
}

func (a *api) listThreads(c *route.Call, page *db.Page) (threadList, error) {
	board, err := c.ForumBoard()
	if err != nil {
		return threadList{}, err
	}
	threads, next, err := a.Forum.Threads(c, board, *page)
	return threadList{board, orEmpty(threads), moreAfter(next)}, err
}

type postBody struct {
	Text string `json:"text" doc:"Markdown, with code and formulas."`
}

type threadBody struct {
	Title string `json:"title"`
	Text  string `json:"text" doc:"Markdown, with code and formulas."`
}

func (a *api) startThread(c *route.Call, body threadBody) (*forum.Open, error) {
	board, err := c.ForumBoard()
	if err != nil {
		return nil, err
	}
	return a.Forum.Start(c, board, body.Title, body.Text)
}

type threadPage struct {
	forum.Open
	Following bool         `json:"following"`
	Posts     []forum.Post `json:"posts"`
	More
}

func (a *api) readThread(c *route.Call, page *db.Page) (threadPage, error) {
	open, err := a.Forum.Thread(c, c.User, c.ID("id"))
	if err != nil {
		return threadPage{}, err
	}
	read, err := a.Forum.ReadUpTo(c, open)
	if err != nil {
		return threadPage{}, err
	}
	posts, next, err := a.Forum.Posts(c, open, *page)
	return threadPage{*open, read != 0, orEmpty(posts), moreAfter(next)}, err
}

type followingBody struct {
	Following bool `json:"following"`
}

type postReportBody struct {
	Reason string `json:"reason"`
}

type postReportList struct {
	Reports []forum.Report `json:"reports"`
	More
}

type notificationList struct {
	Notifications []forum.Notification  `json:"notifications"`
	Messages      []inbox.Message       `json:"messages,omitempty"`
	JudgeErrors   []archive.JudgeErrors `json:"judge_errors,omitempty" doc:"In the archive, at the problems that the caller may edit."`
}

type postPreview struct {
	HTML string `json:"html"`
}
