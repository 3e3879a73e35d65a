package training

import (
	"context"

	"podium/internal/people/account"
	"podium/internal/practice/archive"
	"podium/internal/store/db"
	"podium/internal/teaching/course"
)

// Member is how far one person has come with a list.
type Member struct {
	UserID int64 `json:"-" db:"user_id"`
	archive.Person
	Solved   int                `json:"solved" db:"-"`
	Progress []archive.Progress `json:"progress" db:"-" doc:"For each of the list's entries: solved, tried or empty."`
}

// Members returns a page of a list's members. Those of a course's list are its students, who see only themselves.
// Those of the site's have joined it, and everyone sees them.
func (s *Service) Members(ctx context.Context, r Reader, list List, page db.Page) (members []Member, next int64, err error) {
	query, args := "SELECT m.user_id, "+archive.PersonColumns+" FROM training_members m", []any{list.ID}
	where := "m.list_id = ?"
	if r.Course != nil {
		query = "SELECT m.user_id, u.name, u.avatar, m.display_name FROM " + course.RosterRows + " m"
		where, args = "m.course_id = ? AND m.role = ?", []any{r.Course.ID, string(course.Student)}
		if !r.Course.Assists() {
			where, args = where+" AND m.user_id = ?", append(args, r.User.ID)
		}
	}
	query += " JOIN " + account.UserRows + " u ON u.id = m.user_id WHERE " + where + " AND m.user_id > ? ORDER BY m.user_id LIMIT ?"
	if err := s.db.Select(ctx, &members, query, append(args, page.After, page.Fetch())...); err != nil {
		return nil, 0, err
	}
	members, next = db.Cut(page, members, func(m Member) int64 { return m.UserID })
	var userIDs, problemIDs []int64
	for _, m := range members {
		userIDs = append(userIDs, m.UserID)
	}
	for _, entry := range list.Entries {
		problemIDs = append(problemIDs, entry.ID)
	}
	progress, err := s.archive.ProgressOfUsers(ctx, userIDs, problemIDs)
	for i, m := range members {
		members[i].Progress = make([]archive.Progress, len(problemIDs))
		for at, id := range problemIDs {
			members[i].Progress[at] = progress[m.UserID][id]
			if members[i].Progress[at] == archive.Solved {
				members[i].Solved++
			}
		}
	}
	return members, next, err
}

// HasJoined reports whether a user is a member of a list of the site's.
func (s *Service) HasJoined(ctx context.Context, user *account.User, id int64) (bool, error) {
	if user == nil {
		return false, nil
	}
	return s.db.Find(ctx, new(int64), "SELECT user_id FROM training_members WHERE list_id = ? AND user_id = ?", id, user.ID)
}

// SetJoined makes a user a member of a list of the site's, or no longer one.
func (s *Service) SetJoined(ctx context.Context, user *account.User, id int64, joined bool) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if _, err := s.load(ctx, Reader{User: user}, id, s.db.ForUpdate()); err != nil {
			return err
		}
		if !joined {
			return s.db.Exec(ctx, "DELETE FROM training_members WHERE list_id = ? AND user_id = ?", id, user.ID)
		}
		_, err := s.db.InsertNewRows(ctx, "training_members (list_id, user_id)", [][]any{{id, user.ID}})
		return err
	})
}
