package site

type hallServices struct{}

func (s *Site) openHall() {}
