package challenge

import (
	"context"
	"fmt"

	"podium/internal/model/spec"
	"podium/internal/standings/board"
)

// CTFtimeFeed is a board in the form that CTFtime takes.
type CTFtimeFeed struct {
	Tasks     []string          `json:"tasks"`
	Standings []CTFtimeStanding `json:"standings"`
}

// CTFtimeStanding is one team's line. Times are in Unix seconds.
type CTFtimeStanding struct {
	Position   int                     `json:"pos"`
	Team       string                  `json:"team"`
	Score      spec.Score              `json:"score"`
	TaskStats  map[string]CTFtimeSolve `json:"taskStats,omitempty"`
	LastAccept int64                   `json:"lastAccept,omitempty"`
}

// CTFtimeSolve is what a team got for a task, and when.
type CTFtimeSolve struct {
	Points spec.Score `json:"points"`
	Time   int64      `json:"time"`
}

// HasScored reports whether a row is ranked and has scored, as those are that CTFtime and CTFd list.
func HasScored(row board.Row) bool { return row.Rank != 0 && (row.Score != 0 || row.Solved > 0) }

// CTFtime returns the ranked entrants who have scored, each in a place of its own.
func (s *Service) CTFtime(ctx context.Context, contestID int64, query board.Query) (CTFtimeFeed, error) {
	var table *board.Page
	var solves []board.Solve
	err := s.boards.Read(ctx, contestID, func(b *board.Board) { table, solves = b.Table(query.View, query.Group), b.Solves(query.View, 0) })
	if err != nil {
		return CTFtimeFeed{}, err
	}
	feed := CTFtimeFeed{Tasks: []string{}, Standings: []CTFtimeStanding{}}
	// The feed knows a task by its name alone, so a repeated title gets its label.
	names, taken := map[string]string{}, map[string]bool{}
	for _, task := range table.Tasks {
		title := task.Title
		if taken[title] {
			title = fmt.Sprintf("%s (%s)", title, task.Label)
		}
		names[task.Label], taken[title], feed.Tasks = title, true, append(feed.Tasks, title)
	}
	type cell struct {
		entrant int64
		task    string
	}
	times := make(map[cell]int64, len(solves))
	for _, solve := range solves {
		times[cell{solve.Entrant, solve.Task}] = solve.At.Unix()
	}
	for _, row := range table.Rows {
		if !HasScored(row) {
			continue
		}
		standing := CTFtimeStanding{Position: len(feed.Standings) + 1, Team: row.Name, Score: row.Score, TaskStats: map[string]CTFtimeSolve{}}
		for _, one := range row.Cells {
			if at := times[cell{row.Entrant, one.Task}]; one.Solved {
				standing.TaskStats[names[one.Task]], standing.LastAccept = CTFtimeSolve{one.Score, at}, max(standing.LastAccept, at)
			}
		}
		feed.Standings = append(feed.Standings, standing)
	}
	return feed, nil
}
