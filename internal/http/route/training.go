package route

import "podium/internal/practice/training"

// Trainee returns the caller as the reader of the lists of the route's course, or of the site.
func (c *Call) Trainee() training.Reader {
	return training.Reader{User: c.User, Course: c.Course, Language: c.Language()}
}
