// Package balloon lists the balloons that a contest's solves have earned, and notes which have been
// handed out. What is due is read from the board each time, so bans and rejudges need no word here.
package balloon

import (
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/standings/board"
	"podium/internal/standings/live"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Topic is the notice that the jury's pages get when a balloon is handed out or taken back.
const Topic = "balloons"

// Balloon is one entrant's solve of one task.
type Balloon struct {
	Entrant  int64     `json:"entrant"`
	Name     string    `json:"name"`
	Location string    `json:"location,omitempty" doc:"The entrant's seat."`
	Task     string    `json:"task"`
	Color    string    `json:"color,omitempty"`
	SolvedAt time.Time `json:"solved_at"`
	First    bool      `json:"first,omitempty" doc:"The first solve of its task."`
	Frozen   bool      `json:"frozen,omitempty" doc:"The public board does not show this solve."`
	HandedBy string    `json:"handed_by,omitempty"`
	HandedAt time.Time `json:"handed_at,omitzero"`
}

// List is a contest's balloons, oldest first.
type List struct {
	Due      []Balloon `json:"due"`
	Handed   []Balloon `json:"handed"`
	Withheld int       `json:"withheld" doc:"How many are left out because the public board hides their solves."`
}

// Service holds the balloons of a site.
type Service struct {
	db       *db.DB
	boards   *live.Boards
	contests *contest.Service
}

// New returns the balloons in a database.
func New(database *db.DB, boards *live.Boards, contests *contest.Service) *Service {
	return &Service{
		db:       database,
		boards:   boards,
		contests: contests,
	}
}

type cell struct{ entrant, task int64 }

// List returns the balloons for the jury. A balloon tells the hall of a solve, so those that the
// public board hides are not due unless withFrozen asks for them.
func (s *Service) List(ctx context.Context, seat *contest.Seat, withFrozen bool) (List, error) {
	list := List{Due: []Balloon{}, Handed: []Balloon{}}
	var all, public []board.Solve
	if err := s.boards.Read(ctx, seat.ID,
		func(b *board.Board) { all, public = b.Solves(board.Jury, 0), b.Solves(board.Public, 0) }); err != nil {
		return list, err
	}
	shown := make(map[cell]bool, len(public))
	for _, solve := range public {
		shown[cell{solve.Entrant, solve.TaskID}] = true
	}
	handed, err := s.handed(ctx, seat.ID)
	if err != nil {
		return list, err
	}
	for _, solve := range all {
		key := cell{solve.Entrant, solve.TaskID}
		given, isHanded := handed[key]
		if !shown[key] && !withFrozen && !isHanded {
			list.Withheld++
			continue
		}
		balloon := Balloon{
			Entrant: solve.Entrant, Name: solve.Name, Task: solve.Task, SolvedAt: solve.At, First: solve.Blood == 1, Frozen: !shown[key],
			HandedBy: given.By, HandedAt: given.At.Time,
		}
		if task := seat.TaskByID(solve.TaskID); task != nil {
			balloon.Color = task.Color
		}
		if entrant, err := s.contests.EntrantIfAny(ctx, seat.ID, solve.Entrant); err != nil {
			return list, err
		} else if entrant != nil {
			balloon.Location = entrant.Location
		}
		if isHanded {
			list.Handed = append(list.Handed, balloon)
		} else {
			list.Due = append(list.Due, balloon)
		}
	}
	return list, nil
}

type handing struct {
	EntrantID int64   `db:"entrant_id"`
	TaskID    int64   `db:"task_id"`
	By        string  `db:"name"`
	At        db.Time `db:"handed_at"`
}

func (s *Service) handed(ctx context.Context, contestID int64) (map[cell]handing, error) {
	var rows []handing
	err := s.db.Select(
		ctx,
		&rows,
		"SELECT b.entrant_id, b.task_id, u.name, b.handed_at FROM balloons b JOIN "+account.UserRows+" u ON u.id = b.user_id "+
			"WHERE b.contest_id = ?",
		contestID,
	)
	handed := make(map[cell]handing, len(rows))
	for _, row := range rows {
		handed[cell{row.EntrantID, row.TaskID}] = row
	}
	return handed, err
}

// HandOut notes that the caller takes a balloon to its entrant. Of two runners who reach for the
// same one, the second is refused.
func (s *Service) HandOut(ctx context.Context, seat *contest.Seat, entrantID int64, label string) error {
	task, err := seat.OpenTask(label)
	if err != nil {
		return err
	}
	solved := false
	err = s.boards.Read(ctx, seat.ID, func(b *board.Board) {
		for _, solve := range b.Solves(board.Jury, task.ID) {
			solved = solved || solve.Entrant == entrantID
		}
	})
	if err != nil {
		return err
	}
	if !solved {
		return fault.NotFound("balloon_not_found", "That entrant has not solved %s, so no balloon is due.", task.Label)
	}
	err = s.db.Exec(ctx, "INSERT INTO balloons (contest_id, entrant_id, task_id, user_id, handed_at) VALUES (?, ?, ?, ?, ?)",
		seat.ID, entrantID, task.ID, seat.User.ID, db.Now())
	if s.db.IsDuplicate(err) {
		err = fault.Conflict("balloon_taken", "Someone has already taken this balloon out.")
	}
	s.boards.Notify(seat.ID, live.Jury, Topic)
	return err
}

// TakeBack makes a balloon due again.
func (s *Service) TakeBack(ctx context.Context, seat *contest.Seat, entrantID int64, label string) error {
	task, err := seat.OpenTask(label)
	if err != nil {
		return err
	}
	defer s.boards.Notify(seat.ID, live.Jury, Topic)
	return s.db.Exec(ctx, "DELETE FROM balloons WHERE contest_id = ? AND entrant_id = ? AND task_id = ?", seat.ID, entrantID, task.ID)
}
