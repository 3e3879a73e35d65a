package site

import (
	"podium/internal/balloon"
	"podium/internal/clarification"
	"podium/internal/picture"
	"podium/internal/printing"
)

type hallServices struct {
	Clarifications *clarification.Service
	Balloons       *balloon.Service
	Printing       *printing.Service
	Pictures       *picture.Store
}

func (s *Site) openHall() {
	s.Clarifications = clarification.New(s.Submissions.Parts)
	s.Balloons = &balloon.Service{Parts: s.Submissions.Parts}
	s.Printing = printing.New(s.Submissions.Parts, s.Config.PrintCommand)
	s.Pictures = picture.New(s.DB)
	s.background = append(s.background, s.Printing.Run)
}
