package site

type resultServices struct{}

func (s *Site) openResults() {}
