package site

import (
	"context"

	"podium/internal/results"
	"podium/internal/virtual"
)

type resultServices struct {
	Results *results.Service
	Virtual *virtual.Service
}

func (s *Site) openResults() {
	s.Results = results.New(s.Submissions, func(context.Context, int64) (int, error) { return 0, nil })
	s.Virtual = &virtual.Service{Parts: s.Submissions.Parts, Submissions: s.Submissions}
	s.background = append(s.background, s.Results.Run)
}
