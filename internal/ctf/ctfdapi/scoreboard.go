package ctfdapi

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"podium/internal/core/contest"
	"podium/internal/ctf/challenge"
	"podium/internal/ctf/entryform"
	"podium/internal/standings/board"
	"podium/internal/standings/live"
	"podium/internal/store/prepared"
)

// standings is the public board in CTFd's terms.
type standings struct {
	// rows has every entrant who is on the board, and scorers the ranked ones who have scored, which is whom CTFd lists.
	rows, scorers []board.Row
	divisions     map[int64]entryform.Division
}

func (s standings) bracket(entrantID int64) Object {
	return Object{"bracket_id": orNull(s.divisions[entrantID].ID), "bracket_name": orNull(s.divisions[entrantID].Name)}
}

// derive builds something of the public board once for each of its versions. The key also holds what else that depends on.
func derive[T any](ctx context.Context, s *Service, seat *contest.Seat, key string, build func(*board.Board, standings) T) (T, error) {
	var built T
	form, err := s.entryForms.Form(ctx, seat.ID)
	if err != nil {
		return built, err
	}
	page, err := s.boards.Page(ctx, seat.ID, board.Query{Page: 1})
	if err != nil {
		return built, err
	}
	return live.Derive(page, fmt.Sprint("ctfd ", key, seat.Slug, hasTeams(seat), form.Divisions), func() (T, error) {
		err := s.boards.Read(ctx, seat.ID, func(b *board.Board) {
			all := standings{rows: b.Table(board.Public, "").Rows, divisions: map[int64]entryform.Division{}}
			all.scorers = slices.DeleteFunc(slices.Clone(all.rows), func(row board.Row) bool { return !challenge.HasScored(row) })
			for _, division := range slices.Backward(form.Divisions) {
				for _, row := range b.Table(board.Public, division.Name).Rows {
					all.divisions[row.Entrant] = division
				}
			}
			built = build(b, all)
		})
		return built, err
	})
}

func (s *Service) standings(ctx context.Context, seat *contest.Seat) (standings, error) {
	return derive(ctx, s, seat, "standings", func(_ *board.Board, all standings) standings { return all })
}

// encoded is derive for a reply that all readers share.
func (s *Service) encoded(
	ctx context.Context, seat *contest.Seat, key string, build func(*board.Board, standings) any,
) (*prepared.JSON, error) {
	encode, err := derive(ctx, s, seat, key, func(b *board.Board, all standings) func() (*prepared.JSON, error) {
		data := build(b, all)
		// Encoding waits until the board is no longer held.
		return sync.OnceValues(func() (*prepared.JSON, error) { return prepared.Encode(reply(data)) })
	})
	if err != nil {
		return nil, err
	}
	return encode()
}

// Scoreboard returns the public board. It names no members, as Podium's own does not.
func (s *Service) Scoreboard(ctx context.Context, seat *contest.Seat) (*prepared.JSON, error) {
	return s.encoded(ctx, seat, "scoreboard", func(_ *board.Board, all standings) any {
		list := make([]Object, len(all.scorers))
		for i, row := range all.scorers {
			list[i] = with(all.bracket(row.Entrant), Object{
				"pos": i + 1, "account_id": row.Entrant, "account_url": accountURL(seat, row.Entrant), "account_type": "user",
				"oauth_id": nil, "name": row.Name, "score": row.Score,
			})
			if hasTeams(seat) {
				list[i]["account_type"], list[i]["members"] = "team", []Object{}
			}
		}
		return list
	})
}

// Top returns the best accounts by place, each with its solves and awards: those of a bracket, or for 0 of all.
func (s *Service) Top(ctx context.Context, seat *contest.Seat, count, bracketID int64) (*prepared.JSON, error) {
	const most = 50
	form, err := s.entryForms.Form(ctx, seat.ID)
	if err != nil {
		return nil, err
	}
	// All unknown brackets share one key, so that callers cannot fill the memory.
	if bracketID != 0 && !slices.ContainsFunc(form.Divisions, func(division entryform.Division) bool { return division.ID == bracketID }) {
		bracketID = -1
	}
	count = min(max(count, 1), most)
	return s.encoded(ctx, seat, fmt.Sprintf("top %d of %d ", count, bracketID), func(b *board.Board, all standings) any {
		places, tasks := Object{}, tasksByLabel(b)
		for _, row := range all.scorers {
			if int64(len(places)) == count || bracketID != 0 && all.divisions[row.Entrant].ID != bracketID {
				continue
			}
			deeds := []Object{}
			for _, gain := range b.Gains(board.Public, row.Entrant) {
				deed := Object{"challenge_id": nil, "account_id": row.Entrant, "value": gain.Score, "date": date(gain.At)}
				if gain.Kind == board.GainSolve {
					deed["challenge_id"] = tasks[gain.Task].ID
				}
				deeds = append(deeds, with(deed, owner(seat, row.Entrant)))
			}
			places[strconv.Itoa(len(places)+1)] = with(all.bracket(row.Entrant), Object{
				"id": row.Entrant, "account_url": accountURL(seat, row.Entrant), "name": row.Name, "score": row.Score, "solves": deeds,
			})
		}
		return places
	})
}

func tasksByLabel(b *board.Board) map[string]board.Task {
	tasks := map[string]board.Task{}
	for _, task := range b.Tasks(board.Public) {
		tasks[task.Label] = task
	}
	return tasks
}

// Brackets lists the divisions.
func (s *Service) Brackets(ctx context.Context, seat *contest.Seat) (Reply, error) {
	form, err := s.entryForms.Form(ctx, seat.ID)
	list := make([]Object, len(form.Divisions))
	for i, division := range form.Divisions {
		list[i] = Object{"id": division.ID, "name": division.Name, "description": division.Help, "type": Mode(seat)}
	}
	return reply(list), err
}
