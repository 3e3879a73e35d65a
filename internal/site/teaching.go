package site

import "podium/internal/course"

type teachingServices struct {
	Courses *course.Service
}

func (s *Site) openTeaching() {
	s.Courses = course.New(course.Parts{
		DB: s.DB, Bus: s.Bus, Ledger: s.Ledger, Audit: s.Audit, Accounts: s.Accounts, Problems: s.Problems, Contests: s.Contests,
	})
}
