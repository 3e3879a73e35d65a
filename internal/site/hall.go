package site

import "podium/internal/clarification"

type hallServices struct {
	Clarifications *clarification.Service
}

func (s *Site) openHall() {
	s.Clarifications = clarification.New(s.Submissions.Parts)
}
