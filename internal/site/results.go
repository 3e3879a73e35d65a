package site

import (
	"context"

	"podium/internal/clicsapi"
	"podium/internal/contest"
	"podium/internal/results"
	"podium/internal/virtual"
)

type resultServices struct {
	Results *results.Service
	Virtual *virtual.Service
	Clics   *clicsapi.Service
}

func (s *Site) openResults() {
	s.Results = results.New(s.Submissions, func(context.Context, int64) (int, error) { return 0, nil })
	s.Virtual = &virtual.Service{Parts: s.Submissions.Parts, Submissions: s.Submissions}
	s.Clics = clicsapi.New(s.Submissions, func(context.Context, *contest.Seat) ([]clicsapi.Message, error) { return nil, nil })
	s.background = append(s.background, s.Results.Run, s.Clics.Run)
}
