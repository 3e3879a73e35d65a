package site

import (
	"podium/internal/challenge"
	"podium/internal/transfer"
	"podium/internal/webhook"
)

type ctfServices struct {
	Challenges *challenge.Service
	Webhooks   *webhook.Service
	CTFImport  *transfer.CTF
}

func (s *Site) openCTF() {
	s.Challenges = &challenge.Service{Parts: s.Submissions.Parts, Submissions: s.Submissions}
	s.CTFImport = &transfer.CTF{Service: s.Transfer, Challenges: s.Challenges}
	s.Webhooks = webhook.New(s.Submissions.Parts)
	s.background = append(s.background, s.Webhooks.Run)
}
