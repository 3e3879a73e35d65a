package server

import (
	"context"
	"runtime/debug"

	"podium/internal/site"
	"podium/internal/standings/board"
)

// Warm loads the boards that readers will ask for first, while the rest of a node starts. It can fail
// in silence, since the first reader then tries again and is told why.
func Warm(ctx context.Context, s *site.Site) {
	ids, _ := s.Contests.Imminent(ctx)
	for _, id := range ids {
		_ = s.Boards.Read(ctx, id, func(*board.Board) {})
	}
	// Loading leaves as much garbage as board, which an idle node would keep for minutes.
	debug.FreeOSMemory()
}
