package site

import (
	"podium/internal/course"
	"podium/internal/grading"
)

type teachingServices struct {
	Courses *course.Service
	Grading *grading.Service
}

func (s *Site) openTeaching() {
	s.Courses = course.New(course.Parts{
		DB: s.DB, Bus: s.Bus, Ledger: s.Ledger, Audit: s.Audit, Accounts: s.Accounts, Problems: s.Problems, Contests: s.Contests,
	})
	s.Grading = &grading.Service{Parts: s.Submissions.Parts, Submissions: s.Submissions, Courses: s.Courses}
}
