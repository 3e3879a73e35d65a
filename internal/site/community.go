package site

import (
	"podium/internal/archive"
	"podium/internal/forum"
	"podium/internal/search"
)

type communityServices struct {
	Archive *archive.Service
	Forum   *forum.Service
	Search  *search.Service
}

func (s *Site) openCommunity() {
	s.Archive = archive.New(s.Submissions)
	s.Forum = forum.New(s.Archive, s.Courses)
	s.Search = search.New(s.Submissions, s.Forum)
}
