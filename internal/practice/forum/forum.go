// Package forum owns the boards of the site, its courses and its problems, with their threads, posts,
// reports and followers. It says who may read and who moderates each. It knows nothing of how posts
// are rendered or searched.
package forum

import (
	"context"
	"net/url"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/people/account"
	"podium/internal/people/inbox"
	"podium/internal/practice/archive"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
	"podium/internal/store/limit"
	"podium/internal/teaching/course"
	"podium/internal/text/fault"
)

const (
	// MaxPost bounds a post, in characters.
	MaxPost = 20_000
	// MaxReason bounds a report, in characters.
	MaxReason = 2000
	// A user may post, edit or report writeBurst times at once, and then once at each writeInterval.
	writeBurst, writeInterval = 20, 10 * time.Second
)

// ShownPostRows is the view through which other packages' queries read the posts that no moderator has
// hidden, each with its thread's title and board.
const ShownPostRows = `(SELECT p.id, p.thread_id, p.text, t.title, t.course_id, t.problem_id
	FROM posts p JOIN threads t ON t.id = p.thread_id WHERE NOT p.is_hidden AND NOT t.is_hidden)`

// authorColumns fills an archive.Person from the user u and from joinRoster, which needs the thread t. On a
// course's board people have its roster's names and its roles.
const (
	authorColumns = `u.name, u.avatar, CASE WHEN t.course_id = 0 THEN u.display_name ELSE COALESCE(m.display_name, '') END AS display_name,
		CASE WHEN t.course_id = 0 OR (m.role IS NULL AND u.role = 'admin') THEN u.role ELSE COALESCE(m.role, '') END AS role`
	joinRoster = " LEFT JOIN " + course.RosterRows + " m ON m.course_id = t.course_id AND m.user_id = u.id "
)

// Writing is the words of a post. Only the first post of a thread has a Title.
type Writing struct {
	ID          int64
	Title, Text string
}

// Service holds the forum of a site.
type Service struct {
	// Written runs in the transaction that writes or changes a post.
	Written db.Hook[Writing]
	// Deleting runs before posts go with their board. It gets a few hundred ids at a time.
	Deleting db.Hook[[]int64]

	db       *db.DB
	problems *problem.Service
	contests *contest.Service
	courses  *course.Service
	inbox    *inbox.Service

	writes *limit.Limiter
	// unread holds, by user, the number of their notifications.
	unread *cache.Cache[int]
}

// New returns the forum.
func New(
	database *db.DB, messages *bus.Bus, problems *problem.Service, contests *contest.Service, courses *course.Service, inboxes *inbox.Service,
) *Service {
	return &Service{
		db:       database,
		problems: problems,
		contests: contests,
		courses:  courses,
		inbox:    inboxes,
		writes:   limit.New(writeBurst, writeInterval).Across(messages, "posts"),
		unread:   cache.New[int](messages, "unread-threads", 100_000),
	}
}

// Place names a board. With neither id it is the site's.
type Place struct {
	CourseID  int64 `json:"-" db:"course_id"`
	ProblemID int64 `json:"-" db:"problem_id"`
}

// Board is a board as one who may read it stands there.
type Board struct {
	Place
	Course    string `json:"course,omitempty"`
	Problem   string `json:"problem,omitempty"`
	Title     string `json:"title,omitempty" doc:"That of the course or the problem."`
	Moderates bool   `json:"moderates" doc:"The caller may pin, lock and hide here."`

	// user is nil for a visitor.
	user *account.User
}

// Path returns the address of the board's page. Its API is at the same path under /api/v1.
func (b *Board) Path() string {
	switch {
	case b.CourseID != 0:
		return "/courses/" + url.PathEscape(b.Course) + "/forum"
	case b.ProblemID != 0:
		return "/problems/" + url.PathEscape(b.Problem) + "/forum"
	}
	return "/forum"
}

// veil keeps a student's user name, which is often their number, from their classmates.
func (b *Board) veil(author *archive.Person, authorID int64) {
	if author.Role == string(course.Student) && author.DisplayName != "" && !b.Moderates && !b.user.Is(authorID) {
		author.Name = ""
	}
}

var (
	errNoThread     = fault.NotFound("thread_not_found", "There is no such thread or post, or it is not yours to read.")
	errNotModerator = fault.Forbidden("not_moderator", "Only the board's moderators can do that.")
)

// Board is the one door to a board. Administrators moderate all, a course's teachers and assistants
// its own, and a problem's owner its own.
func (s *Service) Board(ctx context.Context, user *account.User, place Place) (*Board, error) {
	board := &Board{Place: place, Moderates: user.IsAdmin(), user: user}
	switch {
	case place.CourseID != 0:
		seat, err := s.courses.SeatByID(ctx, place.CourseID, user)
		if err != nil {
			return nil, err
		} else if !seat.Reads() {
			return nil, errNoThread
		}
		board.Course, board.Title, board.Moderates = seat.Slug, seat.Title, seat.Assists()
	case place.ProblemID != 0:
		target, err := s.problems.ByID(ctx, place.ProblemID)
		if err != nil {
			return nil, err
		} else if !target.VisibleTo(user) {
			return nil, errNoThread
		}
		if err := s.contests.RefuseIfClosed(ctx, user, target.ID); err != nil {
			return nil, err
		}
		board.Problem, board.Title, board.Moderates = target.Slug, target.Title, target.EditableBy(user)
	}
	return board, nil
}

// Boards returns a function that opens each board at most once, for a list that crosses boards. It
// gives nil for one that the user may not read.
func (s *Service) Boards(ctx context.Context, user *account.User) func(Place) (*Board, error) {
	opened := map[Place]*Board{}
	return func(place Place) (*Board, error) {
		if board, known := opened[place]; known {
			return board, nil
		}
		board, err := s.Board(ctx, user, place)
		if err != nil && fault.As(err) == nil {
			return nil, err
		}
		opened[place] = board
		return board, nil
	}
}

// takeTurn slows down all but moderators, who may have much to clear up.
func (s *Service) takeTurn(board *Board) error {
	if board.Moderates {
		return nil
	}
	if wait := s.writes.Take(board.user.Name); wait > 0 {
		return fault.TooFast(wait, "too_many_posts", "You are writing very fast. Try again in %d s.", fault.Seconds(wait))
	}
	return nil
}
