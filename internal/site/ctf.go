package site

type ctfServices struct{}

func (s *Site) openCTF() {}
