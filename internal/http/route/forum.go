package route

import "podium/internal/practice/forum"

// ForumBoard opens the board of the {course} or the {problem} in the path, or else the site's.
func (c *Call) ForumBoard() (*forum.Board, error) {
	var place forum.Place
	switch {
	case c.Course != nil:
		place.CourseID = c.Course.ID
	case c.Problem != nil:
		place.ProblemID = c.Problem.ID
	}
	return c.site.Forum.Board(c, c.User, place)
}
