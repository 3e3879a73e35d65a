package site

import "podium/internal/authoring"

type authoringServices struct {
	Authoring *authoring.Service
}

func (s *Site) openAuthoring() {
	s.Authoring = &authoring.Service{Parts: s.Submissions.Parts, Submissions: s.Submissions, ScratchDir: s.ScratchDir}
}
