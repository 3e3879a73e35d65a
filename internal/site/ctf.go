package site

import "podium/internal/challenge"

type ctfServices struct {
	Challenges *challenge.Service
}

func (s *Site) openCTF() {
	s.Challenges = &challenge.Service{Parts: s.Submissions.Parts, Submissions: s.Submissions}
}
