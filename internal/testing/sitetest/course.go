package sitetest

import (
	"maps"
	"strings"
	"time"
)

// Class is a course with a teacher, an assistant and students, who came from a roster.
type Class struct {
	*Site
	// Path is the course's, under /api/v1 and as a page.
	Path               string
	Teacher, Assistant *Client
	Students           []*Client
}

// Class creates a course. Its staff are called SLUG-teacher and SLUG-assistant.
func (s *Site) Class(slug string, students ...string) *Class {
	s.T.Helper()
	c := &Class{Site: s, Path: "/courses/" + slug, Teacher: s.User(slug + "-teacher"), Assistant: s.User(slug + "-assistant")}
	s.Admin.Patch("/users/"+c.Teacher.Name, M{"role": "staff"})
	c.Teacher.Post("/courses", M{"slug": slug, "title": "Course " + slug})
	c.Teacher.Put(c.Path+"/members/"+c.Assistant.Name, M{"role": "assistant"})
	if len(students) > 0 {
		c.Teacher.Post(c.Path+"/roster", CSV("username\n"+strings.Join(students, "\n")))
	}
	for _, name := range students {
		c.Students = append(c.Students, s.As(name))
	}
	return c
}

// As returns a client with a new token of a user who exists.
func (s *Site) As(name string) *Client {
	s.T.Helper()
	user := NewClient(s.T, s.URL, s.Admin.Post("/users/"+name+"/tokens", M{}).Text("token"))
	user.Name = name
	return user
}

// Homework sets homework that opened ten days ago, is due in an hour and has no rate limit, but for
// the given settings. Each label becomes a task with a new SumPackage of the teacher's.
func (c *Class) Homework(slug string, settings M, labels ...string) {
	c.T.Helper()
	all := M{
		"slug":                   slug,
		"title":                  slug,
		"submissions_per_minute": 0,
		"starts_at":              time.Now().Add(-240 * time.Hour),
		"due_at":                 time.Now().Add(time.Hour),
	}
	maps.Copy(all, settings)
	c.Teacher.Post(c.Path+"/homework", all)
	for _, label := range labels {
		problem := c.Teacher.Post("/problems/import", Zip(c.T, SumPackage())).Text("problems.0.slug")
		c.Teacher.Post("/contests/"+slug+"/tasks", M{"problem": problem, "label": label})
	}
}

// CSV is a table to upload.
func CSV(text string) Upload { return Upload{Type: "text/csv", Content: []byte(text)} }
