package claim

import "podium/internal/store/personal"

// Personal says what the claims hold of people. What an erased judge had claimed is free for the others.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{Rows: []personal.Rows{{Table: "claims", User: "user_id", Erase: personal.Delete}}}
}
