package clicsapi

import (
	"context"
	"maps"
	"slices"
	"sync"

	"podium/internal/core/contest"
	"podium/internal/hall/results"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/store/prepared"
)

type scoreboardObject struct {
	Time        instant     `json:"time"`
	ContestTime span        `json:"contest_time"`
	State       stateObject `json:"state"`
	Rows        []rowObject `json:"rows"`
}

type rowObject struct {
	Rank     int          `json:"rank"`
	TeamID   string       `json:"team_id"`
	Score    totalObject  `json:"score"`
	Problems []cellObject `json:"problems"`
}

type totalObject struct {
	Solved    *int        `json:"num_solved,omitempty"`
	TotalTime *int        `json:"total_time,omitempty"`
	Score     *spec.Score `json:"score,omitempty"`
	Time      *int        `json:"time,omitempty"`
}

type cellObject struct {
	ProblemID string      `json:"problem_id"`
	Judged    int         `json:"num_judged"`
	Pending   int         `json:"num_pending"`
	Solved    *bool       `json:"solved,omitempty"`
	Score     *spec.Score `json:"score,omitempty"`
	Time      *int        `json:"time,omitempty"`
}

// Scoreboard returns the ranked rows of everyone, or of the group with an id. It is built once for each change.
func (s *Service) Scoreboard(ctx context.Context, seat *contest.Seat, group string) (*prepared.JSON, error) {
	var build func() (*prepared.JSON, error)
	err := s.inMirror(ctx, seat.ID, func(m *mirror) error {
		now := m.snapshot(viewOf(seat), seat.Medals)
		build = now.scoreboards[group]
		if build != nil {
			return nil
		}
		names := append([]string{""}, m.board.Groups()...)
		place := slices.IndexFunc(names, func(name string) bool { return name == "" && group == "" || name != "" && idOf(name) == group })
		if place < 0 {
			return errNoObject("groups", group)
		}
		table := m.board.Table(now.view, names[place])
		// The mirror is not kept locked for this.
		build = sync.OnceValues(func() (*prepared.JSON, error) { return prepared.Encode(now.scoreboard(table)) })
		now.scoreboards[group] = build
		return nil
	})
	if err != nil {
		return nil, err
	}
	return build()
}

func (r *snapshot) scoreboard(table *board.Page) scoreboardObject {
	scoreboard := scoreboardObject{instant{r.at}, r.contestTime(r.at), r.state, []rowObject{}}
	for _, row := range table.Rows {
		if row.Rank > 0 {
			scoreboard.Rows = append(scoreboard.Rows, r.row(row))
		}
	}
	return scoreboard
}

func (r *snapshot) row(row board.Row) rowObject {
	object := rowObject{Rank: row.Rank, TeamID: teamID(r.teamIDs, row.Entrant), Problems: []cellObject{}}
	points := r.rules.Traits().Points
	if points {
		object.Score.Score = &row.Score
	} else {
		// An adjustment can make the penalty negative, which the specification does not allow.
		object.Score.Solved, object.Score.TotalTime = &row.Solved, new(max(0, row.Penalty))
	}
	cells := row.Cells
	for _, task := range r.columns {
		var cell board.Cell
		if len(cells) > 0 && cells[0].Task == task.Label {
			cell, cells = cells[0], cells[1:]
		}
		shaped, gained := cellObject{ProblemID: idOf(task.Label), Judged: cell.Attempts, Pending: cell.Pending}, cell.Solved
		if points {
			shaped.Score, gained = &cell.Score, cell.Score > 0
		} else {
			shaped.Solved = &cell.Solved
		}
		if cell.Solved {
			// Rules that show only solves keep no count of tries.
			shaped.Judged = max(1, shaped.Judged)
		}
		if gained {
			shaped.Time = &cell.Minute
			if last := object.Score.Time; last == nil || *last < cell.Minute {
				object.Score.Time = shaped.Time
			}
		}
		object.Problems = append(object.Problems, shaped)
	}
	return object
}

func leads(row board.Row) bool { return results.MedalOf(contest.Medals{Gold: 1}, row) != "" }

// awards are those that would be given if the view's table were the final one.
func (r *reading) awards(context.Context) (objects []Object, _ error) {
	award := func(id, citation string, rows []board.Row, wins func(board.Row) bool) {
		object := awardObject{identity{idOf(id)}, citation, []string{}}
		for _, row := range rows {
			if wins(row) {
				object.TeamIDs = append(object.TeamIDs, teamID(r.teamIDs, row.Entrant))
			}
		}
		objects = append(objects, object)
	}
	award("winner", "Contest winner", r.honoured, leads)
	medals := r.medals
	for _, kind := range []struct {
		medal    results.Medal
		citation string
		count    int
	}{{"gold", "Gold medal", medals.Gold}, {"silver", "Silver medal", medals.Silver}, {"bronze", "Bronze medal", medals.Bronze}} {
		if kind.count > 0 {
			award(string(kind.medal)+"-medal", kind.citation, r.honoured,
				func(row board.Row) bool { return results.MedalOf(medals, row) == kind.medal })
		}
	}
	for _, task := range r.columns {
		award("first-to-solve-"+idOf(task.Label), "First to solve problem "+task.Label, r.honoured, func(row board.Row) bool {
			return row.FirstBloods > 0 &&
				slices.ContainsFunc(row.Cells, func(cell board.Cell) bool { return cell.Blood == 1 && cell.Task == task.Label })
		})
	}
	for _, group := range slices.Sorted(maps.Keys(r.leaders)) {
		award("group-winner-"+idOf(group), "Winner of "+group, r.leaders[group], leads)
	}
	return objects, nil
}
